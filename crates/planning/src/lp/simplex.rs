//! A small dense dual simplex that finds a point, or multipliers that show there is none.
//!
//! Unknowns are never negative. Each constraint has a slack variable, and the tableau gives each
//! basic variable in terms of the others. After a new constraint, a new unknown or new right-hand
//! sides, the search goes on from the basis that it had, so a few pivots mend it.

use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// Rows are padded to a multiple of this, for the sake of vector instructions.
const LANES: usize = 16;
/// Costs may go so far below zero for the sake of a larger pivot (Harris's ratio test).
const COST_TOLERANCE: f32 = 1e-9;

/// Double precision for deep proofs, or single precision for twice the speed.
pub trait Real:
    Copy
    + Default
    + PartialOrd
    + From<f32>
    + Into<f64>
    + Sum
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// A value this near to its bound is on it.
    const TOLERANCE: Self;
    const LEAST_PIVOT: Self;
    /// Anything smaller is a zero with a rounding error.
    const NOISE: Self;
}

impl Real for f64 {
    const TOLERANCE: Self = 1e-6;
    const LEAST_PIVOT: Self = 1e-7;
    const NOISE: Self = 1e-12;
}

impl Real for f32 {
    const TOLERANCE: Self = 2e-3;
    const LEAST_PIVOT: Self = 2e-3;
    const NOISE: Self = 1e-5;
}

#[derive(Clone, Copy)]
enum Variable<Tag> {
    Unknown(usize),
    Slack(Tag),
    /// The slack of an equation, which must be zero.
    Fixed(Tag),
}

/// A basic variable.
#[derive(Clone)]
struct Row<R, Tag> {
    variable: Variable<Tag>,
    /// What it is where all the nonbasic variables are zero, and what it gains for a unit of each.
    value: R,
    factors: Vec<R>,
    /// The sum of the factors' squares, once it has been needed.
    norm: Option<R>,
}

/// Constraints, each with a `Tag` by which the caller knows it, on unknowns numbered from 0.
#[derive(Clone)]
pub struct Simplex<R, Tag> {
    rows: Vec<Row<R, Tag>>,
    nonbasic: Vec<Variable<Tag>>,
    /// For each of those, 0 if it is fixed and otherwise 1. To multiply is cheaper than to branch.
    movable: Vec<R>,
    /// With none, every basis is dual feasible, and the largest pivot is taken.
    costs: Vec<R>,
}

impl<R: Real, Tag: Copy> Simplex<R, Tag> {
    /// It may go in circles, so the caller must limit its pivots.
    pub fn new(unknowns: usize) -> Self {
        let nonbasic = (0..unknowns).map(Variable::Unknown).collect();
        Self {
            rows: Vec::new(),
            nonbasic,
            movable: vec![R::from(1.0); unknowns],
            costs: Vec::new(),
        }
    }

    /// It looks for the cheapest point. Costs that all differ keep it from going in circles.
    pub fn with_costs(mut costs: Vec<R>) -> Self {
        let simplex = Self::new(costs.len());
        costs.resize(costs.len().next_multiple_of(LANES), R::default());
        Self { costs, ..simplex }
    }

    /// The numbers in the tableau.
    pub fn size(&self) -> usize {
        self.rows.len() * self.nonbasic.len()
    }

    /// Requires that the unknowns, each times its `factor`, add up to `total`.
    pub fn add_equation(&mut self, tag: Tag, factor: impl Fn(usize) -> R, total: R) {
        self.add_row(Variable::Fixed(tag), factor, total);
    }

    /// Requires that they add up to `least` or more.
    #[inline(always)]
    pub fn add_inequality(&mut self, tag: Tag, factor: impl Fn(usize) -> R, least: R) {
        self.add_row(Variable::Slack(tag), factor, least);
    }

    #[inline(always)]
    fn add_row(&mut self, variable: Variable<Tag>, factor: impl Fn(usize) -> R, bound: R) {
        let factor = |variable: &Variable<Tag>| match *variable {
            Variable::Unknown(index) => factor(index),
            _ => R::default(),
        };
        let (mut factors, mut value) = (self.by_column(factor), -bound);
        for row in &self.rows {
            let times = factor(&row.variable);
            if times != R::default() {
                add_multiple(&mut factors, times, &row.factors);
                value = value + times * row.value;
            }
        }
        self.rows.push(Row { variable, value, factors, norm: None });
    }

