//! What is left of a board once its given queens stand: the part that the engines work on.

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::meter::Meter;

use super::bits::{Bits, Diagonals};
use super::{Placement, Problem, Square};
use crate::STEPS_PER_CHECK;

/// The bytes that a row takes here, in an engine's copy of the columns, and in the placement.
const BYTES_PER_ROW: u64 = 18;

const LINES_PER_CHECK: u32 = 1 << 18;

pub(super) struct Remainder<'a> {
    pub(super) problem: &'a Problem,
    /// The rows without a queen, in order.
    pub(super) rows: Vec<u32>,
    /// The columns without a queen, in order; there are as many as rows.
    pub(super) columns: Vec<u32>,
    pub(super) closed: Diagonals,
}

impl<'a> Remainder<'a> {
    /// The given queens must not attack each other.
    pub(super) fn new(problem: &'a Problem, budget: &Budget) -> Result<Self, Stop> {
        budget.fits(BYTES_PER_ROW * u64::from(problem.n))?;
        let free = |line: fn(&Square) -> u32| {
            let mut taken = Bits::new(problem.size() + 1);
            problem.given.iter().for_each(|queen| taken.set(line(queen) as usize, true));
            let mut free = Vec::with_capacity(problem.size() - problem.given.len());
            for first in (1..=problem.n).step_by(LINES_PER_CHECK as usize) {
                budget.check()?;
                let lines = first..(first + LINES_PER_CHECK).min(problem.n + 1);
                free.extend(lines.filter(|&line| !taken.contains(line as usize)));
            }
            Ok(free)
        };
        let (rows, columns) = (free(|queen| queen.row)?, free(|queen| queen.column)?);
        Ok(Self { problem, rows, columns, closed: problem.closed_diagonals() })
    }

    /// The number of queens still to place.
    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether a queen may stand on `square`, of a free row and column, with `closed` taken.
    #[inline(always)]
    pub(super) fn allows(&self, square: Square, closed: &Diagonals) -> bool {
        let blocked = &self.problem.blocked;
        !closed.cross(square) && (blocked.is_empty() || !blocked.contains(&square))
    }

    /// Whether a quick look finds a free row or column with no open square. It tries a few squares
    /// for each line, so it also serves boards far too large to search.
    pub(super) fn shows_an_empty_line(&self, budget: &Budget) -> bool {
        let size = self.len();
        let mut meter = Meter::new(budget, STEPS_PER_CHECK)
            .up_to(64 * (size + self.problem.blocked.len()) as u64);
        let mut random = fastrand::Rng::with_seed(0);
        for (line, is_row) in itertools::iproduct!(0..size, [true, false]) {
            let start = random.usize(..size);
            let open = (start..size).chain(0..start).position(|other| {
                let (row, column) = if is_row { (line, other) } else { (other, line) };
                self.allows(
                    Square { row: self.rows[row], column: self.columns[column] },
                    &self.closed,
                )
            });
            match open {
                None => return true,
                Some(tried) if meter.spend(tried + 1).is_err() => break,
                Some(_) => {}
            }
        }
        false
    }

    /// Calls `visit` with each square on which a queen may stand, in reading order.
    pub(super) fn for_each_open_square(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(Square) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut meter = Meter::new(budget, STEPS_PER_CHECK);
        for &row in &self.rows {
            for square in self.columns.iter().map(|&column| Square { row, column }) {
                meter.spend(1)?;
                if self.allows(square, &self.closed) {
                    visit(square)?;
                }
            }
        }
        Ok(())
    }

    /// The placement in which the free rows have these columns.
    pub(super) fn complete(&self, columns: &[u32]) -> Placement {
        let queens = self.rows.iter().zip(columns).map(|(&row, &column)| Square { row, column });
        self.problem.completed_by(queens)
    }
}

impl Problem {
    /// The placement of the given queens and `queens`, which must fill the other rows.
    pub(super) fn completed_by(&self, queens: impl Iterator<Item = Square>) -> Placement {
        // Should a row be left out, its queen in column 1 fails the check.
        let mut columns = vec![1; self.size()];
        let all = self.given.iter().copied().chain(queens);
        all.for_each(|queen| columns[queen.row as usize - 1] = queen.column);
        Placement { columns }
    }
}
