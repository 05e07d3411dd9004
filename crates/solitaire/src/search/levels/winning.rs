//! The positions that lie on a solution.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use pegplan_base::Stop;
use pegplan_base::cpu::accelerated;

use super::Levels;
use super::index::LevelIndex;
use super::level::{Level, find, map_chunks};
use super::meeting::{Crossing, Meeting};
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use crate::search::adviser::Oracle;
use crate::search::bitboard::Word;

/// The positions whose children are looked up together, so that their cache misses overlap.
const PARENTS_PER_BATCH: usize = 32;

impl<W: Word> Levels<'_, W> {
    /// A test of whether a position lies on a solution that leaves `pegs` pegs, unless that takes
    /// over `most` positions.
    pub(crate) fn into_oracle(self, pegs: usize, most: u64) -> Result<Option<Oracle>, Stop> {
        let Some(winning) = self.whole_winning(pegs, most)? else { return Ok(None) };
        let (top, Self { board, mirrors, .. }) = (self.problem.start.len(), self);
        Ok(Some(Box::new(move |position| {
            let level = top.checked_sub(position.len()).and_then(|depth| winning.get(depth));
            let pegs = mirrors.least(board.pack(position));
            level.is_some_and(|level| find(&level.positions, pegs).is_some())
        })))
    }

    /// As [`Self::winning`], but always as far as the ends.
    pub(super) fn whole_winning(
        &self,
        pegs: usize,
        most: u64,
    ) -> Result<Option<Vec<Level<W>>>, Stop> {
        let Some(mut winning) = self.winning(pegs, most)? else { return Ok(None) };
        if !winning.is_empty() {
            for depth in (0..self.problem.start.len() + 1 - pegs - winning.len()).rev() {
                winning.push(self.reversed(&winning[depth])?);
            }
        }
        Ok(Some(winning))
    }

    /// The levels of the positions on a solution, from the start's on. With no solution there is none,
    /// and in a game that reads the same from both ends they stop just past the middle.
    pub(super) fn winning(&self, pegs: usize, most: u64) -> Result<Option<Vec<Level<W>>>, Stop> {
        if pegs > self.problem.start.len() {
            return Ok(Some(Vec::new()));
        }
        let Some(ends) = self.ends(pegs, most)? else { return Ok(None) };
        let mut meeting = Meeting::new(self, &ends)?;
        if !meeting.grow(most)? {
            return Ok(None);
        }
        let Some(crossing) = meeting.crossing() else { return Ok(Some(Vec::new())) };
        let mut winning = self.spread(&crossing, FromEnds)?;
        winning.reverse();
        if self.mirrors.reversal.is_none() {
            winning.extend(self.spread(&crossing, FromStart)?.into_iter().skip(1));
        }
        Ok(Some(winning))
    }

    /// What the levels of `crossing` hold of the lines through its shared positions, from the
    /// middle outward.
    fn spread(
        &self,
        crossing: &Crossing<W>,
        direction: SearchDirection,
    ) -> Result<Vec<Level<W>>, Stop> {
        let outward: Vec<&[W]> = match direction {
            FromStart => crossing.levels[crossing.middle + 1..].to_vec(),
            FromEnds => crossing.levels[..crossing.middle].iter().rev().copied().collect(),
        };
        let mut half = vec![Level::part_of(&crossing.shared, |_| true, self.memory.beside())?];
        for (done, level) in outward.iter().enumerate() {
            self.budget.progress("tracing the solutions", done as u64, outward.len() as u64);
            let (memory, index) =
                (self.memory.beside(), LevelIndex::new(level, self.memory.beside())?);
            let mut is_reached = memory.reserved(level.len())?;
            is_reached.resize_with(level.len(), AtomicBool::default);
            map_chunks(&half[done].positions, self.budget, |part| {
                for (_, child) in self.links(part, direction, &index) {
                    is_reached[child as usize].store(true, Relaxed);
                }
            })?;
            half.push(Level::part_of(level, |at| is_reached[at].load(Relaxed), memory.beside())?);
        }
        Ok(half)
    }

    /// For each jump from one of `positions` into the level `targets`, the index of both its ends.
    pub(super) fn links(
        &self,
        positions: &[W],
        direction: SearchDirection,
        targets: &LevelIndex<W>,
    ) -> Vec<(u32, u32)> {
        let (mut links, mut children) = (Vec::new(), Vec::new());
        accelerated(
            #[inline(always)]
            || {
                for (batch, parents) in positions.chunks(PARENTS_PER_BATCH).enumerate() {
                    children.clear();
                    for (own, &pegs) in ((batch * PARENTS_PER_BATCH) as u32..).zip(parents) {
                        self.for_each_least_child(
                            direction,
                            pegs,
                            #[inline(always)]
                            |child| children.push((own, child)),
                        );
                    }
                    targets.prefetch(children.iter().map(|&(_, child)| child));
                    let mut count = links.len();
                    links.resize(count + children.len(), (0, 0));
                    for &(own, child) in &children {
                        let (is_there, target) = targets.find(child);
                        links[count] = (own, target as u32);
                        count += usize::from(is_there);
                    }
                    links.truncate(count);
                }
            },
        );
        links
    }
}
