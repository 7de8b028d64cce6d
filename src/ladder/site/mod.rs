//! The class's web site. `docs/ladder.md` lists its routes.

mod background;
mod contest;
mod context;
mod error;
mod identity;
mod limits;
mod public;
mod replays;
mod setups;
mod start;
mod student;
mod teacher;

pub use context::SiteOptions;
pub use start::serve;
