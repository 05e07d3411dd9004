//! Each method alone, and all together, against plain search on random tasks.

mod exact;
mod large;
mod quality;

use fastrand::Rng;
use itertools::Itertools;
use large::{StateGraph, large_task};
use pegplan_base::limits::Stop;
use pegplan_base::testing::is_never_wrong;
use pegplan_base::{Limits, Outcome};
use pegplan_sat::Halt;

use super::analysis::Analysis;
use super::bounds::CostBounds;
use super::h2::H2Mutexes;
use super::heuristics::goal_costs::GoalCosts;
use super::heuristics::lm_cut::LmCut;
use super::heuristics::{Admissible, INFINITE};
use super::portfolio::{self, Method};
use super::shared::Shared;
use super::space::SearchSpace;
use super::space::classical::{AtomSet, ClassicalSpace};
use super::space::cursor::Cursor;
use super::turns::{Finding, Placed, Resumable};
use crate::tests::random::{RandomTask, StateBits};
use crate::variables::{Assignment, Test};
use crate::work::Work;
use crate::{ActionId, Engine, FactId, Options, Quality, Reason, State, Task};

/// Random tasks, some with a constraint, each with the cost of its cheapest plan.
fn tasks(count: u64) -> impl Iterator<Item = (RandomTask, Option<u64>)> {
    (0..count).map(|seed| {
        let mut random = Rng::with_seed(seed);
        let mut stated = RandomTask::new(&mut random);
        let task = &mut stated.task;
        let is_lasting =
            |&fact: &FactId| !task.is_derived(fact) && task.index().setters(!fact).is_empty();
        let constrained = task.facts().filter(is_lasting).filter(|_| seed % 4 == 0).collect_vec();
        let mask: StateBits = constrained.iter().map(|fact| 1 << fact.index()).sum();
        if constrained.len() > 1 {
            task.constraints.push(constrained);
            task.knowledge = Default::default();
        }
        let ends = stated.goal_states(|cost| cost).into_iter();
        let least =
            ends.filter(|(state, _)| (state & mask).count_ones() <= 1).map(|end| end.1).min();
        (stated, least)
    })
}

/// Runs a method in the shortest of turns. `None` means that it gave up.
fn finish(analysis: &Analysis, method: &mut dyn Resumable) -> Option<Finding> {
    let mut turns = std::iter::successors(Some(1), |until: &Work| Some(until + 100 + until / 4));
    turns.find_map(|until| {
        let ended = method.advance(until);
        analysis.publish();
        match ended {
            Ok(finding) => finding.map(Some),
            Err(Halt::Stopped(Stop::Incomplete)) => Some(None),
            Err(halt) => panic!("{halt:?}"),
        }
    })?
}

fn run<'a>(analysis: &'a Analysis<'a>, method: Method<'a, ClassicalSpace<'a>>) -> Option<Finding> {
    let Placed::Anywhere(mut method) = method.member(analysis, &analysis.space).method else {
        unreachable!()
    };
    finish(analysis, &mut *method)
}

fn with_analysis(task: &Task, test: impl FnOnce(Result<&Analysis, &Reason>)) {
    let budget = Limits::default().start();
    test(Analysis::new(task, 0, Shared::new(&budget, &Quality::default())).unwrap().as_ref());
}

/// Small tasks without constraints, and then large ones.
fn graphs(small: u64, large: u64) -> impl Iterator<Item = (Task, StateGraph)> {
    let small = tasks(small).map(|(stated, _)| stated.task).filter(|it| it.constraints.is_empty());
    small.chain((0..large).map(large_task)).map(|task| {
        let graph = StateGraph::new(&task);
        (task, graph)
    })
}

#[test]
fn no_plan_passes_a_dead_end() {
    let mut pruned = 0;
    for (stated, _) in tasks(3000) {
        with_analysis(&stated.task, |analysis| {
            let Ok(analysis @ Analysis { space, shared, .. }) = analysis else { return };
            finish(analysis, &mut H2Mutexes::new(analysis).unwrap());
            let reachable = stated.distances(|_| 1).into_keys().collect_vec();
            let mut alive = stated.goal_states(|_| 1).into_keys().collect_vec();
            let mut done = 0;
            while let Some(&after) = alive.get(done) {
                done += 1;
                for (&before, action) in reachable.iter().cartesian_product(stated.task.actions()) {
                    if stated.successor(before, action.id) == Some(after) {
                        assert!(space.is_useful(action.id), "{stated:?}");
                        alive.extend((!alive.contains(&before)).then_some(before));
                    }
                }
            }
            for state in reachable {
                if space.is_dead_end(&atoms_of(space, state), &mut shared.meter()) {
                    assert!(!alive.contains(&state), "{stated:?}");
                    pruned += 1;
                }
            }
        });
    }
    assert!(pruned > 30, "{pruned}");
}

