//! Jumps by shifts and masks, on one machine word where the board fits and on two where not.

use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use crate::lattice::Vector;
use crate::sorting::sorted_by_key;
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

/// The places of the set bits, lowest first.
pub(crate) fn set_bits(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || (bits != 0).then(|| bits.pop_lowest() as usize))
}

/// Triples of holes whose bits are equally far apart. Where the board has a bit for every cell of
/// its rectangle, these are all the triples along one axis.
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
    /// The number of axes along which there are jumps.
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
        let triples =
            by_offsets(board, &axes).into_iter().map(|([_, second, third], firsts)| Triples {
                firsts: W::from_bits(firsts),
                shifts: [second, third],
                pattern: W::from_bits(1 | 1 << second | 1 << third),
            });
        let pairs = by_offsets(board, &axes).into_iter();
        let mut territories = sorted_by_key(&board.territories(), |holes| !(holes.len() as u64));
        territories.truncate(MAX_TERRITORIES);
        Self {
            triples: triples.collect(),
            pairs: pairs.map(|([_, shift], firsts)| (shift, W::from_bits(firsts))).collect(),
            axes: axes.len() as u32,
            holes: W::from_bits(board.full().0),
            corners: W::from_bits(board.corners().0),
            territories: territories.into_iter().map(|holes| W::from_bits(holes.0)).collect(),
        }
    }

    /// Calls `visit` with each position one jump after `pegs`.
    ///
    /// The holes of a triple allow a jump, one way or the other, when the middle has a peg and the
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

/// Groups the runs of `N` holes along `axes` by how far their bits are from the first's. Each group
/// is those distances and the first holes.
fn by_offsets<const N: usize>(board: &Board, axes: &[Vector]) -> Vec<([u32; N], u128)> {
    let mut groups: Vec<([u32; N], u128)> = Vec::new();
    for &axis in axes {
        for holes in board.shape().runs(axis).map(|ranks| ranks.map(|rank| board.holes()[rank])) {
            if holes.iter().any(|&hole| board.fixed().contains(hole)) {
                continue;
            }
            let offsets = holes.map(|hole| u32::from(hole.cell - holes[0].cell));
            match groups.binary_search_by_key(&offsets, |group| group.0) {
                Ok(place) => groups[place].1 |= holes[0].bit(),
                Err(place) => groups.insert(place, (offsets, holes[0].bit())),
            }
        }
    }
    groups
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
