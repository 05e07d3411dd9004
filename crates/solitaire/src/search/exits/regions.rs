//! Finds regions whose exits are played too seldom by given counts of the jumps.
//!
//! A region grows from one hole. A jump that touches it is either an exit, and adds its count, or is
//! barred by a further hole, at which the start (or the goal) is not as the jump needs. Trying both,
//! until the counts add up to enough, finds regions of any size and shape on any lattice.

use std::ops::BitOr;

use crate::certificate::{Ends, Exits, Region};
use crate::search::bitboard::set_bits;
use crate::sorting::sorted_by_key;
use crate::{Jump, Position};

/// A region must fall short by this much to be worth a row.
const LEAST_SHORTFALL: f64 = 0.02;
/// The search from one hole is cut off here.
const MOST_VISITS: usize = 300;
/// About the operations in one visit.
const VISIT: usize = 20;

/// A set of the jumps that are played, with the most played in the lowest bit.
type Played = u128;

/// The played jumps that some holes touch, and that they bar from being the first and the last.
#[derive(Clone, Copy, Default)]
struct Reach {
    touched: Played,
    barred: [Played; 2],
}

impl BitOr for Reach {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let barred = [0, 1].map(|end| self.barred[end] | other.barred[end]);
        Self { touched: self.touched | other.touched, barred }
    }
}

/// A region while it grows.
#[derive(Clone, Copy, Default)]
struct Growth {
    holes: u128,
    /// Holes that may not join.
    left_out: u128,
    reach: Reach,
    /// The jumps that stay exits, and the sum of their counts.
    exits: Played,
    count: f64,
}

pub(super) struct RegionSearch<'a> {
    ends: Ends<'a>,
    played: Vec<(Jump, f64)>,
    /// For each played jump, the holes that bar it from being the first and the last.
    bars: Vec<[u128; 2]>,
    by_cell: [Reach; 128],
    kind: Exits,
    /// The best region from the present hole, and the count to beat.
    best: (Option<u128>, f64),
    visits: usize,
    pub(super) operations: usize,
}

impl<'a> RegionSearch<'a> {
    pub(super) fn new(ends: Ends<'a>, counts: impl Iterator<Item = (usize, f64)>) -> Self {
        let played: Vec<_> = counts.map(|(jump, count)| (ends.jumps()[jump], count)).collect();
        let played = greatest_first(&played);
        let bars = played.iter().map(|(jump, _)| {
            let needed = jump.from.bit() | jump.over.bit();
            [ends.start.0 ^ needed, ends.goal.0 ^ jump.to.bit()].map(|wrong| wrong & jump.bits())
        });
        let bars: Vec<_> = bars.take(Played::BITS as usize).collect();
        let mut by_cell = [Reach::default(); 128];
        for (index, ((jump, _), bars)) in played.iter().zip(&bars).enumerate() {
            for cell in set_bits(jump.bits()) {
                let barred = bars.map(|holes| (holes >> cell & 1) << index);
                by_cell[cell] = by_cell[cell] | Reach { touched: 1 << index, barred };
            }
        }
        let operations = 60 * played.len();
        Self {
            ends,
            played,
            bars,
            by_cell,
            kind: Exits::First,
            best: (None, 0.0),
            visits: 0,
            operations,
        }
    }

    /// Regions that fall short. Each holds one of `seeds`, holes that some jump must touch.
    pub(super) fn short_regions(&mut self, seeds: u128, kind: Exits) -> Vec<(Region, f64)> {
        self.kind = kind;
        let all_if = |unasked: Exits| if kind == unasked { Played::MAX } else { 0 };
        let reach = Reach { touched: 0, barred: [all_if(Exits::Last), all_if(Exits::First)] };
        let (mut empty, mut found) = (Growth { reach, ..Growth::default() }, Vec::new());
        let enough = kind.needed() as f64 - LEAST_SHORTFALL;
        for seed in set_bits(seeds) {
            (self.best, self.visits) = ((None, enough), 0);
            self.grow(empty, seed);
            self.operations += VISIT * self.visits;
            empty.left_out |= 1 << seed;
            if let Some(holes) = self.best.0 {
                let region = Region { holes: Position(holes), exits: kind };
                // Past the jumps that fit in a set, the search has counted too few.
                let exits = self.played.iter().filter(|played| self.ends.is_exit(region, played.0));
                let count: f64 = exits.map(|played| played.1).sum();
                found.extend((count < enough).then_some((region, enough - count)));
            }
        }
        found
    }

    fn grow(&mut self, mut growth: Growth, cell: usize) {
        self.visits += 1;
        growth.holes |= 1 << cell;
        growth.reach = growth.reach | self.by_cell[cell];
        let Reach { touched, barred } = growth.reach;
        let mut open = touched & !(barred[0] & barred[1]) & !growth.exits;
        // The holes that could still bar a jump, at the first end where it is an exit.
        let bars = |search: &Self, jump: usize, left_out: u128| {
            let ends = (0..2).filter(|&end| barred[end] >> jump & 1 == 0);
            let holes = ends.map(|end| search.bars[jump][end] & !left_out);
            holes.reduce(|first, last| if last == 0 { 0 } else { first }).unwrap_or(0)
        };
        let mut all = growth.count;
        for jump in set_bits(open) {
            all += self.played[jump].1;
            if bars(self, jump, growth.left_out) == 0 {
                growth.count += self.played[jump].1;
                growth.exits |= 1 << jump;
            }
        }
        open &= !growth.exits;
        let is_short = all < self.best.1;
        let is_too_small =
            is_short && self.kind == Exits::Both && self.takes_one_jump(growth.holes);
        if is_short && !is_too_small {
            self.best = (Some(growth.holes), all - LEAST_SHORTFALL);
        }
        for jump in set_bits(open) {
            self.try_each(&mut growth, |search, left_out| bars(search, jump, left_out));
            growth.count += self.played[jump].1;
            growth.exits |= 1 << jump;
        }
        if is_too_small {
            let near = set_bits(touched).fold(0, |near, jump| near | self.played[jump].0.bits());
            let holes = growth.holes;
            self.try_each(&mut growth, |_, left_out| near & !holes & !left_out);
        }
    }

    /// Grows by each of some holes in turn, and leaves it out from then on.
    fn try_each(&mut self, growth: &mut Growth, holes: impl FnOnce(&Self, u128) -> u128) {
        for cell in set_bits(holes(self, growth.left_out)) {
            if growth.count >= self.best.1 || self.visits >= MOST_VISITS {
                return;
            }
            self.grow(*growth, cell);
            growth.left_out |= 1 << cell;
        }
    }

    /// Whether one jump can turn `holes` from the start's state to the goal's.
    fn takes_one_jump(&mut self, holes: u128) -> bool {
        let Ends { start, goal, .. } = self.ends;
        let changed = (start.0 ^ goal.0) & holes;
        let region = Region { holes: Position(holes), exits: Exits::First };
        let does_it =
            |&jump: &Jump| jump.bits() & holes == changed && self.ends.is_exit(region, jump);
        match changed.count_ones() {
            1 if changed == holes => true,
            1..=3 => {
                self.operations += self.ends.jumps().len();
                self.ends.jumps().iter().any(does_it)
            }
            _ => false,
        }
    }
}

/// The amounts must be positive, as such numbers are in the order of their bits.
pub(super) fn greatest_first<T: Copy>(amounts: &[(T, f64)]) -> Vec<(T, f64)> {
    sorted_by_key(amounts, |amount| !amount.1.to_bits())
}
