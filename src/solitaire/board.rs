//! A board is a set of cells on a grid. Its jumps, corners and names are derived from that.

use std::fmt;
use std::sync::Arc;

use super::class::Classes;
use super::notation::Notation;
use super::{Hole, InputError, Jump, Position};

/// A position is one 128-bit word with a bit for each cell of the board's bounding rectangle.
pub(crate) const MAX_CELLS: usize = 128;

/// How cells neighbour each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grid {
    /// Jumps along rows and columns.
    Square,
    /// Rows are stored flush left, which makes the third line direction the falling diagonal.
    Triangular,
}

impl Grid {
    /// The line directions as (rows down, columns right).
    pub(crate) fn axes(self) -> &'static [(usize, usize)] {
        match self {
            Self::Square => &[(0, 1), (1, 0)],
            Self::Triangular => &[(0, 1), (1, 0), (1, 1)],
        }
    }
}

/// All that makes two boards the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) grid: Grid,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Bit `row * width + column` is set for each hole.
    pub(crate) holes: u128,
}

impl Shape {
    /// The shape whose holes are the cells (row, column) that `is_hole` accepts.
    pub(crate) fn new(
        grid: Grid,
        width: usize,
        height: usize,
        is_hole: impl Fn(usize, usize) -> bool,
    ) -> Result<Self, InputError> {
        if width.saturating_mul(height) > MAX_CELLS {
            return Err(InputError::new(format!(
                "a board of {width} columns by {height} rows is too large: the limit is {MAX_CELLS} cells, such as 11x11"
            )));
        }
        let cells = (0..width * height).filter(|cell| is_hole(cell / width, cell % width));
        match cells.fold(0, |holes, cell| holes | 1 << cell) {
            0 => Err(InputError::new("a board needs at least one hole")),
            holes => Ok(Self { grid, width, height, holes }),
        }
    }

    fn hole(self, row: usize, column: usize, notation: Notation) -> Option<Hole> {
        let cell = row * self.width + column;
        if row >= self.height || column >= self.width || self.holes >> cell & 1 == 0 {
            return None;
        }
        let rank = (self.holes & ((1 << cell) - 1)).count_ones() as usize;
        let number = match self.grid {
            Grid::Triangular => Some(rank + 1),
            Grid::Square => {
                (self.width.max(self.height) <= 9).then(|| (column + 1) * 10 + self.height - row)
            }
        };
        Some(Hole {
            cell: cell as u8,
            column: column as u8,
            row: row as u8,
            number: number.map(|n| n as u8),
            rank: rank as u8,
            notation,
        })
    }
}

/// A peg solitaire board. Cloning it is cheap.
///
/// ```
/// use pegplan::solitaire::Board;
///
/// let board = Board::named("english")?;
/// let start = board.complement(board.position("d4")?);
/// assert_eq!(start.len(), 32);
/// assert_eq!(board.legal_jumps(start)[0].to_string(), "46-44");
/// # Ok::<(), pegplan::solitaire::InputError>(())
/// ```
#[derive(Clone)]
pub struct Board(Arc<Derived>);

struct Derived {
    name: String,
    shape: Shape,
    holes: Vec<Hole>,
    jumps: Vec<Jump>,
    classes: Classes,
}

impl Board {
    pub(crate) fn new(name: &str, shape: Shape) -> Self {
        Self::derive(name, shape, Notation::default())
    }

    /// The same board, with its holes read and printed in `notation`.
    pub(crate) fn in_notation(&self, notation: Notation) -> Self {
        if notation == self.notation() {
            self.clone()
        } else {
            Self::derive(self.name(), self.shape(), notation)
        }
    }

    pub(crate) fn notation(&self) -> Notation {
        self.holes()[0].notation
    }

    fn derive(name: &str, shape: Shape, notation: Notation) -> Self {
        let cells = itertools::iproduct!(0..shape.height, 0..shape.width);
        let holes: Vec<Hole> =
            cells.filter_map(|(row, column)| shape.hole(row, column, notation)).collect();
        let mut jumps = Vec::new();
        for (&from, &(down, right)) in itertools::iproduct!(&holes, shape.grid.axes()) {
            let ahead = |by: usize| {
                shape.hole(
                    from.row as usize + by * down,
                    from.column as usize + by * right,
                    notation,
                )
            };
            if let (Some(over), Some(to)) = (ahead(1), ahead(2)) {
                jumps.extend([Jump { from, over, to }, Jump { from: to, over, to: from }]);
            }
        }
        jumps.sort_by_key(|jump| (jump.from, jump.to));
        let classes = Classes::new(&holes, &jumps);
        Self(Arc::new(Derived { name: name.to_owned(), shape, holes, jumps, classes }))
    }

    /// The name that [`Board::named`] takes, or `custom`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Every hole, in canonical order.
    pub fn holes(&self) -> &[Hole] {
        &self.0.holes
    }

    /// Every jump that some position allows, in canonical order of start, then of landing.
    pub fn jumps(&self) -> &[Jump] {
        &self.0.jumps
    }

    /// The holes that hold a peg, in canonical order.
    pub fn pegs(&self, position: Position) -> Vec<Hole> {
        self.holes().iter().copied().filter(|&hole| position.contains(hole)).collect()
    }

    /// Pegs exactly where `position` has none.
    pub fn complement(&self, position: Position) -> Position {
        Position(self.0.shape.holes & !position.0)
    }

    pub(crate) fn shape(&self) -> Shape {
        self.0.shape
    }

    pub(crate) fn classes(&self) -> &Classes {
        &self.0.classes
    }

    pub(crate) fn hole_at(&self, row: usize, column: usize) -> Option<Hole> {
        self.0.shape.hole(row, column, self.notation())
    }

    pub(crate) fn jump_between(&self, from: Hole, to: Hole) -> Option<Jump> {
        self.jumps().iter().copied().find(|jump| jump.from == from && jump.to == to)
    }

    /// The place of `hole` in canonical order.
    pub(crate) fn rank(&self, hole: Hole) -> usize {
        self.holes().partition_point(|&other| other < hole)
    }

    pub(crate) fn hole_numbered(&self, number: i64) -> Option<Hole> {
        self.holes().iter().copied().find(|hole| hole.number.map(i64::from) == Some(number))
    }

    /// The holes that no jump passes over: a peg there leaves only by jumping.
    pub(crate) fn corners(&self) -> Position {
        self.complement(self.jumps().iter().map(|jump| jump.over).collect())
    }

    /// The sets of holes between which a peg can travel. No jump adds a peg to one of them.
    pub(crate) fn territories(&self) -> Vec<Position> {
        let mut territories: Vec<u128> = self.holes().iter().map(|hole| hole.bit()).collect();
        for jump in self.jumps() {
            let ends = jump.from.bit() | jump.to.bit();
            let joined = territories
                .extract_if(.., |holes| *holes & ends != 0)
                .fold(0, |all, holes| all | holes);
            territories.push(joined);
        }
        territories.into_iter().map(Position).collect()
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape()
    }
}

impl Eq for Board {}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({})", self.name())
    }
}