fn atoms_of(space: &ClassicalSpace, state: StateBits) -> AtomSet {
    space.atoms.such_that(|is| (state >> is.fact().index() & 1 == 1) == is.value())
}

/// Runs each method alone, and says which of them proved that there is no plan.
fn check_each_method(task: &Task, least: Option<u64>) -> [bool; 8] {
    let mut refutes = [false; 8];
    with_analysis(task, |analysis| {
        let Ok(analysis) = analysis else { return assert_eq!(least, None, "{task:?}") };
        for (place, method) in portfolio::classical().into_iter().enumerate() {
            match run(analysis, method) {
                Some(Finding::Plan(plan)) => assert!(task.validate(&plan).is_ok(), "{task:?}"),
                Some(Finding::NoPlan(reason)) => {
                    assert_eq!(least, None, "{place} {reason:?} {task:?}");
                    refutes[place] = true;
                }
                _ => assert!(place >= 5, "search {place} is complete: {task:?}"),
            }
        }
    });
    refutes
}

/// Runs each A* alone from the greedy search's plan, and says whether that was too dear.
fn check_each_exact_search(task: &Task, least: u64) -> bool {
    let mut is_improved = false;
    for place in 0..3 {
        with_analysis(task, |analysis| {
            let analysis @ Analysis { space, shared, .. } = analysis.unwrap();
            let Some(Finding::Plan(first)) = run(analysis, portfolio::classical().remove(0)) else {
                panic!("{task:?}")
            };
            is_improved = space.cost_of(&first) > least;
            shared.reset(CostBounds::new(None).aimed_at(0));
            offer(shared, space.cost_of(&first), &first);
            analysis.publish();
            run(analysis, portfolio::optimal(None).remove(place));
            let bounds = shared.bounds();
            assert_eq!([bounds.lower, bounds.upper()], [least; 2], "{task:?}");
            assert!(task.validate(bounds.plan()).is_ok());
        });
    }
    is_improved
}

fn offer(shared: &Shared, cost: u64, plan: &[ActionId]) {
    let offered = shared.tighten(|bounds| {
        bounds.offer(cost, plan);
        Ok(())
    });
    offered.unwrap();
}

#[test]
fn each_method_finds_a_plan_just_if_there_is_one() {
    let all = tasks(3000).map(|(stated, least)| check_each_method(&stated.task, least));
    let refuted = all.flat_map(|refutes| (0..8).filter(move |&place| refutes[place])).counts();
    assert!((0..8).all(|place| refuted[&place] > 10), "{refuted:?}");
}

#[test]
fn each_exact_search_turns_any_plan_into_the_cheapest() {
    let improved = tasks(5000)
        .filter(|(stated, least)| least.is_some_and(|it| check_each_exact_search(&stated.task, it)))
        .count();
    assert!(improved > 15, "{improved}");
}

#[test]
fn the_methods_hold_where_states_take_several_words_and_tables_grow() {
    let (mut improved, mut by_state_equation, mut grown) = (0, 0, 0);
    for (task, graph) in graphs(0, 90) {
        let refutes = check_each_method(&task, graph.least_cost());
        by_state_equation += usize::from(refutes[6]);
        improved +=
            graph.least_cost().filter(|&it| check_each_exact_search(&task, it)).iter().len();
        with_analysis(&task, |analysis| {
            let Ok(analysis @ Analysis { space, .. }) = analysis else { return };
            assert!(space.start.len() > 1 && space.packed_start().len() > 1);
            if let Some(Finding::NoPlan(Reason::Exhausted { states })) =
                run(analysis, portfolio::classical().remove(0))
            {
                assert!(states <= graph.states.len() as u64);
                // A registry first grows at 171 states.
                grown += usize::from(states > 250);
            }
        });
    }
    let counts = [improved, by_state_equation, grown];
    assert!(counts.iter().all(|&count| count >= 5), "{counts:?}");
}

