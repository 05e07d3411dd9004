//! The command's help with a model or a plan that is wrong.

use std::fs;

use serde_json::json;

use crate::support::{Run, plan, plan_with_input};

const SHED: &str = "(define (domain shed) (:types job token)
  (:predicates (have ?t - token) (fits ?t - token ?j - job) (done ?j - job))
  (:action spend :parameters (?t - token ?j - job) :precondition (and (have ?t) (fits ?t ?j))
    :effect (and (not (have ?t)) (done ?j))))
(define (problem p) (:domain shed) (:objects a b c - job t u - token)
  (:init (have t) (have u) (fits t a) (fits t b) (fits u c))
  (:goal (and (done a) (done c) (done b))))";
const RIVER: &str = "examples/pddl/river/problem.pddl";

fn shed(old: &str, new: &str, flags: &str) -> Run {
    plan_with_input(&format!("pddl - {flags}"), SHED.replacen(old, new, 1))
}

#[test]
fn why_gives_a_conflict_the_most_goals_and_a_repair() {
    let answer = shed("t u -", "t u spare -", "--why --json").json();
    assert_eq!(answer["conflict"], json!(["(done a)", "(done b)"]));
    assert_eq!(answer["most_goals"]["goals"].as_array().unwrap().len(), 2);
    assert_eq!(answer["repair"].as_array().unwrap().len(), 2);
    assert_eq!(answer["unproved"], json!([]));
    let answer = shed("(done b))", ")", "--why --json").json();
    assert!(answer["status"] == "solved" && answer.get("conflict").is_none());
    assert!(shed("", "", "").out.contains("--why"));
}

#[test]
fn why_names_the_number_that_falls_short() {
    let text = "(define (domain d) (:predicates (up)) (:functions (weight) (strength))
        (:action lift :precondition (<= (weight) (strength)) :effect (up)))
      (define (problem p) (:domain d) (:init (= (weight) 9) (= (strength) 5)) (:goal (up)))";
    let out = plan_with_input("pddl - --why", text).out;
    for part in [
        "where (weight) is 9 and (strength) is 5",
        "change (weight) from 9 to 5",
        "change (strength) from 5 to 9",
    ] {
        assert!(out.contains(part), "{out}");
    }
}

#[test]
fn a_no_names_a_type_that_is_empty_or_misspelt() {
    let start = "t u - token)\n  (:init (have t) (have u) (fits t a) (fits t b) (fits u c))";
    assert!(
        shed(start, ")", "").out.contains("needs an object of the type 'token', and there is none")
    );
    let text =
        "(define (domain d) (:types vehicle - object van - vehicel) (:predicates (parked ?v))
        (:action park :parameters (?v - vehicle) :effect (parked ?v)))
      (define (problem p) (:domain d) (:objects v - van) (:goal (parked v)))";
    let run = plan_with_input("pddl -", text);
    assert!(
        run.out.contains("needs v to be of the type 'vehicle'")
            && run.err.contains("did you mean 'vehicle'?")
    );
}

#[test]
fn a_certificate_holds_only_for_its_own_problem() {
    let folder = tempfile::tempdir().unwrap();
    let [problem, proof] = ["p.pddl", "no.json"].map(|name| folder.path().join(name));
    fs::write(&problem, SHED).unwrap();
    for _ in 0..2 {
        assert_eq!(plan(&format!("pddl {problem:?} --certificate {proof:?}")).code, 1);
    }
    assert_eq!(plan(&format!("verify {proof:?}")).code, 0);
    fs::write(
        &problem,
        SHED.replace("(fits u c)", "(fits u c) (fits v b) (have v)").replace("t u -", "t u v -"),
    )
    .unwrap();
    assert_eq!(plan(&format!("verify {proof:?}")).code, 1);
    let numeric = plan(&format!("pddl examples/pddl/jugs/problem.pddl --certificate {proof:?}"));
    assert!(numeric.code == 2 && numeric.err.contains("only a classical problem"));
}

#[test]
fn saved_certificates_and_answers_with_numbers_and_time_still_verify() {
    for sample in ["certificates", "numbers-and-time"] {
        let run = plan(&format!("verify tests/data/pddl/{sample}.jsonl"));
        assert!(run.code == 0 && run.out.matches("Verified").count() >= 3, "{}", run.out);
    }
}

