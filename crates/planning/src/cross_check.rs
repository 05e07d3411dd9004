//! Tests the UNSAT of an outside solver or of a user's encoder against our own engines. Unlike a
//! model, it cannot be replayed.
//!
//! The check has a time of its own. If that passes with nothing found, the answer is unknown, unless
//! the user trusts the solver; it then says that it rests on the solver alone. If one of the user's
//! limits ends the check first, the answer is unknown anyway: the check might have caught a false no.

use std::time::Duration;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Outcome, SolverError};

use super::{Answer, Engine, Options, Plan, SatOptions, Task, find_plan, horizons};

const CHECK_TIME: Duration = Duration::from_secs(5);
/// How long our own search may look for a plan before an encoder is first asked.
const LOOK_TIME: Duration = Duration::from_millis(300);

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

impl SatOptions {
    /// `answer`, cross-checked unless its formula and its solver are both our own.
    #[doc(hidden)]
    pub fn confirmed(
        &self,
        answer: Answer,
        can_beat: impl FnOnce(Option<&Plan>, &Budget) -> Result<bool, Stop>,
        budget: &Budget,
    ) -> Result<Answer, SolverError> {
        if self.is_built_in() {
            return Ok(answer);
        }
        let checked = answer.cross_checked(can_beat, budget).map_err(|found| self.lied(found))?;
        Ok(checked.confirmed_unless(self.accepts_unconfirmed()))
    }

    /// As [`find_plan`], for a task that may have no complete horizon. There an encoder that loses
    /// every plan would be asked for ever longer formulas, so it is held to a plan of our own.
    pub(crate) fn find_plan_or_loss(
        &self,
        task: &Task,
        budget: &Budget,
    ) -> Result<Answer, SolverError> {
        let greedy = Options::default().engine(Engine::Greedy);
        let look = |_| task.solve_within(&greedy, &budget.for_at_most(LOOK_TIME));
        let own = self.encoder.as_ref().map(look).transpose()?;
        let Some(length) = own.and_then(|own| Some(own.outcome.plan()?.actions.len())) else {
            return find_plan(task, self, budget);
        };
        let enough = horizons::in_order(task, &self.recipe).find(|&horizon| horizon >= length);
        let steps = enough.into_iter().chain(self.steps).min();
        let answer = find_plan(task, &Self { steps, ..self.clone() }, budget)?;
        let mut tried = answer.statistics.horizons.iter();
        match tried.any(|it| it.horizon >= length && it.is_satisfiable == Some(false)) {
            true => Err(self.lied(Contradiction)),
            false => Ok(answer),
        }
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