    /// Adds the unknown `index`, with its `factor` in each constraint. There must be no costs.
    #[inline(always)]
    pub fn add_unknown(&mut self, index: usize, factor: impl Fn(Tag) -> R) {
        let (own, column) = (self.by_column(|it| it.measure(&factor)), self.nonbasic.len());
        self.nonbasic.push(Variable::Unknown(index));
        self.movable.push(R::from(1.0));
        for row in &mut self.rows {
            let entry = row.variable.measure(&factor) - dot(&row.factors, &own);
            row.factors.resize(self.nonbasic.len().next_multiple_of(LANES), R::default());
            (row.factors[column], row.norm) = (entry, None);
        }
    }

    /// Gives every constraint another right-hand side.
    #[inline(always)]
    pub fn set_bounds(&mut self, bound: impl Fn(Tag) -> R) {
        let bounds = self.by_column(|it| it.measure(&bound));
        for row in &mut self.rows {
            row.value = dot(&row.factors, &bounds) - row.variable.measure(&bound);
        }
    }

    fn by_column(&self, value: impl Fn(&Variable<Tag>) -> R) -> Vec<R> {
        let mut values = vec![R::default(); self.nonbasic.len().next_multiple_of(LANES)];
        values.iter_mut().zip(&self.nonbasic).for_each(|(place, column)| *place = value(column));
        values
    }

    /// Drops inequalities on which the present point does not rest. `may_drop` is also told whether
    /// the point meets one with room to spare.
    pub fn drop_loose(&mut self, may_drop: impl Fn(Tag, bool) -> bool) {
        for index in (0..self.rows.len()).rev() {
            let Row { variable, value, .. } = self.rows[index];
            if matches!(variable, Variable::Slack(tag) if may_drop(tag, value > R::TOLERANCE)) {
                self.rows.swap_remove(index);
            }
        }
    }

    /// The unknowns that are above zero at the present point.
    pub fn point(&self) -> impl Iterator<Item = (usize, R)> {
        self.rows.iter().filter_map(|row| Some((row.positive_unknown()?, row.value)))
    }

