//! Gives the work to the searches whose bounds are rising.
//!
//! The work that A* takes grows about exponentially with the bound that it proves. So each search
//! forecasts, from its own recent rise, what it would take to get some way past the best bound so
//! far. The one with the least forecast gets its whole share, and the others get less.

use crate::search::bounds::CostBounds;
use crate::work::Work;

/// Forecasts err, so a search gets at least one in so many parts of its share; and one in the
/// second number if no other has proved more.
const MOST_HANDICAP: f64 = 16.0;
const MOST_HANDICAP_IN_THE_LEAD: f64 = 4.0;
const HANDICAP_PER_DOUBLING: f64 = 2.0;
/// Forecasts are for a bound that is higher than the best by one in so many parts.
const AHEAD: u64 = 6;
/// A rise is recent if the search has since done no more than so many times the work before it.
const RECENT: Work = 8;

#[derive(Default)]
pub(super) struct Pace {
    /// Each bound that the search has proved, after the work that this took.
    bounds: Vec<(Work, u64)>,
    /// The share that it has been offered, and how much of that it was allowed.
    offered: Work,
    allowed: Work,
}

impl Pace {
    fn proved(&self) -> u64 {
        self.bounds.last().map_or(0, |last| last.1)
    }

    /// Notes that `work` was enough to prove `bound`.
    #[inline]
    pub(super) fn note(&mut self, bound: u64, work: Work) {
        if bound > self.proved() {
            self.bounds.push((work, bound));
        }
    }

    /// The logarithm of the work in all that it would take to prove `target`.
    fn forecast(&self, done: Work, target: u64) -> f64 {
        let (proved, before) = (self.proved(), &self.bounds[..self.bounds.len().saturating_sub(1)]);
        let recent = before.partition_point(|bound| bound.0 <= done / RECENT).saturating_sub(1);
        // A bound that has never risen is taken to be about to.
        let (then, bound) = before.get(recent).copied().unwrap_or((0, proved - proved / 32));
        let growth = log(done) - log(then.max(done / (RECENT * RECENT)));
        log(done)
            + growth.max(1.0) * target.saturating_sub(proved) as f64
                / (proved - bound).max(1) as f64
    }

    /// The work that the search may have done in all by the end of this turn, if its share has come
    /// to `offered` and it has `done` so much. Its forecast goes into `bounds` for the next round.
    pub(super) fn allowance(&mut self, offered: Work, done: Work, bounds: &mut CostBounds) -> Work {
        let target = bounds.cutoff().min(bounds.lower.saturating_add(bounds.lower / AHEAD + 1));
        let own = self.forecast(done, target);
        let most =
            if self.proved() < bounds.lower { MOST_HANDICAP } else { MOST_HANDICAP_IN_THE_LEAD };
        let handicap =
            (1.0 + HANDICAP_PER_DOUBLING * (own - bounds.rival_forecast)).clamp(1.0, most);
        bounds.forecast = own;
        self.allowed += (offered.saturating_sub(self.offered) as f64 / handicap).ceil() as Work;
        self.offered = offered;
        self.allowed
    }
}

/// Near enough to the logarithm to base 2, and unlike `log2` the same on every machine.
fn log(work: Work) -> f64 {
    let whole = work.max(1).ilog2();
    f64::from(whole) + work.max(1) as f64 / (1_u64 << whole) as f64 - 1.0
}
