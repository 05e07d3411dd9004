//! Turns a solver's output for a file into an answer that claims no more than has been shown.

use itertools::Itertools;
use pegplan_base::Outcome;
use pegplan_base::limits::{Budget, Stop};
use pegplan_sat::answer::{AnswerError, SolverOutput, incremental, weighted};
use pegplan_sat::dimacs::Demand;
use pegplan_sat::{Model, answer};

use super::{ActionNames, CnfFile};
use crate::cross_check::Contradiction;
use crate::{Answer, Goal, Instance, Plan, Reason, State, Task};

#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    /// The formula's file is at fault.
    #[error("{0}")]
    Formula(String),
    #[error(transparent)]
    Answer(#[from] AnswerError),
    #[error("it {0}: it is wrong, or answers another formula")]
    FalseRefutation(#[from] Contradiction),
    #[error(
        "it claims an optimum, but the planner's own search finds a better plan: it is wrong, or \
         answers another formula"
    )]
    FalseOptimum,
}

/// An answer, and why it says less than the solver may seem to.
type Decoded = Result<(Answer, Option<String>), DecodeError>;

struct Decoder<'a> {
    file: &'a CnfFile<'a>,
    instance: &'a dyn Instance,
    task: Task,
    budget: &'a Budget,
}

impl CnfFile<'_> {
    /// Checks a solver's output against the formula, and what it says against `instance`. Where the
    /// output falls short of a proof, `remark` is told why.
    pub fn decode(
        &self,
        instance: &dyn Instance,
        output: &str,
        remark: impl FnOnce(String),
        budget: &Budget,
    ) -> Result<Answer, DecodeError> {
        let decoder = match instance.task(budget) {
            Ok(task) => Decoder { file: self, instance, task, budget },
            Err(stop) => return Ok(stop.into()),
        };
        let (verdict, optimum) = match &self.demand {
            Demand::Any => (answer::read(output, &self.formula, None)?, None),
            Demand::Assuming(_) => (incremental::read(output, &self.formula)?, None),
            Demand::Cheapest(costs) => weighted::read(output, &self.formula, costs)?,
        };
        let (answer, doubt) = match (verdict, &self.demand) {
            (SolverOutput::Unknown, _) => undecided("The solver gave up.".into()),
            (SolverOutput::Satisfiable(model), Demand::Cheapest(_)) => {
                decoder.best(&model, optimum)
            }
            (SolverOutput::Satisfiable(model), _) => {
                Ok((Outcome::Solved(decoder.replay(&model)?.0).into(), None))
            }
            (SolverOutput::Unsatisfiable, Demand::Assuming(lits)) if lits.len() > 1 => {
                decoder.denial_in_turn(incremental::refuted_assumptions(output), lits.len())
            }
            (SolverOutput::Unsatisfiable, _) => decoder.denial(),
        }?;
        if let Some(doubt) = doubt {
            remark(doubt);
        }
        Ok(answer)
    }
}

fn undecided(why: String) -> Decoded {
    Ok((Stop::Incomplete.into(), Some(why)))
}