/// The states in which `heuristic` is exact and not zero.
fn check_admissible(
    mut heuristic: impl Admissible<AtomSet>,
    Analysis { space, shared, .. }: &Analysis,
    StateGraph { states, edges, distances }: &StateGraph,
) -> usize {
    let atoms =
        states.iter().map(|state| space.atoms.such_that(|is| state.holds(is))).collect_vec();
    let (meter, mut exact) = (&mut shared.meter(), 0);
    for (state, edges) in edges.iter().enumerate() {
        let estimate = heuristic.evaluate(&atoms[state], INFINITE, meter).unwrap();
        assert!(estimate <= distances[state], "state {state} of {:?}", space.task);
        exact += usize::from(estimate == distances[state] && (1..INFINITE).contains(&estimate));
        for &(action, next) in edges.iter().filter(|edge| distances[edge.1] < INFINITE) {
            let estimate = heuristic.evaluate_successor(&atoms[next], action, INFINITE, meter);
            assert!(estimate.unwrap() <= distances[next], "state {next} of {:?}", space.task);
        }
    }
    exact
}

#[test]
fn admissible_heuristics_never_overestimate_in_any_reachable_state() {
    let (mut by_cuts, mut by_goals) = (0, 0);
    for (task, graph) in graphs(1500, 16) {
        with_analysis(&task, |analysis| {
            let Ok(analysis @ Analysis { space, relaxation, .. }) = analysis else { return };
            by_goals += check_admissible(GoalCosts::new(space, relaxation), analysis, &graph);
            by_cuts += check_admissible(LmCut::new(space, relaxation), analysis, &graph);
            // Exact search leaves out the actions that the mutexes show to be useless.
            finish(analysis, &mut H2Mutexes::new(analysis).unwrap());
            check_admissible(LmCut::new(space, relaxation), analysis, &graph);
        });
    }
    assert!(by_cuts > by_goals && by_goals > 100, "{by_cuts} {by_goals}");
}

#[test]
fn variables_follow_the_facts_in_every_reachable_state() {
    let mut multi_valued = 0;
    for (task, graph) in graphs(3000, 2) {
        let variables = task.variables();
        multi_valued += variables.domains().filter(|facts| facts.len() > 1).count();
        let values = |state: &State| {
            let value = |facts: &[FactId]| facts.iter().position(|&fact| state.holds(fact));
            variables
                .domains()
                .map(|facts| value(facts).map_or(0, |at| at as u32 + 1))
                .collect_vec()
        };
        for (state, edges) in graph.states.iter().zip(&graph.edges) {
            let before = values(state);
            let passes = |test: Test| match test {
                Test::Is(Assignment { variable, value }) => before[variable as usize] == value,
                Test::IsNot(Assignment { variable, value }) => before[variable as usize] != value,
            };
            let legal =
                task.actions().filter(|&action| variables.preconditions(action).all(passes));
            assert!(legal.map(|action| action.id).eq(edges.iter().map(|edge| edge.0)), "{task:?}");
            for &(action, next) in edges {
                let (mut after, truth) = (before.clone(), values(&graph.states[next]));
                for (when, Assignment { variable, value }) in variables.effects(task.action(action))
                {
                    if when.into_iter().all(passes) {
                        after[variable as usize] = value;
                    }
                }
                let mut basic = variables.domains().positions(|facts| !task.is_derived(facts[0]));
                assert!(basic.all(|variable| after[variable] == truth[variable]), "{task:?}");
            }
        }
    }
    assert!(multi_valued > 100, "{multi_valued}");
}

#[test]
fn bounds_are_seen_only_once_published_and_in_whatever_order_they_came() {
    let budget = Limits::default().start();
    let plans = [[2, 0], [1, 3], [1, 2]].map(|plan| plan.map(ActionId::new));
    for order in plans.iter().permutations(plans.len()) {
        let shared = Shared::new(&budget, &Quality::default());
        order.into_iter().for_each(|plan| offer(&shared, 7, plan));
        assert_eq!(shared.bounds().upper(), INFINITE);
        shared.publish();
        assert_eq!((shared.bounds().upper(), shared.bounds().plan()), (7, &plans[2][..]));
    }
}

#[test]
fn no_limit_turns_into_a_verdict_or_a_false_bound() {
    let mut solvable = 0;
    for (task, graph) in graphs(0, 6) {
        let least = graph.least_cost();
        solvable += usize::from(least.is_some());
        let cost = is_never_wrong(|limits| {
            let answer = task.solve(&Options::default().least_cost(true).limits(limits)).unwrap();
            let (outcome, best) = (answer.outcome(), answer.outcome().plan());
            assert!(least.is_none() || answer.lower_bound() <= least, "{answer:?}");
            assert!(best.is_none_or(|plan| !plan.is_optimal() || Some(plan.cost()) == least));
            outcome.stop().is_none().then(|| best.map(|plan| plan.cost()))
        });
        assert_eq!(cost, least);
    }
    assert!((1..6).contains(&solvable), "{solvable}");
}

