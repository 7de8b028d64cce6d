//! The figure by which players are ranked, as pages, tables and JSON show it.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::text::rounded;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Elo,
    MeanScore,
}

impl Measure {
    /// Returns the measure for a game with this many seats. A solo game has no opponents to give it an Elo.
    pub fn of(seats: usize) -> Measure {
        if seats == 1 { Measure::MeanScore } else { Measure::Elo }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Measure::Elo => "Elo",
            Measure::MeanScore => "Mean score",
        }
    }

    /// The names that JSON and CSV give the figure and the two ends of its interval.
    pub fn fields(self) -> [&'static str; 3] {
        match self {
            Measure::Elo => ["elo", "elo_low", "elo_high"],
            Measure::MeanScore => ["mean_score", "mean_score_low", "mean_score_high"],
        }
    }

    /// Writes a figure for a person. A mean score keeps about four digits.
    pub fn text(self, figure: f64) -> String {
        let places = match (self, figure.abs()) {
            (Measure::Elo, _) | (_, 1000.0..) => 0,
            (_, 100.0..) => 1,
            (_, 10.0..) => 2,
            _ => 3,
        };
        rounded(figure, places).to_string()
    }
}

/// A rating with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct ShownRating {
    pub measure: Measure,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl ShownRating {
    /// Rounds a rating whose interval reaches `error` to each side.
    pub fn new(measure: Measure, value: f64, error: f64) -> ShownRating {
        let places = if measure == Measure::Elo { 1 } else { 6 };
        let [value, low, high] = [value, value - error, value + error].map(|figure| rounded(figure, places));
        ShownRating { measure, value, low, high }
    }

    /// Whether the rating was fixed in advance, and so has no interval.
    pub fn is_anchor(self) -> bool {
        self.measure == Measure::Elo && self.low == self.high
    }

    pub fn text(self) -> String {
        self.measure.text(self.value)
    }

    pub fn interval_text(self) -> String {
        if self.low < self.high {
            return format!("{} to {}", self.measure.text(self.low), self.measure.text(self.high));
        }
        // One score, or several equal ones, do not show how far a mean could be off.
        if self.is_anchor() { "anchor" } else { "not known" }.to_owned()
    }
}

impl Serialize for ShownRating {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RatingIfAny(self.measure, Some(*self)).serialize(serializer)
    }
}

/// A rating that a player may not have yet. Its fields are then null in JSON.
#[derive(Clone, Copy)]
pub struct RatingIfAny(pub Measure, pub Option<ShownRating>);

impl Serialize for RatingIfAny {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let figures = self.1.map_or([None; 3], |rating| [rating.value, rating.low, rating.high].map(Some));
        let mut fields = serializer.serialize_map(Some(3))?;
        for (name, figure) in self.0.fields().into_iter().zip(figures) {
            fields.serialize_entry(name, &figure)?;
        }
        fields.end()
    }
}
