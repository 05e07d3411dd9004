//! A small dense dual simplex that finds a point, or multipliers that show there is none.
//!
//! Variables are never negative. Each constraint has a slack variable, and the tableau gives each
//! basic variable in terms of the others. A new constraint is one more row, and the search goes on
//! from the basis that it had, so a few pivots mend it. Nothing here is trusted: the multipliers
//! are rounded and checked in integers.

use pegplan_base::cpu;

use super::work::{Halt, Work};

/// A value this near to its bound is on it.
const TOLERANCE: f64 = 1e-6;
const LEAST_PIVOT: f64 = 1e-7;
/// Costs may go so far below zero for the sake of a larger pivot (Harris's ratio test).
const COST_TOLERANCE: f64 = 1e-9;

#[derive(Clone, Copy)]
enum Variable<Tag> {
    Given(usize),
    Slack(Tag),
    /// The slack of an equation, which must be zero.
    Fixed(Tag),
}

/// Constraints, each with a `Tag` by which the caller knows it.
#[derive(Clone)]
pub(super) struct Tableau<Tag> {
    basic: Vec<Variable<Tag>>,
    nonbasic: Vec<Variable<Tag>>,
    /// The basic variables where all others are zero.
    values: Vec<f64>,
    /// Row by row, what each basic variable gains for a unit of each other one.
    cells: Vec<f64>,
    costs: Vec<f64>,
}

impl<Tag: Copy> Tableau<Tag> {
    pub(super) fn new(variables: usize) -> Self {
        // Any point will do. Costs that all differ only keep the pivots from going in circles.
        let mut random = fastrand::Rng::with_seed(0);
        Self {
            basic: Vec::new(),
            nonbasic: (0..variables).map(Variable::Given).collect(),
            values: Vec::new(),
            cells: Vec::new(),
            costs: (0..variables).map(|_| 1.0 + random.f64()).collect(),
        }
    }

    pub(super) fn size(&self) -> usize {
        self.cells.len()
    }

    /// Requires that the variables, each times its `factor`, add up to `total`.
    pub(super) fn add_equation(&mut self, tag: Tag, factor: impl Fn(usize) -> f64, total: f64) {
        self.add_row(Variable::Fixed(tag), factor, total);
    }

    /// Requires that they add up to `least` or more.
    pub(super) fn add_inequality(&mut self, tag: Tag, factor: impl Fn(usize) -> f64, least: f64) {
        self.add_row(Variable::Slack(tag), factor, least);
    }

    fn add_row(&mut self, slack: Variable<Tag>, factor: impl Fn(usize) -> f64, bound: f64) {
        let factor = |variable: &Variable<Tag>| match *variable {
            Variable::Given(index) => factor(index),
            _ => 0.0,
        };
        let (old, mut value) = (self.cells.len(), -bound);
        self.cells.extend(self.nonbasic.iter().map(factor));
        let (rows, new) = self.cells.split_at_mut(old);
        for (row, times) in self.basic.iter().map(factor).enumerate() {
            if times != 0.0 {
                add_multiple(new, times, &rows[row * new.len()..]);
                value += times * self.values[row];
            }
        }
        self.basic.push(slack);
        self.values.push(value);
    }

    /// Drops the inequalities that the present point meets with room to spare, if `may_drop`.
    pub(super) fn drop_loose(&mut self, may_drop: impl Fn(Tag) -> bool) {
        let width = self.nonbasic.len();
        for row in (0..self.basic.len()).rev() {
            if matches!(self.basic[row], Variable::Slack(tag) if may_drop(tag))
                && self.values[row] > TOLERANCE
            {
                self.basic.swap_remove(row);
                self.values.swap_remove(row);
                let last = self.cells.len() - width;
                self.cells.copy_within(last.., row * width);
                self.cells.truncate(last);
            }
        }
    }

    /// The variables that are above zero at the present point.
    pub(super) fn point(&self) -> impl Iterator<Item = (usize, f64)> {
        self.positive_rows().map(|(row, index)| (index, self.values[row]))
    }

