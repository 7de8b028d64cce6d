//! A seat's score.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::{BySeat, SeatList};

/// The largest size of a score. Every whole number up to here is exact in JSON, in any language.
const LARGEST: f64 = 1e15;

/// A seat's score, which may be negative or fractional. A higher score is better.
///
/// A whole score is written without a decimal point, in text and in JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize)]
#[serde(try_from = "f64")]
pub struct Score(f64);

/// A score is never NaN, so it always equals itself.
impl Eq for Score {}

impl Score {
    /// Converts the counts that a compiled game keeps. A solo game uses only the first.
    pub(crate) fn of_counts(counts: BySeat<u32>, seats: usize) -> SeatList<Score> {
        SeatList::from_fn(seats, |seat| counts[seat].into())
    }

    /// Returns the score with at most three decimal places, for showing to a person.
    #[must_use]
    pub fn rounded(self) -> Score {
        if self.0.fract() == 0.0 { self } else { Score((self.0 * 1000.0).round() / 1000.0 + 0.0) }
    }
}

impl From<u32> for Score {
    fn from(count: u32) -> Score {
        Score(count.into())
    }
}

impl From<Score> for f64 {
    fn from(score: Score) -> f64 {
        score.0
    }
}

impl TryFrom<f64> for Score {
    type Error = String;

    fn try_from(number: f64) -> Result<Score, String> {
        match number.abs() <= LARGEST {
            // Adding 0 turns -0 into 0, so that equal scores are always written alike.
            true => Ok(Score(number + 0.0)),
            false => Err(format!("a score is from -{LARGEST:e} to {LARGEST:e}, not {number:e}")),
        }
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl SeatList<Score> {
    /// Writes the scores for a person, with at most three decimal places: `17-9` for two counts, and otherwise
    /// `-1.5, 0, 1.5`.
    pub fn in_words(&self) -> String {
        let is_pair_of_counts = self.count() == 2 && self.0.iter().all(|score| score.0 >= 0.0);
        crate::text::joined(
            self.0.iter().map(|score| score.rounded()),
            if is_pair_of_counts { "-" } else { ", " },
        )
    }
}
