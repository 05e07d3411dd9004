//! The times at which timed facts hold. Where no action changes such a fact, the search need not
//! know of it: the scheduler moves each step into a window in which its conditions hold.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{TemporalTask, Ticks};
use crate::{ActionId, Condition, FactId};

const ALWAYS: [Ticks; 2] = [Ticks::MIN / 2, Ticks::MAX / 2];

#[derive(Debug)]
pub(super) struct Windows {
    /// For each condition that only the start and timed facts bring about, from when to when.
    intervals: FxHashMap<Condition, Vec<[Ticks; 2]>>,
    /// The facts that no action changes, and that only preconditions read.
    settled: FxHashSet<FactId>,
}

impl Windows {
    pub(super) fn new(TemporalTask { snaps, timed, .. }: &TemporalTask) -> Self {
        let mut intervals = FxHashMap::<_, Vec<[Ticks; 2]>>::default();
        for &(time, action) in timed {
            for &effect in snaps.action(action).effects() {
                let at_start = |is| Vec::from_iter(snaps.start.holds(is).then_some(ALWAYS));
                let ended = intervals.entry(!effect).or_insert_with(|| at_start(!effect));
                ended.last_mut().into_iter().for_each(|last| last[1] = last[1].min(time));
                let own = intervals.entry(effect).or_insert_with(|| at_start(effect));
                own.extend(
                    own.last().is_none_or(|last| last[1] < ALWAYS[1]).then_some([time, ALWAYS[1]]),
                );
            }
        }
        let is_timed: FxHashSet<ActionId> = timed.iter().map(|it| it.1).collect();
        let is_plain = |setter: &ActionId, effect| {
            is_timed.contains(setter) && snaps.action(*setter).effects().contains(&effect)
        };
        intervals.retain(|&is, _| snaps.index().setters(is).iter().all(|it| is_plain(it, is)));
        let facts = intervals.keys().filter(|&&is| intervals.contains_key(&!is));
        let mut settled: FxHashSet<FactId> = facts.map(|is| is.fact()).collect();
        if !settled.is_empty() {
            let of_effects =
                snaps.actions().flat_map(|it| it.reads().skip(it.preconditions().len()));
            let bodies = snaps.rules().flat_map(|rule| rule.1).chain(snaps.goal_conditions());
            of_effects.chain(bodies.copied()).for_each(|is| _ = settled.remove(&is.fact()));
        }
        Self { intervals, settled }
    }

    pub(super) fn settles(&self, fact: FactId) -> bool {
        self.settled.contains(&fact)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.settled.is_empty()
    }

    /// When `condition` stops holding for good, if timed facts alone decide that.
    pub(super) fn deadline(&self, condition: Condition) -> Option<Ticks> {
        self.intervals.get(&condition)?.last().map(|last| last[1]).filter(|&it| it < ALWAYS[1])
    }

    /// The first time from `from` on at which `condition` holds for `length` and until at least
    /// `until`, with `margin` to spare at both ends.
    pub(super) fn earliest(
        &self,
        condition: Condition,
        [from, length, until]: [Ticks; 3],
        margin: Ticks,
    ) -> Option<Ticks> {
        let Some(intervals) = self.intervals.get(&condition) else { return Some(from) };
        intervals.iter().find_map(|&[open, close]| {
            Some(from.max(open + margin))
                .filter(|start| (start + length).max(until) + margin <= close)
        })
    }
}
