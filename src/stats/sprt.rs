//! The sequential probability ratio test (SPRT), by maximum likelihood. The usual quadratic approximation is not used,
//! because it is very inaccurate on one-sided scores.

use serde::{Deserialize, Serialize};

use super::distribution::{Distribution, ELO_PER_LOGIT, mean_and_variance};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// Ordinary Elo
    Logistic,
    /// Elo divided by the spread of the results, so that a test's length does not depend on draws
    Normalized,
}

/// Tests "the gain is `elo1`" against "the gain is `elo0`".
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sprt {
    pub model: Model,
    pub elo0: f64,
    pub elo1: f64,
    /// The allowed probability of wrongly accepting `elo1`.
    pub alpha: f64,
    /// The allowed probability of wrongly accepting `elo0`.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    AcceptElo0,
    AcceptElo1,
}

impl Sprt {
    pub fn decide(&self, counts: &[u64]) -> Option<Decision> {
        match self.llr(counts) {
            llr if llr >= ((1.0 - self.beta) / self.alpha).ln() => Some(Decision::AcceptElo1),
            llr if llr <= (self.beta / (1.0 - self.alpha)).ln() => Some(Decision::AcceptElo0),
            _ => None,
        }
    }

    /// The log-likelihood ratio of `counts`, which run from the worst outcome to the best.
    pub fn llr(&self, counts: &[u64]) -> f64 {
        let seen = Distribution::new(counts.iter().map(|&count| (count as f64).max(0.001)));
        let (fit0, fit1) = (self.best_fit(&seen, self.elo0), self.best_fit(&seen, self.elo1));
        let terms = seen.outcomes.iter().zip(fit0.iter().zip(&fit1));
        seen.samples
            * terms
                .map(|((_, share), ((_, under0), (_, under1)))| share * (under1 / under0).ln())
                .sum::<f64>()
    }

    /// The likeliest distribution in which the gain is `elo`.
    fn best_fit(&self, seen: &Distribution, elo: f64) -> Vec<(f64, f64)> {
        if self.model == Model::Logistic {
            let expected = 1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp());
            return constrained(&seen.outcomes, |score| score - expected);
        }
        let target = seen.games_per_sample.sqrt() * elo / (2.0 * ELO_PER_LOGIT);
        let mut fit: Vec<(f64, f64)> =
            seen.outcomes.iter().map(|&(score, _)| (score, 1.0 / seen.outcomes.len() as f64)).collect();
        for _ in 0..20 {
            let (mean, variance) = mean_and_variance(&fit);
            fit = constrained(&seen.outcomes, |score| {
                score - 0.5 - target * variance.sqrt() / 2.0 * (1.0 + (score - mean).powi(2) / variance)
            });
        }
        fit
    }
}

/// The distribution nearest to `outcomes` under which `excess` has a mean of 0.
fn constrained(outcomes: &[(f64, f64)], excess: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
    let excesses = || outcomes.iter().map(|&(score, _)| excess(score));
    let (mut low, mut high) =
        (-1.0 / excesses().fold(1e-9, f64::max), -1.0 / excesses().fold(-1e-9, f64::min));
    let tilted = |tilt: f64, &(score, share): &(f64, f64)| share / (1.0 + tilt * excess(score));
    // The mean falls as the tilt rises, so bisection finds where it is 0.
    for _ in 0..80 {
        let tilt = f64::midpoint(low, high);
        let mean: f64 = outcomes.iter().map(|outcome| tilted(tilt, outcome) * excess(outcome.0)).sum();
        if mean > 0.0 {
            low = tilt;
        } else {
            high = tilt;
        }
    }
    outcomes.iter().map(|outcome| (outcome.0, tilted(f64::midpoint(low, high), outcome))).collect()
}

#[cfg(test)]
mod tests {
    use super::Model::{Logistic, Normalized};
    use super::*;
    use crate::games::Seed;

    fn test(model: Model, elo0: f64, elo1: f64) -> Sprt {
        Sprt { model, elo0, elo1, alpha: 0.05, beta: 0.05 }
    }

    /// The counts are those of fastchess's own tests (MIT, by Disservin).
    #[test]
    fn ratios_match_fastchess() {
        let cases: [(Sprt, &[u64], f64); 10] = [
            (test(Normalized, 0.0, 2.0), &[36027, 68692, 36433], 0.9233),
            (test(Normalized, -1.75, 0.25), &[10650, 20431, 10871], 2.2975),
            (test(Normalized, 0.0, 10.0), &[0, 0, 4250], 120.5483),
            (test(Logistic, 0.5, 2.5), &[21184, 40708, 21404], -1.5719),
            (test(Logistic, 0.0, 2.0), &[57030, 106593, 57433], -2.5930),
            (test(Normalized, 0.0, 2.0), &[365, 16618, 36229, 16974, 390], 2.2504),
            (test(Normalized, -1.75, 0.25), &[127, 4883, 10712, 5150, 104], 3.0102),
            (test(Normalized, 0.0, 5.0), &[0, 0, 0, 0, 5550], 111.7976),
            (test(Logistic, 0.5, 2.5), &[223, 9863, 21279, 10037, 246], -3.0741),
            (test(Logistic, 0.0, 2.0), &[871, 26175, 55983, 26678, 821], -4.9787),
        ];
        for (test, counts, expected) in cases {
            assert!((test.llr(counts) - expected).abs() < 0.001, "{counts:?}: {}", test.llr(counts));
        }
    }

    #[test]
    fn false_verdicts_come_at_about_the_stated_rate() {
        const TRIALS: usize = 600;
        let (test, mut rng) = (test(Logistic, 0.0, 100.0), Seed::from(1_u64).rng());
        for (elo, wrong) in [(test.elo0, Decision::AcceptElo1), (test.elo1, Decision::AcceptElo0)] {
            let wins_per_million = (1e6 / (1.0 + 10_f64.powf(-elo / 400.0))) as usize;
            let mut trial = || {
                let mut counts = [0; 5];
                loop {
                    counts[2 * (0..2).filter(|_| rng.below(1_000_000) < wins_per_million).count()] += 1;
                    if let Some(decision) = test.decide(&counts) {
                        return decision;
                    }
                }
            };
            let rate = (0..TRIALS).filter(|_| trial() == wrong).count() as f64 / TRIALS as f64;
            println!("at {elo} Elo, {rate:.3} of verdicts are false");
            assert!((0.02..0.07).contains(&rate), "at {elo} Elo the rate is {rate}");
        }
    }

    #[test]
    fn a_one_sided_series_concludes() {
        for model in [Logistic, Normalized] {
            assert_eq!(test(model, 0.0, 40.0).decide(&[0, 0, 0, 0, 40]), Some(Decision::AcceptElo1));
            assert_eq!(test(model, 0.0, 40.0).decide(&[40, 0, 0, 0, 0]), Some(Decision::AcceptElo0));
        }
    }
}
