//! The horizon loop: grows one formula until a plan appears or none can.

mod guide;
mod run;
mod schedule;
mod unrolling;

use std::ops::ControlFlow;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Outcome, SolverError};
use pegplan_sat::{Halt, Lit};
pub(crate) use run::SatRun;
pub(super) use schedule::in_order;
use schedule::{Agenda, LastHorizon};
use unrolling::Unrolling;

use super::search::turns::{Finding, Resumable};
use super::task::{ActionId, Goal, State, Task};
use super::work::Work;
use super::{Answer, Plan, Reason, SatOptions, Statistics};

/// Finds a plan, or proves that there is none.
pub fn find_plan(
    task: &Task,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Answer, SolverError> {
    let mut run = SatRun::new(task, options, budget);
    let outcome = run.advance(Work::MAX).map(|finding| match finding {
        Some(Finding::Plan(actions)) => {
            let is_shortest = actions.len() <= run.least_actions();
            Outcome::Solved(Plan::new(task, actions, is_shortest))
        }
        Some(Finding::NoPlan(reason)) => Outcome::Impossible(reason),
        _ => Stop::Incomplete.into(),
    });
    answer(outcome, run.statistics())
}

/// Finds a plan that leaves the fewest facts of the task's [`Goal::AtMost`] true, whose `count`
/// is a floor known in advance. Solved above that floor means that one fewer is unsatisfiable.
///
/// It starts from `best`, a legal line, and its plan is proved best if it is solved.
/// If any plan leaves at most `k` facts, one of exactly `actions(k)` actions must do so.
pub fn minimize(
    task: &Task,
    mut best: Vec<ActionId>,
    actions: impl Fn(usize) -> usize,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Answer, SolverError> {
    let Goal::AtMost { facts, count: floor } = &task.goal else {
        return find_plan(task, options, budget);
    };
    let mut answer = unroll(task, options, budget, |unrolling| {
        let mut left = task.play(&best).expect("the line is legal").count(facts);
        while left > *floor {
            let (complete, horizon) = (actions(left - 1), unrolling.encoder.horizon());
            let last = LastHorizon::new(Some(complete), options);
            let goal = Goal::AtMost { facts: facts.clone(), count: left - 1 };
            match Agenda::new(goal, complete, horizon, last, options).finish(unrolling)? {
                Some((plan, state)) => (best, left) = (plan, state.count(facts)),
                None if last.is_complete => break,
                None => return Err(Stop::Incomplete.into()),
            }
        }
        Ok(Outcome::Solved(Plan::new(task, best.clone(), true)))
    })?;
    if let Outcome::Unknown { best: so_far, .. } = &mut answer.outcome {
        *so_far = Some(Plan::new(task, best, false));
    }
    Ok(answer)
}

/// Calls `visit` with each goal state that can be reached and one plan for it, until it breaks.
/// The inner error tells why the list may be incomplete. The task must have a complete horizon.
///
/// Each state found is blocked by a clause on its facts, not on the timed actions, which would let
/// the same state return with every other timing.
pub fn for_each_final_state(
    task: &Task,
    options: &SatOptions,
    budget: &Budget,
    mut visit: impl FnMut(&[ActionId], &State) -> ControlFlow<()>,
) -> Result<Result<(), Stop>, SolverError> {
    let last = LastHorizon::new(options.complete_horizon(task), options);
    // A printed formula has no known variables for the facts, by which to block a state.
    let Some(horizon) = last.steps.filter(|_| options.printer().is_none()) else {
        return Ok(Err(Stop::Incomplete));
    };
    let mut options = options.clone();
    // Mirror images are different states, and all are wanted.
    options.recipe.symmetry = false;
    // Where no goal state contains another, the true facts are enough to identify one.
    let tight = is_tight(task);
    let answer = unroll(task, &options, budget, |unrolling| {
        let mut inquiry = unrolling.open(horizon, &task.goal)?;
        unrolling.encoder.formula.add([std::mem::replace(&mut inquiry.reached, Lit::TRUE)]);
        while let Some((plan, state)) = unrolling.settle(&mut inquiry, &task.goal)? {
            if visit(&plan, &state).is_break() {
                return Ok(Outcome::Solved(Plan::new(task, plan, false)));
            }
            let values = task.facts().map(|fact| state.holds(fact));
            let enough =
                unrolling.encoder.state().iter().zip(values).filter(|pair| pair.1 || !tight);
            let clause: Vec<Lit> = enough.map(|(lit, value)| !lit.is(value)).collect();
            unrolling.encoder.formula.add(clause);
        }
        let exhausted = Outcome::Impossible(Reason::Unsat { horizon });
        Ok(if last.is_complete { exhausted } else { Stop::Incomplete.into() })
    })?;
    Ok(answer.outcome.stop().map_or(Ok(()), Err))
}

/// Whether every goal state holds exactly one fact of each of the goal's groups, and no other.
fn is_tight(task: &Task) -> bool {
    let Goal::OneOfEach(lists) = &task.goal else { return false };
    let mut covered = vec![false; task.fact_count()];
    lists.items().iter().for_each(|fact| covered[fact.index()] = true);
    let is_constrained = |facts| task.constraints.iter().any(|others| others == facts);
    !covered.contains(&false) && lists.iter().all(is_constrained)
}

/// Runs a strategy on a formula of its own.
fn unroll(
    task: &Task,
    options: &SatOptions,
    budget: &Budget,
    strategy: impl FnOnce(&mut Unrolling) -> Result<Outcome<Plan, Reason>, Halt>,
) -> Result<Answer, SolverError> {
    match Unrolling::new(task, options, budget) {
        Ok(mut unrolling) => answer(strategy(&mut unrolling), unrolling.statistics()),
        Err(stop) => Ok(stop.into()),
    }
}

/// Turns a limit that stopped a search into its outcome.
fn answer(
    ending: Result<Outcome<Plan, Reason>, Halt>,
    statistics: Statistics,
) -> Result<Answer, SolverError> {
    let outcome = match ending {
        Ok(outcome) => outcome,
        Err(Halt::Stopped(stop)) => stop.into(),
        Err(Halt::Failed(error)) => return Err(error),
    };
    Ok(Answer { statistics, ..outcome.into() })
}
