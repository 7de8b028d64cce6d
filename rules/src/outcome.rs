//! How a game ended: its ranks, its scores and the reason.

use serde::{Deserialize, Serialize};

use super::{BySeat, Score, Seat, SeatList};
use crate::text::counted;

/// How the seats of a finished game compare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ranking {
    /// The game has one seat, so only its score counts.
    Solo,
    /// All the seats are level.
    Drawn,
    /// Some seat did better than another. A seat's rank is 1 plus the number of seats that did better.
    Decided(SeatList<u8>),
    /// The game could not be played to its end, so it has no result.
    Abandoned,
}

impl Ranking {
    /// Ranks the seats by their places, in which lower is better. So 1, 1, 2 and 1, 1, 3 give the same ranking.
    pub fn by_places<T: PartialOrd>(places: &SeatList<T>) -> Ranking {
        let ranks = places.map(|own| 1 + places.0.iter().filter(|other| *other < own).count() as u8);
        match &ranks.0[..] {
            [_] => Ranking::Solo,
            all if all.iter().all(|&rank| rank == 1) => Ranking::Drawn,
            _ => Ranking::Decided(ranks),
        }
    }

    /// Ranks `winner` first and the other seats level. With no winner, all the seats are level.
    pub fn by_winner(seats: usize, winner: Option<Seat>) -> Ranking {
        Ranking::by_places(&SeatList::from_fn(seats, |seat| Some(seat) != winner))
    }

    /// Reads the fields `ranks` and `winner`, as rules programs, logs and journals state them. The error names the
    /// field that does not fit a game of `seats` seats.
    pub fn stated(
        seats: usize,
        ranks: Option<&SeatList<u8>>,
        winner: Option<Seat>,
    ) -> Result<Ranking, String> {
        if let Some(winner) = winner {
            winner.check_among(seats).map_err(|problem| format!("`winner`: {problem}"))?;
        }
        let Some(ranks) = ranks else { return Ok(Ranking::by_winner(seats, winner)) };
        if ranks.count() != seats {
            let (given, needed) = (counted(ranks.count(), "rank"), counted(seats, "seat"));
            return Err(format!("`ranks` has {given}, but the game has {needed}"));
        }
        if !ranks.0.contains(&1) || ranks.0.iter().any(|&rank| !(1..=seats).contains(&rank.into())) {
            return Err(format!(
                "`ranks` is {:?}, but ranks are from 1 to {seats}, and some seat must have rank 1",
                ranks.0
            ));
        }
        let ranking = Ranking::by_places(ranks);
        match winner {
            Some(winner) if seats > 1 && ranking.winner() != Some(winner) => {
                Err(format!("`winner` is {winner}, but `ranks` does not put that seat alone in first place"))
            }
            _ => Ok(ranking),
        }
    }

    /// The seat that is alone in first place, ahead of at least one other seat.
    pub fn winner(&self) -> Option<Seat> {
        let Ranking::Decided(ranks) = self else { return None };
        let mut leaders = ranks.seats().filter(|&seat| ranks[seat] == 1);
        leaders.next().filter(|_| leaders.next().is_none())
    }

    /// Returns the rank of each of `seats` seats, or `None` if the game was abandoned.
    pub fn ranks(&self, seats: usize) -> Option<SeatList<u8>> {
        match self {
            Ranking::Solo | Ranking::Drawn => Some(SeatList::filled(seats, 1)),
            Ranking::Decided(ranks) => Some(ranks.clone()),
            Ranking::Abandoned => None,
        }
    }
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "StoredOutcome", try_from = "StoredOutcome")]
#[non_exhaustive]
pub struct Outcome {
    /// How the seats compare.
    pub ranking: Ranking,
    /// The seat that is alone in first place, as [`Ranking::winner`] gives it.
    pub winner: Option<Seat>,
    /// The final scores.
    pub scores: SeatList<Score>,
    /// Why the game ended, in words. The wording is not part of any format.
    pub reason: String,
}

impl Outcome {
    pub fn new(ranking: Ranking, scores: SeatList<Score>, reason: String) -> Outcome {
        Outcome { winner: ranking.winner(), ranking, scores, reason }
    }

    /// Creates the outcome of a two-seat game. With no winner, the game is drawn.
    pub fn of_two(winner: Option<Seat>, scores: BySeat<u32>, reason: String) -> Outcome {
        Outcome::new(Ranking::by_winner(2, winner), Score::of_counts(scores, 2), reason)
    }

    pub fn solo(score: Score, reason: String) -> Outcome {
        Outcome::new(Ranking::Solo, SeatList(vec![score]), reason)
    }

    /// Returns each seat's rank, or `None` if the game was abandoned.
    pub fn ranks(&self) -> Option<SeatList<u8>> {
        self.ranking.ranks(self.scores.count())
    }
}

/// An outcome as a log holds it.
#[derive(Serialize, Deserialize)]
struct StoredOutcome {
    winner: Option<Seat>,
    /// The ranks. An abandoned game has none, and nor does a log from before games had more than two seats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ranks: Option<SeatList<u8>>,
    scores: SeatList<Score>,
    reason: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    abandoned: bool,
}

impl From<Outcome> for StoredOutcome {
    fn from(outcome: Outcome) -> StoredOutcome {
        let (ranks, Outcome { ranking, winner, scores, reason }) = (outcome.ranks(), outcome);
        StoredOutcome { winner, ranks, scores, reason, abandoned: ranking == Ranking::Abandoned }
    }
}

impl TryFrom<StoredOutcome> for Outcome {
    type Error = String;

    fn try_from(stored: StoredOutcome) -> Result<Outcome, String> {
        let StoredOutcome { winner, ranks, scores, reason, abandoned } = stored;
        if !(1..=Seat::MOST).contains(&scores.count()) {
            return Err(format!("`scores` must have 1 to {} scores", Seat::MOST));
        }
        let ranking = Ranking::stated(scores.count(), ranks.as_ref(), winner)?;
        if ranking.winner() != winner || abandoned && winner.is_some() {
            return Err("`winner` does not agree with the rest of the result".to_owned());
        }
        Ok(Outcome::new(if abandoned { Ranking::Abandoned } else { ranking }, scores, reason))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stated(ranks: &[u8], winner: Option<Seat>) -> Result<Ranking, String> {
        Ranking::stated(3, Some(&SeatList(ranks.to_vec())), winner)
    }

    #[test]
    fn ties_get_equal_ranks_and_a_shared_first_place_has_no_winner() {
        let shared = stated(&[1, 2, 1], None).unwrap();
        assert_eq!((shared.ranks(3), shared.winner()), (Some(SeatList(vec![1, 3, 1])), None));
        assert_eq!(stated(&[2, 3, 1], None).unwrap().winner(), Some(Seat::Three));
        assert_eq!(stated(&[1, 1, 1], None), Ok(Ranking::Drawn));
        assert_eq!(Ranking::stated(1, None, None), Ok(Ranking::Solo));
    }

    #[test]
    fn ranks_that_do_not_fit_name_their_field() {
        for ranks in [&[1, 2][..], &[0, 1, 2], &[2, 2, 3], &[1, 2, 4]] {
            assert!(stated(ranks, None).unwrap_err().starts_with("`ranks`"), "{ranks:?}");
        }
        for winner in [Seat::Two, Seat::Four] {
            assert!(stated(&[1, 2, 3], Some(winner)).unwrap_err().starts_with("`winner`"));
        }
    }
}
