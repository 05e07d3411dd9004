//! Novelty (Lipovetzky and Geffner 2012): whether a state is the first of its class to have some
//! atom, or else the first to have some pair of atoms, or to take a fluent higher or lower than before.
//!
//! A class keeps a row for each atom that it has met: the union of the states in which it did. So a
//! pair costs a bit, and a state costs a few words for each atom that its parent lacked.

use pegplan_base::meter::Meter;
use rustc_hash::FxHashMap;

use crate::search::bits;
use crate::search::space::SearchState;
use crate::search::space::atoms::Atom;
use crate::search::space::values::small_estimate;
use crate::work;

/// A state that enters a class has all its pairs looked at if that takes at most so many words.
const MOST_WORDS_ON_ENTRY: usize = 4096;
/// No state has more looked at, since an action may change thousands of atoms at once.
const MOST_WORDS: usize = 1 << 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Novelty {
    NewAtom,
    NewPair,
    Nothing,
}

pub(crate) struct NoveltyTable {
    words: usize,
    atoms: usize,
    most_bytes: usize,
    /// Where each class begins in `places`.
    classes: FxHashMap<u64, usize>,
    /// For each class, the number of each atom's row or 0, and last that of the union of all.
    places: Vec<u32>,
    rows: Vec<u64>,
    /// For each class, the least and the most that each fluent has been.
    extremes: Vec<[f32; 2]>,
}

impl NoveltyTable {
    pub(crate) fn new(atoms: usize, most_bytes: usize) -> Self {
        let rows = bits::empty(atoms);
        Self {
            words: rows.len(),
            atoms,
            most_bytes,
            classes: FxHashMap::default(),
            places: Vec::new(),
            rows,
            extremes: Vec::new(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        4 * self.places.len()
            + 8 * (self.rows.len() + self.extremes.len())
            + 32 * self.classes.len()
    }

    /// Rates `state` and takes note of it. `is_entry` says that `parent` was of another class.
    pub(crate) fn rate(
        &mut self,
        class: u64,
        state: &impl SearchState,
        parent: &[u64],
        is_entry: bool,
        meter: &mut Meter,
    ) -> Novelty {
        // Forgetting only makes states look newer than they are.
        if self.bytes() > self.most_bytes {
            *self = Self::new(self.atoms, self.most_bytes);
        }
        let first = *self.classes.entry(class).or_insert(self.places.len());
        if first == self.places.len() {
            self.places.resize(first + self.atoms + 1, 0);
            meter.add(work::novelty_new_class(self.atoms));
        }
        let (has_new_extreme, state) =
            (self.has_new_extreme(first, state.values(), meter), state.atoms());
        let union = self.row(first + self.atoms, meter);
        let union = &mut self.rows[union..][..self.words];
        let has_new_atom = state.iter().zip(&*union).any(|(state, seen)| state & !seen != 0);
        bits::combine(union, state, |seen, state| seen | state);
        let takes_all = is_entry && bits::count(state) * self.words <= MOST_WORDS_ON_ENTRY;
        let known = if takes_all { 0 } else { u64::MAX };
        let mut has_new_pair = false;
        let fresh = bits::members_of(state, parent, |state, parent| state & !(parent & known));
        for atom in fresh.take(MOST_WORDS / self.words) {
            let row = self.row(first + atom as usize, meter);
            has_new_pair = has_new_pair || has_new_atom || {
                let mut unseen =
                    bits::members_of(state, &self.rows[row..], |state, seen| state & !seen);
                unseen.any(|other| other != atom && !self.has_met(first, other, atom))
            };
            bits::combine(&mut self.rows[row..], state, |seen, state| seen | state);
            meter.add(work::novelty_of_atom(self.words));
        }
        meter.add(work::novelty_of_state(self.words));
        match (has_new_atom, has_new_pair || has_new_extreme) {
            (true, _) => Novelty::NewAtom,
            (_, true) => Novelty::NewPair,
            _ => Novelty::Nothing,
        }
    }

    fn has_new_extreme(&mut self, first: usize, values: &[u64], meter: &mut Meter) -> bool {
        if values.is_empty() {
            return false;
        }
        let first = first / (self.atoms + 1) * values.len();
        self.extremes.resize(self.extremes.len().max(first + values.len()), [f32::MAX, f32::MIN]);
        meter.add(work::compare(values.len()) / 4);
        let values = self.extremes[first..].iter_mut().zip(values);
        values.fold(false, |is_new, (extremes, &word)| {
            let ([least, most], Some(value)) = (*extremes, small_estimate(word)) else {
                return is_new;
            };
            *extremes = [least.min(value as f32), most.max(value as f32)];
            is_new || *extremes != [least, most]
        })
    }

    /// Where the row of a place begins. Row 0 stays empty, and stands for those not yet made.
    fn row(&mut self, place: usize, meter: &mut Meter) -> usize {
        if self.places[place] == 0 {
            self.places[place] = (self.rows.len() / self.words) as u32;
            self.rows.resize(self.rows.len() + self.words, 0);
            meter.add(work::novelty_new_row(self.words));
        }
        self.places[place] as usize * self.words
    }

    fn has_met(&self, first: usize, atom: Atom, other: Atom) -> bool {
        bits::has(&self.rows[self.places[first + atom as usize] as usize * self.words..], other)
    }
}
