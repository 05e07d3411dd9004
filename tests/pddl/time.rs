//! Durative actions, timed facts and constraints.

use pegplan::pddl::{Options, Problem, Quality};
use pegplan::{Limits, Status, Stop};
use serde_json::json;

use crate::durative::Durative;
use crate::support::{Run, plan, plan_with_input};

const ROBOTS: &str = "examples/pddl/robots/problem.pddl";
const CELLAR: &str = "(:predicates (lit) (spare) (mended) (dark-work))
  (:durative-action burn :duration (= ?duration 5) :condition (at start (spare))
    :effect (and (at start (not (spare))) (at start (lit)) (at end (not (lit)))))
  (:durative-action mend :duration (= ?duration 4) :condition (over all (lit)) :effect (at end (mended)))";

fn asked(domain: &str, problem: &str, flags: &str) -> Run {
    let text = format!("(define (domain d) {domain}) (define (problem p) (:domain d) {problem})");
    plan_with_input(&format!("pddl - {flags}"), text)
}

#[test]
fn no_random_plan_refutes_a_denial_and_most_problems_are_decided() {
    let (mut overlapping, mut denials, mut missed) = (0, 0, 0);
    for seed in 0..400 {
        let (world, random) = (Durative::new(seed), &mut fastrand::Rng::with_seed(seed));
        let context = format!("seed {seed}\n{}\n{}", world.domain, world.problem);
        let problem = Problem::parse(&world.domain, &world.problem, &Limits::default()).unwrap();
        let limits = Limits::default().threads(1).stop_after_checks(2000, Stop::Time);
        let quality = Quality::default().improve(seed % 4 == 0);
        let answer = problem.solve_for(&quality, &Options::default().limits(limits));
        let answer = answer.unwrap_or_else(|fault| panic!("{fault}\n{context}"));
        let plans = (0..200).map(|_| world.random_plan(random));
        let mut valid = plans
            .filter_map(|it| Some((problem.check(&it, &Limits::default()).unwrap().cost()?, it)));
        match (answer.outcome().status(), answer.outcome().plan()) {
            (_, Some(plan)) => {
                assert!(problem.check(&plan.to_string(), &Limits::default()).unwrap().is_valid());
                let better = plan.is_optimal().then(|| valid.find(|it| it.0 < plan.cost()));
                assert_eq!(better.flatten(), None, "{context}");
                let times = plan.times().unwrap_or_default();
                overlapping += usize::from(times.windows(2).any(|it| it[1].0 < it[0].0 + it[0].1));
            }
            (Status::Impossible, _) => {
                assert_eq!(valid.next(), None, "{context}");
                denials += 1;
            }
            _ => missed += usize::from(valid.next().is_some()),
        }
    }
    assert!(overlapping > 5 && denials > 50 && missed <= 4, "{overlapping} {denials} {missed}");
}

#[test]
fn actions_overlap_where_they_must() {
    let run = asked(CELLAR, "(:init (spare)) (:goal (mended))", "--json").json();
    assert_eq!((&run["plan"], &run["makespan"]), (&json!(["(burn)", "(mend)"]), &json!(5.0)));
    let longer = CELLAR.replace("?duration 4", "?duration 6");
    assert_ne!(asked(&longer, "(:init (spare)) (:goal (mended))", "--timeout 5").code, 0);
}

#[test]
fn a_deadline_that_cannot_be_met_is_named_and_repaired() {
    let text = ["domain", "problem"]
        .map(|it| std::fs::read_to_string(ROBOTS.replace("problem", it)).unwrap());
    let run = plan_with_input("pddl - --json --why", text.concat().replace("(at 10 ", "(at 5 "));
    let answer = run.json();
    assert_eq!((run.code, &answer["reason"]["kind"]), (1, &json!("deadline")));
    assert_eq!(answer["reason"]["needs"], "(truck-waits)");
    assert_eq!(answer["repair"], json!(["move the timed facts at 5 to 7"]));
}

