//! Planning by search over states, and the proofs that need no search.
//! `docs/how-it-works/planner.md` has the methods.

mod algorithms;
mod analysis;
mod bits;
mod h2;
mod heuristics;
mod portfolio;
mod shared;
mod space;
mod state_equation;
#[cfg(test)]
mod tests;
pub(super) mod turns;
mod unreachable;

use algorithms::shortening::Shortening;
use analysis::Analysis;
use h2::H2Mutexes;
use heuristics::goal_costs::GoalCosts;
use heuristics::lm_cut::LmCut;
use heuristics::{Heuristic, INFINITE};
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Outcome, SolverError};
use pegplan_sat::Halt;
use portfolio::{OPTIMAL, SATISFICING};
use space::SearchSpace;
use tracing::debug;
use turns::{Finding, Member, Resumable, take_turns};

use crate::answer::{Answer, Plan};
use crate::engine::Engine;
use crate::reason::Reason;
use crate::task::Task;
use crate::work::{MILLISECOND, Work};

/// Exact search takes so long that it pays to spend this much on finding dead ends first.
const BEFORE_EXACT_SEARCH: Work = 300 * MILLISECOND;

/// What is asked of the search.
pub(crate) struct Aim {
    /// A plan to start from, if the caller has one.
    pub(crate) first_plan: Option<Plan>,
    pub(crate) least_cost: bool,
    pub(crate) seed: u64,
}

/// Solves `task` by the methods of this module, with `others` taking turns among them.
pub(crate) fn solve(
    task: &Task,
    aim: Aim,
    others: Vec<Member>,
    budget: &Budget,
) -> Result<Answer, SolverError> {
    let mut answer = Answer { engine: Engine::Auto, ..Stop::Incomplete.into() };
    answer.lower_bound = aim.least_cost.then_some(0);
    let ended = match Analysis::new(task, aim.seed, budget) {
        Ok(Ok(analysis)) => search(&analysis, aim, others, &mut answer),
        Ok(Err(reason)) => {
            answer.engine = Engine::Greedy;
            Ok(Outcome::Impossible(reason))
        }
        Err(stop) => Err(stop.into()),
    };
    answer.outcome = match ended {
        Ok(outcome) => outcome,
        Err(Halt::Stopped(stop)) => stop.into(),
        Err(Halt::Failed(error)) => return Err(error),
    };
    if let Outcome::Impossible(_) = answer.outcome {
        answer.lower_bound = None;
    }
    Ok(answer)
}

/// Notes the engine and the lower bound in `answer` as they become known.
fn search(
    analysis: &Analysis,
    aim: Aim,
    others: Vec<Member>,
    answer: &mut Answer,
) -> Result<Outcome<Plan, Reason>, Halt> {
    let Analysis { space, relaxation, shared, landmarks, .. } = analysis;
    let seconds = || shared.budget.elapsed().as_secs_f64();
    debug!(atoms = space.atoms.len(), landmarks = landmarks.len(), seconds = seconds());
    let mut members = Vec::from(SATISFICING.map(|method| method.member(analysis)));
    members.extend(others);
    let least =
        GoalCosts::new(space, relaxation).evaluate(&space.start, INFINITE, &mut shared.meter())?;
    answer.lower_bound = aim.least_cost.then_some(least);
    let (finding, engine, clock) = match aim.first_plan {
        Some(plan) => (Finding::Plan(plan.actions), Engine::Sat, 0),
        None => take_turns(members, || analysis.publish())?,
    };
    answer.engine = engine;
    let plan = match finding {
        Finding::NoPlan(reason) => return Ok(Outcome::Impossible(reason)),
        Finding::Plan(plan) => plan,
    };
    shared.tighten(|bounds| {
        bounds.offer(space.cost_of(&plan), &plan);
        bounds.lower = least;
        Ok(())
    })?;
    analysis.publish();
    debug!(cost = shared.bounds().upper(), clock, seconds = seconds());
    // A limit that ends this leaves a plan all the same.
    let _ = Shortening::new(space, shared).advance(MILLISECOND + clock / 4);
    analysis.publish();
    let mut stop = None;
    if aim.least_cost {
        match prove_cheapest(analysis) {
            Ok(()) => {}
            Err(Halt::Stopped(limit)) => stop = Some(limit),
            Err(failure) => return Err(failure),
        }
        answer.lower_bound = Some(shared.bounds().lower);
    }
    let bounds = shared.bounds();
    let actions = bounds.plan().to_vec();
    space.task.validate(&actions).expect("the search takes only legal actions, and ends at a goal");
    let plan = Plan { is_optimal: bounds.are_tight(), ..Plan::new(space.task, actions, false) };
    Ok(match stop {
        Some(stop) if !plan.is_optimal => Outcome::Unknown { stop, best: Some(plan) },
        _ => Outcome::Solved(plan),
    })
}

/// Improves on the best plan until it is proved cheapest.
fn prove_cheapest(analysis: &Analysis) -> Result<(), Halt> {
    let Analysis { space, relaxation, shared, .. } = analysis;
    if shared.bounds().are_tight() {
        return Ok(());
    }
    // It can only give up, since there is a plan, and a limit will stop what follows as well.
    let _ = H2Mutexes::new(analysis).map(|mut h2| h2.advance(BEFORE_EXACT_SEARCH));
    analysis.publish();
    let ended = shared.tighten(|bounds| {
        let mut lm_cut = LmCut::new(space, relaxation);
        let ended = lm_cut.evaluate(&space.start, bounds.upper(), &mut shared.meter());
        bounds.lower = bounds.lower.max(lm_cut.sum_of_cuts());
        ended.map(drop)
    });
    analysis.publish();
    ended?;
    take_turns(OPTIMAL.map(|method| method.member(analysis)).into(), || analysis.publish())
        .map(drop)
}
