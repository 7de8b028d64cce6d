//! `review`, `ask`, `play --from`, drawings, and the built-in players that they rest on.

use serde_json::{Value, json};

use crate::support::{GAMES, Lab, assert_has, event, json_lines};

#[test]
fn released_built_in_players_play_as_they_always_did() {
    let lab = Lab::new();
    for (game, digest) in [
        ("battleship --p1 builtin:random --p2 builtin:hunter", "f3bf3925a6d4c32d"),
        ("battleship --p1 builtin:champion --p2 builtin:hunter", "fd5817ec3abceec2"),
        ("filler --p1 builtin:random --p2 builtin:heatmap", "8984ffa1d7e5b287"),
        ("filler --p1 builtin:champion --p2 builtin:heatmap", "5d85c07e5ff72183"),
        ("filler --p1 builtin:heatmap --p2 builtin:champion:2 --dialect 01edu", "4a579567d2264a52"),
        ("filler --p1 builtin:master --p2 builtin:champion", "5738ce513299969c"),
        ("filler --p1 builtin:heatmap --p2 builtin:master --dialect 01edu", "3f5bfc519eba65ff"),
        ("reversi --p1 builtin:random --p2 builtin:capture-most --size 3", "fe3c4df7c68ca070"),
        ("reversi --p1 builtin:highest-score --p2 builtin:avoid-corners --size 3", "b2b9b72e5a3c4220"),
        ("reversi --p1 builtin:corners --p2 builtin:minmax --size 3", "29a6e1d788b33cc9"),
        ("reversi --p1 builtin:champion:1 --p2 builtin:champion:2 --size 3", "22a9dadadbd5f4d0"),
        ("bytebattles --p1 builtin:random --p2 builtin:greedy", "c12230d3ed6958a4"),
        ("bytebattles --p1 builtin:champion:2 --p2 builtin:greedy", "915d5f7b1467f292"),
    ] {
        assert_eq!(lab.play(&format!("{game} --seed 3 -q"))[0]["digest"], digest, "{game}");
    }
}

/// A small Filler map, on which even a debug build reviews a game quickly.
fn with_small_map() -> Lab {
    let lab = Lab::new();
    lab.write("small", format!("O{0}.\n{1}.{0}X\n", ".".repeat(10), "............\n".repeat(8)));
    lab
}

#[test]
fn the_master_is_deterministic_and_legal_at_every_width_of_row() {
    let lab = Lab::new();
    let game = "filler --map map00 --p1 builtin:master --p2 builtin:random --seed 5";
    let [first, second] = [(); 2].map(|()| lab.play(game).pop().unwrap());
    assert!(first["digest"] == second["digest"] && first["winner"] == 1, "{first}");
    for (columns, options) in [(45, "--no-negative"), (64, ""), (65, "--dialect 01edu"), (128, ""), (129, "")]
    {
        let walls = "#".repeat(columns - 8);
        lab.write(
            "wide",
            format!("{walls}O.......\n{}{walls}.......X\n", format!("{walls}........\n").repeat(8)),
        );
        let events = lab
            .play(&format!("filler --map wide {options} --p1 builtin:master --p2 builtin:master --seed 2"));
        assert!(event(&events, "fault").is_none() && events.last().unwrap()["event"] == "end", "{columns}");
    }
}

#[test]
fn a_review_ranks_each_games_moves_and_its_better_move_is_legal() {
    let lab = with_small_map();
    for (game, options) in
        GAMES.into_iter().zip(["--map pond", "--map small --dialect 01edu", "--size 3", "--turns 8"])
    {
        let events = lab.play(&format!("{game} {options} --p1 builtin:random --seed 4 --log log"));
        let review = lab.run("referee review log --seat 1 --json --html page.html").json();
        let moves = review["moves"].as_array().unwrap();
        assert!(
            moves.is_sorted_by(|a, b| a["loss"].as_f64() >= b["loss"].as_f64())
                && moves[0]["loss"].as_f64() > Some(0.0),
            "{review}"
        );
        let (worst, number) = (&moves[0], moves[0]["move"].as_u64().unwrap() as usize);
        assert_eq!((&events[number]["reply"], &events[number]["turn"]), (&worst["played"], &worst["turn"]));
        lab.run(&format!(
            "referee ask 'echo {}' log --move {}",
            worst["better"].as_str().unwrap(),
            number - 1
        ))
        .ok();
        assert_has(
            &lab.run("referee review --seat 1 < log -").ok(),
            &[worst["text"].as_str().unwrap(), "(+)", "referee ask"],
        );
        assert_has(&lab.read("page.html"), &["\"advantage\""]);
    }
    let original = "\"$PROJECT/tests/fixtures/filler_vm.txt\"";
    assert_has(&lab.run(&format!("referee review {original} --seat 2")).ok(), &["moves rated"]);
    assert_has(
        &lab.run(&format!("referee ask builtin:heatmap {original} --move 1")).ok(),
        &["legal for player 2"],
    );
    lab.run(&format!("referee play filler --from {original} --move 1")).exits(1, &["pieces to come"]);
    assert_has(
        &lab.run("referee play reversi --size 3 --p1 builtin:random --seed 1 | referee explain").ok(),
        &["referee review LOG --seat"],
    );
}

