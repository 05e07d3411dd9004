//! Short greedy searches, one after another, each of which breaks ties in its own way.
//!
//! One early choice can trap a greedy search among dead ends that its heuristics do not see, and
//! a fresh start is then the quickest way out. Lengths follow Luby, Sinclair and Zuckerman (1993).

use fastrand::Rng;
use pegplan_sat::{Halt, luby};

use super::lazy_greedy::LazyGreedy;
use crate::search::heuristics::RelaxedPlanning;
use crate::search::space::SearchSpace;
use crate::search::turns::{Finding, Resumable};
use crate::work::Work;

/// The states that the shortest of the searches may visit.
const SHORTEST: usize = 500;
/// A search is asked for its size after this much work.
const SLICE: Work = 100_000;

pub(crate) struct Restarts<F, Search> {
    /// Makes a search, given whether it looks ahead, and its seed.
    make: F,
    random: Rng,
    search: Search,
    /// The number of that search, from 1, and the work of those before it.
    round: u64,
    earlier_work: Work,
}

impl<F: Fn(bool, u64) -> Search, Search> Restarts<F, Search> {
    pub(crate) fn new(seed: u64, make: F) -> Self {
        let search = make(true, seed);
        Self { make, random: Rng::with_seed(seed), search, round: 1, earlier_work: 0 }
    }
}

impl<'a, F, S: SearchSpace, H: RelaxedPlanning<S::State>> Resumable
    for Restarts<F, LazyGreedy<'a, S, H>>
where
    F: Fn(bool, u64) -> LazyGreedy<'a, S, H>,
{
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        while self.earlier_work + self.search.work() < until {
            if self.search.states() > SHORTEST * luby(self.round) as usize {
                self.earlier_work += self.search.work();
                self.round += 1;
                let looks_ahead = self.random.bool();
                self.search = (self.make)(looks_ahead, self.random.u64(1..));
            }
            if let Some(finding) = self.search.advance(self.search.work() + SLICE)? {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }
}
