//! Why a turn failed. Code makes its decisions from a [`Cause`]. Messages are made from the cause, and are never
//! parsed.

mod evidence;
mod wording;

pub use evidence::{BadLine, Cause, Exit, Limit, Symptom, TimeoutState};
