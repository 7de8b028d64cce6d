//! Turns the evidence from games into points, with a reason for each mark.

use std::collections::BTreeMap;

use super::evidence::{Evidence, MatchEvidence};
use super::rubric::{Item, ItemKind, rounded};
use crate::intake::PlayerSpec;
use crate::tally::Results;
use crate::text::{self, counted, joined};
use crate::workshop::check::{Check, CheckStatus, Report};

/// One submission's points for one item.
#[derive(Clone)]
pub struct Mark {
    pub points: f64,
    pub reason: String,
    pub never_moved: bool,
}

impl Mark {
    pub fn zero(reason: impl Into<String>) -> Mark {
        Mark { points: 0.0, reason: reason.into(), never_moved: false }
    }

    fn never_moved(reason: String) -> Mark {
        Mark { never_moved: true, ..Mark::zero(reason) }
    }

    /// Marks an item for the submission `id`. Returns `None` if the item needs evidence, and has none of its own kind.
    pub fn new(item: &Item, id: &str, evidence: Option<&Evidence>) -> Option<Mark> {
        match (&item.kind, evidence) {
            (ItemKind::Rank(ranks), _) => of_rank(item, ranks, id),
            (ItemKind::Checks(checks), Some(Evidence::Checks(report))) => {
                Some(of_checks(item, checks, report))
            }
            (ItemKind::Match { opponents, mean_score, .. }, Some(Evidence::Match(played))) => {
                Some(match mean_score {
                    Some(range) => of_solo_games(item, *range, played),
                    None => of_match(item, &joined(opponents.iter().map(PlayerSpec::id), ", "), played),
                })
            }
            _ => None,
        }
    }
}

/// Marks a rank. First place gets all the points, and each later place gets an equal step less. Returns `None` for a
/// submission that was not entered, because that is no fault of its own.
fn of_rank(item: &Item, ranks: &BTreeMap<String, Option<usize>>, id: &str) -> Option<Mark> {
    let Some(rank) = *ranks.get(id)? else {
        return Some(Mark::zero("It made no legal move in the tournament."));
    };
    let entries = ranks.values().flatten().count();
    let share = (entries + 1).saturating_sub(rank) as f64 / entries as f64;
    let reason = format!(
        "Its rank in the tournament was {rank} of {entries}. The points fall in equal steps from first place."
    );
    Some(Mark { points: rounded(item.points * share), reason, never_moved: false })
}

fn of_checks(item: &Item, checks: &[Check], report: &Report) -> Mark {
    let titles = |wanted: fn(&CheckStatus) -> bool| {
        let found = report.items.iter().filter(|it| checks.contains(&it.check) && wanted(&it.status));
        found.map(|it| &it.title).collect::<Vec<_>>()
    };
    let passed = titles(|status| matches!(status, CheckStatus::Passed)).len();
    let mut reason = format!("It passed {passed} of {}.", counted(checks.len(), "check"));
    let failed = titles(|status| matches!(status, CheckStatus::Failed(_)));
    if !failed.is_empty() {
        reason += &format!(" Failed: {}.", joined(failed, "; "));
    }
    if let skipped @ 1.. = titles(|status| matches!(status, CheckStatus::Skipped)).len() {
        let causes =
            report.items.iter().filter(|it| it.finding().is_some()).map(|it| format!("\"{}\"", it.title));
        reason += &format!(
            " {} could not be tried, since it failed {}.",
            counted(skipped, "check"),
            joined(causes, " and ")
        );
    }
    mark(item, reason, passed as f64, passed as f64, checks.len() as f64)
}

fn of_match(item: &Item, opponents: &str, played: &MatchEvidence) -> Mark {
    let results @ Results { wins, draws, losses } = played.results;
    if played.never_moved() {
        return Mark::never_moved(format!(
            "It never made a legal move against {opponents}.{}",
            games_not_played(played)
        ));
    }
    let (games, each) = (counted(results.games(), "game"), played.against_each());
    let reason = match item.template.seats() {
        2 => format!("Against {opponents}, it won {wins}, drew {draws} and lost {losses} of {games}."),
        seats => format!(
            "Against {opponents}, it won {wins} of {games}, and its mean rank was {} of {seats}. A game scores from 0 \
             for last place to 1 for first.",
            rounded(1.0 + each.losses as f64 / results.games() as f64)
        ),
    };
    let score = each.points_over(results.games());
    mark(item, reason + &faults_in_words(played), wins as f64, score, results.games() as f64)
}

