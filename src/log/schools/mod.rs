//! The two older Filler logs: the stdout of 42's `filler_vm` and of 01-edu's `game_engine`.
//!
//! Other people's visualizers parse this output, so gridref never adds anything to it.

mod filler_vm;
mod game_copy;
mod game_engine;
pub(super) mod read;

pub use filler_vm::VmOutput;
pub use game_engine::EngineOutput;
