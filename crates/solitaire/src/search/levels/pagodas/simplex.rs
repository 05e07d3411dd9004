//! A small dense simplex that asks only whether constraints on unknowns of zero or more can be met.
//!
//! With no objective every basis is dual feasible, so after a change of the right-hand sides, or a
//! new row or column, the dual simplex goes on from where it was. It works in single precision and
//! may give up: its results are hints, which the caller checks in integers.

const TOLERANCE: f32 = 2e-3;
const MOST_PIVOTS_PER_SOLVE: usize = 250;
/// Rows are padded to a multiple of this, and summed in this many lanes.
const LANES: usize = 16;

/// An unknown, or the left-hand side of a constraint, by the caller's names for them.
#[derive(Clone, Copy)]
enum Variable<C, U> {
    Unknown(U),
    Equation(C),
    AtLeast(C),
}

impl<C: Copy, U> Variable<C, U> {
    fn constraint(&self) -> Option<C> {
        match *self {
            Self::Unknown(_) => None,
            Self::Equation(constraint) | Self::AtLeast(constraint) => Some(constraint),
        }
    }
}

/// A basic variable, as a sum of multiples of the others.
struct Row<C, U> {
    variable: Variable<C, U>,
    factors: Vec<f32>,
    /// The sum of the factors' squares.
    norm: f32,
    /// How far the variable is above its bound.
    surplus: f32,
}

pub(super) enum Feasibility<C> {
    Feasible,
    /// Multiples of the constraints, in whose sum no unknown counts for more than nothing, although
    /// the right-hand side is above zero.
    Infeasible(Vec<(C, f32)>),
    GaveUp,
}

pub(super) struct Simplex<C, U> {
    rows: Vec<Row<C, U>>,
    /// The variables that are held at their bounds.
    columns: Vec<Variable<C, U>>,
    /// Rounding errors grow with this.
    pub(super) pivots: usize,
}

impl<C: Copy, U: Copy> Simplex<C, U> {
    pub(super) fn new(unknowns: impl Iterator<Item = U>) -> Self {
        Self { rows: Vec::new(), columns: unknowns.map(Variable::Unknown).collect(), pivots: 0 }
    }

    pub(super) fn add_equation(&mut self, name: C, factor: impl Fn(U) -> f32) {
        self.add_row(Variable::Equation(name), factor);
    }

    #[inline(always)]
    pub(super) fn add_lower_bound(&mut self, name: C, factor: impl Fn(U) -> f32) {
        self.add_row(Variable::AtLeast(name), factor);
    }

    #[inline(always)]
    fn add_row(&mut self, variable: Variable<C, U>, factor: impl Fn(U) -> f32) {
        let factor = |variable: Variable<C, U>| match variable {
            Variable::Unknown(unknown) => factor(unknown),
            _ => 0.0,
        };
        let mut factors: Vec<f32> = self.columns.iter().map(|&column| factor(column)).collect();
        factors.resize(self.columns.len().next_multiple_of(LANES), 0.0);
        for row in &self.rows {
            let multiple = factor(row.variable);
            if multiple != 0.0 {
                add_multiple(&mut factors, multiple, &row.factors);
            }
        }
        self.rows.push(Row { variable, norm: dot(&factors, &factors), factors, surplus: 0.0 });
    }

    #[inline(always)]
    pub(super) fn add_unknown(&mut self, name: U, factor: impl Fn(C) -> f32) {
        let (own, column) = (self.by_column(&factor), self.columns.len());
        self.columns.push(Variable::Unknown(name));
        for row in &mut self.rows {
            let entry = row.variable.constraint().map_or(0.0, &factor) - dot(&row.factors, &own);
            row.factors.resize(self.columns.len().next_multiple_of(LANES), 0.0);
            row.factors[column] = entry;
            row.norm += entry * entry;
        }
    }

    /// Forgets the lower bounds that the last solution did not rest on.
    pub(super) fn drop_loose_bounds(&mut self) {
        self.rows.retain(|row| !matches!(row.variable, Variable::AtLeast(_)));
    }

    /// The unknowns that are above zero in the last solution.
    pub(super) fn solution(&self) -> impl Iterator<Item = (U, f32)> {
        self.rows.iter().filter_map(|row| match row.variable {
            Variable::Unknown(name) if row.surplus > TOLERANCE => Some((name, row.surplus)),
            _ => None,
        })
    }

