//! Which methods take turns, and with what shares: first for any plan, then for a cheaper one.

use std::borrow::Cow;

use fastrand::Rng;
use pegplan_base::limits::Stop;
use pegplan_sat::Halt;

use super::algorithms::astar::AStar;
use super::algorithms::bfws::BestFirstWidthSearch;
use super::algorithms::lazy_greedy::LazyGreedy;
use super::algorithms::multistart::Multistart;
use super::algorithms::replanning::Replanning;
use super::algorithms::restarts::Restarts;
use super::algorithms::shortening::Shortening;
use super::analysis::Analysis;
use super::bounds::Tightening;
use super::h2::H2Mutexes;
use super::heuristics::ff::FfHeuristic;
use super::heuristics::goal_costs::GoalCosts;
use super::heuristics::landmark_count::LandmarkCount;
use super::heuristics::lm_cut::LmCut;
use super::heuristics::{Admissible, Blind, INFINITE};
use super::shared::Shared;
use super::space::classical::{AtomSet, ClassicalSpace};
use super::state_equation::StateEquation;
use super::turns::{Finder, Finding, Member, Placed, Resumable};
use crate::task::ActionId;
use crate::work::{MILLISECOND, Work};

/// The first search has this much to itself, which is enough for most small tasks.
const HEAD_START: Work = 2 * MILLISECOND;

/// The methods that find any plan, or that there is none.
pub(super) const SATISFICING: [Method; 7] = [
    method(100, |it| boxed(lazy_greedy(it, false, it.seed))),
    Method {
        joins_at: HEAD_START,
        tapers_at: 200 * MILLISECOND,
        finder: Finder { is_hasty: true, ..Finder::SEARCH },
        ..method(50, greedy_restarts)
    },
    Method { joins_at: HEAD_START, ..method(100, |it| boxed(bfws(it, |_| 1)?)) },
    Method { joins_at: 5 * HEAD_START, tapers_at: 25 * MILLISECOND, ..method(25, bfws_restarts) },
    Method {
        joins_at: 25 * HEAD_START,
        ..method(50, |it| boxed(lazy_greedy(it, false, it.seed).without_relaxed_plans()))
    },
    Method { joins_at: HEAD_START, ..method(40, |it| boxed(H2Mutexes::new(it)?)) },
    Method { joins_at: HEAD_START, ..method(15, |it| boxed(StateEquation(it))) },
];

/// The methods that prove a lower bound on the cost, and that find the cheapest plan in the end.
const EXACT: [Make; 2] =
    [|it| astar(it, LmCut::new(&it.space, &it.relaxation)), |it| astar(it, Blind)];

const SHORTENING: Make = |it| tightening(it, Shortening::new(&it.space, &it.shared));

const fn method(share: Work, make: Make) -> Method {
    Method { share, joins_at: 0, tapers_at: Work::MAX, finder: Finder::SEARCH, make }
}

const fn endless(share: Work, make: Make) -> Method {
    Method { finder: Finder { is_endless: true, ..Finder::SEARCH }, ..method(share, make) }
}

/// They join the search for a first plan if its cost is limited, which they may prove impossible.
pub(super) const WITHIN_A_COST: [Method; 2] = [method(50, EXACT[0]), method(50, EXACT[1])];

/// The methods that quickly mend a first plan.
pub(super) const POLISHING: [Method; 2] =
    [method(60, SHORTENING), endless(100, |it| replanning(it, 1))];

/// The methods that look for cheaper plans.
pub(super) const IMPROVING: [Method; 6] = [
    endless(100, |it| replanning(it, 2)),
    endless(100, |it| replanning(it, 3)),
    endless(80, |it| tightening(it, Multistart::new(it))),
    endless(15, SHORTENING),
    method(15, EXACT[0]),
    method(15, EXACT[1]),
];

/// The methods that tighten the bounds on the cost until they meet.
pub(super) const OPTIMAL: [Method; 5] = [
    method(100, EXACT[0]),
    method(100, EXACT[1]),
    endless(8, |it| replanning(it, 2)),
    endless(2, |it| tightening(it, Multistart::new(it))),
    endless(2, SHORTENING),
];

type Make = for<'a> fn(&'a Analysis<'a>) -> Result<Running<'a>, Stop>;
type Running<'a> = Box<dyn Resumable + Send + 'a>;

