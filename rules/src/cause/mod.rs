//! Why a turn failed. Logic looks at a [`Cause`]; its words are made from it, and never read back.

mod evidence;
mod wording;

pub use evidence::{BadLine, Cause, Exit, Limit, Symptom, TimeoutState};
