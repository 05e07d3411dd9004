//! Stubborn sets (Valmari 1989), found atom by atom (Röger and others 2020).
//!
//! The set begins with the actions that achieve one unmet goal, so every plan has a member. With a
//! member that is not applicable come the achievers of one of its unmet preconditions, so the first
//! member in a plan is applicable now. With an applicable member come all the actions that it could
//! disturb by going ahead of them. So that first member can be moved to the front of the plan, and
//! only members need be tried.

use fixedbitset::FixedBitSet;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;

use super::ActionPruning;
use crate::search::bits;
use crate::search::space::atoms::Atom;
use crate::search::space::classical::{AtomSet, ClassicalSpace};
use crate::task::{ActionId, Condition, Goal};
use crate::work;

/// Whether it pays is judged after so many states.
const WINDOW: u64 = 32;
/// It pays if it prunes one action in so many. Otherwise it rests, each time for longer.
const LEAST_YIELD: usize = 8;

pub(crate) struct StubbornSets<'a> {
    space: &'a ClassicalSpace<'a>,
    /// Under twice a condition's index the actions that may bring it about, and next those that
    /// may rely on it.
    lists: Lists<ActionId>,
    is_listed: FixedBitSet,
    open: Vec<usize>,
    is_member: FixedBitSet,
    /// The states so far, the one with which the present window begins, and the actions that have
    /// been seen and pruned in it.
    states: u64,
    window: u64,
    seen: usize,
    pruned: usize,
}

fn achievers(condition: Condition) -> usize {
    2 * condition.index()
}

fn dependants(condition: Condition) -> usize {
    2 * condition.index() + 1
}

impl<'a> StubbornSets<'a> {
    /// `None` if the task has derived facts, or a goal that is not just a list of conditions.
    pub(crate) fn new(space: &'a ClassicalSpace<'a>) -> Option<Self> {
        let task = space.task;
        let is_plain = matches!(task.goal, Goal::All(_)) && task.constraints.is_empty();
        if !is_plain || !space.derivation.is_empty() {
            return None;
        }
        let mut entries = Vec::new();
        for action in task.actions().filter(|action| space.is_useful(action.id)) {
            let conditions = action.conditional_effects().flat_map(|(when, _)| when);
            let read =
                conditions.flat_map(|&it| [it, !it]).chain(action.preconditions().iter().copied());
            let lists =
                action.all_effects().map(|(_, it)| achievers(it)).chain(read.map(dependants));
            entries.extend(lists.map(|list| (list, action.id)));
        }
        Some(Self {
            space,
            lists: Lists::grouped(4 * task.fact_count(), entries.iter().copied()),
            is_listed: FixedBitSet::with_capacity(4 * task.fact_count()),
            open: Vec::new(),
            is_member: FixedBitSet::with_capacity(task.action_count()),
            states: 0,
            window: 0,
            seen: 0,
            pruned: 0,
        })
    }

    fn include(&mut self, list: usize) {
        if !self.is_listed.put(list) {
            self.open.push(list);
        }
    }

    /// Includes the achievers of one of `atoms` that is false, and says whether there is one.
    fn enable(&mut self, atoms: impl Iterator<Item = Atom>, state: &AtomSet) -> bool {
        let unmet = atoms.filter(|&atom| !bits::has(state, atom));
        let lists = unmet.map(|atom| achievers(self.space.atoms.condition(atom)));
        let list = lists.min_by_key(|&list| (!self.is_listed[list], list));
        list.inspect(|&list| self.include(list)).is_some()
    }

    /// Leaves in `applicable` only the members of a stubborn set.
    pub(crate) fn restrict(
        &mut self,
        state: &AtomSet,
        applicable: &mut Vec<ActionId>,
        meter: &mut Meter,
    ) {
        let space = self.space;
        meter.add(work::stubborn_reset(space.needs.len(), space.goal.len()));
        self.is_listed.clear();
        self.is_member.clear();
        self.open.clear();
        self.enable(space.goal_atoms(), state);
        let mut outside = applicable.len();
        while let Some(list) = self.open.pop() {
            meter.add(work::stubborn_include(self.lists[list].len()));
            for place in self.lists.range(list) {
                let action = self.lists.items()[place];
                if self.is_member.put(action.index())
                    || self.enable(space.needs[action.index()].iter().copied(), state)
                {
                    continue;
                }
                if outside <= 1 {
                    return;
                }
                outside -= 1;
                for (when, effect) in space.task.action(action).all_effects() {
                    self.include(dependants(!effect));
                    self.include(achievers(!effect));
                    when.iter()
                        .flat_map(|&it| [it, !it])
                        .for_each(|it| self.include(achievers(it)));
                }
            }
        }
        applicable.retain(|action| self.is_member[action.index()]);
    }
}

impl ActionPruning<AtomSet> for StubbornSets<'_> {
    fn prune(&mut self, state: &AtomSet, applicable: &mut Vec<ActionId>, meter: &mut Meter) {
        self.states += 1;
        if self.states <= self.window {
            return;
        }
        applicable.retain(|&action| self.space.is_useful(action));
        let before = applicable.len();
        self.restrict(state, applicable, meter);
        self.seen += before;
        self.pruned += before - applicable.len();
        if self.states == self.window + WINDOW {
            let pays = LEAST_YIELD * self.pruned >= self.seen;
            // What came before fades, so that one poor window does not end a long run of good ones.
            (self.seen, self.pruned) = (self.seen - self.seen / 8, self.pruned - self.pruned / 8);
            self.window = if pays { self.states } else { 4 * self.states };
        }
    }
}