/// A line of a portfolio. [`Member`] says what the numbers mean.
#[derive(Clone, Copy)]
pub(super) struct Method {
    share: Work,
    joins_at: Work,
    /// Past this much, its work grows only as the square root of what its share would give it.
    tapers_at: Work,
    finder: Finder,
    make: Make,
}

impl Method {
    pub(super) fn member<'a>(self, analysis: &'a Analysis<'a>) -> Member<'a> {
        let method = Box::new(Deferred { method: self, analysis, running: None });
        Member::new(self.finder, self.share, self.joins_at, Placed::Anywhere(method))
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
        let until = until.min((until as f64 * self.method.tapers_at as f64).sqrt() as Work);
        match &mut self.running {
            Some(running) => running.advance(until),
            None => self.running.insert((self.method.make)(self.analysis)?).advance(until),
        }
    }
}

fn boxed<'a>(method: impl Resumable + Send + 'a) -> Result<Running<'a>, Stop> {
    Ok(Box::new(method))
}

/// A method that works on the bounds which all share.
struct OnSharedBounds<'a, T>(&'a Shared<'a>, T);

impl<T: Tightening> Resumable for OnSharedBounds<'_, T> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        self.0.tighten(|bounds| self.1.tighten(bounds, until))
    }
}

fn tightening<'a>(
    analysis: &'a Analysis<'a>,
    method: impl Tightening + Send + 'a,
) -> Result<Running<'a>, Stop> {
    boxed(OnSharedBounds(&analysis.shared, method))
}

/// With a `seed` other than 0, ties are broken at random, both in the search and in relaxed plans.
pub(super) fn lazy_greedy<'a>(
    Analysis { space, relaxation, landmarks, shared, .. }: &'a Analysis<'a>,
    looks_ahead: bool,
    seed: u64,
) -> LazyGreedy<'a, ClassicalSpace<'a>, FfHeuristic<'a>> {
    let mut random = (seed != 0).then(|| Rng::with_seed(seed));
    let weight = |_| random.as_mut().map_or(1, |random| random.u64(2..=3));
    let ff = FfHeuristic::weighted(space, Cow::Borrowed(relaxation), weight);
    let landmarks = LandmarkCount::new(landmarks, &space.adds);
    LazyGreedy::new(space, shared, ff, landmarks, looks_ahead, random)
}

fn greedy_restarts<'a>(analysis: &'a Analysis<'a>) -> Result<Running<'a>, Stop> {
    boxed(Restarts::new(analysis.seed, 500, |is_first, random: &mut Rng| {
        let looks_ahead = is_first || random.bool();
        Ok(lazy_greedy(
            analysis,
            looks_ahead,
            if is_first { analysis.seed } else { random.u64(1..) },
        ))
    })?)
}

fn bfws<'a>(
    Analysis { space, relaxation, landmarks, shared, .. }: &'a Analysis<'a>,
    weight: impl FnMut(ActionId) -> u64,
) -> Result<BestFirstWidthSearch<'a, ClassicalSpace<'a>, FfHeuristic<'a>>, Stop> {
    let ff = FfHeuristic::weighted(space, Cow::Borrowed(relaxation), weight);
    BestFirstWidthSearch::new(space, shared, ff, LandmarkCount::new(landmarks, &space.adds))
}

fn bfws_restarts<'a>(analysis: &'a Analysis<'a>) -> Result<Running<'a>, Stop> {
    boxed(Restarts::new(analysis.seed, 10_000, |_, random: &mut Rng| {
        Ok(bfws(analysis, |_| random.u64(2..=3))?.below(INFINITE, random.fork()))
    })?)
}

fn replanning<'a>(analysis: &'a Analysis<'a>, number: u64) -> Result<Running<'a>, Stop> {
    tightening(analysis, Replanning::new(analysis, number))
}

fn astar<'a>(
    analysis @ Analysis { space, relaxation, shared, .. }: &'a Analysis<'a>,
    heuristic: impl Admissible<AtomSet> + 'a,
) -> Result<Running<'a>, Stop> {
    tightening(analysis, AStar::new(space, shared, GoalCosts::new(space, relaxation), heuristic))
}
