//! An action with very many preconditions is grounded with linear work, and can be stopped.

use pegplan_base::{Limits, Stop};
use pegplan_planning::Instance;

use crate::parse;

/// A domain of each shape, with `width` facts. `#` is the number of one, and `%` of the next.
fn shapes(width: usize) -> [String; 5] {
    let each = |text: &str| -> String {
        (0..width)
            .map(|it| text.replace('#', &it.to_string()).replace('%', &(it + 1).to_string()))
            .collect()
    };
    let all = format!(
        "(:action all :parameters (?x) :precondition (r ?x) :effect (and {}))",
        each("(p# ?x)")
    );
    let wide = |needs: &str, effects: &str| {
        format!(
            "(:action wide :parameters (?x) :precondition (and {}) :effect (and (g ?x) (r b) {}))",
            each(needs),
            each(effects)
        )
    };
    let chain = each("(:action step# :precondition (p# a) :effect (p% a))");
    [
        all.clone() + &wide("(p# ?x)", ""),
        all.clone() + &wide("(p# ?x)", "(not (p# ?x)) (when (p% b) (p# a))"),
        all.clone() + &wide("(or (p# ?x))", ""),
        all + &wide("(exists (?y) (p# ?y))", ""),
        wide("(p# a)", "") + &chain,
    ]
    .map(|actions| {
        format!(
            "(define (domain d) (:constants a b) (:predicates (g ?x) (r ?x) (p0 ?x) {}) {actions})",
            each("(p% ?x)")
        )
    })
}

const PROBLEM: &str = "(define (problem p) (:domain d) (:init (r a) (p0 a)) (:goal (g b)))";

#[test]
fn grounding_a_wide_action_takes_linear_work_and_heeds_a_stop() {
    for (shape, domain) in shapes(3000).iter().enumerate() {
        let problem = parse(domain, PROBLEM).unwrap();
        // Under this limit the budget is checked after every 32 units of work.
        let after = |checks| Limits::default().stop_after_checks(checks, Stop::Cancelled).start();
        assert!(problem.task(&after(10_000)).is_ok(), "{shape}");
        assert_eq!(problem.task(&after(20)).err(), Some(Stop::Cancelled), "{shape}");
    }
}

#[test]
fn one_pass_over_a_wide_rule_finds_each_action_once() {
    let problem = parse(&shapes(100)[0], PROBLEM).unwrap();
    assert_eq!(problem.task(&Limits::default().start()).unwrap().action_count(), 4);
    assert_eq!(crate::cheapest(&problem).outcome().plan().unwrap().cost(), 4.0);
}

#[test]
fn of_very_many_instances_that_do_the_same_one_is_kept() {
    let domain = "(define (domain mix) (:predicates (has ?x) (mixed ?x))
        (:action mix :parameters (?a ?b ?c) :precondition (and (has ?a) (has ?b) (has ?c))
          :effect (and (not (has ?a)) (not (has ?b)) (not (has ?c)) (mixed ?a) (mixed ?b) (mixed ?c))))";
    let all = |form: &str| (0..47).map(|n| form.replace('#', &n.to_string())).collect::<String>();
    let text = format!(
        "(define (problem p) (:domain mix) (:objects {}) (:init {}) (:goal (and {})))",
        all("o# "),
        all("(has o#)"),
        all("(mixed o#)")
    );
    let (problem, budget) = (crate::parse(domain, &text).unwrap(), Limits::default().start());
    // The sets of one, two and three of 47 things.
    assert_eq!(problem.task(&budget).unwrap().action_count(), 47 + 1081 + 16_215);
}
