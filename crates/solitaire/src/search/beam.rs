//! The greedy search: level by level, keep only the most promising positions.
//!
//! Pegs that stay in one compact group, away from the corners, can usually be cleared; scattered
//! ones cannot. So a position scores by the perimeter, size and corners of its difference from the
//! goal, and the lowest scores survive. A beam that never had to drop a position has seen every
//! one that matters, and its failure is a proof.

use pegplan_base::Stop;
use pegplan_base::cpu::accelerated;
use pegplan_base::limits::Budget;

use super::bitboard::{Bitboard, Word};
use crate::{Board, Position};

/// Positions handled between two looks at the clock.
const CHUNK: usize = 1 << 13;

/// What one beam found.
pub(crate) struct BeamResult {
    /// From the start to the best position of the deepest level.
    pub(crate) line: Vec<Position>,
    /// The number of positions seen, if none was dropped on the way.
    pub(crate) exhausted: Option<u64>,
    /// The limit that cut it short.
    pub(crate) stop: Option<Stop>,
}

/// A beam search with its buffers, which wider runs reuse.
struct Beam<W> {
    bitboard: Bitboard<W>,
    /// Every level's survivors, best first, one level after another.
    kept: Vec<W>,
    children: Vec<W>,
    scores: Vec<u16>,
    ranked: Vec<W>,
    /// Open addressing. No position of a level is empty, so zero marks a free slot.
    seen: Vec<W>,
}

/// [`Beam::run`], in the narrowest word that holds a board.
pub(super) type Run<'a> = Box<dyn FnMut(Position, Position, usize) -> BeamResult + 'a>;

pub(super) fn for_board<'a>(board: &Board, depth: usize, budget: &'a Budget) -> Run<'a> {
    let runner = if board.full().0 >> 64 == 0 { Beam::<u64>::runner } else { Beam::<u128>::runner };
    runner(board, depth, budget)
}

