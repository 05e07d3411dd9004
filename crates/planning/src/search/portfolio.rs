//! Which methods take turns, and with what shares: first for any plan, then for a cheaper one.

use std::borrow::Cow;

use fastrand::Rng;
use pegplan_base::limits::Stop;
use pegplan_sat::Halt;

use super::algorithms::bfws::BestFirstWidthSearch;
use super::algorithms::lazy_greedy::LazyGreedy;
use super::algorithms::multistart::Multistart;
use super::algorithms::replanning::Replanning;
use super::algorithms::restarts::Restarts;
use super::algorithms::shortening::Shortening;
use super::analysis::Analysis;
use super::bounds::Tightening;
use super::guided::Guided;
use super::h2::H2Mutexes;
use super::heuristics::abstractions::refutation::Refutation;
use super::heuristics::ff::FfHeuristic;
use super::heuristics::landmark_count::LandmarkCount;
use super::heuristics::{Blind, INFINITE};
use super::out_of_range::OutOfRange;
use super::shared::Shared;
use super::state_equation::StateEquation;
use super::turns::{Finder, Finding, Member, Placed, Resumable};
use crate::Heuristic;
use crate::task::ActionId;
use crate::work::{MILLISECOND, Work};

/// The first search has this much to itself, which is enough for most small tasks.
const HEAD_START: Work = 2 * MILLISECOND;

/// The methods that find any plan of a classical task, or that there is none.
pub(super) fn classical<'a, S: Guided<'a>>() -> Vec<Method<'a, S>> {
    vec![
        method(100, |it, space| boxed(lazy_greedy(it, space, false, it.seed))),
        method(50, greedy_restarts).hasty().joining(HEAD_START).tapering(200 * MILLISECOND),
        method(100, |it, space| boxed(bfws(it, space, |_| 1)?)).joining(HEAD_START),
        method(25, bfws_restarts).joining(5 * HEAD_START).tapering(25 * MILLISECOND),
        method(50, by_landmarks).joining(25 * HEAD_START),
        method(40, |it, _| boxed(H2Mutexes::new(it)?)).joining(HEAD_START),
        method(15, |it, _| boxed(StateEquation(it))).joining(HEAD_START),
        method(15, |it, _| boxed(Refutation::new(&it.space, &it.shared, it.random(5))?))
            .joining(25 * HEAD_START)
            .tapering(200 * MILLISECOND),
    ]
}

/// The same for a task with fluents, where plans repeat actions and so lookahead gains far more.
pub(super) fn numeric<'a, S: Guided<'a>>() -> Vec<Method<'a, S>> {
    vec![
        method(100, goal_by_goal),
        method(60, |it, space| boxed(lazy_greedy(it, space, false, it.seed))),
        method(100, |it, space| boxed(lazy_greedy(it, space, true, it.seed)))
            .hasty()
            .tapering(200 * MILLISECOND),
        method(50, greedy_restarts).hasty().joining(5 * HEAD_START),
        method(30, |it, space| boxed(bfws(it, space, |_| 1)?)).joining(5 * HEAD_START),
        method(20, by_landmarks).joining(25 * HEAD_START),
        method(50, |it, _| boxed(OutOfRange(it))),
        method(20, |it, _| boxed(H2Mutexes::new(it)?)).joining(HEAD_START),
        method(10, |it, _| boxed(StateEquation(it))).joining(HEAD_START),
    ]
}

/// The methods that prove a lower bound on the cost, and that find the cheapest plan in the end:
/// A* with the `only` heuristic, or else with each of several.
pub(super) fn exact<'a, S: Guided<'a>>(share: Work, only: Option<Heuristic>) -> Vec<Method<'a, S>> {
    let astar = |heuristic| match heuristic {
        Heuristic::Blind => method(share, |it, space| S::astar(it, space, Blind, Blind)),
        Heuristic::GoalCosts => {
            method(share, |it, space: &S| S::astar(it, space, space.quick_bound(it), Blind))
        }
        Heuristic::LmCut => {
            method(share, |it, space: &S| S::astar(it, space, space.quick_bound(it), S::lm_cut(it)))
        }
        Heuristic::Abstractions => method(share, |it, _| S::by_abstractions(it)),
    };
    // The other two settle most small tasks before any abstraction would pay.
    let late = astar(Heuristic::Abstractions).joining(2 * HEAD_START);
    only.map_or(vec![astar(Heuristic::LmCut), astar(Heuristic::GoalCosts), late], |it| {
        vec![astar(it)]
    })
}