    /// The unknown that is hardest to make whole: far from a whole number, and little moved by the
    /// others. A branch on it changes the point the most.
    pub fn least_whole(&self) -> Option<(usize, f64)> {
        let scored = self.rows.iter().filter_map(|row| {
            let (index, value): (_, f64) = (row.positive_unknown()?, row.value.into());
            let distance = (value - value.round()).abs();
            let moves =
                row.factors.iter().zip(&self.movable).map(|(&it, &may)| (it * may).into().abs());
            let freedom = || moves.sum::<f64>() + 1e-3;
            (distance > 10.0 * R::TOLERANCE.into()).then(|| (distance / freedom(), (index, value)))
        });
        scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|best| best.1)
    }

    /// Moves to a point that meets every constraint. If there is none, it gives multiples of the
    /// constraints whose sum has no factor above zero and a bound above zero (Farkas's lemma).
    ///
    /// `pay` is told the tableau's size before each step, and may end the search.
    #[inline(always)]
    pub fn solve<E>(
        &mut self,
        mut pay: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Option<Vec<(Tag, R)>>, E> {
        while let Some(row) = self.leaving() {
            pay(self.size())?;
            let sign = R::from(if self.rows[row].value < R::default() { 1.0 } else { -1.0 });
            match self.entering(&self.rows[row].factors, sign) {
                Some(column) => self.pivot(row, column),
                None => return Ok(Some(self.multipliers(&self.rows[row], sign))),
            }
        }
        Ok(None)
    }

    /// The row that is farthest from its bound, for its length (steepest edge).
    #[inline(always)]
    fn leaving(&mut self) -> Option<usize> {
        let (mut worst, mut farthest) = (None, R::default());
        for (index, row) in self.rows.iter_mut().enumerate() {
            if -row.value > R::TOLERANCE || row.value > R::TOLERANCE && row.variable.is_fixed() {
                let factors = &row.factors[..self.nonbasic.len()];
                let norm = if let Some(norm) = row.norm { norm } else { dot(factors, factors) };
                let distance = row.value * row.value / (R::from(1.0) + *row.norm.insert(norm));
                if distance > farthest {
                    (worst, farthest) = (Some(index), distance);
                }
            }
        }
        worst
    }

    /// The column that moves a row in the direction of `sign` at the least cost.
    #[inline(always)]
    fn entering(&self, factors: &[R], sign: R) -> Option<usize> {
        let gains = factors.iter().zip(&self.movable).map(|(&factor, &may)| factor * may * sign);
        let mut least = R::from(f32::INFINITY);
        for (gain, &cost) in gains.clone().zip(&self.costs).filter(|it| it.0 > R::LEAST_PIVOT) {
            let ratio = (cost + R::from(COST_TOLERANCE)) / gain;
            least = if ratio < least { ratio } else { least };
        }
        let (mut best, mut largest) = (None, R::LEAST_PIVOT);
        for (column, gain) in gains.enumerate() {
            if gain > largest && self.costs.get(column).is_none_or(|&cost| cost <= least * gain) {
                (best, largest) = (Some(column), gain);
            }
        }
        best
    }

    #[inline(always)]
    fn pivot(&mut self, leaving: usize, column: usize) {
        let (before, rest) = self.rows.split_at_mut(leaving);
        let (solved, after) = rest.split_first_mut().expect("the row is there");
        let scale = R::from(-1.0) / std::mem::replace(&mut solved.factors[column], R::from(-1.0));
        solved.factors.iter_mut().for_each(|factor| *factor = *factor * scale);
        (solved.value, solved.norm) = (solved.value * scale, None);
        self.movable[column] = R::from(f32::from(!solved.variable.is_fixed()));
        std::mem::swap(&mut solved.variable, &mut self.nonbasic[column]);
        for rows in [before, after] {
            for row in rows {
                let times = std::mem::take(&mut row.factors[column]);
                if times * times > R::NOISE * R::NOISE {
                    add_multiple(&mut row.factors, times, &solved.factors);
                    (row.value, row.norm) = (row.value + times * solved.value, None);
                }
            }
        }
        match self.costs.get_mut(column).map(std::mem::take) {
            Some(cost) if cost > R::default() => {
                add_multiple(&mut self.costs, cost, &solved.factors)
            }
            Some(_) => {}
            // With no costs to keep it from going in circles, this row at least loses its next tie.
            None => {
                let row = self.rows.swap_remove(leaving);
                self.rows.push(row);
            }
        }
    }

    fn multipliers(&self, row: &Row<R, Tag>, sign: R) -> Vec<(Tag, R)> {
        let others = self.nonbasic.iter().zip(&row.factors).map(|(&of, &it)| (of, -sign * it));
        let used = others.chain([(row.variable, sign)]).filter_map(|(of, times)| match of {
            Variable::Slack(tag) | Variable::Fixed(tag) if times > R::LEAST_PIVOT => {
                Some((tag, times))
            }
            Variable::Fixed(tag) if -times > R::LEAST_PIVOT => Some((tag, times)),
            _ => None,
        });
        used.collect()
    }
}

impl<Tag: Copy> Variable<Tag> {
    fn is_fixed(&self) -> bool {
        matches!(self, Self::Fixed(_))
    }

    /// `value` of a slack's constraint, and zero for an unknown.
    fn measure<R: Real>(&self, value: impl Fn(Tag) -> R) -> R {
        match *self {
            Self::Unknown(_) => R::default(),
            Self::Slack(tag) | Self::Fixed(tag) => value(tag),
        }
    }
}

impl<R: Real, Tag> Row<R, Tag> {
    fn positive_unknown(&self) -> Option<usize> {
        let Variable::Unknown(index) = self.variable else { return None };
        (self.value > R::TOLERANCE).then_some(index)
    }
}

#[inline(always)]
fn add_multiple<R: Real>(sum: &mut [R], times: R, term: &[R]) {
    for (sum, term) in sum.as_chunks_mut::<LANES>().0.iter_mut().zip(term.as_chunks::<LANES>().0) {
        let (mut result, term) = (*sum, *term);
        for lane in 0..LANES {
            result[lane] = result[lane] + times * term[lane];
        }
        *sum = result;
    }
}

/// Summed in lanes, so that it takes vector instructions and is the same without them.
#[inline(always)]
fn dot<R: Real>(one: &[R], other: &[R]) -> R {
    let ((ones, one_rest), (others, other_rest)) = (one.as_chunks::<8>(), other.as_chunks::<8>());
    let mut lanes = [R::default(); 8];
    for (one, other) in ones.iter().zip(others) {
        for lane in 0..8 {
            lanes[lane] = lanes[lane] + one[lane] * other[lane];
        }
    }
    let rest = one_rest.iter().zip(other_rest).map(|(&one, &other)| one * other);
    lanes.iter().copied().sum::<R>() + rest.sum()
}
