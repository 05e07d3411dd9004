//! What every solver is asked, and the ways in which it can end.

use std::fmt;

use pegplan_base::{SolverError, Stop};

use super::answer::AnswerError;
use super::{Counts, Guide, Lit, Model};

#[derive(Debug, thiserror::Error)]
pub(super) enum SolverFault {
    #[error("was not found: install it, give its full path, or use varisat or batsat")]
    Missing(#[source] std::io::Error),
    #[error("could not be run: {0}")]
    Io(#[from] std::io::Error),
    #[error("crashed ({status}){last_words}")]
    Crashed { status: std::process::ExitStatus, last_words: String },
    #[error("gave a bad answer: {0}")]
    SolverOutput(#[from] AnswerError),
    #[error("contradicts itself: it exited with {0} but printed the opposite verdict")]
    Inconsistent(i32),
    #[error("printed far more than any answer needs")]
    Flood,
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("{0}")]
    Lied(String),
}

impl SolverFault {
    pub(super) fn of(self, solver: impl fmt::Display) -> SolverError {
        self.by(&format!("the solver `{solver}`"))
    }

    pub(super) fn by(self, culprit: &str) -> SolverError {
        let message = format!("{culprit} {self}");
        let cause = match self {
            Self::Missing(cause) | Self::Io(cause) => Some(cause),
            _ => None,
        };
        SolverError::new(message, cause)
    }
}

/// Why a solver ended without a verdict.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub enum Halt {
    Stopped(#[from] Stop),
    Failed(SolverError),
}

/// How a solver's turn at a question ended.
pub enum TurnEnd<T> {
    Found(T),
    Refuted,
    /// Its conflicts ran out.
    Paused,
}

impl<T> TurnEnd<T> {
    /// What was found, or `None` if there is nothing to find.
    pub fn settled(self) -> Result<Option<T>, Stop> {
        match self {
            Self::Found(found) => Ok(Some(found)),
            Self::Refuted => Ok(None),
            Self::Paused => Err(Stop::Incomplete),
        }
    }
}

/// What a back end is asked, in its own variables.
pub(super) struct Query<'q, 'g> {
    /// One assumption is all that the planner needs, and all that varisat handles faultlessly.
    pub(super) assumed: Option<Lit>,
    /// The model need have no later variable, nor meet a clause that has one.
    pub(super) variables: usize,
    /// When to pause. An external solver never does.
    pub(super) conflicts: Option<u64>,
    pub(super) guide: Option<&'q mut (dyn Guide + 'g)>,
    /// The back end's variable for each of the guide's.
    pub(super) renamed: Option<&'q [usize]>,
}

pub(super) trait Backend {
    /// Says how many variables the clauses to come may have.
    fn declare(&mut self, variables: usize);

    fn add(&mut self, clause: &[Lit]);

    /// Looks for a model of the clauses so far.
    fn solve(&mut self, query: Query) -> Result<TurnEnd<Model>, Halt>;

    fn counts(&self) -> Counts;

    /// A count of its work that follows the time taken, if it keeps one.
    fn ticks(&self) -> u64 {
        0
    }

    /// Whether it has lost its clauses, and must be given them again.
    fn is_blank(&self) -> bool {
        false
    }
}
