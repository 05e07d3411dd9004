//! The chance that random play wins.

use super::Levels;
use super::index::LevelIndex;
use super::level::map_chunks_with;
use super::packed::SearchDirection::FromStart;
use crate::Stop;
use crate::solitaire::search::bitboard::Word;
use crate::solitaire::search::portfolio::decided;

/// How many games from a position win, and how likely random play is to be one of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Odds {
    /// `u128::MAX` stands for that many or more.
    pub(crate) lines: u128,
    pub(crate) chance: f64,
}

impl<W: Word> Levels<'_, W> {
    /// The start's odds, where a win leaves `pegs` pegs. Only the winning positions have a chance,
    /// so it is worked back from the ends through those alone.
    pub(crate) fn odds(&self, pegs: usize) -> Result<Odds, Stop> {
        let mut levels = decided(self.whole_winning(pegs, u64::MAX)?)?;
        let Some(mut below) = levels.pop() else { return Ok(Odds::default()) };
        let (memory, steps) = (self.memory.beside(), levels.len() as u64);
        let mut onward = memory.filled(below.len(), Odds { lines: 1, chance: 1.0 })?;
        for (done, level) in (0..).zip(levels.into_iter().rev()) {
            self.budget.progress("weighing the chances", done, steps);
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
