//! Which methods take turns, and with what shares: first for any plan, then for a cheaper one.

use fastrand::Rng;
use pegplan_base::limits::Stop;
use pegplan_sat::Halt;

use super::algorithms::astar::AStar;
use super::algorithms::bfws::BestFirstWidthSearch;
use super::algorithms::lazy_greedy::LazyGreedy;
use super::algorithms::restarts::Restarts;
use super::algorithms::shortening::Shortening;
use super::analysis::Analysis;
use super::h2::H2Mutexes;
use super::heuristics::ff::FfHeuristic;
use super::heuristics::goal_costs::GoalCosts;
use super::heuristics::landmark_count::LandmarkCount;
use super::heuristics::lm_cut::LmCut;
use super::heuristics::{Admissible, Blind};
use super::space::classical::{AtomSet, ClassicalSpace};
use super::state_equation::StateEquation;
use super::turns::{Finding, Member, Resumable};
use crate::engine::Engine;
use crate::work::{MILLISECOND, Work};

/// The first search has this much to itself, which is enough for most small tasks.
const HEAD_START: Work = 2 * MILLISECOND;

/// The methods that find any plan, or that there is none.
pub(super) const SATISFICING: [Method; 5] = [
    Method { share: 100, joins_at: 0, make: |it| boxed(lazy_greedy(it, false, it.seed)) },
    Method { share: 50, joins_at: HEAD_START, make: restarts },
    Method { share: 100, joins_at: HEAD_START, make: bfws },
    Method { share: 40, joins_at: HEAD_START, make: |it| boxed(H2Mutexes::new(it)?) },
    Method { share: 15, joins_at: HEAD_START, make: |it| boxed(StateEquation(it)) },
];

/// The methods that tighten the bounds on the cost until they meet.
pub(super) const OPTIMAL: [Method; 3] = [
    Method { share: 100, joins_at: 0, make: |it| astar(it, LmCut::new(&it.space, &it.relaxation)) },
    Method { share: 100, joins_at: 0, make: |it| astar(it, Blind) },
    Method { share: 10, joins_at: 0, make: |it| boxed(Shortening::new(&it.space, &it.shared)) },
];

type Running<'a> = Box<dyn Resumable + Send + 'a>;

/// A line of a portfolio. [`Member`] says what the numbers mean.
#[derive(Clone, Copy)]
pub(super) struct Method {
    share: Work,
    joins_at: Work,
    make: for<'a> fn(&'a Analysis<'a>) -> Result<Running<'a>, Stop>,
}

impl Method {
    pub(super) fn member<'a>(self, analysis: &'a Analysis<'a>) -> Member<'a> {
        let method = Box::new(Deferred { method: self, analysis, running: None });
        Member { engine: Engine::Greedy, share: self.share, joins_at: self.joins_at, method }
    }
}

/// A method that is made at its first turn.
struct Deferred<'a> {
    method: Method,
    analysis: &'a Analysis<'a>,
    running: Option<Running<'a>>,
}

impl Resumable for Deferred<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        match &mut self.running {
            Some(running) => running.advance(until),
            None => self.running.insert((self.method.make)(self.analysis)?).advance(until),
        }
    }
}

fn boxed<'a>(method: impl Resumable + Send + 'a) -> Result<Running<'a>, Stop> {
    Ok(Box::new(method))
}

/// With a `seed` other than 0, ties are broken at random, both in the search and in relaxed plans.
fn lazy_greedy<'a>(
    Analysis { space, relaxation, landmarks, shared, .. }: &'a Analysis<'a>,
    looks_ahead: bool,
    seed: u64,
) -> LazyGreedy<'a, ClassicalSpace<'a>, FfHeuristic<'a>> {
    let mut random = (seed != 0).then(|| Rng::with_seed(seed));
    let weight = || random.as_mut().map_or(1, |random| random.u64(2..=3));
    let ff = FfHeuristic::new(space, relaxation, weight);
    let landmarks = LandmarkCount::new(landmarks, &space.adds);
    LazyGreedy::new(space, shared, ff, landmarks, looks_ahead, random)
}

fn restarts<'a>(analysis: &'a Analysis<'a>) -> Result<Running<'a>, Stop> {
    boxed(Restarts::new(analysis.seed, |looks_ahead, seed| {
        lazy_greedy(analysis, looks_ahead, seed)
    }))
}

fn bfws<'a>(analysis: &'a Analysis<'a>) -> Result<Running<'a>, Stop> {
    let Analysis { space, relaxation, landmarks, shared, .. } = analysis;
    let ff = FfHeuristic::new(space, relaxation, || 1);
    boxed(BestFirstWidthSearch::new(space, shared, ff, LandmarkCount::new(landmarks, &space.adds))?)
}

fn astar<'a>(
    Analysis { space, relaxation, shared, .. }: &'a Analysis<'a>,
    heuristic: impl Admissible<AtomSet> + 'a,
) -> Result<Running<'a>, Stop> {
    boxed(AStar::new(space, shared, GoalCosts::new(space, relaxation), heuristic))
}
