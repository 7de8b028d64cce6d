//! The list of built-in games.

use std::sync::Arc;

use super::shipped::load_shipped;
use super::shorthand;
use crate::bots;
use crate::games::CompiledRules;
use crate::games::battleship::Battleship;
use crate::games::bytebattles::ByteBattles;
use crate::games::filler::Filler;
use crate::games::registry::{GameEntry, Registry};
use crate::games::reversi::Reversi;
use crate::workshop::starters::embedded_starters;

pub fn built_in_games() -> Registry {
    Registry::of(games().map(Arc::new)).with_shipped(load_shipped)
}

/// Returns a registry with only Filler, for the stand-ins. They start sooner because they load no other game's code.
pub fn filler_alone() -> Registry {
    Registry::of([Arc::new(filler())])
}

/// Makes the list of what a starter scores. Each figure is from 100 games of the usual rubric's match.
fn scores(percentages: &[(&str, u8)]) -> Vec<(String, u8)> {
    percentages.iter().map(|&(opponent, score)| (opponent.to_owned(), score)).collect()
}

fn filler() -> GameEntry {
    GameEntry {
        builtins: bots::filler::BUILTINS,
        starter_scores: scores(&[("random", 95), ("heatmap", 0)]),
        starters: embedded_starters!("filler": "python"/"bot.py", "c"/"bot.c", "rust"/"bot.rs", "javascript"/"bot.mjs", "java"/"Bot.java", "go"/"bot.go"),
        ..GameEntry::bare(CompiledRules::<Filler>::boxed())
    }
}

fn games() -> [GameEntry; 4] {
    [
        GameEntry {
            builtins: bots::battleship::BUILTINS,
            starter_scores: scores(&[("random", 50), ("hunter", 0)]),
            starters: embedded_starters!("battleship": "python"/"bot.py", "c"/"bot.c", "rust"/"bot.rs", "javascript"/"bot.mjs", "java"/"Bot.java", "go"/"bot.go", "sh"/"bot.sh"),
            players_from_words: shorthand::battleship,
            ..GameEntry::bare(CompiledRules::<Battleship>::boxed())
        },
        filler(),
        GameEntry {
            builtins: bots::reversi::BUILTINS,
            starter_scores: scores(&[("random", 68), ("capture-most", 50)]),
            starters: embedded_starters!("reversi":
                "python"/"bot.py" + "test_rules.py", "c"/"bot.c" + "test_rules.c", "rust"/"bot.rs" + "test_rules.rs",
                "javascript"/"bot.mjs" + "test_rules.mjs", "java"/"Bot.java" + "TestRules.java", "go"/"bot.go" + "rules_test.go"
            ),
            players_from_words: shorthand::reversi,
            ..GameEntry::bare(CompiledRules::<Reversi>::boxed())
        },
        GameEntry {
            builtins: bots::bytebattles::BUILTINS,
            starter_scores: scores(&[("random", 52), ("greedy", 20)]),
            starters: embedded_starters!("bytebattles": "python"/"bot.py", "c"/"bot.c", "rust"/"bot.rs", "javascript"/"bot.mjs", "java"/"Bot.java", "go"/"bot.go"),
            ..GameEntry::bare(CompiledRules::<ByteBattles>::boxed())
        },
    ]
}
