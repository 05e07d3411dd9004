//! Solitaire as a planning task.

mod actions;
mod finishes;
mod landmarks;
mod order;
mod question;

use std::ops::RangeInclusive;

use pegplan_base::SolverError;
use pegplan_base::limits::Budget;
use pegplan_base::lists::Lists;
use pegplan_planning as planning;
use pegplan_planning::{
    ActionId, FactId, FormulaSize, Goal, Instance, Knowledge, Plan, SatOptions, Task, Trusted,
};
pub use question::Question;

use super::{Hole, Jump, Outcome, Problem, Reason};
use crate::outcome;

/// Solves `problem` through SAT, and tells the size of the last formula.
pub(super) fn solve(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
) -> Result<(Outcome, Option<FormulaSize>), SolverError> {
    let question = Question { problem: problem.clone() };
    let found = question.plan_by_sat(options, budget)?;
    let (size, mut outcome) = (found.statistics.formula_size(), outcome(problem, found));
    // However few steps showed it, the formula that a reader can export and check has them all.
    if let Outcome::Impossible(Reason::Unsat { horizon, .. }) = &mut outcome {
        *horizon = complete_horizon(problem);
    }
    Ok((outcome, size))
}

/// The planner's answer in solitaire's terms. Where the fewest pegs are sought, a plan is taken as
/// proved best.
fn outcome(problem: &Problem, found: planning::Answer) -> Outcome {
    let unsat = |horizon| Reason::Unsat { horizon, unconfirmed: found.is_unconfirmed };
    let jumps = |plan: Plan| -> Vec<Jump> {
        let actions = actions::actions(problem);
        plan.actions.iter().map(|action| problem.board.jumps()[actions[action.index()].1]).collect()
    };
    match found.outcome.map(jumps, |reason| reason) {
        pegplan_base::Outcome::Solved(jumps) if !problem.seeks_fewest() => outcome::reached(jumps),
        pegplan_base::Outcome::Solved(jumps) => {
            let proof =
                unsat(*lengths(problem, problem.start.len().saturating_sub(jumps.len() + 1)).end());
            outcome::fewest(problem, jumps, proof)
        }
        pegplan_base::Outcome::Impossible(planning::Reason::Unsat { horizon, .. }) => {
            Outcome::Impossible(unsat(horizon))
        }
        pegplan_base::Outcome::Impossible(_) => {
            Outcome::Impossible(unsat(complete_horizon(problem)))
        }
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
    planning::minimize(
        &task(problem, floor),
        best,
        |pegs| *lengths(problem, pegs).end(),
        options,
        budget,
    )
}

/// The numbers of jumps that reach the goal or, if there is none, `pegs` pegs. Each removes one.
fn lengths(problem: &Problem, pegs: usize) -> RangeInclusive<usize> {
    let sizes = problem.leaving(problem.goal.is_none().then_some(pegs)).end_sizes();
    let jumps = |left: usize| problem.start.len().saturating_sub(left);
    match problem.exact_goal() {
        Some(goal) => jumps(goal.len())..=jumps(goal.len()),
        None if problem.goal.is_none() && problem.rules.last_jumps() == 0 => {
            jumps(pegs)..=jumps(pegs)
        }
        None => jumps(*sizes.end().max(sizes.start()))..=jumps(*sizes.start()),
    }
}

fn complete_horizon(problem: &Problem) -> usize {
    *lengths(problem, problem.rules.pegs.unwrap_or(0)).end()
}

/// The task of reaching the problem's goal or, if it has none, at most `pegs` pegs.
fn task(problem: &Problem, pegs: usize) -> Task {
    let board = &problem.board;
    // A goal that counts facts can ask for nothing else. So until the last jump there are more
    // facts that say "unfinished" than it allows.
    let count = if problem.rules.last_jumps() > 0 { pegs.min(problem.start.len()) } else { pegs };
    let copies = if problem.goal.is_some() { 1 } else { count.saturating_add(1) };
    let (mut task, unfinished) = actions::unfinished_task(problem, copies);
    let peg = |hole: Hole| FactId::new(board.rank(hole));
    let holes = board.pegs(board.complement(problem.rules.free)).into_iter();
    task.set_goal(match problem.goal {
        Some(goal) => {
            let pegs = holes.map(|hole| peg(hole).is(goal.contains(hole)));
            Goal::All(pegs.chain(unfinished.into_iter().map(|fact| !fact)).collect())
        }
        None => Goal::AtMost { facts: holes.map(peg).chain(unfinished).collect(), count },
    });
    let (lengths, parities) = (lengths(problem, pegs), board.classes().parities().iter());
    let mut knowledge = Knowledge {
        order: order::action_order(problem).into_iter().map(ActionId::new).collect(),
        least_actions: *lengths.start(),
        most_actions: Some(*lengths.end()),
        parities: parities.map(|&holes| board.pegs(holes).into_iter().map(peg)).collect(),
        ..Knowledge::default()
    };
    // These take each jump for one action.
    if problem.rules.last_jumps() == 0 {
        (knowledge.symmetries, knowledge.landmarks) =
            (symmetries(problem), landmarks::landmarks(problem));
    }
    *task.knowledge_mut() = knowledge;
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
