//! The script that holds each kept game for the shared replay page.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Result;

use crate::games::SeatList;
use crate::log::{Reader, Redaction};
use crate::pages::Entrant;
use crate::text::{sha256, write};
use crate::tournament::TournamentFolder;
use crate::tournament::journal::Record;
use crate::visualizer::Timeline;
use crate::visualizer::web::page;

/// Writes a game's replay script at `path`, unless an up-to-date one is there. Returns whether the game can be watched.
///
/// A missing or damaged log is not an error, because the standings page must still be written.
pub fn write_replay(
    path: &Path,
    folder: &TournamentFolder,
    record: &Record,
    players: &SeatList<&Entrant>,
    is_void: bool,
    is_public: bool,
) -> Result<bool> {
    let redaction = Redaction {
        names: players.map(|player| player.label()),
        hides: players.seats().filter(|_| is_public).collect(),
        shortens_paths: false,
    };
    // The first line holds a hash of the script's inputs, because an update can give its file name to another game.
    let made_from = serde_json::to_string(&(
        page::FEED_VERSION,
        &redaction.names,
        is_public,
        is_void,
        &record.conduct,
        &record.digest,
        record.seed,
    ))?;
    let stamp = format!("// {}\n", sha256(made_from));
    let mut first_line = String::new();
    let found = File::open(path).and_then(|file| BufReader::new(file.take(100)).read_line(&mut first_line));
    if first_line == stamp {
        return Ok(true);
    }
    let Ok((mut timeline, Ok(()))) = Reader::open(&folder.path.join(record.log_path()), &folder.games)
        .and_then(|log| Timeline::read_as(log, &redaction))
    else {
        // Keep a script from the first release, which has no such line. It may be the only copy of its game.
        return Ok(found.is_ok() && !first_line.starts_with("//"));
    };
    if let Some(ending) = timeline.ending.as_mut().filter(|_| is_void) {
        ending.headline = "No contest: a player that never makes a legal move earns nothing.".to_owned();
        (ending.winner, ending.ranks) = (None, None);
    }
    let links = players.map(|player| (player.id.clone(), player.address()));
    write(path, &(stamp + &page::replay_script(&timeline, &links.0)))?;
    Ok(true)
}
