//! Holes, positions and jumps: small values that mean something on one [`Board`](super::Board).

mod notation;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

pub use notation::Notation;
use serde::{Serialize, Serializer};

/// A hole of a board. Holes sort in canonical order: top to bottom, then left to right.
///
/// It prints as its number, or as its algebraic name on grids too large for numbers.
#[derive(Clone, Copy)]
pub struct Hole {
    /// Its bit in a position: `row * width + column`, or its rank where the cells are too many.
    pub(crate) cell: u8,
    /// From 0 at the left. The columns of the triangular lattice slant.
    pub(crate) column: u8,
    /// From 0 at the top.
    pub(crate) row: u8,
    pub(crate) number: Option<u8>,
    /// Its place in canonical order, from 0.
    pub(crate) rank: u8,
    /// How it prints, which is no part of what it is.
    pub(crate) notation: Notation,
}

impl Hole {
    /// `column * 10 + row` from the bottom left on grids up to 9x9, and the count in canonical order
    /// on the triangular lattice. Larger grids have no numbers.
    pub fn number(self) -> Option<u32> {
        self.number.map(u32::from)
    }

    /// The name in the literature: a column letter, then the row from the top, as in `d4`.
    pub fn algebraic(self) -> String {
        let letter = |index: u8| char::from(b'a' + index);
        match self.column / 26 {
            0 => format!("{}{}", letter(self.column), self.row + 1),
            lap => format!("{}{}{}", letter(lap - 1), letter(self.column % 26), self.row + 1),
        }
    }

    pub(crate) fn bit(self) -> u128 {
        1 << self.cell
    }

    fn identity(self) -> (u8, u8, u8, Option<u8>) {
        (self.cell, self.column, self.row, self.number)
    }
}

impl PartialEq for Hole {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Hole {}

impl Ord for Hole {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl PartialOrd for Hole {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Hole {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.notation, self.number) {
            (Notation::Digits, Some(number)) => number.fmt(f),
            (notation, _) => notation.write(*self).fmt(f),
        }
    }
}

impl fmt::Debug for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A hole as JSON writes it. It is a wrapper so that serde stays out of the public interface.
pub struct Label(pub Hole);

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.number {
            Some(number) => serializer.serialize_u8(number),
            None => serializer.serialize_str(&self.0.algebraic()),
        }
    }
}

/// The holes that hold a peg. [`Board::pegs`](super::Board::pegs) lists them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position(pub(crate) u128);

impl Position {
    /// The number of pegs.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no peg.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `hole` holds a peg.
    pub fn contains(self, hole: Hole) -> bool {
        self.0 & hole.bit() != 0
    }

    /// Plays a jump known to be legal, or takes back one known to have been played.
    #[doc(hidden)]
    pub fn toggled(self, jump: Jump) -> Self {
        Self(self.0 ^ jump.bits())
    }
}

impl FromIterator<Hole> for Position {
    fn from_iter<I: IntoIterator<Item = Hole>>(holes: I) -> Self {
        Self(holes.into_iter().fold(0, |bits, hole| bits | hole.bit()))
    }
}

/// A peg's jump over a neighbour, which is removed, into an empty hole. It prints as `45-65`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Jump {
    /// Where the peg starts.
    pub from: Hole,
    /// The hole that loses its peg.
    pub over: Hole,
    /// Where the peg lands.
    pub to: Hole,
}

impl Jump {
    pub(crate) fn bits(self) -> u128 {
        self.from.bit() | self.over.bit() | self.to.bit()
    }

    pub(crate) fn is_legal_in(self, position: Position) -> bool {
        position.contains(self.from) && position.contains(self.over) && !position.contains(self.to)
    }

    /// Whether `position` can be the result of this jump.
    pub(crate) fn can_lead_to(self, position: Position) -> bool {
        self.is_legal_in(position.toggled(self))
    }
}

impl From<Jump> for (Hole, Hole) {
    fn from(jump: Jump) -> Self {
        (jump.from, jump.to)
    }
}

impl fmt::Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)
    }
}

/// The jumps of the last move.
pub(crate) fn sweep(jumps: &[Jump]) -> usize {
    moves(jumps).last().map_or(0, <[Jump]>::len)
}

/// Splits jumps into moves: runs of jumps by one peg.
pub(crate) fn moves(jumps: &[Jump]) -> impl Iterator<Item = &[Jump]> {
    jumps.chunk_by(|earlier, later| earlier.to == later.from)
}