#[test]
fn lint_lists_every_error_and_then_what_is_never_used() {
    let folder = tempfile::tempdir().unwrap();
    let linted = |text: String| {
        let file = folder.path().join("model.pddl");
        fs::write(&file, text).unwrap();
        let run = plan(&format!("pddl --lint {file:?} --json"));
        let first_lines = |key: &str| -> Vec<String> {
            let all = run.json()[key].as_array().unwrap().clone();
            all.iter()
                .map(|it| {
                    it.as_str()
                        .unwrap()
                        .lines()
                        .next()
                        .unwrap()
                        .split("model.pddl:")
                        .last()
                        .unwrap()
                        .into()
                })
                .collect()
        };
        (run.code, first_lines("errors"), first_lines("warnings"))
    };
    assert_eq!(linted(SHED.into()), (0, vec![], vec![]));
    let faulty = SHED
        .replace("(and (have", "(and (hav")
        .replace("(done ?j))", "(done))")
        .replace("(fits u c)", "(fits u d)");
    let (code, errors, _) = linted(faulty);
    assert_eq!(
        (code, errors.iter().map(|it| &it[..2]).collect::<Vec<_>>()),
        (2, vec!["3:", "4:", "6:"])
    );
    let (code, _, warnings) = linted(
        SHED.replace("(have t) (have u)", "").replace("(:predicates", "(:predicates (idle)"),
    );
    assert_eq!(code, 0);
    assert_eq!(
        warnings,
        [
            "2:17: no condition and no goal reads 'idle'",
            "2:24: 'have' is read, but no action and no fact of the :init gives it",
            "3:12: 'spend' can never be taken: it needs (have ?), which is out of reach"
        ]
    );
}

#[test]
fn check_says_what_holds_instead_and_lists_every_unmet_goal() {
    let checked = |steps| plan_with_input(&format!("pddl {RIVER} --check - --json"), steps).json();
    assert!(
        checked("(ferry goat west east)\n(ferry goat west east)")["message"]
            .as_str()
            .unwrap()
            .contains(", but ")
    );
    assert_eq!(checked("(ferry goat west east)")["unmet"].as_array().unwrap().len(), 2);
}

#[test]
fn after_goes_on_from_part_way_and_is_verified() {
    let run = plan_with_input(
        &format!("pddl {RIVER} --after - --minimize cost --json"),
        "(ferry goat west east)",
    );
    assert_eq!(
        (&run.json()["cost"], &run.json()["after"]),
        (&json!(6), &json!(["(ferry goat west east)"]))
    );
    assert_eq!(plan_with_input("verify -", run.out).code, 0);
    let run = plan_with_input(&format!("pddl {RIVER} --after -"), "(ferry goat east west)");
    assert!(run.code == 2 && run.err.contains("Step 1"), "{}", run.err);
}

#[test]
fn what_is_shown_is_still_a_plan_and_drawings_keep_text_as_text() {
    for problem in [RIVER, "examples/pddl/robots/problem.pddl", "examples/pddl/jugs/problem.pddl"] {
        let shown = plan(&format!("pddl {problem} --show")).out;
        assert!(shown.contains(";   + (") && shown.contains(";   - ("), "{shown}");
        assert_eq!(plan_with_input(&format!("pddl {problem} --check -"), shown).code, 0);
    }
    for flag in ["--svg", "--html"] {
        let out = plan_with_input(
            &format!("pddl {RIVER} --check - {flag} -"),
            "(ferry goat west east)\n(<img> a&b)",
        )
        .out;
        assert!(
            out.contains("&lt;img&gt; a&amp;b")
                && !out.contains("<img>")
                && out.contains("step failed")
        );
    }
}

#[test]
fn a_request_gets_the_texts_of_files() {
    let request = json!({"domain": "pddl", "problem_file": RIVER, "show": true, "svg": true, "format": "popf", "after": ["(ferry goat west east)"]});
    assert_eq!(plan_with_input("batch", request.to_string()).json()["status"], "error");
    let request = json!({"domain": "pddl", "problem_file": RIVER, "show": true, "svg": true});
    let reply = plan_with_input("batch", request.to_string()).json();
    assert!(reply["svg"].as_str().unwrap().starts_with("<svg"));
    assert_eq!(reply["events"][0]["event"], reply["plan"][0]);
    let request = json!({"domain": "pddl", "problem_file": "examples/pddl/river/no-seat.pddl", "certificate": true});
    let reply = plan_with_input("batch", request.to_string()).json();
    assert_eq!(plan_with_input("verify -", reply["certificate"].as_str().unwrap()).code, 0);
    assert_eq!(plan_with_input("verify -", reply.to_string()).code, 0);
}
