//! Two stacks of levels, from the start and from the ends, that grow until they meet.

use tracing::trace;

use super::Levels;
use super::level::{Level, LineSummary, order};
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use super::pagodas::Pagodas;
use super::pruning::{Expansion, Pruner};
use crate::Stop;
use crate::solitaire::search::bitboard::Word;

/// What a meeting needs to know of its lines, beyond how to extend them.
pub(super) trait Objective<W: Word>: Expansion<W> {
    /// What the line costs that joins two halves at one position, if it is wanted at all.
    fn join(&self, first: Self::Summary, second: Self::Summary) -> Option<u32>;

    /// For a beam, how unpromising each entry's lines are, beside the shape of its position.
    fn penalties(&self, level: &Level<W, Self::Summary>, direction: SearchDirection) -> Vec<u16>;

    /// Whether a line that is wanted is also wanted when it is read backwards.
    const IS_REVERSIBLE: bool;
}

/// The levels from one end. Only the last keeps its values.
struct Stack<W, V> {
    earlier: Vec<Level<W>>,
    frontier: Level<W, V>,
    pagodas: Pagodas,
}

impl<W: Word, V: LineSummary> Stack<W, V> {
    fn levels(&self) -> Vec<&[W]> {
        let earlier = self.earlier.iter().map(|level| &level.positions[..]);
        earlier.chain([&self.frontier.positions[..]]).collect()
    }

    fn push(&mut self, level: Level<W, V>) {
        self.earlier.push(std::mem::replace(&mut self.frontier, level).without_values());
    }
}

/// Levels that hold a solution, from the start's to the ends'.
pub(super) struct Crossing<'a, W> {
    pub(super) levels: Vec<&'a [W]>,
    /// The levels before this one can be reached, and those after it lead to an end.
    pub(super) middle: usize,
    /// The positions of the middle level that do both, at the least cost. There is one at least.
    pub(super) shared: Vec<W>,
}

/// Holds every position of every best line, at the levels that it has reached.
pub(super) struct Meeting<'a, W: Word, O: Objective<W>> {
    levels: &'a Levels<'a, W>,
    objective: O,
    /// Indexed by direction.
    stacks: [Stack<W, O::Summary>; 2],
    /// The jumps between the two frontiers.
    gap: usize,
    /// The positions of all the levels.
    pub(super) positions: u64,
}

impl<'a, W: Word, O: Objective<W>> Meeting<'a, W, O> {
    /// `ends` have the same number of pegs, no more than the start, and are their least images.
    pub(super) fn new(levels: &'a Levels<'a, W>, objective: O, ends: &[W]) -> Result<Self, Stop> {
        let stack = |positions: Vec<W>| {
            let frontier = Level::of(positions, O::Summary::default(), levels.memory.beside())?;
            Ok::<_, Stop>(Stack { earlier: Vec::new(), frontier, pagodas: Pagodas::default() })
        };
        let (down, mut up) = (stack(vec![levels.start])?, stack(ends.to_vec())?);
        let positions = 1 + up.frontier.len() as u64;
        if up.frontier.len() > 1 {
            let (pagodas, opposite) = (&mut up.pagodas, &down.levels());
            Pruner { levels, direction: FromEnds, pagodas, opposite }.thin(&mut up.frontier)?;
        }
        let gap = ends.first().map_or(0, |end| (levels.start.count() - end.count()) as usize);
        Ok(Self { levels, objective, stacks: [down, up], gap, positions })
    }

