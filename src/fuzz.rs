//! Seeded mutation tests of every parser of files: damage may be refused, but must never panic.
//!
//! `PROPTEST_CASES=100000 cargo test --lib fuzz` runs them for longer. Replies are mutated in
//! `games::properties`.

use std::collections::BTreeMap;
use std::io::Cursor;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::games::{BySeat, Rules, Seed};
use crate::log::Reader;
use crate::player::{CommandStyle, Entrant};
use crate::referee::Arena;
use crate::text::{FileCache, Lines};
use crate::visualizer::{Timeline, plain, write_gif};
use crate::{tournament, workshop};

const FRAGMENTS: &[&str] = &[
    "",
    "0",
    "-1",
    "1",
    "2",
    "9",
    "65536",
    "4294967295",
    "18446744073709551615",
    "1e999",
    "null",
    "true",
    "[]",
    "{}",
    "\"\"",
    "\n",
    "\r",
    " ",
    ",",
    "é",
    "\u{feff}",
    "\0",
    "Piece 1 1:\n",
    "Plateau 1 1:\n",
    "<got (X): [-1, -1]\n",
    "seed: 1\n",
];

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// One of the samples, with a few of its numbers, words or lines replaced, repeated or cut.
fn damaged(samples: Vec<String>) -> impl Strategy<Value = String> {
    let edit = (0..5_u8, any::<Index>(), any::<Index>(), proptest::sample::select(FRAGMENTS));
    (proptest::sample::select(samples), proptest::collection::vec(edit, 1..4)).prop_map(
        |(mut text, edits)| {
            for (kind, first, second, fragment) in edits {
                let by_line = kind >= 3;
                let mut parts: Vec<&str> = text
                    .split_inclusive(|c: char| c == '\n' || !by_line && !c.is_alphanumeric())
                    .chain([""])
                    .collect();
                // Half the edits fall near the start, where the settings are.
                let at = first.index(if second.index(2) == 0 { parts.len() } else { parts.len().min(250) });
                let replaced = format!("{fragment}{}", parts[at].trim_start_matches(char::is_alphanumeric));
                match kind {
                    0 | 1 => parts[at] = &replaced,
                    2 => parts.truncate(at),
                    3 => parts[at] = "",
                    _ => parts.insert(at, parts[second.index(parts.len())]),
                }
                text = parts.concat();
            }
            text
        },
    )
}

fn logs() -> Vec<String> {
    let ours = ["battleship", "filler", "reversi", "bytebattles"].map(|game| format!("v1/{game}.jsonl"));
    ours.iter().map(String::as_str).chain(["filler_vm.txt", "game_engine.txt"]).map(fixture).collect()
}

/// Sets a game up with `text` as its file, and draws the result.
fn set_up(game: &str, option: Option<&str>, map: Option<&str>, player: &str, text: &str) {
    let mut arena =
        Arena::new(Rules::named(game).unwrap(), option.into_iter().map(str::to_owned).collect(), false)
            .unwrap();
    arena.files = FileCache::holding(BTreeMap::from([("file".to_owned(), text.into())]));
    let entrant = Entrant::parse(player, game, CommandStyle::Words).unwrap();
    match arena.fixture(Seed::from(1_u64), map, BySeat([&entrant; 2])) {
        Ok(fixture) => assert!(!plain(&fixture.table.scene(None)).is_empty()),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn all_three_kinds_of_log(log in damaged(logs())) {
        let reader = || Reader::new("log", Cursor::new(log.clone()));
        let timeline = Timeline::read(reader());
        let explained = workshop::explain(reader(), "log", plain);
        prop_assert_eq!(explained.is_ok(), matches!(timeline, Ok((_, Ok(())))));
        workshop::extract(reader(), crate::Seat::Two, workshop::Extent::WholeGame, &mut std::io::sink()).ok();
        if let Some((timeline, _)) = timeline.ok().filter(|(timeline, _)| timeline.frames.len() < 3) {
            write_gif(&timeline, std::io::sink()).unwrap();
        }
    }

    #[test]
    fn maps(text in damaged(vec!["O....\n..#..\n....X\n".into(), "@.\n.$\n".into()])) {
        set_up("filler", None, Some("file"), "human", &text);
    }

    #[test]
    fn settings_files(text in damaged(vec![include_str!("../maps/battleship/classic.toml").into()])) {
        set_up("battleship", None, Some("file"), "human", &text);
    }

    #[test]
    fn ships_and_attacks(text in damaged(vec![(1..7).map(|row| format!("({row},2), Right, 3\n({row},9)\n")).collect()])) {
        set_up("battleship", None, None, "files:file,file", &text);
    }

    #[test]
    fn links(text in damaged(vec!["V1 D4 V3 V2\nD3 V4 D2 D1\n".into()])) {
        set_up("bytebattles", Some("--link1=file"), None, "human", &text);
    }

    #[test]
    fn plans_and_journals(
        plan in damaged(vec![fixture("v1/tournament/tournament.json")]),
        journal in damaged(vec![fixture("v1/tournament/games.jsonl")]),
        which in 0..2,
    ) {
        let folder = tempfile::tempdir().unwrap();
        for (index, (name, text)) in (0..).zip([("tournament.json", plan), ("games.jsonl", journal)]) {
            let text = if index == which { text } else { fixture(&format!("v1/tournament/{name}")) };
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        if let Ok(merged) = tournament::merge(&[folder.path().to_owned()], folder.path()) {
            prop_assert!(!tournament::report::publish(&merged).unwrap().text().contains("NaN"));
        }
    }

    #[test]
    fn any_bytes_as_text(bytes in proptest::collection::vec(proptest::sample::select(&b"\0\n\ra\xff\xfe\xef\xbb\xbf\xd8"[..]), 0..40)) {
        let mut lines = Lines::new(Cursor::new(bytes), 16);
        while let Ok(Some(line)) = lines.next_line() {
            prop_assert!(!line.text.contains('\n') && !line.text.ends_with('\r'));
        }
    }
}
