//! The command: its files, exit codes and JSON, and `plan verify` on answers of other puzzles.

use std::fs;

use serde_json::{Value, json};

use crate::support::{plan, plan_with_input};

const RIVER: &str = "examples/pddl/river/domain.pddl examples/pddl/river/problem.pddl";

fn quoted(path: &std::path::Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into()
}

#[test]
fn the_examples_have_their_least_costs() {
    for (name, cost) in [
        ("river/problem", json!(7)),
        ("hanoi/problem", json!(26)),
        ("lights-out/problem", json!(5)),
        ("tiles/problem", json!(8)),
        ("sokoban/problem", json!(6)),
        ("river/no-seat", Value::Null),
        ("tiles/swapped", Value::Null),
        ("sokoban/walled-in", Value::Null),
    ] {
        let run = plan(&format!("pddl examples/pddl/{name}.pddl --minimize cost --json"));
        assert_eq!((run.code, &run.json()["cost"]), (i32::from(cost.is_null()), &cost), "{name}");
        assert_eq!(run.json()["optimal"], !cost.is_null());
    }
}

#[test]
fn the_plan_file_is_written_only_for_a_plan_and_checks() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.plan");
    let file = quoted(&path);
    let denied = plan(&format!("pddl {} {file}", RIVER.replace("problem", "no-seat")));
    assert!(denied.code == 1 && denied.out.contains("needs (fits wolf)"), "{}", denied.out);
    assert!(!path.exists() && denied.out.lines().all(|line| line.starts_with(';')));

    let run = plan(&format!("pddl {RIVER} {file} --engine exact"));
    let written = fs::read_to_string(&path).unwrap();
    assert!(written.starts_with("(ferry goat west east)\n") && run.out.ends_with(&written));
    assert!(written.ends_with("; cost = 7 (unit cost)\n"));
    let checked = plan(&format!("pddl {RIVER} --check {file} --json"));
    assert_eq!((checked.code, &checked.json()["cost"]), (0, &json!(7)));
    let eaten =
        plan_with_input(&format!("pddl {RIVER} --check -"), "(row west east)(row east west)");
    assert!(eaten.code == 1 && eaten.out.contains("it needs (not (danger))"), "{}", eaten.out);
}

#[test]
fn no_pddl_file_is_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["domain", "problem", "swapped"].map(|name| {
        let copy = folder.path().join(format!("{}.pddl", name.replace("problem", "p1")));
        fs::copy(format!("examples/pddl/tiles/{name}.pddl"), &copy).unwrap();
        copy
    });
    let read = || paths.each_ref().map(|path| fs::read(path).unwrap());
    let (before, [domain, one, other]) = (read(), paths.each_ref().map(|path| quoted(path)));
    for arguments in [
        format!("{domain} {one} {other}"),
        format!("{domain} {one} {one}"),
        format!("{one} --pddl {}", quoted(folder.path())),
    ] {
        assert_eq!(plan(&format!("pddl {arguments}")).code, 2, "{arguments}");
        assert_eq!(read(), before);
    }
}

#[test]
fn our_exports_read_back() {
    for (command, least) in [
        ("--goal 23", json!(3)),
        ("hanoi 3", json!(7)),
        ("queens 4", json!(4)),
        ("queens 3", Value::Null),
        ("pddl examples/pddl/sokoban/problem.pddl", json!(6)),
    ] {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(plan(&format!("{command} --pddl {}", quoted(folder.path()))).code, 0);
        let problem = quoted(&folder.path().join("problem.pddl"));
        let run = plan(&format!("pddl {problem} --minimize cost --json"));
        assert_eq!(
            (run.code, &run.json()["cost"]),
            (i32::from(least.is_null()), &least),
            "{command}"
        );
    }
}

