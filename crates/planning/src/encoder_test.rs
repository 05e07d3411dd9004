//! Tries a user's encoder on small random tasks against breadth-first search.
//!
//! Every model that is found must be a plan, and a horizon that holds a plan must have a model. An
//! encoder may lose some plans, as symmetry breaking does. The first task on which it fails is
//! shrunk until no part of it can go.

mod sketch;

use std::collections::{HashSet, VecDeque};
use std::fmt;

use fastrand::Rng;
use itertools::Itertools;
use pegplan_base::limits::{Budget, PLAN_TIMEOUT};
use pegplan_base::text::counted;
use pegplan_base::{Error, SolverError};
use pegplan_sat::{Formula, Halt, Lit, Solver, SolverKind};
use serde::Serialize;
use sketch::Sketch;

use crate::cnf::{ActionNames, Printed};
use crate::{ActionId, Encoder, Printer, Recipe, State, Task};

/// The models of one formula that are replayed.
const MOST_MODELS: usize = 300;
/// The horizon at which a task with no plan is tried.
const USUAL_HORIZON: usize = 3;

pub struct EncoderTest<'a> {
    pub printer: &'a Printer,
    pub recipe: &'a Recipe,
    pub tasks: usize,
    /// Only tasks whose actions and goal are plain lists of conditions.
    pub is_strips: bool,
    pub seed: u64,
}

/// It prints as a few sentences, and serializes as the JSON answer.
#[derive(Serialize)]
pub struct TestReport {
    pub passed: bool,
    /// Those that were tried, a failed one included.
    tasks: usize,
    #[serde(flatten)]
    failure: Option<Failure>,
}

#[derive(Serialize)]
struct Failure {
    fault: &'static str,
    horizon: usize,
    plan: Vec<String>,
    message: String,
    task: serde_json::Value,
    #[serde(skip)]
    in_words: String,
}

impl EncoderTest<'_> {
    pub fn run(&self, budget: &Budget) -> Result<TestReport, Error> {
        let mut random = Rng::with_seed(self.seed);
        for done in 0..self.tasks {
            budget.progress("tasks", done as u64, self.tasks as u64);
            // A fault is easiest to read on a small and plain task, so those come first.
            let is_rich = !self.is_strips && 2 * done >= self.tasks;
            let sketch = Sketch::random(&mut random, (2 + done / 3).min(12), is_rich);
            let shortest = shortest_plan(&sketch.task()).map(|plan| plan.len());
            for horizon in shortest.map_or(USUAL_HORIZON..=USUAL_HORIZON, |it| it..=it + 1) {
                let found = self.fault(&sketch, horizon, budget).map_err(|halt| match halt {
                    Halt::Stopped(stop) => Error::Stopped(stop),
                    Halt::Failed(error) => {
                        let message = format!("{error}\nThe task was:\n{}", sketch.in_words());
                        SolverError::new(message, None).into()
                    }
                })?;
                if let Some(found) = found {
                    let failure = Some(self.shrunk(sketch, found, budget));
                    return Ok(TestReport { passed: false, tasks: done + 1, failure });
                }
            }
        }
        Ok(TestReport { passed: true, tasks: self.tasks, failure: None })
    }

    /// A limit leaves the smallest failure so far.
    fn shrunk(&self, mut sketch: Sketch, mut failure: Failure, budget: &Budget) -> Failure {
        // After a success it goes on from the same place, and ends after a round with none.
        let (mut place, mut misses) = (0, 0);
        loop {
            let shorter = failure.horizon.checked_sub(1).map(|less| (sketch.clone(), less));
            let smaller = sketch.smaller().into_iter().map(|smaller| (smaller, failure.horizon));
            let mut candidates = shorter.into_iter().chain(smaller).collect_vec();
            if misses >= candidates.len() {
                return failure;
            }
            place %= candidates.len();
            let (candidate, horizon) = candidates.swap_remove(place);
            match self.fault(&candidate, horizon, budget) {
                Ok(Some(found)) => (sketch, failure, misses) = (candidate, found, 0),
                Ok(None) | Err(Halt::Failed(_)) => (place, misses) = (place + 1, misses + 1),
                Err(Halt::Stopped(_)) => return failure,
            }
        }
    }

    fn fault(
        &self,
        sketch: &Sketch,
        horizon: usize,
        budget: &Budget,
    ) -> Result<Option<Failure>, Halt> {
        // The test as a whole may have no timeout, but an encoder that hangs must not hang it.
        let (task, budget) = (&sketch.task(), &budget.for_at_most(PLAN_TIMEOUT));
        let mut encoder = Encoder::new(Formula::with_notes(), task, self.recipe, None, budget)?;
        encoder.extend_to(horizon)?;
        let names = ActionNames::of(task);
        let mut printed = Printed::ask(self.printer, &encoder, &task.goal, &names, budget)?;
        let failure = |fault, plan: Vec<ActionId>, message| Failure {
            fault,
            horizon,
            plan: plan.into_iter().map(|action| task.action_name(action).into()).collect(),
            message,
            task: serde_json::from_str(&task.to_json()).expect("it is JSON"),
            in_words: sketch.in_words(),
        };
        let mut solver = Solver::new(&SolverKind::Batsat, None, None, budget);
        for found in 0..MOST_MODELS {
            let Some(model) = solver.solve(&printed.formula, Lit::TRUE)? else {
                let lost = shortest_plan(task).filter(|plan| found == 0 && plan.len() <= horizon);
                let why = "the formula is unsatisfiable, but a step must be able to hold any one \
                           action, or none";
                return Ok(lost.map(|plan| failure("lost-plan", plan, why.into())));
            };
            let plan = printed.decode(&model, &names);
            if let Err(fault) = task.validate(&plan) {
                return Ok(Some(failure("false-plan", plan, format!("{fault}{}", printed.hint))));
            }
            printed.formula.add(printed.actions.iter().map(|&(lit, ..)| lit.is(!model.holds(lit))));
        }
        Ok(None)
    }
}

/// Each state that can be reached with a shortest way to it, nearest first.
fn reachable(task: &Task) -> Vec<(State, Vec<ActionId>)> {
    let (mut reached, mut seen) = (Vec::new(), HashSet::new());
    let mut queue = VecDeque::from([Vec::new()]);
    while let Some(plan) = queue.pop_front() {
        if let Some(state) = task.play(&plan).ok().filter(|state| seen.insert(state.clone())) {
            queue.extend(task.actions().map(|action| [&plan[..], &[action.id]].concat()));
            reached.push((state, plan));
        }
    }
    reached
}

fn shortest_plan(task: &Task) -> Option<Vec<ActionId>> {
    reachable(task).into_iter().find(|(state, _)| task.goal.holds(state)).map(|(_, plan)| plan)
}

impl fmt::Display for TestReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Failure { fault, horizon, plan, message, in_words, .. }) = &self.failure else {
            let tasks = counted(self.tasks as u64, "random task");
            return writeln!(f, "Passed: no false plan and no lost one on {tasks}.");
        };
        let does = if *fault == "lost-plan" { "loses a true" } else { "admits a false" };
        let plan = if plan.is_empty() { "no action at all".into() } else { plan.join(", ") };
        writeln!(f, "Failed: at horizon {horizon}, the encoder {does} plan of this task.\n")?;
        writeln!(f, "{in_words}\n\nThe plan: {plan}.\nThe fault: {message}.")
    }
}
