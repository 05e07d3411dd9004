//! Solitaire as a planning task: a fact for each hole, an action for each jump.

mod finishes;
mod landmarks;
mod order;
mod question;

use pegplan_base::SolverError;
use pegplan_base::limits::Budget;
use pegplan_base::lists::Lists;
use pegplan_planning as planning;
use pegplan_planning::{
    ActionId, FactId, FormulaSize, Goal, Instance, Knowledge, Plan, SatOptions, Task, Trusted,
};
pub use question::Question;

use super::{Hole, Jump, Outcome, Position, Problem, Reason};
use crate::outcome;

/// Solves `problem` through SAT, and tells the size of the last formula.
pub(super) fn solve(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
) -> Result<(Outcome, Option<FormulaSize>), SolverError> {
    let question = Question { problem: problem.clone(), pegs: None };
    let found = question.plan_by_sat(options, budget)?;
    let (size, mut outcome) = (found.statistics.formula_size(), outcome(problem, found));
    // However few steps showed it, the formula that a reader can export and check has them all.
    if let Outcome::Impossible(Reason::Unsat { horizon, .. }) = &mut outcome {
        *horizon = length(problem, 0);
    }
    Ok((outcome, size))
}

/// The planner's answer in solitaire's terms. With no goal, a plan is taken as proved best.
fn outcome(problem: &Problem, found: planning::Answer) -> Outcome {
    let unsat = |horizon| Reason::Unsat { horizon, unconfirmed: found.is_unconfirmed };
    let jumps = |plan: Plan| -> Vec<Jump> {
        plan.actions.iter().map(|action| problem.board.jumps()[action.index()]).collect()
    };
    match found.outcome.map(jumps, |reason| reason) {
        pegplan_base::Outcome::Solved(jumps) if problem.goal.is_some() => outcome::reached(jumps),
        pegplan_base::Outcome::Solved(jumps) => {
            let proof = unsat(jumps.len() + 1);
            outcome::fewest(problem, jumps, proof)
        }
        pegplan_base::Outcome::Impossible(planning::Reason::Unsat { horizon, .. }) => {
            Outcome::Impossible(unsat(horizon))
        }
        pegplan_base::Outcome::Impossible(_) => Outcome::Impossible(unsat(length(problem, 0))),
        pegplan_base::Outcome::Unknown { stop, best } => {
            outcome::stopped(stop, best.unwrap_or_default())
        }
    }
}

fn pegs_left(problem: &Problem, plan: &Plan) -> usize {
    problem.start.len() - plan.actions.len()
}

/// Improves on `best` one peg at a time, down to `floor` pegs or to a proof.
fn descend(
    problem: &Problem,
    floor: usize,
    best: Vec<ActionId>,
    options: &SatOptions,
    budget: &Budget,
) -> Result<planning::Answer, SolverError> {
    planning::minimize(&task(problem, floor), best, |pegs| length(problem, pegs), options, budget)
}

/// The jumps to the goal or, if there is none, to `pegs` pegs: each jump removes one.
fn length(problem: &Problem, pegs: usize) -> usize {
    problem.start.len().saturating_sub(problem.goal.map_or(pegs, Position::len))
}

/// The task of reaching the problem's goal or, if it has none, at most `pegs` pegs.
fn task(problem: &Problem, pegs: usize) -> Task {
    // The names are stored in formulas, so they do not follow the notation.
    let board = &problem.board.in_notation(Default::default());
    let mut builder = Task::builder("peg-solitaire");
    for &hole in board.holes() {
        builder.fact(format_args!("peg-{hole}"), problem.start.contains(hole));
    }
    let peg = |hole: Hole| FactId::new(board.rank(hole));
    for jump in board.jumps() {
        let [from, over, to] = [jump.from, jump.over, jump.to].map(peg);
        let action = builder.action(format_args!("jump-{}-{}", jump.from, jump.to));
        action.needs([from, over]).needs([!to]).deletes([from, over]).adds([to]);
    }
    let mut task = builder.build().expect("the facts are the task's own");
    let holes = board.holes().iter();
    task.set_goal(match problem.goal {
        Some(goal) => Goal::All(holes.map(|&hole| peg(hole).is(goal.contains(hole))).collect()),
        None => Goal::AtMost { facts: task.facts().collect(), count: pegs },
    });
    let length = length(problem, pegs);
    let parities = board.classes().parities().iter();
    *task.knowledge_mut() = Knowledge {
        order: order::jump_order(problem).into_iter().map(ActionId::new).collect(),
        least_actions: length,
        most_actions: Some(length),
        parities: parities.map(|&holes| board.pegs(holes).into_iter().map(peg)).collect(),
        symmetries: symmetries(problem),
        landmarks: landmarks::landmarks(problem),
        ..Knowledge::default()
    };
    task
}

/// The board's symmetries that keep the start and the goal, as permutations of the jumps.
fn symmetries(problem: &Problem) -> Lists<ActionId> {
    let jumps = problem.board.jumps();
    let index =
        |jump: Jump| jumps.partition_point(|other| (other.from, other.to) < (jump.from, jump.to));

    let symmetries = problem.symmetries().into_iter();
    symmetries
        .map(|symmetry| jumps.iter().map(move |&jump| ActionId::new(index(symmetry.jump(jump)))))
        .collect()
}
