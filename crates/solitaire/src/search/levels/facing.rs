//! A level of the opposite pass, as every child of a pass looks itself up in it.

use pegplan_base::Stop;
use pegplan_base::meter::Reservation;

use super::Levels;
use super::index::LevelIndex;
use super::level::Level;
use super::waste::Cheapest;
use crate::search::bitboard::Word;

const BUCKETS_PER_POSITION: usize = 4;

pub(super) struct Facing<'a, W: Word> {
    /// For each range of hashes. It turns most children away, and fits the cache far better than
    /// the level does.
    least_waste: Vec<u8>,
    index: LevelIndex<'a, W>,
    lines: &'a [Cheapest<W>],
    _memory: Reservation,
}

impl<'a, W: Word> Facing<'a, W> {
    /// There is no `level` where the opposite pass did not get so far.
    pub(super) fn new(
        levels: &Levels<W>,
        level: Option<&'a Level<W, Cheapest<W>>>,
    ) -> Result<Self, Stop> {
        let (positions, lines) = level.map_or((&[][..], &[][..]), |it| (&it.positions, &it.values));
        let (memory, buckets) =
            (levels.memory.beside(), positions.len() * BUCKETS_PER_POSITION + 1);
        let mut least_waste = memory.filled(buckets, u8::MAX)?;
        for (&pegs, line) in positions.iter().zip(lines) {
            let least = &mut least_waste[bucket(pegs, buckets)];
            *least = line.waste.min(*least);
        }
        let index = LevelIndex::new(positions, memory.beside())?;
        Ok(Self { least_waste, index, lines, _memory: memory })
    }

    /// The lines to `pegs`, if it is in the level. Those with over `most_waste` may be missed.
    #[inline(always)]
    pub(super) fn line(&self, pegs: W, most_waste: i32) -> Option<Cheapest<W>> {
        if i32::from(self.least_waste[bucket(pegs, self.least_waste.len())]) > most_waste {
            return None;
        }
        let (is_held, place) = self.index.find(pegs);
        is_held.then(|| self.lines[place])
    }
}

#[inline(always)]
fn bucket(pegs: impl Word, buckets: usize) -> usize {
    ((u128::from(pegs.mixed()) * buckets as u128) >> 64) as usize
}
