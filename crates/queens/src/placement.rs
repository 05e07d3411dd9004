//! Squares, placements, and the plain rule that every answer is checked by.

use std::fmt;

use pegplan_base::Error;
use serde::{Deserialize, Serialize};

use super::bits::{Bits, Diagonals};
use super::problem::checked_size;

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

/// Why queens are not a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// These two queens attack each other.
    Attack(Square, Square),
    /// This queen stands on a blocked square or an excluded diagonal.
    Blocked(Square),
    /// The problem has a queen here, and the placement does not.
    Missing(Square),
}

impl Fault {
    /// The fault in words, with each square called by `name`.
    pub(super) fn describe(self, name: impl Fn(Square) -> String) -> String {
        match self {
            Self::Attack(one, other) => {
                let line = match (one.row == other.row, one.column == other.column) {
                    (true, _) => "row",
                    (_, true) => "column",
                    _ => "diagonal",
                };
                let (one, other) = (name(one), name(other));
                format!("the queens on {one} and {other} attack each other along a {line}")
            }
            Self::Blocked(square) => {
                format!(
                    "the queen on {} is on a blocked square or an excluded diagonal",
                    name(square)
                )
            }
            Self::Missing(square) => format!("the given queen on {} is missing", name(square)),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(|square| square.to_string()))
    }
}

/// One queen in each row of a square board. They may attack each other.
///
/// It is read from a list such as `2 4 1 3`, `(2 4 1 3)` or `[2, 4, 1, 3]`, and prints as the first.
///
/// ```
/// # mod pegplan { pub mod queens { pub use pegplan_queens::*; pub use pegplan_base::Error; } }
/// use pegplan::queens::Placement;
///
/// assert_eq!("(2 4 1 3)".parse::<Placement>()?.attack(), None);
/// let [one, other] = "1 3 2 4".parse::<Placement>()?.attack().unwrap();
/// assert_eq!((one.row, other.row), (2, 3));
/// # Ok::<(), pegplan::queens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    pub(super) columns: Vec<u32>,
}

impl Placement {
    /// From each row's column. It is an error if there is none, or if one is off the board.
    pub fn new(columns: Vec<u32>) -> Result<Self, Error> {
        let n = checked_size(columns.len())?;
        let placement = Self { columns };
        let Some(stray) = placement.queens().find(|queen| !(1..=n).contains(&queen.column)) else {
            return Ok(placement);
        };
        Err(Error::Input(format!(
            "{stray} is off the board: a list of length {n} has columns from 1 to {n}"
        )))
    }

    /// Each row's column.
    pub fn columns(&self) -> &[u32] {
        &self.columns
    }

    /// The squares of the queens, from the top row down.
    pub fn queens(&self) -> impl Iterator<Item = Square> + Clone + use<'_> {
        (1..).zip(&self.columns).map(|(row, &column)| Square { row, column })
    }

    /// Two queens that attack each other, or `None` if the placement is legal.
    pub fn attack(&self) -> Option<[Square; 2]> {
        first_attack(self.columns.len() as u32, self.queens())
    }
}

/// The first of `queens` that attacks an earlier one, after that earlier one. Linear time.
pub(super) fn first_attack(
    n: u32,
    mut queens: impl Iterator<Item = Square> + Clone,
) -> Option<[Square; 2]> {
    let (mut rows, mut columns) = (Bits::new(n as usize + 1), Bits::new(n as usize + 1));
    let mut diagonals = Diagonals::new(n);
    let later = queens.clone().find(|&queen| {
        let (row, column) = (queen.row as usize, queen.column as usize);
        let attacked = rows.contains(row) | columns.contains(column) | diagonals.cross(queen);
        rows.set(row, true);
        columns.set(column, true);
        diagonals.set(queen, true);
        attacked
    })?;
    let earlier = queens.find(|queen| queen.attacks(later)).expect("a queen took that line");
    Some([earlier, later])
}

impl fmt::Display for Placement {
    /// Formatting each number on its own would take longer than finding the placement.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NUMBERS_PER_WRITE: usize = 32;
        let mut buffer = [0; 11 * NUMBERS_PER_WRITE];
        for (index, columns) in self.columns.chunks(NUMBERS_PER_WRITE).enumerate() {
            let mut start = buffer.len();
            for mut rest in columns.iter().rev().copied() {
                while rest > 0 {
                    start -= 1;
                    buffer[start] = b'0' + (rest % 10) as u8;
                    rest /= 10;
                }
                start -= 1;
                buffer[start] = b' ';
            }
            let text = &buffer[start + usize::from(index == 0)..];
            f.write_str(str::from_utf8(text).expect("digits and spaces"))?;
        }
        Ok(())
    }
}
