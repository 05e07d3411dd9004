//! The states that a search has met, packed and numbered, with the way to each.

use std::hash::Hasher;

use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use rustc_hash::FxHasher;

use super::atoms::NONE;
use super::bits;
use super::space::{Cursor, StateSpace};
use super::spending::Spending;

/// Marks a step that is the number of a run of actions. No action's number has this bit.
const RUN: u32 = 1 << 31;
const MOST_STATES: usize = 1 << 30;

pub(super) struct StateStore<'a> {
    space: &'a StateSpace<'a>,
    packed: Vec<u64>,
    /// Open addressing. A slot has the high half of a state's hash, and its number from 1.
    slots: Vec<u64>,
    /// For each state, the one before it and the step from there.
    origins: Vec<(u32, u32)>,
    runs: Lists<u32>,
}

impl<'a> StateStore<'a> {
    /// A store with the start as state 0.
    pub(super) fn new(space: &'a StateSpace<'a>) -> Self {
        let mut packed = vec![0; space.packing.words];
        space.packing.toggle(&mut packed, bits::members(&space.start));
        let slots = vec![0; 256];
        let mut store = Self { space, packed, slots, origins: Vec::new(), runs: Lists::default() };
        store.find_last(NONE, NONE);
        store
    }

    pub(super) fn len(&self) -> usize {
        self.origins.len()
    }

    /// What it holds, or soon will if its table is about to grow.
    pub(super) fn bytes(&self) -> Result<usize, Stop> {
        let tables = if 2 * self.len() > self.slots.len() { 3 } else { 1 };
        let words = self.packed.len() + tables * self.slots.len() + self.len();
        let bytes = 8 * words + 4 * self.runs.items().len();
        if self.len().max(self.runs.items().len()) > MOST_STATES {
            return Err(Stop::Memory { needed: 2 * bytes as u64 });
        }
        Ok(bytes)
    }

    fn words(&self, id: u32) -> &[u64] {
        let words = self.space.packing.words;
        &self.packed[id as usize * words..][..words]
    }

    pub(super) fn load(&self, id: u32, cursor: &mut Cursor, spending: &mut Spending) {
        cursor.load(id, self.words(id), spending);
    }

    /// The number of `next`, which `step` makes of the stored state that `cursor` is at, and
    /// whether it is new.
    #[inline]
    pub(super) fn insert_next(
        &mut self,
        cursor: &Cursor,
        step: u32,
        spending: &mut Spending,
    ) -> (u32, bool) {
        let (words, end) = (self.space.packing.words, self.packed.len());
        self.packed
            .extend_from_within(cursor.id as usize * words..(cursor.id as usize + 1) * words);
        let changed = bits::members_of(&cursor.state, &cursor.next, |state, next| state ^ next);
        self.space.packing.toggle(&mut self.packed[end..], changed);
        let cache_misses = if self.slots.len() > 1 << 16 { 100 } else { 0 };
        spending.add(50 + cache_misses + 3 * words + cursor.state.len());
        self.find_last(cursor.id, step)
    }

    /// A step that stands for several actions.
    pub(super) fn run_of(&mut self, actions: &[u32]) -> u32 {
        self.runs.push(actions.iter().copied());
        RUN | (self.runs.len() as u32 - 1)
    }

    /// Looks up the words at the end of `packed`, and keeps them if they are new.
    #[inline]
    fn find_last(&mut self, parent: u32, step: u32) -> (u32, bool) {
        let id = self.len() as u32;
        let mut hasher = FxHasher::default();
        self.words(id).iter().for_each(|&word| hasher.write_u64(word ^ word >> 29));
        let hash = hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let mut place = self.home(hash);
        while self.slots[place] != 0 {
            let known = self.slots[place] as u32 - 1;
            if self.slots[place] >> 32 == hash && self.words(known) == self.words(id) {
                self.packed.truncate(id as usize * self.space.packing.words);
                return (known, false);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
        self.slots[place] = hash << 32 | u64::from(id + 1);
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
    pub(super) fn reroute(&mut self, id: u32, parent: u32, action: u32) {
        self.origins[id as usize] = (parent, action);
    }

    /// The actions that lead from the start to a state.
    pub(super) fn path_to(&self, mut id: u32) -> Vec<u32> {
        let mut path = Vec::new();
        while id != 0 {
            let (parent, step) = self.origins[id as usize];
            match step & RUN {
                0 => path.push(step),
                _ => path.extend(self.runs[(step ^ RUN) as usize].iter().rev()),
            }
            id = parent;
        }
        path.reverse();
        path
    }
}
