//! Lets methods take turns that are counted in work, so that neither a clock nor the number of
//! threads decides which one answers.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::workers;
use pegplan_sat::Halt;
use web_time::Instant;

use super::bounds::CostBounds;
use crate::engine::Engine;
use crate::reason::Reason;
use crate::task::ActionId;
use crate::work::{MILLISECOND, Work};

/// What a method ends with.
#[derive(Debug)]
pub(crate) enum Finding {
    Plan(Vec<ActionId>),
    NoPlan(Reason),
    /// Bounds that leave nothing to look for.
    Settled(CostBounds),
}

impl Finding {
    /// That a search has been through all its states.
    pub(super) fn exhausted(states: usize) -> Self {
        Self::NoPlan(Reason::Exhausted { states: states as u64 })
    }
}

/// A method that can be put aside and taken up again.
pub(crate) trait Resumable {
    /// Goes on until it has an answer, or has done `until` work in all. It may overshoot.
    ///
    /// One that stops as incomplete or for memory is dropped, and the others go on.
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt>;
}

/// A method, and the threads on which it may run.
pub(crate) enum Placed<'a> {
    Anywhere(Box<dyn Resumable + Send + 'a>),
    /// On the caller's thread alone, as a SAT solver must.
    Here(Box<dyn Resumable + 'a>),
}

/// What is to be known about where a finding comes from.
#[derive(Clone, Copy)]
pub(crate) struct Finder {
    pub(crate) engine: Engine,
    /// It takes many steps at once without weighing them, so its plans can be far too long.
    pub(crate) is_hasty: bool,
    /// On any but a small task, it would look for cheaper plans for ever.
    pub(crate) is_endless: bool,
}

impl Finder {
    pub(crate) const SEARCH: Self =
        Self { engine: Engine::Greedy, is_hasty: false, is_endless: false };
}

/// One of the methods that take turns.
pub(crate) struct Member<'a> {
    finder: Finder,
    share: Work,
    joins_at: Work,
    pub(super) method: Placed<'a>,
    /// How long its turns have lately taken. The longest begin first, so that threads end together.
    pace: Duration,
}

impl<'a> Member<'a> {
    /// It does `share` work while the clock of the turns goes on by 100, from the time `joins_at`
    /// on that clock. Until then it should have cost nothing.
    pub(crate) fn new(finder: Finder, share: Work, joins_at: Work, method: Placed<'a>) -> Self {
        Self { finder, share, joins_at, method, pace: Duration::ZERO }
    }
}

const SHORTEST_TURN: Work = 200_000;
/// A shorter turn does not pay for starting a thread.
const SHORTEST_ON_THREADS: Work = MILLISECOND / 2;

/// Members, and how far their turns have come.
pub(crate) struct Turns<'a> {
    members: Vec<Member<'a>>,
    longest_turn: Work,
    pub(crate) clock: Work,
    last_stop: Stop,
}

impl<'a> Turns<'a> {
    pub(crate) fn new(members: Vec<Member<'a>>, longest_turn: Work) -> Self {
        Self { members, longest_turn, clock: 0, last_stop: Stop::Incomplete }
    }

    /// Fails as the last member to be dropped did, if those that are left would never end.
    pub(crate) fn can_end(&self) -> Result<(), Stop> {
        let can_end = self.members.iter().any(|member| !member.finder.is_endless);
        if can_end { Ok(()) } else { Err(self.last_stop) }
    }

    pub(crate) fn drop_hasty(&mut self) {
        self.members.retain(|member| !member.finder.is_hasty);
    }

