//! Why a call failed.

/// Why a call failed. The text names the cause, and the call has changed nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rules refuse a move.
    #[error("{0}")]
    IllegalMove(String),
    /// A game's name, an option, a seat or a view is wrong.
    #[error("{0}")]
    Invalid(String),
    /// The program that holds a game's rules has failed.
    #[error("{0}")]
    RulesFailed(String),
}
