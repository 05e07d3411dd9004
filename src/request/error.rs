//! Why a request has no reply.

use serde_json::json;

use crate::hanoi::HanoiError;
use crate::pddl::PddlError;
use crate::queens;
use crate::solitaire::{InputError, SolveError};
use crate::{SolverError, Stop};

/// Why [`reply_to`](crate::reply_to) has no reply. Reaching a limit is not among the causes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// The request, or a file that it names, is not what it should be. The message names the value
    /// and the mend.
    #[error("{0}")]
    Input(String),
    /// A solver failed, or gave a plan that did not survive its replay.
    #[error("{0}")]
    Solver(String),
}

/// What ends the work on a request early.
#[derive(Debug)]
pub(crate) enum Unanswered {
    Failed(RequestError),
    /// A limit was reached before there was an answer in which to say so.
    Stopped(Stop),
}

impl Unanswered {
    /// The reply, which is all that is known if a limit left no answer.
    pub(crate) fn settle(result: Result<String, Self>) -> Result<String, RequestError> {
        result.or_else(|unanswered| match unanswered {
            Self::Stopped(stop) => Ok(json!({ "status": "unknown", "stopped": stop }).to_string()),
            Self::Failed(error) => Err(error),
        })
    }

    pub(super) fn solver(fault: impl ToString) -> Self {
        Self::Failed(RequestError::Solver(fault.to_string()))
    }
}

/// A bare message is about the input.
impl From<String> for Unanswered {
    fn from(message: String) -> Self {
        Self::Failed(RequestError::Input(message))
    }
}

impl From<&str> for Unanswered {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<Stop> for Unanswered {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<SolverError> for Unanswered {
    fn from(error: SolverError) -> Self {
        Self::solver(error)
    }
}

impl From<InputError> for Unanswered {
    fn from(error: InputError) -> Self {
        error.to_string().into()
    }
}

impl From<SolveError> for Unanswered {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Options(message) => message.into(),
            SolveError::Solver(_) | SolveError::FalsePlan { .. } => Self::solver(error),
        }
    }
}

impl From<queens::Error> for Unanswered {
    fn from(error: queens::Error) -> Self {
        match error {
            queens::Error::Input(message) => message.into(),
            queens::Error::Solver(_) => Self::solver(error),
        }
    }
}

impl From<HanoiError> for Unanswered {
    fn from(error: HanoiError) -> Self {
        match error {
            HanoiError::Input(message) => message.into(),
            HanoiError::Stopped(stop) => stop.into(),
            HanoiError::Solver(_) => Self::solver(error),
        }
    }
}

impl From<PddlError> for Unanswered {
    fn from(error: PddlError) -> Self {
        match error {
            PddlError::Input(message) => message.into(),
            PddlError::Stopped(stop) => stop.into(),
            PddlError::Solver(_) | PddlError::Rejected(_) => Self::solver(error),
        }
    }
}