/// They join a search for a first plan that is slow to end, if the cheapest is wanted.
pub(super) fn before_a_plan<'a, S: Guided<'a>>(only: Option<Heuristic>) -> Vec<Method<'a, S>> {
    exact(30, only).into_iter().map(|it| it.joining(250 * HEAD_START)).collect()
}

/// The methods that quickly mend a first plan.
pub(super) fn polishing<'a, S: Guided<'a>>() -> Vec<Method<'a, S>> {
    vec![method(60, shortening), endless(100, |it, space| replanning(it, space, 1))]
}

/// The methods that look for cheaper plans.
pub(super) fn improving<'a, S: Guided<'a>>(only: Option<Heuristic>) -> Vec<Method<'a, S>> {
    let own = [
        endless(100, |it, space| replanning(it, space, 2)),
        endless(100, |it, space| replanning(it, space, 3)),
        endless(80, multistart),
        endless(15, shortening),
    ];
    own.into_iter().chain(exact(15, only)).collect()
}

/// The methods that tighten the bounds on the cost until they meet.
pub(super) fn optimal<'a, S: Guided<'a>>(only: Option<Heuristic>) -> Vec<Method<'a, S>> {
    let replanning = endless(8, |it, space| replanning(it, space, 2));
    exact(100, only)
        .into_iter()
        .chain([replanning, endless(2, multistart), endless(2, shortening)])
        .collect()
}

pub(super) fn method<'a, S>(share: Work, make: Make<'a, S>) -> Method<'a, S> {
    Method { share, joins_at: 0, tapers_at: Work::MAX, finder: Finder::SEARCH, make }
}

fn endless<'a, S>(share: Work, make: Make<'a, S>) -> Method<'a, S> {
    Method { finder: Finder { is_endless: true, ..Finder::SEARCH }, ..method(share, make) }
}

type Make<'a, S> = fn(&'a Analysis<'a>, &'a S) -> Made<'a>;
pub(super) type Made<'a> = Result<Running<'a>, Stop>;
type Running<'a> = Box<dyn Resumable + Send + 'a>;

/// A line of a portfolio. [`Member`] says what the numbers mean.
pub(crate) struct Method<'a, S> {
    share: Work,
    joins_at: Work,
    /// Past this much, its work grows only as the square root of what its share would give it.
    tapers_at: Work,
    finder: Finder,
    make: Make<'a, S>,
}

impl<'a, S: Sync> Method<'a, S> {
    fn joining(self, joins_at: Work) -> Self {
        Self { joins_at, ..self }
    }

    fn tapering(self, tapers_at: Work) -> Self {
        Self { tapers_at, ..self }
    }

    fn hasty(self) -> Self {
        Self { finder: Finder { is_hasty: true, ..self.finder }, ..self }
    }

    pub(super) fn member(self, analysis: &'a Analysis<'a>, space: &'a S) -> Member<'a> {
        let Self { finder, share, joins_at, .. } = self;
        let method = Box::new(Deferred { method: self, analysis, space, running: None });
        Member::new(finder, share, joins_at, Placed::Anywhere(method))
    }
}

/// A method that is made at its first turn.
struct Deferred<'a, S> {
    method: Method<'a, S>,
    space: &'a S,
    analysis: &'a Analysis<'a>,
    running: Option<Running<'a>>,
}

impl<S> Resumable for Deferred<'_, S> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        let until = until.min((until as f64 * self.method.tapers_at as f64).sqrt() as Work);
        match &mut self.running {
            Some(running) => running.advance(until),
            None => {
                self.running.insert((self.method.make)(self.analysis, self.space)?).advance(until)
            }
        }
    }
}

