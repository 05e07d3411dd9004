//! Every recipe option against breadth-first search, on random tasks that belong to no puzzle.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::ControlFlow;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::task::Condition;
use super::*;
use crate::Limits;
use crate::limits::Stop;

const STEPS: [&str; 4] = ["sequential", "classical", "parallel", "chained"];
const AT_MOST_ONE: [&str; 5] = ["pairwise", "ladder", "commander", "bitwise", "product"];

/// A recipe with every choice drawn at random.
fn random_encoding(random: &mut Rng) -> String {
    let mut pick = |names: &[&'static str]| names[random.usize(..names.len())];
    let mut spec = format!(
        "{}+at-most-one={}+order={}+schedule={}",
        pick(&STEPS),
        pick(&AT_MOST_ONE),
        pick(&["puzzle", "reverse", "listed", "random"]),
        pick(&["linear", "doubling", "complete"]),
    );
    for key in ["reachability", "invariants", "pagoda", "symmetry", "earliest"] {
        spec += &format!("+{key}={}", pick(&["true", "false"]));
    }
    spec
}

fn options(encoding: &str, solver: &str) -> SatOptions {
    SatOptions::new(Some(encoding), Some(solver)).unwrap()
}

fn random_task(random: &mut Rng) -> Task {
    let facts = random.usize(1..=4);
    let conditions = |random: &mut Rng| -> Vec<Condition> {
        let drawn = (0..facts).map(|fact| (fact, random.u8(0..4)));
        drawn.filter(|&(_, draw)| draw < 2).map(|(fact, draw)| (fact, draw == 0)).collect()
    };
    let action = |index| Action {
        name: format!("a{index}"),
        preconditions: conditions(random),
        effects: conditions(random),
    };
    let mut actions: Vec<Action> = (0..5).map(action).collect();
    if random.bool() {
        // Only actions that need a value of every fact that they set can have pagodas.
        for action in &mut actions {
            action.preconditions =
                action.effects.iter().map(|&(fact, value)| (fact, !value)).collect();
        }
    }
    Task {
        facts: (0..facts).map(|fact| format!("f{fact}")).collect(),
        actions,
        start: (0..facts).map(|_| random.bool()).collect(),
        goal: Goal::All(conditions(random)),
        knowledge: Knowledge { most_actions: Some(1 << facts), ..Knowledge::default() },
        ..Task::default()
    }
}

/// The length of a shortest plan to each goal state.
fn goal_states(task: &Task) -> HashMap<Vec<bool>, usize> {
    let mut seen = HashMap::from([(task.start.clone(), 0)]);
    let mut queue = VecDeque::from([Plan::new()]);
    while let Some(plan) = queue.pop_front() {
        for action in 0..task.actions.len() {
            let longer = [&plan[..], &[action]].concat();
            if let Ok(state) = task.play(&longer)
                && !seen.contains_key(&state)
            {
                seen.insert(state, longer.len());
                queue.push_back(longer);
            }
        }
    }
    seen.retain(|state, _| task.goal.holds(state));
    seen
}

fn final_states(task: &Task, options: &SatOptions) -> Vec<Vec<bool>> {
    let mut states = Vec::new();
    let visit = |plan: &Plan, state: &[bool]| {
        assert_eq!(task.validate(plan).unwrap(), state);
        states.push(state.to_vec());
        ControlFlow::Continue(())
    };
    for_each_final_state(task, options, &Limits::default().start(), visit).unwrap().unwrap();
    states
}

fn queens(n: usize) -> Task {
    let squares = || iproduct!(0..n, 0..n);
    let lines = |line: &dyn Fn(usize, usize) -> usize| -> Vec<Vec<usize>> {
        let on = |key| squares().positions(|(row, column)| line(row, column) == key).collect();
        (0..2 * n).map(on).filter(|group: &Vec<usize>| !group.is_empty()).collect()
    };
    let rows = lines(&|row, _| row);
    let place = |square| Action {
        name: format!("place-{square}"),
        preconditions: vec![(square, false)],
        effects: vec![(square, true)],
    };
    Task {
        facts: (0..n * n).map(|square| format!("queen-{square}")).collect(),
        actions: (0..n * n).map(place).collect(),
        start: vec![false; n * n],
        goal: Goal::OneOfEach(rows.clone()),
        exclusive: [rows, lines(&|_, c| c), lines(&|r, c| r + c), lines(&|r, c| n + r - c)]
            .concat(),
        knowledge: Knowledge {
            least_actions: n,
            most_actions: Some(n),
            order_is_irrelevant: true,
            ..Knowledge::default()
        },
        ..Task::default()
    }
}

#[test]
fn every_recipe_agrees_with_breadth_first_search() {
    let mut random = Rng::with_seed(1);
    let mut impossible = 0;
    for round in 0..1500 {
        let (task, encoding) = (random_task(&mut random), random_encoding(&mut random));
        let mut options = options(&encoding, ["varisat", "batsat"][round % 2]);
        options.shuffle = random.bool().then_some(round as u64);
        let goals = goal_states(&task);
        let least = goals.values().copied().min();
        match find_plan(&task, &options, &Limits::default().start()).unwrap().verdict {
            Verdict::Solved { plan, shortest } => {
                task.validate(&plan).unwrap();
                assert!(!shortest || Some(plan.len()) == least, "{encoding} {task:?}");
                let promised =
                    options.recipe.steps.hold_one_action() && encoding.contains("linear");
                assert!(shortest || !promised, "{encoding} {task:?}");
            }
            verdict => {
                assert_eq!((verdict, least), (Verdict::Impossible, None), "{encoding} {task:?}");
                impossible += 1;
            }
        }
        let listed = final_states(&task, &options).into_iter().sorted().collect_vec();
        assert_eq!(listed, goals.into_keys().sorted().collect_vec(), "{encoding} {task:?}");
    }
    assert!((150..1350).contains(&impossible));
}

#[test]
fn exclusive_groups_give_every_placement_of_queens_once() {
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
    let report = find_plan(&queens(8), &SatOptions::default(), &Limits::default().start()).unwrap();
    assert!(matches!(report.verdict, Verdict::Solved { shortest: true, .. }));
    assert_eq!((report.statistics.horizon, report.statistics.variables), (1, 64 + 1));
}

#[test]
fn the_foreseen_size_bounds_the_real_one() {
    let mut random = Rng::with_seed(2);
    let budget = Limits::default().start();
    for round in 0..400 {
        let task = if round % 2 == 0 { random_task(&mut random) } else { queens(round % 13) };
        let recipe = options(&random_encoding(&mut random), "varisat").recipe;
        let mut encoder = encode::Encoder::new(&task, &recipe, &budget).unwrap();
        let foreseen = encoder.foresee(3);
        encoder.extend_to(3).unwrap();
        encoder.goal_lit(&task.goal).unwrap();
        assert!(encoder.formula.size().bytes() <= foreseen.bytes(), "{}", recipe.name);
    }
}

#[test]
fn a_formula_too_large_for_memory_is_refused_before_it_is_built() {
    let budget = Limits::default().memory(50 << 20).start();
    let report = find_plan(&queens(60), &options("classical", "varisat"), &budget).unwrap();
    assert!(matches!(report.verdict, Verdict::Unknown { stop: Stop::Memory { .. }, .. }));
    assert_eq!(report.statistics.horizon, 0);
}

#[test]
fn both_solvers_stop_when_the_time_is_up() {
    // Twenty pigeons in nineteen holes, which no solver refutes in a lifetime.
    let mut task = queens(20);
    task.actions.retain(|action| action.effects[0].0 % 20 != 0);
    for solver in ["varisat", "batsat"] {
        let budget = Limits::default().timeout(std::time::Duration::from_millis(100)).start();
        let report = find_plan(&task, &options("chained", solver), &budget).unwrap();
        assert_eq!(report.verdict, Verdict::Unknown { stop: Stop::Time, best: None });
    }
}

#[test]
fn the_validator_names_each_kind_of_fault() {
    let fault = |plan: &[usize]| queens(4).validate(plan).unwrap_err().to_string();
    assert_eq!(fault(&[1, 1]), "action 2 of the plan, place-1, needs queen-1 to be false");
    assert_eq!(fault(&[0, 5]), "queen-0 and queen-5 exclude each other");
    assert_eq!(fault(&[1, 7]), "the plan misses the goal");
    assert_eq!(fault(&[16]), "action 1 of the plan is not one of the task's");
}
