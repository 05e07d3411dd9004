//! The fewest moves by a beam over levels, which improves a line and bounds it from below at once.
//!
//! Positions that cannot beat the best line are pruned. Of the rest only the most promising are
//! kept, so any better line passes through a dropped position, and the least bound among those
//! holds for the whole problem. With none dropped, the best line is proved shortest.

use std::sync::atomic::{AtomicU32, Ordering};

use tracing::debug;

use super::level::Level;
use super::regions::Regions;
use super::{Levels, last, look_up};
use crate::Stop;
use crate::solitaire::search::beam::score;
use crate::solitaire::search::bitboard::Word;
use crate::solitaire::search::lines::cheapest_line;
use crate::solitaire::{Jump, position};

/// How much one move weighs against the greedy search's score of a position's shape.
const MOVE_WEIGHT: u32 = 6;
const SAMPLE: usize = 1 << 14;

/// The best solution known, and what is proved of all others.
#[derive(Clone, Debug)]
pub(crate) struct Shortest {
    pub(crate) jumps: Vec<Jump>,
    pub(crate) lower_bound: usize,
}

impl Shortest {
    pub(crate) fn moves(&self) -> usize {
        position::moves(&self.jumps).count()
    }

    pub(crate) fn is_proved(&self) -> bool {
        self.lower_bound >= self.moves()
    }
}

/// The fewest moves to a position, and the holes on which such a line last landed.
#[derive(Clone, Copy)]
struct Cheapest<W> {
    moves: u8,
    landed: W,
}

fn cheaper<W: Word>(one: Cheapest<W>, other: Cheapest<W>) -> Cheapest<W> {
    match one.moves.cmp(&other.moves) {
        std::cmp::Ordering::Less => one,
        std::cmp::Ordering::Equal => Cheapest { landed: one.landed | other.landed, ..one },
        std::cmp::Ordering::Greater => other,
    }
}

impl<W: Word> Levels<'_, W> {
    /// Improves `best` and its bound by one beam of about `width` positions a level.
    pub(crate) fn shorten(&self, best: &mut Shortest, width: usize) -> Result<(), Stop> {
        let (start, depth, to_beat) = (self.problem.start, best.jumps.len(), best.moves() as u32);
        let goal = W::of(self.problem.goal.unwrap_or_default());
        let regions = Regions::new(self.problem, start.len() - depth);
        best.lower_bound = best.lower_bound.max(regions.moves_left(W::of(start), W::ZERO) as usize);
        let least_dropped = AtomicU32::new(u32::MAX);
        let mut stack = vec![Level::of(
            W::of(start),
            Cheapest { moves: 0, landed: W::ZERO },
            self.memory.beside(),
        )];
        for done in 0..depth {
            self.budget.progress(
                &format!("shortening {to_beat} moves, {width} positions wide"),
                done as u64,
                depth as u64,
            );
            let children = self.cheapest_children(last(&stack), goal)?;
            let bound = |pegs: W, line: Cheapest<W>| {
                u32::from(line.moves) + regions.moves_left(pegs, line.landed)
            };
            // The hash breaks ties, so that the cut can fall anywhere.
            let rank = |pegs: W, bound: u32| {
                (MOVE_WEIGHT * bound + u32::from(score(&self.bitboard, pegs ^ goal))) << 16
                    | (pegs.mixed() >> 32) as u16 as u32
            };
            let (mut sampled, mut ranks) = (0, Vec::new());
            for (pegs, line) in children.sample(SAMPLE) {
                sampled += 1;
                ranks.extend(
                    Some(bound(pegs, line))
                        .filter(|&bound| bound < to_beat)
                        .map(|bound| rank(pegs, bound)),
                );
            }
            let place = width.saturating_mul(sampled) / children.len().max(1);
            let cut =
                if place < ranks.len() { *ranks.select_nth_unstable(place).1 } else { u32::MAX };
            let kept = children.derive(
                self.budget,
                #[inline(always)]
                |pegs, line, outbox| match bound(pegs, line) {
                    bound if bound < to_beat && rank(pegs, bound) <= cut => outbox.push(pegs, line),
                    bound if bound < least_dropped.load(Ordering::Relaxed) => {
                        least_dropped.fetch_min(bound, Ordering::Relaxed);
                    }
                    _ => {}
                },
                cheaper,
            )?;
            stack.push(kept);
        }
        let ends =
            last(&stack).iter().filter(|&(pegs, _)| self.problem.goal.is_none() || pegs == goal);
        if let Some((_, end)) = ends.map(|(pegs, line)| (line.moves, pegs)).min() {
            let moves_to = |position| {
                look_up(&stack, start.len(), &self.mirrors, position).map(|line| line.moves)
            };
            best.jumps = cheapest_line(&self.problem.board, end.position(), moves_to);
        }
        best.lower_bound =
            best.lower_bound.max(best.moves().min(least_dropped.into_inner() as usize));
        debug!(
            width,
            moves = best.moves(),
            lower_bound = best.lower_bound,
            "beam for moves finished"
        );
        Ok(())
    }

    fn cheapest_children(
        &self,
        level: &Level<W, Cheapest<W>>,
        goal: W,
    ) -> Result<Level<W, Cheapest<W>>, Stop> {
        level.derive(
            self.budget,
            #[inline(always)]
            |pegs, line, outbox| {
                self.bitboard.for_each_jump(
                    pegs,
                    #[inline(always)]
                    |child, ends| {
                        if self.bitboard.can_supply(child, goal) {
                            let moves = line.moves + u8::from(ends & line.landed == W::ZERO);
                            let (least, landed) = self.mirrors.least_marked(child, ends & child);
                            outbox.push(least, Cheapest { moves, landed });
                        }
                    },
                );
            },
            cheaper,
        )
    }
}
