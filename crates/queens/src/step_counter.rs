//! Keeps long work within its budget.

use pegplan_base::limits::{Budget, Stop};

/// Steps of a few nanoseconds between two looks at the clock.
const STEPS_A_CHECK: u64 = 1 << 16;

/// Counts small steps, and checks the budget now and then.
pub(super) struct StepCounter<'a> {
    budget: &'a Budget,
    steps: u64,
    next_check: u64,
    most: u64,
}

impl<'a> StepCounter<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self::up_to(u64::MAX, budget)
    }

    /// A counter that gives [`Stop::Incomplete`] soon after `most` steps.
    pub(super) fn up_to(most: u64, budget: &'a Budget) -> Self {
        Self { budget, steps: 0, next_check: 0, most }
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += steps as u64;
        if self.steps < self.next_check { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Stop> {
        self.next_check = self.steps + STEPS_A_CHECK;
        self.budget.check()?;
        if self.steps > self.most { Err(Stop::Incomplete) } else { Ok(()) }
    }
}
