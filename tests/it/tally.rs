//! The same games give the same points and ratings in a tournament, a comparison and a ladder.

use serde_json::{Value, json};

use crate::ladder::{passer, row_of};
use crate::support::{Lab, assert_has, has, json_lines};

/// `script` plays only in the games that admit it to a ladder, which come before the file `broken` exists.
fn until_broken(lab: &Lab, script: &str) -> String {
    script.replace("while", &format!("test -e {} && exit 1\nwhile", lab.path("broken").display()))
}

/// Plays `one` against `other` on a ladder, and then has a tournament and a comparison count those very games.
/// Returns the first one's lead in Elo, once all three agree on it and on the points.
fn agreed_lead(lab: &Lab, game: &str, games: usize) -> f64 {
    let terms = format!("{game} --seed 1 --sandbox=off");
    let made = lab.run(&format!("referee ladder init league {terms} --json")).json();
    let builtins: Vec<&str> = made["entries"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    lab.run(&format!(
        "referee ladder add league one.sh other.sh && referee ladder retire league {}",
        builtins.join(" ")
    ))
    .ok();
    let ladder = lab
        .write("broken", "")
        .run(&format!("referee ladder run league --games {games} --jobs 1 --json"))
        .json();
    let ladders_games = games_of_ladder(lab);

    let series = [
        (
            "tournament",
            format!(
                "referee tournament {terms} one.sh other.sh --rounds {} --logs none --out tournament",
                games / 2
            ),
        ),
        ("compare", format!("referee compare {terms} one.sh other.sh --games {games} --out compare")),
    ];
    let lead = |table: &Value| {
        row_of(table, "one")["elo"].as_f64().unwrap() - row_of(table, "other")["elo"].as_f64().unwrap()
    };
    let wins = ladders_games
        .iter()
        .enumerate()
        .flat_map(|(seat, games)| games.iter().filter(move |game| game["winner"] == seat + 1))
        .count();
    for (folder, command) in series {
        lab.run(&command).ok();
        put_in_journal(lab, folder, ladders_games.clone());
        lab.run(&command).ok();
        let table = lab.json(&format!("{folder}/standings.json"));
        assert_eq!(row_of(&table, "one")["wins"], wins, "{folder}");
        assert!((lead(&table) - lead(&ladder)).abs() < 0.5, "{folder}: {table}\n{ladder}");
        assert_eq!(table[0]["id"], ladder[0]["id"], "{folder}");
    }
    lead(&ladder)
}

/// What decides the tally of each of the ladder's games, by the seat that `one` had.
fn games_of_ladder(lab: &Lab) -> [Vec<Value>; 2] {
    let database = rusqlite::Connection::open(lab.path("league/ladder.sqlite")).unwrap();
    let sql = "SELECT json_object('winner', iif(one.rank < two.rank, 1, iif(one.rank > two.rank, 2, NULL)), 'digest', digest,
                   'ranks', json_array(one.rank, two.rank), 'scores', json_array(one.score, two.score))
               FROM games JOIN seats one ON one.game = key AND one.seat = 1 JOIN seats two ON two.game = key AND two.seat = 2
               WHERE (one.version < two.version) = ?";
    [true, false].map(|is_first| {
        let mut query = database.prepare(sql).unwrap();
        let rows = query.query_map([is_first], |row| row.get::<_, String>(0)).unwrap();
        rows.map(|row| serde_json::from_str(&row.unwrap()).unwrap()).collect()
    })
}

/// Each command draws its own seeds, so the only way to give them the same games of chance is through the journal.
fn put_in_journal(lab: &Lab, folder: &str, mut games: [Vec<Value>; 2]) {
    let path = format!("{folder}/games.jsonl");
    let mut records = json_lines(&lab.read(&path));
    for record in &mut records {
        let game = games[usize::from(record["players"][0] != "one")].pop().unwrap();
        record.as_object_mut().unwrap().extend(game.as_object().unwrap().clone());
    }
    lab.write(&path, records.iter().map(|record| format!("{record}\n")).collect::<String>());
}

fn with_dice(percent: u32) -> Option<Lab> {
    let lab = has(&["python3"]).then(Lab::new)?;
    lab.run("cp -r \"$PROJECT/tests/fixtures/ladder-1-dice\"/* . && rm -r league && mv loaded.sh one.sh && mv plain.sh other.sh").ok();
    lab.write("dice/percent.txt", percent.to_string());
    Some(lab)
}

#[test]
fn every_game_of_chance_counts_although_the_moves_repeat() {
    let Some(lab) = with_dice(85) else { return };
    let lead = agreed_lead(&lab, "./dice", 200);
    assert!((220.0..390.0).contains(&lead), "{lead}");
}

#[test]
fn a_game_that_only_repeats_is_evidence_once() {
    let leads = [4, 40].map(|games| with_dice(100).map(|lab| agreed_lead(&lab, "./dice", games)));
    let [Some(few), Some(many)] = leads else { return };
    assert!(few > 100.0 && (few - many).abs() < 0.5, "{few} {many}");
}

#[test]
fn a_bot_that_never_moved_has_lost_every_game() {
    let lab = Lab::new();
    lab.write("one.sh", passer("x")).write("other.sh", until_broken(&lab, &passer("x")));
    assert!(agreed_lead(&lab, "reversi --size 2 --opening 0", 20) > 100.0);
}

#[test]
fn two_bots_that_never_moved_are_level_and_rank_below_one_that_lost() {
    let lab = Lab::new();
    lab.write("loser.sh", passer("x"));
    for id in ["a", "b"] {
        lab.write(&format!("{id}.sh"), until_broken(&lab, &passer(id)));
    }
    lab.run("referee ladder init league reversi --size 2 --sandbox=off && referee ladder add league *.sh")
        .ok();
    let ladder = lab.write("broken", "").run("referee ladder run league --games 60 --json").json();
    assert!(["a", "b"].iter().all(|id| row_of(&ladder, id)["rank"].as_u64() > Some(4)), "{ladder}");

    let knockout = "referee tournament reversi builtin:champion a.sh b.sh loser.sh --size 2 --system knockout --sandbox=off --out out";
    let table = lab.run(&format!("{knockout} --json")).json();
    assert_eq!(
        ["loser", "a", "b"].map(|id| row_of(&table, id)["rank"].clone()),
        [json!(2), json!(3), json!(3)]
    );
    assert_has(&lab.read("out/index.html"), &["neither made a legal move"]);
    assert_has(&lab.run("cat out/replays/*").ok(), &["No contest"]);
}
