//! The statistics. They are pure, and `docs/statistics.md` gives the formulas.

mod anchor;
mod distribution;
mod elo;
mod exact;
mod information;
mod matchmaking;
mod mean;
mod ratings;
mod share;
mod sprt;

pub use anchor::Anchor;
pub use elo::Estimate;
pub use exact::{half_points_ahead, shows_a_difference};
pub use matchmaking::{Contender, GAMES_FOR_FIRST_RATING, Matchmaker, Settling};
pub use mean::Mean;
pub use ratings::{Meeting, Prior, Rating, fit_ratings, weight_of_pair};
pub use share::Share;
pub use sprt::{Decision, Model, Sprt};
