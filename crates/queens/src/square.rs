//! A square of the board, and the lines through it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A square of the board. In JSON it is `[row, column]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub struct Square {
    /// From 1 at the top.
    pub row: u32,
    /// From 1 at the left.
    pub column: u32,
}

impl Square {
    /// Its falling diagonal, in `0..2n - 1` from the top right, and its rising one, in
    /// `2n..4n - 1` from the top left.
    #[inline]
    pub(super) fn diagonals(self, n: u32) -> [usize; 2] {
        [self.row + n - 1 - self.column, 2 * n + self.row + self.column - 2].map(|d| d as usize)
    }

    pub(super) fn attacks(self, other: Self) -> bool {
        let (down, across) = (self.row.abs_diff(other.row), self.column.abs_diff(other.column));
        down == 0 || across == 0 || down == across
    }
}

impl From<[u32; 2]> for Square {
    fn from([row, column]: [u32; 2]) -> Self {
        Self { row, column }
    }
}

impl From<Square> for [u32; 2] {
    fn from(square: Square) -> Self {
        [square.row, square.column]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.column)
    }
}
