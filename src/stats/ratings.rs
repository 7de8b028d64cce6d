//! Ratings for many players: a Bradley-Terry fit, which does not depend on the order of games.

use super::distribution::{ELO_PER_LOGIT, Z, expected_score};
use super::information::InformationMatrix;

/// Each player is given this many drawn games against an average one, so that an unbeaten
/// player's rating stays finite.
const PRIOR_GAMES: f64 = 1.0;
/// A later version is instead given this many drawn games against its previous version. So a player gains nothing by
/// starting again with a new version.
const GAMES_WITH_PREDECESSOR: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    /// The Elo. A ladder for a solo game keeps a mean score here.
    pub value: f64,
    /// Half the width of the 95% interval.
    pub error: f64,
    /// What `error` would be if every other rating were known exactly.
    pub own_error: f64,
}

/// What is known of a player apart from its games.
#[derive(Clone, Copy, Default)]
pub struct Prior {
    /// The index of the player's previous version.
    pub predecessor: Option<usize>,
    /// The rating at which the fit starts. A good guess makes the fit quicker, and does not change the result.
    pub guessed_elo: f64,
}

/// The games between two players, who are given by their indices in a list.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub first: usize,
    pub second: usize,
    /// The first player's points.
    pub points: f64,
    pub games: f64,
}

/// How much one pair of players counts as evidence, in a game of this many seats. A two-seat game counts as 1.
///
/// A larger game ranks every pair of its players, but those results are not independent: a player that has a bad game
/// loses to everyone at once. Between equal players, that makes a player's points vary `(seats + 1) / 3` times as much
/// as separate games would. Dividing by that keeps the intervals true.
pub fn weight_of_pair(seats: usize) -> f64 {
    3.0 / (seats as f64 + 1.0)
}

/// Fits a rating for each player. `anchors` fixes some players' Elo. With no anchors, the ratings average 0.
pub fn fit_ratings(players: &[Prior], meetings: &[Meeting], anchors: &[(usize, f64)]) -> Vec<Rating> {
    let mut strengths: Vec<f64> = players.iter().map(|player| player.guessed_elo / ELO_PER_LOGIT).collect();
    let mut model = Model { players, meetings, average: mean(&strengths), fixed: Vec::new() };
    let mut information = model.maximize(&mut strengths);
    let gaps: Vec<f64> =
        anchors.iter().map(|&(player, elo)| elo / ELO_PER_LOGIT - strengths[player]).collect();
    let shift = if anchors.is_empty() { -mean(&strengths) } else { mean(&gaps) };
    strengths.iter_mut().for_each(|strength| *strength += shift);
    let own_variances: Vec<f64> = information.diagonal.iter().map(|weight| 1.0 / weight).collect();
    if !anchors.is_empty() {
        // Shift the imaginary average player with everyone else, so that a single anchor only shifts the scale.
        model.average += shift;
        for &(player, elo) in anchors {
            strengths[player] = elo / ELO_PER_LOGIT;
            model.fixed.push(player);
        }
        information = model.maximize(&mut strengths);
    }
    let mut variances = information.variances(anchors.is_empty());
    model.fixed.iter().for_each(|&player| variances[player] = 0.0);
    let error = |variance: f64| ELO_PER_LOGIT * Z * variance.max(0.0).sqrt();
    let rating = |player: usize| Rating {
        value: ELO_PER_LOGIT * strengths[player],
        error: error(variances[player]),
        own_error: error(own_variances[player]),
    };
    (0..players.len()).map(rating).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

struct Model<'a> {
    players: &'a [Prior],
    meetings: &'a [Meeting],
    average: f64,
    fixed: Vec<usize>,
}