#[test]
fn a_grounding_that_outgrows_memory_is_unknown_and_names_the_action() {
    let objects: String = (0..100).map(|it| format!(" n{it}")).collect();
    let both = format!(
        "(define (domain d) (:predicates (p)) (:action huge :parameters (?a ?b ?c ?d ?e ?f) :effect (p)))
         ; caf\u{1} \n(define (problem p) (:domain d) (:objects{objects}) (:goal (p)))"
    );
    // The comment is in Latin-1.
    let bytes: Vec<u8> = both.bytes().map(|byte| if byte == 1 { 0xe9 } else { byte }).collect();
    let run = plan_with_input("pddl - --memory 64M --json", bytes);
    let answer = run.json();
    assert_eq!((run.code, &answer["stopped"]["kind"]), (3, &json!("memory")));
    assert!(answer["message"].as_str().unwrap().contains("the action 'huge'"), "{answer}");
}

fn samples() -> Vec<Value> {
    let text = fs::read_to_string("tests/data/puzzle-answers.jsonl").unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn saved_and_fresh_answers_of_every_puzzle_verify() {
    let run = plan("verify tests/data/puzzle-answers.jsonl --json");
    assert_eq!((run.code, run.json_lines().len()), (0, samples().len()), "{}{}", run.out, run.err);
    for command in [
        "queens 6 --place 1,1",
        "queens 6 --block 1,2 --count",
        "queens 6 --all --distinct",
        "hanoi --rods 4 --from ABC --to DDA",
        "pddl examples/pddl/tiles/swapped.pddl",
    ] {
        let run = plan_with_input("verify -", plan(&format!("{command} --json")).out);
        assert_eq!(run.code, 0, "{command}: {}{}", run.out, run.err);
    }
    for mut answer in samples() {
        answer["warnings"] = json!(["a doubt"]);
        assert_eq!(plan_with_input("verify -", answer.to_string()).code, 0, "{answer}");
    }
}

/// The way round costs 0.02 and the direct way `direct`, beside which a float loses both.
fn roads(folder: &std::path::Path, direct: &str) -> std::path::PathBuf {
    let path = folder.join("roads.pddl");
    let text = format!(
        "(define (domain d) (:predicates (at ?x) (road ?x ?y)) (:functions (toll ?x ?y))
           (:action go :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
             :effect (and (not (at ?x)) (at ?y) (increase (total-cost) (toll ?x ?y)))))
         (define (problem p) (:objects a b c) (:goal (at c)) (:metric minimize (total-cost))
           (:init (at a) (road a b) (road b c) (road a c) (= (total-cost) 1000000000000000)
             (= (toll a b) 0.01) (= (toll b c) 0.01) {direct}))"
    );
    fs::write(&path, text).unwrap();
    path
}

