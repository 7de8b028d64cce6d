//! What late work costs.

use std::str::FromStr;

use crate::stats::Share;

#[derive(Clone, Copy)]
pub enum LatePenalty {
    /// This share of the points that the work earned.
    Share(Share),
    Points(f64),
}

impl LatePenalty {
    /// Returns the points that are taken from work which earned `score`.
    pub fn of(self, score: f64) -> f64 {
        match self {
            LatePenalty::Share(share) => score * share.fraction(),
            LatePenalty::Points(points) => points.min(score),
        }
    }
}

impl FromStr for LatePenalty {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<LatePenalty, Self::Err> {
        let points =
            text.parse().ok().filter(|points| (0.0..f64::INFINITY).contains(points)).map(LatePenalty::Points);
        points.or(text.parse().ok().map(LatePenalty::Share)).ok_or(
            "`late_penalty` is a share of the points earned, such as \"10%\", or a number of points to take off, such as 5",
        )
    }
}
