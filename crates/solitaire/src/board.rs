//! A board is a set of cells on a lattice. Its jumps, corners and names are derived from that.

use std::sync::Arc;

use itertools::Itertools;

use super::class::Classes;
use super::position::Notation;
use super::shape::{MAX_HOLES, Shape};
use super::sorting::sorted_by_key;
use super::{Hole, Jump, Lattice, Position};

/// A hole's number has one digit for its column and one for its row.
const MAX_NUMBERED_SIDE: usize = 9;

/// A peg solitaire board. Cloning it is cheap.
///
/// ```
/// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } }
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
    /// A peg on every hole.
    full: Position,
    /// The pegs that no jump may touch.
    fixed: Position,
    /// The half column that is drawn at the left edge.
    left: isize,
    jumps: Vec<Jump>,
    classes: Classes,
}

impl Board {
    /// The same board, with its holes read and printed in `notation`.
    #[doc(hidden)]
    pub fn in_notation(&self, notation: Notation) -> Self {
        if notation == self.notation() {
            self.clone()
        } else {
            Self::derive(self.name(), self.shape().clone(), notation, self.fixed())
        }
    }

    /// The same holes, without the jumps that touch `fixed`. Classes, pagodas and every search are
    /// derived from the jumps, so they need to know nothing of fixed pegs.
    pub(crate) fn fixing(&self, fixed: Position) -> Self {
        if fixed == self.fixed() {
            self.clone()
        } else {
            Self::derive(self.name(), self.shape().clone(), self.notation(), fixed)
        }
    }

    pub(crate) fn fixed(&self) -> Position {
        self.0.fixed
    }

    pub(crate) fn notation(&self) -> Notation {
        self.holes()[0].notation
    }

    pub(crate) fn new(name: &str, shape: Shape, notation: Notation) -> Self {
        Self::derive(name, shape, notation, Position::default())
    }

    fn derive(name: &str, shape: Shape, notation: Notation, fixed: Position) -> Self {
        let holes = (0..shape.cells().len()).map(|rank| hole(&shape, rank, notation)).collect_vec();
        let mut jumps = Vec::new();
        for &axis in shape.lattice.axes() {
            for [from, over, to] in shape.runs(axis).map(|ranks| ranks.map(|rank| holes[rank])) {
                jumps.extend([Jump { from, over, to }, Jump { from: to, over, to: from }]);
            }
        }
        jumps.retain(|jump| jump.bits() & fixed.0 == 0);
        let jumps =
            sorted_by_key(&jumps, |it| u64::from(it.from.rank) << 8 | u64::from(it.to.rank));
        let left = shape.cells().iter().map(|&cell| shape.lattice.half_columns(cell)).min();
        Self(Arc::new(Derived {
            name: name.to_owned(),
            full: holes.iter().copied().collect(),
            fixed,
            left: left.unwrap_or(0),
            classes: Classes::new(&holes, &jumps),
            shape,
            holes,
            jumps,
        }))
    }

    /// Which jumps there are.
    pub fn lattice(&self) -> Lattice {
        self.0.shape.lattice
    }

    /// The name that [`Board::named`] takes, or `custom`. It may stand for another [`Board::lattice`].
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
        Position(self.0.full.0 & !position.0)
    }

    /// A peg on every hole.
    pub(crate) fn full(&self) -> Position {
        self.0.full
    }

    /// How far `hole` is drawn from the left edge, in halves of the distance between neighbours.
    pub(crate) fn half_columns(&self, hole: Hole) -> usize {
        self.lattice().half_columns((hole.row.into(), hole.column.into())).abs_diff(self.0.left)
    }

    /// Where `hole` is drawn: how far right and how far down, where the holes of a row are 1 apart.
    #[doc(hidden)]
    pub fn point(&self, hole: Hole) -> [f64; 2] {
        [self.half_columns(hole) as f64 / 2.0, f64::from(hole.row) * self.lattice().row_height()]
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.0.shape
    }

    pub(crate) fn classes(&self) -> &Classes {
        &self.0.classes
    }

    pub(crate) fn hole_at(&self, row: usize, column: usize) -> Option<Hole> {
        self.shape().rank((row as isize, column as isize)).map(|rank| self.holes()[rank])
    }

    pub(crate) fn jump_between(&self, from: Hole, to: Hole) -> Option<Jump> {
        self.jumps().iter().copied().find(|jump| jump.from == from && jump.to == to)
    }

    /// The place of `hole` in canonical order.
    #[doc(hidden)]
    pub fn rank(&self, hole: Hole) -> usize {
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

fn hole(shape: &Shape, rank: usize, notation: Notation) -> Hole {
    let Shape { lattice, width, height, .. } = *shape;
    let (row, column) = (shape.cells()[rank].0 as usize, shape.cells()[rank].1 as usize);
    let number = match lattice {
        Lattice::Triangular => Some(rank + 1),
        _ => (width.max(height) <= MAX_NUMBERED_SIDE).then(|| (column + 1) * 10 + height - row),
    };
    // With a bit for every cell, all the jumps in one direction are the same shift.
    let cell = if width * height <= MAX_HOLES { row * width + column } else { rank };
    Hole {
        cell: cell as u8,
        column: column as u8,
        row: row as u8,
        number: number.map(|number| number as u8),
        rank: rank as u8,
        notation,
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape()
    }
}

impl Eq for Board {}