#[test]
fn no_limit_turns_into_a_verdict_of_sat_or_greedy_search() {
    for (stated, least) in tasks(40).filter(|(stated, _)| stated.task.constraints.is_empty()) {
        let sat = (!stated.task.rules.is_recursive()).then_some(Engine::Sat);
        for engine in sat.into_iter().chain([Engine::Greedy]) {
            let has_plan = is_never_wrong(|limits| {
                let answer = stated.task.solve(&Options::default().engine(engine).limits(limits));
                let outcome = answer.unwrap().outcome;
                outcome.stop().is_none().then(|| outcome.plan().is_some())
            });
            assert_eq!(has_plan, least.is_some(), "{stated:?}");
        }
    }
}

/// The checks of a budget are counted in work, so a limit on them is a limit on work.
#[test]
fn an_action_of_thousands_of_atoms_takes_linear_work() {
    let mut task = Task::builder("wide");
    let [first, second] = [true, false]
        .map(|at_start| (0..20_000).map(|fact| task.fact(fact, at_start)).collect_vec());
    let done = task.fact("done", false);
    task.action("swap").needs(first.clone()).deletes(first).adds(second.clone());
    task.action("finish").needs(second).adds([done]);
    task.goal([done]);
    let limits = Limits::default().stop_after_checks(10_000, Stop::Time);
    let answer = task.build().unwrap().solve(&Options::default().limits(limits)).unwrap();
    assert!(matches!(answer.outcome(), Outcome::Solved(plan) if plan.cost() == 2), "{answer:?}");
}

#[test]
fn a_walk_keeps_to_the_rules() {
    let mut random = Rng::with_seed(1);
    for (stated, _) in tasks(1500).filter(|(stated, _)| stated.task.constraints.is_empty()) {
        with_analysis(&stated.task, |analysis| {
            let Ok(Analysis { space, shared, .. }) = analysis else { return };
            let (mut cursor, mut meter) = (Cursor::new(space), shared.meter());
            let (mut state, mut applicable) = (stated.play(&[]).unwrap(), Vec::new());
            for _ in 0..8 {
                space.applicable(&cursor.state, &mut applicable, &mut meter);
                let after = |action| stated.successor(state, action);
                let plain =
                    stated.task.actions().map(|it| it.id).filter(|&action| after(action).is_some());
                assert!(plain.eq(applicable.iter().copied().sorted()), "{stated:?}");
                let Some(&action) = random.choice(&applicable) else { break };
                state = after(action).unwrap();
                assert!(cursor.take(action, &mut meter));
                assert_eq!(cursor.state, atoms_of(space, state), "{stated:?}");
            }
        });
    }
}

#[test]
fn the_engines_agree_with_plain_search() {
    for (stated, least) in tasks(800) {
        for engine in [Engine::Auto, Engine::Greedy, Engine::Exact] {
            let answer = stated.task.solve(&Options::default().engine(engine)).unwrap();
            match answer.outcome() {
                Outcome::Solved(plan) => {
                    assert!(stated.play(plan.actions()).is_some() && least.is_some(), "{stated:?}");
                    assert!(!plan.is_optimal() || Some(plan.cost()) == least, "{stated:?}");
                    assert!(plan.is_optimal() || engine != Engine::Exact, "{stated:?}");
                }
                Outcome::Impossible(_) => assert_eq!(least, None, "{stated:?}"),
                unknown => panic!("{unknown:?} {stated:?}"),
            }
            assert_eq!(answer.lower_bound(), least.filter(|_| engine == Engine::Exact));
        }
    }
}

#[test]
fn an_unreachable_goal_names_what_blocks_it() {
    let mut task = Task::builder("door");
    let [has_key, is_open, is_out] =
        ["has-key", "is-open", "is-out"].map(|name| task.fact(name, false));
    task.action("unlock").needs([has_key]).adds([is_open]);
    task.action("leave").needs([is_open]).adds([is_out]);
    task.goal([is_out]);
    let answer = task.build().unwrap().solve(&Options::default()).unwrap();
    let Outcome::Impossible(reason) = answer.outcome() else { panic!("{answer:?}") };
    let record = r#"{"kind":"unreachable","goal":"is-out","missing":"has-key"}"#;
    assert_eq!(serde_json::to_string(reason).unwrap(), record);
}
