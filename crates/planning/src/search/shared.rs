//! What the methods of a portfolio share: the limits, and the bounds on the cost of a plan.
//!
//! A method reads only what was published before its round, and what the methods contribute merges
//! to the same in any order. So it cannot matter in which order, or on which threads, they run.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::meter::{Meter, Reservation};
use pegplan_base::text::counted;
use pegplan_sat::Halt;

use super::bounds::CostBounds;
use super::turns::Finding;
use crate::quality::Quality;
use crate::work::MILLISECOND;

pub(crate) struct Shared<'a> {
    pub(crate) budget: &'a Budget,
    memory: Reservation,
    expansions: AtomicU64,
    published: Mutex<CostBounds>,
    contributed: Mutex<CostBounds>,
    show_cost: &'a (dyn Fn(u64) -> String + Sync),
}

pub(super) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("nothing panics while it holds the lock")
}

impl<'a> Shared<'a> {
    pub(crate) fn new(budget: &'a Budget, quality: &Quality<'a>) -> Self {
        let [published, contributed] = [(); 2].map(|()| CostBounds::new(quality.max_cost).into());
        let (memory, expansions) = (Reservation::new(budget), AtomicU64::new(0));
        let show_cost = quality.show_cost.unwrap_or(&|cost| cost.to_string());
        Self { budget, memory, expansions, published, contributed, show_cost }
    }

    /// A meter for one method's work.
    pub(crate) fn meter(&self) -> Meter<'a> {
        Meter::new(self.budget, MILLISECOND / 2)
    }

    /// One method's share of the memory.
    pub(crate) fn reservation(&self) -> Reservation {
        self.memory.beside()
    }

    /// The most bytes that a table should take which can do with less.
    pub(crate) fn spare_bytes(&self) -> usize {
        (self.budget.memory() / 8).min(128 << 20) as usize
    }

    pub(crate) fn count_expansion(&self) {
        self.expansions.fetch_add(1, Ordering::Relaxed);
    }

    /// Tells the user of the states that have been expanded, and of the bounds.
    pub(crate) fn report(&self) {
        let (states, bounds) = (self.expansions.load(Ordering::Relaxed), self.bounds());
        let mut phase = counted(states, "state");
        if bounds.upper() < u64::MAX {
            let [upper, lower] = [bounds.upper(), bounds.lower].map(self.show_cost);
            phase += &format!(", cost {upper}, lower bound {lower}");
        }
        self.budget.progress(&phase, 0, 0);
    }

    /// The bounds as they were published.
    pub(crate) fn bounds(&self) -> CostBounds {
        locked(&self.published).clone()
    }

    /// Lets `turn` tighten a copy of the bounds, and contributes that even if a limit stops it.
    /// There is a finding if the copy is settled.
    pub(crate) fn tighten(
        &self,
        turn: impl FnOnce(&mut CostBounds) -> Result<(), Stop>,
    ) -> Result<Option<Finding>, Halt> {
        let mut bounds = self.bounds();
        let ended = turn(&mut bounds);
        locked(&self.contributed).merge(bounds.clone());
        ended?;
        Ok(bounds.are_settled().then_some(Finding::Settled(bounds)))
    }

    /// Makes `bounds` all that is known, whatever else has been contributed.
    pub(super) fn reset(&self, bounds: CostBounds) {
        *locked(&self.contributed) = bounds;
        self.publish();
    }

    pub(super) fn publish(&self) {
        let mut bounds = locked(&self.contributed);
        bounds.rival_forecast = std::mem::replace(&mut bounds.forecast, f64::INFINITY);
        *locked(&self.published) = bounds.clone();
    }
}
