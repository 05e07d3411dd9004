//! How many positions can be reached, how many solutions there are, and how likely random play is
//! to find one.

use pegplan_base::limits::Budget;
use pegplan_base::{Limits, Stop};

use super::dense::{self, DenseSearch};
use super::findings::{Counts, Odds, Solutions, unless_out_of_memory};
use super::levels::Levels;
use super::portfolio::{decided, dense_or, full_answer, levels_or_dense, positions_worth_a_table};
use crate::{Problem, outcome};

/// A crowded start that leads to more positions than this leads to far too many.
const MOST_POSITIONS_IF_JAMMED: u64 = 1 << 20;
/// Up to this size a table is worth trying in less memory, as a census keeps only a part of it.
const LARGEST_TABLE_TRIED: u64 = 4 << 30;

/// A dense search only prunes the levels here, so they first get the time of this many to do without.
const TURNS_OF_LEVELS: u64 = 2;

/// What a count found, which may be less than it looked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Counted {
    All(Counts),
    /// Pruning kept the solutions within the limits, but not all that is reachable.
    OnlySolutions(Solutions, Stop),
}

impl Counted {
    pub(crate) fn solutions(&self) -> Option<Solutions> {
        match *self {
            Self::All(Counts { solutions, .. }) => solutions,
            Self::OnlySolutions(solutions, _) => Some(solutions),
        }
    }

    /// The stop, if it was the user who cut the count short.
    pub fn interruption(&self) -> Option<Stop> {
        matches!(self, Self::OnlySolutions(_, Stop::Cancelled)).then_some(Stop::Cancelled)
    }
}

impl Problem {
    /// Counts the reachable positions and, if there is a goal, the solutions.
    ///
    /// ```
    /// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } pub use pegplan_base::*; }
    /// let counts = pegplan::solitaire::Problem::named("plus")?.count(&pegplan::Limits::default())?;
    /// assert_eq!(counts.solutions(), Some(16));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count(&self, limits: &Limits) -> Result<Counts, Stop> {
        let budget = &limits.start();
        match self.count_with(self.goal.is_some(), budget)? {
            Counted::All(counts) => Ok(counts),
            Counted::OnlySolutions(_, stop) => Err(stop),
        }
    }

    /// With no goal, the solutions are the lines to any position of the fewest pegs.
    pub(crate) fn count_with(&self, solutions: bool, budget: &Budget) -> Result<Counted, Stop> {
        self.check_plain("counting").or(Err(Stop::Incomplete))?;
        let counted = if solutions {
            self.count_solutions(budget)?
        } else {
            Counted::All(self.census(budget)?)
        };
        let overflows = counted.solutions().is_some_and(|solutions| solutions.lines == u128::MAX);
        if overflows { Err(Stop::Incomplete) } else { Ok(counted) }
    }

    fn count_solutions(&self, budget: &Budget) -> Result<Counted, Stop> {
        let by_levels = |most| {
            let solutions = match outcome::pegs_left(&full_answer(self, budget)?, self) {
                Some(pegs) => Levels::new(self, budget).solutions(pegs, most)?,
                None => Some(Solutions::NONE),
            };
            Ok(solutions.map(|solutions| match self.census_unless_hopeless(budget) {
                Ok(counts) => Counted::All(Counts { solutions: Some(solutions), ..counts }),
                Err(stop) => Counted::OnlySolutions(solutions, stop),
            }))
        };
        // The census needs a dense search in any case, and its table then prunes the levels exactly.
        let by_table = |dense: &DenseSearch| {
            let most = positions_worth_a_table(self);
            let counts = dense.count(|ends, mark_reachable| {
                unless_out_of_memory(Levels::new(self, budget).solutions_within(
                    ends,
                    mark_reachable,
                    most,
                ))
            });
            counts.map(Counted::All)
        };
        levels_or_dense(self, budget, 2, 0, by_levels, by_table)
    }

    /// Counts all that the start leads to.
    fn census(&self, budget: &Budget) -> Result<Counts, Stop> {
        let by_levels = || Levels::new(self, budget).census(u64::MAX);
        dense_or(self, budget, 1, |dense| dense.census(), || by_levels().and_then(decided))
    }

    /// From a crowded start on a large board, a census would only fill the memory and then fail,
    /// unless the pegs are jammed.
    fn census_unless_hopeless(&self, budget: &Budget) -> Result<Counts, Stop> {
        let (holes, table) = (self.board.holes().len(), dense::table_bytes(&self.board));
        let may_fit = table.is_some_and(|bytes| bytes <= LARGEST_TABLE_TRIED.max(budget.memory()));
        if may_fit || 5 * self.start.len() <= 4 * holes {
            return self.census(budget);
        }
        let counts = Levels::new(self, budget).census(MOST_POSITIONS_IF_JAMMED)?;
        counts.ok_or(table.map_or(Stop::Incomplete, |needed| Stop::Memory { needed }))
    }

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
        self.check_plain("counting").or(Err(Stop::Incomplete))?;
        match outcome::pegs_left(&full_answer(self, budget)?, self) {
            Some(pegs) => Ok(self.odds(pegs, budget)?.chance),
            None => Ok(0.0),
        }
    }

    /// For a problem that is known to have solutions, which leave `pegs` pegs.
    fn odds(&self, pegs: usize, budget: &Budget) -> Result<Odds, Stop> {
        let by_levels = |most| Levels::new(self, budget).odds(pegs, most);
        let positions = positions_worth_a_table(self).saturating_mul(TURNS_OF_LEVELS);
        levels_or_dense(self, budget, 1, positions, by_levels, |dense| {
            self.odds_by_table(dense, budget)
        })
    }

    /// The same, unless it takes over `most` positions.
    pub(crate) fn odds_briefly(
        &self,
        pegs: usize,
        most: u64,
        budget: &Budget,
    ) -> Result<Option<Odds>, Stop> {
        Levels::new(self, budget).odds(pegs, most)
    }

    pub(super) fn odds_by_table(&self, dense: &DenseSearch, budget: &Budget) -> Result<Odds, Stop> {
        dense.with_reachable(|ends, mark_reachable| {
            Levels::new(self, budget).odds_within(ends, mark_reachable)
        })
    }
}
