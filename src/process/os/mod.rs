//! Every system call that the standard library does not make portable.
//!
//! `linux` and `portable` offer the same items. The other files hold what every Unix has.

mod child;
mod ending;
mod events;
mod files;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod linux;
mod machine;
mod machine_fault;
mod pipes;
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
mod portable;
mod scratch;
pub mod shutdown;
mod types;

pub use child::{Child, GroupId};
pub use events::{Events, wait};
pub use files::{
    can_execute, can_write, create_private_folder, inode, make_private, open_unless_link, raw_stdout,
    remove_folder, split_words, strip_prefix, symlink, text_from_bytes, write_new,
};
#[cfg(all(target_os = "linux", not(feature = "portable")))]
use linux as system;
pub use machine::{allow_open_files, cores, give_back_freed_memory, host_name, open_files, room_in};
pub use machine_fault::{MachineFault, is_machines_io_error};
pub use pipes::{Input, Output};
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
use portable as system;
pub use scratch::Scratch;
pub use system::{Confiner, CoreClaim, MEASURES_WAITING};
pub use types::{AccessGrant, Activity, Protection, ThreadTimes, Times};
