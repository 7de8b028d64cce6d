//! Playing one game: what decides it, its line-up, its seats, its clock, and the one match loop.

mod authors;
mod clock;
mod draft;
mod files;
mod first_position;
mod lineup;
mod match_loop;
mod meter;
mod pace;
mod person;
mod recording;
mod remote;
mod repair;
mod result;
mod sandbox_notice;
mod seated;
mod seating;
mod secrets;
mod sidelines;
mod spec;
mod surroundings;
mod terms;

pub use authors::Authors;
pub use clock::CannotJudge;
pub use files::FileCache;
pub use first_position::FirstPosition;
pub use lineup::{Lineup, Span};
pub use match_loop::TIME_TO_EXIT;
pub use person::Console;
pub use remote::{Gesture, RemoteInput, RemoteSeat};
pub use repair::{Played, Unavailable};
pub use result::{Conduct, Fault, GameResult, SeatResult};
pub use spec::{GameSpec, Variation, random_seed, secret_seed};
pub use surroundings::{People, Surroundings};
pub use terms::{Terms, first_difference};
