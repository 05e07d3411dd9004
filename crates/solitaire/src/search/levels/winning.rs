//! The positions that lie on a solution.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use pegplan_base::Stop;
use pegplan_base::cpu::accelerated;

use super::Levels;
use super::index::LevelIndex;
use super::level::{Level, for_each_part};
use super::meeting::{Crossing, Meeting};
use super::mirrors::{Mirrors, with_tables};
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use super::words::{Listed, Words};
use crate::search::findings::Oracle;

/// The positions whose children are looked up together, so that their cache misses overlap.
const PARENTS_PER_BATCH: usize = 32;

impl Levels<'_> {
    /// A test of whether a position lies on a solution that leaves `pegs` pegs, unless that takes
    /// over `most` positions.
    pub(crate) fn into_oracle(self, pegs: usize, most: u64) -> Result<Option<Oracle>, Stop> {
        let Some(winning) = self.whole_winning(pegs, most)? else { return Ok(None) };
        let (top, Self { board, mirrors, .. }) = (self.problem.start.len(), self);
        Ok(Some(Box::new(move |position| {
            let level = top.checked_sub(position.len()).and_then(|depth| winning.get(depth));
            let pegs = mirrors.least(board.pack(position));
            level.is_some_and(|level| level.positions.find(pegs).is_some())
        })))
    }

    /// As [`Self::winning`], but always as far as the ends.
    pub(super) fn whole_winning(&self, pegs: usize, most: u64) -> Result<Option<Vec<Level>>, Stop> {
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
    pub(super) fn winning(&self, pegs: usize, most: u64) -> Result<Option<Vec<Level>>, Stop> {
        if pegs > self.problem.start.len() {
            return Ok(Some(Vec::new()));
        }
        let Some(ends) = self.ends(pegs, most)? else { return Ok(None) };
        let mut meeting = Meeting::new(self, ends)?;
        if !meeting.grow(most)? {
            return Ok(None);
        }
        let Some(crossing) = meeting.crossing() else { return Ok(Some(Vec::new())) };
        let mut winning = self.spread(&crossing, FromEnds)?;
        winning.reverse();
        if self.reversal.is_none() {
            winning.extend(self.spread(&crossing, FromStart)?.into_iter().skip(1));
        }
        Ok(Some(winning))
    }

    /// What the levels of `crossing` hold of the lines through its shared positions, from the
    /// middle outward.
    fn spread(&self, crossing: &Crossing, direction: SearchDirection) -> Result<Vec<Level>, Stop> {
        let outward: Vec<&Words> = match direction {
            FromStart => crossing.levels[crossing.middle + 1..].to_vec(),
            FromEnds => crossing.levels[..crossing.middle].iter().rev().copied().collect(),
        };
        let mut half = vec![Level::new(crossing.shared.clone(), self.memory.beside())?];
        for (done, level) in outward.iter().enumerate() {
            self.budget.progress("tracing the solutions", done as u64, outward.len() as u64);
            let (memory, index) =
                (self.memory.beside(), LevelIndex::new(level, self.memory.beside())?);
            let mut is_reached = memory.reserved(level.len())?;
            is_reached.resize_with(level.len(), AtomicBool::default);
            let parents = &half[done].positions;
            for_each_part(parents.len(), self.budget, &|part| {
                for (_, child) in self.links(parents, part, direction, &index) {
                    is_reached[child as usize].store(true, Relaxed);
                }
            })?;
            let marks: Vec<bool> = is_reached.into_iter().map(AtomicBool::into_inner).collect();
            let mut reached = Level::new(Words::clone(level), memory.beside())?;
            reached.retain(&marks)?;
            half.push(reached);
        }
        Ok(half)
    }

    /// For each jump from a `part` of `parents` into the level `targets`, the places of its ends in
    /// that part and in that level.
    pub(super) fn links(
        &self,
        parents: &Words,
        part: Range<usize>,
        direction: SearchDirection,
        targets: &LevelIndex,
    ) -> Vec<(u32, u32)> {
        let mut links = Vec::new();
        with_tables!(&self.mirrors, |tables| accelerated(
            #[inline(always)]
            || {
                let (mut children, mut own) = (Vec::new(), 0);
                for batch in Listed::list(parents)[part].chunks(PARENTS_PER_BATCH) {
                    children.clear();
                    for &pegs in batch {
                        self.for_each_least_child(
                            tables,
                            direction,
                            pegs,
                            #[inline(always)]
                            |child| children.push((own, child)),
                        );
                        own += 1;
                    }
                    targets.prefetch(&children);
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
        ));
        links
    }
}
