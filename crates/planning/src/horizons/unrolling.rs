//! One growing formula, and the solvers that are asked about its horizons.

use std::time::Duration;

use pegplan_base::limits::{Budget, Stop};
use pegplan_sat::{Counts, Formula, Guide, Halt, Lit, Solver, SolverKind, TurnEnd};
use tracing::debug;
use web_time::Instant;

use super::guide::{GoalGuide, Subgoals};
use crate::answer::HorizonFigures;
use crate::cnf::{ActionNames, Printed};
use crate::encode::Encoder;
use crate::task::{ActionId, Goal, State, Task};
use crate::{SatOptions, Statistics, UserEncoder};

/// A plan, and the state in which it ends.
pub(super) type PlanAndEnd = (Vec<ActionId>, State);

/// The question whether a goal can be reached within a horizon.
pub(super) struct Inquiry {
    pub(super) horizon: usize,
    pub(super) reached: Lit,
    /// The variables of the formula up to that goal.
    variables: usize,
    /// Its own solver, where solving is not incremental.
    solver: Option<Solver>,
    /// Its own formula, where the user's encoder prints them.
    printed: Option<Printed>,
    /// Its place among the figures of the horizons.
    place: usize,
}

pub(super) struct Unrolling<'a> {
    task: &'a Task,
    options: &'a SatOptions,
    budget: &'a Budget,
    pub(super) encoder: Encoder<'a>,
    solver: Solver,
    subgoals: Option<Subgoals<'a>>,
    /// Only for printed formulas.
    names: Option<ActionNames<'a>>,
    encoding: Duration,
    solving: Duration,
    counts: Counts,
    horizons: Vec<HorizonFigures>,
    /// The solvers' own count of their work, if they keep one.
    pub(super) ticks: u64,
}

impl<'a> Unrolling<'a> {
    pub(super) fn new(
        task: &'a Task,
        options: &'a SatOptions,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let started = Instant::now();
        let solver = Solver::new(&options.solver, options.shuffle, options.effort, budget);
        let (formula, foreign, names) = match &options.encoder {
            None => (Formula::default(), None, None),
            Some(UserEncoder::Steps(steps)) => (Formula::default(), Some(steps.clone()), None),
            Some(UserEncoder::Printer(_)) => {
                (Formula::with_notes(), None, Some(ActionNames::of(task)))
            }
        };
        let encoder = Encoder::new(formula, task, &options.recipe, foreign, budget)?;
        let is_guided =
            options.solver == SolverKind::Guided && encoder.is_layered() && names.is_none();
        Ok(Self {
            task,
            options,
            budget,
            encoder,
            counts: solver.counts(),
            horizons: Vec::new(),
            solver,
            subgoals: is_guided.then(|| Subgoals::new(task)),
            names,
            encoding: started.elapsed(),
            solving: Duration::ZERO,
            ticks: 0,
        })
    }

    pub(super) fn statistics(&self) -> Statistics {
        let Encoder { formula, .. } = &self.encoder;
        let (horizon, variables, clauses) = match (&self.names, self.horizons.last()) {
            (None, _) => (self.encoder.horizon(), formula.variables(), formula.clause_count()),
            (_, Some(printed)) => (printed.horizon, printed.variables, printed.clauses),
            (_, None) => (0, 0, 0),
        };
        Statistics {
            horizon,
            variables,
            clauses,
            encoding: self.encoding,
            solving: self.solving,
            counts: self.counts,
            horizons: self.horizons.clone(),
        }
    }

    /// Grows the formula to `horizon`, which must not shrink, and states `goal` there.
    pub(super) fn open(&mut self, horizon: usize, goal: &Goal) -> Result<Inquiry, Halt> {
        self.budget.progress("horizon", horizon as u64, 0);
        let started = Instant::now();
        let stated = self.state(horizon, goal);
        self.encoding += started.elapsed();
        let ((reached, printed), place) = (stated?, self.horizons.len());
        let formula = printed.as_ref().map_or(&self.encoder.formula, |printed| &printed.formula);
        let (variables, clauses) = (formula.variables(), formula.clause_count());
        let is_incremental = self.options.recipe.incremental && self.options.solver.is_built_in();
        let checksum = match self.horizons.last() {
            _ if printed.is_some() => formula.checksum(0, 0),
            Some(before) => formula.checksum(before.clauses, before.checksum),
            None => formula.checksum(0, is_incremental.into()),
        };
        let figures =
            HorizonFigures { horizon, variables, clauses, checksum, ..Default::default() };
        self.horizons.push(figures);
        Ok(Inquiry { horizon, reached, place, variables, solver: None, printed })
    }