fn boxed<'a>(method: impl Resumable + Send + 'a) -> Made<'a> {
    Ok(Box::new(method))
}

/// A method that works on the bounds which all share.
struct OnSharedBounds<'a, T>(&'a Shared<'a>, T);

impl<T: Tightening> Resumable for OnSharedBounds<'_, T> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        self.0.tighten(|bounds| self.1.tighten(bounds, until))
    }
}

pub(super) fn tightening<'a>(
    analysis: &'a Analysis<'a>,
    method: impl Tightening + Send + 'a,
) -> Made<'a> {
    boxed(OnSharedBounds(&analysis.shared, method))
}

/// With a `seed` other than 0, ties are broken at random, both in the search and in relaxed plans.
pub(super) fn lazy_greedy<'a, S: Guided<'a>>(
    Analysis { space: facts, relaxation, landmarks, shared, .. }: &'a Analysis<'a>,
    space: &'a S,
    looks_ahead: bool,
    seed: u64,
) -> LazyGreedy<'a, S, S::Ff> {
    let mut random = (seed != 0).then(|| Rng::with_seed(seed));
    let weight = |_| random.as_mut().map_or(1, |random| random.u64(2..=3));
    let ff = space.ff(FfHeuristic::weighted(facts, Cow::Borrowed(relaxation), weight));
    let landmarks = LandmarkCount::new(landmarks, &facts.adds);
    LazyGreedy::new(space, shared, ff, landmarks, looks_ahead, random)
}

fn goal_by_goal<'a, S: Guided<'a>>(it: &'a Analysis<'a>, space: &'a S) -> Made<'a> {
    let ff = space.ff(FfHeuristic::new(&it.space, &it.relaxation).focused(&it.space));
    let landmarks = LandmarkCount::new(&it.landmarks, &it.space.adds);
    boxed(LazyGreedy::new(space, &it.shared, ff, landmarks, false, None))
}

fn by_landmarks<'a, S: Guided<'a>>(it: &'a Analysis<'a>, space: &'a S) -> Made<'a> {
    boxed(lazy_greedy(it, space, false, it.seed).without_relaxed_plans())
}

fn greedy_restarts<'a, S: Guided<'a>>(it: &'a Analysis<'a>, space: &'a S) -> Made<'a> {
    boxed(Restarts::new(it.seed, 500, |is_first, random: &mut Rng| {
        let looks_ahead = is_first || random.bool();
        Ok(lazy_greedy(it, space, looks_ahead, if is_first { it.seed } else { random.u64(1..) }))
    })?)
}

fn bfws<'a, S: Guided<'a>>(
    Analysis { space: facts, relaxation, landmarks, shared, .. }: &'a Analysis<'a>,
    space: &'a S,
    weight: impl FnMut(ActionId) -> u64,
) -> Result<BestFirstWidthSearch<'a, S, S::Ff>, Stop> {
    let ff = space.ff(FfHeuristic::weighted(facts, Cow::Borrowed(relaxation), weight));
    BestFirstWidthSearch::new(space, shared, ff, LandmarkCount::new(landmarks, &facts.adds))
}

fn bfws_restarts<'a, S: Guided<'a>>(it: &'a Analysis<'a>, space: &'a S) -> Made<'a> {
    boxed(Restarts::new(it.seed, 10_000, |_, random: &mut Rng| {
        Ok(bfws(it, space, |_| random.u64(2..=3))?.below(INFINITE, random.fork()))
    })?)
}

fn shortening<'a, S: Guided<'a>>(it: &'a Analysis<'a>, space: &'a S) -> Made<'a> {
    tightening(it, Shortening::new(space, &it.shared))
}

fn multistart<'a, S: Guided<'a>>(it: &'a Analysis<'a>, space: &'a S) -> Made<'a> {
    tightening(it, Multistart::new(it, space))
}

fn replanning<'a, S: Guided<'a>>(it: &'a Analysis<'a>, space: &'a S, number: u64) -> Made<'a> {
    tightening(it, Replanning::new(it, space, number))
}
