//! Random tasks with hundreds of facts and thousands of states, and the true distances in any task.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use crate::{ActionId, FactId, State, Task};

const COUNTERS: usize = 4;
/// Each counter is kept so many times over, so that a state takes several words even when packed.
const COPIES: usize = 4;

/// Counters with a fact for each value. An action moves two, and may depend on a third. For odd
/// seeds it keeps their sum, which the state equation sees and pairs of facts seldom do.
pub(super) fn large_task(seed: u64) -> Task {
    let (mut random, mut task) = (Rng::with_seed(seed), Task::builder("counters"));
    let (values, keeps_sum) = (random.usize(6..=8), seed % 2 == 1);
    let start = [(); COUNTERS].map(|()| random.usize(..values));
    for (counter, value, copy) in iproduct!(0..COUNTERS, 0..values, 0..COPIES) {
        task.fact(format!("c{counter}={value}/{copy}"), value == start[counter]);
    }
    let facts = |counter: usize, value: usize| {
        (0..COPIES).map(move |copy| FactId::new((counter * values + value) * COPIES + copy))
    };
    for counter in 0..COUNTERS {
        task.at_most_one((0..values).flat_map(|value| facts(counter, value).take(1)));
    }
    let (lamp, is_lit) = (task.fact("lamp", false), task.derived_fact("is-lit"));
    task.rule(is_lit, [lamp]);
    task.rule(is_lit, facts(0, 0));
    for number in 0..random.usize(40..120) {
        let mut counters: [usize; COUNTERS] = std::array::from_fn(|counter| counter);
        random.shuffle(&mut counters);
        let [up, down] = [(); 2].map(|()| random.usize(1..values));
        let last = if keeps_sum { down - 1 } else { random.usize(..values) };
        let mut action = task.action(number).cost(random.u64(0..5));
        for (counter, from, to) in [(counters[0], up - 1, up), (counters[1], down, last)] {
            let from = facts(counter, from);
            action = action.needs(from.clone()).deletes(from).adds(facts(counter, to));
        }
        let third = facts(counters[2], random.usize(..values)).take(1);
        match random.u8(..8) {
            0 => action.needs(third.map(|fact| !fact)),
            1 => action.needs([is_lit]),
            2 => action.when(third, [lamp.is(random.bool())]),
            _ => action,
        };
    }
    for counter in 0..COUNTERS - usize::from(!keeps_sum) {
        task.goal(facts(counter, random.usize(..values)));
    }
    task.build().unwrap()
}

/// All the states that can be reached, found by the rules with which plans are validated.
pub(super) struct StateGraph {
    pub(super) states: Vec<State>,
    pub(super) edges: Vec<Vec<(ActionId, usize)>>,
    /// The cost of each state's cheapest plan, or `u64::MAX`.
    pub(super) distances: Vec<u64>,
}

impl StateGraph {
    pub(super) fn new(task: &Task) -> Self {
        let mut numbers = HashMap::from([(task.start().clone(), 0)]);
        let (mut states, mut edges) = (vec![task.start().clone()], Vec::new());
        while let Some(state) = states.get(edges.len()).cloned() {
            let legal = task.actions().filter(|action| state.holds_all(action.preconditions()));
            let successors = legal.map(|action| {
                let number = numbers.entry(action.successor(&state)).or_insert_with_key(|next| {
                    states.push(next.clone());
                    states.len() - 1
                });
                (action.id(), *number)
            });
            edges.push(successors.collect_vec());
        }
        let at_goal = |state| if task.goal().holds(state) { 0 } else { u64::MAX };
        let (mut distances, mut before) = (states.iter().map(at_goal).collect_vec(), Vec::new());
        while distances != before {
            before = distances.clone();
            for (from, edges) in edges.iter().enumerate().rev() {
                for &(action, to) in edges {
                    let by_it = distances[to].saturating_add(task.action(action).cost());
                    distances[from] = distances[from].min(by_it);
                }
            }
        }
        Self { states, edges, distances }
    }

    pub(super) fn least_cost(&self) -> Option<u64> {
        Some(self.distances[0]).filter(|&cost| cost < u64::MAX)
    }
}
