//! How many positions can be reached, and how many solutions there are.

use pegplan_base::limits::Budget;
use pegplan_base::{Limits, Stop};

use super::levels::with_levels;
use super::portfolio::{
    decided, full_answer, levels_or_sweep, positions_worth_a_sweep, sweep_or, unless_out_of_memory,
};
use super::sweep::{self, Sweep};
use crate::{Hole, Position, Problem, outcome};

/// A crowded start that leads to more positions than this leads to far too many.
const MOST_POSITIONS_IF_JAMMED: u64 = 1 << 20;
/// Up to this size a table is worth trying in less memory, as a census keeps only a part of it.
const LARGEST_TABLE_TRIED: u64 = 4 << 30;

/// What [`Problem::count`] found. Mirror images count separately.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    pub(super) by_pegs: Vec<u64>,
    pub(super) finishes: Vec<Hole>,
    pub(super) solutions: Option<Solutions>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solutions {
    pub(crate) winning: u64,
    /// `u128::MAX` stands for an overflow.
    pub(crate) lines: u128,
}

impl Solutions {
    pub(super) const NONE: Self = Self { winning: 0, lines: 0 };
}

/// Marks the positions that the start leads to.
pub(super) type MarkReachable<'a> = &'a (dyn Fn(&[Position]) -> Vec<bool> + Sync);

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

impl Counts {
    pub(super) fn new(by_pegs: Vec<u64>, finishes: Vec<Hole>) -> Self {
        Self { by_pegs, finishes, solutions: None }
    }

    /// The positions that the start leads to, itself included.
    pub fn reachable(&self) -> u64 {
        self.by_pegs.iter().sum()
    }

    /// The reachable positions with 0, 1, 2... pegs, up to the start's number.
    pub fn by_pegs(&self) -> &[u64] {
        &self.by_pegs
    }

    /// The holes on which a game can end with one peg.
    pub fn finishes(&self) -> &[Hole] {
        &self.finishes
    }

    /// The positions that lie on some solution, if the problem has a goal.
    pub fn winning(&self) -> Option<u64> {
        self.solutions.map(|solutions| solutions.winning)
    }

    /// The sequences of jumps from the start to the goal, if the problem has one.
    pub fn solutions(&self) -> Option<u128> {
        self.solutions.map(|solutions| solutions.lines)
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
                Some(pegs) => with_levels!(self, budget, |levels| levels.solutions(pegs, most))?,
                None => Some(Solutions::NONE),
            };
            Ok(solutions.map(|solutions| match self.census_unless_hopeless(budget) {
                Ok(counts) => Counted::All(Counts { solutions: Some(solutions), ..counts }),
                Err(stop) => Counted::OnlySolutions(solutions, stop),
            }))
        };
        // The census needs a sweep in any case, and its table then prunes the levels exactly.
        let by_sweep = |sweep: &Sweep| {
            let most = positions_worth_a_sweep(self);
            let counts =
                sweep.count(|ends, mark_reachable| {
                    unless_out_of_memory(with_levels!(self, budget, |levels| levels
                        .solutions_within(ends, mark_reachable, most)))
                });
            counts.map(Counted::All)
        };
        levels_or_sweep(self, budget, 2, 0, by_levels, by_sweep)
    }

    /// Counts all that the start leads to.
    fn census(&self, budget: &Budget) -> Result<Counts, Stop> {
        let by_levels = || with_levels!(self, budget, |levels| levels.census(u64::MAX));
        sweep_or(self, budget, 1, |sweep| sweep.census(), || by_levels().and_then(decided))
    }

    /// From a crowded start on a large board, a census would only fill the memory and then fail,
    /// unless the pegs are jammed.
    fn census_unless_hopeless(&self, budget: &Budget) -> Result<Counts, Stop> {
        let (holes, table) = (self.board.holes().len(), sweep::table_bytes(&self.board));
        let may_fit = table.is_some_and(|bytes| bytes <= LARGEST_TABLE_TRIED.max(budget.memory()));
        if may_fit || 5 * self.start.len() <= 4 * holes {
            return self.census(budget);
        }
        let counts = with_levels!(self, budget, |levels| levels.census(MOST_POSITIONS_IF_JAMMED))?;
        counts.ok_or(table.map_or(Stop::Incomplete, |needed| Stop::Memory { needed }))
    }
}
