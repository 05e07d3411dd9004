//! PDDL as competitions write it.

use crate::{cheapest, parse};

/// The least cost of the problem with these sections.
fn least(domain: &str, problem: &str) -> Option<f64> {
    let domain = format!("(in-package \"PDDL\")\r\n; Größe\r\n(DEFINE (domain D.1) {domain})");
    let problem = parse(&domain, &format!("(define (problem p) (:domain d.1) {problem})")).unwrap();
    cheapest(&problem).outcome().plan().map(|plan| plan.cost())
}

#[test]
fn loose_declarations_are_read() {
    let domain = "(:action at :parameters (?x - (either number b) ?y -c) :precondition (in?x?y) :effect (at ?x))
        (:predicates (in ?obj ?obj) (at ?x) (b ?x - b)) (:constants k - a)
        (:requirements :unheard-of) (:types a - b a - c object number - late - board)";
    let problem = "(:goal (and (at k) (at b) (not (b k)) (and)))
        (:init (in k k) (in k k) (in b k) (not (at k))) (:objects k - a b - number - board)";
    assert_eq!(least(domain, problem), Some(2.0));
}

#[test]
fn names_may_be_in_any_script() {
    let domain =
        "(:predicates (größer ?é) (< ?a ?_)) (:action r' :parameters (?é) :effect (größer ?é))";
    assert_eq!(
        least(domain, "(:objects 東京 cafe\u{301} 1.5 _x) (:goal (größer 東京))"),
        Some(1.0)
    );
}

#[test]
fn adding_wins_over_deleting() {
    let domain = "(:predicates (p) (q)) (:action a :effect (and (p) (not (p)) (q)))";
    assert_eq!(least(domain, "(:init) (:goal (and (p) (q)))"), Some(1.0));
    assert_eq!(least(domain, "(:init (p)) (:goal (not (p)))"), None);
}

#[test]
fn costs_follow_the_metric() {
    let domain = "(:predicates (at ?x) (road ?x ?y) (done))
        (:functions (toll ?x ?y) (total-cost) - number)
        (:action go :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
          :effect (and (not (at ?x)) (at ?y) (increase (total-cost) (toll ?x ?y))))
        (:action finish :effect (done))";
    let problem = |start: &str, metric: &str| {
        format!(
            "(:objects a b c d) (:goal (and (at d) (done))) {metric} (:init (at a) {start}
             (road a b) (road b c) (road c d) (road b d)
             (= (toll a b) 0.1) (= (toll b c) 0.2) (= (toll c d) 1) (= (toll b d) 1.25))"
        )
    };
    let metric = "(:metric minimize (total-cost))";
    assert_eq!(least(domain, &problem("", metric)), Some(1.3));
    assert_eq!(least(domain, &problem("(= (total-cost) 5)", metric)), Some(6.3));
    assert_eq!(least(domain, &problem("", "")), Some(3.0));
    let domain = format!("(define (domain d) {domain})");
    let long = problem("(= (total-cost) 123456789.123456789)", metric);
    let long = parse(&domain, &format!("(define (problem p) {long})")).unwrap();
    assert!(
        cheapest(&long).outcome().plan().unwrap().to_string().contains("= 123456790.423456789")
    );
}

#[test]
fn recursion_may_be_long_and_negated_from_above() {
    let domain = "(:predicates (wire ?x ?y) (source ?x) (cut ?x) (live ?x))
        (:derived (live ?x) (and (not (cut ?x)) (or (source ?x) (exists (?y) (and (wire ?y ?x) (live ?y))))))
        (:action snip :parameters (?x) :precondition (source ?x) :effect (cut ?x))";
    let objects: String = (0..=3000).map(|it| format!(" n{it}")).collect();
    let wires: String = (0..3000).map(|it| format!("(wire n{it} n{})", it + 1)).collect();
    let problem =
        format!("(:objects{objects}) (:init (source n0) {wires}) (:goal (not (live n3000)))");
    assert_eq!(least(domain, &problem), Some(1.0));
}

#[test]
fn a_product_of_disjunctions_is_not_multiplied_out() {
    let domain = "(:predicates (p ?x) (q ?x) (done))
        (:action all :effect (forall (?x) (p ?x))) (:action one :parameters (?x) :effect (q ?x))
        (:action finish :precondition (forall (?x) (or (p ?x) (q ?x))) :effect (done))";
    let objects: String = (0..60).map(|it| format!(" n{it}")).collect();
    assert_eq!(least(domain, &format!("(:objects{objects}) (:goal (done))")), Some(2.0));
}

#[test]
fn parameters_are_joined_and_not_enumerated() {
    let parameters: String = (0..=12).map(|it| format!(" ?x{it}")).collect();
    let links: String = (0..12).map(|it| format!("(next ?x{it} ?x{})", it + 1)).collect();
    let domain = format!(
        "(:predicates (next ?x ?y) (at ?x))
         (:action leap :parameters ({parameters}) :precondition (and {links} (at ?x0)) :effect (at ?x12))"
    );
    let objects: String = (0..=120).map(|it| format!(" n{it}")).collect();
    let start: String = (0..120).map(|it| format!("(next n{it} n{})", it + 1)).collect();
    let problem = format!("(:objects{objects}) (:init (at n0) {start}) (:goal (at n120))");
    assert_eq!(least(&domain, &problem), Some(10.0));
}

#[test]
fn unrelated_existential_conditions_do_not_multiply() {
    let domain = format!(
        "(:predicates (p ?x) (q ?x) (r ?x) (s ?x) (done))
         (:action a :parameters (?x) :effect (done)
           :precondition (and (p ?x) {} (exists (?z) (and (r ?z) (s ?z)))))",
        "(exists (?y) (q ?y))".repeat(12)
    );
    let objects: String = (0..60).map(|it| format!(" n{it}")).collect();
    let facts = |name, from, to| (from..to).map(|it| format!("({name} n{it})")).collect::<String>();
    for (first_of_s, cost) in [(29, Some(1.0)), (30, None)] {
        let start = facts("p", 0, 60)
            + &facts("q", 0, 20)
            + &facts("r", 0, 30)
            + &facts("s", first_of_s, 60);
        assert_eq!(
            least(&domain, &format!("(:objects{objects}) (:init {start}) (:goal (done))")),
            cost
        );
    }
}
