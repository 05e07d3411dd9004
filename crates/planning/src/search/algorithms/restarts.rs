//! Short searches, one after another, each of which breaks ties in its own way.
//!
//! One early choice can trap a greedy search among dead ends that its heuristics do not see, and
//! a fresh start is then the quickest way out. Lengths follow Luby, Sinclair and Zuckerman (1993).

use fastrand::Rng;
use pegplan_base::limits::Stop;
use pegplan_sat::{Halt, luby};

use crate::search::turns::{Finding, Resumable};
use crate::work::Work;

/// A search is asked for its size after this much work.
const SLICE: Work = 100_000;

/// A search that can say how far it has come.
pub(crate) trait Measured: Resumable {
    fn work(&self) -> Work;

    fn states(&self) -> usize;
}

pub(crate) struct Restarts<F, Search> {
    /// Makes a search, given whether it is the first.
    make: F,
    /// The states that the shortest of the searches may visit.
    shortest: usize,
    random: Rng,
    search: Search,
    /// The number of that search, from 1, and the work of those before it.
    round: u64,
    earlier_work: Work,
}

impl<F: Fn(bool, &mut Rng) -> Result<Search, Stop>, Search> Restarts<F, Search> {
    pub(crate) fn new(seed: u64, shortest: usize, make: F) -> Result<Self, Stop> {
        let mut random = Rng::with_seed(seed);
        let search = make(true, &mut random)?;
        Ok(Self { make, shortest, random, search, round: 1, earlier_work: 0 })
    }
}

impl<F: Fn(bool, &mut Rng) -> Result<Search, Stop>, Search: Measured> Resumable
    for Restarts<F, Search>
{
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        while self.earlier_work + self.search.work() < until {
            if self.search.states() > self.shortest * luby(self.round) as usize {
                self.earlier_work += self.search.work();
                self.round += 1;
                self.search = (self.make)(false, &mut self.random)?;
            }
            if let Some(finding) = self.search.advance(self.search.work() + SLICE)? {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }
}
