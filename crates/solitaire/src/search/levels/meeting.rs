//! Two stacks of levels, from the start and from the ends, that grow until they meet.

use pegplan_base::Stop;
use tracing::trace;

use super::Levels;
use super::level::{Level, order};
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use super::pagodas::Pagodas;
use super::pruning::Pruner;
use crate::search::bitboard::Word;

/// The levels from one end.
struct Stack<W> {
    levels: Vec<Level<W>>,
    pagodas: Pagodas,
}

impl<W: Word> Stack<W> {
    fn frontier(&self) -> &Level<W> {
        &self.levels[self.levels.len() - 1]
    }

    fn positions(&self) -> Vec<&[W]> {
        self.levels.iter().map(|level| &level.positions[..]).collect()
    }
}

/// Levels that hold a solution, from the start's to the ends'.
pub(super) struct Crossing<'a, W> {
    pub(super) levels: Vec<&'a [W]>,
    /// The levels before this one can be reached, and those after it lead to an end.
    pub(super) middle: usize,
    /// The positions of the middle level that do both. There is one at least.
    pub(super) shared: Vec<W>,
}

impl<'a, W: Word> Crossing<'a, W> {
    /// Where the last levels from the start and from the ends cross, if they do.
    fn of([mut levels, mut from_ends]: [Vec<&'a [W]>; 2]) -> Option<Self> {
        let (middle, up) = (levels.len() - 1, from_ends.pop()?);
        let (down, mut shared, mut places) = (levels[middle], Vec::new(), (0, 0));
        while let (Some(&pegs), Some(&other)) = (down.get(places.0), up.get(places.1)) {
            shared.extend((pegs == other).then_some(pegs));
            places.0 += usize::from(order(pegs) <= order(other));
            places.1 += usize::from(order(pegs) >= order(other));
        }
        levels.extend(from_ends.into_iter().rev());
        (!shared.is_empty()).then_some(Self { levels, middle, shared })
    }
}

/// Holds every position of every solution, at the levels that it has reached.
pub(super) struct Meeting<'a, W: Word> {
    levels: &'a Levels<'a, W>,
    /// Indexed by direction.
    stacks: [Stack<W>; 2],
    /// The jumps between the two frontiers.
    gap: usize,
    /// The positions of all the levels.
    pub(super) positions: u64,
}

impl<'a, W: Word> Meeting<'a, W> {
    /// `ends` have the same number of pegs, no more than the start, and are their least images.
    pub(super) fn new(levels: &'a Levels<'a, W>, ends: &[W]) -> Result<Self, Stop> {
        let start = Level::of(vec![levels.start], (), levels.memory.beside())?;
        let down = Stack { levels: vec![start], pagodas: Pagodas::default() };
        let mut pagodas = Pagodas::default();
        let up = Stack { levels: vec![levels.thinned(ends.to_vec(), &mut pagodas)?], pagodas };
        let positions = 1 + up.frontier().len().max(1) as u64;
        let gap = ends.first().map_or(0, |end| (levels.start.count() - end.count()) as usize);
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
            let reverses = levels.mirrors.reversal.is_some();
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
    pub(super) fn crossing(&self) -> Option<Crossing<'_, W>> {
        Crossing::of(self.stacks.each_ref().map(Stack::positions))
    }

    /// Carries the most promising `width` positions of one frontier across the gap, and hands what
    /// arrives to `read`. To find nothing proves nothing.
    pub(super) fn beam<R>(
        &self,
        direction: SearchDirection,
        width: usize,
        read: impl FnOnce(Crossing<W>) -> R,
    ) -> Result<Option<R>, Stop> {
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
                let penalties = vec![0; next.len()];
                levels.keep_most_promising(&mut next, direction, &penalties, width)?;
            }
            beam.push(next);
        }
        let mut stacks = self.stacks.each_ref().map(Stack::positions);
        stacks[own].extend(beam.iter().map(|level| &level.positions[..]));
        Ok(Crossing::of(stacks).map(read))
    }
}
