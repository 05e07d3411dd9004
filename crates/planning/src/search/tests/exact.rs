//! Abstractions against true distances, and pruning against plain search.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use pegplan_base::limits::Stop;
use pegplan_base::testing::is_never_wrong;
use pegplan_base::{Limits, Outcome};

use super::large::StateGraph;
use super::{check_admissible, finish, graphs, with_analysis};
use crate::search::algorithms::astar::AStar;
use crate::search::analysis::Analysis;
use crate::search::bounds::{CostBounds, Tightening};
use crate::search::h2::H2Mutexes;
use crate::search::heuristics::abstractions::Abstractions;
use crate::search::heuristics::abstractions::refutation::Refutation;
use crate::search::heuristics::goal_costs::GoalCosts;
use crate::search::heuristics::lm_cut::LmCut;
use crate::search::heuristics::{Admissible, Blind, Heuristic as _, INFINITE};
use crate::search::pruning::stubborn_sets::StubbornSets;
use crate::search::pruning::symmetries::{Generators, Symmetries};
use crate::search::pruning::{ActionPruning, StatePruning};
use crate::search::shared::Shared;
use crate::search::space::SearchSpace;
use crate::search::space::classical::AtomSet;
use crate::search::turns::Finding;
use crate::work::Work;
use crate::{ActionId, Heuristic, LARGEST_COST, Options, Quality, Reason, Task};

/// Robots that follow the same random rules, and share some switches. Each has a place and a flag.
/// Now and then one differs from the others in a single detail, which is no symmetry.
fn robots(seed: u64) -> Task {
    let (mut random, mut task) = (Rng::with_seed(seed), Task::builder("robots"));
    let (count, places) = (random.usize(3..=4), random.usize(3..=4));
    let (has_rules, has_conditions, sharing) = (seed % 4 == 1, seed % 4 >= 2, random.u8(..4));
    let scale = if seed % 7 == 6 { LARGEST_COST / 8 } else { 1 };
    let switches = [0, 1].map(|switch| task.fact(format!("s{switch}"), random.bool()));
    let any_is_flagged = has_rules.then(|| task.derived_fact("any"));
    let (rules, oddity) = (random.fork(), random.u8(..10));
    for robot in 0..count {
        let (mut random, is_odd) = (rules.clone(), |kind| robot == 1 && oddity == kind);
        let at = (0..places).map(|it| task.fact(format!("r{robot}@{it}"), it == 0)).collect_vec();
        let flag = task.fact(format!("f{robot}"), is_odd(0));
        task.at_most_one(at.clone());
        let mut goal = vec![at[places - 1 - usize::from(is_odd(1))].into(), flag.is(random.bool())];
        if let Some(any) = any_is_flagged {
            task.rule(any, [flag.is(!is_odd(2))]);
            let is_done = task.derived_fact(format!("done{robot}"));
            task.rule(is_done, goal.drain(..));
            goal.push(is_done.into());
        }
        task.goal(goal);
        for number in 0..3 * places {
            let from = number % places;
            let to = if number < places { (from + 1) % places } else { random.usize(..places) };
            let is_odd = |kind| number == 0 && is_odd(kind);
            let cost = scale * (random.u64(..5) + u64::from(is_odd(3)));
            let mut action = task.action(format!("r{robot}/{number}")).cost(cost).needs([at[from]]);
            if from != to {
                action = action.deletes([at[from]]).adds([at[to]]);
            }
            let mut condition = || {
                let fact =
                    if random.u8(..6) < sharing { switches[random.usize(..2)] } else { flag };
                fact.is(random.bool())
            };
            let [need, when, effect] = [(); 3].map(|()| condition());
            let action = match (random.u8(..6), any_is_flagged) {
                (0 | 1, _) => action.needs([if is_odd(4) { !need } else { need }]),
                (2, Some(any)) => action.needs([any.is(need.value())]),
                _ => action,
            };
            if random.bool() {
                action.when(
                    has_conditions.then_some(when),
                    [if is_odd(5) { !effect } else { effect }],
                );
            }
        }
    }
    task.build().unwrap()
}

fn all_graphs(small: u64, large: u64, fleets: u64) -> impl Iterator<Item = (Task, StateGraph)> {
    let fleets = (0..fleets).map(robots).map(|task| (StateGraph::new(&task), task));
    graphs(small, large).chain(fleets.map(|(graph, task)| (task, graph)))
}

/// Runs `test` on each task that has a relaxed plan, and on every other one after h².
fn for_each(
    tasks: impl Iterator<Item = (Task, StateGraph)>,
    mut test: impl for<'a> FnMut(&'a Analysis<'a>, &StateGraph, &[AtomSet]),
) {
    for (number, (task, graph)) in tasks.enumerate() {
        let budget = Limits::default().start();
        let shared = Shared::new(&budget, &Quality::default());
        let Ok(analysis) = Analysis::new(&task, number as u64, shared).unwrap() else { continue };
        if number % 8 < 4 {
            finish(&analysis, &mut H2Mutexes::new(&analysis).unwrap());
        }
        let atoms = graph.states.iter().map(|it| analysis.space.atoms.such_that(|is| it.holds(is)));
        test(&analysis, &graph, &atoms.collect_vec());
    }
}

