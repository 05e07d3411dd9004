//! The open squares of a board, as crossings of numbered lines.

use std::ops::Range;

use pegplan_base::limits::{Budget, Stop};
use rustc_hash::FxHashMap;

use crate::remainder::Remainder;
use crate::{Placement, Square};

/// With more open squares than this, a single dive would take many minutes.
const MOST_SQUARES: usize = 1 << 22;

/// The bytes of a square here and in the weights, with room for a growing list.
pub(super) const BYTES_PER_SQUARE: u64 = 40;

/// A square as the numbers of its row, column, falling diagonal and rising diagonal.
pub(super) type Crossing = [u32; 4];

/// The lines that have open squares, numbered without gaps and one direction after another.
pub(super) struct LineLists<'a> {
    pub(super) remainder: &'a Remainder<'a>,
    /// The numbers of each direction's lines, in the order of a [`Crossing`].
    pub(super) directions: [Range<usize>; 4],
}

impl<'a> LineLists<'a> {
    /// The lines of a board, and its open squares.
    pub(super) fn new(
        remainder: &'a Remainder,
        budget: &Budget,
    ) -> Result<(Self, Vec<Crossing>), Stop> {
        let mut squares: Vec<Crossing> = Vec::new();
        let mut numbers: [FxHashMap<usize, u32>; 2] = Default::default();
        let size = remainder.len();
        remainder.for_each_open_square(budget, |square| {
            if squares.len() == MOST_SQUARES {
                return Err(Stop::Incomplete);
            }
            let index = |lines: &[u32], line| lines.partition_point(|&other| other < line) as u32;
            let diagonals = square.diagonals(remainder.problem.n);
            let [falling, rising] = [0, 1].map(|direction| {
                let next = numbers[direction].len() as u32;
                *numbers[direction].entry(diagonals[direction]).or_insert(next)
            });
            let (row, column) =
                (index(&remainder.rows, square.row), index(&remainder.columns, square.column));
            squares.push([row, column, falling, rising]);
            budget.fits(BYTES_PER_SQUARE * squares.len() as u64)
        })?;
        let mut end = 0;
        let directions = [size, size, numbers[0].len(), numbers[1].len()].map(|count| {
            end += count;
            end - count..end
        });
        for square in &mut squares {
            *square = std::array::from_fn(|way| square[way] + directions[way].start as u32);
        }
        Ok((Self { remainder, directions }, squares))
    }

    pub(super) fn len(&self) -> usize {
        self.directions[3].end
    }

    pub(super) fn square(&self, &[row, column, ..]: &Crossing) -> Square {
        let Remainder { rows, columns, .. } = self.remainder;
        Square { row: rows[row as usize], column: columns[column as usize - rows.len()] }
    }

    pub(super) fn placement(&self, queens: &[Crossing]) -> Placement {
        self.remainder.problem.completed_by(queens.iter().map(|queen| self.square(queen)))
    }
}
