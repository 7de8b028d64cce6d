//! `referee import` changes nothing unless it can finish, and keeps a teacher's repairs.

use crate::cell::Cell;
use crate::ladder::{passer, row_of};
use crate::support::{Lab, zipped};

fn download(anns_word: &str) -> Vec<u8> {
    let ann = zipped(&[("bot.sh", passer(anns_word).as_bytes())]);
    let bob = zipped(&[("bot.sh", passer("b").as_bytes()), ("book.txt", &[b'x'; 300_000])]);
    zipped(&[("ann_1_9001_bot.zip", &ann), ("bob_2_9002_bot.zip", &bob)])
}

#[test]
fn with_no_room_it_changes_nothing() {
    let Some(cell) = Cell::new(&[]) else { return };
    cell.0.write("first.zip", download("a")).write("late.zip", download("late"));
    cell.run("./referee import first.zip --out bots").ok();
    let files = || cell.run("find bots | sort; find bots -type f | sort | xargs cksum").ok();
    let before = files();
    for no_room in ["ulimit -f 100;".to_owned()].into_iter().chain(cell.small_disk("tmp", "100k")) {
        for source in ["first.zip --out bots", "late.zip --out bots", "late.zip --out new"] {
            cell.run(&format!("{no_room} ./referee import {source}")).exits(1, &["nothing was imported"]);
            assert!(files() == before && !cell.0.path("new").exists(), "{no_room} {source}");
        }
    }
    let imported = cell.run("./referee import late.zip --out bots --json").json();
    assert_eq!(
        ["ann_1", "bob_2"].map(|id| row_of(&imported, id)["status"].clone()),
        ["replaced", "unchanged"]
    );
}

#[test]
fn a_repair_lasts_until_the_student_hands_in_again() {
    let lab = Lab::new();
    lab.write("first.zip", download("a")).write("late.zip", download("late"));
    let status = |source: &str| {
        row_of(&lab.run(&format!("referee import {source} --out bots --json")).json(), "ann_1")["status"]
            .clone()
    };
    assert_eq!(status("first.zip"), "new");
    lab.write("bots/ann_1/bot.sh", "mended").write("bots/ann_1/added.txt", "");
    assert_eq!((status("first.zip"), lab.read("bots/ann_1/bot.sh")), ("unchanged".into(), "mended".into()));
    assert_eq!((status("late.zip"), lab.read("bots/ann_1/bot.sh")), ("replaced".into(), passer("late")));
    assert_eq!(
        (status("first.zip"), lab.read("bots/.replaced/ann_1-1/bot.sh")),
        ("older".into(), "mended".into())
    );
}

#[test]
fn the_drafts_of_a_killed_import_are_removed_by_the_next() {
    let lab = Lab::new();
    lab.write("first.zip", download("a")).write("bots/.import-4242/ann_1/bot.sh", "half");
    lab.run("referee import first.zip --out bots").ok();
    assert_eq!(lab.run("ls -A bots").ok(), "ann_1\nbob_2\n");
}
