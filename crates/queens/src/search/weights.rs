//! Weights on the squares, which choose where to branch and prove that branches are empty.
//!
//! Give each line a positive scale, at most 1 for a diagonal, and let a square weigh the product of
//! its four. A placement uses each row and column once and each diagonal at most once, so the
//! product of its queens' weights is at least the product of all the scales. It is also at most the
//! product of the heaviest square of each row. If that is the smaller, there is no placement; and a
//! square so light that it would make it the smaller is in none. This is duality for the linear
//! relaxation, so it sees what clause learning cannot, such as ten rows that share nine columns.
//!
//! The argument holds for any scales, so how they are found cannot make an answer wrong. They come
//! from Sinkhorn's iteration: scale each line in turn so that its weights sum to 1. Where the
//! relaxation has no solution, that drives the bound to a contradiction. Where it has one, a
//! square's weight comes to estimate the share of the placements that use it.

use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;

use super::lines::{Crossing, LineLists};

/// Rounds of scaling between two looks at the bound, and the most looks at one position.
const ROUNDS_PER_LOOK: usize = 4;
const MOST_LOOKS: usize = 10;

/// Scaling goes on while, at its present pace, this many more looks would close the gap.
const PATIENCE: f64 = 8.0;

/// Scales stay within this factor of 1, so that no product of eight overflows or loses precision.
const LARGEST_SCALE: f64 = 1e30;

/// Added to the logarithm of the bound for each line. A line's share of it passes through about a
/// thousand roundings of 1e-16 each, so this outweighs their sum ten thousand times.
const MARGIN_PER_LINE: f64 = 1e-9;

#[derive(Clone)]
pub(super) struct Weights {
    /// One for each line. They carry over from a position to the next, where they are nearly right.
    pub(super) scales: Vec<f64>,
    /// One for each open square.
    weights: Vec<f64>,
    /// Working space, one for each line.
    totals: Vec<f64>,
}

impl Weights {
    pub(super) fn new(lines: &LineLists) -> Self {
        Self { scales: vec![1.0; lines.len()], weights: Vec::new(), totals: vec![0.0; lines.len()] }
    }

    /// Moves the squares that may hold a queen to the front, and returns their number; `None` if
    /// there is no placement. `counts` has each line's squares: none, or two or more for a row or
    /// a column.
    pub(super) fn prune(
        &mut self,
        lines: &LineLists,
        counts: &[u32],
        squares: &mut [Crossing],
        meter: &mut Meter,
    ) -> Result<Option<usize>, Stop> {
        // A line that is filled, or a diagonal of one square, constrains nothing.
        for (scale, &count) in self.scales.iter_mut().zip(counts) {
            *scale = if count < 2 { 1.0 } else { *scale };
        }
        let weight = |square: &Crossing| square.iter().map(|&l| self.scales[l as usize]).product();
        self.weights.clear();
        self.weights.extend(squares.iter().map::<f64, _>(weight));

        let mut gap = f64::INFINITY;
        for look in 0..MOST_LOOKS {
            for round in 0..ROUNDS_PER_LOOK {
                for way in [1, 2, 3, 0] {
                    meter.spend(squares.len())?;
                    self.rescale(lines, way, look + round > 0, counts, squares);
                }
            }
            let before = std::mem::replace(&mut gap, self.gap(lines, squares));
            if gap < 0.0 {
                return Ok(None);
            }
            if (before - gap) * PATIENCE < gap {
                break;
            }
        }

        let (least_share, mut kept) = ((-gap).exp(), 0);
        for index in 0..squares.len() {
            let (weight, heaviest) = (self.weights[index], self.totals[squares[index][0] as usize]);
            squares.swap(index, kept);
            self.weights[kept] = weight;
            kept += usize::from(weight >= least_share * heaviest);
        }
        Ok(Some(kept))
    }

    /// The square to branch on, of those that [`prune`](Self::prune) kept: one that is likely, in a
    /// short row or column, and on lines that are still much in doubt.
    pub(super) fn choose(&mut self, counts: &[u32], squares: &[Crossing]) -> usize {
        let doubt = &mut self.totals;
        doubt.fill(0.0);
        let shares = || self.weights.iter().map(|weight| weight.min(0.99));
        for (square, share) in squares.iter().zip(shares()) {
            square.iter().for_each(|&line| doubt[line as usize] += share * (1.0 - share));
        }
        let scores = squares.iter().zip(shares()).map(|(square, share)| {
            let ways = f64::from(counts[square[0] as usize].min(counts[square[1] as usize]));
            share * square.iter().map(|&line| doubt[line as usize]).sum::<f64>() / (ways * ways)
        });
        scores.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).expect("each row keeps a square").0
    }

    /// Scales the lines of one direction. Going half as far again, as `overshoots` asks, speeds up
    /// the iteration as it does in successive over-relaxation.
    #[inline]
    fn rescale(
        &mut self,
        lines: &LineLists,
        way: usize,
        overshoots: bool,
        counts: &[u32],
        squares: &[Crossing],
    ) {
        let range = lines.directions[way].clone();
        let totals = &mut self.totals[..];
        totals[range.clone()].fill(0.0);
        for (square, weight) in squares.iter().zip(&self.weights) {
            totals[square[way] as usize] += weight;
        }
        let largest = if way < 2 { LARGEST_SCALE } else { 1.0 };
        let boost = if overshoots { 2.0 } else { 1.0 };
        let scales = self.scales[range.clone()].iter_mut().zip(&counts[range.clone()]);
        for (total, (scale, &count)) in totals[range].iter_mut().zip(scales) {
            let factor = 1.0 / *total;
            let wanted = *scale * factor * factor.clamp(1.0 / boost, boost).sqrt();
            let new = if count < 2 { 1.0 } else { wanted.clamp(1.0 / LARGEST_SCALE, largest) };
            (*total, *scale) = (new / *scale, new);
        }
        for (square, weight) in squares.iter().zip(&mut self.weights) {
            *weight *= totals[square[way] as usize];
        }
    }

    /// The logarithm of the upper bound over the lower. Leaves each row's heaviest weight in `totals`.
    fn gap(&mut self, lines: &LineLists, squares: &[Crossing]) -> f64 {
        let heaviest = &mut self.totals[lines.directions[0].clone()];
        heaviest.fill(0.0);
        for (square, &weight) in squares.iter().zip(&self.weights) {
            let most = &mut heaviest[square[0] as usize];
            *most = most.max(weight);
        }
        let upper: f64 = heaviest.iter().filter(|&&most| most > 0.0).map(|most| most.ln()).sum();
        let lower: f64 = self.scales.chunks(8).map(|s| s.iter().product::<f64>().ln()).sum();
        upper - lower + MARGIN_PER_LINE * lines.len() as f64
    }
}
