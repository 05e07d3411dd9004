//! Search by sets of positions: a *level* for each number of pegs, with one position for each set
//! of mirror images. It works on any board, in memory that grows with the positions that it keeps.
//!
//! Levels grow from the start and from the *ends*, which are the goal or all positions of the fewest
//! pegs, until they meet (`meeting.rs`). Pagodas that are learnt on the way (`pagodas/`) leave out
//! most of what is on no solution. `decide.rs` finds a line or proves that there is none,
//! `winning.rs` advises, `counts.rs` counts, `moves.rs` finds the fewest moves, `strand.rs` the most
//! pegs with no jump left, and `last_move.rs` the longest sweep.

mod counts;
mod decide;
mod facing;
mod index;
mod last_move;
mod level;
mod meeting;
mod mirrors;
mod moves;
mod odds;
mod outbox;
mod packed;
mod pagodas;
mod patterns;
mod pruning;
mod regions;
mod shard_table;
mod strand;
mod stuck;
#[cfg(test)]
mod tests;
mod waste;
mod winning;

use std::sync::OnceLock;

use pegplan_base::Stop;
use pegplan_base::cpu::accelerated;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Reservation;

use self::level::{Keep, Level, LineSummary, find, map_chunks_with};
use self::mirrors::{HoleMap, Mirrors};
pub(crate) use self::moves::Shortest;
pub(crate) use self::odds::Odds;
use self::packed::{PackedBoard, SearchDirection};
use self::pagodas::{Candidates, Pagodas};
use self::pruning::Pruner;
use super::beam::score;
use super::bitboard::{Bitboard, Word};
use crate::{Position, Problem};

/// The positions of a number of pegs are listed only if there are no more than this in all classes.
const MOST_ENDS_TRIED: f64 = 8e5;

/// Evaluates `$body` with `$levels` bound to the [`Levels`] of the narrowest word that fits.
macro_rules! with_levels {
    ($problem:expr, $budget:expr, |$levels:ident| $body:expr) => {
        if $problem.board.holes().len() <= 64 {
            let $levels = $crate::search::levels::Levels::<u64>::new($problem, $budget);
            $body
        } else {
            let $levels = $crate::search::levels::Levels::<u128>::new($problem, $budget);
            $body
        }
    };
}
pub(crate) use with_levels;

/// Searches by levels for one problem.
pub(crate) struct Levels<'a, W> {
    problem: &'a Problem,
    budget: &'a Budget,
    board: PackedBoard,
    /// The symmetries keep it, so it is its own least image.
    start: W,
    mirrors: Mirrors<W>,
    candidates: OnceLock<Candidates>,
    memory: Reservation,
}

impl<'a, W: Word> Levels<'a, W> {
    pub(crate) fn new(problem: &'a Problem, budget: &'a Budget) -> Self {
        let board = PackedBoard::new(&problem.board);
        Self {
            problem,
            budget,
            start: board.pack(problem.start),
            mirrors: Mirrors::new(problem, &board),
            board,
            candidates: OnceLock::new(),
            memory: Reservation::new(budget),
        }
    }

    /// The position that stands for `position` in a level.
    fn least(&self, position: Position) -> W {
        self.mirrors.least(self.board.pack(position))
    }

    /// Whether `position` is in `levels`, which begin with the start's.
    fn is_among(&self, levels: &[&[W]], position: Position) -> bool {
        let depth = self.problem.start.len().checked_sub(position.len());
        depth.and_then(|depth| find(levels.get(depth)?, self.least(position))).is_some()
    }

    /// The goal or else, unless they are too many, all that the class allows with `pegs` pegs.
    fn listed_ends(&self, pegs: usize) -> Option<Vec<W>> {
        if let Some(goal) = self.problem.goal {
            return Some(vec![self.least(goal)]);
        }
        let choices =
            (0..pegs).map(|chosen| (self.board.holes - chosen) as f64 / (chosen + 1) as f64);
        (choices.product::<f64>() <= MOST_ENDS_TRIED)
            .then(|| self.problem.class_members(pegs).map(|end| self.least(end)).collect())
    }

    /// `ends` as a level, without those that pagodas keep the start from reaching.
    fn thinned(&self, ends: Vec<W>, pagodas: &mut Pagodas) -> Result<Level<W>, Stop> {
        let mut level = Level::of(ends, (), self.memory.beside())?;
        if level.len() > 1 {
            let (direction, opposite) = (SearchDirection::FromEnds, &[&[self.start][..]]);
            Pruner { levels: self, direction, pagodas, opposite }.thin(&mut level)?;
        }
        Ok(level)
    }

