//! A tip, and the order in which tips are preferred.

use super::Colour;

/// What a swap makes. The weakest comes first, because it is the one to give away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    /// One line of three.
    Normal,
    /// One line of four.
    Good,
    /// One line of five, or two or more lines.
    Excellent,
}

impl Class {
    pub(super) const ALL: [Self; 3] = [Self::Normal, Self::Good, Self::Excellent];
}

/// The way a jewel moves, in the order that breaks ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Left,
    Up,
    Right,
    Down,
}

impl Direction {
    pub(super) const ALL: [Self; 4] = [Self::Left, Self::Up, Self::Right, Self::Down];

    /// Rows down and columns right.
    pub(super) const fn step(self) -> (i32, i32) {
        match self {
            Self::Left => (0, -1),
            Self::Up => (-1, 0),
            Self::Right => (0, 1),
            Self::Down => (1, 0),
        }
    }

    pub(super) const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

/// A jewel that joins a line of its colour by swapping with a neighbour.
///
/// It displays as the contest prints it: `Norm: B.DN@0,0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tip {
    /// What the swap makes, counting the lines of both jewels.
    pub class: Class,
    /// The jewel's row before the swap, from 0 at the top.
    pub row: usize,
    /// The jewel's column before the swap, from 0 at the left.
    pub column: usize,
    /// The way the jewel moves.
    pub direction: Direction,
    /// The jewel's colour.
    pub colour: Colour,
}

impl Tip {
    /// The row and column that the jewel moves to.
    pub(super) fn target(&self) -> (usize, usize) {
        let (down, right) = self.direction.step();
        (
            self.row.wrapping_add_signed(down as isize),
            self.column.wrapping_add_signed(right as isize),
        )
    }
}
