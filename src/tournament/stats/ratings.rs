//! Ratings for many players: a Bradley-Terry fit, which does not depend on the order of games.

use super::{ELO_PER_LOGIT, Z};

/// Each player is given this many drawn games against an average one, so that an unbeaten
/// player's rating stays finite.
const PRIOR_GAMES: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    /// The ratings average 0.
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub error: f64,
}

/// Each meeting is two players, the first one's points, and the number of games.
pub fn fit_ratings(players: usize, meetings: &[(usize, usize, f64, f64)]) -> Vec<Rating> {
    let mut strengths = vec![0.0_f64; players];
    let mut covariance = Vec::new();
    // Newton's method. The inverse of its matrix is also the covariance of the fit.
    for _ in 0..100 {
        let (mut slope, mut curvature) = (vec![0.0; players], vec![vec![0.0; players]; players]);
        let terms = |lead: f64, points: f64, games: f64| {
            let expected = 1.0 / (1.0 + (-lead).exp());
            (points - games * expected, games * expected * (1.0 - expected))
        };
        for (player, &strength) in strengths.iter().enumerate() {
            (slope[player], curvature[player][player]) = terms(strength, PRIOR_GAMES / 2.0, PRIOR_GAMES);
        }
        for &(first, second, points, games) in meetings {
            let (surprise, weight) = terms(strengths[first] - strengths[second], points, games);
            for (player, opponent, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                slope[player] += sign * surprise;
                curvature[player][player] += weight;
                curvature[player][opponent] -= weight;
            }
        }
        covariance = inverse(curvature);
        let steps: Vec<f64> =
            covariance.iter().map(|row| row.iter().zip(&slope).map(|(a, b)| a * b).sum()).collect();
        let largest = steps.iter().fold(0.0_f64, |largest, step| largest.max(step.abs()));
        // A long step can overshoot, so it is shortened.
        strengths.iter_mut().zip(steps).for_each(|(strength, step)| *strength += step / largest.max(1.0));
        if largest < 1e-7 {
            break;
        }
    }
    let mean = |values: &[f64]| values.iter().sum::<f64>() / players as f64;
    let row_means: Vec<f64> = covariance.iter().map(|row| mean(row)).collect();
    let (centre, overall) = (mean(&strengths), mean(&row_means));
    let rating = |player: usize| Rating {
        elo: ELO_PER_LOGIT * (strengths[player] - centre),
        error: ELO_PER_LOGIT
            * Z
            * (covariance[player][player] - 2.0 * row_means[player] + overall).max(0.0).sqrt(),
    };
    (0..players).map(rating).collect()
}

/// Gauss-Jordan in place. The matrix is positive definite, so it needs no pivoting.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let mut scaled = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut scaled[pivot], 1.0);
        scaled.iter_mut().for_each(|value| *value /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&scaled).for_each(|(value, scaled)| *value -= factor * scaled);
        }
        matrix[pivot] = scaled;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_games_give_the_textbook_gap_and_interval() {
        let ratings = fit_ratings(2, &[(0, 1, 7500.0, 10_000.0)]);
        assert!((ratings[0].elo - ratings[1].elo - 190.85).abs() < 0.1, "{ratings:?}");
        assert!((2.0 * ratings[0].error - 7.86).abs() < 0.05, "{ratings:?}");
    }

    #[test]
    fn an_unbeaten_chain_is_finite_and_in_order() {
        let meetings: Vec<_> = (0..9).map(|player| (player, player + 1, 1e5, 1e5)).collect();
        let ratings = fit_ratings(10, &meetings);
        assert!(ratings.iter().all(|rating| rating.elo.is_finite() && rating.error.is_finite()));
        assert!(ratings.is_sorted_by(|a, b| a.elo > b.elo), "{ratings:?}");
    }
}
