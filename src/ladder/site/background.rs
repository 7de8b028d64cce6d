//! The two jobs that go on behind the site: checking uploads, and playing games.

use std::time::Duration;

use anyhow::Result;

use crate::ladder::{Checker, Extent, GameSetup, Games, Ladder};
use crate::series::Progress;

const LOOK_EVERY: Duration = Duration::from_millis(250);
const RETRY_AFTER: Duration = Duration::from_secs(5);

pub fn check_uploads(ladder: &Ladder, setup: &GameSetup) -> ! {
    let mut checker = Checker::new(ladder, setup);
    keep_trying(ladder, "Checks", |_| {
        while checker.check_next()? {}
        Ok(())
    })
}

pub fn play_games(ladder: &Ladder, mut games: Games) -> ! {
    keep_trying(ladder, "Games", |is_fresh_start| {
        if is_fresh_start || games.has_news()? {
            games.play(Extent::UntilSettled, &mut Progress::unbounded(true))?;
        }
        Ok(())
    })
}

/// A full disk or a bug in the rules stops a job only until it is mended, and the teacher's page says so meanwhile.
fn keep_trying(ladder: &Ladder, job: &str, mut work: impl FnMut(bool) -> Result<()>) -> ! {
    let mut last_trouble = String::new();
    let mut is_fresh_start = true;
    loop {
        if is_fresh_start {
            ladder.change("UPDATE ladder SET trouble = NULL WHERE trouble LIKE ? || '%'", [job]).ok();
        }
        let done = work(is_fresh_start);
        is_fresh_start = done.is_err();
        let Err(error) = done else {
            std::thread::sleep(LOOK_EVERY);
            continue;
        };
        let trouble = format!("{job} have stopped, and will be tried again: {error:#}");
        if trouble != last_trouble {
            tracing::error!("{trouble}");
        }
        // On a full disk, this may fail too.
        ladder.change("UPDATE ladder SET trouble = ?", [&trouble]).ok();
        last_trouble = trouble;
        std::thread::sleep(RETRY_AFTER);
    }
}