impl<W: Word> Beam<W> {
    fn runner<'a>(board: &Board, depth: usize, budget: &'a Budget) -> Run<'a> {
        let mut beam = Self {
            bitboard: Bitboard::new(board),
            kept: vec![],
            children: vec![],
            scores: vec![],
            ranked: vec![],
            seen: vec![],
        };
        Box::new(move |start, goal, width| beam.run(start, goal, depth, width, budget))
    }

    /// Plays up to `depth` jumps from `start`, keeping `width` positions a level. An empty `goal`
    /// asks for the fewest pegs; any other must be `depth` pegs below the start, and is reached
    /// exactly if the line ends on it.
    fn run(
        &mut self,
        start: Position,
        goal: Position,
        depth: usize,
        width: usize,
        budget: &Budget,
    ) -> BeamResult {
        self.kept.clear();
        self.kept.push(W::from_bits(start.0));
        let mut level_starts = vec![0];
        let (mut dropped, mut stop) = (false, None);
        while level_starts.len() <= depth {
            let level = level_starts[level_starts.len() - 1]..self.kept.len();
            let end = level.end;
            match accelerated(
                #[inline(always)]
                || self.advance(level, W::from_bits(goal.0), width, budget),
            ) {
                Ok(dropped_now) => dropped |= dropped_now,
                Err(limit) => {
                    self.kept.truncate(end);
                    stop = Some(limit);
                }
            }
            if self.kept.len() == end {
                break;
            }
            level_starts.push(end);
        }
        let exhausted = (!dropped && stop.is_none()).then_some(self.kept.len() as u64);
        BeamResult { line: self.best_line(&level_starts), exhausted, stop }
    }

    /// Appends the next level to `kept`, and says whether a position had to be dropped.
    #[inline(always)]
    fn advance(
        &mut self,
        level: std::ops::Range<usize>,
        goal: W,
        width: usize,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        self.children.clear();
        for first in level.clone().step_by(CHUNK) {
            budget.check()?;
            let parents = first..level.end.min(first + CHUNK);
            self.make_room(
                parents.len() * self.bitboard.holes.count() as usize * 2,
                width,
                budget,
            )?;
            for &pegs in &self.kept[parents] {
                self.bitboard.for_each_child(
                    pegs,
                    #[inline(always)]
                    |child| self.children.push(child),
                );
            }
        }
        self.rank(goal, budget)?;
        self.select(goal, width, budget)
    }

    /// Grows the buffers for `more` children, within the memory limit.
    fn make_room(&mut self, more: usize, width: usize, budget: &Budget) -> Result<(), Stop> {
        let (children, survivors) =
            (self.children.len() + more, width.min(self.children.len() + more));
        // Spare capacity is never touched, so only what is in use counts.
        let words = self.kept.len() + 2 * self.children.len() + 5 * width.min(self.children.len());
        let needed = (words * size_of::<W>() + 2 * self.children.len()) as u64;
        if needed > 1 << 16 {
            budget.fits(needed)?;
        }
        let refused = |_| Stop::Memory { needed: needed.max(budget.memory()) };
        self.kept.try_reserve(survivors).map_err(refused)?;
        self.children.try_reserve(more).map_err(refused)?;
        self.scores.try_reserve(children.saturating_sub(self.scores.len())).map_err(refused)?;
        self.ranked.try_reserve(children.saturating_sub(self.ranked.len())).map_err(refused)?;
        self.seen.try_reserve((4 * survivors).saturating_sub(self.seen.len())).map_err(refused)
    }

    /// Sorts `children` into `ranked` by counting, since scores are small numbers.
    #[inline(always)]
    fn rank(&mut self, goal: W, budget: &Budget) -> Result<(), Stop> {
        self.scores.clear();
        self.ranked.clear();
        for (index, chunk) in self.children.chunks(CHUNK).enumerate() {
            check_after_first(index, budget)?;
            self.scores.extend(chunk.iter().map(
                #[inline(always)]
                |&child| score(&self.bitboard, child ^ goal),
            ));
            self.ranked.extend_from_slice(chunk);
        }
        let (least, most) = self
            .scores
            .iter()
            .fold((u16::MAX, 0), |(least, most), &score| (least.min(score), most.max(score)));
        let mut places = vec![0; usize::from(most.saturating_sub(least)) + 2];
        self.scores.iter().for_each(|score| places[usize::from(score - least) + 1] += 1);
        (1..places.len()).for_each(|score| places[score] += places[score - 1]);
        for (index, (children, scores)) in
            self.children.chunks(CHUNK).zip(self.scores.chunks(CHUNK)).enumerate()
        {
            check_after_first(index, budget)?;
            for (&child, score) in children.iter().zip(scores) {
                let place = &mut places[usize::from(score - least)];
                self.ranked[*place] = child;
                *place += 1;
            }
        }
        Ok(())
    }

    /// Keeps the first `width` distinct positions of `ranked` that may still reach the goal.
    #[inline(always)]
    fn select(&mut self, goal: W, width: usize, budget: &Budget) -> Result<bool, Stop> {
        let slots = (2 * width.min(self.ranked.len())).next_power_of_two().max(2);
        self.seen.clear();
        self.seen.resize(slots, W::ZERO);
        let full = self.kept.len().saturating_add(width);
        for (index, chunk) in self.ranked.chunks(CHUNK).enumerate() {
            check_after_first(index, budget)?;
            for &child in chunk {
                let mut slot = (child.mixed() >> (64 - slots.ilog2())) as usize;
                while self.seen[slot] != W::ZERO && self.seen[slot] != child {
                    slot = (slot + 1) & (slots - 1);
                }
                if self.seen[slot] == child || !self.bitboard.can_supply(child, goal) {
                    continue;
                }
                if self.kept.len() == full {
                    return Ok(true);
                }
                self.seen[slot] = child;
                self.kept.push(child);
            }
        }
        Ok(false)
    }

    /// Finds each position's parent among those of the level before, so that none need be stored.
    fn best_line(&self, level_starts: &[usize]) -> Vec<Position> {
        let mut line = vec![self.kept[level_starts[level_starts.len() - 1]]];
        for level in level_starts.windows(2).rev() {
            let child = line[line.len() - 1];
            let is_parent = |&&pegs: &&W| {
                let mut found = false;
                if (pegs ^ child).count() == 3 {
                    self.bitboard.for_each_child(pegs, |next| found |= next == child);
                }
                found
            };
            line.push(
                *self.kept[level[0]..level[1]]
                    .iter()
                    .find(is_parent)
                    .expect("every kept position has a kept parent"),
            );
        }
        line.into_iter().rev().map(|pegs| Position(pegs.bits())).collect()
    }
}

/// Lower is better, and only the goal itself scores 0.
#[inline(always)]
pub(crate) fn score<W: Word>(bitboard: &Bitboard<W>, difference: W) -> u16 {
    (bitboard.perimeter(difference)
        + 2 * difference.count()
        + 3 * (difference & bitboard.corners).count()) as u16
}

/// A narrow beam has one chunk a level, and looks at the clock only once for it.
#[inline(always)]
fn check_after_first(chunk: usize, budget: &Budget) -> Result<(), Stop> {
    if chunk == 0 { Ok(()) } else { budget.check() }
}
