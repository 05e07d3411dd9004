//! Pagodas learnt during the search.
//!
//! No jump raises a pagoda's total, and every solution passes through each level of the search from
//! the other end. So a position that is lighter than all of such a level is dead. Before a level is
//! made, a linear programme looks for pagodas that kill a sample of it, and the few that kill the
//! most are then put to all of it. Floating point only proposes them: see `pagoda.rs`.
//!
//! Positions here are as the search's direction sees them, so jumps are always played forward.

mod candidates;
mod pagoda;
mod separator;
#[cfg(test)]
mod tests;
mod weighing;

use std::collections::BinaryHeap;

use pegplan_base::Stop;
use pegplan_base::cpu::accelerated;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Reservation;

pub(super) use self::candidates::Candidates;
use self::pagoda::Pagoda;
use self::separator::Separator;
use self::weighing::{LANES, PagodaLanes, PositionLanes, Totals};
use super::packed::PackedBoard;
use super::words::{Words, with_words};
use crate::search::bitboard::Word;
use crate::search::parallel;

/// Pagodas that are not in use are kept for later levels, up to this many in all.
const MOST_KEPT: usize = 512;
/// What a pagoda takes for each hole, with the regions that it weighs.
const BYTES_PER_WEIGHT: usize = 16;
const MOST_IN_USE: usize = 2 * LANES;
/// The attempts are split among the threads in shares of about this many.
const ATTEMPTS_PER_SHARE: usize = 24;
const MOST_SHARES: usize = 8;
/// A failure counts as this many attempts: where most positions are alive, trying fewer loses little.
const ATTEMPTS_PER_FAILURE: usize = 3;

/// A pagoda, and the least total that a position on a solution can have.
#[derive(Clone)]
struct Bound {
    pagoda: Pagoda,
    least: i16,
}

/// What the search from one end has learnt.
#[derive(Clone, Default)]
pub(super) struct Pagodas {
    /// The most useful first.
    bounds: Vec<Bound>,
    in_use: usize,
}

/// What to learn from.
pub(super) struct Lesson<'a> {
    pub(super) board: &'a PackedBoard,
    pub(super) candidates: &'a Candidates,
    /// The positions to kill.
    pub(super) sample: &'a [u128],
    /// Every solution through one of those passes through one of these later. There must be one.
    pub(super) targets: &'a [u128],
    /// How many programmes to solve at most.
    pub(super) attempts: usize,
}

/// A bit for each position of a sample.
type Kills = Vec<u64>;

fn kills(bound: &Bound, sample: &PositionLanes) -> Kills {
    let word = |totals: &[i16]| {
        totals.iter().rev().fold(0, |word, &total| word << 1 | u64::from(total < bound.least))
    };
    sample.totals(&bound.pagoda).chunks(64).map(word).collect()
}

fn include(dead: &mut Kills, more: &Kills) {
    dead.iter_mut().zip(more).for_each(|(dead, more)| *dead |= more);
}

impl Pagodas {
    /// If it fails, the pagodas are as they were.
    pub(super) fn learn(
        &mut self,
        lesson: &Lesson,
        memory: &Reservation,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let Lesson { board, candidates, sample, targets, attempts } = *lesson;
        let lanes = (sample.len() + targets.len()) * board.holes * size_of::<i16>();
        let per_pagoda = sample.len() / 8 + board.holes * BYTES_PER_WEIGHT;
        memory.charge(lanes + self.bounds.len() * per_pagoda)?;
        let [sample_lanes, target_lanes] =
            [sample, targets].map(|positions| PositionLanes::new(board.holes, positions));
        let mut dead = vec![0; sample.len().div_ceil(64)];
        let mut killed = Vec::new();
        for bound in &self.bounds {
            killed.push(kills(bound, &sample_lanes));
            include(&mut dead, &killed[killed.len() - 1]);
        }
        // The shares do not depend on the threads, so neither does what is learnt.
        let shares = (attempts / ATTEMPTS_PER_SHARE).clamp(1, MOST_SHARES).next_power_of_two();
        let threads = &mut vec![(); budget.threads().min(shares)];
        let learnt = parallel::map(threads, 0..shares, &|(), share| {
            let scratch = memory.beside();
            let mut separator = Separator::new(board, candidates, targets, &target_lanes);
            let (mut dead, mut learnt) = (dead.clone(), Vec::new());
            let mut left = attempts / shares;
            for index in (share..sample.len()).step_by(shares) {
                if left == 0 {
                    break;
                }
                if dead[index / 64] >> (index % 64) & 1 == 1 {
                    continue;
                }
                budget.check()?;
                scratch.hold(separator.bytes())?;
                let Some((pagoda, least)) = separator.separate(sample[index]) else {
                    left = left.saturating_sub(ATTEMPTS_PER_FAILURE);
                    continue;
                };
                left -= 1;
                memory.charge(per_pagoda)?;
                let bound = Bound { pagoda, least };
                let killed = kills(&bound, &sample_lanes);
                include(&mut dead, &killed);
                learnt.push((bound, killed));
            }
            Ok(learnt)
        })?;
        for (bound, kills) in learnt.into_iter().flatten() {
            self.bounds.push(bound);
            killed.push(kills);
        }
        self.choose(&killed, dead.len());
        Ok(())
    }