/// The heuristic after it has been improved for some states.
fn trained<'a>(analysis: &'a Analysis<'a>, states: &[AtomSet], steps: usize) -> Abstractions<'a> {
    let Analysis { space, shared, .. } = analysis;
    let (mut random, meter) = (analysis.random(0), &mut shared.meter());
    let mut heuristic = Abstractions::new(space, shared, random.fork()).unwrap();
    (0..steps).for_each(|_| heuristic.improve(random.choice(states).unwrap(), meter).unwrap());
    heuristic
}

#[test]
fn abstractions_never_overestimate_in_any_reachable_state() {
    let (mut exact, mut summed, mut with_rules) = (0, 0, [0; 2]);
    for_each(
        all_graphs(700, 12, 80),
        |analysis @ Analysis { space, relaxation, .. }, graph, states| {
            let heuristic = trained(analysis, states, if states.len() > 100 { 12 } else { 3 });
            summed += usize::from(heuristic.projections_in_use() >= 5);
            let count = check_admissible(heuristic, analysis, graph);
            exact += count;
            if !space.derivation.is_empty() {
                with_rules[0] += count;
                with_rules[1] += check_admissible(LmCut::new(space, relaxation), analysis, graph);
            }
        },
    );
    assert!(exact > 10_000 && summed > 30, "{exact} {summed}");
    assert!(with_rules[0] > with_rules[1], "{with_rules:?}");
}

#[test]
fn a_successor_gets_the_same_estimate_from_its_parent_as_by_itself() {
    for_each(all_graphs(0, 4, 12), |analysis, graph, states| {
        let mut heuristic = trained(analysis, states, 9);
        // With no work on the meter, no improvement is due.
        let meter = || analysis.shared.meter();
        let whole = states.iter().map(|it| heuristic.evaluate(it, INFINITE, &mut meter()).unwrap());
        let whole = whole.collect_vec();
        for (state, edges) in graph.edges.iter().enumerate().filter(|it| whole[it.0] < INFINITE) {
            heuristic.evaluate(&states[state], INFINITE, &mut meter()).unwrap();
            for &(action, next) in edges {
                let estimate =
                    heuristic.evaluate_successor(&states[next], action, INFINITE, &mut meter());
                assert_eq!(estimate, Ok(whole[next]));
            }
        }
    });
}

/// Checks that each state keeps its distance if only the `edges` are left.
fn check_distances(task: &Task, graph: &StateGraph, edges: &[Vec<(ActionId, usize)>]) {
    let at_goal = |state| if task.goal().holds(state) { 0 } else { INFINITE };
    let (mut distances, mut before) = (graph.states.iter().map(at_goal).collect_vec(), Vec::new());
    while distances != before {
        before = distances.clone();
        for (from, edges) in edges.iter().enumerate().rev() {
            let by = |&(action, to): &(_, usize)| {
                distances[to].saturating_add(task.action(action).cost())
            };
            distances[from] = edges.iter().map(by).fold(distances[from], u64::min);
        }
    }
    assert!(distances == graph.distances, "{task:?}");
}

#[test]
fn pruning_keeps_the_distance_of_every_reachable_state() {
    let (mut by_sets, mut by_twins, mut replaced) = (0, 0, 0);
    for_each(all_graphs(4000, 4, 200), |Analysis { space, shared, .. }, graph, states| {
        let generators = Generators::new(space.task, shared);
        let (mut sets, mut symmetries) =
            (StubbornSets::new(space), Symmetries::new(space, &generators));
        let numbers: HashMap<_, _> = states.iter().zip(0..).collect();
        let meter = &mut shared.meter();
        let edges = states.iter().zip(&graph.edges).map(|(state, edges)| {
            let mut actions = edges.iter().map(|edge| edge.0).collect_vec();
            sets.iter_mut().for_each(|sets| sets.restrict(state, &mut actions, meter));
            by_sets += usize::from((1..edges.len()).contains(&actions.len()));
            let before = actions.len();
            symmetries.iter_mut().for_each(|it| it.prune(state, &mut actions, meter));
            by_twins += before - actions.len();
            let kept =
                edges.iter().filter(|edge| actions.contains(&edge.0)).map(|&(action, next)| {
                    let mut twin = states[next].clone();
                    symmetries.iter().for_each(|it| it.canonicalize(&mut twin, meter));
                    space.derive(&mut twin, &mut Default::default(), meter);
                    replaced += usize::from(twin != states[next]);
                    assert_eq!(graph.distances[numbers[&twin]], graph.distances[next]);
                    (action, numbers[&twin])
                });
            kept.collect()
        });
        check_distances(space.task, graph, &edges.collect_vec());
    });
    let counts = [by_sets, by_twins, replaced];
    assert!(counts.iter().all(|&count| count > 10_000), "{counts:?}");
}

