//! What one submission's games showed for one item. This evidence is stored, so that a change to points or pass marks
//! needs no new games.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::games::Seat;
use crate::referee::{GameResult, GameSpec};
use crate::stats::Mean;
use crate::tally::{CountedGame, Results, never_moved};
use crate::workshop::check::{Finding, Report, finding_of_game};

/// The causes of faults that involve the sandbox. A finding stores its cause as one of the names from
/// [`crate::games::cause::Cause::name`].
const CAUSES_IN_SANDBOX: [&str; 4] = ["denied-by-sandbox", "memory-limit", "process-limit", "file-limit"];
const NO_EXAMPLE: &str = "this happened only in marked games, which stay secret";
const HOW_TO_FIND_ONE: &str =
    "Hunt for it with `referee check GAME YOUR_BOT --games 200`, and then `referee compare`.";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    Checks(Report),
    Match(Box<MatchEvidence>),
}

/// The evidence from a match against fixed opponents, or from solo games.
///
/// The marked games give only counts. Everything that a student can look at comes from example games, which earn no
/// points. A marked game's seed, moves or stderr would let the bot's next version recognise that game and know its
/// secrets.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MatchEvidence {
    #[serde(flatten)]
    pub results: Results,
    /// One result for each other seat of each game. Version 2 had only two-seat games, and did not store this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against_each: Option<Results>,
    #[serde(default)]
    pub scores: Mean,
    /// The number of turns on which the submission was not at fault.
    pub sound_turns: u64,
    /// The submission's faults, with one group for each cause.
    pub faults: Vec<FaultGroup>,
    pub win: Option<KeptGame>,
    pub loss: Option<KeptGame>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solo_game: Option<KeptGame>,
    /// Whether the other games were left out, because the submission failed before its first move in all of these.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stopped_early: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FaultGroup {
    /// The number of marked games that had a fault with this cause.
    pub count: u64,
    /// The number of the example game that `finding` describes, if one has shown this cause.
    #[serde(rename = "first_game")]
    pub example: Option<u64>,
    pub finding: Finding,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct KeptGame {
    pub number: u64,
    /// The submission's seat.
    pub seat: Seat,
    pub was_at_fault: bool,
    pub log: String,
}

impl Evidence {
    /// Whether the sandbox refused the submission something, or stopped it at a limit.
    pub fn shows_sandbox_fault(&self) -> bool {
        let findings: Vec<&Finding> = match self {
            Evidence::Checks(report) => report.items.iter().filter_map(|item| item.finding()).collect(),
            Evidence::Match(evidence) => evidence.faults.iter().map(|group| &group.finding).collect(),
        };
        findings
            .iter()
            .filter_map(|finding| finding.cause.as_deref())
            .any(|cause| CAUSES_IN_SANDBOX.contains(&cause))
    }

    /// Says why the submission never moved, if an example game shows that.
    pub fn first_problem(&self) -> Option<&str> {
        let finding = match self {
            Evidence::Checks(report) => report.items.iter().find_map(|item| item.finding()),
            Evidence::Match(evidence) => {
                evidence.faults.iter().find(|group| group.example.is_some()).map(|group| &group.finding)
            }
        };
        finding.map(|finding| &*finding.problem)
    }

    /// Whether the submission failed before it ever moved.
    pub fn never_got_going(&self) -> bool {
        match self {
            Evidence::Checks(report) => report.items.first().is_some_and(|starts| starts.finding().is_some()),
            Evidence::Match(evidence) => evidence.never_moved(),
        }
    }
}

impl MatchEvidence {
    pub fn fault_count(&self) -> u64 {
        self.faults.iter().map(|group| group.count).sum()
    }

    pub fn never_moved(&self) -> bool {
        never_moved(self.sound_turns, self.fault_count())
    }

    /// Whether the submission has failed before its first move in every game so far, each time for the same cause.
    pub fn always_fails_at_once(&self) -> bool {
        self.sound_turns == 0 && matches!(&self.faults[..], [only] if only.count == self.results.games())
    }

    pub fn against_each(&self) -> Results {
        self.against_each.unwrap_or(self.results)
    }

    /// Counts a marked game in which the submission had `seat`.
    pub fn count(&mut self, result: &GameResult, seat: Seat) {
        let game = CountedGame::from(result);
        self.results.count(game.against_best(seat));
        game.against_each(seat).for_each(|result| self.against_each.get_or_insert_default().count(result));
        self.scores.add(game.scores[seat].into());
        self.sound_turns += u64::from(result.seats[seat].conduct.sound_turns());
        if let Some(fault) = &result.seats[seat].fault {
            let finding = Finding {
                cause: Some(fault.cause.name().to_owned()),
                fix: Some(HOW_TO_FIND_ONE.to_owned()),
                ..Finding::new(NO_EXAMPLE.to_owned())
            };
            add_faults(&mut self.faults, FaultGroup { count: 1, example: None, finding });
            self.faults.sort_by(|one, other| one.finding.cause.cmp(&other.finding.cause));
        }
    }

    /// Keeps what an example game shows. What is kept does not depend on the order in which games finish.
    pub fn add_example(&mut self, number: u64, seat: Seat, spec: &GameSpec, result: GameResult) {
        let finding = result.seats[seat].fault.as_ref().map(|fault| finding_of_game(fault, spec));
        let was_at_fault = finding.is_some();
        if let Some(finding) =
            finding.filter(|new| self.faults.iter().any(|group| group.finding.cause == new.cause))
        {
            add_faults(&mut self.faults, FaultGroup { count: 0, example: Some(number), finding });
        }
        let (kept, is_win) = match CountedGame::from(&result).against_best(seat) {
            _ if spec.seats() == 1 => (&mut self.solo_game, false),
            Ordering::Greater => (&mut self.win, true),
            Ordering::Less => (&mut self.loss, false),
            Ordering::Equal => return,
        };
        let game = KeptGame { number, seat, was_at_fault, log: result.log.unwrap_or_default() };
        // Prefer a loss with a fault, which teaches most, and a win without one. Then prefer the earlier game.
        let rank = |game: &KeptGame| (game.was_at_fault == is_win, game.number);
        if kept.as_ref().is_none_or(|kept| rank(&game) < rank(kept)) {
            *kept = Some(game);
        }
    }

    pub fn lacks_example_of_a_fault(&self) -> bool {
        self.faults.iter().any(|group| group.example.is_none())
    }

    pub fn lacks_example_of_a_result(&self, is_solo: bool) -> bool {
        is_solo && self.solo_game.is_none()
            || self.results.wins > 0 && self.win.is_none()
            || self.results.losses > 0 && self.loss.is_none()
    }
}

/// Merges `new` into the group with the same cause, or adds it as a new group. A merged group keeps the earlier
/// example.
pub fn add_faults(groups: &mut Vec<FaultGroup>, new: FaultGroup) {
    let Some(group) = groups.iter_mut().find(|group| group.finding.cause == new.finding.cause) else {
        return groups.push(new);
    };
    group.count += new.count;
    if new.example.unwrap_or(u64::MAX) < group.example.unwrap_or(u64::MAX) {
        *group = FaultGroup { count: group.count, ..new };
    }
}
