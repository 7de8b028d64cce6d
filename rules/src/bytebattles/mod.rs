//! ByteBattles: two hackers move hidden links, and download data while avoiding viruses.

pub mod abilities;
mod coach;
mod encoding;
mod guess;
pub mod link;
pub mod notation;
mod prompt;
mod rules;
mod scene;
mod settings;
pub mod state;
#[cfg(test)]
mod tests;
mod tools;
mod turn;
mod view;

pub use rules::ByteBattles;
pub use view::{Phase, View};
