//! What only Linux can do.

mod confine;
mod cores;
mod filter_program;
mod namespaces;
mod proc;
mod spare_user;
mod supervise;
mod syscalls;
mod times;

pub use confine::Confiner;
pub use cores::CoreClaim;
pub use proc::{activity, broken_limit, family, is_within_our_peak_memory, peak_memory_kib};
pub use supervise::{KillOnOurDeath, exit_descriptor};
pub use times::{orphans, times};

/// Whether the system says how long a program has waited for a core. The fair clock needs that.
pub const MEASURES_WAITING: bool = true;
