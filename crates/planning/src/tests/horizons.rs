//! Limits on the horizon, runs in slices, and formulas that stay linear.

use fastrand::Rng;
use itertools::Itertools;
use pegplan_base::{Limits, Outcome, Status, Stop};

use super::encodings::{SOLVERS, options, random_encoding};
use super::random::RandomTask;
use crate::encode::Encoder;
use crate::horizons::SatRun;
use crate::search::turns::{Finding, Resumable};
use crate::{SatOptions, Task, find_plan};

fn encodable_task(random: &mut Rng) -> RandomTask {
    let mut tasks = std::iter::repeat_with(|| RandomTask::new(random));
    tasks.find(|stated| !stated.task.rules.is_recursive()).unwrap()
}

fn within(steps: usize, task: &Task, options: SatOptions) -> Status {
    let options = SatOptions { steps: Some(steps), ..options };
    let answer = find_plan(task, &options, &Limits::default().start()).unwrap();
    assert!(answer.statistics.horizon <= steps);
    assert!(answer.outcome.stop().is_none_or(|stop| stop == Stop::Incomplete));
    answer.outcome.status()
}

/// Workers who each need and take the one tool, and hand it back when they are done.
fn workshop(workers: usize) -> Task {
    let mut task = Task::builder("workshop");
    let free = task.fact("free", true);
    let busy = (0..workers).map(|at| task.fact(format!("busy-{at}"), false)).collect_vec();
    for (at, &busy) in busy.iter().enumerate() {
        let done = task.fact(format!("done-{at}"), false);
        task.action(format!("take-{at}")).needs([free]).deletes([free]).adds([busy]);
        task.action(format!("give-{at}")).needs([busy]).deletes([busy]).adds([free, done]);
        task.goal([done]);
    }
    task.at_most_one(busy.into_iter().chain([free]));
    task.build().unwrap()
}

#[test]
fn too_few_steps_leave_a_task_unknown() {
    let mut random = Rng::with_seed(5);
    let mut statuses = Vec::new();
    for round in 0..1500 {
        let (stated, steps) = (encodable_task(&mut random), random.usize(..3));
        let options = options(&random_encoding(&mut random), SOLVERS[round % SOLVERS.len()]);
        let holds_one_action = options.recipe.steps.hold_one_action();
        let least = stated.goal_states(|_| 1).into_values().min();
        let is_complete = stated.task.knowledge.most_actions <= Some(steps);
        let status = within(steps, &stated.task, options);
        match least {
            None if is_complete => assert_eq!(status, Status::Impossible),
            None => assert_eq!(status, Status::Unknown),
            Some(least) if least as usize <= steps => assert_eq!(status, Status::Solved),
            Some(_) if holds_one_action => assert_eq!(status, Status::Unknown),
            Some(_) => assert_ne!(status, Status::Impossible),
        }
        statuses.push(status as usize);
    }
    assert!(statuses.into_iter().counts().into_values().filter(|&count| count > 50).count() == 3);
}

#[test]
fn an_exists_step_lets_an_action_go_before_one_that_disables_it() {
    let mut task = Task::builder("ferry");
    let [here, across] = [("here", true), ("across", false)].map(|(n, holds)| task.fact(n, holds));
    task.action("sail").needs([here]).deletes([here]).adds([across]);
    task.goal([across]);
    for car in 0..5 {
        let aboard = task.fact(format!("aboard-{car}"), false);
        task.action(format!("board-{car}")).needs([here]).adds([aboard]);
        task.goal([aboard]);
    }
    let task = task.build().unwrap();
    assert_eq!(within(1, &task, options("exists", "guided")), Status::Solved);
    assert_eq!(within(1, &task, options("parallel", "guided")), Status::Unknown);
}

#[test]
fn a_run_in_slices_finds_the_plan_of_a_run_in_one_go() {
    let (task, budget) = (workshop(14), Limits::default().start());
    let options = options("exists", "guided");
    let Outcome::Solved(whole) = find_plan(&task, &options, &budget).unwrap().outcome else {
        panic!("the workers can take turns");
    };
    let mut run = SatRun::new(&task, &options, &budget);
    let slices = (0..).find_map(|slice| Some((slice, run.advance(slice * 10_000).unwrap()?)));
    assert!(matches!(slices, Some((10.., Finding::Plan(plan))) if plan == whole.actions));
}

#[test]
fn interleaving_passes_horizons_that_no_solver_refutes() {
    // Each horizon below 60 is a pigeonhole problem.
    for (solver, incremental) in [("guided", true), ("guided", false), ("batsat", true)] {
        let options = options(&format!("exists+incremental={incremental}"), solver);
        assert_eq!(within(200, &workshop(30), options), Status::Solved);
    }
}

#[test]
fn only_classical_frame_axioms_are_quadratic() {
    let budget = Limits::default().start();
    let tasks = [2000, 4000].map(workshop);
    for encoding in ["exists", "exists+earliest=true", "chained", "parallel", "sequential"] {
        let recipe = options(encoding, "guided").recipe;
        let [small, large] = tasks.each_ref().map(|task| {
            let mut encoder =
                Encoder::new(Default::default(), task, &recipe, None, &budget).unwrap();
            encoder.extend_to(3).unwrap();
            encoder.formula.size().literals
        });
        assert!(large < 2.1 * small, "{encoding}: {small} and {large}");
    }
}
