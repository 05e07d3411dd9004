//! How likely random play is to win.

use super::levels::{Odds, with_levels};
use super::portfolio::full_answer;
use crate::limits::Budget;
use crate::solitaire::Problem;
use crate::{Limits, Stop};

impl Problem {
    /// The probability that a game reaches the goal, or the fewest pegs, if each of its jumps is
    /// drawn evenly from the legal ones.
    ///
    /// ```
    /// use pegplan::solitaire::{Board, Problem};
    ///
    /// let board = Board::french();
    /// let problem = Problem::new(&board, board.position("34 44")?, Some(board.position("54")?))?;
    /// assert_eq!(problem.chance(&pegplan::Limits::default())?, 0.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn chance(&self, limits: &Limits) -> Result<f64, Stop> {
        self.chance_within(&limits.start())
    }

    pub(crate) fn chance_within(&self, budget: &Budget) -> Result<f64, Stop> {
        match full_answer(self, budget)?.pegs_left(self) {
            Some(pegs) => Ok(self.odds(pegs, budget)?.chance),
            None => Ok(0.0),
        }
    }

    /// For a problem that is known to have solutions, which leave `pegs` pegs.
    pub(crate) fn odds(&self, pegs: usize, budget: &Budget) -> Result<Odds, Stop> {
        with_levels!(self, budget, |levels| levels.odds(pegs))
    }
}
