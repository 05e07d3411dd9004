//! Counts one method's work and memory, and holds all the methods together to the budget.

use std::cell::Cell;

use pegplan_base::limits::{Budget, Stop};

use super::turns::Work;

const WORK_BETWEEN_CHECKS: Work = if cfg!(test) { 2_000 } else { 500_000 };

/// The budget of a whole search, with what its methods hold and have visited.
pub(super) struct SharedBudget<'a> {
    pub(super) budget: &'a Budget,
    bytes: Cell<u64>,
    states: Cell<u64>,
}

impl<'a> SharedBudget<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self { budget, bytes: Cell::new(0), states: Cell::new(0) }
    }

    pub(super) fn spending(&self) -> Spending<'_> {
        Spending { shared: self, work: 0, next_check: 0, bytes: 0 }
    }

    /// Tells the user of the states that have been visited.
    pub(super) fn report(&self, phase: &str) {
        self.budget.progress(phase, self.states.get(), 0);
    }
}

/// What one method has spent.
pub(super) struct Spending<'a> {
    shared: &'a SharedBudget<'a>,
    pub(super) work: Work,
    next_check: Work,
    bytes: u64,
}

impl Spending<'_> {
    #[inline]
    pub(super) fn add(&mut self, work: usize) {
        self.work += work as Work;
    }

    pub(super) fn count_state(&self) {
        self.shared.states.update(|states| states + 1);
    }

    /// Checks the budget if enough work has been done since the last time, and says whether it was.
    #[inline]
    pub(super) fn check(&mut self) -> Result<bool, Stop> {
        if self.work < self.next_check {
            return Ok(false);
        }
        self.next_check = self.work + WORK_BETWEEN_CHECKS;
        self.shared.budget.check().map(|()| true)
    }

    /// Fails if the method may not hold so many bytes beside what the others do.
    pub(super) fn hold(&mut self, bytes: usize) -> Result<(), Stop> {
        let all = self.shared.bytes.get() - self.bytes + bytes as u64;
        self.shared.budget.fits(all)?;
        self.shared.bytes.set(all);
        self.bytes = bytes as u64;
        Ok(())
    }

    /// The most bytes that a table should take which can do with less.
    pub(super) fn spare_bytes(&self) -> usize {
        (self.shared.budget.memory() / 8).min(128 << 20) as usize
    }
}

impl Drop for Spending<'_> {
    fn drop(&mut self) {
        self.shared.bytes.update(|bytes| bytes - self.bytes);
    }
}
