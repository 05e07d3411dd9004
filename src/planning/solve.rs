//! Solving a task that was posed from outside the crate.

use super::{Answer, Plan, SatOptions, SolverError, Task, find_plan};
use crate::Outcome;
use crate::limits::{Budget, Stop};
use crate::planning::options::EngineChoice;

/// A method of solving a task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Whatever gives a plan or a proof soonest.
    #[default]
    Auto,
    /// Heuristic search alone. It finds a plan or a proof, but seldom the cheapest plan.
    Greedy,
    /// The cheapest plan, proved.
    Exact,
    /// Bounded planning with a SAT solver.
    Sat,
}

impl EngineChoice for Engine {
    const NAMED: &[(Self, &str)] = &[
        (Self::Auto, "auto"),
        (Self::Greedy, "greedy"),
        (Self::Exact, "exact"),
        (Self::Sat, "sat"),
    ];
    const SAT: Self = Self::Sat;
}

/// The engine and limits for [`Task::solve`].
pub type Options = crate::Options<Engine>;

impl Options {
    /// Asks for the cheapest plan, as [`Engine::Exact`] does. Another engine only finds the first
    /// plan, which is then beaten or proved cheapest.
    pub fn least_cost(self, least_cost: bool) -> Self {
        Self { least_cost, ..self }
    }
}

impl Task {
    /// Finds a plan, proves that there is none, or says which limit stopped the search.
    pub fn solve(&self, options: &Options) -> Result<Answer, SolverError> {
        self.solve_within(options, &options.limits.start())
    }

    /// The same, on a clock that is already running.
    pub(crate) fn solve_within(
        &self,
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, SolverError> {
        let sat = options.sat_options();
        let answer = find_plan(self, &sat, budget)?;
        if sat.solver.is_built_in() {
            return Ok(answer);
        }
        let checked = answer.cross_checked(|plan, budget| self.can_beat(plan, budget), budget);
        checked.map_err(|contradiction| sat.solver.lied(contradiction))
    }

    fn can_beat(&self, plan: Option<&Plan>, budget: &Budget) -> Result<bool, Stop> {
        // No caller is told that a plan is shortest, so only a denial of every plan matters.
        if plan.is_some() {
            return Ok(false);
        }
        match find_plan(self, &SatOptions::default(), budget).map(|answer| answer.outcome) {
            Ok(Outcome::Solved(_)) => Ok(true),
            Ok(Outcome::Impossible(_)) => Ok(false),
            Ok(Outcome::Unknown { stop, .. }) => Err(stop),
            Err(_) => Err(Stop::Incomplete),
        }
    }
}