/// The cost of the plan that A* finds with every kind of pruning from its first state on.
fn cheapest<'a>(analysis: &'a Analysis<'a>, heuristic: impl Admissible<AtomSet>) -> Option<u64> {
    let Analysis { space, relaxation, shared, symmetries, .. } = analysis;
    let mut search = AStar::new(space, shared, GoalCosts::new(space, relaxation), heuristic)
        .pruning_actions(StubbornSets::new(space));
    let generators = symmetries.get_or_init(|| Generators::new(space.task, shared));
    Symmetries::new(space, generators).into_iter().for_each(|it| search.restart_with(it));
    let mut bounds = CostBounds::new(None).aimed_at(0);
    if search.tighten(&mut bounds, Work::MAX / 2) == Err(Stop::Incomplete) {
        return None;
    }
    assert!(bounds.are_tight() && space.task.validate(bounds.plan()).is_ok(), "{:?}", space.task);
    Some(space.cost_of(bounds.plan()))
}

#[test]
fn a_pruned_search_finds_a_real_plan_of_the_least_cost() {
    for_each(
        all_graphs(1000, 6, 120),
        |analysis @ Analysis { space, relaxation, .. }, graph, states| {
            let costs = [
                cheapest(analysis, Blind),
                cheapest(analysis, LmCut::new(space, relaxation)),
                cheapest(analysis, trained(analysis, states, 2)),
            ];
            assert_eq!(costs, [graph.least_cost(); 3], "{:?}", space.task);
        },
    );
}

/// A robot with two hands takes balls from one room to the other.
fn gripper(balls: usize) -> Task {
    let mut task = Task::builder("gripper");
    let robot = [0, 1].map(|room| task.fact(format!("robot@{room}"), room == 0));
    let free = [0, 1].map(|hand| task.fact(format!("free{hand}"), true));
    for room in 0..2 {
        task.action(format!("leave{room}"))
            .needs([robot[room]])
            .deletes([robot[room]])
            .adds([robot[1 - room]]);
    }
    for ball in 0..balls {
        let at = [0, 1, 2, 3].map(|place| task.fact(format!("b{ball}@{place}"), place == 0));
        task.at_most_one(at);
        task.goal([at[1]]);
        for (room, hand) in iproduct!(0..2, 0..2) {
            let (lying, held) = ([at[room], free[hand]], [at[2 + hand]]);
            let name = format!("{ball}/{room}/{hand}");
            task.action(format!("pick{name}"))
                .needs([robot[room]])
                .needs(lying)
                .deletes(lying)
                .adds(held);
            task.action(format!("drop{name}"))
                .needs([robot[room]])
                .needs(held)
                .deletes(held)
                .adds(lying);
        }
    }
    task.build().unwrap()
}

/// Without symmetry there are 2^30 states and more. The checks of a budget are a limit on work.
#[test]
fn interchangeable_objects_do_not_defeat_any_heuristic() {
    let task = gripper(30);
    for &heuristic in Heuristic::ALL {
        let limits = Limits::default().stop_after_checks(2_000_000, Stop::Time);
        let answer = task.solve(&Options::default().heuristic(heuristic).limits(limits)).unwrap();
        let is_proved = matches!(answer.outcome(), Outcome::Solved(plan) if plan.cost() == 89);
        assert!(is_proved, "{heuristic:?} {answer:?}");
    }
}

#[test]
fn no_limit_gives_any_heuristic_a_false_bound() {
    for ((task, graph), &heuristic) in all_graphs(0, 0, 8).zip(Heuristic::ALL.iter().rev().cycle())
    {
        let least = graph.least_cost();
        let cost = is_never_wrong(|limits| {
            let answer =
                task.solve(&Options::default().heuristic(heuristic).limits(limits)).unwrap();
            assert!(least.is_none() || answer.lower_bound() <= least, "{answer:?}");
            answer
                .outcome()
                .stop()
                .is_none()
                .then(|| answer.outcome().plan().map(|plan| plan.cost()))
        });
        assert_eq!(cost, least);
    }
}

#[test]
fn a_projection_with_no_plan_names_the_facts_that_matter() {
    // Three tokens cannot fill four places, whatever becomes of the lamps.
    let mut task = Task::builder("tokens");
    let places = [0, 1, 2, 3].map(|place| task.fact(format!("p{place}"), place < 3));
    for (from, to) in iproduct!(places, places).filter(|(from, to)| from != to) {
        task.action(format!("{from:?}{to:?}")).needs([from.into(), !to]).deletes([from]).adds([to]);
    }
    for number in 0..20 {
        let lamp = task.fact(format!("lamp{number}"), false);
        task.action(format!("light{number}")).adds([lamp]);
    }
    task.goal(places);
    with_analysis(&task.build().unwrap(), |analysis| {
        let analysis @ Analysis { space, shared, .. } = analysis.unwrap();
        let found =
            finish(analysis, &mut Refutation::new(space, shared, analysis.random(0)).unwrap());
        let Some(Finding::NoPlan(reason @ Reason::Abstraction { .. })) = found else {
            panic!("{found:?}")
        };
        let record = r#"{"kind":"abstraction","facts":["p0","p1","p2","p3"]}"#;
        assert_eq!(serde_json::to_string(&reason).unwrap(), record);
    });
}
