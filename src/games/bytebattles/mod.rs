//! ByteBattles: two hackers move hidden links, and download data while avoiding viruses.

pub mod abilities;
pub mod link;
pub mod notation;
mod rules;
mod scene;
mod settings;
pub mod state;
#[cfg(test)]
mod tests;
mod tools;
mod view;

pub use rules::ByteBattles;
pub use view::{Phase, View};
