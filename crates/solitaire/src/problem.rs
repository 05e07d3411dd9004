//! The question put to an engine: a board, a start and what to reach.

use itertools::Itertools;
use pegplan_base::Error;

use super::{Board, Position};

/// A start on a board, and either an exact goal or the wish for the fewest pegs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(crate) board: Board,
    pub(crate) start: Position,
    pub(crate) goal: Option<Position>,
}

impl Problem {
    /// With no `goal`, the aim is the fewest pegs. Fails if a peg is off the board.
    pub fn new(board: &Board, start: Position, goal: Option<Position>) -> Result<Self, Error> {
        if (start.0 | goal.unwrap_or_default().0) & !board.full().0 != 0 {
            return Err(Error::input(format!(
                "a position has pegs that are not on the {} board",
                board.name()
            )));
        }
        Ok(Self { board: board.clone(), start, goal })
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The pegs at the start.
    pub fn start(&self) -> Position {
        self.start
    }

    /// Exactly the pegs to end on, or `None` for the fewest pegs.
    pub fn goal(&self) -> Option<Position> {
        self.goal
    }

    /// The same aim from another position.
    #[doc(hidden)]
    pub fn starting_at(&self, start: Position) -> Self {
        Self { start, ..self.clone() }
    }

    /// Every position of `pegs` pegs in the start's class.
    pub(crate) fn class_members(&self, pegs: usize) -> impl Iterator<Item = Position> {
        let all = self.board.holes().iter().copied().combinations(pegs).map(Position::from_iter);
        all.filter(|&position| self.board.classes().separating(self.start, position).is_none())
    }

    /// The fewest pegs that the start's class allows: a lower bound on every game from it.
    pub(crate) fn class_bound(&self) -> usize {
        self.board.classes().fewest_pegs(self.board.holes(), self.start)
    }
}
