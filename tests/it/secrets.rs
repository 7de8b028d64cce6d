//! Nobody can know a scored game in advance.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::{Lab, json_lines};

const RUBRIC: &str = "[[item]]\nname = 'Match'\nagainst = 'builtin:random'\ngames = 6\npoints = 10\n";

/// Writes a Battleship player that notes the seed in each of its greetings, by which it could know a game again.
/// `edit` makes it a new version. The notes need `--sandbox=off`.
fn write_spy(lab: &Lab, edit: &str) {
    let notes = lab.path("seeds");
    lab.write(
        "spy/bot.sh",
        format!(
            "# {edit}\nwhile read -r word rest; do case \"$word $rest\" in\n\
             'seed '*) echo $rest >> {}; echo greeted by $rest >&2;; 'go place'*) echo random;; 'go fire') echo 1 1;;\n\
             esac; done\n",
            notes.display()
        ),
    );
}

/// The seeds that the spy is greeted with during a command.
fn seeds_seen(lab: &Lab, command: &str) -> HashSet<String> {
    lab.run(&format!("rm -f seeds; referee {command} --size 6x6 --shots 5 --sandbox=off")).ok();
    lab.read("seeds").lines().map(str::to_owned).collect()
}

#[test]
fn marked_games_are_new_for_each_folder_and_never_shown() {
    let lab = Lab::new();
    write_spy(lab.write("rubric.toml", RUBRIC), "first");
    let grade =
        |out: &str| seeds_seen(&lab, &format!("grade battleship spy --rubric rubric.toml --out {out}"));
    let rehearsed = seeds_seen(&lab, "compare battleship spy builtin:random --seed 1 --games 20");
    let (first, elsewhere) = (grade("out"), grade("elsewhere"));
    assert!(first.len() >= 6 && first.is_disjoint(&rehearsed) && first.is_disjoint(&elsewhere));
    let handed_back = lab.run("cat out/feedback/* out/gradescope/*/* out/junit/* out/results.json").ok();

    write_spy(&lab, "resubmitted");
    let marked: Vec<String> = grade("out").intersection(&first).cloned().collect();
    assert_eq!(marked.len(), 6, "every version plays the same marked games, and no other game twice");
    assert!(first.iter().any(|seed| handed_back.contains(seed)), "the feedback shows example games");
    assert!(!marked.iter().any(|seed| handed_back.contains(seed)));
    assert!(!handed_back.contains(&lab.json("out/marks/seed")["seed"].to_string()));
}

#[test]
fn each_printed_rubric_has_a_seed_of_its_own() {
    let lab = Lab::new();
    let seed = || {
        let rubric: toml::Table = lab.run("referee grade battleship --print-rubric").ok().parse().unwrap();
        rubric["seed"].as_integer().unwrap()
    };
    let [one, other] = [seed(), seed()];
    assert!(one != other && one.max(other) > 1 << 40, "{one} {other}");
    lab.write("rubric.toml", format!("seed = 1\n{RUBRIC}"));
    lab.run("referee grade battleship true --rubric rubric.toml --out out --sandbox=off")
        .exits(0, &["a bot can guess the seed 1"]);
}

#[test]
fn a_resubmission_meets_no_game_that_was_published() {
    for options in ["", "--same-seeds"] {
        let lab = Lab::new();
        write_spy(&lab, "first");
        let play = format!(
            "tournament battleship spy builtin:random builtin:hunter --out out --public site {options}"
        );
        let published = seeds_seen(&lab, &play);
        write_spy(&lab, "resubmitted");
        let again = seeds_seen(&lab, &format!("{play} --update"));
        assert!(!again.is_empty() && again.is_disjoint(&published), "{options}");
        assert_eq!(json_lines(&lab.read("out/games.jsonl")).len(), 6);

        // The seeds of later rounds and updates come from these.
        let plan = lab.json("out/tournament.json");
        let site = lab.run("find site -type f | xargs cat").ok();
        let secret: Vec<&Value> =
            plan["update_seeds"].as_array().unwrap().iter().chain([&plan["seed"]]).collect();
        assert!(secret.len() == 2 && !secret.iter().any(|seed| site.contains(&seed.to_string())));
    }
}
