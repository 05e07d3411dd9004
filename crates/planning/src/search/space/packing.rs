//! Packs states: each of the task's finite-domain variables takes only the bits to say its value.
//!
//! Each fact has a code, and a packed state is the exclusive or of the codes of its facts. So a
//! successor is packed by changing its parent's words for the few facts that differ.

use pegplan_base::lists::Lists;

use super::atoms::{Atom, Atoms};
use crate::search::bits;
use crate::task::{Condition, FactId, Task};
use crate::work;

pub(super) struct Packing {
    pub(super) words: usize,
    /// For each atom, a word and its bits there. Negations and derived facts have none.
    codes: Vec<(u32, u64)>,
    /// The facts that are variables by themselves, and take a bit each. They come first.
    singles: Vec<FactId>,
    /// The word and the shift of each other variable's field, and its facts.
    fields: Vec<(u32, u32)>,
    domains: Lists<FactId>,
    all_false: Vec<u64>,
    /// The atoms of the comparisons, which unpacking leaves as they are.
    compared: Vec<u64>,
}

fn width(facts: usize) -> u32 {
    facts.ilog2() + 1
}

impl Packing {
    pub(super) fn new(task: &Task, atoms: &Atoms) -> Self {
        let mut codes = vec![(0, 0); atoms.len()];
        let (mut singles, mut fields, mut domains) = (Vec::new(), Vec::new(), Lists::default());
        let (mut word, mut shift) = (0, 0);
        for facts in task.variables().domains().filter(|facts| !task.is_derived(facts[0])) {
            if shift + width(facts.len()) > 64 {
                (word, shift) = (word + 1, 0);
            }
            for (fact, value) in facts.iter().zip(1_u64..) {
                codes[fact.index()] = (word, value << shift);
            }
            if let &[fact] = facts {
                singles.push(fact);
            } else {
                fields.push((word, shift));
                domains.push(facts.iter().copied());
            }
            shift += width(facts.len());
        }
        let is_compared = |is: Condition| task.numbers.comparison(is.fact()).is_some();
        let all_false = atoms.such_that(|is| !is.value() && !is_compared(is));
        let compared = atoms.such_that(is_compared);
        Self { words: word as usize + 1, codes, singles, fields, domains, all_false, compared }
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
        let words = state.iter_mut().zip(&self.compared).zip(&self.all_false);
        words.for_each(|((word, compared), all_false)| *word = *word & compared | all_false);
        let mut true_bits = 0;
        for &fact in bits::members(packed).map_while(|bit| self.singles.get(bit as usize)) {
            atoms.set(state, fact.into());
            true_bits += 1;
        }
        for (&(word, shift), facts) in self.fields.iter().zip(self.domains.iter()) {
            let value = packed[word as usize] >> shift & ((1 << width(facts.len())) - 1);
            if value > 0 {
                atoms.set(state, facts[value as usize - 1].into());
            }
        }
        work::unpack_state(self.fields.len(), true_bits)
    }
}
