//! What can be counted by levels: the reachable positions, the solutions, and the chance that
//! random play wins.

use std::sync::atomic::{AtomicU64, Ordering};

use pegplan_base::Stop;
use pegplan_base::meter::Reservation;

use super::Levels;
use super::index::LevelIndex;
use super::level::{Level, fill_parts, for_each_part};
use super::mirrors::HoleMap;
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use super::words::Words;
use crate::Position;
use crate::search::findings::{Counts, MarkReachable, Odds, Solutions};

/// Levels that stand for this many positions with each of theirs count sooner than the dense search
/// does.
const FOLDS_THAT_BEAT_THE_TABLE: usize = 8;

/// A level, with a sum over the lines to each of its positions.
struct Tally<T> {
    level: Level,
    sums: Vec<T>,
    _memory: Reservation,
}

/// Makes a level of the one before, or gives up.
type NextLevel<'a> = &'a mut dyn FnMut(&Level) -> Result<Option<Level>, Stop>;

impl Levels<'_> {
    /// Counts all that the start leads to, unless that is over `most` positions.
    pub(crate) fn census(&self, most: u64) -> Result<Option<Counts>, Stop> {
        let mut by_pegs = vec![0; self.problem.start.len() + 1];
        let mut count = |level: &Level| {
            by_pegs[level.positions.get(0).count_ones() as usize] = self.positions(level)?;
            Ok(())
        };
        let Some(last) = self.descend(0, most, &mut |level| count(&level))? else {
            return Ok(None);
        };
        count(&last)?;
        let holes = self.problem.board.holes().iter().copied();
        let finishes =
            holes.filter(|hole| last.positions.find(self.least(Position(hole.bit()))).is_some());
        Ok(Some(Counts { by_pegs, finishes: finishes.collect(), solutions: None }))
    }

    /// Counts the solutions, which leave `pegs` pegs, unless that takes over `most` positions.
    pub(crate) fn solutions(&self, pegs: usize, most: u64) -> Result<Option<Solutions>, Stop> {
        let Some(winning) = self.winning(pegs, most)? else { return Ok(None) };
        let mut winning = winning.into_iter();
        let Some(start) = winning.next() else { return Ok(Some(Solutions::NONE)) };
        self.count_lines(FromStart, start, pegs, &mut |_| Ok(winning.next()))
    }

    /// The same, given the reachable `ends` and all else that is reachable. `most` holds only where
    /// the dense search would be quicker.
    pub(crate) fn solutions_within(
        &self,
        ends: &[Position],
        mark_reachable: MarkReachable,
        most: u64,
    ) -> Result<Option<Solutions>, Stop> {
        let Some(pegs) = ends.first().map(|end| end.len()) else {
            return Ok(Some(Solutions::NONE));
        };
        let folds = self.mirrors.order() << usize::from(self.reversal.is_some());
        let mut left = if folds < FOLDS_THAT_BEAT_THE_TABLE { most } else { u64::MAX };
        let marks = self.packed_marks(mark_reachable);
        self.count_lines(FromEnds, self.level_of(&mut ends.iter().copied())?, pegs, &mut |level| {
            left = left.saturating_sub(level.len() as u64);
            (left > 0).then(|| self.children(level, FromEnds, Some(&marks))).transpose()
        })
    }

    /// `mark`, for the positions of a level.
    fn packed_marks(&self, mark: MarkReachable) -> impl Fn(&Words) -> Vec<bool> + Sync {
        let cells = HoleMap::new(&self.board, &|peg| peg.0);
        move |part| mark(&part.iter().map(|pegs| Position(cells.apply(pegs))).collect::<Vec<_>>())
    }

    /// Counts along the winning levels from `origin`, each of which `next` makes of the last or
    /// gives up on. A game that reads the same from both ends needs only half of them.
    fn count_lines(
        &self,
        direction: SearchDirection,
        origin: Level,
        pegs: usize,
        next: NextLevel,
    ) -> Result<Option<Solutions>, Stop> {
        let length = self.problem.start.len() - pegs;
        let steps = if self.reversal.is_some() { length.div_ceil(2) } else { length };
        let mut sizes = vec![self.positions(&origin)?];
        let (mut last, mut before) = (self.uniform(origin, 1u128)?, None);
        for done in 0..steps {
            self.budget.progress("counting solutions", done as u64, steps as u64);
            drop(before.take());
            let Some(level) = next(&last.level)? else { return Ok(None) };
            sizes.push(self.positions(&level)?);
            let tally = self.tally(level, direction.opposite(), &last, u128::saturating_add)?;
            before = Some(std::mem::replace(&mut last, tally));
        }
        // The lines onward from a position are those to its reverse, where they are not yet counted.
        let facing = before.as_ref().filter(|_| length % 2 == 1).unwrap_or(&last);
        let index = LevelIndex::new(&facing.level.positions, self.memory.beside())?;
        let mut lines = 0u128;
        for (pegs, sum) in last.level.positions.iter().zip(&last.sums) {
            let onward =
                if steps < length { facing.sums[index.place(self.reverse(pegs))] } else { 1 };
            let through =
                sum.saturating_mul(onward).saturating_mul(self.mirrors.orbit_size(pegs).into());
            lines = lines.saturating_add(through);
        }
        Ok(Some(Solutions { winning: sizes.iter().chain(&sizes[..length - steps]).sum(), lines }))
    }

    /// The start's odds, where a win leaves `pegs` pegs, unless that takes over `most` positions.
    pub(crate) fn odds(&self, pegs: usize, most: u64) -> Result<Option<Odds>, Stop> {
        let Some(mut levels) = self.whole_winning(pegs, most)? else { return Ok(None) };
        let Some(ends) = levels.pop() else { return Ok(Some(Odds::default())) };
        self.work_back(ends, &mut |_| Ok(levels.pop())).map(Some)
    }

    /// The same, given the reachable `ends` and all else that is reachable.
    pub(crate) fn odds_within(
        &self,
        ends: &[Position],
        mark_reachable: MarkReachable,
    ) -> Result<Odds, Stop> {
        let (ends, marks) =
            (self.level_of(&mut ends.iter().copied())?, self.packed_marks(mark_reachable));
        self.work_back(ends, &mut |level| self.children(level, FromEnds, Some(&marks)).map(Some))
    }

    /// Only the winning positions have a chance, so it is worked back from the ends through those
    /// alone. `before` makes each of their levels of the one after it.
    fn work_back(&self, ends: Level, before: NextLevel) -> Result<Odds, Stop> {
        let Some(end) = ends.positions.iter().next() else { return Ok(Odds::default()) };
        let steps = u64::from(self.start.count_ones() - end.count_ones());
        let mut last = self.uniform(ends, Odds { lines: 1, chance: 1.0 })?;
        for done in 0..steps {
            self.budget.progress("weighing the chances", done, steps);
            let level = before(&last.level)?.expect("there is a level for each jump");
            last = self.tally(level, FromStart, &last, |sum, child| Odds {
                lines: sum.lines.saturating_add(child.lines),
                chance: sum.chance + child.chance,
            })?;
            let scratch = self.memory.beside();
            for (sum, jumps) in last.sums.iter_mut().zip(self.jump_counts(&last.level, &scratch)?) {
                sum.chance /= f64::from(jumps);
            }
        }
        Ok(last.sums[0])
    }

    fn uniform<T: Copy>(&self, level: Level, sum: T) -> Result<Tally<T>, Stop> {
        let memory = self.memory.beside();
        Ok(Tally { sums: memory.filled(level.len(), sum)?, level, _memory: memory })
    }

    /// For each position of `level`, adds up the sums of those of `next` to which it leads.
    fn tally<T: Copy + Default + Send + Sync>(
        &self,
        level: Level,
        direction: SearchDirection,
        next: &Tally<T>,
        add: impl Fn(T, T) -> T + Sync,
    ) -> Result<Tally<T>, Stop> {
        let index = LevelIndex::new(&next.level.positions, self.memory.beside())?;
        let mut tally = self.uniform(level, T::default())?;
        fill_parts(&mut tally.sums, self.budget, &|part, sums| {
            for (own, other) in self.links(&tally.level.positions, part, direction, &index) {
                sums[own as usize] = add(sums[own as usize], next.sums[other as usize]);
            }
        })?;
        Ok(tally)
    }

    /// The number of different positions that `level` stands for.
    fn positions(&self, level: &Level) -> Result<u64, Stop> {
        let total = AtomicU64::new(0);
        for_each_part(level.len(), self.budget, &|part| {
            let orbits = part.map(|index| self.mirrors.orbit_size(level.positions.get(index)));
            total.fetch_add(orbits.sum(), Ordering::Relaxed);
        })?;
        Ok(total.into_inner())
    }
}
