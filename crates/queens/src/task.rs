//! Queens as a planning task, which gives it every encoding, solver and export.
//!
//! A fact says that a queen stands on a square, and an action puts one there. Only the squares that
//! the given queens leave open appear. Queens may be placed in any order, so one `chained` or
//! `parallel` step holds a whole placement, and the formula is then the classic one.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::lists::Lists;
use pegplan_base::outcome::Ending;
use pegplan_base::{Error, Outcome, SolverError};
use pegplan_planning as planning;
use pegplan_planning::{
    ActionId, CnfFile, Domain, FactId, Goal, Instance, Knowledge, Plan, SatOptions, Task, Trusted,
};
use serde_json::{Map, Value};

use super::answer::Attempt;
use super::json::{self, ProblemRecord};
use super::remainder::Remainder;
use super::{Answer, Engine, Options, Placement, Problem, Reason, Square};

impl Instance for Problem {
    fn to_json(&self) -> String {
        planning::tagged(Self::NAME, ProblemRecord::new(self))
    }

    fn task(&self, budget: &Budget) -> Result<Task, Stop> {
        if self.given_fault().is_some() {
            return Ok(hopeless());
        }
        let (remainder, squares) = (Remainder::new(self, budget)?, open_squares(self, budget)?);
        let empty = |lines: &[u32]| lines.iter().map(|&line| (line, Vec::new())).collect();
        let [mut rows, mut columns]: [BTreeMap<u32, Vec<FactId>>; 2] =
            [empty(&remainder.rows), empty(&remainder.columns)];
        let mut diagonals = BTreeMap::<usize, Vec<FactId>>::new();
        let mut builder = Task::builder(Problem::NAME);
        for square @ Square { row, column } in squares {
            let queen = builder.fact(format_args!("queen-{row}-{column}"), false);
            if queen.index().is_multiple_of(4096) {
                budget.check()?;
            }
            builder.action(format_args!("place-{row}-{column}")).needs([!queen]).adds([queen]);
            rows.entry(row).or_default().push(queen);
            columns.entry(column).or_default().push(queen);
            for diagonal in square.diagonals(self.n) {
                diagonals.entry(diagonal).or_default().push(queen);
            }
        }
        // That each column gets a queen follows from the rows, but only by the pigeonhole
        // principle, which a solver cannot find for itself.
        let filled: Lists<FactId> = rows.into_values().chain(columns.into_values()).collect();
        let crossing = diagonals.values().map(Vec::as_slice).filter(|facts| facts.len() > 1);
        filled.iter().chain(crossing).for_each(|line| builder.constrain(line.iter().copied()));
        let mut task = builder.build().expect("no queen is ever taken away");
        task.set_goal(Goal::OneOfEach(filled));
        *task.knowledge_mut() = Knowledge {
            least_actions: remainder.len(),
            most_actions: Some(remainder.len()),
            order_is_irrelevant: true,
            ..Knowledge::default()
        };
        budget.check().map(|()| task)
    }

    fn can_beat(&self, plan: Option<&Plan>, budget: &Budget) -> Result<bool, Stop> {
        if plan.is_some() {
            return Ok(false);
        }
        let own = self.attempt(&Options::default(), budget).or(Err(Stop::Incomplete))?.outcome;
        own.stop().map_or(Ok(own.plan().is_some()), Err)
    }
}

impl Domain for Problem {
    const NAME: &str = "queens";
    type Engine = Engine;
    type Answer = Answer;

    fn from_json(keys: Map<String, Value>) -> Result<Self, String> {
        json::read(keys).map_err(|error| error.to_string())
    }

    fn answer(&self, options: &Options) -> Result<Answer, Error> {
        self.solve(options)
    }

    fn decoded(
        &self,
        found: planning::Answer,
        _: &CnfFile,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        Answer::new(self, attempt(self, found, budget), budget.elapsed())
    }

    fn ending(answer: &Answer) -> Ending {
        match *answer.outcome() {
            super::Outcome::Solved(_) => Outcome::Solved(()),
            super::Outcome::Impossible(_) => Outcome::Impossible(()),
            super::Outcome::Unknown(stop) => stop.into(),
        }
    }
}

/// The task of given queens that break a rule: no action can mend that.
fn hopeless() -> Task {
    let mut builder = Task::builder(Problem::NAME);
    let legal = builder.fact("given-queens-are-legal", false);
    builder.goal([legal]);
    let mut task = builder.build().expect("the fact is the task's own");
    task.knowledge_mut().most_actions = Some(0);
    task
}

/// The square of each of the task's facts and actions.
fn open_squares(problem: &Problem, budget: &Budget) -> Result<Vec<Square>, Stop> {
    let fits = |squares: u64| Task::fits(squares, squares, 8 * squares, budget);
    if problem.is_plain() {
        fits(u64::from(problem.n).pow(2))?;
    }
    let mut squares = Vec::new();
    Remainder::new(problem, budget)?.for_each_open_square(budget, |square| {
        squares.push(square);
        fits(squares.len() as u64)
    })?;
    Ok(squares)
}

fn placement(problem: &Problem, squares: &[Square], actions: &[ActionId]) -> Placement {
    problem.completed_by(actions.iter().map(|action| squares[action.index()]))
}

/// The planner's answer in terms of queens.
fn attempt(problem: &Problem, found: planning::Answer, budget: &Budget) -> Attempt {
    let outcome = match found.outcome {
        Outcome::Solved(plan) => open_squares(problem, budget).map_or_else(Outcome::from, |all| {
            Outcome::Solved(placement(problem, &all, &plan.actions))
        }),
        Outcome::Impossible(_) => Outcome::Impossible(match problem.given_fault() {
            Some(fault) => Reason::Given(fault),
            None if found.is_unconfirmed => Reason::UnconfirmedUnsat,
            None => Reason::Unsat,
        }),
        Outcome::Unknown { stop, .. } => stop.into(),
    };
    Attempt { outcome, engine: Engine::Sat, tries: None, formula: found.statistics.formula_size() }
}

pub(super) fn solve(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Attempt, SolverError> {
    Ok(attempt(problem, problem.plan_by_sat(options, budget)?, budget))
}

/// Lists the placements on one solver, blocking each with a clause as it is found.
pub(super) fn for_each(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
    mut visit: impl FnMut(Placement) -> ControlFlow<()>,
) -> Result<Result<(), Stop>, SolverError> {
    match open_squares(problem, budget).and_then(|squares| Ok((squares, problem.task(budget)?))) {
        Ok((squares, task)) => {
            planning::for_each_final_state(&task, options, budget, |actions, _| {
                visit(placement(problem, &squares, actions))
            })
        }
        Err(stop) => Ok(Err(stop)),
    }
}
