//! The one error of every puzzle, request and command.

use std::fmt::{self, Display};
use std::io;
use std::sync::Arc;

use crate::Stop;

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Input or options that are not what they should be, or that pass a stated limit. The message
    /// names the place, the value and the mend.
    #[error("{0}")]
    Input(String),
    /// A limit was reached where there is no answer in which to say so, as while reading a file.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// A solver failed or lied, or an engine's plan did not survive its replay.
    #[error(transparent)]
    Solver(#[from] SolverError),
}

impl Error {
    /// An error in the input.
    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    /// A solver's or an engine's fault.
    #[doc(hidden)]
    pub fn solver(message: impl Display) -> Self {
        SolverError::new(message, None).into()
    }

    /// Says where a fault in the input is: in a flag, a key, a file or a line.
    #[doc(hidden)]
    pub fn within(self, place: impl Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            other => other,
        }
    }
}

/// A bare message is about the input.
impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::Input(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self::input(message)
    }
}

/// A solver could not be run, crashed, or gave an answer that does not check.
///
/// If the system refused to run it, the [`source`](std::error::Error::source) is that `io::Error`.
#[derive(Clone, Debug)]
pub struct SolverError {
    message: String,
    cause: Option<Arc<io::Error>>,
}

impl SolverError {
    #[doc(hidden)]
    pub fn new(message: impl Display, cause: Option<io::Error>) -> Self {
        Self { message: message.to_string(), cause: cause.map(Arc::new) }
    }
}

/// The message includes the cause.
impl PartialEq for SolverError {
    fn eq(&self, other: &Self) -> bool {
        self.message == other.message
    }
}

impl Eq for SolverError {}

impl Display for SolverError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for SolverError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.as_deref().map(|cause| cause as _)
    }
}
