//! Finds positions in a level in constant time.

use pegplan_base::Stop;
use pegplan_base::cpu::prefetch;
use pegplan_base::meter::Reservation;

use super::level::find;
use crate::search::bitboard::Word;

/// A bucket holds one position or fewer on average, and hardly ever more than this.
const WINDOW: usize = 4;

/// Where each range of hashes begins in a level, which is sorted by them.
pub(super) struct LevelIndex<'a, W> {
    positions: &'a [W],
    /// One for each bucket, and one for the end.
    starts: Vec<u32>,
    _memory: Reservation,
}

impl<'a, W: Word> LevelIndex<'a, W> {
    pub(super) fn new(positions: &'a [W], memory: Reservation) -> Result<Self, Stop> {
        u32::try_from(positions.len() + 2).map_err(|_| Stop::Incomplete)?;
        let starts = memory.filled(positions.len() + 2, 0)?;
        let mut index = Self { positions, starts, _memory: memory };
        for (done, &pegs) in (1..).zip(positions) {
            let bucket = index.bucket(pegs);
            index.starts[bucket + 1] = done;
        }
        let mut done = 0;
        for start in &mut index.starts {
            done = done.max(*start);
            *start = done;
        }
        Ok(index)
    }

    #[inline(always)]
    fn bucket(&self, pegs: W) -> usize {
        (((pegs.mixed() >> 32) * (self.positions.len() as u64 + 1)) >> 32) as usize
    }

    /// Asks for the two cache lines that [`Self::find`] will read for each of `wanted`.
    #[inline(always)]
    pub(super) fn prefetch(&self, wanted: impl Iterator<Item = W> + Clone) {
        for pegs in wanted.clone() {
            prefetch(self.starts.as_ptr().wrapping_add(self.bucket(pegs)));
        }
        for pegs in wanted {
            prefetch(self.positions.as_ptr().wrapping_add(self.starts[self.bucket(pegs)] as usize));
        }
    }

    /// Whether `pegs` is in the level and, if so, where. That is a coin toss, so it takes no branch.
    #[inline(always)]
    pub(super) fn find(&self, pegs: W) -> (bool, usize) {
        let bucket = self.bucket(pegs);
        let (start, end) = (self.starts[bucket] as usize, self.starts[bucket + 1] as usize);
        match self.positions[start..].first_chunk::<WINDOW>() {
            Some(window) if end - start <= WINDOW => {
                let mut matches = 0u32;
                for (place, &held) in window.iter().enumerate() {
                    matches |= u32::from(held == pegs) << place;
                }
                (matches != 0, start + matches.trailing_zeros() as usize)
            }
            _ => {
                find(&self.positions[start..end], pegs).map_or((false, 0), |at| (true, start + at))
            }
        }
    }
}
