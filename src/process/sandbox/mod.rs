//! What a confined player may do. `docs/sandbox.md` gives the threat model; `os` enforces it.

mod installed;
mod policy;

pub use installed::{installed_paths, is_installed};
pub use policy::{BUILD_LIMITS, CannotConfine, Sandbox};
