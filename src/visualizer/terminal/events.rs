//! Draws the screen and handles key presses until the user quits.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use ratatui::DefaultTerminal;

use super::playback::Playback;
use super::screen;
use crate::process::os::shutdown;
use crate::visualizer::SharedTimeline;

const TICK: Duration = Duration::from_millis(33);
/// How long after a fault or the end of the log the whole screen is painted again. The referee shares this terminal and
/// may write to it, until shortly after the log ends.
const REPAINT_AFTER: Duration = Duration::from_millis(150);

/// Shows the timeline as it fills, until the user quits.
pub fn show(timeline: &SharedTimeline) -> io::Result<()> {
    let stop = shutdown::flag_on_stop()?;
    let playback = Playback::new(&timeline.lock());
    let shown = ratatui::try_init().and_then(|mut terminal| run(&mut terminal, timeline, playback, &stop));
    shown.and(ratatui::try_restore())
}

fn run(
    terminal: &mut DefaultTerminal,
    timeline: &SharedTimeline,
    mut playback: Playback,
    stop: &AtomicBool,
) -> io::Result<()> {
    let (mut ticked, mut drawn) = (Instant::now(), None);
    let (mut repaint_at, mut disturbances) = (None, 0);
    while !stop.load(Ordering::Relaxed) {
        let game = timeline.lock();
        playback.tick(std::mem::replace(&mut ticked, Instant::now()).elapsed(), game.frames.len());
        let now = game.frames.iter().filter(|frame| frame.fault).count() + usize::from(game.ending.is_some());
        if std::mem::replace(&mut disturbances, now) != now {
            repaint_at = Some(ticked + REPAINT_AFTER);
        }
        if repaint_at.take_if(|at| *at <= ticked).is_some() {
            terminal.resize(terminal.size()?.into())?;
            drawn = None;
        }
        let state = Some((playback.index, game.frames.len(), game.ending.is_some()));
        let changed = std::mem::replace(&mut drawn, state) != state;
        drop(game);
        if changed {
            // The lock is released before the write, so a slow terminal does not stop the reading.
            terminal.draw(|frame| screen::draw(frame, &timeline.lock(), &mut playback))?;
        }
        let mut wait = TICK;
        while event::poll(std::mem::take(&mut wait))? {
            drawn = None;
            let Event::Key(key) = event::read()? else { continue };
            match key.code {
                _ if key.kind == KeyEventKind::Release => {}
                KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
                KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => return Ok(()),
                code => playback.press(code, &timeline.lock()),
            }
        }
    }
    Ok(())
}
