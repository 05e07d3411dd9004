//! The question put to an engine: a board, a start and what to reach.

use pegplan_base::Error;

use super::{Board, ExtraRules, Position};

/// A start on a board, and either an exact goal or the wish for the fewest pegs. It may have
/// [extra rules](Self::with_rules).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(crate) board: Board,
    pub(crate) start: Position,
    pub(crate) goal: Option<Position>,
    pub(crate) rules: ExtraRules,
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
        Ok(Self::on(board, start, goal))
    }

    /// For positions that are known to be on the board.
    pub(crate) fn on(board: &Board, start: Position, goal: Option<Position>) -> Self {
        let rules = ExtraRules { fixed: board.fixed(), ..ExtraRules::default() };
        Self { board: board.clone(), start, goal, rules }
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

    /// The fewest pegs that the start's class allows: a lower bound on every game from it.
    pub(crate) fn class_bound(&self) -> usize {
        self.board.classes().fewest_pegs(self.board.holes(), self.start)
    }
}
