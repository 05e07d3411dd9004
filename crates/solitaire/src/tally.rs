//! All that `plan count` can be asked for, counted under one budget.

use std::time::Duration;

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use super::Problem;
use super::search::{Counted, count_distinct};

/// What to count beyond the reachable positions. A goal, or any of these, brings the solutions.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub solutions: bool,
    pub distinct: bool,
    pub chance: bool,
}

/// The figures that were finished.
#[derive(Default)]
pub struct Tally {
    pub counted: Option<Counted>,
    pub(crate) chance: Option<f64>,
    /// The multisets of jumps that solve the problem.
    pub(crate) distinct: Option<u64>,
    /// The limit that left the others unknown.
    pub stop: Option<Stop>,
    pub(crate) elapsed: Duration,
}

impl Tally {
    pub fn of(problem: &Problem, wanted: Wanted, budget: &Budget) -> Self {
        let mut tally = Self::default();
        let stop = tally.fill(problem, wanted, budget).err();
        Self { stop, elapsed: budget.elapsed(), ..tally }
    }

    /// The cheapest first, so that a limit costs least.
    fn fill(&mut self, problem: &Problem, wanted: Wanted, budget: &Budget) -> Result<(), Stop> {
        let Wanted { solutions, distinct, chance } = wanted;
        let solutions = solutions || distinct || chance || problem.goal.is_some();
        self.counted = Some(problem.count_with(solutions, budget)?);
        self.chance = chance.then(|| problem.chance_within(budget)).transpose()?;
        self.distinct = distinct.then(|| count_distinct(problem, budget)).transpose()?;
        Ok(())
    }
}
