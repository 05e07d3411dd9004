//! Two stacks of levels, from the start and from the ends, that grow until they meet.

use pegplan_base::Stop;
use tracing::trace;

use super::level::Level;
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use super::pagodas::Pagodas;
use super::pruning::Pruner;
use super::words::{Words, order};
use super::{Levels, positions_of};
use crate::Jump;

/// The levels from one end.
struct Stack {
    levels: Vec<Level>,
    pagodas: Pagodas,
}

impl Stack {
    fn frontier(&self) -> &Level {
        &self.levels[self.levels.len() - 1]
    }

    fn positions(&self) -> Vec<&Words> {
        positions_of(&self.levels)
    }
}

/// Levels that hold a solution, from the start's to the ends'.
pub(super) struct Crossing<'a> {
    pub(super) levels: Vec<&'a Words>,
    /// The levels before this one can be reached, and those after it lead to an end.
    pub(super) middle: usize,
    /// The positions of the middle level that do both. There is one at least.
    pub(super) shared: Words,
}

impl<'a> Crossing<'a> {
    /// Where the last levels from the start and from the ends cross, if they do.
    fn of([mut levels, mut from_ends]: [Vec<&'a Words>; 2]) -> Option<Self> {
        let (middle, up) = (levels.len() - 1, from_ends.pop()?);
        let (down, mut shared, mut places) = (levels[middle], up.prefix(0), (0, 0));
        while places.0 < down.len() && places.1 < up.len() {
            let (pegs, other) = (down.get(places.0), up.get(places.1));
            if pegs == other {
                shared.push(pegs);
            }
            places.0 += usize::from(order(pegs) <= order(other));
            places.1 += usize::from(order(pegs) >= order(other));
        }
        levels.extend(from_ends.into_iter().rev());
        (shared.len() > 0).then_some(Self { levels, middle, shared })
    }
}

/// Holds every position of every solution, at the levels that it has reached.
pub(super) struct Meeting<'a> {
    levels: &'a Levels<'a>,
    /// Indexed by direction.
    stacks: [Stack; 2],
    /// The jumps between the two frontiers.
    gap: usize,
    /// The positions of all the levels.
    pub(super) positions: u64,
}

impl<'a> Meeting<'a> {
    /// `ends` have no more pegs than the start.
    pub(super) fn new(levels: &'a Levels<'a>, ends: Level) -> Result<Self, Stop> {
        let end = ends.positions.iter().next().unwrap_or(levels.start);
        let gap = (levels.start.count_ones() - end.count_ones()) as usize;
        let down = Stack { levels: vec![levels.first_level()?], pagodas: Pagodas::default() };
        let mut pagodas = Pagodas::default();
        let up = Stack { levels: vec![levels.thinned(ends, &mut pagodas)?], pagodas };
        let positions = 1 + up.frontier().len().max(1) as u64;
        Ok(Self { levels, stacks: [down, up], gap, positions })
    }

    /// Grows the smaller frontier until the two have met or one has died out, and says so, or until
    /// there are over `most` positions. It can be called again with a larger number.
    pub(super) fn grow(&mut self, most: u64) -> Result<bool, Stop> {
        let levels = self.levels;
        while self.gap > 0 && self.stacks.iter().all(|stack| stack.frontier().len() > 0) {
            if self.positions > most {
                return Ok(false);
            }
            let [down, up] = &mut self.stacks;
            let done = (down.levels.len() + up.levels.len() - 2) as u64;
            levels.budget.progress("searching from both ends", done, done + self.gap as u64);
            let reverses = levels.reversal.is_some();
            let (direction, stack, opposite) = match reverses {
                true if up.levels.len() < down.levels.len() => (FromEnds, up, down),
                false if up.frontier().len() < down.frontier().len() => (FromEnds, up, down),
                _ => (FromStart, down, up),
            };
            let next = if reverses && direction == FromEnds {
                levels.reversed(opposite.frontier())?
            } else {
                let Stack { levels: own, pagodas } = stack;
                let opposite = &opposite.positions();
                Pruner { levels, direction, pagodas, opposite }.next_level(&own[own.len() - 1])?
            };
            trace!(?direction, gap = self.gap, positions = next.len(), "level made");
            self.positions += next.len() as u64;
            self.gap -= 1;
            stack.levels.push(next);
        }
        Ok(true)
    }

    /// Where the solutions cross, if there are any, once [`Self::grow`] has finished.
    pub(super) fn crossing(&self) -> Option<Crossing<'_>> {
        Crossing::of(self.stacks.each_ref().map(Stack::positions))
    }

    /// Carries the most promising `width` positions of one frontier across the gap, and hands what
    /// arrives to `read`. To find nothing proves nothing.
    pub(super) fn beam(
        &self,
        direction: SearchDirection,
        width: usize,
        read: &dyn Fn(&Crossing) -> Vec<Jump>,
    ) -> Result<Option<Vec<Jump>>, Stop> {
        let (levels, own) = (self.levels, direction as usize);
        let (stack, opposite) = (&self.stacks[own], &self.stacks[1 - own].positions());
        let pagodas = &mut stack.pagodas.clone();
        let mut pruner = Pruner { levels, direction, pagodas, opposite };
        let mut beam = Vec::new();
        for done in 0..self.gap {
            let phase = format!("pruned search, {width} positions wide");
            levels.budget.progress(&phase, done as u64, self.gap as u64);
            let mut next = pruner.next_level(beam.last().unwrap_or(stack.frontier()))?;
            if next.len() == 0 {
                return Ok(None);
            }
            if next.len() > width && done + 1 < self.gap {
                levels.keep_most_promising(&mut next, direction, |_, _| 0, width)?;
            }
            beam.push(next);
        }
        let mut stacks = self.stacks.each_ref().map(Stack::positions);
        stacks[own].extend(positions_of(&beam));
        Ok(Crossing::of(stacks).as_ref().map(read))
    }
}
