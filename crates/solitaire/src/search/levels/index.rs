//! Finds positions in a level in constant time.

use pegplan_base::Stop;
use pegplan_base::cpu::prefetch;
use pegplan_base::meter::Reservation;

use super::words::{Listed, Words, find, with_words};

/// A bucket holds one position or fewer on average, and hardly ever more than this.
const WINDOW: usize = 4;

/// Where each range of hashes begins in a level, which is sorted by them.
pub(super) struct LevelIndex<'a> {
    positions: &'a Words,
    /// One for each bucket, and one for the end.
    starts: Vec<u32>,
    _memory: Reservation,
}

impl<'a> LevelIndex<'a> {
    pub(super) fn new(positions: &'a Words, memory: Reservation) -> Result<Self, Stop> {
        u32::try_from(positions.len() + 2).map_err(|_| Stop::Incomplete)?;
        let mut starts = memory.filled(positions.len() + 2, 0)?;
        with_words!(positions, |list| for (done, &pegs) in (1..).zip(list) {
            starts[bucket(pegs, list) + 1] = done;
        });
        let mut done = 0;
        for start in &mut starts {
            done = done.max(*start);
            *start = done;
        }
        Ok(Self { positions, starts, _memory: memory })
    }

    /// Asks for the two cache lines that [`Self::find`] will read for each of `wanted`.
    #[inline(always)]
    pub(super) fn prefetch<W: Listed>(&self, wanted: &[(u32, W)]) {
        let list = W::list(self.positions);
        for &(_, pegs) in wanted {
            prefetch(self.starts.as_ptr().wrapping_add(bucket(pegs, list)));
        }
        for &(_, pegs) in wanted {
            prefetch(list.as_ptr().wrapping_add(self.starts[bucket(pegs, list)] as usize));
        }
    }

    /// Where `pegs` is, which must be in the level.
    pub(super) fn place(&self, pegs: u128) -> usize {
        match self.positions {
            Words::Narrow(_) => self.find(pegs as u64).1,
            Words::Wide(_) => self.find(pegs).1,
        }
    }

    /// Whether `pegs` is in the level and, if so, where. That is a coin toss, so it takes no branch.
    #[inline(always)]
    pub(super) fn find<W: Listed>(&self, pegs: W) -> (bool, usize) {
        let list = W::list(self.positions);
        let bucket = bucket(pegs, list);
        let (start, end) = (self.starts[bucket] as usize, self.starts[bucket + 1] as usize);
        match list[start..].first_chunk::<WINDOW>() {
            Some(window) if end - start <= WINDOW => {
                let mut matches = 0u32;
                for (place, &held) in window.iter().enumerate() {
                    matches |= u32::from(held == pegs) << place;
                }
                (matches != 0, start + matches.trailing_zeros() as usize)
            }
            _ => find(&list[start..end], pegs).map_or((false, 0), |at| (true, start + at)),
        }
    }
}

#[inline(always)]
fn bucket<W: Listed>(pegs: W, level: &[W]) -> usize {
    (((pegs.mixed() >> 32) * (level.len() as u64 + 1)) >> 32) as usize
}
