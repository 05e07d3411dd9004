//! The pairs of atoms and the actions that a plan may pass, and so the states that it cannot.

use fixedbitset::FixedBitSet;
use pegplan_base::meter::Meter;

use super::atoms::Atom;
use crate::search::bits;
use crate::work;

/// For each atom, the set of those that may hold with it. It has itself if it may hold at all.
#[derive(Clone, PartialEq)]
pub(crate) struct PairTable {
    words: usize,
    rows: Vec<u64>,
}

impl PairTable {
    /// A table of `atoms` atoms, with all the pairs of `set`.
    pub(crate) fn of_all(atoms: usize, set: &[u64]) -> Self {
        let mut table = Self { words: set.len(), rows: vec![0; atoms * set.len()] };
        bits::members(set).for_each(|atom| table.row_mut(atom).copy_from_slice(set));
        table
    }

    #[inline]
    pub(crate) fn row(&self, atom: Atom) -> &[u64] {
        &self.rows[atom as usize * self.words..][..self.words]
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, atom: Atom) -> &mut [u64] {
        &mut self.rows[atom as usize * self.words..][..self.words]
    }

    pub(crate) fn intersect(&mut self, other: &Self) {
        bits::combine(&mut self.rows, &other.rows, |own, other| own & other);
    }

    /// Leaves in `set` what may hold with each of `atoms`, and says whether they all may.
    pub(crate) fn narrow(&self, set: &mut [u64], atoms: &[Atom]) -> bool {
        atoms.iter().for_each(|&atom| bits::combine(set, self.row(atom), |set, row| set & row));
        bits::has_all(set, atoms)
    }
}

/// No state on any plan has a pair that `pairs` lacks, and no plan takes an action that is not useful.
pub(crate) struct DeadEnds {
    pub(crate) pairs: PairTable,
    pub(crate) is_useful: FixedBitSet,
    /// The atoms that the table speaks of.
    pub(crate) basic: Vec<u64>,
    /// If not, it rules out only what cannot be reached, and a search need not ask.
    pub(crate) can_be_met: bool,
}

impl DeadEnds {
    /// Whether one of `atoms`, which hold in `state`, shows it to be a dead end.
    #[inline]
    pub(crate) fn has(
        &self,
        state: &[u64],
        atoms: impl Iterator<Item = Atom>,
        meter: &mut Meter,
    ) -> bool {
        self.can_be_met
            && atoms.filter(|&atom| bits::has(&self.basic, atom)).any(|atom| {
                meter.add(work::test_mutexes(state.len()));
                let words = state.iter().zip(&self.basic).zip(self.pairs.row(atom));
                words.fold(0, |clashes, ((state, basic), row)| clashes | state & basic & !row) != 0
            })
    }
}