    /// The literal that asks for `goal` at `horizon`, and the formula if it is a printed one.
    fn state(&mut self, horizon: usize, goal: &Goal) -> Result<(Lit, Option<Printed>), Halt> {
        self.encoder.extend_to(horizon)?;
        let Some((printer, names)) = self.options.printer().zip(self.names.as_ref()) else {
            return Ok((self.encoder.goal_lit(goal)?, None));
        };
        Ok((Lit::TRUE, Some(Printed::ask(printer, &self.encoder, goal, names, self.budget)?)))
    }

    /// Ends an inquiry. Its goal is never asked for again, so the solver may drop its clauses.
    pub(super) fn close(&mut self, inquiry: Inquiry, satisfiable: bool) {
        let (horizon, seconds) = (inquiry.horizon, self.solving.as_secs_f64());
        debug!(horizon, satisfiable, seconds);
        self.horizons[inquiry.place].is_satisfiable = Some(satisfiable);
        if inquiry.printed.is_none() {
            self.encoder.formula.add([!inquiry.reached]);
        }
    }

    /// Works on an inquiry about `goal` for about so many conflicts, or else until it is answered.
    pub(super) fn take_turn(
        &mut self,
        inquiry: &mut Inquiry,
        goal: &Goal,
        conflicts: Option<u64>,
    ) -> Result<TurnEnd<PlanAndEnd>, Halt> {
        let SatOptions { recipe, solver: kind, shuffle, effort, .. } = self.options;
        let printed = inquiry.printed.as_ref();
        let formula = printed.map_or(&self.encoder.formula, |printed| &printed.formula);
        if inquiry.horizon == self.encoder.horizon() {
            // All of the formula is this inquiry's until a longer one is opened.
            inquiry.variables = formula.variables();
        }
        let effort = effort.map(|effort| effort.saturating_sub(self.counts.conflicts.unwrap_or(0)));
        if effort == Some(0) {
            return Err(Stop::Incomplete.into());
        }
        let fresh = || Solver::new(kind, *shuffle, effort, self.budget).for_one_question();
        let solver = match recipe.incremental && printed.is_none() {
            true => &mut self.solver,
            false => inquiry.solver.get_or_insert_with(fresh),
        };
        let (started, before, ticks_before) = (Instant::now(), solver.counts(), solver.ticks());
        let mut guide = match (&mut self.subgoals, goal) {
            (Some(subgoals), Goal::All(goal)) => {
                Some(GoalGuide::new(subgoals, &self.encoder, goal, inquiry.horizon))
            }
            _ => None,
        };
        let guide = guide.as_mut().map(|guide| guide as &mut dyn Guide);
        let end = solver.take_turn(formula, inquiry.variables, inquiry.reached, conflicts, guide);
        self.solving += started.elapsed();
        self.ticks += solver.ticks() - ticks_before;
        let (work, figures) = (solver.counts().since(before), &mut self.horizons[inquiry.place]);
        self.counts.add(work);
        figures.counts.add(work);
        figures.solving += started.elapsed();
        Ok(match end? {
            TurnEnd::Found(model) => {
                inquiry.solver = None;
                let (plan, hint) = match printed.zip(self.names.as_ref()) {
                    Some((printed, names)) => (printed.decode(&model, names), printed.hint),
                    None => (self.encoder.decode(&model, inquiry.horizon), ""),
                };
                let lie = |fault| format!("gave a model that is no plan: {fault}{hint}");
                let end = self.task.validate_for(&plan, goal);
                let end = end.map_err(|fault| Halt::Failed(self.options.lied(lie(fault))))?;
                TurnEnd::Found((plan, end))
            }
            TurnEnd::Refuted => TurnEnd::Refuted,
            TurnEnd::Paused => TurnEnd::Paused,
        })
    }

    /// Works on an inquiry until it is answered.
    pub(super) fn settle(
        &mut self,
        inquiry: &mut Inquiry,
        goal: &Goal,
    ) -> Result<Option<PlanAndEnd>, Halt> {
        Ok(self.take_turn(inquiry, goal, None)?.settled()?)
    }
}
