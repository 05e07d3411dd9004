//! What can be counted by levels: the reachable positions, and the solutions.

use pegplan_base::Stop;
use pegplan_base::meter::Reservation;

use super::Levels;
use super::index::LevelIndex;
use super::level::{Level, map_chunks, map_chunks_with};
use super::mirrors::HoleMap;
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use crate::Position;
use crate::search::bitboard::Word;
use crate::search::count::{Counts, MarkReachable, Solutions};

/// Levels that stand for this many positions with each of theirs count sooner than the sweep does.
const FOLDS_THAT_BEAT_THE_SWEEP: usize = 8;

/// A level, with the lines to each of its positions. `u128::MAX` stands for that many or more.
struct Tally<W> {
    level: Level<W>,
    lines: Vec<u128>,
    _memory: Reservation,
}

impl<W: Word> Levels<'_, W> {
    /// Counts all that the start leads to, unless that is over `most` positions.
    pub(crate) fn census(&self, most: u64) -> Result<Option<Counts>, Stop> {
        let mut by_pegs = vec![0; self.problem.start.len() + 1];
        let mut count = |level: &Level<W>| {
            by_pegs[level.positions[0].count() as usize] = self.positions(level)?;
            Ok(())
        };
        let Some(last) = self.descend(most, |level| count(&level))? else { return Ok(None) };
        count(&last)?;
        let holes = self.problem.board.holes().iter().copied();
        let finishes = holes.filter(|hole| last.get(self.least(Position(hole.bit()))).is_some());
        Ok(Some(Counts::new(by_pegs, finishes.collect())))
    }

    /// Counts the solutions, which leave `pegs` pegs, unless that takes over `most` positions.
    pub(crate) fn solutions(&self, pegs: usize, most: u64) -> Result<Option<Solutions>, Stop> {
        let Some(winning) = self.winning(pegs, most)? else { return Ok(None) };
        let mut winning = winning.into_iter();
        let Some(start) = winning.next() else { return Ok(Some(Solutions::NONE)) };
        self.count_lines(FromStart, start, pegs, |_| Ok(winning.next()))
    }

    /// The same, given the reachable `ends` and all else that is reachable. `most` holds only where
    /// the sweep would be quicker.
    pub(crate) fn solutions_within(
        &self,
        ends: &[Position],
        mark_reachable: MarkReachable,
        most: u64,
    ) -> Result<Option<Solutions>, Stop> {
        let Some(pegs) = ends.first().map(|end| end.len()) else {
            return Ok(Some(Solutions::NONE));
        };
        let folds = self.mirrors.order() << usize::from(self.mirrors.reversal.is_some());
        let mut left = if folds < FOLDS_THAT_BEAT_THE_SWEEP { most } else { u64::MAX };
        let marks = self.packed_marks(mark_reachable);
        self.count_lines(FromEnds, self.level_of(ends)?, pegs, |level| {
            left = left.saturating_sub(level.len() as u64);
            (left > 0).then(|| self.children(level, FromEnds, Some(&marks))).transpose()
        })
    }

    pub(super) fn level_of(&self, positions: &[Position]) -> Result<Level<W>, Stop> {
        let least = positions.iter().map(|&position| self.least(position));
        Level::of(least.collect(), (), self.memory.beside())
    }

    /// `mark`, for the positions of a level.
    pub(super) fn packed_marks(&self, mark: MarkReachable) -> impl Fn(&[W]) -> Vec<bool> + Sync {
        let cells = HoleMap::new(&self.board, u128::of);
        move |part| mark(&part.iter().map(|&pegs| cells.apply(pegs).position()).collect::<Vec<_>>())
    }

    /// Counts along the winning levels from `origin`, each of which `next` makes of the last or
    /// gives up on. A game that reads the same from both ends needs only half of them.
    fn count_lines(
        &self,
        direction: SearchDirection,
        origin: Level<W>,
        pegs: usize,
        mut next: impl FnMut(&Level<W>) -> Result<Option<Level<W>>, Stop>,
    ) -> Result<Option<Solutions>, Stop> {
        let length = self.problem.start.len() - pegs;
        let steps = if self.mirrors.reversal.is_some() { length.div_ceil(2) } else { length };
        let (mut sizes, memory) = (vec![self.positions(&origin)?], self.memory.beside());
        let mut last =
            Tally { lines: memory.filled(origin.len(), 1)?, level: origin, _memory: memory };
        let mut before = None;
        for done in 0..steps {
            self.budget.progress("counting solutions", done as u64, steps as u64);
            drop(before.take());
            let Some(level) = next(&last.level)? else { return Ok(None) };
            sizes.push(self.positions(&level)?);
            let tally = self.tally(level, direction, &last)?;
            before = Some(std::mem::replace(&mut last, tally));
        }
        // The lines onward from a position are those to its reverse, where they are not yet counted.
        let facing = before.as_ref().filter(|_| length % 2 == 1).unwrap_or(&last);
        let index = LevelIndex::new(&facing.level.positions, self.memory.beside())?;
        let onward = |pegs| match steps < length {
            true => facing.lines[index.find(self.reverse(pegs)).1],
            false => 1,
        };
        let through = last.level.positions.iter().zip(&last.lines).map(|(&pegs, lines)| {
            lines
                .saturating_mul(onward(pegs))
                .saturating_mul(self.mirrors.positions(&[pegs]).into())
        });
        Ok(Some(Solutions {
            winning: sizes.iter().chain(&sizes[..length - steps]).sum(),
            lines: through.fold(0, u128::saturating_add),
        }))
    }

    /// Adds up the lines to the parents of each position of `level`.
    fn tally(
        &self,
        level: Level<W>,
        direction: SearchDirection,
        parents: &Tally<W>,
    ) -> Result<Tally<W>, Stop> {
        let memory = self.memory.beside();
        let index = LevelIndex::new(&parents.level.positions, memory.beside())?;
        let mut lines = memory.filled(level.len(), 0u128)?;
        map_chunks_with(&level.positions, &mut lines, self.budget, |part, sums| {
            for (own, parent) in self.links(part, direction.opposite(), &index) {
                sums[own as usize] =
                    sums[own as usize].saturating_add(parents.lines[parent as usize]);
            }
        })?;
        Ok(Tally { level, lines, _memory: memory })
    }

    fn positions(&self, level: &Level<W>) -> Result<u64, Stop> {
        let parts = map_chunks(&level.positions, self.budget, |part| self.mirrors.positions(part))?;
        Ok(parts.into_iter().sum())
    }
}
