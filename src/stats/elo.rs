//! One player's strength against another.

use serde::Serialize;

use super::distribution::{Distribution, ELO_PER_LOGIT, Z, mean_and_variance};
use super::exact::{chance_of_lead, shows_a_difference};

/// An estimate of one player's strength against another. No field is ever infinite or NaN: a figure with no finite
/// value is `None`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    /// The mean score, from 0 to 1.
    pub score: f64,
    pub elo: f64,
    /// The ends of the 95% interval.
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    pub normalized_elo: Option<f64>,
    pub normalized_elo_error: f64,
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
}

fn elo(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| ELO_PER_LOGIT * (score / (1.0 - score)).ln())
}

/// The chance that a normal variable lies more than this many deviations above its mean.
fn normal_tail(deviations: f64) -> f64 {
    0.5 * libm::erfc(deviations / std::f64::consts::SQRT_2)
}

impl Estimate {
    /// Returns an estimate that agrees with the exact test on whether the players differ.
    ///
    /// This is normally the estimate from `new`. If that disagrees, its interval is resized so that the normal
    /// distribution gives the same chance of this lead as the exact test does.
    pub fn agreeing_with_exact_test(pairs: &[u64; 5]) -> Option<Estimate> {
        let usual = Estimate::new(pairs)?;
        if usual.excludes_zero() == shows_a_difference(pairs) {
            return Some(usual);
        }
        let chance = chance_of_lead(pairs);
        let (mut low, mut high) = (0.0, 40.0);
        for _ in 0..60 {
            let middle = f64::midpoint(low, high);
            if normal_tail(middle) > chance { low = middle } else { high = middle }
        }
        let margin = Z * (usual.score - 0.5).abs() / high;
        let los = if usual.score > 0.5 { 1.0 - chance } else { chance };
        Some(Estimate {
            elo_low: elo(usual.score - margin),
            elo_high: elo(usual.score + margin),
            los,
            ..usual
        })
    }

    pub fn excludes_zero(&self) -> bool {
        self.elo_low.is_some_and(|low| low > 0.0) || self.elo_high.is_some_and(|high| high < 0.0)
    }

    /// Estimates the strength from `counts`, which run from the worst outcome to the best. Returns `None` if they are
    /// all 0.
    pub fn new(counts: &[u64]) -> Option<Estimate> {
        let seen = counts.iter().filter(|&&count| count > 0).count();
        let Distribution { outcomes, samples, games_per_sample } =
            Distribution::new(counts.iter().map(|&count| count as f64));
        let (score, variance) = mean_and_variance(&outcomes);
        let error = (variance / samples).sqrt();
        let (low, high, los) = match seen {
            0 => return None,
            // Only one outcome was seen, so there is no variance to use. `unseen` is how common the others could be
            // without having appeared.
            1 => {
                let unseen = 1.0 - 0.05_f64.powf(1.0 / samples);
                let los = 0.5
                    + f64::from((score > 0.5) as i8 - (score < 0.5) as i8)
                        * (0.5 - 0.5_f64.powf(samples + 1.0));
                (score - score * unseen, score + (1.0 - score) * unseen, los)
            }
            _ => (score - Z * error, score + Z * error, normal_tail((0.5 - score) / error)),
        };
        // The normal interval is too narrow on a few games. It must not claim more than winning every game could show.
        let sweep = 0.05_f64.powf(1.0 / samples);
        let (low, high) = (low.min(sweep), high.max(1.0 - sweep));
        // Winning or losing every game is rated as if one more game had been played and drawn.
        let half_game = 0.5 / (samples * games_per_sample + 1.0);
        let scale = 2.0 * ELO_PER_LOGIT / games_per_sample.sqrt();
        Some(Estimate {
            score,
            elo: elo(score).or(elo(score.clamp(half_game, 1.0 - half_game)))?,
            elo_low: elo(low),
            elo_high: elo(high),
            normalized_elo: (seen > 1).then(|| scale * (score - 0.5) / variance.sqrt()),
            normalized_elo_error: Z * scale / samples.sqrt(),
            los,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The counts are those of fastchess's own tests (MIT, by Disservin).
    #[test]
    fn estimates_match_fastchess() {
        // Counts, then score, Elo, its error, normalized Elo, its error and the LOS in percent.
        let cases: [(&[u64], [f64; 6]); 6] = [
            (&[89, 123, 76], [0.4774, -15.6935, 30.4580, -20.7565, 40.1260, 15.5326]),
            (&[96, 111, 136], [0.5583, 40.7025, 30.4272, 49.7684, 36.7685, 99.6010]),
            (&[356, 0, 34], [0.0872, -407.9884, 63.1645, -508.4353, 34.4818, 0.0000]),
            (&[34, 54, 63, 64, 75], [0.5793, 55.5798, 27.6534, 57.9356, 28.2754, 99.9970]),
            (&[332, 433, 498, 333, 334], [0.4876, -8.6427, 10.3342, -9.1729, 10.9605, 5.0470]),
            (&[7895, 8757, 5685, 568, 9999], [0.4698, -21.0435, 2.9453, -19.0128, 2.6545, 0.0000]),
        ];
        for (counts, expected) in cases {
            let it = Estimate::new(counts).unwrap();
            let error = (it.elo_high.unwrap() - it.elo_low.unwrap()) / 2.0;
            let found = [
                it.score,
                it.elo,
                error,
                it.normalized_elo.unwrap(),
                it.normalized_elo_error,
                100.0 * it.los,
            ];
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.001), "{counts:?}: {found:?}");
        }
    }

    #[test]
    fn a_clean_sweep_has_a_one_sided_bound() {
        let won = Estimate::new(&[0, 0, 0, 0, 20]).unwrap();
        assert!(won.elo_high.is_none() && won.elo_low.is_some_and(|low| low > 0.0 && low < won.elo));
        let lost = Estimate::new(&[20, 0, 0, 0, 0]).unwrap();
        assert!(lost.elo_low.is_none() && (lost.elo + won.elo).abs() < 1e-6);
        assert!(Estimate::new(&[0; 5]).is_none());
    }
}