#[test]
fn costs_are_verified_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let path = roads(folder.path(), "(= (toll a c) 0.03)");
    let own = plan(&format!("pddl {} --minimize cost --json", quoted(&path))).out;
    assert_eq!(plan_with_input("verify -", own).code, 0);
    for (claim, words) in [
        (r#""optimal":true"#, "cost 1000000000000000.02 is cheaper"),
        (r#""cost":1000000000000000.02"#, "cost is 1000000000000000.03"),
    ] {
        let keys =
            format!(r#""status":"solved","plan":["(go a c)"],"problem_file":{}"#, json!(path));
        let run = plan_with_input("verify -", format!("{{{keys},{claim}}}"));
        assert!(run.code == 1 && run.out.contains(words), "{}{}", run.out, run.err);
    }
}

#[test]
fn a_missing_cost_is_told_by_the_command_and_by_a_request() {
    let folder = tempfile::tempdir().unwrap();
    let path = roads(folder.path(), "");
    let request = json!({"domain": "pddl", "problem_file": path}).to_string();
    for (run, code) in [
        (plan(&format!("pddl {}", quoted(&path))), 0),
        (plan(&format!("pddl {} --minimize cost", quoted(&path))), 2),
        (plan_with_input("batch", request), 0),
    ] {
        let said = run.out + &run.err;
        assert!(run.code == code && said.contains("(toll a c) has no value"), "{said}");
    }
}

#[test]
fn false_answers_of_every_puzzle_fail() {
    for (id, key, value, code, words) in [
        ("old-queens", "columns", json!([1, 2, 3, 4, 5, 6]), 1, "attack"),
        ("old-no-queens", "n", json!(8), 3, "does not record given or blocked squares"),
        ("queens-cornered", "place", json!([[1, 2]]), 1, "finds a placement"),
        ("queens-count", "count", json!(91), 1, "finds 92"),
        ("old-hanoi", "moves", json!([[1, 2], [1, 2], [2, 3]]), 1, "2nd move"),
        ("old-hanoi", "moves", json!([[0, 9]]), 1, "1st move"),
        ("old-detour", "optimal", json!(true), 1, "has 3 moves"),
        ("old-distance", "length", json!("4"), 1, "has 5 moves"),
        ("old-distance", "path", json!(["AAA", "DDD"]), 1, "a path, but no moves"),
        ("queens-cornered", "count", json!(4), 1, "does not go with its status"),
        ("queens-count", "status", json!("unknown"), 1, "does not go with its status"),
        ("old-hanoi", "status", json!("unknown"), 1, "only a solved answer can be optimal"),
        ("pddl", "status", json!("unknown"), 1, "only a solved answer can be optimal"),
        ("pddl-denied", "optimal", json!(true), 1, "only a solved answer can be optimal"),
        ("pddl-denied", "cost", json!(0), 1, "but no plan"),
        ("pddl", "plan", json!(["1: (row west east)"]), 1, "1st item of plan is not one step"),
        ("pddl", "plan", json!(["(row west east) (row east west)"]), 1, "is not one step"),
        ("pddl", "lower_bound", json!(8), 1, "lower_bound is not"),
        ("pddl", "cost", json!(7.000000000000001), 1, "cost is 7"),
        ("pddl", "cost", json!(6), 1, "cost is 7"),
        ("pddl", "plan", json!(["(row east west)"]), 1, "needs (boat-at east)"),
        (
            "pddl-denied",
            "problem_file",
            json!("examples/pddl/river/problem.pddl"),
            1,
            "finds a plan",
        ),
    ] {
        let mut answer = samples().into_iter().find(|answer| answer["id"] == id).unwrap();
        answer[key] = value;
        let run = plan_with_input("verify -", answer.to_string());
        assert!(run.code == code && run.out.contains(words), "{id} {key}: {}{}", run.out, run.err);
    }
}

#[test]
fn no_command_calls_a_model_with_a_slip_impossible() {
    let folder = tempfile::tempdir().unwrap();
    let [domain, problem] = ["domain.pddl", "p.pddl"].map(|name| folder.path().join(name));
    let actions = "(:action go :effect (and (there) (increase (total-cost) (far))))";
    let text = format!(
        "(define (domain d) (:predicates (there)) (:functions (total-cost) (far)) {actions})"
    );
    std::fs::write(domain, text).unwrap();
    let text =
        "(define (problem p) (:domain d) (:init) (:goal (there)) (:metric minimize (total-cost)))";
    std::fs::write(&problem, text).unwrap();
    for command in ["pddl", "pddl --explain --steps 2", "compare --encodings exists"] {
        let run = plan(&format!("{command} '{}' --json", problem.display()));
        assert!(
            (run.out.clone() + &run.err).contains("has no value"),
            "{command}: {}{}",
            run.out,
            run.err
        );
        assert!(run.code > 1 && !run.out.contains(r#""status":"impossible""#), "{command}");
    }
    for export in ["--pddl", "--steps 2 --dimacs"] {
        let written = tempfile::tempdir().unwrap();
        let out = written.path().join("out");
        let run =
            plan(&format!("pddl '{}' --json {export} '{}'", problem.display(), out.display()));
        assert!(run.json()["warnings"].to_string().contains("has no value"), "{}", run.out);
    }
}

#[test]
fn words_in_brackets_that_name_no_action_are_not_quoted() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "(hunter2 secret)\n").unwrap();
    let run =
        plan(&format!("pddl examples/pddl/river/problem.pddl --check '{}'", file.path().display()));
    assert!(
        run.code == 1 && run.out.contains("Step 1") && !run.out.contains("hunter2"),
        "{}",
        run.out
    );
}
