//! The lattices on which a board's holes may lie: their lines, and their turns and reflections.

use std::fmt;
use std::str::FromStr;

use itertools::{Itertools, iproduct};
use pegplan_base::Error;
use pegplan_base::text::quoted;

/// A row and a column, or a step of so many rows down and columns right.
pub(crate) type Vector = (isize, isize);

/// Which jumps there are. It prints and parses as `square`, `diagonal` or `triangular`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lattice {
    /// Along rows and columns.
    #[default]
    Square,
    /// Along rows, columns and both diagonals.
    Diagonal,
    /// In six directions. Each row lies half a hole to the left of the row above, so that columns
    /// slant, and the third line goes one row down and one column right.
    Triangular,
}

impl Lattice {
    pub(crate) const ALL: [Self; 3] = [Self::Square, Self::Diagonal, Self::Triangular];

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Square => "square",
            Self::Diagonal => "diagonal",
            Self::Triangular => "triangular",
        }
    }

    /// For each direction of line, the step to the neighbour that is later in canonical order.
    pub(crate) fn axes(self) -> &'static [Vector] {
        match self {
            Self::Square => &[(0, 1), (1, 0)],
            Self::Diagonal => &[(0, 1), (1, 0), (1, 1), (1, -1)],
            Self::Triangular => &[(0, 1), (1, 0), (1, 1)],
        }
    }

    /// Where a cell is drawn, in halves of the distance between the holes of a row.
    pub(crate) fn half_columns(self, (row, column): Vector) -> isize {
        2 * column - if self == Self::Triangular { row } else { 0 }
    }

    /// The distance between rows, where that between the holes of a row is 1.
    pub(crate) fn row_height(self) -> f64 {
        if self == Self::Triangular { 0.75_f64.sqrt() } else { 1.0 }
    }

    /// The images of a cell under each turn and reflection about (0, 0), the identity first.
    pub(crate) fn images(self, (row, column): Vector) -> Vec<Vector> {
        match self {
            Self::Square | Self::Diagonal => iproduct!([row, -row], [column, -column])
                .flat_map(|(row, column)| [(row, column), (column, row)])
                .collect(),
            // They permute the signed distances from the three axes, and may negate them all.
            Self::Triangular => {
                let [one, two, three] = [-row, column, row - column];
                let pairs = [
                    (one, two),
                    (one, three),
                    (two, one),
                    (two, three),
                    (three, one),
                    (three, two),
                ];
                iproduct!([1, -1], pairs)
                    .map(|(sign, (first, second))| (-sign * first, sign * second))
                    .collect()
            }
        }
    }
}

impl fmt::Display for Lattice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Lattice {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let is_named = |lattice: &Self| lattice.name().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            Error::input(format!(
                "there is no lattice named {}; use one of {}",
                quoted(name),
                Self::ALL.iter().join(", ")
            ))
        })
    }
}
