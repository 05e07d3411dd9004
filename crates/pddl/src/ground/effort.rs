//! Holds the grounder to its budget, at a price that its innermost loops can pay.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

/// Ticks between two looks at the limits.
const STRIDE: u32 = 1 << 13;
/// More would overflow the numbers by which rows, facts and conditions are known.
const MOST_BYTES: u64 = 16 << 30;

pub(super) struct Effort<'a> {
    budget: &'a Budget,
    ticks: u32,
    /// An estimate of what the task will take, from what has been found so far.
    bytes: u64,
}

impl<'a> Effort<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self { budget, ticks: 0, bytes: 0 }
    }

    #[inline]
    pub(super) fn tick(&mut self) -> Result<(), Stop> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(STRIDE) { self.check() } else { Ok(()) }
    }

    pub(super) fn hold(&mut self, bytes: usize) {
        self.bytes += bytes as u64;
    }

    #[cold]
    pub(super) fn check(&self) -> Result<(), Stop> {
        if self.bytes > MOST_BYTES {
            return Err(Stop::Memory { needed: self.bytes });
        }
        self.budget.progress("grounding", 0, 0);
        self.budget.fits(self.bytes).and_then(|()| self.budget.check())
    }
}