    #[inline(always)]
    pub(super) fn solve(&mut self, right_side: impl Fn(C) -> f32) -> Feasibility<C> {
        let bounds = self.by_column(&right_side);
        for row in &mut self.rows {
            let bound = row.variable.constraint().map_or(0.0, &right_side);
            row.surplus = dot(&row.factors, &bounds) - bound;
        }
        for _ in 0..MOST_PIVOTS_PER_SOLVE {
            let Some(leaving) = self.most_violated() else { return Feasibility::Feasible };
            let row = &self.rows[leaving];
            let sign = -row.surplus.signum();
            let (mut entering, mut largest) = (None, TOLERANCE);
            for (column, (variable, factor)) in self.columns.iter().zip(&row.factors).enumerate() {
                if sign * factor > largest && !matches!(variable, Variable::Equation(_)) {
                    (entering, largest) = (Some(column), sign * factor);
                }
            }
            let Some(entering) = entering else {
                let terms =
                    self.columns.iter().zip(row.factors.iter().map(|factor| -sign * factor));
                let terms = terms.chain([(&row.variable, sign)]);
                let named = terms.filter_map(|(term, factor)| Some((term.constraint()?, factor)));
                return Feasibility::Infeasible(named.collect());
            };
            self.pivot(leaving, entering);
        }
        Feasibility::GaveUp
    }

    /// `value` of each column that is a constraint, and zero for the rest.
    fn by_column(&self, value: impl Fn(C) -> f32) -> Vec<f32> {
        let values = self.columns.iter().map(|column| column.constraint().map_or(0.0, &value));
        let mut values: Vec<f32> = values.collect();
        values.resize(self.columns.len().next_multiple_of(LANES), 0.0);
        values
    }

    /// The row farthest from its bound for its length, which is the steepest edge.
    #[inline(always)]
    fn most_violated(&self) -> Option<usize> {
        let (mut worst, mut steepest) = (None, 0.0);
        for (index, row) in self.rows.iter().enumerate() {
            let is_equation = matches!(row.variable, Variable::Equation(_));
            let violation = if is_equation { row.surplus.abs() } else { -row.surplus };
            let slope = violation * violation / (1.0 + row.norm);
            if violation > TOLERANCE && slope > steepest {
                (worst, steepest) = (Some(index), slope);
            }
        }
        worst
    }

    #[inline(always)]
    fn pivot(&mut self, leaving: usize, entering: usize) {
        self.pivots += 1;
        let mut solved = self.rows.swap_remove(leaving);
        let inverse = 1.0 / std::mem::replace(&mut solved.factors[entering], -1.0);
        solved.factors.iter_mut().for_each(|factor| *factor *= -inverse);
        solved.surplus *= -inverse;
        solved.norm = dot(&solved.factors, &solved.factors);
        std::mem::swap(&mut solved.variable, &mut self.columns[entering]);
        for row in &mut self.rows {
            let multiple = std::mem::take(&mut row.factors[entering]);
            // Anything smaller is a zero with a rounding error.
            if multiple.abs() > 1e-5 {
                row.norm = add_multiple(&mut row.factors, multiple, &solved.factors);
                row.surplus += multiple * solved.surplus;
            }
        }
        self.rows.push(solved);
    }
}

/// Returns the sum of the squares of the result.
#[inline(always)]
fn add_multiple(sum: &mut [f32], multiple: f32, term: &[f32]) -> f32 {
    let mut squares = [0.0; LANES];
    for (sum, term) in sum.as_chunks_mut::<LANES>().0.iter_mut().zip(term.as_chunks::<LANES>().0) {
        let (mut result, term) = (*sum, *term);
        for lane in 0..LANES {
            result[lane] += multiple * term[lane];
            squares[lane] += result[lane] * result[lane];
        }
        *sum = result;
    }
    total(squares)
}

#[inline(always)]
fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (one, other) in one.as_chunks::<LANES>().0.iter().zip(other.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += one[lane] * other[lane];
        }
    }
    total(sums)
}

/// It is kept out of line, as the compiler would otherwise fit the loops to this sum's order and
/// not to the vector registers.
#[inline(never)]
fn total(lanes: [f32; LANES]) -> f32 {
    let quarters: [f32; 4] =
        std::array::from_fn(|at| lanes[at] + lanes[at + 4] + (lanes[at + 8] + lanes[at + 12]));
    quarters.iter().sum()
}