impl Decoder<'_> {
    /// Whether the file has no goal, and asks to leave few of the facts that the task counts.
    fn is_unbounded(&self) -> bool {
        matches!((&self.file.demand, &self.task.goal), (Demand::Cheapest(_), Goal::AtMost { .. }))
    }

    /// The plan of a model, and the state in which it ends.
    fn replay(&self, model: &Model) -> Result<(Plan, State), DecodeError> {
        let (file, task) = (self.file, &self.task);
        let damaged =
            |fault| DecodeError::Formula(format!("its comments do not fit its clauses: {fault}"));
        let mut last_step = usize::MAX;
        if let Demand::Assuming(lits) = &file.demand {
            // The steps after the goal's are free to undo it.
            let met =
                lits.iter().find(|&&lit| model.holds(lit)).ok_or(AnswerError::NoAssumption)?;
            let goal = file.goals.iter().find(|goal| goal.lit == *met);
            last_step = goal.ok_or_else(|| damaged("an assumption has no `c goal`".into()))?.step;
        }
        let names = ActionNames::of(task);
        let taken = file.actions.iter().filter(|it| it.step <= last_step && model.holds(it.lit));
        let named: Result<Vec<_>, _> = taken.map(|taken| names.find(taken.name)).collect();
        let actions = names.play(named.map_err(damaged)?);
        let end = if self.is_unbounded() { task.play(&actions) } else { task.validate(&actions) };
        Ok((Plan::new(task, actions, false), end.map_err(|fault| damaged(fault.to_string()))?))
    }

    fn cross_checked(&self, outcome: Outcome<Plan, Reason>) -> Result<Answer, Contradiction> {
        let can_beat = |plan: Option<&Plan>, budget: &Budget| self.instance.can_beat(plan, budget);
        Answer::from(outcome).cross_checked(can_beat, self.budget)
    }

    /// What follows from UNSAT.
    fn denial(&self) -> Decoded {
        let CnfFile { horizon, steps, intact, .. } = *self.file;
        let refuted = format!("The formula for horizon {horizon} is unsatisfiable");
        match steps.complete_horizon(&self.task) {
            _ if !intact => undecided(
                "The formula was changed after it was written, so that it is unsatisfiable proves nothing."
                    .into(),
            ),
            // To do nothing is a model.
            _ if self.is_unbounded() => Err(Contradiction.into()),
            None => undecided(format!("{refuted}, but a longer plan may exist.")),
            Some(complete) if horizon < complete => undecided(format!(
                "{refuted}, but only horizon {complete} covers every plan; raise --steps."
            )),
            Some(_) => Ok((self.cross_checked(Outcome::Impossible(Reason::Unsat { horizon }))?, None)),
        }
    }

    /// The same for an iCNF of several horizons, of which the output may not cover the last.
    fn denial_in_turn(&self, refuted: Option<usize>, horizons: usize) -> Decoded {
        match refuted {
            Some(refuted) if refuted == horizons => self.denial(),
            Some(refuted) => undecided(format!(
                "The solver refuted {refuted} horizons, and the file has {horizons}."
            )),
            None => match self.denial() {
                Ok((answer, None)) if !answer.is_unconfirmed => Ok((answer, None)),
                Ok((answer, Some(doubt))) => Ok((answer, Some(doubt))),
                _ => undecided(format!(
                    "The output has one verdict, and does not show that it is for all {horizons} horizons."
                )),
            },
        }
    }

    /// What follows from a model of a WCNF, and from the cost that the solver calls the least.
    fn best(&self, model: &Model, optimum: Option<u128>) -> Decoded {
        let (plan, end) = self.replay(model)?;
        let (cost, is_at_floor) = match &self.task.goal {
            Goal::AtMost { facts, count } => (end.count(facts) as u64, end.count(facts) <= *count),
            _ => (plan.cost, plan.cost == 0),
        };
        if is_at_floor {
            return Ok((Outcome::Solved(plan).into(), None));
        }
        if let Some(doubt) = self.doubt_of_optimum(cost, optimum) {
            // Any plan answers a goal, but only the best answers a count.
            let outcome = match self.is_unbounded() {
                true => Outcome::Unknown { stop: Stop::Incomplete, best: Some(plan) },
                false => Outcome::Solved(plan),
            };
            return Ok((outcome.into(), Some(doubt)));
        }
        let claimed = Plan { is_best: true, is_optimal: !self.is_unbounded(), ..plan };
        let checked = self.cross_checked(Outcome::Solved(claimed));
        let mut answer = checked.or(Err(DecodeError::FalseOptimum))?;
        if let Outcome::Unknown { best: Some(unchecked), .. } = &mut answer.outcome {
            unchecked.is_optimal = false;
        }
        Ok((answer, None))
    }

    /// Why it would not follow that no plan is better than one that costs so much.
    fn doubt_of_optimum(&self, cost: u64, optimum: Option<u128>) -> Option<String> {
        let (horizon, enough) = (self.file.horizon, self.horizon_of_better_plans(cost));
        let bounded = format!("No plan of horizon {horizon} is better");
        match (optimum, enough) {
            (None, _) => Some("The solver did not prove its model the best.".into()),
            (Some(optimum), _) if !self.file.intact || optimum != u128::from(cost) => Some(
                "The formula was changed after it was written, so its optimum proves nothing."
                    .into(),
            ),
            (_, None) => Some(format!("{bounded}, but a longer one may be.")),
            (_, Some(enough)) => (horizon < enough).then(|| {
                format!(
                    "{bounded}, but only horizon {enough} covers all that may be; raise --steps."
                )
            }),
        }
    }

    /// A horizon that holds a better plan than one that costs so much, if there is any.
    fn horizon_of_better_plans(&self, cost: u64) -> Option<usize> {
        let task = &self.task;
        let complete = self.file.steps.complete_horizon(task);
        if self.is_unbounded() {
            return complete;
        }
        // The complete horizon holds a shortest plan, which need not be a cheapest one.
        let costs = || task.actions().map(|action| action.cost());
        let most_actions = (cost - 1).checked_div(costs().min()?).and_then(|n| n.try_into().ok());
        complete.filter(|_| costs().all_equal()).into_iter().chain(most_actions).min()
    }
}
