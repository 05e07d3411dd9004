//! Every recipe option against breadth-first search.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use pegplan_base::lists::Lists;
use pegplan_base::{Limits, Outcome, Stop};

use super::random::RandomTask;
use crate::*;

const STEPS: [&str; 5] = ["sequential", "classical", "parallel", "chained", "exists"];
pub(super) const SOLVERS: [&str; 3] = ["varisat", "batsat", "guided"];
const AT_MOST_ONE: [&str; 6] = ["pairwise", "blocks", "ladder", "commander", "bitwise", "product"];

/// A recipe with every choice drawn at random.
pub(super) fn random_encoding(random: &mut Rng) -> String {
    let mut pick = |names: &[&'static str]| names[random.usize(..names.len())];
    let mut spec = format!(
        "{}+at-most-one={}+order={}+schedule={}",
        pick(&STEPS),
        pick(&AT_MOST_ONE),
        pick(&["puzzle", "reverse", "listed", "random"]),
        pick(&["linear", "doubling", "complete", "interleaved"]),
    );
    for key in ["reachability", "invariants", "pagoda", "symmetry", "earliest", "incremental"] {
        spec += &format!("+{key}={}", pick(&["true", "false"]));
    }
    spec
}

pub(super) fn options(encoding: &str, solver: &str) -> SatOptions {
    SatOptions::new(Some(encoding), Some(solver)).unwrap()
}

fn final_states(task: &Task, options: &SatOptions) -> Vec<State> {
    let mut states = Vec::new();
    let visit = |actions: &[ActionId], state: &State| {
        assert_eq!(&task.validate(actions).unwrap(), state);
        states.push(state.clone());
        ControlFlow::Continue(())
    };
    for_each_final_state(task, options, &Limits::default().start(), visit).unwrap().unwrap();
    states
}

fn queens(n: usize) -> Task {
    queens_within(n, n)
}

/// A queen for each of `n` rows, on the first `columns` columns.
fn queens_within(n: usize, columns: usize) -> Task {
    let mut builder = Task::builder("queens");
    for square in 0..n * n {
        let queen = builder.fact(format!("queen-{square}"), false);
        if square % n < columns {
            builder.action(format!("place-{square}")).needs([!queen]).adds([queen]);
        }
    }
    let lines = |line: &dyn Fn(usize, usize) -> usize| -> Vec<Vec<FactId>> {
        let on = |key| iproduct!(0..n, 0..n).positions(move |(r, c)| line(r, c) == key);
        let all = (0..2 * n).map(|key| on(key).map(FactId::new).collect_vec());
        all.filter(|facts| !facts.is_empty()).collect()
    };
    let rows = lines(&|row, _| row);
    let all = [rows.clone(), lines(&|_, c| c), lines(&|r, c| r + c), lines(&|r, c| n + r - c)];
    all.concat().into_iter().for_each(|line| builder.constrain(line));
    let mut task = builder.build().unwrap();
    task.goal = Goal::OneOfEach(Lists::from_iter(rows));
    task.knowledge = Knowledge {
        least_actions: n,
        most_actions: Some(n),
        order_is_irrelevant: true,
        ..Knowledge::default()
    };
    task
}

#[test]
fn every_recipe_agrees_with_breadth_first_search() {
    let mut random = Rng::with_seed(1);
    let mut impossible = 0;
    for round in 0..4000 {
        let (stated, encoding) = (RandomTask::new(&mut random), random_encoding(&mut random));
        let mut options = options(&encoding, SOLVERS[round % SOLVERS.len()]);
        options.shuffle = random.bool().then_some(round as u64);
        let goals = stated.goal_states(|_| 1);
        let least = goals.values().map(|&length| length as usize).min();
        match find_plan(&stated.task, &options, &Limits::default().start()).unwrap().outcome {
            Outcome::Solved(Plan { actions, is_best, .. }) => {
                assert!(goals.contains_key(&stated.play(&actions).unwrap()));
                assert!(!is_best || Some(actions.len()) == least, "{encoding} {stated:?}");
                let promised =
                    options.recipe.steps.hold_one_action() && encoding.contains("linear");
                assert!(is_best || !promised, "{encoding} {stated:?}");
            }
            Outcome::Impossible(_) => {
                assert_eq!(least, None, "{encoding} {stated:?}");
                impossible += 1;
            }
            Outcome::Unknown { stop, .. } => {
                assert!(stop == Stop::Incomplete && stated.task.rules.is_recursive());
                continue;
            }
        }
        let listed = final_states(&stated.task, &options);
        let listed = listed.iter().map(|state| stated.bits(state)).sorted().collect_vec();
        assert_eq!(listed, goals.into_keys().collect_vec(), "{encoding} {stated:?}");
    }
    assert!((400..3000).contains(&impossible), "{impossible}");
}

#[test]
fn constraints_give_every_placement_of_queens_once() {
    for (steps, at_most_one) in iproduct!(STEPS, AT_MOST_ONE) {
        let options = options(&format!("{steps}+at-most-one={at_most_one}"), "varisat");
        for (n, count) in [(1, 1), (2, 0), (3, 0), (4, 2), (5, 10)] {
            let states = final_states(&queens(n), &options);
            assert_eq!((states.len(), BTreeSet::from_iter(&states).len()), (count, count));
        }
    }
}

#[test]
fn a_task_whose_order_is_irrelevant_takes_one_step_and_no_extra_variable() {
    let answer = find_plan(&queens(8), &SatOptions::default(), &Limits::default().start()).unwrap();
    assert!(matches!(answer.outcome, Outcome::Solved(Plan { is_best: true, .. })));
    assert_eq!((answer.statistics.horizon, answer.statistics.variables), (1, 64 + 1));
}

#[test]
fn the_foreseen_size_bounds_the_real_one() {
    let mut random = Rng::with_seed(2);
    let budget = Limits::default().start();
    for round in 0..1000 {
        let task =
            if round % 2 == 0 { RandomTask::new(&mut random).task } else { queens(round % 13) };
        let recipe = options(&random_encoding(&mut random), "varisat").recipe;
        if task.rules.is_recursive() {
            continue;
        }
        let mut encoder = Encoder::new(Default::default(), &task, &recipe, None, &budget).unwrap();
        let foreseen = encoder.foresee(3);
        encoder.extend_to(3).unwrap();
        encoder.goal_lit(&task.goal).unwrap();
        assert!(encoder.formula.size().bytes() <= foreseen.bytes(), "{}", recipe.name);
    }
}

#[test]
fn a_formula_too_large_for_memory_is_refused_before_it_is_built() {
    let budget = Limits::default().memory(50 << 20).start();
    let answer = find_plan(&queens(60), &options("classical", "varisat"), &budget).unwrap();
    assert!(matches!(answer.outcome, Outcome::Unknown { stop: Stop::Memory { .. }, .. }));
    assert_eq!(answer.statistics.horizon, 0);
}

#[test]
fn all_solvers_stop_when_the_time_is_up() {
    // Twenty pigeons in nineteen holes, which no solver refutes in a lifetime.
    let task = queens_within(20, 19);
    for solver in SOLVERS {
        let budget = Limits::default().timeout(std::time::Duration::from_millis(100)).start();
        let answer = find_plan(&task, &options("chained", solver), &budget).unwrap();
        assert_eq!(answer.outcome, Outcome::Unknown { stop: Stop::Time, best: None });
    }
}

#[test]
fn the_validator_names_each_kind_of_fault() {
    let fault = |plan: &[usize]| {
        let actions = plan.iter().copied().map(ActionId::new).collect_vec();
        queens(4).validate(&actions).unwrap_err().to_string()
    };
    assert_eq!(fault(&[1, 1]), "action 2 of the plan, place-1, needs queen-1 to be false");
    assert_eq!(fault(&[0, 5]), "queen-0 and queen-5 exclude each other");
    assert_eq!(fault(&[1, 7]), "the plan misses the goal");
    assert_eq!(fault(&[16]), "action 1 of the plan is not one of the task's");
}
