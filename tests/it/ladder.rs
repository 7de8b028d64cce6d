//! `referee ladder`, without its site.

use serde_json::{Value, json};

use crate::support::{Lab, assert_has, has, wait_until, zipped};

pub const INIT: &str = "referee ladder init league reversi --size 2 --seed 1";

/// It always passes, and says `secret` on stderr.
pub fn passer(secret: &str) -> String {
    format!(
        "#!/bin/sh\nwhile read -r word rest; do if [ \"$word\" = go ]; then echo {secret} >&2; echo pass; fi; done\n"
    )
}

pub fn row_of(standings: &Value, id: &str) -> Value {
    standings.as_array().unwrap().iter().find(|row| row["id"] == id).cloned().unwrap_or_default()
}

fn shown(lab: &Lab, id: &str) -> Value {
    row_of(&lab.run("referee ladder show league --json").json(), id)
}

#[test]
fn a_version_is_kept_by_content_and_a_bad_one_leaves_the_last_playing() {
    let lab = Lab::new();
    lab.run(INIT).ok();
    lab.write("ann/bot.sh", passer("one"))
        .write("ann.zip", zipped(&[("hw/bot.sh", passer("one").as_bytes())]));
    assert_has(
        &lab.run("referee ladder add league ann ann.zip").ok(),
        &["version 1 is in play", "version 1 has these same files"],
    );
    lab.run("referee ladder run league --games 13").ok();
    let first = shown(&lab, "ann");
    assert!(
        first["games"].as_u64() > Some(0) && first["elo_low"].as_f64() < first["elo"].as_f64(),
        "{first}"
    );

    lab.write("broken.c", "int main( {").write("chatty.sh", "echo hello there; cat > /dev/null");
    let refused =
        lab.run("referee ladder add league broken.c chatty.sh missing --id ann").exits(1, &["no such file"]);
    assert_has(
        &refused.stdout,
        &["version 2 failed", "broken.c:1", "version 3 failed", "keeps stdout clean"],
    );
    assert_eq!(shown(&lab, "ann"), first);

    lab.write("ann/bot.sh", passer("two"));
    lab.run("referee ladder add league ann && referee ladder run league --games 0").ok();
    assert_eq!(
        (shown(&lab, "ann")["version"].clone(), shown(&lab, "ann")["elo"].clone()),
        (json!(4), Value::Null)
    );
    lab.run("referee ladder add league ann.zip").ok();
    assert_eq!(shown(&lab, "ann")["games"], first["games"]);
}

#[test]
fn a_run_settles_in_the_right_order_on_its_anchor() {
    let lab = Lab::new();
    lab.script("passer", passer("x").trim_start_matches("#!/bin/sh\n"));
    lab.run("referee ladder init league reversi --size 2 --anchor random=500 && referee ladder retire league builtin:champion").ok();
    let standings =
        lab.run("referee ladder add league ./passer >&2 && referee ladder run league --json").json();
    let rows = standings.as_array().unwrap();
    assert!(
        rows.is_sorted_by(|a, b| a["elo"].as_f64() >= b["elo"].as_f64())
            && rows.iter().all(|row| row["settled"] == true)
    );
    assert_eq!(
        (&rows[2]["id"], &row_of(&standings, "builtin:random")["elo_high"]),
        (&json!("passer"), &json!(500.0))
    );
    lab.run("referee ladder run league").exits(0, &["after 0 more games"]);
    lab.run("referee verify league/logs/*").ok();
}

