//! Jumps by shifts and masks, on one machine word where the board fits and on two where not.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use crate::{Board, Jump, Position};

/// An unsigned integer that holds a position.
pub(crate) trait Word:
    Copy
    + Ord
    + Hash
    + Default
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const ZERO: Self;
    fn of(position: Position) -> Self;
    fn position(self) -> Position;
    fn from_bits(bits: u128) -> Self;
    fn bits(self) -> u128;
    fn count(self) -> u32;
    /// Clears the lowest set bit and returns its index.
    fn pop_lowest(&mut self) -> u32;
    /// A hash whose high bits are the well mixed ones.
    fn mixed(self) -> u64;
}

macro_rules! word {
    ($type:ty) => {
        impl Word for $type {
            const ZERO: Self = 0;
            #[inline(always)]
            fn of(position: Position) -> Self {
                position.0 as Self
            }
            #[inline(always)]
            fn position(self) -> Position {
                Position(self as u128)
            }
            #[inline(always)]
            fn from_bits(bits: u128) -> Self {
                bits as Self
            }
            #[inline(always)]
            fn bits(self) -> u128 {
                self as u128
            }
            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }
            #[inline(always)]
            fn pop_lowest(&mut self) -> u32 {
                let index = self.trailing_zeros();
                *self &= *self - 1;
                index
            }
            #[inline(always)]
            fn mixed(self) -> u64 {
                const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
                let high = ((self as u128 >> 64) as u64).wrapping_mul(GOLDEN).rotate_left(29);
                (self as u64 ^ high).wrapping_mul(GOLDEN)
            }
        }
    };
}
word!(u64);
word!(u128);

/// Whether `board` fits a 64-bit word.
pub(crate) fn fits_u64(board: &Board) -> bool {
    board.full().0 >> 64 == 0
}

/// Lines of three holes whose bits are equally far apart. Where the board has a bit for every cell
/// of its rectangle, these are all the lines in one direction.
#[derive(Clone, Copy)]
struct Triples<W> {
    /// The first hole of each.
    firsts: W,
    /// The distances in bits to the second hole and to the third.
    shifts: [u32; 2],
    /// The three holes, from bit 0.
    pattern: W,
}

/// A board's geometry as masks.
#[derive(Clone)]
pub(crate) struct Bitboard<W> {
    triples: Vec<Triples<W>>,
    /// Neighbours, as the distance in bits and the first hole of each two that are so far apart.
    pairs: Vec<(u32, W)>,
    /// The number of directions of line in which there are jumps.
    axes: u32,
    pub(crate) holes: W,
    pub(crate) corners: W,
    territories: Vec<W>,
}

/// Boards in one piece have four territories. Checking more would cost more than it prunes.
const MAX_TERRITORIES: usize = 4;

impl<W: Word> Bitboard<W> {
    pub(crate) fn new(board: &Board) -> Self {
        let shape = board.shape();
        let mut axes = shape.lattice.axes().to_vec();
        axes.retain(|&axis| shape.runs::<3>(axis).next().is_some());
        let triples = by_offsets(board, axes.iter().flat_map(|&axis| shape.runs(axis)));
        let triples = triples.map(|([_, second, third], firsts)| Triples {
            firsts,
            shifts: [second, third],
            pattern: W::from_bits(1 | 1 << second | 1 << third),
        });
        let pairs = by_offsets(board, axes.iter().flat_map(|&axis| shape.runs(axis)));
        let mut territories = board.territories();
        territories.sort_by_key(|holes| std::cmp::Reverse(holes.len()));
        Self {
            triples: triples.collect(),
            pairs: pairs.map(|([_, shift], firsts)| (shift, firsts)).collect(),
            axes: axes.len() as u32,
            holes: W::of(board.full()),
            corners: W::of(board.corners()),
            territories: territories.into_iter().take(MAX_TERRITORIES).map(W::of).collect(),
        }
    }

    /// Calls `visit` with each position one jump after `pegs`.
    ///
    /// Three holes in a line allow a jump, one way or the other, when the middle has a peg and the
    /// ends differ; either way the jump flips all three.
    #[inline(always)]
    pub(crate) fn for_each_child(&self, pegs: W, mut visit: impl FnMut(W)) {
        for &Triples { firsts, shifts: [second, third], pattern } in &self.triples {
            let mut open = (pegs ^ pegs >> third) & pegs >> second & firsts;
            while open != W::ZERO {
                let first = open.pop_lowest();
                visit(pegs ^ pattern << first);
            }
        }
    }

    /// The number of sides on which a hole of `set` has no neighbour in `set`.
    #[inline(always)]
    pub(crate) fn perimeter(&self, set: W) -> u32 {
        let inner = self.pairs.iter().map(|&(shift, firsts)| (set & set >> shift & firsts).count());
        2 * (self.axes * set.count() - inner.sum::<u32>())
    }

    /// False if `pegs` cannot become `goal` because some territory has too few pegs left.
    #[inline(always)]
    pub(crate) fn can_supply(&self, pegs: W, goal: W) -> bool {
        self.territories.iter().all(|&holes| (pegs & holes).count() >= (goal & holes).count())
    }
}

/// Groups `runs` of holes, given by rank, by how far their bits are from the first's. Each group is
/// those distances and the first holes.
fn by_offsets<W: Word, const N: usize>(
    board: &Board,
    runs: impl Iterator<Item = [usize; N]>,
) -> impl Iterator<Item = ([u32; N], W)> {
    let mut groups = BTreeMap::new();
    for holes in runs.map(|ranks| ranks.map(|rank| board.holes()[rank])) {
        let offsets = holes.map(|hole| u32::from(hole.cell - holes[0].cell));
        *groups.entry(offsets).or_insert(0) |= holes[0].bit();
    }
    groups.into_iter().map(|(offsets, firsts)| (offsets, W::from_bits(firsts)))
}

/// The jumps that lead through `line`, in which each position is one jump after the one before.
pub(crate) fn jumps_along(board: &Board, line: &[Position]) -> Vec<Jump> {
    let between = |pair: &[Position]| {
        let leads_there =
            |jump: &&Jump| jump.is_legal_in(pair[0]) && pair[0].toggled(**jump) == pair[1];
        *board.jumps().iter().find(leads_there).expect("neighbours in a line are one jump apart")
    };
    line.windows(2).map(between).collect()
}
