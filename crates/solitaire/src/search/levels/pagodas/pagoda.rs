//! One pagoda, and the check in integers on which all pruning rests.

use super::super::packed::{PackedBoard, PackedJump};

/// No position may weigh more than this, or less than its negative, so that totals fit 16 bits.
const MOST_WEIGHT: i32 = 32_000;
const LARGEST_DENOMINATOR: usize = 48;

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

    /// A pagoda close to a multiple of these real weights.
    pub(super) fn rounded(
        board: &PackedBoard,
        weights: &[f32],
        regions: &[(u128, f32)],
    ) -> Option<Self> {
        let all = || weights.iter().chain(regions.iter().map(|(_, weight)| weight));
        // A tenth of the range is left for the raise below.
        let largest = 0.9 * MOST_WEIGHT as f32 / all().map(|weight| weight.abs()).sum::<f32>();
        if !largest.is_normal() {
            return None;
        }
        // The corners of the programme are mostly fractions with a small denominator.
        let is_whole = |real: f32| (real - real.round_ties_even()).abs() < 0.03;
        let exact = (1..=LARGEST_DENOMINATOR)
            .map(|scale| scale as f32)
            .take_while(|&scale| scale < largest)
            .find(|scale| all().all(|weight| is_whole(weight * scale)));
        let scale = exact.unwrap_or(largest);
        let whole = |weight: f32| (weight * scale).round_ties_even() as i32;
        let mut weights: Vec<i32> = weights.iter().map(|&weight| whole(weight)).collect();
        let regions = regions.iter().map(|&(region, weight)| (region, whole(weight)));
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
