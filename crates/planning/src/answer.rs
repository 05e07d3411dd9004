//! What the planner finds for a task.

use std::time::Duration;

use pegplan_base::{Outcome, Stop};
use pegplan_sat::Counts;
use serde::Serialize;

use super::recipe::Steps;
use super::{ActionId, Engine, Reason, Task};

/// Actions that have been replayed from the task's start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    #[doc(hidden)]
    pub actions: Vec<ActionId>,
    #[doc(hidden)]
    pub cost: u64,
    /// No plan is better: shorter or, under a goal that counts facts, with fewer of them.
    #[doc(hidden)]
    pub is_best: bool,
    #[doc(hidden)]
    pub is_optimal: bool,
}

impl Plan {
    pub(crate) fn new(task: &Task, actions: Vec<ActionId>, is_best: bool) -> Self {
        let cost = task.cost_of(&actions);
        Self { cost, actions, is_best, is_optimal: cost == 0 }
    }

    /// The actions, in the order in which they are taken.
    pub fn actions(&self) -> &[ActionId] {
        &self.actions
    }

    /// The sum of their costs.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// Whether it is proved that no plan costs less.
    pub fn is_optimal(&self) -> bool {
        self.is_optimal
    }
}

/// What [`Task::solve`] found.
#[derive(Clone, Debug)]
pub struct Answer {
    #[doc(hidden)]
    pub outcome: Outcome<Plan, Reason>,
    #[doc(hidden)]
    pub is_unconfirmed: bool,
    #[doc(hidden)]
    pub statistics: Statistics,
    #[doc(hidden)]
    pub engine: Engine,
    #[doc(hidden)]
    pub lower_bound: Option<u64>,
    #[doc(hidden)]
    pub plans: Vec<Plan>,
    /// It is proved that `plans` lacks none that it could have.
    #[doc(hidden)]
    pub has_every_plan: bool,
    /// Why SAT, if it was asked for, cannot express the task.
    #[doc(hidden)]
    pub obstacle: Option<String>,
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

    /// The engine that found the plan or the proof, or else the one that was asked for.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// No plan costs less than this. It is given where a cheaper or the cheapest plan was asked
    /// for, unless there is none.
    pub fn lower_bound(&self) -> Option<u64> {
        self.lower_bound
    }

    /// The plans, cheapest first, if [several were asked for](crate::QualityOf::plans).
    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }
}

impl From<Outcome<Plan, Reason>> for Answer {
    fn from(outcome: Outcome<Plan, Reason>) -> Self {
        let (is_unconfirmed, statistics, lower_bound, plans, has_every_plan) = Default::default();
        let (engine, obstacle) = (Engine::Sat, None);
        Self {
            outcome,
            is_unconfirmed,
            statistics,
            engine,
            lower_bound,
            plans,
            has_every_plan,
            obstacle,
        }
    }
}

impl From<Stop> for Answer {
    fn from(stop: Stop) -> Self {
        Outcome::from(stop).into()
    }
}

/// The last formula of a search, and the work of all its horizons.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub horizon: usize,
    pub variables: usize,
    pub clauses: usize,
    pub encoding: Duration,
    pub solving: Duration,
    pub counts: Counts,
    /// In the order in which they were opened.
    pub horizons: Vec<HorizonFigures>,
}

/// The formula as it was when a horizon was opened, and the solver's work on that horizon.
#[derive(Clone, Debug, Default)]
pub struct HorizonFigures {
    pub horizon: usize,
    pub variables: usize,
    pub clauses: usize,
    /// The same for two searches only if they gave their solvers the same clauses in the same way.
    pub checksum: u64,
    pub is_satisfiable: Option<bool>,
    pub solving: Duration,
    pub counts: Counts,
}

/// The keys that an answer by SAT has for its last formula.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FormulaSize {
    horizon: usize,
    variables: usize,
    clauses: usize,
}

impl Statistics {
    /// `None` if no formula was built.
    pub fn formula_size(&self) -> Option<FormulaSize> {
        let Self { horizon, variables, clauses, .. } = *self;
        (clauses > 0 || !self.horizons.is_empty()).then_some(FormulaSize {
            horizon,
            variables,
            clauses,
        })
    }

    /// Adds the work of a later search, and takes over its formula if it built one.
    pub fn absorb(&mut self, later: Self) {
        if later.horizon > 0 {
            (self.horizon, self.variables, self.clauses) =
                (later.horizon, later.variables, later.clauses);
        }
        self.encoding += later.encoding;
        self.solving += later.solving;
        self.counts.add(later.counts);
        self.horizons.extend(later.horizons);
    }
}

impl Steps {
    /// What it shows that the formula of `horizon` such steps is unsatisfiable.
    pub fn refuted(self, task: &Task, horizon: usize) -> Outcome<Plan, Reason> {
        match self.complete_horizon(task) {
            Some(least) if least <= horizon => Outcome::Impossible(Reason::Unsat { horizon }),
            _ => Stop::Incomplete.into(),
        }
    }
}
