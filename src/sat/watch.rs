//! Watches the clock and the memory of a solver, which allocates as it pleases.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::limits::{Budget, Stop};

const MEMORY_INTERVAL: Duration = Duration::from_millis(20);

/// A budget, and how far a process's resident memory has grown since the watch began.
pub(super) struct Watch {
    budget: Budget,
    process: u32,
    baseline: u64,
    next_look: Cell<Instant>,
}

impl Watch {
    pub(super) fn this_process(budget: &Budget) -> Self {
        let process = std::process::id();
        Self { baseline: resident_bytes(process).unwrap_or(0), ..Self::child(process, budget) }
    }

    pub(super) fn child(process: u32, budget: &Budget) -> Self {
        let next_look = Cell::new(Instant::now() + MEMORY_INTERVAL);
        Self { budget: budget.clone(), process, baseline: 0, next_look }
    }

    pub(super) fn check(&self) -> Result<(), Stop> {
        self.budget.check()?;
        let now = Instant::now();
        if now < self.next_look.get() {
            return Ok(());
        }
        self.next_look.set(now + MEMORY_INTERVAL);
        let resident = resident_bytes(self.process).unwrap_or(0);
        self.budget.fits(resident.saturating_sub(self.baseline))
    }
}

/// `None` where there is no `/proc`; only the formula's size is guarded there.
fn resident_bytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.trim().strip_suffix("kB")?.trim().parse::<u64>().ok()? << 10)
}
