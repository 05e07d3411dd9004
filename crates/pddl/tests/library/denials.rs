//! Certificates and `why`, on random problems that plain search has decided.

use std::fs;
use std::path::Path;

use pegplan_base::Limits;
use pegplan_base::verify::{Rejection, Verifiable};
use pegplan_pddl::{Options, Problem, Quality};
use serde_json::{Value, json};

use crate::plain::World;

fn written(folder: &Path, texts: &[String; 2]) -> Problem {
    let [domain, problem] = ["d.pddl", "p.pddl"].map(|name| folder.join(name));
    fs::write(&domain, &texts[0]).and(fs::write(&problem, &texts[1])).unwrap();
    Problem::read(domain, problem, &Limits::default()).unwrap()
}

fn holds(certificate: &Value) -> bool {
    match Problem::saved(&certificate.to_string()).unwrap().confirm(&Limits::default()) {
        Ok(how) => !how.contains("search"),
        Err(Rejection::False(_) | Rejection::Undecidable(_)) => false,
        Err(_) => panic!("{certificate}"),
    }
}

/// Drops an item of one of its lists, or changes a number.
fn tamper(value: &mut Value, random: &mut fastrand::Rng) {
    match value {
        Value::Array(items) if items.is_empty() => items.push(random.u8(..20).into()),
        Value::Array(items) => match (random.usize(..items.len()), random.bool()) {
            (place, true) if !items[place].is_string() => tamper(&mut items[place], random),
            (place, _) => _ = items.remove(place),
        },
        Value::Object(keys) => {
            let place = random.usize(..keys.len());
            tamper(keys.values_mut().nth(place).unwrap(), random);
        }
        Value::Number(_) => *value = random.u8(..20).into(),
        _ => {}
    }
}

#[test]
fn every_no_has_a_certificate_and_no_forgery_denies_a_plan() {
    let (folder, mut kinds, mut forgeries) = (tempfile::tempdir().unwrap(), Vec::new(), 0);
    for seed in 0..300 {
        let (world, random) = (World::new(seed), &mut fastrand::Rng::with_seed(seed));
        let Some(least) = world.least_cost().filter(|&least| least != Some(0)) else { continue };
        let problem = written(folder.path(), &world.texts());
        let quality =
            least.into_iter().fold(Quality::default(), |it, least| it.max_cost(least as f64 - 1.0));
        let answer = problem.solve_for(&quality, &Options::default()).unwrap();
        let text = match problem.certificate(&answer, &Limits::default()) {
            Err(fault) if fault.to_string().contains("a certificate of a cost") => continue,
            text => text.unwrap_or_else(|fault| panic!("seed {seed}: {fault}")),
        };
        let mut certificate: Value = serde_json::from_str(&text).unwrap();
        assert!(holds(&certificate), "seed {seed}");
        kinds.push(certificate["certificate"]["proof"]["kind"].clone());
        // With this bound there is a plan, so nothing may pass.
        let Some(least) = least else { continue };
        certificate["max_cost"] = json!(least);
        for _ in 0..8 {
            if Problem::saved(&certificate.to_string()).is_ok() {
                assert!(!holds(&certificate), "seed {seed}: {certificate}");
                forgeries += 1;
            }
            tamper(&mut certificate["certificate"], random);
        }
    }
    let count = |kind| kinds.iter().filter(|&it| it == kind).count();
    assert!(
        count("unreachable") > 10 && count("states") > 50 && forgeries > 300,
        "{forgeries} {kinds:?}"
    );
}

#[test]
fn pairs_and_weights_do_not_survive_an_action_that_breaks_them() {
    let folder = tempfile::tempdir().unwrap();
    for (tokens, jobs, kind) in
        [("t", "a b", "pairs"), ("t u v w x y z", "a b c d e f g h", "weights")]
    {
        let each = |form: &str, names: &str| {
            names.split(' ').map(|it| form.replace('#', it)).collect::<String>()
        };
        let texts = |more: &str| {
            [
            format!("(define (domain d) (:types token job) (:predicates (have ?t - token) (done ?j - job))
              (:action spend :parameters (?t - token ?j - job) :precondition (have ?t) :effect (and (not (have ?t)) (done ?j))) {more})"),
            format!("(define (problem p) (:domain d) (:objects {tokens} - token {jobs} - job) (:init {}) (:goal (and {})))", each("(have #)", tokens), each("(done #)", jobs)),
        ]
        };
        let problem = written(folder.path(), &texts(""));
        let answer = problem.solve(&Options::default()).unwrap();
        let text = problem.certificate(&answer, &Limits::default()).unwrap();
        let certificate: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(certificate["certificate"]["proof"]["kind"], kind);
        let saved = serde_json::to_value(answer.record()).unwrap();
        assert!(holds(&certificate) && holds(&saved) == (kind == "weights"));
        written(folder.path(), &texts("(:action earn :parameters (?t - token) :effect (have ?t))"));
        assert!(!holds(&certificate) && !holds(&saved));
    }
}

#[test]
fn a_repair_gives_a_plan() {
    let mut repairs = 0;
    for world in (0..300).map(World::new).filter(|world| world.least_cost() == Some(None)) {
        let [domain, mut text] = world.texts();
        let why = crate::parse(&domain, &text).unwrap().why(&Limits::default()).unwrap();
        assert!(!why.conflict.is_empty(), "{text}");
        let Some(changes) = why.repair else { continue };
        for change in &changes {
            let (before, after) = text.split_once("(:goal").unwrap();
            let before = match change.split_once(' ').unwrap() {
                ("add", fact) => before.replace("(:init", &format!("(:init {fact}")),
                (_, fact) => before.replace(fact, ""),
            };
            text = format!("{before}(:goal{after}");
        }
        let answer = crate::parse(&domain, &text).unwrap().solve(&Options::default()).unwrap();
        assert!(answer.outcome().plan().is_some(), "{changes:?}\n{domain}\n{text}");
        repairs += 1;
    }
    assert!(repairs > 10, "{repairs}");
}