#[test]
fn any_form_of_player_can_be_added_and_written_out_again() {
    let lab = Lab::new();
    lab.run(INIT).ok();
    lab.write("a b/bot.sh", "while read -r word rest; do [ \"$word\" = go ] && echo \"$1\"; done")
        .write("plain.sh", passer("x"));
    lab.run("referee ladder add league \"'a b' pass\" 'sh plain.sh' builtin:corners && rm -r 'a b' plain.sh")
        .ok();
    lab.run("referee ladder export league --out final && referee ladder retire league plain").ok();
    let standings = lab.run("referee tournament reversi --size 2 final/* --out cup --json").json();
    assert_eq!((standings.as_array().unwrap().len(), &row_of(&standings, "a b")["draws"]), (2, &json!(2)));
    assert_eq!(shown(&lab, "plain"), Value::Null);
    if has(&["parallel", "rsync"]) {
        lab.write("hosts", ":\n").run("referee ladder run league --games 12 --hosts hosts").ok();
        assert!(shown(&lab, "a b")["games"].as_u64() > Some(0));
    }
}

#[test]
fn add_and_backup_work_while_games_are_played_and_logs_keep_to_their_room() {
    let lab = Lab::new();
    lab.write("late.sh", passer("x")).run(&format!("{INIT} --max-logs 20kB")).ok();
    let _running = lab.start("referee ladder run league --games 100000 -q");
    wait_until("the first game", || lab.path("league/logs").read_dir().unwrap().next().is_some());
    lab.run("referee ladder run league").exits(1, &["another `run` or `serve`"]);
    lab.run("referee ladder add league late.sh").ok();
    wait_until("its rating", || shown(&lab, "late")["elo"].is_number());
    lab.run("referee ladder backup league --out copy && referee ladder run copy --games 40").ok();
    let bytes: u64 =
        lab.path("copy/logs").read_dir().unwrap().map(|log| log.unwrap().metadata().unwrap().len()).sum();
    assert!((5000..30_000).contains(&bytes), "{bytes}");
}

#[test]
fn a_game_of_ones_own_has_a_ladder() {
    let Some(lab) = has(&["python3"]).then(Lab::new) else { return };
    lab.run("referee new game c4 && referee ladder init league c4 --rows 5 && referee ladder add league c4/starter").ok();
    lab.run("referee ladder retire league builtin:greedy builtin:searcher").ok();
    let standings = lab.run("cd c4 && referee ladder run ../league --games 10 --json").json();
    assert_eq!(row_of(&standings, "starter")["games"], 10);
}

#[test]
fn mistakes_are_explained_and_change_nothing() {
    let lab = Lab::new();
    lab.write("used/file", "").write("bot.sh", passer("x")).run(INIT).ok();
    for (command, said) in [
        ("init league filler", "a ladder already"),
        ("init used filler", "new or empty folder"),
        ("init new filler --anchor ann=5", "anchored on built-in players"),
        ("init new filler --map nonesuch", "nonesuch"),
        ("show used", "is not a ladder"),
        ("add league bot.sh --id ../up", "cannot be an id"),
        ("add league bot.sh --id builtin:random", "for that built-in"),
        ("retire league nobody", "no entry"),
        ("export league --out used", "in use"),
    ] {
        lab.run(&format!("referee ladder {command}")).exits(1, &[said]);
    }
    assert!(!lab.path("new").exists());
    lab.run("referee ladder invite league --teacher --url example.edu/x").exits(2, &["with no path"]);
}

#[test]
fn a_stored_ladder_of_version_1_opens_and_plays_on() {
    let lab = Lab::new();
    lab.run("cp -r \"$PROJECT/tests/fixtures/ladder-1\" league").ok();
    let before = shown(&lab, "ann");
    assert_eq!((&before["version"], &before["games"]), (&json!(2), &json!(2)));
    lab.run("referee ladder run league --games 20 && referee verify league/logs/*").ok();
    assert!(shown(&lab, "ann")["games"].as_u64() > before["games"].as_u64());
    let database = rusqlite::Connection::open(lab.path("league/ladder.sqlite")).unwrap();
    database.pragma_update(None, "user_version", 99).unwrap();
    lab.run("referee ladder show league").exits(1, &["upgrade gridref"]);
}

#[test]
fn the_pages_commands_work() {
    if has(&["python3"]) {
        Lab::new().follow("docs/ladder.md");
    }
}
