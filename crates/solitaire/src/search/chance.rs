//! How likely random play is to win.

use pegplan_base::limits::Budget;
use pegplan_base::{Limits, Stop};

use super::levels::{Odds, with_levels};
use super::portfolio::{full_answer, levels_or_sweep, positions_worth_a_sweep};
use super::sweep::Sweep;
use crate::{Problem, outcome};

/// A sweep only prunes the levels here, so they first get the time of this many to do without.
const SWEEPS_OF_LEVELS: u64 = 2;

impl Problem {
    /// The probability that a game reaches the goal, or the fewest pegs, if each of its jumps is
    /// drawn evenly from the legal ones.
    ///
    /// ```
    /// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } pub use pegplan_base::*; }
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
        match outcome::pegs_left(&full_answer(self, budget)?, self) {
            Some(pegs) => Ok(self.odds(pegs, budget)?.chance),
            None => Ok(0.0),
        }
    }

    /// For a problem that is known to have solutions, which leave `pegs` pegs.
    pub(crate) fn odds(&self, pegs: usize, budget: &Budget) -> Result<Odds, Stop> {
        let by_levels = |most| with_levels!(self, budget, |levels| levels.odds(pegs, most));
        let positions = positions_worth_a_sweep(self).saturating_mul(SWEEPS_OF_LEVELS);
        levels_or_sweep(self, budget, 1, positions, by_levels, |sweep| {
            self.odds_by_sweep(sweep, budget)
        })
    }

    pub(super) fn odds_by_sweep(&self, sweep: &Sweep, budget: &Budget) -> Result<Odds, Stop> {
        sweep.with_reachable(|ends, mark_reachable| {
            with_levels!(self, budget, |levels| levels.odds_within(ends, mark_reachable))
        })
    }
}
