//! Counts the memory that an exact search holds against the limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

/// One structure's share of the memory limit, given back when it is dropped.
pub(crate) struct MemoryShare {
    limit: u64,
    total: Arc<AtomicU64>,
    own: AtomicU64,
}

impl MemoryShare {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self { limit: budget.memory(), total: Arc::default(), own: AtomicU64::new(0) }
    }

    /// A share for another structure under the same limit.
    pub(crate) fn beside(&self) -> Self {
        Self { limit: self.limit, total: self.total.clone(), own: AtomicU64::new(0) }
    }

    /// Call it before allocating.
    pub(crate) fn charge(&self, bytes: usize) -> Result<(), Stop> {
        self.own.fetch_add(bytes as u64, Ordering::Relaxed);
        let needed = self.total.fetch_add(bytes as u64, Ordering::Relaxed) + bytes as u64;
        if needed > self.limit { Err(Stop::Memory { needed }) } else { Ok(()) }
    }

    pub(crate) fn refund(&self, bytes: usize) {
        self.own.fetch_sub(bytes as u64, Ordering::Relaxed);
        self.total.fetch_sub(bytes as u64, Ordering::Relaxed);
    }

    /// The stop for memory that was within the limit, but that the system refused.
    pub(crate) fn refused(&self) -> Stop {
        Stop::Memory { needed: self.total.load(Ordering::Relaxed) }
    }

    /// A vector of `length` copies of `value`, charged to this share.
    pub(crate) fn filled<T: Clone>(&self, length: usize, value: T) -> Result<Vec<T>, Stop> {
        let mut vector = self.reserved(length)?;
        vector.resize(length, value);
        Ok(vector)
    }

    /// An empty vector with room for `length` items, charged to this share.
    pub(crate) fn reserved<T>(&self, length: usize) -> Result<Vec<T>, Stop> {
        self.charge(length * size_of::<T>())?;
        let mut vector = Vec::new();
        vector.try_reserve_exact(length).map_err(|_| self.refused())?;
        Ok(vector)
    }
}

impl Drop for MemoryShare {
    fn drop(&mut self) {
        self.total.fetch_sub(*self.own.get_mut(), Ordering::Relaxed);
    }
}
