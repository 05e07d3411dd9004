//! Solitaire as a planning task: a fact for each hole, an action for each jump.
#![allow(dead_code)]

mod order;

use super::{Hole, Jump, Outcome, Position, Problem, Reason};
use crate::limits::Budget;
use crate::planning::{
    self, Action, Goal, Invariant, Knowledge, Report, SatOptions, SolverError, Task, Verdict,
};

/// Solves `problem` through SAT.
pub(crate) fn solve(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Outcome, SolverError> {
    let Report { verdict, statistics } = search(problem, options, budget)?;
    Ok(match verdict {
        Verdict::Solved { plan, .. } if problem.goal.is_some() => {
            Outcome::reached(jumps(problem, &plan))
        }
        Verdict::Solved { plan, .. } => {
            let proof = Reason::Unsat { horizon: statistics.horizon };
            Outcome::fewest(problem, jumps(problem, &plan), proof)
        }
        Verdict::Impossible => Outcome::Impossible(Reason::Unsat { horizon: statistics.horizon }),
        Verdict::Unknown { stop, best } => {
            Outcome::Unknown { best: jumps(problem, &best.unwrap_or_default()), stop }
        }
    })
}

/// The planner's own report on `problem`.
pub(crate) fn search(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Report, SolverError> {
    let task = task(problem, problem.class_bound());
    planning::minimize(&task, |pegs| problem.start.len() - pegs, options, budget)
}

/// The jumps that a plan of [`task`] stands for.
pub(crate) fn jumps(problem: &Problem, plan: &[usize]) -> Vec<Jump> {
    plan.iter().map(|&action| problem.board.jumps()[action]).collect()
}

/// The task of reaching the problem's goal or, if it has none, at most `pegs` pegs.
pub(crate) fn task(problem: &Problem, pegs: usize) -> Task {
    let (board, start) = (&problem.board, problem.start);
    let fact = |hole: Hole| board.holes().partition_point(|&other| other < hole);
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
    // Each jump removes one peg, so the length of a plan is known.
    let length = start.len().saturating_sub(problem.goal.map_or(pegs, Position::len));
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
    let fixed: Vec<Position> = problem.goal.into_iter().chain([problem.start]).collect();
    let symmetries = problem.board.symmetries(&fixed).into_iter();
    symmetries
        .map(|symmetry| jumps.iter().map(|&jump| index(symmetry.jump(jump))).collect())
        .collect()
}
