//! Small problems whose answers can be worked out by hand.

use pegplan_base::{Limits, Status, Stop};
use pegplan_pddl::{Answer, Engine, Options, Problem, Quality};

use crate::{cheapest, parse};

fn problem(domain: &str, problem: &str) -> Problem {
    let domain = format!("(define (domain d) {domain})");
    parse(&domain, &format!("(define (problem p) (:domain d) {problem})")).unwrap()
}

fn last_line(answer: &Answer) -> String {
    let plan = answer.outcome().plan().unwrap_or_else(|| panic!("{answer:?}"));
    assert!(plan.is_optimal(), "{answer:?}");
    plan.to_string().lines().last().unwrap().into()
}

fn counter(needs: &str, effect: &str, start: &str, goal: &str) -> Problem {
    let domain =
        format!("(:functions (x) (y)) (:action step :precondition {needs} :effect {effect})");
    problem(&domain, &format!("(:init (= (x) {start}) (= (y) 0)) (:goal {goal})"))
}

#[test]
fn decimals_are_exact_however_long() {
    let tiny = format!("0.{}1", "0".repeat(400));
    for (step, goal) in
        [("0.1", "0.3".into()), ("(/ 1 3)", "1".into()), (&tiny, format!("(* 3 {tiny})"))]
    {
        let goal: String = goal;
        let problem = counter(
            "(< (x) 2)",
            &format!("(increase (x) {step})"),
            "0",
            &format!("(= (x) {goal})"),
        );
        assert_eq!(last_line(&cheapest(&problem)), "; cost = 3 (unit cost)");
    }
    let problem = counter("(< (x) 1)", "(increase (x) 0.1)", "0", "(= (x) 0.30000000000000000001)");
    assert_eq!(cheapest(&problem).outcome().status(), Status::Impossible);
}

#[test]
fn costs_that_differ_in_the_thirtieth_place_are_told_apart() {
    let domain = "(:predicates (half) (done)) (:functions (total-cost))
        (:action whole :effect (and (done) (increase (total-cost) 2.000000000000000000000000000002)))
        (:action begin :effect (and (half) (increase (total-cost) 1)))
        (:action end :precondition (half)
          :effect (and (done) (increase (total-cost) 1.000000000000000000000000000001)))";
    let answer = cheapest(&problem(domain, "(:goal (done)) (:metric minimize (total-cost))"));
    assert_eq!(last_line(&answer), "; cost = 2.000000000000000000000000000001 (general cost)");
}

#[test]
fn an_overflow_is_a_limit_and_never_a_verdict() {
    let problem = counter(
        "(and)",
        "(and (assign (x) (* (x) (x))) (increase (y) 1))",
        "3",
        "(and (> (x) 0) (= (y) 20))",
    );
    for engine in [Engine::Auto, Engine::Exact] {
        let answer = problem.solve(&Options::default().engine(engine)).unwrap();
        assert_eq!(answer.outcome().stop(), Some(Stop::Overflow));
    }
}

#[test]
fn a_bound_proves_that_an_endless_space_has_no_plan() {
    let domain = "(:predicates (far)) (:functions (fuel) (clock))
        (:action fill :precondition (< (fuel) 5) :effect (increase (fuel) 1))
        (:action wait :precondition (not (= (clock) -1)) :effect (increase (clock) 1))
        (:action go :precondition (>= (fuel) 7) :effect (far))";
    let answer = cheapest(&problem(domain, "(:init (= (fuel) 0) (= (clock) 0)) (:goal (far))"));
    assert_eq!(
        answer.message().unwrap(),
        "No plan. The goal needs (far), and the way to it needs (>= (fuel) 7), which never holds: (fuel) is from 0 to 5."
    );
}

const SHOP: &str = "(:types thing) (:predicates (has ?t - thing))
    (:functions (price ?t - thing) (joy ?t - thing) (money) (happiness))
    (:action buy :parameters (?t - thing)
      :precondition (and (not (has ?t)) (>= (money) (price ?t)))
      :effect (and (has ?t) (decrease (money) (price ?t)) (increase (happiness) (joy ?t))))";
const WARES: &str = "(:objects a b c - thing) (:goal (and))
    (:init (= (money) 10) (= (price a) 6) (= (price b) 5) (= (price c) 5)
      (= (joy a) 7) (= (joy b) 4) (= (joy c) 4.5) (= (happiness) 0))";

#[test]
fn any_metric_is_minimised_or_maximised() {
    for (metric, cost) in [
        ("maximize (happiness)", "8.5"),
        ("minimize (money)", "0"),
        ("maximize (* (happiness) (money))", "28"),
        ("maximize (- (happiness) (* 2 (total-time)))", "5"),
        ("maximize (/ 1 (happiness))", "0.25"),
    ] {
        let problem = problem(SHOP, &format!("{WARES} (:metric {metric})"));
        let improved = problem.solve_for(&Quality::default().improve(true), &Options::default());
        for answer in [cheapest(&problem), improved.unwrap()] {
            assert_eq!(last_line(&answer), format!("; cost = {cost} (general cost)"), "{metric}");
        }
    }
}

