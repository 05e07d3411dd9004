//! One interface over every solver: feed it a growing formula and ask for models.

use std::fmt;

use super::answer::AnswerError;
use super::builtin::{Batsat, Varisat};
use super::command::SolverCommand;
use super::external::External;
use super::{Feed, Formula, Lit, Model};
use crate::limits::{Budget, Stop};

/// An external solver could not be run, crashed, or gave an answer that does not check.
///
/// If the system refused to run it, the [`source`](std::error::Error::source) is that `io::Error`.
#[derive(Debug)]
pub struct SolverError {
    pub(super) solver: String,
    pub(super) fault: SolverFault,
}

impl fmt::Display for SolverError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the solver `{}` {}", self.solver, self.fault)
    }
}

impl std::error::Error for SolverError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.fault.source()
    }
}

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
    #[error("{0}")]
    Lied(String),
}

/// Why a solver ended without a verdict.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped(Stop),
    Failed(SolverError),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Which solver to use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum SolverKind {
    #[default]
    Varisat,
    Batsat,
    External(SolverCommand),
}

impl SolverKind {
    /// Reads a built-in name, or else a command.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        match text.trim().to_ascii_lowercase().as_str() {
            "varisat" => Ok(Self::Varisat),
            "batsat" => Ok(Self::Batsat),
            _ => SolverCommand::parse(text).map(Self::External),
        }
    }

    pub(crate) fn is_built_in(&self) -> bool {
        !matches!(self, Self::External(_))
    }

    /// The error for an answer of this solver that a later check has shown to be false.
    pub(crate) fn lied(&self, how: impl fmt::Display) -> SolverError {
        SolverError { solver: self.to_string(), fault: SolverFault::Lied(how.to_string()) }
    }
}

impl fmt::Display for SolverKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Varisat => f.write_str("varisat"),
            Self::Batsat => f.write_str("batsat"),
            Self::External(command) => command.fmt(f),
        }
    }
}

pub(super) trait Backend {
    fn add(&mut self, clause: &[Lit]);

    /// A model of the clauses so far in which `assumed` holds, or `None` if there is none.
    /// One assumption is all that the planner needs, and all that varisat handles faultlessly.
    fn solve(&mut self, variables: usize, assumed: Option<Lit>) -> Result<Option<Model>, Halt>;

    fn conflicts(&self) -> Option<u64>;
}

/// A solver that follows one growing formula, and keeps what it has learnt if it is built in.
pub(crate) struct Solver {
    backend: Box<dyn Backend>,
    budget: Budget,
    feed: Feed,
}

impl Solver {
    /// With a seed, the solver sees the variables, clauses and literals in a shuffled order.
    /// With an effort, a built-in solver stops as incomplete after about so many conflicts in all.
    pub(crate) fn new(
        kind: &SolverKind,
        shuffle: Option<u64>,
        effort: Option<u64>,
        budget: &Budget,
    ) -> Self {
        let backend: Box<dyn Backend> = match kind {
            SolverKind::Varisat => Box::new(Varisat::new(effort, budget)),
            SolverKind::Batsat => Box::new(Batsat::new(effort, budget)),
            SolverKind::External(command) => Box::new(External::new(command.clone(), budget)),
        };
        Self { backend, budget: budget.clone(), feed: Feed::new(shuffle) }
    }

    /// A model of `formula` in which `assumed` holds, or `None` if there is none.
    ///
    /// `formula` must extend the one of the call before.
    pub(crate) fn solve(&mut self, formula: &Formula, assumed: Lit) -> Result<Option<Model>, Halt> {
        self.budget.check()?;
        if assumed == Lit::FALSE {
            return Ok(None);
        }
        self.feed.catch_up(formula, &self.budget, |_, clause| self.backend.add(clause))?;
        let assumed = (assumed != Lit::TRUE).then(|| self.feed.rename(assumed));
        let model = self.backend.solve(formula.variables(), assumed)?;
        Ok(model.map(|model| {
            let lits = (1..=formula.variables()).map(|variable| Lit::new(variable, true));
            Model::new(formula.variables(), lits.filter(|&lit| model.holds(self.feed.rename(lit))))
        }))
    }

    /// The conflicts of all calls so far, if the solver tells.
    pub(crate) fn conflicts(&self) -> Option<u64> {
        self.backend.conflicts()
    }
}
