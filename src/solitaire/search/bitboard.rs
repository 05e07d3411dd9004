//! Jumps by shifts and masks, on one machine word where the board fits and on two where not.

use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use crate::solitaire::{Board, Jump, Position};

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
    board.shape().holes >> 64 == 0
}

/// One line direction of the board.
#[derive(Clone, Copy)]
struct Axis<W> {
    /// The distance in bits between neighbours.
    step: u32,
    /// The first hole of each two neighbours.
    pairs: W,
    /// The first hole of each three in a line.
    triples: W,
    /// Three holes in a line, from bit 0.
    pattern: W,
}

/// A board's geometry as masks.
#[derive(Clone)]
pub(crate) struct Bitboard<W> {
    axes: Vec<Axis<W>>,
    pub(crate) holes: W,
    pub(crate) corners: W,
    territories: Vec<W>,
}

/// Boards in one piece have four territories. Checking more would cost more than it prunes.
const MAX_TERRITORIES: usize = 4;

impl<W: Word> Bitboard<W> {
    pub(crate) fn new(board: &Board) -> Self {
        let shape = board.shape();
        let axis = |&(down, right): &(usize, usize)| {
            let ahead = |by: usize| -> W {
                let holes = board.holes().iter().copied();
                W::of(
                    holes
                        .filter(|hole| {
                            board
                                .hole_at(
                                    hole.row as usize + by * down,
                                    hole.column as usize + by * right,
                                )
                                .is_some()
                        })
                        .collect(),
                )
            };
            let (pairs, step) = (ahead(1), (down * shape.width + right) as u32);
            let triples = pairs & ahead(2);
            // An axis without a jump may have a step too long to shift by.
            (triples != W::ZERO).then(|| Axis {
                step,
                pairs,
                triples,
                pattern: W::of(Position(1 | 1 << step | 1 << (2 * step))),
            })
        };
        let mut territories = board.territories();
        territories.sort_by_key(|holes| std::cmp::Reverse(holes.len()));
        Self {
            axes: shape.grid.axes().iter().filter_map(axis).collect(),
            holes: W::of(Position(shape.holes)),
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
        for axis in &self.axes {
            let mut firsts = (pegs ^ pegs >> (2 * axis.step)) & pegs >> axis.step & axis.triples;
            while firsts != W::ZERO {
                let first = firsts.pop_lowest();
                visit(pegs ^ axis.pattern << first);
            }
        }
    }

    /// The number of sides on which a hole of `set` has no neighbour in `set`.
    #[inline(always)]
    pub(crate) fn perimeter(&self, set: W) -> u32 {
        self.axes
            .iter()
            .map(|axis| 2 * (set.count() - (set & set >> axis.step & axis.pairs).count()))
            .sum()
    }

    /// False if `pegs` cannot become `goal` because some territory has too few pegs left.
    #[inline(always)]
    pub(crate) fn can_supply(&self, pegs: W, goal: W) -> bool {
        self.territories.iter().all(|&holes| (pegs & holes).count() >= (goal & holes).count())
    }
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
