//! Planning by search over states, and the proofs that need no search.
//! `docs/how-it-works/planner.md` has the methods.

mod alternation;
mod atoms;
mod bits;
mod cheapest;
mod dead_ends;
mod derivation;
mod goal_costs;
mod labels;
mod landmark_cut;
mod landmarks;
mod lookahead;
mod novelty;
mod packing;
mod pairs;
mod portfolio;
mod queues;
mod relaxation;
mod relaxed_plan;
mod restarts;
mod shorten;
mod space;
mod spending;
mod state_equation;
mod store;
#[cfg(test)]
mod tests;
pub(super) mod turns;
mod unreachable;
mod width;

use landmarks::Landmarks;
use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
pub(super) use portfolio::{Aim, solve};
use relaxation::Relaxation;
use relaxed_plan::RelaxedPlanner;
use space::StateSpace;
use spending::{SharedBudget, Spending};
use store::StateStore;
use turns::Finding;

use super::{ActionId, FactId, Reason, Task};

/// What is worked out once about a task, for all the methods.
struct Analysis<'a> {
    space: StateSpace<'a>,
    relaxation: Relaxation,
    landmarks: Landmarks,
    shared: &'a SharedBudget<'a>,
    /// Keeps these tables, and those that each method has of the same size, on the budget.
    _spending: Spending<'a>,
}

impl<'a> Analysis<'a> {
    /// The analysis, unless it shows that there is no plan.
    fn new(task: &'a Task, shared: &'a SharedBudget<'a>) -> Result<Result<Self, Reason>, Stop> {
        let mut spending = shared.spending();
        let mentions =
            task.actions().map(|action| action.reads().count() + action.all_effects().count());
        spending.hold(
            160 * task.fact_count() + 96 * task.action_count() + 24 * mentions.sum::<usize>(),
        )?;
        let space = StateSpace::new(task, &mut spending)?;
        let relaxation = Relaxation::new(&space, &mut spending)?;
        let mut planner = RelaxedPlanner::new(&space, &relaxation, || 1);
        if planner.evaluate(&space.start, &mut spending).is_none() {
            return Ok(Err(unreachable::explain(&space, &relaxation, &planner)));
        }
        let landmarks = Landmarks::new(&space, &relaxation, &planner.subgoals, &mut spending)?;
        Ok(Ok(Self { space, relaxation, landmarks, shared, _spending: spending }))
    }
}

/// For each number below `count`, the lists that have it.
fn inverted(lists: &Lists<u32>, count: usize) -> Lists<u32> {
    let numbered = lists.iter().zip(0..);
    Lists::grouped(
        count,
        numbered.flat_map(|(list, at)| list.iter().map(move |&item| (item as usize, at))),
    )
}

fn count_true(state: &[u64], facts: &[FactId]) -> usize {
    facts.iter().filter(|fact| bits::has(state, fact.index() as u32)).count()
}

fn action_ids(plan: &[u32]) -> Vec<ActionId> {
    plan.iter().map(|&action| ActionId::new(action as usize)).collect()
}

fn plan_found(plan: Vec<u32>) -> Option<Finding> {
    Some(Finding::Plan(action_ids(&plan)))
}

fn exhausted(store: &StateStore) -> Option<Finding> {
    Some(Finding::NoPlan(Reason::Exhausted { states: store.len() as u64 }))
}
