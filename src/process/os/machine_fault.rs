//! The error that marks a failure as this machine's.

/// Something is wrong with this machine, such as a full disk or a missing compiler. No player is to blame for it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct MachineFault(pub String);
