//! What a puzzle gives the planner, for which it gets every encoding, solver, export and experiment.

use std::fmt::Debug;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Error, SolverError};

use super::{Answer, Plan, SatOptions, Task, find_plan};

/// One problem of a puzzle.
pub trait Instance: Debug + Send + Sync {
    /// One line of JSON from which it can be read again, the same for equal instances.
    fn to_json(&self) -> String;

    /// The same for a formula's comment, which may depend on no other file.
    fn to_standalone_json(&self) -> String {
        self.to_json()
    }

    /// The task, with facts in place of its fluents if they take few enough values.
    fn task(&self, budget: &Budget) -> Result<Task, Stop>;

    /// The task with its fluents, as a search wants it.
    fn numeric_task(&self, budget: &Budget) -> Result<Task, Stop> {
        self.task(budget)
    }

    /// The task, for someone else to solve. `warn` is told of what it leaves out through a slip.
    fn exported_task(&self, budget: &Budget, _warn: &dyn Fn(String)) -> Result<Task, Stop> {
        self.task(budget)
    }

    /// Whether the puzzle's own fastest engine finds a better plan than `plan`, or any if that is
    /// `None`. False must be proved; an engine that cannot tell gives [`Stop::Incomplete`].
    fn can_beat(&self, plan: Option<&Plan>, budget: &Budget) -> Result<bool, Stop>;

    /// For whoever is about to say that its task has no plan: fails if a slip in the input may be why.
    fn check_denial(&self, _budget: &Budget) -> Result<(), Error> {
        Ok(())
    }

    /// What a plan of its task costs in the problem's own terms.
    fn stated_cost(&self, plan: &Plan) -> f64 {
        plan.cost as f64
    }

    /// Solves it by SAT alone, and takes the solver at its word.
    fn search_by_sat(&self, options: &SatOptions, budget: &Budget) -> Result<Answer, SolverError> {
        match self.task(budget) {
            Ok(task) => Ok(Answer {
                obstacle: task.obstacle_to_sat(),
                ..find_plan(&task, options, budget)?
            }),
            Err(stop) => Ok(stop.into()),
        }
    }

    /// Solves it by SAT, and cross-checks an outside solver or encoder.
    fn plan_by_sat(&self, options: &SatOptions, budget: &Budget) -> Result<Answer, SolverError> {
        let answer = self.search_by_sat(options, budget)?;
        options.confirmed(answer, |plan, budget| self.can_beat(plan, budget), budget)
    }
}
