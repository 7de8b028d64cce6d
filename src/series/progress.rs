//! How far a series has come: a bar on a terminal, and plain lines elsewhere.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

const LINE_EVERY: Duration = Duration::from_secs(10);

pub struct Progress {
    /// The progress bar. Without a terminal it is hidden, but it still estimates the time left.
    bar: ProgressBar,
    /// When the last plain line was printed, if lines are printed at all.
    last_line: Option<Instant>,
    may_grow: bool,
}

impl Progress {
    pub fn new(done: u64, total: u64, quiet: bool) -> Progress {
        let on_terminal = !quiet && std::io::stderr().is_terminal();
        let target = if on_terminal { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {prefix}, {eta} left  {msg}");
        let bar = ProgressBar::with_draw_target(Some(total), target).with_position(done);
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.set_prefix("games");
        bar.reset_eta();
        if on_terminal {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Progress { bar, last_line: (!quiet && !on_terminal).then(Instant::now), may_grow: false }
    }

    /// Starts a progress display with no total, for when the number of games is not known.
    pub fn unbounded(quiet: bool) -> Progress {
        let progress = Progress::new(0, 0, quiet);
        progress.bar.unset_length();
        progress.bar.set_style(
            ProgressStyle::with_template("{spinner} {pos} {prefix}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner()),
        );
        progress
    }

    /// Names what is counted, if it is not games.
    pub fn of(self, things: &'static str) -> Progress {
        self.bar.set_prefix(things);
        self
    }

    /// Adds games to the total, when more turn out to be needed during the run.
    pub fn add_to_total(&mut self, more_games: usize) {
        self.may_grow = true;
        self.bar.inc_length(more_games as u64);
    }

    pub fn advance(&mut self, news: impl FnOnce() -> String) {
        self.bar.inc(1);
        let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
        match &mut self.last_line {
            Some(last) if self.bar.length().is_none() && last.elapsed() > LINE_EVERY => {
                *last = Instant::now();
                logging::info!("{done} {}", self.bar.prefix());
            }
            Some(_) if self.bar.length().is_none() => {}
            Some(last)
                if last.elapsed() > LINE_EVERY
                    || done % total.div_ceil(10).max(10) == 0
                    || done == total && !self.may_grow =>
            {
                *last = Instant::now();
                logging::info!(
                    "{done}/{total} {}, {:#} left  {}",
                    self.bar.prefix(),
                    HumanDuration(self.bar.eta()),
                    news()
                );
            }
            None if !self.bar.is_hidden() => self.bar.set_message(news()),
            _ => {}
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
