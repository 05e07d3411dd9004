//! Each method alone, and all together, against plain search on random tasks.

use fastrand::Rng;
use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::{Limits, Outcome};
use pegplan_sat::Halt;

use super::cheapest::{CheapestSearch, CostBounds};
use super::landmark_cut::{INFINITE, LandmarkCut};
use super::pairs::PairReachability;
use super::portfolio::first_plan_members;
use super::space::{Cursor, StateSpace};
use super::spending::SharedBudget;
use super::turns::{Finding, Resumable, Work};
use super::{Analysis, action_ids};
use crate::tests::random::{RandomTask, StateBits};
use crate::{ActionId, Engine, FactId, Options, Reason, Task};

/// Random tasks, some with a constraint, each with the cost of its cheapest plan.
fn tasks(count: u64) -> impl Iterator<Item = (RandomTask, Option<u64>)> {
    (0..count).map(|seed| {
        let mut random = Rng::with_seed(seed);
        let mut stated = RandomTask::new(&mut random);
        let task = &mut stated.task;
        let is_lasting =
            |&fact: &FactId| !task.rules.is_derived(fact) && task.index().setters(!fact).is_empty();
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
fn finish(method: &mut dyn Resumable) -> Option<Finding> {
    let mut turns = std::iter::successors(Some(1), |until: &Work| Some(until + 100 + until / 4));
    turns.find_map(|until| match method.advance(until) {
        Ok(finding) => finding.map(Some),
        Err(Halt::Stopped(Stop::Incomplete)) => Some(None),
        Err(halt) => panic!("{halt:?}"),
    })?
}

fn with_analysis(task: &Task, test: impl FnOnce(Result<&Analysis, &Reason>)) {
    let budget = Limits::default().start();
    let shared = SharedBudget::new(&budget);
    test(Analysis::new(task, &shared).unwrap().as_ref());
}

#[test]
fn no_plan_passes_a_dead_end() {
    let mut pruned = 0;
    for (stated, _) in tasks(3000) {
        with_analysis(&stated.task, |analysis| {
            let Ok(analysis @ Analysis { space, shared, .. }) = analysis else { return };
            finish(&mut PairReachability::new(analysis).unwrap());
            let reachable = stated.distances(|_| 1).into_keys().collect_vec();
            let mut alive = stated.goal_states(|_| 1).into_keys().collect_vec();
            let mut done = 0;
            while let Some(&after) = alive.get(done) {
                done += 1;
                for (&before, action) in reachable.iter().cartesian_product(stated.task.actions()) {
                    if stated.successor(before, action.id) == Some(after) {
                        assert!(space.is_useful(action.id.index() as u32), "{stated:?}");
                        alive.extend((!alive.contains(&before)).then_some(before));
                    }
                }
            }
            for state in reachable {
                if space.is_dead_end(&atoms_of(space, state), &mut shared.spending()) {
                    assert!(!alive.contains(&state), "{stated:?}");
                    pruned += 1;
                }
            }
        });
    }
    assert!(pruned > 30, "{pruned}");
}

fn atoms_of(space: &StateSpace, state: StateBits) -> Vec<u64> {
    space.atoms.such_that(|is| (state >> is.fact().index() & 1 == 1) == is.value())
}

#[test]
fn each_method_finds_a_plan_just_if_there_is_one() {
    let mut refuted = [0; 5];
    for (stated, least) in tasks(3000) {
        with_analysis(&stated.task, |analysis| {
            let Ok(analysis) = analysis else { return assert_eq!(least, None, "{stated:?}") };
            for (place, mut member) in first_plan_members(analysis, 0).into_iter().enumerate() {
                match finish(&mut *member.method) {
                    Some(Finding::Plan(plan)) => {
                        assert!(stated.task.validate(&plan).is_ok(), "{place} {stated:?}");
                    }
                    Some(Finding::NoPlan(reason)) => {
                        assert_eq!(least, None, "{place} {reason:?} {stated:?}");
                        refuted[place] += 1;
                    }
                    None => assert!(place >= 3, "search {place} is complete: {stated:?}"),
                }
            }
        });
    }
    assert!(refuted.iter().all(|&count| count > 10), "{refuted:?}");
}

#[test]
fn each_exact_search_turns_any_plan_into_the_cheapest() {
    let mut improved = 0;
    for (stated, least) in tasks(5000).filter(|(_, least)| least.is_some()) {
        with_analysis(&stated.task, |analysis| {
            let analysis = analysis.unwrap();
            let first = finish(&mut *first_plan_members(analysis, 0).remove(0).method);
            let Some(Finding::Plan(first)) = first else { panic!("{stated:?}") };
            let first = first.iter().map(|action| action.index() as u32).collect_vec();
            improved += usize::from(Some(analysis.space.cost_of(&first)) != least);
            for uses_cuts in [false, true] {
                let bounds = CostBounds::new(&analysis.space, first.clone(), 0);
                finish(&mut CheapestSearch::new(analysis, &bounds, uses_cuts));
                assert_eq!(
                    [bounds.lower.get(), bounds.upper()].map(Some),
                    [least; 2],
                    "{stated:?}"
                );
                assert!(stated.task.validate(&action_ids(&bounds.plan.borrow())).is_ok());
            }
        });
    }
    assert!(improved > 15, "{improved}");
}

#[test]
fn a_walk_keeps_to_the_rules_and_landmark_cuts_never_overestimate() {
    let mut random = Rng::with_seed(1);
    for (stated, least) in tasks(1500).filter(|(stated, _)| stated.task.constraints.is_empty()) {
        with_analysis(&stated.task, |analysis| {
            let Ok(Analysis { space, relaxation, shared, .. }) = analysis else { return };
            let (mut cursor, mut spending) = (Cursor::new(space), shared.spending());
            let mut heuristic = LandmarkCut::new(space, relaxation);
            let bound = heuristic.of_parent(&cursor.state, INFINITE, &mut spending).unwrap();
            assert!(least.is_none_or(|least| bound <= least), "{stated:?}");
            let (mut state, mut applicable) = (stated.play(&[]).unwrap(), Vec::new());
            for _ in 0..8 {
                space.applicable(&cursor.state, &mut applicable);
                let after = |action: u32| stated.successor(state, ActionId::new(action as usize));
                let plain = (0..space.needs.len() as u32).filter(|&action| after(action).is_some());
                assert!(plain.eq(applicable.iter().copied().sorted()), "{stated:?}");
                let Some(&action) = random.choice(&applicable) else { break };
                state = after(action).unwrap();
                assert!(cursor.take(action, &mut spending));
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
