//! Playing one game: what decides it, its line-up, its seats, its clock, and the one match loop.

mod authors;
mod clock;
mod draft;
mod files;
mod first_position;
mod idle_seat;
mod lineup;
mod match_loop;
mod match_options;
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
mod spec;
mod terms;

pub use authors::Authors;
pub use clock::CannotJudge;
pub use files::FileCache;
pub use first_position::FirstPosition;
pub use lineup::{Lineup, Span};
pub use match_loop::TIME_TO_EXIT;
pub use match_options::{MatchOptions, People};
pub use person::Console;
pub use remote::{Gesture, RemoteInput, RemoteSeat};
pub use repair::{Played, Unavailable};
pub use result::{Conduct, Fault, GameResult, SeatResult};
pub use spec::{GameSpec, Variation, random_seed, secret_seed};
pub use terms::{Terms, first_difference};
