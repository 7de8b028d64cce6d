//! Running one game: the clock, the line-up and the one match loop.

mod arena;
mod clock;
mod game_loop;
mod lineup;

pub use arena::Arena;
pub use clock::{Clock, TimeLimit, parse_duration};
pub use game_loop::Match;
pub use lineup::{Conditions, Fixture, People};

use crate::games::Seed;

/// One thread runs one game at a time: handing a turn to another would cost more than the turn.
pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

pub fn random_seed() -> anyhow::Result<Seed> {
    let bits =
        getrandom::u64().map_err(|error| anyhow::anyhow!("cannot pick a seed ({error}); give --seed"))?;
    Ok(Seed::from_entropy(bits))
}
