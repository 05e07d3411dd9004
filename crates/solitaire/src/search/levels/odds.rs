//! The chance that random play wins.

use pegplan_base::Stop;

use super::Levels;
use super::index::LevelIndex;
use super::level::{Level, map_chunks_with};
use super::packed::SearchDirection::{FromEnds, FromStart};
use crate::Position;
use crate::search::bitboard::Word;
use crate::search::count::MarkReachable;

/// How many games from a position win, and how likely random play is to be one of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Odds {
    /// `u128::MAX` stands for that many or more.
    pub(crate) lines: u128,
    pub(crate) chance: f64,
}

impl<W: Word> Levels<'_, W> {
    /// The start's odds, where a win leaves `pegs` pegs, unless that takes over `most` positions.
    pub(crate) fn odds(&self, pegs: usize, most: u64) -> Result<Option<Odds>, Stop> {
        let Some(mut levels) = self.whole_winning(pegs, most)? else { return Ok(None) };
        let Some(ends) = levels.pop() else { return Ok(Some(Odds::default())) };
        self.work_back(ends, |_| Ok(levels.pop().expect("there is a level for each jump")))
            .map(Some)
    }

    /// The same, given the reachable `ends` and all else that is reachable.
    pub(crate) fn odds_within(
        &self,
        ends: &[Position],
        mark_reachable: MarkReachable,
    ) -> Result<Odds, Stop> {
        let marks = self.packed_marks(mark_reachable);
        self.work_back(self.level_of(ends)?, |level| self.children(level, FromEnds, Some(&marks)))
    }

    /// Only the winning positions have a chance, so it is worked back from the ends through those
    /// alone. `before` makes each of their levels of the one after it.
    fn work_back(
        &self,
        mut below: Level<W>,
        mut before: impl FnMut(&Level<W>) -> Result<Level<W>, Stop>,
    ) -> Result<Odds, Stop> {
        let Some(end) = below.positions.first() else { return Ok(Odds::default()) };
        let (memory, steps) = (self.memory.beside(), u64::from(self.start.count() - end.count()));
        let mut onward = memory.filled(below.len(), Odds { lines: 1, chance: 1.0 })?;
        for done in 0..steps {
            self.budget.progress("weighing the chances", done, steps);
            let level = before(&below)?;
            let index = LevelIndex::new(&below.positions, memory.beside())?;
            let mut odds = memory.filled(level.len(), Odds::default())?;
            map_chunks_with(&level.positions, &mut odds, self.budget, |part, sums| {
                for (own, child) in self.links(part, FromStart, &index) {
                    let (sum, child) = (&mut sums[own as usize], onward[child as usize]);
                    sum.lines = sum.lines.saturating_add(child.lines);
                    sum.chance += child.chance;
                }
                for (&pegs, sum) in part.iter().zip(sums) {
                    let mut legal = 0;
                    self.board.for_each_child(FromStart, pegs, |_, _| legal += 1);
                    sum.chance /= f64::from(legal);
                }
            })?;
            drop(index);
            memory.refund(size_of_val(&onward[..]));
            (below, onward) = (level, odds);
        }
        Ok(onward[0])
    }
}
