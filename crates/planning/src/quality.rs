//! What is asked of a plan, beyond reaching the goal.

use crate::{ActionId, Plan};

/// No more plans than this can be asked for at once.
pub const MOST_PLANS: usize = 10_000;

/// What is asked of a plan, where a cost is a `C`, a caller gives a plan as an `S`, and a plan that
/// is found is a `P`. The default asks for any one plan, at once.
#[must_use]
pub struct QualityOf<'a, C, S, P> {
    #[doc(hidden)]
    pub improves: bool,
    #[doc(hidden)]
    pub max_cost: Option<C>,
    #[doc(hidden)]
    pub first_plan: Option<S>,
    #[doc(hidden)]
    pub plans: Option<usize>,
    #[doc(hidden)]
    pub on_plan: Option<&'a dyn Fn(&P)>,
    /// Writes a cost in a report of progress, if not as the number that it is.
    #[doc(hidden)]
    pub show_cost: Option<&'a (dyn Fn(C) -> String + Sync)>,
}

/// What is asked of a plan, for [`Task::solve_for`](crate::Task::solve_for).
pub type Quality<'a> = QualityOf<'a, u64, &'a [ActionId], Plan>;

impl<C, S, P> Default for QualityOf<'_, C, S, P> {
    fn default() -> Self {
        let (max_cost, first_plan, plans, on_plan, show_cost) = Default::default();
        Self { improves: false, max_cost, first_plan, plans, on_plan, show_cost }
    }
}

impl<'a, C, S, P> QualityOf<'a, C, S, P> {
    /// Goes on to cheaper plans, until one is proved cheapest or a limit is reached. The answer is
    /// then solved all the same, unless it was cancelled. Set a timeout.
    pub fn improve(self, improves: bool) -> Self {
        Self { improves, ..self }
    }

    /// Takes only plans that cost at most this. The answer is impossible if there is none.
    pub fn max_cost(self, cost: C) -> Self {
        Self { max_cost: Some(cost), ..self }
    }

    /// Starts from this plan, which must be valid, and not from one of the planner's own.
    pub fn start_from(self, plan: S) -> Self {
        Self { first_plan: Some(plan), ..self }
    }

    /// Lists up to `count` plans, from 1 to 10,000. None visits a state twice, and none is a
    /// reordering of another. Where the least cost is asked for, they are the cheapest there are.
    pub fn plans(self, count: usize) -> Self {
        Self { plans: Some(count), ..self }
    }

    #[doc(hidden)]
    pub fn check_count(&self) -> Result<(), String> {
        match self.plans {
            Some(count) if !(1..=MOST_PLANS).contains(&count) => {
                Err(format!("the number of plans must be from 1 to {MOST_PLANS}, not {count}"))
            }
            _ => Ok(()),
        }
    }

    /// The same wishes, with these in place of the parts whose types change.
    #[doc(hidden)]
    pub fn in_other_terms<'b, D, T, Q>(
        &self,
        max_cost: Option<D>,
        first_plan: Option<T>,
        on_plan: Option<&'b dyn Fn(&Q)>,
    ) -> QualityOf<'b, D, T, Q> {
        let Self { improves, plans, .. } = *self;
        QualityOf { improves, max_cost, first_plan, plans, on_plan, show_cost: None }
    }

    /// Calls `watcher` with the first plan and with each cheaper one, on the calling thread.
    pub fn on_plan(self, watcher: &'a dyn Fn(&P)) -> Self {
        Self { on_plan: Some(watcher), ..self }
    }
}
