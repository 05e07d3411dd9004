//! Short greedy searches, one after another, each of which breaks ties in its own way.
//!
//! One early choice can trap a greedy search among dead ends that its heuristics do not see, and
//! a fresh start is then the quickest way out. Lengths follow Luby, Sinclair and Zuckerman (1993).

use fastrand::Rng;
use pegplan_sat::Halt;

use super::Analysis;
use super::alternation::Alternation;
use super::turns::{Finding, Resumable, Work};

/// The states that the shortest of the searches may visit.
const SHORTEST: usize = 500;
/// A search is asked for its size after this much work.
const SLICE: Work = 100_000;

pub(super) struct Restarts<'a> {
    analysis: &'a Analysis<'a>,
    random: Rng,
    search: Alternation<'a>,
    /// The number of that search, from 1, and the work of those before it.
    round: usize,
    earlier_work: Work,
}

/// 1, 1, 2, 1, 1, 2, 4, ...
fn luby(mut round: usize) -> usize {
    while !(round + 1).is_power_of_two() {
        round -= (1 << round.ilog2()) - 1;
    }
    round.div_ceil(2)
}

impl<'a> Restarts<'a> {
    pub(super) fn new(analysis: &'a Analysis<'a>, seed: u64) -> Self {
        let search = Alternation::new(analysis, true, seed);
        Self { analysis, random: Rng::with_seed(seed), search, round: 1, earlier_work: 0 }
    }
}

impl Resumable for Restarts<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        while self.earlier_work + self.search.work() < until {
            if self.search.states() > SHORTEST * luby(self.round) {
                self.earlier_work += self.search.work();
                self.round += 1;
                let looks_ahead = self.random.bool();
                self.search = Alternation::new(self.analysis, looks_ahead, self.random.u64(1..));
            }
            if let Some(finding) = self.search.advance(self.search.work() + SLICE)? {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }
}
