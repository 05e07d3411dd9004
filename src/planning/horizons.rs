//! The horizon loop: grows one formula on one solver until a plan appears or none can.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tracing::debug;

use super::encode::Encoder;
use super::recipe::{Recipe, Schedule};
use super::task::{ActionId, Goal, State, Task};
use super::{Answer, InvalidPlan, Plan, Reason, SatOptions, Statistics};
use crate::Outcome;
use crate::limits::{Budget, Stop};
use crate::sat::{Halt, Lit, Solver, SolverError};

/// Finds a plan, or proves that there is none.
pub(crate) fn find_plan(
    task: &Task,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Answer, SolverError> {
    let recipe = &options.recipe;
    HorizonSearch::run(task, options, budget, |search| {
        let complete = recipe.steps.complete_horizon(task);
        let mut least = task.knowledge.least_actions;
        let mut horizon = first_horizon(recipe, least, complete);
        while !search.encoder.refuted {
            if let Some((actions, _)) = search.attempt(horizon, &task.goal)? {
                let is_shortest = actions.len() <= least;
                return Ok(Outcome::Solved(Plan::new(task, actions, is_shortest)));
            }
            if complete.is_some_and(|complete| horizon >= complete) {
                break;
            }
            least = least.max(horizon + 1);
            horizon = next_horizon(recipe, horizon, complete);
        }
        Ok(Outcome::Impossible(Reason::Unsat { horizon }))
    })
}

/// Finds a plan that leaves the fewest facts of the task's [`Goal::AtMost`] true, whose `count`
/// is a floor known in advance. Solved above that floor means that one fewer is unsatisfiable.
///
/// It starts from `best`, a legal line, and its plan is proved best if it is solved.
/// If any plan leaves at most `k` facts, one of exactly `actions(k)` actions must do so.
pub(crate) fn minimize(
    task: &Task,
    mut best: Vec<ActionId>,
    actions: impl Fn(usize) -> usize,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Answer, SolverError> {
    let Goal::AtMost { facts, count: floor } = &task.goal else {
        return find_plan(task, options, budget);
    };
    let recipe = &options.recipe;
    let mut answer = HorizonSearch::run(task, options, budget, |search| {
        let (mut left, mut horizon) =
            (task.play(&best).expect("the line is legal").count(facts), 0);
        while left > *floor {
            let complete = actions(left - 1);
            horizon = horizon.max(first_horizon(recipe, complete, Some(complete)));
            let goal = Goal::AtMost { facts: facts.clone(), count: left - 1 };
            match search.attempt(horizon, &goal)? {
                Some((plan, state)) => (best, left) = (plan, state.count(facts)),
                None if horizon >= complete => break,
                None => horizon = next_horizon(recipe, horizon, Some(complete)),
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
pub(crate) fn for_each_final_state(
    task: &Task,
    options: &SatOptions,
    budget: &Budget,
    mut visit: impl FnMut(&[ActionId], &State) -> ControlFlow<()>,
) -> Result<Result<(), Stop>, SolverError> {
    let Some(horizon) = options.recipe.steps.complete_horizon(task) else {
        return Ok(Err(Stop::Incomplete));
    };
    let mut options = options.clone();
    // Mirror images are different states, and all are wanted.
    options.recipe.symmetry = false;
    // Where no goal state contains another, the true facts are enough to identify one.
    let tight = is_tight(task);
    let answer = HorizonSearch::run(task, &options, budget, |search| {
        let reached = search.encode(horizon, &task.goal)?;
        search.encoder.formula.add([reached]);
        while let Some((plan, state)) = search.solve(Lit::TRUE, &task.goal)? {
            if visit(&plan, &state).is_break() {
                break;
            }
            let values = task.facts().map(|fact| state.holds(fact));
            let enough = search.encoder.state().iter().zip(values).filter(|pair| pair.1 || !tight);
            let clause: Vec<Lit> = enough.map(|(lit, value)| !lit.is(value)).collect();
            search.encoder.formula.add(clause);
        }
        Ok(Outcome::Impossible(Reason::Unsat { horizon }))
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

/// The horizons at which [`find_plan`] asks its solver for the goal, as long as it is refuted.
/// An iCNF has these, and a shuffled export goes through them to be the formula that it is given.
pub(super) fn in_order(task: &Task, recipe: &Recipe) -> impl Iterator<Item = usize> {
    let complete = recipe.steps.complete_horizon(task);
    let first = first_horizon(recipe, task.knowledge.least_actions, complete);
    std::iter::successors(Some(first), move |&horizon| {
        Some(next_horizon(recipe, horizon, complete)).filter(|&next| next > horizon)
    })
}

fn first_horizon(recipe: &Recipe, least_actions: usize, complete: Option<usize>) -> usize {
    let least = if recipe.steps.hold_one_action() { least_actions } else { least_actions.min(1) };
    match complete {
        Some(complete) if recipe.schedule == Schedule::Complete => complete,
        _ => least.min(complete.unwrap_or(usize::MAX)),
    }
}

fn next_horizon(recipe: &Recipe, horizon: usize, complete: Option<usize>) -> usize {
    let next = match recipe.schedule {
        Schedule::Linear => horizon + 1,
        Schedule::Doubling | Schedule::Complete => (horizon * 2).max(1),
    };
    next.min(complete.unwrap_or(usize::MAX))
}

/// A plan, and the state in which it ends.
type PlanAndEnd = (Vec<ActionId>, State);

struct HorizonSearch<'a> {
    task: &'a Task,
    options: &'a SatOptions,
    budget: &'a Budget,
    encoder: Encoder<'a>,
    solver: Solver,
    solving: Duration,
}

impl<'a> HorizonSearch<'a> {
    /// Runs a strategy, turns a limit that stops it into an outcome, and takes the statistics.
    fn run(
        task: &'a Task,
        options: &'a SatOptions,
        budget: &'a Budget,
        strategy: impl FnOnce(&mut Self) -> Result<Outcome<Plan, Reason>, Halt>,
    ) -> Result<Answer, SolverError> {
        let started = Instant::now();
        let solver = Solver::new(&options.solver, options.shuffle, options.effort, budget);
        let encoder = match Encoder::new(task, &options.recipe, budget) {
            Ok(encoder) => encoder,
            Err(stop) => return Ok(stop.into()),
        };
        let mut search = Self { task, options, budget, encoder, solver, solving: Duration::ZERO };
        let outcome = match strategy(&mut search) {
            Ok(outcome) => outcome,
            Err(Halt::Stopped(stop)) => stop.into(),
            Err(Halt::Failed(error)) => return Err(error),
        };
        let statistics = Statistics {
            horizon: search.encoder.horizon(),
            variables: search.encoder.formula.variables(),
            clauses: search.encoder.formula.clause_count(),
            encoding: started.elapsed().saturating_sub(search.solving),
            solving: search.solving,
            conflicts: search.solver.conflicts(),
        };
        Ok(Answer { statistics, ..outcome.into() })
    }

    /// Looks for a plan that reaches `goal` within `horizon`, which must not shrink.
    fn attempt(&mut self, horizon: usize, goal: &Goal) -> Result<Option<PlanAndEnd>, Halt> {
        let reached = self.encode(horizon, goal)?;
        let found = self.solve(reached, goal)?;
        debug!(horizon, satisfiable = found.is_some(), seconds = self.solving.as_secs_f64());
        // This goal is never asked for again, so the solver may drop its clauses.
        self.encoder.formula.add([!reached]);
        Ok(found)
    }

    fn encode(&mut self, horizon: usize, goal: &Goal) -> Result<Lit, Stop> {
        self.budget.progress("horizon", horizon as u64, 0);
        self.encoder.extend_to(horizon)?;
        self.encoder.goal_lit(goal)
    }

    fn solve(&mut self, assumed: Lit, goal: &Goal) -> Result<Option<PlanAndEnd>, Halt> {
        let started = Instant::now();
        let model = self.solver.solve(&self.encoder.formula, assumed);
        self.solving += started.elapsed();
        let Some(model) = model? else { return Ok(None) };
        let plan = self.encoder.decode(&model);
        let fault = match self.task.play(&plan) {
            Ok(state) if goal.holds(&state) => return Ok(Some((plan, state))),
            Ok(_) => InvalidPlan::misses_goal(),
            Err(fault) => fault,
        };
        Err(Halt::Failed(
            self.options.solver.lied(format!("gave a model that is no plan: {fault}")),
        ))
    }
}
