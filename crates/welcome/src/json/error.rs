//! Text that is not JSON, and JSON that is not a valid state.

/// Why a text is not a valid state.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// The text is not JSON, or is past the limits of 1 MiB and 100 levels of nesting.
    #[error("line {line}, column {column}: {cause}")]
    #[non_exhaustive]
    Unreadable {
        /// From 1.
        line: u64,
        /// In characters, from 1.
        column: u64,
        /// What is wrong there.
        cause: String,
    },
    /// The text is JSON, but has the wrong shape or breaks a rule.
    #[error("{path}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The way to the value, such as `player.streets[0].parks`.
        path: String,
        /// What is wrong with it.
        cause: String,
    },
}