#[test]
fn a_temporal_plan_is_saved_checked_and_verified() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("robots.plan");
    // The second run replaces the first one's file.
    for _ in 0..2 {
        assert_eq!(
            plan(&format!("pddl examples/pddl/robots/domain.pddl {ROBOTS} {file:?}")).code,
            0
        );
    }
    assert_eq!(plan(&format!("pddl {ROBOTS} --check {file:?}")).code, 0);
    let late = "0: (drive r1 dock shelf) [2]\n2: (pick r1 lamp shelf) [1]\n2.5: (drive r1 shelf truck) [3]";
    assert_eq!(
        plan_with_input(&format!("pddl {ROBOTS} --check -"), late).out,
        "Step 2, (pick r1 lamp shelf), fails while it runs, at time 2.5: it needs (at r1 shelf).\n"
    );
    let answer = plan(&format!("pddl {ROBOTS} --json --epsilon 0.01")).out;
    assert_eq!(plan_with_input("verify -", answer.clone()).code, 0);
    assert_eq!(plan_with_input("verify -", answer.replace("[2.0,", "[1.0,")).code, 1);
}

#[test]
fn rosplan_gets_a_duration_on_every_step() {
    for problem in [ROBOTS, "examples/pddl/river/problem.pddl"] {
        let out = plan(&format!("pddl {problem} --format popf")).out;
        let lines: Vec<_> = out.lines().collect();
        assert_eq!(
            (lines[0], &lines[1][..8], &lines[2][..7]),
            (";;;; Solution Found", "; Cost: ", "; Time ")
        );
        assert!(
            lines.len() > 9
                && lines[3..].iter().all(|it| it.contains(": (") && it.contains(")  ["))
        );
        assert_eq!(plan_with_input(&format!("pddl {problem} --check -"), out).code, 0);
    }
}

#[test]
fn each_constraint_forces_its_detour() {
    let domain = "(:predicates (at ?p) (road ?a ?b))
      (:action go :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b)) :effect (and (not (at ?a)) (at ?b)))";
    for (constraint, cost) in [
        ("(and)", Some(2)),
        ("(always (not (at b)))", Some(3)),
        ("(sometime (at d))", Some(3)),
        ("(sometime-before (at z) (at c))", Some(3)),
        ("(sometime-after (at b) (at c))", Some(3)),
        ("(and (sometime (at b)) (sometime (at c)))", Some(5)),
        ("(and (sometime (at b)) (sometime (at c)) (at-most-once (at a)))", None),
        ("(within 1 (at z))", None),
        ("(within 2 (at d))", Some(3)),
        ("(always-within 1 (at a) (at c))", Some(3)),
        ("(hold-during 1 2 (at c))", Some(3)),
        ("(forall (?p) (sometime (at ?p)))", Some(5)),
        ("(at end (at a))", None),
    ] {
        let problem = format!(
            "(:objects a b c d z) (:init (at a) (road a b) (road b a) (road b z) (road a c) (road c d) (road d z))
             (:goal (at z)) (:constraints {constraint})"
        );
        let run = asked(domain, &problem, "--minimize cost --json");
        assert_eq!(
            (run.code, run.json()["cost"].as_u64()),
            (i32::from(cost.is_none()), cost),
            "{constraint}"
        );
    }
}

#[test]
fn a_constraint_holds_between_overlapping_actions_too() {
    let domain = "(:predicates (busy ?x) (done ?x))
      (:durative-action work :parameters (?x) :duration (= ?duration 2) :condition (at start (not (busy ?x)))
        :effect (and (at start (busy ?x)) (at end (not (busy ?x))) (at end (done ?x))))";
    let makespan = |constraint| {
        let problem =
            format!("(:objects a b) (:goal (and (done a) (done b))) (:constraints {constraint})");
        asked(domain, &problem, "--json").json()["makespan"].as_f64().unwrap().floor()
    };
    assert_eq!([makespan("(and)"), makespan("(always (not (and (busy a) (busy b))))")], [2.0, 4.0]);
}
