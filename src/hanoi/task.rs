//! Hanoi as a planning task: a fact for each disk and rod, an action for each disk and move.

use itertools::iproduct;

use super::solve::Problem;
use super::{HanoiError, Move, Position, Route};
use crate::limits::{Budget, Stop};
use crate::planning::{self, Action, Goal, Invariant, Knowledge, SatOptions, Task, Verdict};

/// Finds a route through SAT. It is proved shortest only under one action a step.
pub(crate) fn solve(
    problem: &Problem,
    options: &SatOptions,
    budget: &Budget,
) -> Result<Route, HanoiError> {
    match planning::find_plan(&task(problem, budget)?, options, budget)?.verdict {
        Verdict::Solved { plan, shortest } => {
            Ok(route(problem, &plan, shortest && options.recipe.steps.hold_one_action()))
        }
        Verdict::Impossible => Err(options.solver.lied("denied a route that exists").into()),
        Verdict::Unknown { stop, .. } => Err(stop.into()),
    }
}

/// The route that a valid plan of [`task`] stands for.
pub(crate) fn route(problem: &Problem, plan: &[usize], optimal: bool) -> Route {
    let moves: Vec<Move> = problem.start.rods().moves().collect();
    let moves = plan.iter().map(|action| moves[action % moves.len()]).collect();
    Route::replayed(&problem.start, &problem.target, moves, optimal)
        .expect("the task has the puzzle's rules")
}

/// Disks are numbered by size, from 0 in indices and from 1 in names.
pub(crate) fn task(problem: &Problem, budget: &Budget) -> Result<Task, Stop> {
    let (disks, moves) = (problem.start.disks(), problem.start.rods().moves());
    let rods = usize::from(problem.start.rods().count());
    let actions = (disks * rods * (rods - 1)) as u64;
    Task::fits((disks * rods) as u64, actions, actions * (disks as u64 + 2), budget)?;

    let on = |disk: usize, rod: u8| disk * rods + usize::from(rod - 1);
    let action = |(disk, Move { from, to })| {
        budget.check()?;
        let in_the_way = iproduct!(0..disk, [from, to]).map(|(small, rod)| (on(small, rod), false));
        Ok(Action {
            name: format!("move-disk{}-{from}-{to}", disk + 1),
            preconditions: in_the_way.chain([(on(disk, from), true)]).collect(),
            effects: vec![(on(disk, from), false), (on(disk, to), true)],
        })
    };
    let state = |position: &Position| -> Vec<bool> {
        let places = position.rod_of_each().rev();
        places.flat_map(|place| (0..rods).map(move |rod| rod == usize::from(place))).collect()
    };
    let somewhere = |disk| Invariant::ExactlyOne((disk * rods..(disk + 1) * rods).collect());
    let goal = state(&problem.target).into_iter().enumerate().filter(|&(_, holds)| holds);
    Ok(Task {
        name: "hanoi".into(),
        facts: iproduct!(1..=disks, 1..=rods).map(|(d, rod)| format!("disk{d}-on-{rod}")).collect(),
        actions: iproduct!(0..disks, moves).map(action).collect::<Result<_, Stop>>()?,
        start: state(&problem.start),
        goal: Goal::All(goal.collect()),
        exclusive: Vec::new(),
        // No lower bound is given, so that "shortest" is the solver's own proof.
        knowledge: Knowledge {
            most_actions: enough_moves(problem),
            invariants: (0..disks).map(somewhere).collect(),
            ..Knowledge::default()
        },
    })
}

/// The distance where a formula gives it. No two positions are more than 2^n - 1 moves apart.
fn enough_moves(problem: &Problem) -> Option<usize> {
    match problem.by_formula() {
        Some(route) => route.length().to_u64()?.try_into().ok(),
        None => Some(1usize.checked_shl(problem.start.disks() as u32)? - 1),
    }
}
