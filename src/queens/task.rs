//! Queens as a planning task, which gives it every encoding, solver and export.
//!
//! A fact says that a queen stands on a square, and an action puts one there. Only the squares that
//! the given queens leave open appear. Queens may be placed in any order, so one `chained` or
//! `parallel` step holds a whole placement, and the formula is then the classic one.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use super::answer::Attempt;
use super::remainder::Remainder;
use super::{Answer, Engine, Error, Outcome, Placement, Problem, Reason, Square};
use crate::limits::{Budget, Stop};
use crate::planning::{self, Action, Goal, Knowledge, SatOptions, Task, Verdict};

/// A task, and the square of each of its facts and actions.
struct QueensTask<'a> {
    problem: &'a Problem,
    squares: Vec<Square>,
    task: Task,
}

impl<'a> QueensTask<'a> {
    fn new(problem: &'a Problem, budget: &Budget) -> Result<Self, Stop> {
        if problem.given_fault().is_some() {
            return Ok(Self { problem, squares: Vec::new(), task: hopeless() });
        }
        let remainder = Remainder::new(problem, budget)?;
        let fits = |squares: u64| Task::fits(squares, squares, 8 * squares, budget);
        if problem.is_plain() {
            fits(u64::from(problem.n).pow(2))?;
        }
        let mut squares = Vec::new();
        remainder.for_each_open_square(budget, |square| {
            squares.push(square);
            fits(squares.len() as u64)
        })?;

        let empty = |lines: &[u32]| lines.iter().map(|&line| (line, Vec::new())).collect();
        let [mut rows, mut columns]: [BTreeMap<u32, Vec<usize>>; 2] =
            [empty(&remainder.rows), empty(&remainder.columns)];
        let mut diagonals = BTreeMap::<usize, Vec<usize>>::new();
        let mut task = Task { name: "queens".into(), ..Task::default() };
        for (fact, square @ &Square { row, column }) in squares.iter().enumerate() {
            if fact % 4096 == 0 {
                budget.check()?;
            }
            rows.entry(row).or_default().push(fact);
            columns.entry(column).or_default().push(fact);
            for diagonal in square.diagonals(problem.n) {
                diagonals.entry(diagonal).or_default().push(fact);
            }
            task.facts.push(format!("queen-{row}-{column}"));
            task.actions.push(Action {
                name: format!("place-{row}-{column}"),
                preconditions: vec![(fact, false)],
                effects: vec![(fact, true)],
            });
        }
        // That each column gets a queen follows from the rows, but only by the pigeonhole
        // principle, which a solver cannot find for itself.
        let filled: Vec<_> = rows.into_values().chain(columns.into_values()).collect();
        let crossing = diagonals.into_values().filter(|facts| facts.len() > 1);
        task.start = vec![false; squares.len()];
        task.exclusive = filled.iter().cloned().chain(crossing).collect();
        task.goal = Goal::OneOfEach(filled);
        task.knowledge = Knowledge {
            least_actions: remainder.len(),
            most_actions: Some(remainder.len()),
            order_is_irrelevant: true,
            ..Knowledge::default()
        };
        Ok(Self { problem, squares, task })
    }

    fn outcome(&self, verdict: Verdict) -> Outcome {
        match verdict {
            Verdict::Solved { plan, .. } => Outcome::Solved(self.placement(&plan)),
            Verdict::Impossible => {
                Outcome::Impossible(self.problem.given_fault().map_or(Reason::Unsat, Reason::Given))
            }
            Verdict::Unknown { stop, .. } => Outcome::Unknown(stop),
        }
    }

    fn placement(&self, plan: &[usize]) -> Placement {
        self.problem.completed_by(plan.iter().map(|&action| self.squares[action]))
    }
}

/// The task of given queens that break a rule: no action can mend that.
fn hopeless() -> Task {
    Task {
        name: "queens".into(),
        facts: vec!["given-queens-are-legal".into()],
        start: vec![false],
        goal: Goal::All(vec![(0, true)]),
        knowledge: Knowledge { most_actions: Some(0), ..Knowledge::default() },
        ..Task::default()
    }
}

fn by_sat(outcome: Outcome) -> Attempt {
    Attempt { outcome, engine: Engine::Sat, tries: None }
}

pub(crate) fn task(problem: &Problem, budget: &Budget) -> Result<Task, Stop> {
    QueensTask::new(problem, budget).map(|queens| queens.task)
}

/// The checked answer that a `verdict` on the problem's [`task`] amounts to.
pub(crate) fn answer(
    problem: &Problem,
    verdict: Verdict,
    elapsed: Duration,
    budget: &Budget,
) -> Result<Answer, Error> {
    let queens = QueensTask::new(problem, budget);
    let outcome = queens.map_or_else(Outcome::Unknown, |queens| queens.outcome(verdict));
    Answer::new(problem, by_sat(outcome), elapsed)
}

pub(super) fn solve(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Attempt, Error> {
    Ok(by_sat(match QueensTask::new(problem, budget) {
        Ok(queens) => queens.outcome(planning::find_plan(&queens.task, options, budget)?.verdict),
        Err(stop) => Outcome::Unknown(stop),
    }))
}

/// Lists the placements on one solver, blocking each with a clause as it is found.
pub(super) fn for_each(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
    mut visit: impl FnMut(Placement) -> ControlFlow<()>,
) -> Result<Result<(), Stop>, Error> {
    let queens = match QueensTask::new(problem, budget) {
        Ok(queens) => queens,
        Err(stop) => return Ok(Err(stop)),
    };
    let visit = |plan: &Vec<usize>, _: &[bool]| visit(queens.placement(plan));
    Ok(planning::for_each_final_state(&queens.task, options, budget, visit)?)
}
