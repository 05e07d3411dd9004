//! Tests an outside solver's UNSAT, which unlike a model cannot be replayed, against our own engines.
//!
//! The check has a time of its own. If that passes with nothing found, the answer is unknown, unless
//! the user trusts the solver; it then says that it rests on the solver alone. If one of the user's
//! limits ends the check first, the answer is unknown anyway: the check might have caught a false no.

use std::time::Duration;

use pegplan_base::Outcome;
use pegplan_base::limits::{Budget, Stop};

use super::{Answer, Plan};

const CHECK_TIME: Duration = Duration::from_secs(5);

/// The sentence for an answer that rests on an outside solver alone.
pub const UNCONFIRMED: &str =
    "This rests on the outside solver's word alone: the planner's own search could not confirm it.";

/// Our own engine has found what the solver denied.
#[derive(Debug, thiserror::Error)]
#[error("said unsatisfiable, but the planner's own search finds a plan")]
pub struct Contradiction;

/// Tests the claim that nothing more is to be found. The inner result says whether the claim is
/// confirmed, or which of the user's limits left it unchecked.
pub fn confirm_denial(
    finds_more: impl FnOnce(&Budget) -> Result<bool, Stop>,
    budget: &Budget,
) -> Result<Result<bool, Stop>, Contradiction> {
    match finds_more(&budget.for_at_most(CHECK_TIME)) {
        Ok(true) => Err(Contradiction),
        Ok(false) => Ok(Ok(true)),
        Err(Stop::Time | Stop::Incomplete) => Ok(budget.check().map(|()| false)),
        Err(stop) => Ok(Err(stop)),
    }
}

impl Answer {
    /// Tests what this answer denies: that there is any plan, or a better one. `can_beat` searches
    /// for a plan that is better than the one given, or for any if none is.
    #[doc(hidden)]
    pub fn cross_checked(
        self,
        can_beat: impl FnOnce(Option<&Plan>, &Budget) -> Result<bool, Stop>,
        budget: &Budget,
    ) -> Result<Self, Contradiction> {
        let plan = match &self.outcome {
            Outcome::Solved(plan) if plan.is_best => Some(plan),
            Outcome::Impossible(_) => None,
            _ => return Ok(self),
        };
        Ok(match confirm_denial(|budget| can_beat(plan, budget), budget)? {
            Ok(is_confirmed) => Self { is_unconfirmed: !is_confirmed, ..self },
            Err(stop) => self.undecided(stop),
        })
    }

    /// Withdraws what rests on an outside solver alone, unless that `is_trusted`.
    #[doc(hidden)]
    pub fn confirmed_unless(self, is_trusted: bool) -> Self {
        if self.is_unconfirmed && !is_trusted { self.undecided(Stop::Unconfirmed) } else { self }
    }

    fn undecided(self, stop: Stop) -> Self {
        let best = self.outcome.plan().map(|plan| Plan { is_best: false, ..plan.clone() });
        Self { outcome: Outcome::Unknown { stop, best }, is_unconfirmed: false, ..self }
    }
}
