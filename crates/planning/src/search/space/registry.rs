//! The states that a search has met, packed and numbered, with the way to each.

use std::hash::Hasher;

use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;
use rustc_hash::FxHasher;

use super::cursor::{Cursor, StateId};
use super::{SearchSpace, SearchState};
use crate::task::ActionId;
use crate::work;

/// Marks a step that is the number of a run of actions. No action's number has this bit.
const RUN: u32 = 1 << 31;
const MOST_STATES: usize = 1 << 30;

/// What leads from one registered state to another: an action, or a run of them.
#[derive(Clone, Copy)]
pub(crate) struct Step(u32);

impl From<ActionId> for Step {
    fn from(action: ActionId) -> Self {
        Self(action.index() as u32)
    }
}

pub(crate) struct StateRegistry<'a, S: SearchSpace> {
    space: &'a S,
    /// The first state, if the others' histories must be made from it.
    first: Option<S::State>,
    words: usize,
    packed: Vec<u64>,
    /// Open addressing. A slot has the high half of a state's hash, and its number from 1. A table
    /// that keeps its tags apart, as hashbrown does, misses the cache once more for each duplicate.
    slots: Vec<u64>,
    /// For each state, the one before it and the step from there.
    origins: Vec<(StateId, Step)>,
    runs: Lists<ActionId>,
}

impl<'a, S: SearchSpace> StateRegistry<'a, S> {
    /// A registry that has the start.
    pub(crate) fn new(space: &'a S) -> Self {
        Self::starting_at(space, space.start())
    }

    /// A registry that has `state` in place of the start.
    pub(crate) fn starting_at(space: &'a S, state: &S::State) -> Self {
        let (mut packed, slots) = (space.packed_start(), vec![0; 256]);
        space.repack(space.start(), state, &mut packed);
        let (origins, runs) = Default::default();
        let first = space.has_history().then(|| state.clone());
        let mut registry = Self { space, first, words: packed.len(), packed, slots, origins, runs };
        registry.find_last(StateId::NONE, ActionId::NONE.into());
        registry
    }

    pub(crate) fn len(&self) -> usize {
        self.origins.len()
    }

    /// What it holds, or soon will if its table is about to grow.
    pub(crate) fn bytes(&self) -> Result<usize, Stop> {
        let tables = if 2 * self.len() > self.slots.len() { 3 } else { 1 };
        let words = self.packed.len() + tables * self.slots.len() + self.len();
        let bytes = 8 * words + 4 * self.runs.items().len();
        if self.len().max(self.runs.items().len()) > MOST_STATES {
            return Err(Stop::Memory { needed: 2 * bytes as u64 });
        }
        Ok(bytes)
    }

    fn words_of(&self, id: StateId) -> &[u64] {
        &self.packed[id.index() * self.words..][..self.words]
    }

    pub(crate) fn load(&self, id: StateId, cursor: &mut Cursor<S>, meter: &mut Meter) {
        let first = self.first.as_ref().filter(|_| cursor.id != id);
        cursor.load(id, self.words_of(id), meter);
        first
            .inspect(|first| self.space.recall(first, &self.path_to(id), &mut cursor.state, meter));
    }

    /// The number of `next`, which `step` makes of the registered state that `cursor` is at, and
    /// whether it is new.
    #[inline]
    pub(crate) fn insert_next(
        &mut self,
        cursor: &Cursor<S>,
        step: impl Into<Step>,
        meter: &mut Meter,
    ) -> (StateId, bool) {
        let (parent, end) = (cursor.id.index() * self.words, self.packed.len());
        self.packed.extend_from_within(parent..parent + self.words);
        self.space.repack(&cursor.state, &cursor.next, &mut self.packed[end..]);
        meter.add(work::register_state(self.len(), self.words, cursor.state.atoms().len()));
        self.find_last(cursor.id, step.into())
    }

    /// A step that stands for several actions.
    pub(crate) fn run_of(&mut self, actions: &[ActionId]) -> Step {
        self.runs.push(actions.iter().copied());
        Step(RUN | (self.runs.len() as u32 - 1))
    }

    /// Looks up the words at the end of `packed`, and keeps them if they are new.
    #[inline]
    fn find_last(&mut self, parent: StateId, step: Step) -> (StateId, bool) {
        let id = StateId::new(self.len());
        let (last, mut hasher) = (self.words_of(id), FxHasher::default());
        last.iter().for_each(|&word| hasher.write_u64(word ^ word >> 29));
        let hash = hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let mut place = self.home(hash);
        while self.slots[place] != 0 {
            let known = StateId::new(self.slots[place] as u32 as usize - 1);
            if self.slots[place] >> 32 == hash && self.words_of(known) == last {
                self.packed.truncate(id.index() * self.words);
                return (known, false);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
        self.slots[place] = hash << 32 | (id.index() as u64 + 1);
        self.origins.push((parent, step));
        if 3 * self.len() > 2 * self.slots.len() {
            self.grow();
        }
        (id, true)
    }

    /// The high bits choose the slot, so that growing reads and writes in order.
    fn home(&self, hash: u64) -> usize {
        ((hash * self.slots.len() as u64) >> 32) as usize
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![0; 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|&slot| slot != 0)
        {
            let mut place = self.home(slot >> 32);
            while self.slots[place] != 0 {
                place = (place + 1) & (self.slots.len() - 1);
            }
            self.slots[place] = slot;
        }
    }

    /// Notes a better way to a state.
    pub(crate) fn reroute(&mut self, id: StateId, parent: StateId, action: ActionId) {
        self.origins[id.index()] = (parent, action.into());
    }

    /// The actions that lead from the start to a state.
    pub(crate) fn path_to(&self, mut id: StateId) -> Vec<ActionId> {
        let mut path = Vec::new();
        while id != StateId::START {
            let (parent, Step(step)) = self.origins[id.index()];
            match step & RUN {
                0 => path.push(ActionId::new(step as usize)),
                _ => path.extend(self.runs[(step ^ RUN) as usize].iter().rev()),
            }
            id = parent;
        }
        path.reverse();
        path
    }
}
