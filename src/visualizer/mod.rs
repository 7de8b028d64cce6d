//! The front ends. They draw scenes, and know no game.

mod draw;
mod narrator;
pub mod terminal;
mod theme;
mod timeline;
mod track;

pub use draw::{coloured, plain};
pub use narrator::{Narrator, describe_setback, headline};
pub use theme::wants_colour;
pub use timeline::{CUT_OFF, SharedTimeline, Timeline};
