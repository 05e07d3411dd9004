//! Solitaire as a planning task: a fact for each hole, an action for each jump.

mod finishes;
mod order;

use super::{Hole, Jump, Outcome, Position, Problem, Reason};
use crate::limits::Budget;
use crate::planning::{
    self, Action, Goal, Invariant, Knowledge, Plan, Report, SatOptions, SolverError, Task, Verdict,
};

/// Solves `problem` through SAT.
pub(crate) fn solve(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Outcome, SolverError> {
    Ok(outcome(problem, search(problem, options, budget)?.verdict))
}

/// The planner's own report on `problem`.
pub(crate) fn search(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Report, SolverError> {
    if problem.goal.is_some() {
        planning::find_plan(&task(problem, 0), options, budget)
    } else if options.recipe.pagoda && options.solver.is_built_in() {
        finishes::fewest_pegs(problem, options, budget)
    } else {
        descend(problem, problem.class_bound(), Plan::new(), options, budget)
    }
}

/// A verdict in solitaire's terms. With no goal, a plan is taken as proved best.
pub(crate) fn outcome(problem: &Problem, verdict: Verdict) -> Outcome {
    match verdict {
        Verdict::Solved { plan, .. } if problem.goal.is_some() => {
            Outcome::reached(jumps(problem, &plan))
        }
        Verdict::Solved { plan, .. } => Outcome::fewest(
            problem,
            jumps(problem, &plan),
            Reason::Unsat { horizon: plan.len() + 1 },
        ),
        Verdict::Impossible => Outcome::Impossible(Reason::Unsat { horizon: length(problem, 0) }),
        Verdict::Unknown { stop, best } => {
            Outcome::Unknown { best: jumps(problem, &best.unwrap_or_default()), stop }
        }
    }
}

/// Improves on `best` one peg at a time, down to `floor` pegs or to a proof.
fn descend(
    problem: &Problem,
    floor: usize,
    best: Plan,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Report, SolverError> {
    planning::minimize(&task(problem, floor), best, |pegs| length(problem, pegs), options, budget)
}

/// The jumps to the goal or, if there is none, to `pegs` pegs: each jump removes one.
fn length(problem: &Problem, pegs: usize) -> usize {
    problem.start.len().saturating_sub(problem.goal.map_or(pegs, Position::len))
}

/// The jumps that a plan of [`task`] stands for.
pub(crate) fn jumps(problem: &Problem, plan: &[usize]) -> Vec<Jump> {
    plan.iter().map(|&action| problem.board.jumps()[action]).collect()
}

/// The task of reaching the problem's goal or, if it has none, at most `pegs` pegs.
pub(crate) fn task(problem: &Problem, pegs: usize) -> Task {
    // The names are stored in formulas, so they do not follow the notation.
    let (board, start) = (&problem.board.in_notation(Default::default()), problem.start);
    let fact = |hole: Hole| board.rank(hole);
    let facts = |holes: Position| board.pegs(holes).into_iter().map(fact).collect();
    let state = |position: Position| board.holes().iter().map(move |&hole| position.contains(hole));
    let action = |jump: &Jump| Action {
        name: format!("jump-{}-{}", jump.from, jump.to),
        preconditions: vec![
            (fact(jump.from), true),
            (fact(jump.over), true),
            (fact(jump.to), false),
        ],
        effects: vec![(fact(jump.from), false), (fact(jump.over), false), (fact(jump.to), true)],
    };
    let length = length(problem, pegs);
    let parities = board.classes().parities().iter();
    Task {
        name: "peg-solitaire".into(),
        facts: board.holes().iter().map(|hole| format!("peg-{hole}")).collect(),
        actions: board.jumps().iter().map(action).collect(),
        start: state(start).collect(),
        goal: match problem.goal {
            Some(goal) => Goal::All(state(goal).enumerate().collect()),
            None => Goal::AtMost { facts: (0..board.holes().len()).collect(), count: pegs },
        },
        exclusive: Vec::new(),
        knowledge: Knowledge {
            order: order::jump_order(problem),
            least_actions: length,
            most_actions: Some(length),
            invariants: parities.map(|&holes| Invariant::Parity(facts(holes))).collect(),
            symmetries: symmetries(problem),
            ..Knowledge::default()
        },
    }
}

/// The board's symmetries that keep the start and the goal, as permutations of the jumps.
fn symmetries(problem: &Problem) -> Vec<Vec<usize>> {
    let jumps = problem.board.jumps();
    let index =
        |jump: Jump| jumps.partition_point(|other| (other.from, other.to) < (jump.from, jump.to));

    let symmetries = problem.symmetries().into_iter();
    symmetries
        .map(|symmetry| jumps.iter().map(|&jump| index(symmetry.jump(jump))).collect())
        .collect()
}
