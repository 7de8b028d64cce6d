//! The class's web site. `docs/ladder.md` lists its routes.

mod background;
mod context;
mod error;
mod identity;
mod limits;
mod public;
mod replays;
mod start;
mod student;
mod teacher;

pub use context::SiteOptions;
pub use start::serve;
