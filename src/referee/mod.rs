//! Running one game: the clock, the line-up and the one match loop.

mod arena;
mod clock;
mod conditions;
mod game_loop;
mod lineup;

pub use arena::Arena;
pub use clock::{Clock, TimeLimit, parse_duration};
pub use conditions::{Conditions, Terms};
pub use game_loop::{Match, RAN_AHEAD};
pub use lineup::{Fixture, People};

use crate::games::Seed;

pub fn random_seed() -> anyhow::Result<Seed> {
    let bits =
        getrandom::u64().map_err(|error| anyhow::anyhow!("cannot pick a seed ({error}); give --seed"))?;
    Ok(Seed::from_entropy(bits))
}
