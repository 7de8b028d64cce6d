//! Built-in Filler players, for both dialects.

mod bitboard;
mod champion;
mod features;
mod field;
mod heatmap;
mod master;
mod network;
mod opening;
mod packing;
mod race;
mod review;
mod roster;
#[cfg(any(test, feature = "training"))]
pub mod training;

pub use roster::BUILTINS;
