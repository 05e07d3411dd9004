//! A level of the opposite pass, as every child of a pass looks itself up in it.

use pegplan_base::Stop;
use pegplan_base::meter::Reservation;

use super::index::LevelIndex;
use super::level::Level;
use super::summary::Cheapest;
use super::words::Listed;
use crate::search::bitboard::Word;

const BUCKETS_PER_POSITION: usize = 4;

/// Where two halves make a solution: its moves, the position, and the hole of the peg that may go on.
pub(super) type Junction = (u8, u128, usize);

pub(super) struct Facing<'a> {
    /// For each range of hashes. It turns most children away, and fits the cache far better than
    /// the level does.
    least_waste: Vec<u8>,
    index: LevelIndex<'a>,
    level: &'a Level,
    _memory: Reservation,
}

impl<'a> Facing<'a> {
    pub(super) fn new(level: &'a Level, memory: Reservation) -> Result<Self, Stop> {
        let buckets = level.len() * BUCKETS_PER_POSITION + 1;
        let mut least_waste = memory.filled(buckets, u8::MAX)?;
        for index in 0..level.len() {
            let least = &mut least_waste[bucket(level.positions.get(index), buckets)];
            *least = level.waste(index).min(*least);
        }
        let index = LevelIndex::new(&level.positions, memory.beside())?;
        Ok(Self { least_waste, index, level, _memory: memory })
    }

    /// The best solution that `own` makes with the level's lines to `pegs`, if it has any. One with
    /// over `most_waste` may be missed.
    #[inline(always)]
    pub(super) fn join<W: Listed>(
        &self,
        pegs: W,
        own: Cheapest<W>,
        most_waste: i32,
    ) -> Option<Junction> {
        let least = self.least_waste[bucket(pegs, self.least_waste.len())];
        if i32::from(least) + i32::from(own.waste) > most_waste {
            return None;
        }
        let (true, place) = self.index.find(pegs) else { return None };
        let opposite = self.level.line::<W>(place);
        let shared = own.open & opposite.open;
        let hole = if shared == W::ZERO { own.open } else { shared }.bits().trailing_zeros();
        Some((own.moves + opposite.moves_after(own.open) - 1, pegs.bits(), hole as usize))
    }
}

#[inline(always)]
fn bucket(pegs: impl Word, buckets: usize) -> usize {
    ((u128::from(pegs.mixed()) * buckets as u128) >> 64) as usize
}
