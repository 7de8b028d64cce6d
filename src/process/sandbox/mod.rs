//! What a confined player may do. `docs/sandbox.md` gives the threat model; `os` enforces it.

mod installed;
mod policy;

pub use installed::is_installed;
pub use policy::{CannotConfine, Sandbox};