    /// The variable that is hardest to make whole: far from a whole number, and little moved by the
    /// others. A split on it changes the point the most.
    pub(super) fn least_whole(&self) -> Option<(usize, f64)> {
        let scored = self.positive_rows().filter_map(|(row, index)| {
            let value = self.values[row];
            let distance = (value - value.round()).abs();
            let cells = self.row(row).iter().zip(&self.nonbasic);
            let movable = cells.filter(|cell| !matches!(cell.1, Variable::Fixed(_)));
            let freedom = || movable.map(|cell| cell.0.abs()).sum::<f64>() + 1e-3;
            (distance > 10.0 * TOLERANCE).then(|| (distance / freedom(), (index, value)))
        });
        scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|best| best.1)
    }

    /// The row and the index of each variable that is above zero.
    fn positive_rows(&self) -> impl Iterator<Item = (usize, usize)> {
        self.basic.iter().enumerate().filter_map(|(row, variable)| match *variable {
            Variable::Given(index) if self.values[row] > TOLERANCE => Some((row, index)),
            _ => None,
        })
    }

    /// Moves to a point that meets every constraint. If there is none, it gives multiples of the
    /// constraints whose sum has no factor above zero and a bound above zero (Farkas's lemma).
    pub(super) fn solve(&mut self, work: &mut Work) -> Result<Option<Vec<(Tag, f64)>>, Halt> {
        cpu::accelerated(
            #[inline(always)]
            || {
                while let Some(row) = self.leaving() {
                    work.spend(self.size() / 4)?;
                    let sign = -self.values[row].signum();
                    match self.entering(row, sign) {
                        Some(column) => self.pivot(row, column),
                        None => return Ok(Some(self.multipliers(row, sign))),
                    }
                }
                Ok(None)
            },
        )
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.nonbasic.len()..][..self.nonbasic.len()]
    }

    /// The row that is farthest from its bound, for its length (steepest edge).
    #[inline(always)]
    fn leaving(&self) -> Option<usize> {
        let (mut worst, mut farthest) = (None, 0.0);
        for (row, (variable, &value)) in self.basic.iter().zip(&self.values).enumerate() {
            let excess = if matches!(variable, Variable::Fixed(_)) { value.abs() } else { -value };
            if excess > TOLERANCE {
                let distance = excess * excess / (1.0 + squared_length(self.row(row)));
                if distance > farthest {
                    (worst, farthest) = (Some(row), distance);
                }
            }
        }
        worst
    }

    /// The column that moves `row` in the direction of `sign` at the least cost.
    #[inline(always)]
    fn entering(&self, row: usize, sign: f64) -> Option<usize> {
        let gains = self.row(row).iter().map(|cell| cell * sign).enumerate();
        let helpful = gains.filter(|&(column, gain)| {
            gain > LEAST_PIVOT && !matches!(self.nonbasic[column], Variable::Fixed(_))
        });
        let ratio = |(column, gain): (usize, f64)| (self.costs[column] + COST_TOLERANCE) / gain;
        let least = helpful.clone().map(ratio).fold(f64::INFINITY, f64::min);
        let cheapest = helpful.filter(|&(column, gain)| self.costs[column] <= least * gain);
        cheapest.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(column, _)| column)
    }

    #[inline(always)]
    fn pivot(&mut self, row: usize, column: usize) {
        let width = self.nonbasic.len();
        let (before, rest) = self.cells.split_at_mut(row * width);
        let (solved, after) = rest.split_at_mut(width);
        let scale = -1.0 / std::mem::replace(&mut solved[column], -1.0);
        solved.iter_mut().for_each(|cell| *cell *= scale);
        let value = self.values[row] * scale;
        let others = before.chunks_exact_mut(width).zip(0..);
        for (cells, other) in others.chain(after.chunks_exact_mut(width).zip(row + 1..)) {
            let times = std::mem::take(&mut cells[column]);
            if times.abs() > 1e-12 {
                add_multiple(cells, times, solved);
                self.values[other] += times * value;
            }
        }
        let cost = std::mem::take(&mut self.costs[column]).max(0.0);
        add_multiple(&mut self.costs, cost, solved);
        self.values[row] = value;
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
    }

    fn multipliers(&self, row: usize, sign: f64) -> Vec<(Tag, f64)> {
        let others = self.nonbasic.iter().zip(self.row(row)).map(|(&of, cell)| (of, -sign * cell));
        let used = others.chain([(self.basic[row], sign)]).filter_map(|(of, times)| match of {
            Variable::Slack(tag) if times > LEAST_PIVOT => Some((tag, times)),
            Variable::Fixed(tag) if times.abs() > LEAST_PIVOT => Some((tag, times)),
            _ => None,
        });
        used.collect()
    }
}

#[inline(always)]
fn add_multiple(cells: &mut [f64], times: f64, of: &[f64]) {
    cells.iter_mut().zip(of).for_each(|(cell, other)| *cell += times * other);
}

/// Summed in lanes, so that it takes vector instructions and is the same without them.
#[inline(always)]
fn squared_length(cells: &[f64]) -> f64 {
    let (chunks, rest) = cells.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for chunk in chunks {
        lanes.iter_mut().zip(chunk).for_each(|(lane, cell)| *lane += cell * cell);
    }
    lanes.iter().sum::<f64>() + rest.iter().map(|cell| cell * cell).sum::<f64>()
}
