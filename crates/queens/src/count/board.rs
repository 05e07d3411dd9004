//! A board of up to 32 rows as bitmasks. Rows and columns count from 0 in this folder.

use std::ops::ControlFlow;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::meter::Meter;

use crate::{Placement, Problem, STEPS_PER_CHECK, Square};

pub(crate) const MOST_ROWS: usize = 32;

/// The lines that queens stand on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Taken {
    pub(super) rows: u32,
    pub(super) columns: u32,
    /// Bit row + column.
    rising: u64,
    /// Bit 31 - row + column.
    falling: u64,
}

impl Taken {
    #[inline]
    pub(super) fn with(self, row: u32, column: u32) -> Self {
        Self {
            rows: self.rows | 1 << row,
            columns: self.columns | 1 << column,
            rising: self.rising | 1 << (row + column),
            falling: self.falling | 1 << (31 - row + column),
        }
    }
}

pub(crate) struct SmallBoard {
    pub(super) n: u32,
    /// The squares of each row that are not blocked.
    unblocked: [u32; MOST_ROWS],
    pub(super) given: Taken,
    /// The column from 1 of each row's given queen.
    given_columns: Vec<u32>,
}

/// The positions of the set bits, lowest first.
pub(super) fn ones(mut bits: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}

impl SmallBoard {
    /// `None` if the board is too large, or its given queens break a rule.
    pub(crate) fn new(problem: &Problem) -> Option<Self> {
        if problem.size() > MOST_ROWS || problem.given_fault().is_some() {
            return None;
        }
        let mut board = Self::empty(problem.n);
        for (row, column) in itertools::iproduct!(0..problem.n, 0..problem.n) {
            let square = Square { row: row + 1, column: column + 1 };
            board.unblocked[row as usize] &= !(u32::from(problem.is_blocked(square)) << column);
            if problem.is_given(square) {
                board.given = board.given.with(row, column);
                board.given_columns[row as usize] = square.column;
            }
        }
        Some(board)
    }

    pub(super) fn empty(n: u32) -> Self {
        let unblocked = [u32::MAX >> (32 - n); MOST_ROWS];
        Self { n, unblocked, given: Taken::default(), given_columns: vec![0; n as usize] }
    }

    /// The squares of `row` on which a queen can stand, if the row has none yet.
    #[inline]
    pub(super) fn open(&self, taken: Taken, row: u32) -> u32 {
        let diagonals = taken.rising >> row | taken.falling >> (31 - row);
        self.unblocked[row as usize] & !(taken.columns | diagonals as u32)
    }

    #[inline]
    pub(super) fn free_rows(&self, taken: Taken) -> impl Iterator<Item = u32> + use<> {
        ones(u32::MAX >> (32 - self.n) & !taken.rows)
    }

    /// Each free row, with its open squares.
    pub(super) fn open_rows(&self, taken: Taken) -> impl Iterator<Item = (u32, u32)> {
        self.free_rows(taken).map(move |row| (row, self.open(taken, row)))
    }

    pub(super) fn rows_left(&self, taken: Taken) -> u32 {
        self.n - taken.rows.count_ones()
    }

    /// Calls `visit` with each placement, in lexicographic order, until it breaks.
    pub(crate) fn for_each(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(Placement) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let mut columns = self.given_columns.clone();
        self.descend(self.given, &mut columns, &mut Meter::new(budget, STEPS_PER_CHECK), &mut visit)
            .map(drop)
    }

    fn descend(
        &self,
        taken: Taken,
        columns: &mut [u32],
        meter: &mut Meter,
        visit: &mut impl FnMut(Placement) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Stop> {
        meter.spend(8)?;
        let mut rows = self.free_rows(taken);
        let Some(row) = rows.next() else {
            return Ok(visit(Placement { columns: columns.into() }));
        };
        let ahead = rows.next();
        for column in ones(self.open(taken, row)) {
            let next = taken.with(row, column);
            columns[row as usize] = column + 1;
            if ahead.is_none_or(|ahead| self.open(next, ahead) != 0)
                && self.descend(next, columns, meter, visit)?.is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
