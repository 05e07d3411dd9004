//! The horizon loop: grows one formula on one solver until a plan appears or none can.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tracing::debug;

use super::SatOptions;
use super::encode::Encoder;
use super::recipe::{Recipe, Schedule};
use super::task::{Goal, Plan, Task};
use crate::limits::{Budget, Stop};
use crate::sat::{Halt, Lit, Solver, SolverError};

/// How a search ended. Every plan in it has been replayed by [`Task::play`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// `shortest` is true only where no plan of fewer actions can exist.
    Solved { plan: Plan, shortest: bool },
    /// The formula of the complete horizon is unsatisfiable.
    Impossible,
    /// `best` is the best plan that [`minimize`] had found.
    Unknown { stop: Stop, best: Option<Plan> },
}

#[derive(Clone, Debug)]
pub(crate) struct Report {
    pub(crate) verdict: Verdict,
    pub(crate) statistics: Statistics,
}

impl Report {
    /// The report of a search that a limit stopped before it had a formula.
    pub(crate) fn stopped(stop: Stop) -> Self {
        Self { verdict: Verdict::Unknown { stop, best: None }, statistics: Statistics::default() }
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

/// Finds a plan, or proves that there is none.
pub(crate) fn find_plan(
    task: &Task,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Report, SolverError> {
    let recipe = &options.recipe;
    Search::run(task, options, budget, |search| {
        let complete = recipe.steps.complete_horizon(task);
        let mut least = task.knowledge.least_actions;
        let mut horizon = first_horizon(recipe, least, complete);
        while !search.encoder.refuted {
            if let Some((plan, _)) = search.attempt(horizon, &task.goal)? {
                return Ok(Verdict::Solved { shortest: plan.len() <= least, plan });
            }
            if complete.is_some_and(|complete| horizon >= complete) {
                search.audit(&task.goal)?;
                break;
            }
            least = least.max(horizon + 1);
            horizon = next_horizon(recipe, horizon, complete);
        }
        Ok(Verdict::Impossible)
    })
}

/// Finds a plan that leaves the fewest facts of the task's [`Goal::AtMost`] true, whose `count`
/// is a floor known in advance. Solved above that floor means that one fewer is unsatisfiable.
///
/// It starts from `best`, a legal line, and its plan counts as `shortest` once proved best.
/// If any plan leaves at most `k` facts, one of exactly `actions(k)` actions must do so.
pub(crate) fn minimize(
    task: &Task,
    mut best: Plan,
    actions: impl Fn(usize) -> usize,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Report, SolverError> {
    let Goal::AtMost { facts, count: floor } = &task.goal else {
        return find_plan(task, options, budget);
    };
    let recipe = &options.recipe;
    let left_in = |state: &[bool]| facts.iter().filter(|&&fact| state[fact]).count();

    let mut report = Search::run(task, options, budget, |search| {
        let (mut left, mut horizon) = (left_in(&task.play(&best).expect("the line is legal")), 0);
        while left > *floor {
            let complete = actions(left - 1);
            horizon = horizon.max(first_horizon(recipe, complete, Some(complete)));
            let goal = Goal::AtMost { facts: facts.clone(), count: left - 1 };
            match search.attempt(horizon, &goal)? {
                Some((plan, state)) => (best, left) = (plan, left_in(&state)),
                None if horizon >= complete => {
                    search.audit(&goal)?;
                    break;
                }
                None => horizon = next_horizon(recipe, horizon, Some(complete)),
            }
        }
        Ok(Verdict::Solved { plan: best.clone(), shortest: true })
    })?;
    if let Verdict::Unknown { best: so_far, .. } = &mut report.verdict {
        *so_far = Some(best);
    }
    Ok(report)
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
    mut visit: impl FnMut(&Plan, &[bool]) -> ControlFlow<()>,
) -> Result<Result<(), Stop>, SolverError> {
    let Some(horizon) = options.recipe.steps.complete_horizon(task) else {
        return Ok(Err(Stop::Incomplete));
    };
    let mut options = options.clone();
    // Mirror images are different states, and all are wanted.
    options.recipe.symmetry = false;
    // Where no goal state contains another, the true facts are enough to identify one.
    let tight = is_tight(task);
    let report = Search::run(task, &options, budget, |search| {
        let reached = search.encode(horizon, &task.goal)?;
        search.encoder.formula.add([reached]);
        while let Some((plan, state)) = search.solve(Lit::TRUE, &task.goal)? {
            if visit(&plan, &state).is_break() {
                break;
            }
            let lits =
                search.encoder.state().iter().zip(&state).map(|(lit, &value)| !lit.is(value));
            let enough = lits.zip(&state).filter(|&(_, &value)| value || !tight);
            let clause: Vec<Lit> = enough.map(|(lit, _)| lit).collect();
            search.encoder.formula.add(clause);
        }
        Ok(Verdict::Impossible)
    })?;
    Ok(if let Verdict::Unknown { stop, .. } = report.verdict { Err(stop) } else { Ok(()) })
}

/// Whether a moment's search by the default recipe finds a plan. A model can be checked and an
/// UNSAT cannot, so this is the guard against a false one from outside.
pub(super) fn has_easy_plan(task: &Task, budget: &Budget) -> bool {
    let options = SatOptions { effort: Some(20_000), ..SatOptions::default() };
    find_plan(task, &options, budget)
        .is_ok_and(|report| matches!(report.verdict, Verdict::Solved { .. }))
}

/// Whether every goal state holds exactly one fact of each of the goal's groups, and no other.
fn is_tight(task: &Task) -> bool {
    let Goal::OneOfEach(groups) = &task.goal else { return false };
    let mut covered = vec![false; task.facts.len()];
    groups.iter().flatten().for_each(|&fact| covered[fact] = true);
    !covered.contains(&false) && groups.iter().all(|group| task.exclusive.contains(group))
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
type Found = (Plan, Vec<bool>);

struct Search<'a> {
    task: &'a Task,
    options: &'a SatOptions,
    budget: &'a Budget,
    encoder: Encoder<'a>,
    solver: Solver,
    solving: Duration,
}

impl<'a> Search<'a> {
    /// Runs a strategy, turns a limit that stops it into a verdict, and takes the statistics.
    fn run(
        task: &'a Task,
        options: &'a SatOptions,
        budget: &'a Budget,
        strategy: impl FnOnce(&mut Self) -> Result<Verdict, Halt>,
    ) -> Result<Report, SolverError> {
        let started = Instant::now();

        let solver = Solver::new(&options.solver, options.shuffle, options.effort, budget);
        let encoder = match Encoder::new(task, &options.recipe, budget) {
            Ok(encoder) => encoder,
            Err(stop) => return Ok(Report::stopped(stop)),
        };
        let mut search = Self { task, options, budget, encoder, solver, solving: Duration::ZERO };
        let verdict = match strategy(&mut search) {
            Ok(verdict) => verdict,
            Err(Halt::Stopped(stop)) => Verdict::Unknown { stop, best: None },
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
        Ok(Report { verdict, statistics })
    }

    /// Looks for a plan that reaches `goal` within `horizon`, which must not shrink.
    fn attempt(&mut self, horizon: usize, goal: &Goal) -> Result<Option<Found>, Halt> {
        let reached = self.encode(horizon, goal)?;
        let found = self.solve(reached, goal)?;
        debug!(horizon, satisfiable = found.is_some(), seconds = self.solving.as_secs_f64());
        // This goal is never asked for again, so the solver may drop its clauses.
        self.encoder.formula.add([!reached]);
        Ok(found)
    }

    /// Fails if an external solver has called `goal` unreachable and a short search reaches it.
    fn audit(&self, goal: &Goal) -> Result<(), Halt> {
        if self.options.trusting || self.options.solver.is_built_in() {
            return Ok(());
        }
        let mut task = Task { goal: goal.clone(), ..self.task.clone() };
        task.knowledge.least_actions = 0;
        if has_easy_plan(&task, self.budget) {
            return Err(Halt::Failed(
                self.options.solver.lied("said unsatisfiable, but varisat finds a plan"),
            ));
        }
        Ok(())
    }

    fn encode(&mut self, horizon: usize, goal: &Goal) -> Result<Lit, Stop> {
        self.budget.progress("horizon", horizon as u64, 0);
        self.encoder.extend_to(horizon)?;
        self.encoder.goal_lit(goal)
    }

    fn solve(&mut self, assumed: Lit, goal: &Goal) -> Result<Option<Found>, Halt> {
        let started = Instant::now();
        let model = self.solver.solve(&self.encoder.formula, assumed);
        self.solving += started.elapsed();
        let Some(model) = model? else { return Ok(None) };
        let plan = self.encoder.decode(&model);
        let fault = match self.task.play(&plan) {
            Ok(state) if goal.holds(&state) => return Ok(Some((plan, state))),
            Ok(_) => super::validate::InvalidPlan::Goal,
            Err(fault) => fault,
        };
        Err(Halt::Failed(
            self.options.solver.lied(format!("gave a model that is no plan: {fault}")),
        ))
    }
}
