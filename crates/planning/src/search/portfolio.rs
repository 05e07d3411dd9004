//! Which methods take turns, and with what shares: first for any plan, then for a cheaper one.

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Outcome, SolverError};
use pegplan_sat::Halt;
use tracing::debug;

use super::alternation::Alternation;
use super::cheapest::{CheapestSearch, CostBounds};
use super::goal_costs::GoalCosts;
use super::landmark_cut::LandmarkCut;
use super::pairs::PairReachability;
use super::restarts::Restarts;
use super::shorten::Shortening;
use super::spending::SharedBudget;
use super::state_equation::StateEquation;
use super::turns::{Finding, Member, Resumable, Work, take_turns};
use super::width::WidthSearch;
use super::{Analysis, action_ids};
use crate::{Answer, Engine, Plan, Reason, Task};

const MILLISECOND: Work = 1_000_000;
/// The first search has this much to itself, which is enough for most small tasks.
const HEAD_START: Work = 2 * MILLISECOND;
/// Exact search takes so long that it pays to spend this much on finding dead ends first.
const BEFORE_EXACT_SEARCH: Work = 300 * MILLISECOND;

/// What is asked of the search.
pub(crate) struct Aim {
    /// A plan to start from, if the caller has one.
    pub(crate) first_plan: Option<Plan>,
    pub(crate) least_cost: bool,
    pub(crate) seed: u64,
}

/// A method that is made at its first turn.
struct Deferred<F, M> {
    make: F,
    method: Option<M>,
}

impl<M: Resumable, F: Fn() -> Result<M, Stop>> Resumable for Deferred<F, M> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        match &mut self.method {
            Some(method) => method.advance(until),
            None => self.method.insert((self.make)()?).advance(until),
        }
    }
}

fn member<'a, M: Resumable + 'a>(
    share: Work,
    joins_at: Work,
    make: impl Fn() -> Result<M, Stop> + 'a,
) -> Member<'a> {
    let method = Box::new(Deferred { make, method: None });
    Member { engine: Engine::Greedy, share, joins_at, method }
}

/// The methods that find any plan, or that there is none.
pub(super) fn first_plan_members<'a>(analysis: &'a Analysis<'a>, seed: u64) -> Vec<Member<'a>> {
    vec![
        member(100, 0, move || Ok(Alternation::new(analysis, false, seed))),
        member(50, HEAD_START, move || Ok(Restarts::new(analysis, seed))),
        member(100, HEAD_START, || Ok(WidthSearch::new(analysis))),
        member(40, HEAD_START, || PairReachability::new(analysis)),
        member(15, HEAD_START, || Ok(StateEquation(analysis))),
    ]
}

/// Improves on the best plan until it is proved cheapest.
fn prove_cheapest(analysis: &Analysis, bounds: &CostBounds) -> Result<(), Halt> {
    let Analysis { space, relaxation, shared, .. } = analysis;
    if bounds.finding().is_some() {
        return Ok(());
    }
    // It can only give up, since there is a plan, and a limit will stop what follows as well.
    let _ = PairReachability::new(analysis).map(|mut pairs| pairs.advance(BEFORE_EXACT_SEARCH));
    let mut heuristic = LandmarkCut::new(space, relaxation);
    let finished = heuristic.of_parent(&space.start, bounds.upper(), &mut shared.spending());
    bounds.lower.update(|lower| lower.max(heuristic.counted()));
    finished?;
    let members = vec![
        member(100, 0, || Ok(CheapestSearch::new(analysis, bounds, true))),
        member(100, 0, || Ok(CheapestSearch::new(analysis, bounds, false))),
        member(10, 0, || Ok(Shortening::new(analysis, bounds))),
    ];
    take_turns(members).map(drop)
}

/// Solves `task` by the methods of this module, with `others` taking turns among them.
pub(crate) fn solve(
    task: &Task,
    aim: Aim,
    others: Vec<Member>,
    budget: &Budget,
) -> Result<Answer, SolverError> {
    let shared = SharedBudget::new(budget);
    let mut answer = Answer { engine: Engine::Auto, ..Stop::Incomplete.into() };
    answer.lower_bound = aim.least_cost.then_some(0);
    let ended = match Analysis::new(task, &shared) {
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
    debug!(
        atoms = space.atoms.len(),
        landmarks = landmarks.len(),
        seconds = shared.budget.elapsed().as_secs_f64()
    );
    let mut members = first_plan_members(analysis, aim.seed);
    members.extend(others);
    let least =
        GoalCosts::new(space, relaxation).estimate(space, &space.start, &mut shared.spending());
    answer.lower_bound = aim.least_cost.then_some(least);
    let (finding, engine, clock) = match aim.first_plan {
        Some(plan) => (Finding::Plan(plan.actions), Engine::Sat, 0),
        None => take_turns(members)?,
    };
    answer.engine = engine;
    let plan = match finding {
        Finding::NoPlan(reason) => return Ok(Outcome::Impossible(reason)),
        Finding::Plan(plan) => plan.iter().map(|action| action.index() as u32).collect(),
    };
    let bounds = CostBounds::new(space, plan, least);
    debug!(cost = bounds.upper(), clock, seconds = shared.budget.elapsed().as_secs_f64());
    // A limit that ends this leaves a plan all the same.
    let _ = Shortening::new(analysis, &bounds).advance(MILLISECOND + clock / 4);
    let mut stop = None;
    if aim.least_cost {
        match prove_cheapest(analysis, &bounds) {
            Ok(()) => {}
            Err(Halt::Stopped(limit)) => stop = Some(limit),
            Err(failure) => return Err(failure),
        }
        answer.lower_bound = Some(bounds.lower.get());
    }
    let actions = action_ids(&bounds.plan.borrow());
    space.task.validate(&actions).expect("the search takes only legal actions, and ends at a goal");
    let plan =
        Plan { is_optimal: bounds.finding().is_some(), ..Plan::new(space.task, actions, false) };
    Ok(match stop {
        Some(stop) if !plan.is_optimal => Outcome::Unknown { stop, best: Some(plan) },
        _ => Outcome::Solved(plan),
    })
}
