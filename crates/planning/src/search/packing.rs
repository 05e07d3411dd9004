//! Packs states: a group of facts of which at most one holds takes only the bits to say which.
//!
//! Each fact has a code, and a packed state is the exclusive or of the codes of its facts. So a
//! successor is packed by changing its parent's words for the few facts that differ.

use std::cmp::Reverse;

use pegplan_base::lists::Lists;

use super::atoms::{Atom, Atoms};
use super::bits;
use crate::{FactId, Task};

/// A smaller group saves too little to pay for reading its field.
const SMALLEST_GROUP: usize = 3;

pub(super) struct Packing {
    pub(super) words: usize,
    /// For each atom, a word and its bits there. Negations and derived facts have none.
    codes: Vec<(u32, u64)>,
    /// The facts that have a bit to themselves. They come first.
    singles: Vec<FactId>,
    /// The word and the shift of each group's field, which counts its facts from 1.
    fields: Vec<(u32, u32)>,
    groups: Lists<FactId>,
    all_false: Vec<u64>,
}

fn width(facts: usize) -> u32 {
    facts.ilog2() + 1
}

impl Packing {
    pub(super) fn new(task: &Task, atoms: &Atoms) -> Self {
        let mut is_placed: Vec<bool> =
            task.facts().map(|fact| task.rules.is_derived(fact)).collect();
        let mut by_size: Vec<_> = task.groups.iter().map(|group| &group.facts).collect();
        by_size.sort_by_key(|facts| Reverse(facts.len()));
        let mut groups = Lists::default();
        for facts in by_size {
            let left: Vec<_> =
                facts.iter().copied().filter(|fact| !is_placed[fact.index()]).collect();
            if left.len() >= SMALLEST_GROUP {
                left.iter().for_each(|fact| is_placed[fact.index()] = true);
                groups.push(left);
            }
        }
        let singles: Vec<_> = task.facts().filter(|fact| !is_placed[fact.index()]).collect();
        let mut codes = vec![(0, 0); atoms.len()];
        for (fact, bit) in singles.iter().zip(0..) {
            codes[fact.index()] = (bit / 64, 1 << (bit % 64));
        }
        let (mut word, mut shift) = (singles.len() as u32 / 64, singles.len() as u32 % 64);
        let mut fields = Vec::new();
        for facts in groups.iter() {
            if shift + width(facts.len()) > 64 {
                (word, shift) = (word + 1, 0);
            }
            fields.push((word, shift));
            for (fact, value) in facts.iter().zip(1_u64..) {
                codes[fact.index()] = (word, value << shift);
            }
            shift += width(facts.len());
        }
        let words = (word as usize + usize::from(shift > 0)).max(1);
        let all_false = atoms.such_that(|condition| !condition.value());
        Self { words, codes, singles, fields, groups, all_false }
    }

    /// Adds or takes away each of `atoms`.
    #[inline]
    pub(super) fn toggle(&self, packed: &mut [u64], atoms: impl Iterator<Item = Atom>) {
        for atom in atoms {
            let (word, code) = self.codes[atom as usize];
            packed[word as usize] ^= code;
        }
    }

    /// Fills `state` but for its derived atoms, and returns the work that it took.
    pub(super) fn unpack(&self, packed: &[u64], atoms: &Atoms, state: &mut [u64]) -> usize {
        state.copy_from_slice(&self.all_false);
        let mut work = 60 + 5 * self.fields.len();
        for &fact in bits::members(packed).map_while(|bit| self.singles.get(bit as usize)) {
            atoms.set(state, fact.into());
            work += 3;
        }
        for (&(word, shift), facts) in self.fields.iter().zip(self.groups.iter()) {
            let value = packed[word as usize] >> shift & ((1 << width(facts.len())) - 1);
            if value > 0 {
                atoms.set(state, facts[value as usize - 1].into());
            }
        }
        work
    }
}
