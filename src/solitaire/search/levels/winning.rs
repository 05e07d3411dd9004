//! The positions that lie on a solution, and what can be counted by levels.

use super::level::{Keep, Level, LineSummary, find, map_chunks};
use super::meeting::{Crossing, Meeting};
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use super::{AnyLine, Levels};
use crate::Stop;
use crate::solitaire::Position;
use crate::solitaire::search::adviser::Oracle;
use crate::solitaire::search::bitboard::Word;
use crate::solitaire::search::count::{Counts, Solutions};

/// The number of lines to a position and to its mirror images, or `u128::MAX` if there are more.
impl LineSummary for u128 {
    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        self.saturating_add(other)
    }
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
        let (mut solutions, depth) = (Solutions { winning: 0, lines: 0 }, winning.len() as u64);
        let mut lines = Level::of(vec![self.start], 1u128, self.memory.beside())?;
        for (done, level) in (0..).zip(winning) {
            self.budget.progress("counting solutions", done, depth);
            if done > 0 {
                lines = self.children(&lines, FromStart, Keep::Within(&level.positions))?;
            }
            solutions.winning += self.positions(&level)?;
            solutions.lines = lines.values.iter().copied().fold(0, u128::merge);
        }
        Ok(Some(solutions))
    }

    /// A test of whether a position lies on a solution, on the same terms.
    pub(crate) fn into_oracle(self, pegs: usize, most: u64) -> Result<Option<Oracle>, Stop> {
        let Some(winning) = self.winning(pegs, most)? else { return Ok(None) };
        let (top, Self { board, mirrors, .. }) = (self.problem.start.len(), self);
        Ok(Some(Box::new(move |position| {
            let level = top.checked_sub(position.len()).and_then(|depth| winning.get(depth));
            let pegs = mirrors.least(board.pack(position));
            level.is_some_and(|level| find(&level.positions, pegs).is_some())
        })))
    }

    fn positions(&self, level: &Level<W>) -> Result<u64, Stop> {
        let parts = map_chunks(&level.positions, self.budget, |part| self.mirrors.positions(part))?;
        Ok(parts.into_iter().sum())
    }

    /// The levels of the positions on a solution, from the start's on. With no solution there is none.
    fn winning(&self, pegs: usize, most: u64) -> Result<Option<Vec<Level<W>>>, Stop> {
        if pegs > self.problem.start.len() {
            return Ok(Some(Vec::new()));
        }
        let Some(ends) = self.ends(pegs, most)? else { return Ok(None) };
        let mut meeting = Meeting::new(self, AnyLine(self), &ends)?;
        if !meeting.grow(most)? {
            return Ok(None);
        }
        let Some(crossing) = meeting.crossing() else { return Ok(Some(Vec::new())) };
        if self.mirrors.reversal.is_none() {
            return self.corridor(&crossing).map(Some);
        }
        let mut winning = self.spread(&crossing, FromEnds)?;
        let second_half = crossing.levels.len() - winning.len();
        drop(meeting);
        winning.reverse();
        for depth in (0..second_half).rev() {
            winning.push(self.reversed(&winning[depth])?);
        }
        Ok(Some(winning))
    }

    /// What the levels of `crossing` hold of the lines through its shared positions.
    pub(super) fn corridor(&self, crossing: &Crossing<W>) -> Result<Vec<Level<W>>, Stop> {
        let mut corridor = self.spread(crossing, FromEnds)?;
        corridor.reverse();
        corridor.pop();
        corridor.extend(self.spread(crossing, FromStart)?);
        Ok(corridor)
    }

    /// One half of that, from the middle outward.
    fn spread(
        &self,
        crossing: &Crossing<W>,
        direction: SearchDirection,
    ) -> Result<Vec<Level<W>>, Stop> {
        let outward: Vec<&[W]> = match direction {
            FromStart => crossing.levels[crossing.middle + 1..].to_vec(),
            FromEnds => crossing.levels[..crossing.middle].iter().rev().copied().collect(),
        };
        let mut half = vec![Level::of(crossing.shared.clone(), (), self.memory.beside())?];
        for (done, level) in outward.iter().enumerate() {
            self.budget.progress("tracing the solutions", done as u64, outward.len() as u64);
            half.push(self.children(&half[done], direction, Keep::Within(level))?);
        }
        Ok(half)
    }
}
