//! One pagoda, and the check in integers on which all pruning rests.

use pegplan_planning::lp::roundings;

use super::super::packed::{PackedBoard, PackedJump};

/// No position may weigh more than this, or less than its negative, so that totals fit 16 bits.
const MOST_WEIGHT: i32 = 32_000;
const LARGEST_DENOMINATOR: u32 = 48;

/// A weight for each peg, and for some regions a weight that counts while the region is empty and
/// counts against while it is full. No jump raises a position's total.
#[derive(Clone, Debug)]
pub(super) struct Pagoda {
    weights: Vec<i16>,
    regions: Vec<(u128, i16)>,
}

/// 1 if `region` is full, -1 if it is empty, and otherwise 0.
#[inline(always)]
pub(super) fn fullness(region: u128, pegs: u128) -> i8 {
    i8::from(pegs & region == region) - i8::from(pegs & region == 0)
}

/// The most that `jump` can lower the [`fullness`] of `region`. Only an *exit* can at all: a jump
/// that takes a peg from the region and lands outside it.
#[inline(always)]
pub(super) fn fullness_lost(region: u128, jump: PackedJump) -> i8 {
    let is_exit = region & jump.emptied() != 0 && region >> jump.to & 1 == 0;
    i8::from(is_exit) * (1 + i8::from(region & !jump.emptied() == 0))
}

impl Pagoda {
    /// The only way to make one. `None` unless every jump is sure not to raise the total.
    pub(super) fn checked(
        board: &PackedBoard,
        weights: &[i32],
        regions: &[(u128, i32)],
    ) -> Option<Self> {
        let all = weights.iter().chain(regions.iter().map(|(_, weight)| weight));
        let fits = all.map(|&weight| i64::from(weight).abs()).sum::<i64>() <= MOST_WEIGHT.into();
        let is_pagoda = fits
            && regions.iter().all(|&(_, weight)| weight >= 0)
            && greatest_rise(board, weights, regions) <= 0;
        is_pagoda.then(|| Self {
            weights: weights.iter().map(|&weight| weight as i16).collect(),
            regions: regions.iter().map(|&(region, weight)| (region, weight as i16)).collect(),
        })
    }

    /// A pagoda close to a multiple of `reals`, which weigh the holes and then the `regions`.
    pub(super) fn rounded(board: &PackedBoard, reals: &[f64], regions: &[u128]) -> Option<Self> {
        // A tenth of the range is left for the raise below.
        let largest =
            0.9 * f64::from(MOST_WEIGHT) / reals.iter().map(|real| real.abs()).sum::<f64>();
        // The corners of the programme are mostly fractions with a small denominator.
        let small = (1..=LARGEST_DENOMINATOR).map(f64::from).take_while(|&times| times < largest);
        let exact = roundings(reals, 1.0, small, 0.03);
        let whole = exact.chain(roundings(reals, 1.0, [largest], 0.5)).next()?;
        let mut weights: Vec<i32> = whole.iter().map(|&weight| weight as i32).collect();
        let regions = regions.iter().copied().zip(weights.split_off(board.holes));
        let regions: Vec<_> = regions.filter(|&(_, weight)| weight > 0).collect();
        // Every jump takes one peg away, so raising all weights pays for the rounding.
        let raise = greatest_rise(board, &weights, &regions);
        weights.iter_mut().for_each(|weight| *weight += raise);
        Self::checked(board, &weights, &regions)
    }

    pub(super) fn weights(&self) -> &[i16] {
        &self.weights
    }

    pub(super) fn regions(&self) -> &[(u128, i16)] {
        &self.regions
    }
}

/// The most that any jump can add to a position's total.
fn greatest_rise(board: &PackedBoard, weights: &[i32], regions: &[(u128, i32)]) -> i32 {
    let rise = |&jump: &PackedJump| {
        let by_region =
            |&(region, weight): &(u128, i32)| weight * i32::from(fullness_lost(region, jump));
        weights[jump.to] - weights[jump.from] - weights[jump.over]
            + regions.iter().map(by_region).sum::<i32>()
    };
    board.jumps.iter().map(rise).max().unwrap_or(0)
}
