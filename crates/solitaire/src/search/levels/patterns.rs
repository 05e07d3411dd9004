//! Finds which of many patterns a position matches, with one look-up for each of its bytes.

use crate::search::bitboard::Word;

/// A list of patterns, each of holes that must be full and holes that must be empty.
#[derive(Clone)]
pub(super) struct Patterns {
    bytes: usize,
    /// For each 64 patterns, each byte and each value of it, the patterns that the value allows.
    tables: Vec<[u64; 256]>,
}

impl Patterns {
    /// `patterns` are (full, empty), on a board of `holes` holes.
    pub(super) fn new(holes: usize, patterns: &[(u128, u128)]) -> Self {
        let bytes = holes.div_ceil(8);
        let table = |(group, byte): (&[(u128, u128)], usize)| {
            let mut allowed = [u64::MAX >> (64 - group.len()); 256];
            for bit in 0..8 {
                let (mut needs_peg, mut needs_none) = (0, 0);
                for (index, (full, empty)) in group.iter().enumerate() {
                    needs_peg |= ((full >> (8 * byte + bit)) as u64 & 1) << index;
                    needs_none |= ((empty >> (8 * byte + bit)) as u64 & 1) << index;
                }
                for value in 0..1 << bit {
                    allowed[value | 1 << bit] = allowed[value] & !needs_none;
                    allowed[value] &= !needs_peg;
                }
            }
            allowed
        };
        let tables = itertools::iproduct!(patterns.chunks(64), 0..bytes).map(table).collect();
        Self { bytes, tables }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.tables[..])
    }

    /// A bit for each of the first 64 patterns that `pegs` matches.
    #[inline(always)]
    pub(super) fn first_matches(&self, pegs: impl Word) -> u64 {
        self.tables.get(..self.bytes).map_or(0, |tables| matches(tables, pegs))
    }

    /// Calls `visit` with the index of each pattern that `pegs` matches.
    #[inline(always)]
    pub(super) fn for_each_match(&self, pegs: impl Word, mut visit: impl FnMut(usize)) {
        let (mut rest, mut first) = (&self.tables[..], 0);
        while let Some((tables, later)) = rest.split_at_checked(self.bytes) {
            let mut matched = matches(tables, pegs);
            while matched != 0 {
                visit(first + matched.trailing_zeros() as usize);
                matched &= matched - 1;
            }
            (rest, first) = (later, first + 64);
        }
    }
}

#[inline(always)]
fn matches(tables: &[[u64; 256]], mut pegs: impl Word) -> u64 {
    let mut matched = u64::MAX;
    for table in tables {
        matched &= table[usize::from(pegs.bits() as u8)];
        pegs = pegs >> 8;
    }
    matched
}
