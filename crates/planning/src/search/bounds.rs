//! What is known of the cost of a plan.

use std::sync::Arc;

use pegplan_base::limits::Stop;

use crate::task::ActionId;
use crate::work::Work;

/// A method that finds cheaper plans, or proves a lower bound, and can be put aside.
pub(crate) trait Tightening {
    /// Goes on until `bounds` are settled, or it has done `until` work in all. It may overshoot.
    fn tighten(&mut self, bounds: &mut CostBounds, until: Work) -> Result<(), Stop>;
}

/// The best plan so far, a lower bound on the cost of any plan, and the costs that are wanted.
#[derive(Clone, Debug)]
pub(crate) struct CostBounds {
    /// With its cost.
    best: Option<(u64, Arc<[ActionId]>)>,
    pub(crate) lower: u64,
    /// A dearer plan is no answer, though it may be improved into one.
    most: u64,
    /// A plan of this cost need not be beaten.
    enough: u64,
    /// How far an exact search expects to be from its proof: the least of this round, and of the last.
    pub(crate) forecast: f64,
    pub(crate) rival_forecast: f64,
}

impl CostBounds {
    pub(crate) fn new(most: Option<u64>) -> Self {
        let (most, enough) = (most.unwrap_or(u64::MAX - 1), u64::MAX - 1);
        let [forecast, rival_forecast] = [f64::INFINITY; 2];
        Self { best: None, lower: 0, most, enough, forecast, rival_forecast }
    }

    pub(crate) fn aimed_at(self, enough: u64) -> Self {
        Self { enough, ..self }
    }

    pub(crate) fn upper(&self) -> u64 {
        self.best.as_ref().map_or(u64::MAX, |best| best.0)
    }

    /// Only a plan that costs less than this would be news.
    pub(crate) fn cutoff(&self) -> u64 {
        self.upper().min(self.most.saturating_add(1))
    }

    pub(crate) fn has_answer(&self) -> bool {
        self.best.is_some() && self.upper() <= self.most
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

    /// Whether nothing is left to look for.
    pub(crate) fn are_settled(&self) -> bool {
        self.lower >= self.cutoff() || self.has_answer() && self.upper() <= self.enough
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.lower = self.lower.max(other.lower);
        self.forecast = self.forecast.min(other.forecast);
        let both = self.best.take().into_iter().chain(other.best);
        self.best = both.min_by_key(|(cost, plan)| (*cost, plan.len(), plan.clone()));
    }
}