    /// Puts first the pagodas of a greedy cover of what they all kill.
    fn choose(&mut self, killed: &[Kills], words: usize) {
        let (mut dead, mut chosen) = (vec![0; words], Vec::new());
        // A gain only falls, so one that is still the greatest when it is brought up to date wins.
        let mut gains: BinaryHeap<_> = (0..killed.len()).map(|index| (u32::MAX, index)).collect();
        while let Some((promised, index)) = gains.pop().filter(|_| chosen.len() < MOST_IN_USE) {
            let new = killed[index].iter().zip(&dead).map(|(kills, dead)| kills & !dead);
            match new.map(u64::count_ones).sum() {
                0 => {}
                gain if gain < promised => gains.push((gain, index)),
                _ => {
                    include(&mut dead, &killed[index]);
                    chosen.push(index);
                }
            }
        }
        self.in_use = chosen.len();
        let mut bounds: Vec<_> = self.bounds.drain(..).map(Some).collect();
        let order = chosen.into_iter().chain(0..bounds.len());
        self.bounds = order.filter_map(|index| bounds[index].take()).take(MOST_KEPT).collect();
    }

    /// The pagodas in use, ready for many positions.
    pub(super) fn sieve(&self, board: &PackedBoard, memory: Reservation) -> Result<Sieve, Stop> {
        let group = |bounds: &[Bound]| {
            let pagodas: Vec<&Pagoda> = bounds.iter().map(|bound| &bound.pagoda).collect();
            let least = std::array::from_fn(|lane| bounds.get(lane).map_or(0, |bound| bound.least));
            (PagodaLanes::new(board.holes, &pagodas), least)
        };
        let groups: Vec<_> = self.bounds[..self.in_use].chunks(LANES).map(group).collect();
        memory.charge(groups.iter().map(|group| group.0.bytes()).sum())?;
        Ok(Sieve { groups, _memory: memory })
    }

    /// Raises the bounds, here and in `sieve`, to the least totals of a whole level of the other
    /// end, given those of its parts.
    pub(super) fn tighten(&mut self, sieve: &mut Sieve, parts: &[LeastTotals]) {
        for (index, bound) in self.bounds[..self.in_use].iter_mut().enumerate() {
            let (group, lane) = (index / LANES, index % LANES);
            let least = parts.iter().map(|part| part.0[group][lane]).min();
            bound.least = bound.least.max(least.unwrap_or(i16::MAX));
            sieve.groups[group].1[lane] = bound.least;
        }
    }
}

pub(super) struct Sieve {
    /// Groups of pagodas, each with the least totals that live.
    groups: Vec<(PagodaLanes, Totals)>,
    _memory: Reservation,
}

/// The least total of some positions under each pagoda of a sieve.
pub(super) struct LeastTotals(Vec<Totals>);

impl Sieve {
    /// Whether each of `positions` lives, once the holes of `flip` are flipped.
    pub(super) fn marks(&self, positions: &Words, flip: u128) -> Vec<bool> {
        let mut marks = vec![false; positions.len()];
        with_words!(positions, |list| accelerated(
            #[inline(always)]
            || for (mark, &pegs) in marks.iter_mut().zip(list) {
                *mark = self.passes(pegs, flip);
            }
        ));
        marks
    }

    #[inline(always)]
    fn passes<W: Word>(&self, pegs: W, flip: u128) -> bool {
        let pegs = (pegs ^ W::from_bits(flip)).bits();
        for (pagodas, least) in &self.groups {
            let (totals, mut is_dead) = (pagodas.totals(pegs), false);
            for lane in 0..LANES {
                is_dead |= totals[lane] < least[lane];
            }
            if is_dead {
                return false;
            }
        }
        true
    }

    pub(super) fn least_totals(&self, positions: &[u128]) -> LeastTotals {
        let mut all = vec![[i16::MAX; LANES]; self.groups.len()];
        accelerated(
            #[inline(always)]
            || {
                for ((pagodas, _), least) in self.groups.iter().zip(&mut all) {
                    for &pegs in positions {
                        let totals = pagodas.totals(pegs);
                        for lane in 0..LANES {
                            least[lane] = least[lane].min(totals[lane]);
                        }
                    }
                }
            },
        );
        LeastTotals(all)
    }
}