/// Marks solo games. The points rise in a line from the mean score `none` to the mean score `all`.
fn of_solo_games(item: &Item, [none, all]: [f64; 2], played: &MatchEvidence) -> Mark {
    if played.never_moved() {
        return Mark::never_moved(format!("It never made a legal move.{}", games_not_played(played)));
    }
    // Rounding keeps the order in which fractional scores were added from deciding the mark.
    let mean = text::rounded(played.scores.value(), 6);
    let share = if mean >= all { 1.0 } else { ((mean - none) / (all - none)).max(0.0) };
    let rule = match none < all {
        true => format!("The points rise from none at {none} to all at {all}."),
        false => format!("A mean of {all} or more gets the points."),
    };
    let games = counted(played.results.games(), "game");
    let reason = format!(
        "Its mean score in {games} was {}.{} {rule}",
        text::rounded(mean, 3),
        faults_in_words(played)
    );
    Mark { points: rounded(item.points * share), reason, never_moved: false }
}

fn games_not_played(played: &MatchEvidence) -> String {
    match played.stopped_early {
        true => format!(
            " It failed in the same way in its first {}, so no more were played.",
            counted(played.results.games(), "game")
        ),
        false => String::new(),
    }
}

fn faults_in_words(played: &MatchEvidence) -> String {
    match played.fault_count() {
        0 => String::new(),
        faults => format!(" It was at fault in {faults}."),
    }
}

/// Works out an item's points. With a pass mark, `successes` decides between all of them and none. Without one, the
/// points are in proportion to `score`. Both are out of `total`.
fn mark(item: &Item, reason: String, successes: f64, score: f64, total: f64) -> Mark {
    let (share, rule) = match item.pass {
        Some(pass) if pass.is_reached_by(successes, total) => {
            (1.0, format!("That meets the pass mark of {pass}."))
        }
        Some(pass) => (0.0, format!("That is below the pass mark of {pass}.")),
        None => match item.above {
            Some(above) => (
                ((score / total - above.fraction()) / (1.0 - above.fraction())).max(0.0),
                format!(
                    "That is a score of {}%. The points rise from none at {above} to all at 100%.",
                    (100.0 * score / total).round()
                ),
            ),
            None => (score / total, format!("The points follow the score: {} of {total}.", rounded(score))),
        },
    };
    Mark { points: rounded(item.points * share), reason: format!("{reason} {rule}"), never_moved: false }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::built_in_games;
    use crate::games::Seed;
    use crate::grading::evidence::FaultGroup;
    use crate::referee::GameSpec;
    use crate::workshop::check::Finding;

    /// The points for an item that is worth 80.
    fn points(pass: Option<&str>, evidence: MatchEvidence) -> f64 {
        let item = Item {
            name: "Match".to_owned(),
            points: 80.0,
            is_bonus: false,
            pass: pass.map(|share| share.parse().unwrap()),
            above: None,
            kind: ItemKind::Match {
                opponents: vec![PlayerSpec::builtin("random")],
                mean_score: None,
                maps: Vec::new(),
                games: 10,
            },
            template: GameSpec::new(&built_in_games().all()[0], Seed::from(1_u64)),
            key: String::new(),
            keys_in_version_1: Default::default(),
        };
        Mark::new(&item, "", Some(&Evidence::Match(evidence.into()))).unwrap().points
    }

    fn played(wins: u64, draws: u64, losses: u64) -> MatchEvidence {
        MatchEvidence {
            results: Results { wins, draws, losses },
            sound_turns: 50,
            ..MatchEvidence::default()
        }
    }

    #[test]
    fn points_follow_the_score_to_two_places() {
        assert_eq!([played(5, 3, 2), played(1, 0, 2)].map(|evidence| points(None, evidence)), [52.0, 26.67]);
    }

    #[test]
    fn a_pass_mark_counts_wins_and_no_draws() {
        assert_eq!(
            [played(6, 0, 4), played(5, 5, 0)].map(|evidence| points(Some("60%"), evidence)),
            [80.0, 0.0]
        );
    }

    #[test]
    fn a_player_that_never_moved_gets_nothing_for_its_opponents_faults() {
        let faults =
            vec![FaultGroup { count: 5, example: None, finding: Finding::new("it crashed".to_owned()) }];
        assert_eq!(points(None, MatchEvidence { sound_turns: 0, faults, ..played(5, 0, 5) }), 0.0);
    }
}
