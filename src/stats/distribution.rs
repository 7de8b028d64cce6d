//! What the estimates and the tests share.

/// Turns a natural logarithm of odds into Elo.
pub const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// The number of standard deviations on each side of a 95% interval.
pub const Z: f64 = 1.959_963_984_540_054;

/// Returns the expected score of a player that is stronger by `lead`, which is a natural logarithm of odds.
pub fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// How often each outcome happened, from the worst to the best. Single games have three outcomes, and pairs have five.
pub struct Distribution {
    /// Each outcome's score, from 0 to 1, and its frequency.
    pub outcomes: Vec<(f64, f64)>,
    pub samples: f64,
    pub games_per_sample: f64,
}

impl Distribution {
    pub fn new(counts: impl ExactSizeIterator<Item = f64> + Clone) -> Distribution {
        let (steps, samples) = ((counts.len() - 1) as f64, counts.clone().sum::<f64>());
        let outcomes =
            (0..).zip(counts).map(|(step, count)| (f64::from(step) / steps, count / samples)).collect();
        Distribution { outcomes, samples, games_per_sample: steps / 2.0 }
    }
}

pub fn mean_and_variance(outcomes: &[(f64, f64)]) -> (f64, f64) {
    let mean: f64 = outcomes.iter().map(|(score, share)| score * share).sum();
    (mean, outcomes.iter().map(|(score, share)| (score - mean).powi(2) * share).sum())
}
