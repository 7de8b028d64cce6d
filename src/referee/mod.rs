//! Playing one game: what decides it, its seats, its clock, and the one match loop.

mod authors;
mod clock;
mod draft;
mod files;
mod lineup;
mod match_loop;
mod meter;
mod pace;
mod person;
mod recording;
mod remote;
mod result;
mod seated;
mod sidelines;
mod spec;
mod surroundings;

pub use authors::Authors;
pub use clock::CannotJudge;
pub use files::FileCache;
pub use lineup::Referee;
pub use match_loop::TIME_TO_EXIT;
pub use person::Console;
pub use remote::{Gesture, RemoteInput, RemoteSeat};
pub use result::{Conduct, Fault, GameResult, SeatResult};
pub use spec::{GameSpec, Variation, random_seed, secret_seed};
pub use surroundings::{People, Surroundings};
