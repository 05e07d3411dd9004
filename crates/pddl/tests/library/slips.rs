//! No proof rests on a slip in the model.

use pegplan_base::{Error, Limits, Status};
use pegplan_pddl::{Answer, Engine, Options, Problem};
use pegplan_planning::Instance;

use crate::parse;

const DOMAIN: &str = "\
(define (domain road) (:types truck - vehicle vehicle city)
  (:predicates (at ?t - truck ?c - city) (road ?a ?b - city) (shut ?c - city))
  (:functions (total-cost) (len ?a ?b - city))
  (:action drive :parameters (?t - truck ?a ?b - city)
    :precondition (and (at ?t ?a) (road ?a ?b) (not (shut ?b)))
    :effect (and (not (at ?t ?a)) (at ?t ?b) (increase (total-cost) (len ?a ?b))))
  (:action close :parameters (?c - city) :effect (shut ?c)))";
const PROBLEM: &str = "\
(define (problem p) (:domain road) (:objects a b c d - city t - truck)
  (:init (at t a) (road a b) (road b c) (road a c)
    (= (len a b) 1) (= (len b c) 1) (= (len a c) 5))
  (:goal (at t c)) (:metric minimize (total-cost)))";

fn edited(edits: &[(&str, &str)]) -> Result<Problem, Error> {
    let [domain, problem] = [DOMAIN, PROBLEM].map(|text| {
        edits.iter().fold(text.to_owned(), |text, (old, new)| text.replacen(old, new, 1))
    });
    assert!([&domain, &problem] != [DOMAIN, PROBLEM]);
    parse(&domain, &problem)
}

fn solve(problem: &Problem, engine: Engine) -> Result<Answer, Error> {
    problem.solve(&Options::default().engine(engine))
}

#[track_caller]
fn is_refused<T: std::fmt::Debug>(result: Result<T, Error>, expected: &str) {
    let is_it = matches!(&result, Err(Error::Input(fault)) if fault.starts_with(expected));
    assert!(is_it, "{result:?}\nexpected {expected}");
}

#[test]
fn a_goal_that_breaks_its_types_is_an_error_unless_something_matches_it() {
    for goal in ["(at c t)", "(not (at c t))", "(exists (?c - city) (at ?c t))"] {
        let fault = edited(&[("(at t c)", goal)]).unwrap_err().to_string();
        assert!(
            fault.starts_with("problem:4:") && fault.contains("declared as 'truck'"),
            "{fault}"
        );
    }
    for edits in [
        [("(at t c)", "(at c t)"), ("(at t a)", "(at c t)")],
        [("(at t c)", "(shut t)"), ("(?c - city)", "(?c)")],
    ] {
        let problem = edited(&edits).unwrap();
        assert!(!problem.warnings().is_empty());
        assert_eq!(solve(&problem, Engine::Exact).unwrap().outcome().status(), Status::Solved);
    }
}

#[test]
fn another_type_slip_is_a_warning_with_a_plan_and_an_error_without() {
    let both_ends = ("(at t c)", "(and (at t c) (at t b))");
    for (old, new, expected) in [
        (
            "(road a b)",
            "(road a b) (at d t)",
            "problem:2:30: the 1st argument of 'at' is declared as 'truck', which 'd' is not",
        ),
        (
            "(= (len a b) 1)",
            "(= (len a b) 1) (= (len a t) 1)",
            "problem:3:24: the 2nd argument of 'len'",
        ),
        (
            "(shut ?b)",
            "(shut ?t)",
            "domain:5:53: the 1st argument of 'shut' is declared as 'city', but '?t' has the type 'truck'",
        ),
        ("effect (shut ?c)", "effect (at ?c ?c)", "domain:7:50: the 1st argument of 'at'"),
    ] {
        let problem = edited(&[(old, new)]).unwrap();
        assert!(problem.warnings()[0].starts_with(expected), "{:?}", problem.warnings());
        assert_eq!(solve(&problem, Engine::Exact).unwrap().outcome().plan().unwrap().cost(), 2.0);
        for goal in [both_ends, ("(at t c)", "(at t d)")] {
            is_refused(solve(&edited(&[(old, new), goal]).unwrap(), Engine::Auto), expected);
        }
    }
}

#[test]
fn a_missing_cost_is_a_warning_with_a_plan_and_an_error_with_a_proof() {
    let expected = "problem:2:3: (drive t a b) can be reached, but its cost (len a b) has no value";
    let problem = edited(&[("(= (len a b) 1)", "")]).unwrap();
    for engine in [Engine::Auto, Engine::Greedy, Engine::Sat] {
        let answer = solve(&problem, engine).unwrap();
        let plan = answer.outcome().plan().unwrap();
        assert_eq!((plan.cost(), plan.is_optimal()), (5.0, false));
        assert!(answer.warnings()[0].starts_with(expected), "{:?}", answer.warnings());
    }
    is_refused(solve(&problem, Engine::Exact), expected);
    is_refused(problem.solve(&Options::default().least_cost(true)), expected);
    for goal in ["(at t b)", "(and (at t a) (at t c))"] {
        let problem = edited(&[("(= (len a b) 1)", ""), ("(at t c)", goal)]).unwrap();
        is_refused(solve(&problem, Engine::Auto), expected);
        is_refused(problem.check_denial(&Limits::default().start()), expected);
    }
}

#[test]
fn what_cannot_change_the_answer_is_no_slip() {
    for edit in [
        ("(?t - truck ?a", "(?t - vehicle ?a"),
        ("(road a b)", "(road a b) (road d a)"),
        ("(road a b)", "(road a b) (road a d) (shut d)"),
        ("(road a b)", "(road a b) (road a a)"),
        ("(shut ?c - city)", "(shut ?t - truck) (shut ?c - city)"),
    ] {
        let problem = edited(&[edit]).unwrap();
        let answer = solve(&problem, Engine::Exact).unwrap();
        assert!(problem.warnings().is_empty() && answer.warnings().is_empty(), "{edit:?}");
        assert_eq!(answer.outcome().plan().unwrap().cost(), 2.0);
    }
}

#[test]
fn costs_that_no_metric_uses_are_a_warning() {
    for metric in ["", "(:metric minimize (total-time))"] {
        let problem = edited(&[("(:metric minimize (total-cost))", metric)]).unwrap();
        assert!(problem.warnings()[0].starts_with("domain:6:46: no metric uses the costs"));
        assert_eq!(solve(&problem, Engine::Exact).unwrap().outcome().plan().unwrap().cost(), 1.0);
    }
}