impl Model<'_> {
    /// Moves `strengths` to the most likely values by Newton's method, and returns the information matrix there.
    fn maximize(&self, strengths: &mut [f64]) -> InformationMatrix {
        for _ in 0..100 {
            let (slope, information) = self.derivatives(strengths);
            let step = information.solve(&slope, 1e-3);
            let largest = step.iter().fold(0.0, |largest, part| part.abs().max(largest));
            if largest < 1e-6 {
                return information;
            }
            // A long step can overshoot, so it is shortened.
            strengths.iter_mut().zip(step).for_each(|(strength, part)| *strength += part / largest.max(1.0));
        }
        self.derivatives(strengths).1
    }

    /// Returns the gradient of the log-likelihood, and the information matrix (the negated second derivatives).
    fn derivatives(&self, strengths: &[f64]) -> (Vec<f64>, InformationMatrix) {
        let mut slope = vec![0.0; strengths.len()];
        let mut information = InformationMatrix::new(strengths.len(), self.meetings.len());
        let surprise_and_weight = |lead: f64, points: f64, games: f64| {
            let expected = expected_score(lead);
            (points - games * expected, games * expected * (1.0 - expected))
        };
        let mut with_predecessors = Vec::new();
        for (player, background) in self.players.iter().enumerate() {
            if let Some(second) = background.predecessor {
                let games = GAMES_WITH_PREDECESSOR;
                with_predecessors.push(Meeting { first: player, second, points: games / 2.0, games });
            } else {
                (slope[player], information.diagonal[player]) =
                    surprise_and_weight(strengths[player] - self.average, PRIOR_GAMES / 2.0, PRIOR_GAMES);
            }
        }
        for &Meeting { first, second, points, games } in self.meetings.iter().chain(&with_predecessors) {
            let (surprise, weight) = surprise_and_weight(strengths[first] - strengths[second], points, games);
            slope[first] += surprise;
            slope[second] -= surprise;
            information.add_link(first, second, weight);
        }
        for &player in &self.fixed {
            slope[player] = 0.0;
            information.cut_loose(player);
        }
        (slope, information)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit_ratings(players: usize, meetings: &[Meeting], anchors: &[(usize, f64)]) -> Vec<Rating> {
        super::fit_ratings(&vec![Prior::default(); players], meetings, anchors)
    }

    #[test]
    fn versions_with_no_games_raise_nobodys_rating() {
        let meetings = [Meeting { first: 0, second: 1, points: 19.0, games: 20.0 }];
        let weak = fit_ratings(2, &meetings, &[(0, 1000.0)])[1].value;
        let version =
            |place: usize| Prior { predecessor: (place > 1).then(|| place - 1), guessed_elo: 2000.0 };
        let ratings =
            super::fit_ratings(&(0..50).map(version).collect::<Vec<_>>(), &meetings, &[(0, 1000.0)]);
        assert!(weak < 700.0 && (ratings[49].value - weak).abs() < 0.1, "{weak} {:?}", ratings[49]);
    }

    #[test]
    fn intervals_hardly_change_where_they_begin_to_be_estimated() {
        let error_among = |players: usize| {
            let meeting = |first: usize, step: usize| Meeting {
                first,
                second: (first + step) % players,
                points: 5.0,
                games: 10.0,
            };
            let meetings: Vec<_> = (0..players)
                .flat_map(|first| (1..12).map(move |step| meeting(first, step * step * 7)))
                .collect();
            fit_ratings(players, &meetings, &[(0, 0.0)])[500].error
        };
        let (exact, estimated) = (error_among(1000), error_among(1001));
        assert!((estimated / exact - 1.0).abs() < 0.05, "{exact} {estimated}");
    }

    #[test]
    fn many_games_give_the_textbook_gap_and_interval() {
        let ratings =
            fit_ratings(2, &[Meeting { first: 0, second: 1, points: 7500.0, games: 10_000.0 }], &[]);
        assert!((ratings[0].value - ratings[1].value - 190.85).abs() < 0.1, "{ratings:?}");
        assert!((2.0 * ratings[0].error - 7.86).abs() < 0.05, "{ratings:?}");
    }

    #[test]
    fn one_anchor_shifts_the_scale_and_two_both_hold() {
        let meetings =
            [(0, 1), (1, 2)].map(|(first, second)| Meeting { first, second, points: 30.0, games: 40.0 });
        let (free, shifted) = (fit_ratings(3, &meetings, &[]), fit_ratings(3, &meetings, &[(2, 1000.0)]));
        assert!((shifted[0].value - 1000.0 - (free[0].value - free[2].value)).abs() < 0.01, "{shifted:?}");
        assert!(shifted[2].error == 0.0 && shifted[0].error > shifted[1].error, "{shifted:?}");
        let held = fit_ratings(3, &meetings, &[(0, 1200.0), (2, 1000.0)]);
        let elos: Vec<f64> = held.iter().map(|rating| rating.value.round()).collect();
        assert_eq!(elos, [1200.0, 1100.0, 1000.0]);
    }

    #[test]
    fn an_unbeaten_chain_is_finite_and_in_order() {
        let meetings: Vec<_> =
            (0..9).map(|first| Meeting { first, second: first + 1, points: 1e5, games: 1e5 }).collect();
        let ratings = fit_ratings(10, &meetings, &[]);
        assert!(ratings.iter().all(|rating| rating.value.is_finite() && rating.error.is_finite()));
        assert!(ratings.is_sorted_by(|a, b| a.value > b.value), "{ratings:?}");
    }
}
