//! What the methods of a portfolio share: the limits, and the bounds on the cost of a plan.
//!
//! A method reads only what was published before its round, and what the methods contribute merges
//! to the same in any order. So it cannot matter in which order, or on which threads, they run.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::meter::{Meter, Reservation};
use pegplan_sat::Halt;

use super::turns::Finding;
use crate::task::ActionId;
use crate::work::MILLISECOND;

/// The best plan so far, and a lower bound on the cost of any plan.
#[derive(Clone, Default)]
pub(crate) struct CostBounds {
    /// With its cost.
    best: Option<(u64, Arc<[ActionId]>)>,
    pub(crate) lower: u64,
}

impl CostBounds {
    pub(crate) fn upper(&self) -> u64 {
        self.best.as_ref().map_or(u64::MAX, |best| best.0)
    }

    /// The best plan, or no actions if there is none yet.
    pub(crate) fn plan(&self) -> &[ActionId] {
        self.best.as_ref().map_or(&[], |best| &best.1)
    }

    /// Keeps `plan` if it is cheaper, or as cheap and shorter.
    pub(crate) fn offer(&mut self, cost: u64, plan: &[ActionId]) {
        if self.best.is_none() || (cost, plan.len()) < (self.upper(), self.plan().len()) {
            self.best = Some((cost, plan.into()));
        }
    }

    /// Whether the best plan is proved cheapest.
    pub(crate) fn are_tight(&self) -> bool {
        self.best.is_some() && self.lower >= self.upper()
    }

    fn merge(&mut self, other: Self) {
        self.lower = self.lower.max(other.lower);
        let both = self.best.take().into_iter().chain(other.best);
        self.best = both.min_by_key(|(cost, plan)| (*cost, plan.len(), plan.clone()));
    }
}

pub(crate) struct Shared<'a> {
    pub(crate) budget: &'a Budget,
    memory: Reservation,
    expansions: AtomicU64,
    published: Mutex<CostBounds>,
    contributed: Mutex<CostBounds>,
}

pub(super) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("nothing panics while it holds the lock")
}

impl<'a> Shared<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Self {
        let (expansions, published, contributed) = Default::default();
        Self { budget, memory: Reservation::new(budget), expansions, published, contributed }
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

    /// Tells the user of the states that have been expanded.
    pub(crate) fn report(&self, phase: &str) {
        self.budget.progress(phase, self.expansions.load(Ordering::Relaxed), 0);
    }

    /// The bounds as they were published.
    pub(crate) fn bounds(&self) -> CostBounds {
        locked(&self.published).clone()
    }

    /// Lets `turn` tighten a copy of the bounds, and contributes that even if a limit stops it.
    /// The finding is the best plan, if the copy proves it cheapest.
    pub(crate) fn tighten(
        &self,
        turn: impl FnOnce(&mut CostBounds) -> Result<(), Stop>,
    ) -> Result<Option<Finding>, Halt> {
        let mut bounds = self.bounds();
        let ended = turn(&mut bounds);
        locked(&self.contributed).merge(bounds.clone());
        ended?;
        Ok(bounds.are_tight().then(|| Finding::Plan(bounds.plan().to_vec())))
    }

    pub(super) fn publish(&self) {
        *locked(&self.published) = locked(&self.contributed).clone();
    }
}