#[test]
fn a_gain_without_end_is_never_called_optimal() {
    let domain = "(:functions (gold)) (:action dig :effect (increase (gold) 1))";
    let problem = problem(domain, "(:init (= (gold) 0)) (:goal (and)) (:metric maximize (gold))");
    let limits = Limits::default().stop_after_checks(3000, Stop::Time);
    let answer = problem.solve(&Options::default().least_cost(true).limits(limits)).unwrap();
    let plan = answer.outcome().plan().unwrap();
    assert!(
        answer.outcome().status() == Status::Unknown && !plan.is_optimal() && plan.cost() > 1.0
    );
}

#[test]
fn a_failing_step_is_shown_with_its_values() {
    let shop = problem(SHOP, WARES);
    assert_eq!(
        shop.check("(buy a) (buy b)", &Limits::default()).unwrap().message(),
        "Step 2, (buy b), fails: it needs (>= (money) (price b)), where (money) is 4 and (price b) is 5."
    );
    let together = shop.check("1: (buy b) 1: (buy c)", &Limits::default()).unwrap();
    assert!(together.message().contains("conflicts with (buy c), which changes (money)"));
    let problem = counter("(and)", "(assign (x) (/ 6 (y)))", "1", "(and)");
    assert_eq!(
        problem.check("(step)", &Limits::default()).unwrap().message(),
        "Step 1, (step), fails: its effect divides by zero in (/ 6 (y)), where (y) is 0."
    );
}

#[test]
fn sat_takes_loads_and_clocks_and_names_a_fluent_that_it_cannot() {
    let domain = "(:types sack) (:predicates (below ?s - sack) (in ?s - sack) (above ?s - sack) (up))
        (:functions (load) (clock) (kg ?s - sack))
        (:action put :parameters (?s - sack) :precondition (and (not (up)) (below ?s) (<= (+ (load) (kg ?s)) 10))
          :effect (and (not (below ?s)) (in ?s) (increase (load) (kg ?s))))
        (:action take :parameters (?s - sack) :precondition (and (up) (in ?s) (<= (clock) 3))
          :effect (and (not (in ?s)) (above ?s) (decrease (load) (kg ?s))))
        (:action move :effect (and (when (up) (not (up))) (when (not (up)) (up)) (increase (clock) 1)))";
    let start = "(:objects a b c - sack) (:goal (forall (?s - sack) (above ?s)))
        (:init (below a) (below b) (below c) (= (load) 0) (= (clock) 0) (= (kg a) 6) (= (kg b) 5) (= (kg c) 4))";
    let by_sat = |problem: Problem| problem.solve(&Options::default().engine(Engine::Sat)).unwrap();
    assert_eq!(by_sat(problem(domain, start)).outcome().status(), Status::Solved);
    let answer = by_sat(counter("(and)", "(increase (x) 1)", "0", "(= (x) 1000)"));
    assert_eq!(answer.outcome().stop(), Some(Stop::Incomplete));
    assert!(answer.message().unwrap().starts_with("Gave up: (x) may take too many values"));
}

#[test]
fn functions_may_have_objects_as_values() {
    let domain = "(:types place box) (:predicates (path ?a ?b - place) (swept ?p - place))
        (:functions (here) (spot ?b - box) - place (held) - box (dust ?p - place) - number)
        (:action go :parameters (?to - place) :precondition (path (here) ?to) :effect (assign (here) ?to))
        (:action lift :parameters (?b - box) :precondition (and (= (spot ?b) (here)) (= (held) undefined))
          :effect (and (assign (held) ?b) (assign (spot ?b) undefined)))
        (:action drop :effect (and (assign (spot (held)) (here)) (assign (held) undefined)))
        (:action sweep :precondition (> (dust (here)) 0) :effect (and (swept (here)) (decrease (dust (here)) 1)))
        (:action tear :parameters (?a ?b - place) :precondition (not (= ?a ?b))
          :effect (and (assign (here) ?a) (assign (here) ?b)))";
    let start = "(:objects p q r - place b - box) (:goal (and (= (spot b) r) (= (dust q) 0)))
        (:init (= (here) p) (= (spot b) q) (path p q) (path q r) (= (dust q) 2))";
    let problem = problem(domain, start);
    assert_eq!(last_line(&cheapest(&problem)), "; cost = 6 (unit cost)");
    let message = |plan| problem.check(plan, &Limits::default()).unwrap().message().to_owned();
    assert_eq!(
        message(""),
        "After 0 steps the goal is not reached: it needs (= (spot b) r), but (= (spot b) q) holds; \
         and (= (dust q) 0), where (dust q) is 2."
    );
    assert!(message("(drop)").starts_with("Step 1") && message("(tear q r)").starts_with("Step 1"));
}
