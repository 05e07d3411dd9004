//! Placements, and the plain rule that every answer is checked by.

use std::fmt;

use pegplan_base::Error;
use pegplan_base::text::grouped;

use super::Square;
use super::bits::{Bits, Diagonals};

/// The most rows that a board may have.
const LARGEST_SIZE: usize = 100_000_000;

pub(super) fn checked_size(n: usize) -> Result<u32, Error> {
    match n {
        0 => Err(Error::Input("a board of 0 rows has no queens to place; give 1 or more".into())),
        1..=LARGEST_SIZE => Ok(n as u32),
        _ => Err(Error::Input(format!(
            "a board of {} rows is past the limit of {}",
            grouped(n as u128),
            grouped(LARGEST_SIZE as u128)
        ))),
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