    /// Gives each member a turn. A hasty member's answer counts only if no other has one, and the
    /// turns can go on after it. Otherwise the first in the list answers, and it depends on the
    /// threads whether those after it have had their turn.
    pub(crate) fn round(&mut self, budget: &Budget) -> Result<Option<(Finding, Finder)>, Halt> {
        if self.members.is_empty() {
            return Err(self.last_stop.into());
        }
        // Turns grow, so that a member seldom finds the cache full of another's tables.
        let turn = (self.clock / 8).clamp(SHORTEST_TURN, self.longest_turn);
        self.clock += turn;
        let threads = if turn < SHORTEST_ON_THREADS { 1 } else { budget.threads() };
        let ends = take_turns(&mut self.members, self.clock, threads);
        let (mut found, mut halt) = (None, None);
        for (member, judged) in std::mem::take(&mut self.members).into_iter().zip(ends) {
            match judged {
                ControlFlow::Break(Ok(finding)) if !member.finder.is_hasty => {
                    return Ok(Some((finding, member.finder)));
                }
                ControlFlow::Break(Ok(finding)) => found = found.or(Some((finding, member.finder))),
                ControlFlow::Break(Err(first)) => halt = halt.or(Some(first)),
                ControlFlow::Continue(None) => self.members.push(member),
                ControlFlow::Continue(Some(Stop::Incomplete)) => {}
                ControlFlow::Continue(Some(stop)) => self.last_stop = stop,
            }
        }
        halt.filter(|_| found.is_none()).map_or(Ok(found), Err)
    }
}

/// Whether a turn ends the turns of all, or else whether a stop ends those of its member.
type Judged = ControlFlow<Result<Finding, Halt>, Option<Stop>>;

fn judged(ended: Result<Option<Finding>, Halt>) -> Judged {
    match ended.transpose() {
        None => ControlFlow::Continue(None),
        Some(Err(Halt::Stopped(stop @ (Stop::Incomplete | Stop::Memory { .. })))) => {
            ControlFlow::Continue(Some(stop))
        }
        Some(end) => ControlFlow::Break(end),
    }
}

/// One member's turn, at its place in the list.
struct Turn<'t, M: ?Sized> {
    place: usize,
    is_hasty: bool,
    until: Work,
    method: &'t mut M,
    pace: &'t mut Duration,
    judged: &'t mut Judged,
}

impl<M: Resumable + ?Sized> Turn<'_, M> {
    fn take(self, first_to_end: &AtomicUsize) {
        if self.until == 0 || self.place > first_to_end.load(Ordering::Relaxed) {
            return;
        }
        let began = Instant::now();
        *self.judged = judged(self.method.advance(self.until));
        *self.pace = *self.pace / 2 + began.elapsed();
        if self.judged.is_break() && !self.is_hasty {
            first_to_end.fetch_min(self.place, Ordering::Relaxed);
        }
    }
}

fn take_turns(members: &mut [Member], clock: Work, threads: usize) -> Vec<Judged> {
    let mut ends: Vec<_> = members.iter().map(|_| ControlFlow::Continue(None)).collect();
    let (mut here, mut anywhere) = (Vec::new(), Vec::new());
    for (place, (member, judged)) in members.iter_mut().zip(&mut ends).enumerate() {
        let Member { finder: Finder { is_hasty, .. }, share, joins_at, method, pace } = member;
        let is_hasty = *is_hasty;
        let until = clock.saturating_sub(*joins_at) / 100 * *share;
        match method {
            Placed::Anywhere(it) => {
                anywhere.push(Turn { place, is_hasty, until, method: &mut **it, pace, judged });
            }
            Placed::Here(it) => {
                here.push(Turn { place, is_hasty, until, method: &mut **it, pace, judged })
            }
        }
    }
    let first_to_end = &AtomicUsize::new(usize::MAX);
    let take_those_here = || here.into_iter().for_each(|turn| turn.take(first_to_end));
    if threads == 1 {
        anywhere.into_iter().for_each(|turn| turn.take(first_to_end));
        take_those_here();
    } else {
        anywhere.sort_by_key(|turn| Reverse(*turn.pace));
        workers::beside(take_those_here, threads, anywhere, |turn| turn.take(first_to_end));
    }
    ends
}
