//! Better plans, plans within a cost and lists of plans, against plain search.

use std::cell::RefCell;
use std::collections::HashSet;

use fastrand::Rng;
use itertools::Itertools;
use pegplan_base::testing::is_never_wrong;
use pegplan_base::{Limits, Outcome};

use super::large::StateGraph;
use super::{graphs, offer, with_analysis};
use crate::search::algorithms::replanning::Replanning;
use crate::search::bounds::{CostBounds, Tightening};
use crate::search::space::SearchSpace;
use crate::work::MILLISECOND;
use crate::{ActionId, Engine, Options, Plan, Quality, Reason, Task};

/// The cost of each multiset of actions that makes a plan with no state twice, if they are few.
fn plain_costs(task: &Task, graph: &StateGraph) -> Option<Vec<u64>> {
    let (mut found, mut paths) = (HashSet::new(), vec![(vec![0], Vec::new())]);
    for _ in 0..3000 {
        let Some((states, plan)) = paths.pop() else {
            let cost = |plan: Vec<ActionId>| Plan::new(task, plan, false).cost;
            return Some(found.into_iter().map(cost).sorted().collect());
        };
        let last: usize = states[states.len() - 1];
        if task.goal().holds(&graph.states[last]) {
            found.insert(plan.iter().copied().sorted().collect_vec());
        }
        for &(action, next) in graph.edges[last].iter().filter(|it| !states.contains(&it.1)) {
            paths.push(([&states[..], &[next]].concat(), [&plan[..], &[action]].concat()));
        }
    }
    None
}

fn check_list(task: &Task, plans: &[Plan]) -> Vec<u64> {
    assert!(plans.iter().map(|it| it.actions.iter().sorted().collect_vec()).all_unique());
    for Plan { actions, .. } in plans {
        assert!(task.validate(actions).is_ok());
        assert!((0..=actions.len()).map(|end| task.play(&actions[..end]).unwrap()).all_unique());
    }
    let costs = plans.iter().map(Plan::cost).collect_vec();
    assert!(costs.is_sorted());
    costs
}

#[test]
fn lists_of_plans_are_those_of_plain_enumeration() {
    let (mut random, mut cut, mut whole) = (Rng::with_seed(1), 0, 0);
    for (task, graph) in graphs(1500, 0) {
        let Some(mut costs) = plain_costs(&task, &graph).filter(|it| !it.is_empty()) else {
            continue;
        };
        let (count, mut quality) = (random.usize(1..12), Quality::default());
        if random.u8(..4) == 0 {
            let most = *random.choice(&costs).unwrap();
            quality = quality.max_cost(most);
            costs.retain(|&cost| cost <= most);
        }
        let (quality, is_whole) = (quality.plans(count), costs.len() < count);
        cut += usize::from(costs.len() > count);
        whole += usize::from(is_whole && costs.len() > 1);
        costs.truncate(count);
        for least_cost in [true, false] {
            let answer =
                task.solve_for(&quality, &Options::default().least_cost(least_cost)).unwrap();
            assert_eq!(answer.outcome(), &Outcome::Solved(answer.plans()[0].clone()));
            let listed = check_list(&task, answer.plans());
            assert_eq!((listed.len(), answer.has_every_plan), (costs.len(), is_whole), "{task:?}");
            assert!(listed == costs || !least_cost, "{listed:?} {costs:?} {task:?}");
        }
    }
    assert!(cut > 50 && whole > 50, "{cut} {whole}");
}

#[test]
fn reorderings_take_no_time() {
    let mut task = Task::builder("switches");
    for switch in 0..12 {
        let is_on = task.fact(switch, false);
        task.action(format!("press {switch}")).needs([!is_on]).adds([is_on]);
        task.action(format!("kick {switch}")).needs([!is_on]).adds([is_on]).cost(2 + switch);
        task.goal([is_on]);
    }
    let (task, options) = (task.build().unwrap(), Options::default().least_cost(true));
    let answer = task.solve_for(&Quality::default().plans(5), &options).unwrap();
    assert_eq!(check_list(&task, answer.plans()), [12, 13, 14, 15, 15]);
}

#[test]
fn a_cost_is_within_reach_just_from_the_least_up() {
    let mut refuted = 0;
    for (task, graph) in graphs(1000, 20) {
        let Some(least) = graph.least_cost().filter(|&cost| cost > 0) else { continue };
        let solve = |most| task.solve_for(&Quality::default().max_cost(most), &Options::default());
        assert_eq!(solve(least).unwrap().outcome().plan().map(Plan::cost), Some(least));
        assert_eq!(solve(least - 1).unwrap().outcome, Outcome::Impossible(Reason::MaxCost {}));
        refuted += 1;
    }
    assert!(refuted > 50, "{refuted}");
}

/// A plan that wanders at random for as long as it stays among states that have one.
fn wandering_plan(task: &Task, graph: &StateGraph, random: &mut Rng) -> Option<Vec<ActionId>> {
    let (mut state, mut plan) = (0, Vec::new());
    while plan.len() < 300 {
        let edges = graph.edges[state].iter().filter(|it| graph.distances[it.1] < u64::MAX);
        let edges = edges.collect_vec();
        if task.goal().holds(&graph.states[state]) && (edges.is_empty() || plan.len() > 20) {
            return Some(plan);
        }
        let nearest = edges.iter().min_by_key(|it| graph.distances[it.1])?;
        let &&(action, next) = if random.bool() { nearest } else { random.choice(&edges)? };
        plan.push(action);
        state = next;
    }
    None
}

