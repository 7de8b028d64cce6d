//! What each fuzz target does with its input: damage may be refused, but must never panic.
//!
//! The coverage-guided targets in `.fuzz/` call these, and so do the seeded tests in `fuzz_tests.rs`.

use std::io::{self, Cursor};

use crate::catalog::built_in_games;
use crate::games::{GameInProgress, Options, Seat, SeatList, Seed};
use crate::intake::PlayerSpec;
use crate::log::Reader;
use crate::referee::{FileCache, FirstPosition, GameSpec};
use crate::visualizer::{Timeline, plain, write_gif};
use crate::{tournament, workshop};

/// A log of any of the three kinds. Every reader must agree on whether it is sound.
pub fn log(bytes: &[u8]) {
    let reader = || Reader::new("log", Cursor::new(bytes.to_vec()), &built_in_games());
    let timeline = Timeline::read(reader());
    let explained = workshop::Explanation::read(reader(), "log".into()).and_then(|found| found.text(plain));
    assert_eq!(explained.is_ok(), matches!(timeline, Ok((_, Ok(())))));
    workshop::extract(reader(), Seat::Two, workshop::Extent::WholeGame, &mut io::sink()).ok();
    if let Ok((timeline, _)) = timeline
        && timeline.frames.len() < 3
    {
        write_gif(&timeline, io::sink()).expect("a sink takes any picture");
    }
}

/// A file that a game reads. The first byte says of which kind, and the rest is its text.
pub fn game_file(bytes: &[u8]) {
    let Some((kind, text)) = bytes.split_first() else { return };
    let (game, flag, player) = match kind % 4 {
        0 => ("filler", None, "human"),
        1 => ("battleship", None, "human"),
        2 => ("battleship", None, "files:file,file"),
        _ => ("bytebattles", Some("--link1=file"), "human"),
    };
    let entry = built_in_games().find(game).expect("it is one of ours");
    let spec = GameSpec {
        options: Options::from_flags(&entry.info().options, flag).expect("it is one of the game's"),
        map: (kind % 4 < 2).then(|| "file".into()),
        players: SeatList::filled(2, PlayerSpec::parse(player)),
        ..GameSpec::new(&entry, Seed::from(1_u64))
    };
    let files = FileCache::holding(vec![("file".into(), String::from_utf8_lossy(text).into())]);
    match FirstPosition::of(&spec, &files) {
        // The settings go into the log, and a reader must get the same game from them.
        Ok(position) => {
            let logged = serde_json::from_str(&position.settings.to_string()).expect("it is JSON");
            let again =
                entry.rules.begin(&logged, spec.seed).expect("settings that were made here are sound");
            assert_eq!(plain(&again.scene(None)), plain(&position.game.scene(None)));
        }
        Err(error) => {
            assert!(error.to_string().contains("file") || kind % 4 < 2, "{error} does not name the file")
        }
    }
}

/// Replies, one to a line. The first byte says to which game. A refused one must change nothing.
pub fn replies(bytes: &[u8]) {
    let Some((kind, text)) = bytes.split_first() else { return };
    let registry = built_in_games();
    let games = registry.all();
    let spec = GameSpec::new(&games[usize::from(*kind) % games.len()], Seed::from(u64::from(*kind)));
    let mut game = FirstPosition::of(&spec, &FileCache::default()).expect("the defaults are sound").game;
    let state = |game: &GameInProgress| (game.status(), game.digest(), game.scene(None));
    for reply in String::from_utf8_lossy(text).split('\n') {
        let Some(seat) = game.status().first_mover() else { break };
        let before = state(&game);
        let is_fit_for_a_person = game.check_reply(seat, reply).is_ok();
        if game.play_alone(seat, reply).is_err() {
            game.coach().diagnose(reply);
            assert!(!is_fit_for_a_person && state(&game) == before, "refusing {reply:?} changed the game");
        }
    }
}

/// A tournament's plan, a NUL, and its journal. What can be merged must give finite ratings.
pub fn tournament_folder(bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    for (name, content) in
        ["tournament.json", "games.jsonl"].into_iter().zip(bytes.splitn(2, |&byte| byte == 0))
    {
        std::fs::write(folder.path().join(name), content).expect("it can be written");
    }
    if let Ok(merged) = tournament::merge(&[folder.path().to_owned()], folder.path(), &built_in_games()) {
        let standings = tournament::report::publish(&merged, None).expect("it can be written");
        assert!(standings.rows.iter().all(|row| row.rating.low.is_finite() && row.rating.high.is_finite()));
    }
}
