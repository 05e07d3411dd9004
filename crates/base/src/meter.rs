//! Counts work and memory, and holds both to a budget.
//!
//! Work is counted and not timed, so that where a method gives up or yields its turn does not
//! depend on the machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::limits::{Budget, Stop};

/// Counts the work of one thread, at a price that inner loops can pay, and checks the budget now
/// and then.
pub struct Meter<'a> {
    budget: &'a Budget,
    done: u64,
    next_check: u64,
    stride: u64,
    most: u64,
}

impl<'a> Meter<'a> {
    /// `stride` is the work between two looks at the clock, and should take about a millisecond.
    pub fn new(budget: &'a Budget, stride: u64) -> Self {
        // A test that stops at a chosen check must find checks all through a small search.
        let stride = if budget.counts_checks() { stride.div_ceil(256) } else { stride };
        Self { budget, done: 0, next_check: 0, stride, most: u64::MAX }
    }

    /// The same meter, which fails with [`Stop::Incomplete`] once more than `most` is spent.
    pub fn up_to(self, most: u64) -> Self {
        Self { most, next_check: 0, ..self }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    #[inline]
    pub fn done(&self) -> u64 {
        self.done
    }

    /// Counts work where the caller cannot stop. The next [`Self::spend`] makes up for the check.
    #[inline]
    pub fn add(&mut self, work: usize) {
        self.done += work as u64;
    }

    /// Whether the next [`Self::spend`] checks the budget, which is the time to check other things.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.done >= self.next_check
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.add(work);
        if self.is_due() { self.check() } else { Ok(()) }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Stop> {
        self.budget.check()?;
        if self.done > self.most {
            return Err(Stop::Incomplete);
        }
        self.next_check = (self.done + self.stride).min(self.most.saturating_add(1));
        Ok(())
    }
}

/// One structure's share of the memory limit, given back when it is dropped.
pub struct Reservation {
    limit: u64,
    total: Arc<AtomicU64>,
    own: AtomicU64,
}

impl Reservation {
    pub fn new(budget: &Budget) -> Self {
        Self { limit: budget.memory(), total: Arc::default(), own: AtomicU64::new(0) }
    }

    /// A reservation for another structure under the same limit.
    pub fn beside(&self) -> Self {
        Self { limit: self.limit, total: self.total.clone(), own: AtomicU64::new(0) }
    }

    /// Call it before allocating.
    pub fn charge(&self, bytes: usize) -> Result<(), Stop> {
        self.own.fetch_add(bytes as u64, Ordering::Relaxed);
        let needed = self.total.fetch_add(bytes as u64, Ordering::Relaxed) + bytes as u64;
        if needed > self.limit { Err(Stop::Memory { needed }) } else { Ok(()) }
    }

    /// Charges or refunds the difference, for a structure that knows its whole size.
    pub fn hold(&self, bytes: usize) -> Result<(), Stop> {
        self.refund(self.own.load(Ordering::Relaxed) as usize);
        self.charge(bytes)
    }

    pub fn refund(&self, bytes: usize) {
        self.own.fetch_sub(bytes as u64, Ordering::Relaxed);
        self.total.fetch_sub(bytes as u64, Ordering::Relaxed);
    }

    /// The stop for memory that was within the limit, but that the system refused.
    pub fn refused(&self) -> Stop {
        Stop::Memory { needed: self.total.load(Ordering::Relaxed) }
    }

    /// A vector of `length` copies of `value`, charged to this reservation.
    pub fn filled<T: Clone>(&self, length: usize, value: T) -> Result<Vec<T>, Stop> {
        let mut vector = self.reserved(length)?;
        vector.resize(length, value);
        Ok(vector)
    }

    /// An empty vector with room for `length` items, charged to this reservation.
    pub fn reserved<T>(&self, length: usize) -> Result<Vec<T>, Stop> {
        self.charge(length * size_of::<T>())?;
        let mut vector = Vec::new();
        vector.try_reserve_exact(length).map_err(|_| self.refused())?;
        Ok(vector)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.total.fetch_sub(*self.own.get_mut(), Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn a_meter_gives_up_just_past_its_most() {
        let budget = Limits::default().start();
        let mut meter = Meter::new(&budget, 1000).up_to(10);
        assert_eq!(
            [4, 6, 1].map(|work| meter.spend(work)),
            [Ok(()), Ok(()), Err(Stop::Incomplete)]
        );
    }

    #[test]
    fn reservations_share_one_limit_and_give_back_what_they_held() {
        let first = Reservation::new(&Limits::default().memory(100).start());
        first.hold(60).unwrap();
        assert_eq!(first.beside().hold(41), Err(Stop::Memory { needed: 101 }));
        first.hold(10).unwrap();
        assert_eq!(first.beside().hold(90), Ok(()));
    }
}
