//! Counts the prover's work, so that where it gives up does not depend on the machine.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

/// The operations, of about two nanoseconds each, in one unit of effort.
const OPERATIONS: u64 = 1000;
const BETWEEN_CHECKS: u64 = 1 << 20;

/// Why the prover stopped short of a proof.
pub(super) enum Halt {
    /// The effort is spent.
    Spent,
    /// Counts of the jumps fit every rule, so this way leads to no proof.
    Fits,
    Stopped(Stop),
}

pub(super) struct Work<'a> {
    budget: &'a Budget,
    pub(super) done: u64,
    most: u64,
    next_check: u64,
}

impl<'a> Work<'a> {
    pub(super) fn new(effort: u64, budget: &'a Budget) -> Self {
        Self { budget, done: 0, most: effort.saturating_mul(OPERATIONS), next_check: 0 }
    }

    pub(super) fn fits(&self, bytes: usize) -> Result<(), Halt> {
        self.budget.fits(bytes as u64).map_err(Halt::Stopped)
    }

    pub(super) fn spend(&mut self, operations: usize) -> Result<(), Halt> {
        self.done += operations as u64 + 1;
        if self.done >= self.next_check {
            self.next_check = self.done + BETWEEN_CHECKS;
            self.budget.check().map_err(Halt::Stopped)?;
        }
        if self.done > self.most { Err(Halt::Spent) } else { Ok(()) }
    }
}
