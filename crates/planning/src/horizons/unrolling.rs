//! One growing formula, and the solvers that are asked about its horizons.

use std::time::Duration;

use pegplan_base::limits::{Budget, Stop};
use pegplan_sat::{Counts, Guide, Halt, Lit, Solver, SolverKind, TurnEnd};
use tracing::debug;
use web_time::Instant;

use super::guide::{GoalGuide, Subgoals};
use crate::answer::HorizonFigures;
use crate::encode::Encoder;
use crate::task::{ActionId, Goal, State, Task};
use crate::{InvalidPlan, SatOptions, Statistics};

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
        let encoder = Encoder::new(task, &options.recipe, budget)?;
        let is_guided = options.solver == SolverKind::Guided && encoder.is_layered();
        Ok(Self {
            task,
            options,
            budget,
            encoder,
            counts: solver.counts(),
            horizons: Vec::new(),
            solver,
            subgoals: is_guided.then(|| Subgoals::new(task)),
            encoding: started.elapsed(),
            solving: Duration::ZERO,
            ticks: 0,
        })
    }

    pub(super) fn statistics(&self) -> Statistics {
        Statistics {
            horizon: self.encoder.horizon(),
            variables: self.encoder.formula.variables(),
            clauses: self.encoder.formula.clause_count(),
            encoding: self.encoding,
            solving: self.solving,
            counts: self.counts,
            horizons: self.horizons.clone(),
        }
    }

    /// Grows the formula to `horizon`, which must not shrink, and states `goal` there.
    pub(super) fn open(&mut self, horizon: usize, goal: &Goal) -> Result<Inquiry, Stop> {
        self.budget.progress("horizon", horizon as u64, 0);
        let started = Instant::now();
        let reached = self.encoder.extend_to(horizon).and_then(|()| self.encoder.goal_lit(goal));
        self.encoding += started.elapsed();
        let (reached, place) = (reached?, self.horizons.len());
        let formula = &self.encoder.formula;
        let (variables, clauses) = (formula.variables(), formula.clause_count());
        self.horizons.push(HorizonFigures { horizon, variables, clauses, ..Default::default() });
        Ok(Inquiry { horizon, reached, place, variables: 0, solver: None })
    }

    /// Ends an inquiry. Its goal is never asked for again, so the solver may drop its clauses.
    pub(super) fn close(&mut self, inquiry: Inquiry, satisfiable: bool) {
        let (horizon, seconds) = (inquiry.horizon, self.solving.as_secs_f64());
        debug!(horizon, satisfiable, seconds);
        self.horizons[inquiry.place].is_satisfiable = Some(satisfiable);
        self.encoder.formula.add([!inquiry.reached]);
    }

    /// Works on an inquiry about `goal` for about so many conflicts, or else until it is answered.
    pub(super) fn take_turn(
        &mut self,
        inquiry: &mut Inquiry,
        goal: &Goal,
        conflicts: Option<u64>,
    ) -> Result<TurnEnd<PlanAndEnd>, Halt> {
        let SatOptions { recipe, solver: kind, shuffle, effort, .. } = self.options;
        if inquiry.horizon == self.encoder.horizon() {
            // All of the formula is this inquiry's until a longer one is opened.
            inquiry.variables = self.encoder.formula.variables();
        }
        let effort = effort.map(|effort| effort.saturating_sub(self.counts.conflicts.unwrap_or(0)));
        if effort == Some(0) {
            return Err(Stop::Incomplete.into());
        }
        let fresh = || Solver::new(kind, *shuffle, effort, self.budget).for_one_question();
        let solver = match recipe.incremental {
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
        let formula = &self.encoder.formula;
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
                TurnEnd::Found(self.replayed(self.encoder.decode(&model, inquiry.horizon), goal)?)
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

    fn replayed(&self, plan: Vec<ActionId>, goal: &Goal) -> Result<PlanAndEnd, Halt> {
        let fault = match self.task.play(&plan) {
            Ok(state) if goal.holds(&state) => return Ok((plan, state)),
            Ok(_) => InvalidPlan::misses_goal(),
            Err(fault) => fault,
        };
        let lie = format!("gave a model that is no plan: {fault}");
        Err(Halt::Failed(self.options.solver.lied(lie)))
    }
}
