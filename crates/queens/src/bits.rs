//! Sets of rows, columns and diagonals, a bit each, so that those of a huge board stay in cache.

use super::Square;

#[derive(Clone, Debug)]
pub(super) struct Bits(Vec<u64>);

impl Bits {
    /// An empty set with room for `0..size`.
    pub(super) fn new(size: usize) -> Self {
        Self(vec![0; size.div_ceil(64)])
    }

    #[inline]
    pub(super) fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, value: bool) {
        let word = &mut self.0[index / 64];
        *word = *word & !(1 << (index % 64)) | u64::from(value) << (index % 64);
    }
}

/// The diagonals that are taken, numbered as by [`Square::diagonals`].
#[derive(Clone, Debug)]
pub(super) struct Diagonals {
    n: u32,
    taken: Bits,
}

impl Diagonals {
    pub(super) fn new(n: u32) -> Self {
        Self { n, taken: Bits::new(4 * n as usize) }
    }

    #[inline]
    pub(super) fn cross(&self, square: Square) -> bool {
        let [falling, rising] = square.diagonals(self.n);
        self.taken.contains(falling) | self.taken.contains(rising)
    }

    /// Takes or frees both diagonals of `square`.
    #[inline]
    pub(super) fn set(&mut self, square: Square, taken: bool) {
        square.diagonals(self.n).into_iter().for_each(|diagonal| self.taken.set(diagonal, taken));
    }

    pub(super) fn exclude(&mut self, diagonal: usize) {
        self.taken.set(diagonal, true);
    }
}