    /// The positions on which solutions may end, given how many pegs they leave. `None` if it takes
    /// over `most` positions to find them.
    fn ends(&self, pegs: usize, most: u64) -> Result<Option<Vec<W>>, Stop> {
        if let Some(ends) = self.listed_ends(pegs) {
            return Ok(Some(ends));
        }
        let sparsest = self.descend(most, |_| Ok(()))?;
        Ok(sparsest.map(|level| level.positions))
    }

    /// Goes through all that the start leads to, with no pruning. Returns the last level and hands
    /// the others to `visit`, unless there are over `most` positions.
    fn descend(
        &self,
        most: u64,
        mut visit: impl FnMut(Level<W>) -> Result<(), Stop>,
    ) -> Result<Option<Level<W>>, Stop> {
        let mut level = Level::of(vec![self.start], (), self.memory.beside())?;
        let (mut positions, mut depth) = (1, 0);
        while positions <= most {
            self.budget.progress("searching from the start", depth, self.start.count().into());
            let next = self.children(&level, SearchDirection::FromStart, None)?;
            if next.len() == 0 {
                return Ok(Some(level));
            }
            (positions, depth) = (positions + next.len() as u64, depth + 1);
            visit(std::mem::replace(&mut level, next))?;
        }
        Ok(None)
    }

    /// All that is one jump beyond `level`, less what `keep` leaves out.
    fn children(
        &self,
        level: &Level<W>,
        direction: SearchDirection,
        keep: Keep<W>,
    ) -> Result<Level<W>, Stop> {
        level.derive(
            self.budget,
            keep,
            #[inline(always)]
            |(), pegs, (), outbox| {
                self.for_each_least_child(
                    direction,
                    pegs,
                    #[inline(always)]
                    |child| outbox.push(child, ()),
                );
            },
        )
    }

    /// Calls `visit` with the least image of each position one jump beyond `pegs`.
    #[inline(always)]
    fn for_each_least_child(&self, direction: SearchDirection, pegs: W, mut visit: impl FnMut(W)) {
        let images = self.mirrors.images(pegs);
        self.board.for_each_child(
            direction,
            pegs,
            #[inline(always)]
            |jump, child| visit(self.mirrors.least_child(&images, jump, child)),
        );
    }

    /// In a game that reads the same from both ends, what `pegs` is from the other end.
    #[inline(always)]
    fn reverse(&self, pegs: W) -> W {
        let reversal =
            self.mirrors.reversal.as_ref().expect("the caller has seen that there is one");
        self.mirrors.least(reversal.apply(self.board.facing(SearchDirection::FromEnds, pegs)))
    }

    fn reversed(&self, level: &Level<W>) -> Result<Level<W>, Stop> {
        level.derive(self.budget, None, |(), pegs, (), outbox| outbox.push(self.reverse(pegs), ()))
    }

    /// Keeps the `width` entries with the least penalties, and among equals the best greedy scores.
    /// Returns the least penalty of those that it drops, of which there must be one.
    fn keep_most_promising<V: LineSummary>(
        &self,
        level: &mut Level<W, V>,
        direction: SearchDirection,
        penalties: &[u8],
        width: usize,
    ) -> Result<u8, Stop> {
        let aim = match direction {
            SearchDirection::FromStart => self.problem.goal.unwrap_or_default(),
            SearchDirection::FromEnds => self.problem.start,
        };
        let bitboard = Bitboard::<u128>::new(&self.problem.board);
        let cells = HoleMap::new(&self.board, u128::of);
        let mut ranks: Vec<u32> =
            penalties.iter().map(|&penalty| u32::from(penalty) << 16).collect();
        map_chunks_with(&level.positions, &mut ranks, self.budget, |part, ranks| {
            accelerated(
                #[inline(always)]
                || {
                    for (&pegs, rank) in part.iter().zip(ranks) {
                        *rank += u32::from(score(&bitboard, cells.apply(pegs) ^ u128::of(aim)));
                    }
                },
            );
        })?;
        let mut sorted = ranks.clone();
        let (better, &mut cut, _) = sorted.select_nth_unstable(width);
        let mut ties = width - better.iter().filter(|&&rank| rank < cut).count();
        level.retain(|index| {
            let takes_tie = ranks[index] == cut && ties > 0;
            ties -= usize::from(takes_tie);
            ranks[index] < cut || takes_tie
        });
        Ok((cut >> 16) as u8)
    }
}