#[test]
fn replanning_alone_keeps_a_plan_valid_and_mostly_makes_it_cheapest() {
    let (mut random, mut dear, mut mended) = (Rng::with_seed(2), 0, 0);
    for (task, graph) in graphs(600, 30) {
        let Some(plan) = wandering_plan(&task, &graph, &mut random) else { continue };
        with_analysis(&task, |analysis| {
            let analysis = analysis.unwrap();
            let (shared, cost) = (&analysis.shared, analysis.space.cost_of(&plan));
            shared.reset(CostBounds::new(None).aimed_at(0));
            offer(shared, cost, &plan);
            analysis.publish();
            let mut best = shared.bounds();
            Replanning::new(analysis, &analysis.space, 0)
                .tighten(&mut best, 2 * MILLISECOND)
                .unwrap();
            assert!(task.validate(best.plan()).is_ok(), "{task:?}");
            assert_eq!(best.upper(), analysis.space.cost_of(best.plan()));
            dear += usize::from(Some(cost) > graph.least_cost());
            mended += usize::from(best.upper() < cost && Some(best.upper()) == graph.least_cost());
        });
    }
    assert!(dear > 100 && 10 * mended > 9 * dear, "{mended} of {dear}");
}

#[test]
fn improving_tells_of_each_cheaper_plan_and_ends_at_the_cheapest() {
    let mut random = Rng::with_seed(3);
    for (task, graph) in graphs(300, 10) {
        let Some(first) = wandering_plan(&task, &graph, &mut random) else { continue };
        let told = RefCell::new(Vec::new());
        let tell = |plan: &Plan| told.borrow_mut().push(plan.clone());
        let quality = Quality::default().improve(true).start_from(&first).on_plan(&tell);
        let answer = task.solve_for(&quality, &Options::default()).unwrap();
        let (best, told) = (answer.outcome().plan().unwrap(), told.into_inner());
        assert!(best.is_optimal() && Some(best.cost) == graph.least_cost(), "{task:?}");
        assert_eq!((&told[0].actions, told[told.len() - 1].cost), (&first, best.cost));
        assert!(told.is_sorted_by(|one, next| one.cost > next.cost));
    }
}

#[test]
fn no_limit_turns_into_a_false_claim_about_costs() {
    for (task, graph) in graphs(0, 6) {
        let Some(least) = graph.least_cost().filter(|&cost| cost > 0) else { continue };
        let solve = |quality: Quality, least_cost, limits| {
            let options = Options::default().least_cost(least_cost).limits(limits);
            let answer = task.solve_for(&quality, &options).unwrap();
            assert!(answer.lower_bound() <= Some(least));
            assert!(answer.outcome().plan().is_none_or(|it| !it.is_optimal() || it.cost == least));
            answer
        };
        let improved = is_never_wrong(|limits| {
            let answer = solve(Quality::default().improve(true), false, limits);
            answer.outcome().plan().filter(|plan| plan.is_optimal()).map(Plan::cost)
        });
        let has_plan = is_never_wrong(|limits| {
            let outcome = solve(Quality::default().max_cost(least), false, limits).outcome;
            outcome.stop().is_none().then(|| outcome.plan().is_some())
        });
        let cheapest = is_never_wrong(|limits| {
            let answer = solve(Quality::default().plans(4), true, limits);
            answer.outcome().stop().is_none().then(|| check_list(&task, answer.plans()))
        });
        assert_eq!((improved, has_plan, cheapest[0]), (least, true, least));
    }
}

/// A round trip through towns whose distances are random.
fn tour(towns: usize, seed: u64) -> Task {
    let (mut task, mut random) = (Task::builder("tour"), Rng::with_seed(seed));
    let [at, seen] = ["at", "seen"].map(|name| {
        (0..towns).map(|town| task.fact(format!("{name} {town}"), town == 0)).collect_vec()
    });
    for (from, to) in (0..towns).cartesian_product(0..towns).filter(|(from, to)| from != to) {
        let action = task.action(format!("go {from} {to}")).cost(random.u64(1..100));
        action.needs([at[from]]).deletes([at[from]]).adds([at[to], seen[to]]);
    }
    task.at_most_one(at.clone());
    task.goal(seen.into_iter().chain([at[0]]));
    task.build().unwrap()
}

#[test]
fn the_answer_does_not_depend_on_the_threads() {
    for (seed, engine) in [(1, Engine::Auto), (2, Engine::Greedy), (3, Engine::Auto)] {
        let task = tour(14, seed);
        let solve = |quality: Quality, threads| {
            let told = RefCell::new(Vec::new());
            let tell = |plan: &Plan| told.borrow_mut().push(plan.clone());
            let options =
                Options::default().engine(engine).limits(Limits::default().threads(threads));
            let answer =
                task.solve_for(&Quality { on_plan: Some(&tell), ..quality }, &options).unwrap();
            (answer.outcome, answer.engine, told.into_inner())
        };
        let least = solve(Quality::default().improve(true), 1).0.plan().unwrap().cost;
        let asks: [fn(u64) -> Quality<'static>; 3] = [
            |_| Quality::default().improve(true),
            |least| Quality::default().max_cost(least),
            |least| Quality::default().max_cost(least - 1),
        ];
        for ask in asks {
            assert!([1, 2, 5].map(|threads| solve(ask(least), threads)).iter().all_equal());
        }
    }
}

#[test]
fn a_plan_to_start_from_and_the_count_are_checked() {
    let (task, options) = (tour(3, 1), Options::default());
    let fault = |quality: Quality| task.solve_for(&quality, &options).unwrap_err().to_string();
    assert!(fault(Quality::default().start_from(&[])).ends_with("misses the goal"));
    assert!(fault(Quality::default().plans(0)).ends_with("from 1 to 10000, not 0"));
}
