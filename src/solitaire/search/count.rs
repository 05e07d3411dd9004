//! How many positions can be reached, and how many solutions there are.

use super::levels::with_levels;
use super::portfolio::sweep_or;
use crate::limits::Budget;
use crate::solitaire::{Hole, Problem};
use crate::{Limits, Stop};

/// What [`Problem::count`] found. Mirror images count separately.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    pub(super) by_pegs: Vec<u64>,
    pub(super) finishes: Vec<Hole>,
    pub(super) solutions: Option<Solutions>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Solutions {
    pub(super) winning: u64,
    /// `u128::MAX` stands for an overflow.
    pub(super) lines: u128,
}

impl Counts {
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
    /// let counts = pegplan::solitaire::Problem::named("plus")?.count(&pegplan::Limits::default())?;
    /// assert_eq!(counts.solutions(), Some(16));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count(&self, limits: &Limits) -> Result<Counts, Stop> {
        self.count_with(self.goal.is_some(), &limits.start())
    }

    /// With no goal, the solutions are the lines to any position of the fewest pegs.
    pub(crate) fn count_with(&self, solutions: bool, budget: &Budget) -> Result<Counts, Stop> {
        let by_levels = || with_levels!(self, budget, |levels| levels.count(solutions));
        let counts = sweep_or(
            self,
            budget,
            1 + u64::from(solutions),
            |sweep| sweep.count(solutions),
            by_levels,
        )?;
        if counts.solutions() == Some(u128::MAX) { Err(Stop::Incomplete) } else { Ok(counts) }
    }
}
