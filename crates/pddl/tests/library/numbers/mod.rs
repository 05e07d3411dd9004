//! Numeric fluents, metrics and object fluents.

mod language;
mod plain;

use std::time::Duration;

use itertools::Itertools;
use pegplan_base::{Limits, Status, Stop};
use pegplan_pddl::{Engine, Options, Plan, Problem, Quality};
use plain::{Value, World};

use crate::parse;

fn float(value: Value) -> f64 {
    *value.numer() as f64 / *value.denom() as f64
}

/// The worlds whose best cost plain search can tell, each with that and its text.
fn worlds(count: u64) -> impl Iterator<Item = (World, Option<f64>, Problem, String)> {
    (0..count).filter_map(|seed| {
        let world = World::new(seed);
        let (best, [domain, text]) = (world.best_cost()?, world.texts());
        let context = format!("seed {seed}\n{domain}\n{text}");
        let problem = match parse(&domain, &text) {
            // The metric reads a function that can never have a value.
            Err(fault) if fault.to_string().contains("has no value") && best.is_none() => {
                return None;
            }
            problem => problem.unwrap_or_else(|fault| panic!("{fault}\n{context}")),
        };
        Some((world, best.map(float), problem, context))
    })
}

/// What the plan costs by the plain interpreter, unless its numbers grow too long for that.
fn replayed(world: &World, plan: &Plan) -> Option<f64> {
    let mut state = world.start.clone();
    for step in plan.steps() {
        state.is_short().then_some(())?;
        state = world.take(&state, step[2..step.len() - 1].parse().unwrap()).expect("it is legal");
    }
    Some(float(world.cost(&state, plan.steps().len()).expect("it reaches the goal")))
}

#[test]
fn every_engine_agrees_with_a_plain_interpreter() {
    let mut counts = [0; 4];
    for (world, best, problem, context) in worlds(500) {
        let sat = best.map(|_| Engine::Sat);
        for engine in [Engine::Auto, Engine::Exact].into_iter().chain(sat) {
            // A metric that may fall can keep a proof from ending, though the states are few.
            let limits = Limits::default().threads(1).stop_after_checks(1500, Stop::Time);
            let answer = match problem.solve(&Options::default().engine(engine).limits(limits)) {
                Err(fault) if fault.to_string().contains("has no value") => continue,
                answer => answer.unwrap_or_else(|fault| panic!("{engine:?}: {fault}\n{context}")),
            };
            let (outcome, context) =
                (answer.outcome(), format!("{engine:?} {answer:?}\n{context}"));
            match outcome.status() {
                Status::Unknown => {
                    assert!(engine != Engine::Auto || world.metric.is_some(), "{context}")
                }
                status => assert_eq!(status == Status::Solved, best.is_some(), "{context}"),
            }
            assert!(
                answer.lower_bound().zip(best).is_none_or(|(bound, best)| bound <= best),
                "{context}"
            );
            if let Some(plan) = outcome.plan() {
                assert!(replayed(&world, plan).is_none_or(|cost| cost == plan.cost()), "{context}");
                assert!(!plan.is_optimal() || Some(plan.cost()) == best, "{context}");
                let is_long = plan.steps().len() > 1;
                counts[0] += usize::from(is_long && plan.is_optimal() && engine == Engine::Exact);
                counts[1] += usize::from(is_long && engine == Engine::Sat);
            }
            counts[2] += usize::from(outcome.status() == Status::Impossible);
            counts[3] +=
                usize::from(outcome.status() == Status::Unknown && engine == Engine::Exact);
        }
    }
    let [optima, by_sat, denials, unproved] = counts;
    assert!(optima > 40 && by_sat > 30 && denials > 60 && unproved < optima / 5, "{counts:?}");
}

#[test]
fn the_validator_agrees_with_a_plain_interpreter() {
    let mut valid = 0;
    for (seed, (world, _, problem, context)) in (0..).zip(worlds(400)) {
        let (mut rng, mut state, mut steps) =
            (fastrand::Rng::with_seed(seed), world.start.clone(), Vec::new());
        for _ in 0..20 {
            let action = rng.usize(..world.action_count());
            let next = world.take(&state, action);
            steps.push(format!("(a{action})"));
            let cost = next.as_ref().and_then(|next| world.cost(next, steps.len()));
            let found = problem.check(&steps.join("\n"), &Limits::default()).unwrap();
            assert_eq!(found.cost(), cost.map(float), "{steps:?} {}\n{context}", found.message());
            valid += usize::from(found.is_valid());
            match next {
                Some(next) => state = next,
                None => _ = steps.pop(),
            }
        }
    }
    assert!(valid > 300, "{valid}");
}

#[test]
fn limits_on_the_cost_and_lists_of_plans_hold_with_numbers() {
    let (mut lists, mut denials) = (0, 0);
    for (world, best, problem, context) in worlds(250) {
        let Some(best) = best.filter(|_| !matches!(world.metric, Some((_, true)))) else {
            continue;
        };
        let limits = || {
            Limits::default()
                .threads(1)
                .stop_after_checks(1500, Stop::Time)
                .timeout(Duration::from_secs(60))
        };
        let solve = |quality: Quality, least_cost| {
            problem
                .solve_for(&quality, &Options::default().least_cost(least_cost).limits(limits()))
                .ok()
        };
        for (most, wrong) in [(best + 0.01, Status::Impossible), (best - 0.01, Status::Solved)] {
            let Some(answer) = solve(Quality::default().max_cost(most), false) else { continue };
            assert_ne!(answer.outcome().status(), wrong, "{most} {context}");
            assert!(answer.outcome().plan().is_none_or(|plan| plan.cost() <= most), "{context}");
            denials += usize::from(answer.outcome().status() == Status::Impossible);
        }
        let Some(answer) = solve(Quality::default().plans(3), true) else { continue };
        let costs = answer.plans().iter().map(Plan::cost).collect_vec();
        assert!(
            costs.is_sorted() && (answer.outcome().stop().is_some() || costs[0] == best),
            "{costs:?} {context}"
        );
        assert!(
            answer
                .plans()
                .iter()
                .all(|it| replayed(&world, it).is_none_or(|cost| cost == it.cost()))
        );
        lists += usize::from(costs.len() == 3);
    }
    assert!(lists > 20 && denials > 40, "{lists} lists, {denials} denials");
}
