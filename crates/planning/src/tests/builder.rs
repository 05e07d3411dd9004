//! The builder's normal form and its checks.

use fastrand::Rng;

use super::random::RandomTask;
use crate::{ActionId, FactId, Task, TaskBuilder};

#[test]
fn a_task_means_what_its_actions_were_stated_to_mean() {
    let mut random = Rng::with_seed(3);
    let (mut groups, mut exact) = (0, 0);
    for _ in 0..3000 {
        let stated = RandomTask::new(&mut random);
        let (task, mut actions) = (&stated.task, Vec::new());
        for _ in 0..12 {
            actions.push(ActionId::new(random.usize(..task.action_count())));
            let state = task.play(&actions).ok().map(|state| stated.bits(&state));
            assert_eq!(state, stated.play(&actions), "{actions:?} {stated:?}");
            actions.truncate(actions.len() - usize::from(state.is_none()));
        }
        for fact in task.facts() {
            let reading =
                task.actions().filter(|action| action.reads().any(|is| is.fact() == fact));
            assert!(reading.map(|action| action.id).eq(task.index().readers(fact).iter().copied()));
            let changing =
                task.actions().filter(|action| action.all_effects().any(|is| is.1.fact() == fact));
            assert!(changing.map(|action| action.id).eq(task.index().changers(fact)));
        }
        groups += task.groups.iter().filter(|group| group.facts.len() > 1).count();
        exact += task.groups.iter().filter(|group| group.facts.len() > 1 && group.is_exact).count();
    }
    assert!(groups > exact && exact > 100, "{groups} {exact}");
}

#[test]
fn rules_that_depend_on_each_other_give_the_least_fixpoint() {
    let mut builder = Task::builder("ring");
    let source = builder.fact("source", false);
    let ring: Vec<FactId> = (0..2000).map(|node| builder.derived_fact(node)).collect();
    let dark = builder.derived_fact("dark");
    builder.rule(dark, [!ring[7]]);
    (0..ring.len()).for_each(|node| builder.rule(ring[(node + 1) % ring.len()], [ring[node]]));
    builder.rule(ring[1000], [source]);
    let switch = builder.action("switch").adds([source]).id();
    let task = builder.build().unwrap();
    let seen = |actions| task.play(actions).map(|state| (state.count(&ring), state.holds(dark)));
    assert_eq!((seen(&[]), seen(&[switch])), (Ok((0, true)), Ok((2000, false))));
}

#[test]
fn each_fault_of_a_task_is_named() {
    let fault = |add: fn(&mut TaskBuilder, [FactId; 4])| {
        let mut builder = Task::builder("faulty");
        let [on, off] = [builder.fact("on", true), builder.fact("off", false)];
        let facts = [on, off, builder.derived_fact("derived"), FactId::new(99)];
        add(&mut builder, facts);
        builder.build().unwrap_err().to_string()
    };
    for (found, expected) in [
        (
            fault(|task, [.., alien]| _ = task.action("a").needs([alien])),
            "'a' names a fact of another",
        ),
        (fault(|task, [.., alien]| task.goal([alien])), "the goal names a fact of another"),
        (fault(|task, [.., alien]| task.at_most_one([alien])), "group names a fact of another"),
        (fault(|task, [.., derived, alien]| task.rule(derived, [alien])), "a rule names a fact"),
        (
            fault(|task, [.., derived, _]| _ = task.action("a").adds([derived])),
            "changes the derived",
        ),
        (fault(|task, _| _ = task.action("a").cost(u64::MAX)), "'a' costs more than"),
        (fault(|task, [on, off, ..]| task.rule(on, [off])), "'on' has a rule, but is not"),
        (fault(|task, [.., derived, _]| task.rule(derived, [!derived])), "its own negation"),
        (
            fault(|task, [on, _, derived, _]| task.at_most_one([on, derived])),
            "'derived' is derived",
        ),
        (
            fault(|task, [on, off, ..]| {
                task.action("a").adds([off]);
                task.at_most_one([on, off]);
            }),
            "the action 'a' may make a second fact true",
        ),
    ] {
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn a_task_holds_a_million_actions() {
    let mut builder = Task::builder("grid");
    let cells: Vec<FactId> = (0..1000).map(|cell| builder.fact(cell, cell == 0)).collect();
    for (&from, &to) in itertools::iproduct!(&cells, &cells) {
        builder.action("").needs([from]).deletes([from]).adds([to]);
    }
    builder.goal([cells[999]]);
    let task = builder.build().unwrap();
    assert_eq!((task.action_count(), task.index().readers(cells[5]).len()), (1_000_000, 1000));
    assert!(task.validate(&[0, 5, 5999].map(ActionId::new)).is_ok());
}
