//! What is asked of a plan, in the problem's terms and in those of its ground task.

use pegplan_base::Error;
use pegplan_base::limits::Budget;
use pegplan_planning::{ActionId, Number, QualityOf, Task};
use rustc_hash::FxHashMap;

use super::source::Source;
use super::validate::{Step, read_steps, validate};
use super::{Plan, Problem};

/// What is asked of a plan, for [`Problem::solve_for`]. A plan to start from is the text of a plan
/// file, from any planner.
pub type Quality<'a> = QualityOf<'a, f64, &'a str, Plan>;

/// The same with an exact cost, and with steps that are known to be a plan.
pub(super) type Checked<'a> = QualityOf<'a, Number, Vec<Step>, Plan>;

impl Problem {
    pub(super) fn checked<'a>(
        &self,
        quality: &Quality<'a>,
        budget: &Budget,
    ) -> Result<Checked<'a>, Error> {
        let max_cost =
            quality.max_cost.map(|cost| cost.to_string().parse::<Number>()).transpose()?;
        let source = quality.first_plan.map(|text| Source::of_text("plan", text)).transpose()?;
        let first_plan = source.map(|source| self.plan_in(source, budget)).transpose()?;
        Ok(quality.in_other_terms(max_cost, first_plan, quality.on_plan))
    }

    /// The steps of a plan to start from.
    pub(super) fn plan_in(&self, source: Source, budget: &Budget) -> Result<Vec<Step>, Error> {
        let name = source.name.clone();
        let steps = read_steps(source, &self.model, budget)?;
        match validate(&self.model, &steps, budget)? {
            found if found.is_valid() => Ok(steps),
            found => {
                let fault = format!("only a valid plan can be improved. {}", found.message());
                Err(Error::Input(fault).within(&name))
            }
        }
    }
}

/// The actions for the steps of a valid plan, without those that cannot help to reach the goal.
pub(super) fn actions_for(task: &Task, steps: &[Step]) -> Result<Vec<ActionId>, Error> {
    // An action that has been split has a copy for each way to meet its precondition.
    let mut copies: FxHashMap<String, Vec<ActionId>> =
        steps.iter().map(|step| (step.to_string(), Vec::new())).collect();
    for action in task.actions() {
        copies.get_mut(action.name()).into_iter().for_each(|copies| copies.push(action.id()));
    }
    let mut state = task.start().clone();
    let actions = steps.iter().filter_map(|step| {
        let mut copies = copies[&step.to_string()].iter().map(|&id| task.action(id));
        let action = copies.find(|action| state.holds_all(action.preconditions()))?;
        state = action.taken(&state).ok()?.0;
        Some(action.id())
    });
    let actions: Vec<_> = actions.collect();
    let fault = |why| {
        format!("the plan to start from is lost in grounding, which is a fault in pegplan: {why}")
    };
    task.validate(&actions).map(|_| actions).map_err(|why| Error::solver(fault(why)))
}
