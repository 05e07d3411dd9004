//! What the planner finds for a task.

use std::fmt;
use std::time::Duration;

use super::{ActionId, Task};
use crate::text::counted;
use crate::{Outcome, Stop};

/// Actions that have been replayed from the task's start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub(crate) actions: Vec<ActionId>,
    pub(crate) cost: u64,
    /// No plan is better: shorter or, under a goal that counts facts, with fewer of them.
    pub(crate) is_best: bool,
}

impl Plan {
    pub(crate) fn new(task: &Task, actions: Vec<ActionId>, is_best: bool) -> Self {
        let costs = actions.iter().map(|&action| task.action(action).cost());
        Self { cost: costs.fold(0, u64::saturating_add), actions, is_best }
    }

    /// The actions, in the order in which they are taken.
    pub fn actions(&self) -> &[ActionId] {
        &self.actions
    }

    /// The sum of their costs.
    pub fn cost(&self) -> u64 {
        self.cost
    }
}

/// The proof that a task has no plan. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// A SAT solver refuted a formula that has a model if there is any plan.
    #[non_exhaustive]
    Unsat {
        /// The number of steps in the formula.
        horizon: usize,
    },
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unsat { horizon } => write!(
                f,
                "The SAT solver refuted a formula of {}, which has a model if there is any plan.",
                counted(horizon as u64, "step")
            ),
        }
    }
}

/// What [`Task::solve`] found.
#[derive(Clone, Debug)]
pub struct Answer {
    pub(crate) outcome: Outcome<Plan, Reason>,
    pub(crate) is_unconfirmed: bool,
    pub(crate) statistics: Statistics,
}

impl Answer {
    /// The plan, the proof that there is none, or the limit that was reached.
    pub fn outcome(&self) -> &Outcome<Plan, Reason> {
        &self.outcome
    }

    /// Whether "impossible" or "best" rests on an outside SAT solver's word alone.
    pub fn is_unconfirmed(&self) -> bool {
        self.is_unconfirmed
    }
}

impl From<Outcome<Plan, Reason>> for Answer {
    fn from(outcome: Outcome<Plan, Reason>) -> Self {
        Self { outcome, is_unconfirmed: false, statistics: Statistics::default() }
    }
}

impl From<Stop> for Answer {
    fn from(stop: Stop) -> Self {
        Outcome::from(stop).into()
    }
}

/// The last formula of a search, and the work of all its horizons.
#[derive(Clone, Debug, Default)]
pub(crate) struct Statistics {
    pub(crate) horizon: usize,
    pub(crate) variables: usize,
    pub(crate) clauses: usize,
    pub(crate) encoding: Duration,
    pub(crate) solving: Duration,
    pub(crate) conflicts: Option<u64>,
}

impl Statistics {
    /// Adds the work of a later search, and takes over its formula if it built one.
    pub(crate) fn absorb(&mut self, later: Self) {
        let formula = if later.horizon > 0 { &later } else { &*self };
        *self = Self {
            encoding: self.encoding + later.encoding,
            solving: self.solving + later.solving,
            conflicts: later.conflicts.map(|conflicts| conflicts + self.conflicts.unwrap_or(0)),
            ..*formula
        };
    }
}
