//! What `referee compare --pass` can ask for.

use std::fmt;
use std::str::FromStr;

use crate::stats::Share;
use crate::tournament::{Comparison, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub enum PassMark {
    Stronger,
    NotWeaker,
    NoFaults,
    Wins(Share),
}

impl FromStr for PassMark {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<PassMark, Self::Err> {
        let words = [PassMark::Stronger, PassMark::NotWeaker, PassMark::NoFaults];
        (words.into_iter().find(|mark| mark.to_string() == text))
            .or(text.parse().ok().map(PassMark::Wins))
            .ok_or("write a share of wins, such as 4/5 or 80%, or `stronger`, `not-weaker` or `no-faults`")
    }
}

impl fmt::Display for PassMark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PassMark::Stronger => f.write_str("stronger"),
            PassMark::NotWeaker => f.write_str("not-weaker"),
            PassMark::NoFaults => f.write_str("no-faults"),
            PassMark::Wins(share) => share.fmt(f),
        }
    }
}

impl PassMark {
    pub fn is_met_by(self, comparison: &Comparison) -> bool {
        let results = comparison.results();
        match (self, comparison.verdict()) {
            (PassMark::NoFaults, _) => comparison.totals[0].faults.is_empty(),
            (_, Verdict::NoContest) => false,
            (PassMark::Stronger, verdict) => verdict == Verdict::Stronger,
            (PassMark::NotWeaker, Verdict::Weaker) => false,
            (PassMark::NotWeaker, Verdict::Undecided) if comparison.has_lower_mean_score() => false,
            (PassMark::NotWeaker, Verdict::Stronger | Verdict::NotWeaker) => true,
            // Too few games cannot show that NEW is weaker. In that case, NEW must win at least as often as it loses.
            (PassMark::NotWeaker, _) => comparison.has_enough_pairs() || results.wins >= results.losses,
            (PassMark::Wins(share), _) => share.is_reached_by(results.wins as f64, results.games() as f64),
        }
    }
}
