//! Watches the clock and the memory of a solver, which allocates as it pleases.

use std::cell::Cell;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::system::memory;
use web_time::Instant;

/// A budget, and how far this process's memory has grown since monitoring began.
pub(super) struct ResourceMonitor {
    budget: Budget,
    baseline: u64,
    next_look: Cell<Instant>,
}

impl ResourceMonitor {
    pub(super) fn new(budget: &Budget) -> Self {
        let next_look = Cell::new(Instant::now() + memory::time_to_fill(budget.memory()));
        Self { budget: budget.clone(), baseline: memory::held(), next_look }
    }

    pub(super) fn check(&self) -> Result<(), Stop> {
        self.check_with(|| 0)
    }

    /// As [`ResourceMonitor::check`], counting also the bytes that `elsewhere` finds in other processes.
    pub(super) fn check_with(&self, elsewhere: impl FnOnce() -> u64) -> Result<(), Stop> {
        self.budget.check()?;
        if Instant::now() < self.next_look.get() {
            return Ok(());
        }
        let held = memory::held().saturating_sub(self.baseline) + elsewhere();
        let room = self.budget.memory().saturating_sub(held);
        self.next_look.set(Instant::now() + memory::time_to_fill(room));
        self.budget.fits(held)
    }
}
