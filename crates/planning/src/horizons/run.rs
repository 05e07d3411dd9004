//! The search for one plan by SAT, as a run that can be put aside and taken up again.

use pegplan_base::limits::{Budget, Stop};
use pegplan_sat::Halt;

use super::schedule::{Agenda, LastHorizon, Standing};
use super::unrolling::Unrolling;
use crate::search::turns::{Finding, Resumable};
use crate::work::{self, Work};
use crate::{Reason, SatOptions, Statistics, Task};

/// It pauses only between the turns of its schedule, so pauses never change what it finds. That
/// calls for the `interleaved` schedule, and for the guided solver, which counts its work.
pub(crate) struct SatRun<'a> {
    task: &'a Task,
    options: &'a SatOptions,
    budget: &'a Budget,
    /// It is made when there is first enough work to pay for it.
    unrolling: Option<Unrolling<'a>>,
    agenda: Agenda<'a>,
    last: LastHorizon,
}

impl<'a> SatRun<'a> {
    pub(crate) fn new(task: &'a Task, options: &'a SatOptions, budget: &'a Budget) -> Self {
        let last = LastHorizon::new(options.complete_horizon(task), options);
        let agenda = Agenda::new(task.goal.clone(), task.knowledge.least_actions, 0, last, options);
        Self { task, options, budget, unrolling: None, agenda, last }
    }

    /// No plan has fewer actions. A user's encoder may have lost the shorter ones.
    pub(super) fn least_actions(&self) -> usize {
        let refuted = self.agenda.refuted.filter(|_| self.options.encoder.is_none());
        refuted.map_or(0, |steps| steps + 1).max(self.task.knowledge.least_actions)
    }

    pub(super) fn statistics(&self) -> Statistics {
        self.unrolling.as_ref().map(Unrolling::statistics).unwrap_or_default()
    }

    /// What follows once all horizons up to the last are refuted.
    fn denial(&self, horizon: usize) -> Result<Option<Finding>, Halt> {
        match self.last.is_complete {
            true => Ok(Some(Finding::NoPlan(Reason::Unsat { horizon }))),
            false => Err(Stop::Incomplete.into()),
        }
    }
}

impl Resumable for SatRun<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        let preparing = work::SAT_PER_ACTION * self.task.action_count() as Work;
        let unrolling = match &mut self.unrolling {
            Some(unrolling) => unrolling,
            None if until < preparing => return Ok(None),
            empty => empty.insert(Unrolling::new(self.task, self.options, self.budget)?),
        };
        // An encoder that prints its own formula gets no credit for the recipe's arguments.
        if unrolling.encoder.refuted && self.options.printer().is_none() {
            let horizon = self.agenda.due_to_open(unrolling).unwrap_or(0);
            return self.denial(horizon);
        }
        loop {
            // A horizon is opened in one go, so it waits until it is paid for.
            let clauses = match self.agenda.due_to_open(unrolling) {
                Some(horizon) => unrolling.encoder.foresee(horizon).clauses as Work,
                None => unrolling.encoder.formula.clause_count() as Work,
            };
            let solving = preparing + work::SAT_PER_TICK * unrolling.ticks;
            if solving.saturating_add(clauses.saturating_mul(work::SAT_PER_CLAUSE)) > until {
                return Ok(None);
            }
            match self.agenda.take_turn(unrolling)? {
                Standing::Reached((plan, _)) => return Ok(Some(Finding::Plan(plan))),
                Standing::Exhausted => return self.denial(self.agenda.refuted.unwrap_or(0)),
                Standing::Open => {}
            }
        }
    }
}