#[test]
fn a_review_knows_only_what_the_seat_knew() {
    let lab = Lab::new();
    lab.script("shooter", "echo random; echo 1 1; echo 3 3; cat > /dev/null");
    let first_shot = |ship: &str| {
        lab.script("target", &format!("echo {ship}; echo 1 1; echo 1 2; cat > /dev/null"));
        lab.play("battleship --size 5x5 --fleet 3 --shots 2 --p1 ./shooter --p2 ./target --seed 1 --log log");
        let review = lab.run("referee review log --seat 1 --json").json();
        review["moves"].as_array().unwrap().iter().find(|it| it["turn"] == 2).unwrap().clone()
    };
    let lucky = first_shot("1 1 right");
    assert!(lucky == first_shot("5 1 right") && lucky["better"] == "3 3", "{lucky}");
}

#[test]
fn ask_gives_a_reply_its_stderr_and_its_verdict() {
    let lab = Lab::new();
    let events = lab.play("reversi --size 3 --p1 builtin:minmax --seed 1 --log log");
    let answer = lab.run("referee ask builtin:minmax log --move 4 --json").json();
    assert_eq!(
        (&answer["reply"], &answer["recorded"], &answer["legal"]),
        (&events[5]["reply"], &events[5]["reply"], &json!(true))
    );
    lab.script("slow", "sleep 0.5; head -n 9 >&2; echo 0 0 0");
    let ran = lab.run("referee ask ./slow log --move 5 --time 200ms").exits(1, &[]);
    assert_has(&ran.stdout, &["Player 2 (slow), turn 3, illegal", "  | seat 2", "It took", "The log has"]);
    let last = events.len() - 2;
    for (command, said) in [
        (format!("true log --move {last}"), "the game is over"),
        ("true log --move 999".to_owned(), "no move 999"),
        ("builtin:hunter log --move 1".to_owned(), "no built-in reversi player"),
        ("true slow --move 1".to_owned(), "begins with"),
    ] {
        lab.run(&format!("referee ask {command}")).exits(1, &[said]);
    }
}

#[test]
fn play_goes_on_from_any_position_with_the_same_pieces() {
    let lab = Lab::with("first");
    let whole = lab.play("filler ./first ./first --seed 9 --log log");
    lab.script("slow", &format!("sleep 1.2; exec {}", lab.path("first").display()));
    let again = lab.play("filler --from log --move 11 ./slow ./slow --time 1 --log again");
    assert_eq!(again.last().unwrap()["digest"], whole.last().unwrap()["digest"]);
    assert_has(&lab.run("referee verify again && referee explain again").ok(), &["--from=again --move=11"]);
    let replies = |events: &[Value], seat: u8| -> String {
        events
            .iter()
            .filter(|it| it["seat"] == seat)
            .filter_map(|it| Some(format!("{}\n", it["reply"].as_str()?)))
            .collect()
    };
    assert_eq!(lab.run("referee extract again --seat 2 | ./first").ok(), replies(&again[12..], 2));
    let person =
        lab.run("echo quit | referee play filler --from log --move 10 --p1 human --p2 replay:log").ok();
    assert_eq!(json_lines(&person)[11]["event"], "resign");
    lab.run("referee play reversi --from log --move 1").exits(1, &["a game of filler"]);
    lab.run("referee play filler --from log --move 1 --seed 1").exits(2, &["leave them out"]);
    lab.run("referee play filler --from log --move 1 --log log").exits(2, &["would replace"]);
}

#[test]
fn a_recording_that_no_longer_fits_gives_nobody_a_win() {
    let lab = Lab::new();
    for (game, first, other) in [("reversi", "minmax", "corners"), ("battleship", "champion:1", "random")] {
        lab.play(&format!("{game} --p1 builtin:{first} --p2 builtin:random --seed 1 --log log"));
        let events =
            lab.play(&format!("{game} --p1 builtin:{other} --p2 replay:log --from log --move 2 --log again"));
        assert!(event(&events, "fault").is_none() && events.last().unwrap()["winner"].is_null(), "{game}");
        assert_has(
            &lab.run("referee verify again").ok(),
            &["No result: the recorded moves of player 2 no longer fit"],
        );
    }
}

#[test]
fn drawings_have_their_own_room_and_cost_no_game() {
    let lab = Lab::with("first");
    let events = lab.play("filler --map map01 --p1 builtin:heatmap:draw --p2 ./first --seed 1");
    let own: Vec<&Value> = events.iter().filter(|it| it["seat"] == 1 && it["event"] == "move").collect();
    assert!(
        own.len() > 100
            && own
                .iter()
                .all(|it| it["drawings"][0]["values"].as_array().unwrap().len() == 960
                    && it["stderr"].is_null())
    );
    assert_eq!(
        events.last().unwrap()["digest"],
        lab.play("filler --map map01 --p1 builtin:heatmap --p2 ./first --seed 1 -q")[0]["digest"]
    );
    let shot = &lab.play("battleship --p1 builtin:champion:1:draw --shots 1")[7];
    assert_eq!(shot["drawings"][0]["board"], 1, "{shot}");

    lab.script("artist", "printf '@mark 3 1 x, y\\n@mark 99 1\\n@value v 2\\n' >&2; yes '@value flood 1' | head -n 20000 >&2; echo 0 0");
    let events = lab.play("filler --dialect 01edu --p1 ./artist");
    let turn = event(&events, "fault").unwrap();
    assert_eq!(
        turn["drawings"][0],
        json!({"kind": "mark", "cell": {"board": 0, "row": 1, "column": 3}, "text": "x, y"})
    );
    assert_has(turn["stderr"].as_str().unwrap(), &["@mark 99 1\n[drawings beyond 1 MiB a turn"]);
    lab.run("game_engine -f map00 -p1 ./artist -p2 builtin:random -q").exits(0, &["@mark 3 1 x, y"]);
}
