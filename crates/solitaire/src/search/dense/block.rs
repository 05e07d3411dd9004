//! A block: 256 positions that differ only in the block's holes, one bit each.

/// The number of holes that index a block's bits.
pub(super) const FREE_HOLES: usize = 8;
/// The most holes that follow from the class, and so the codes that a block can have.
pub(super) const DETERMINED_HOLES: usize = 4;
pub(super) const CODES: usize = 1 << DETERMINED_HOLES;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(super) struct Block(pub(super) [u64; 4]);

impl Block {
    pub(super) const EMPTY: Self = Self([0; 4]);
    pub(super) const FULL: Self = Self([!0; 4]);

    /// The indices in which bit `place` is set.
    pub(super) fn with_index_bit(place: usize) -> Self {
        let mut block = Self::EMPTY;
        (0..256).filter(|index| index >> place & 1 == 1).for_each(|index| block.insert(index));
        block
    }

    pub(super) fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub(super) fn contains(self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline(always)]
    pub(super) fn count(self) -> u32 {
        self.0[0].count_ones()
            + self.0[1].count_ones()
            + self.0[2].count_ones()
            + self.0[3].count_ones()
    }

    pub(super) fn indices(self) -> impl Iterator<Item = usize> {
        (0..if self.is_empty() { 0 } else { 256 }).filter(move |&index| self.contains(index))
    }
}

macro_rules! lane_by_lane {
    ($trait:ident, $method:ident, $operator:tt) => {
        impl std::ops::$trait for Block {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let (a, b) = (self.0, other.0);
                Self([a[0] $operator b[0], a[1] $operator b[1], a[2] $operator b[2], a[3] $operator b[3]])
            }
        }
    };
}
lane_by_lane!(BitAnd, bitand, &);
lane_by_lane!(BitOr, bitor, |);
lane_by_lane!(BitXor, bitxor, ^);

/// What a jump does within a block: it flips index bits whose values the mask has fixed, which
/// moves every position by the same distance.
#[derive(Clone)]
pub(super) struct Shift {
    /// The index bits that flip.
    pub(super) flipped: usize,
    /// The distance within a 64-bit lane: to the left, or if negative to the right.
    pub(super) distance: i32,
    /// For each code, the positions that the jump can arrive at.
    pub(super) arrivals: [Block; CODES],
}

impl Shift {
    #[inline(always)]
    pub(super) fn apply(&self, source: Block, code: usize) -> Block {
        let lane = |index: usize| {
            source.0[(index ^ self.flipped >> 6) % 4].rotate_left(self.distance as u32)
        };
        Block([lane(0), lane(1), lane(2), lane(3)]) & self.arrivals[code % CODES]
    }
}
