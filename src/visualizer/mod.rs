//! The front ends. They draw scenes, and have no code for any particular game.

mod animation;
mod draw;
mod narrator;
pub mod terminal;
mod theme;
mod timeline;
mod track;
pub mod web;

pub use animation::write_gif;
pub use draw::{coloured, plain};
pub use narrator::{Narrator, describe_failure, describe_note, describe_places, headline};
pub use theme::wants_colour;
pub use timeline::{CUT_OFF, SharedTimeline, Timeline};