    /// Grows the smaller frontier until the two have met or one has died out, and says so, or until
    /// there are over `most` positions. It can be called again with a larger number.
    pub(super) fn grow(&mut self, most: u64) -> Result<bool, Stop> {
        let levels = self.levels;
        while self.gap > 0 && self.stacks.iter().all(|stack| stack.frontier.len() > 0) {
            if self.positions > most {
                return Ok(false);
            }
            let [down, up] = &mut self.stacks;
            let done = (down.earlier.len() + up.earlier.len()) as u64;
            levels.budget.progress("searching from both ends", done, done + self.gap as u64);
            let reverses = O::IS_REVERSIBLE && levels.mirrors.reversal.is_some();
            let (direction, stack, opposite) = match reverses {
                true if up.earlier.len() < down.earlier.len() => (FromEnds, up, down),
                false if up.frontier.len() < down.frontier.len() => (FromEnds, up, down),
                _ => (FromStart, down, up),
            };
            let next = if reverses && direction == FromEnds {
                levels.reversed(&opposite.frontier)?
            } else {
                let (pagodas, opposite) = (&mut stack.pagodas, &opposite.levels());
                let mut pruner = Pruner { levels, direction, pagodas, opposite };
                pruner.children(&self.objective, &stack.frontier, stack.frontier.len())?
            };
            trace!(?direction, gap = self.gap, positions = next.len(), "level made");
            self.positions += next.len() as u64;
            self.gap -= 1;
            stack.push(next);
        }
        Ok(true)
    }

    /// Where the best lines cross, if there are any, once [`Self::grow`] has finished.
    pub(super) fn crossing(&self) -> Option<Crossing<'_, W>> {
        let [down, up] = &self.stacks;
        self.cross([down.levels(), up.levels()], [&down.frontier, &up.frontier])
    }

    /// Carries the most promising `width` positions of one frontier across the gap, and hands what
    /// arrives to `read`. To find nothing proves nothing.
    pub(super) fn beam<R>(
        &self,
        direction: SearchDirection,
        width: usize,
        read: impl FnOnce(Crossing<W>) -> Result<R, Stop>,
    ) -> Result<Option<R>, Stop> {
        let (levels, own) = (self.levels, direction as usize);
        let (stack, opposite) = (&self.stacks[own], &self.stacks[1 - own].levels());
        let pagodas = &mut stack.pagodas.clone();
        let mut pruner = Pruner { levels, direction, pagodas, opposite };
        let mut beam: Option<Stack<W, O::Summary>> = None;
        for done in 0..self.gap {
            let phase = format!("pruned search, {width} positions wide");
            levels.budget.progress(&phase, done as u64, self.gap as u64);
            let parents = &beam.as_ref().unwrap_or(stack).frontier;
            let mut next = pruner.children(&self.objective, parents, parents.len())?;
            if next.len() == 0 {
                return Ok(None);
            }
            if next.len() > width && done + 1 < self.gap {
                let penalties = self.objective.penalties(&next, direction);
                levels.keep_most_promising(&mut next, direction, penalties, width)?;
            }
            match &mut beam {
                Some(beam) => beam.push(next),
                None => {
                    let pagodas = Pagodas::default();
                    beam = Some(Stack { earlier: Vec::new(), frontier: next, pagodas });
                }
            }
        }
        let Some(beam) = beam else { return Ok(None) };
        let mut stacks = self.stacks.each_ref().map(Stack::levels);
        let mut frontiers = self.stacks.each_ref().map(|stack| &stack.frontier);
        stacks[own].extend(beam.levels());
        frontiers[own] = &beam.frontier;
        self.cross(stacks, frontiers).map(read).transpose()
    }

    fn cross<'b>(
        &self,
        [mut levels, from_ends]: [Vec<&'b [W]>; 2],
        [down, up]: [&Level<W, O::Summary>; 2],
    ) -> Option<Crossing<'b, W>> {
        let (mut shared, mut least, mut other) = (Vec::new(), u32::MAX, 0);
        for (&pegs, &value) in down.positions.iter().zip(&down.values) {
            while up.positions.get(other).is_some_and(|&held| order(held) < order(pegs)) {
                other += 1;
            }
            if up.positions.get(other) == Some(&pegs)
                && let Some(cost) = self.objective.join(value, up.values[other])
                && cost <= least
            {
                if cost < least {
                    (shared, least) = (Vec::new(), cost);
                }
                shared.push(pegs);
            }
        }
        let middle = levels.len() - 1;
        levels.extend(from_ends.into_iter().rev().skip(1));
        (!shared.is_empty()).then_some(Crossing { levels, middle, shared })
    }
}
