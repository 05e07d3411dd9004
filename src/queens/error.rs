//! What can go wrong, other than reaching a limit.

/// A question that cannot be asked, or an engine that failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Input or options that are not what they should be. The message names the value and the mend.
    #[error("{0}")]
    Input(String),
    /// A solver could not be run, or an engine's placement did not pass the check.
    #[error("{0}")]
    Solver(String),
}

impl Error {
    /// Says where the fault is: in a flag, a file or a line.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            other => other,
        }
    }
}

impl From<crate::SolverError> for Error {
    fn from(error: crate::SolverError) -> Self {
        Self::Solver(error.to_string())
    }
}
