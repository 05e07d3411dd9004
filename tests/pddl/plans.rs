//! Better plans, and more of them, from the command.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, plan, plan_with_input};

const WAREHOUSE: &str = "examples/pddl/warehouse/problem.pddl";
/// From `a` to `c` by `b` for 1.5 after a toll of 10, or directly for 4. The radio helps nobody.
const ROADS: &str = "tests/data/pddl/roads.pddl";

fn in_folder(folder: &Path, arguments: &str) -> Run {
    plan(&arguments.replace('@', &shlex::try_quote(folder.to_str().unwrap()).unwrap()))
}

fn costs(answer: &Value) -> Vec<f64> {
    answer["plans"].as_array().unwrap().iter().map(|it| it["cost"].as_f64().unwrap()).collect()
}

#[test]
fn a_round_of_deliveries_takes_no_absurd_detours() {
    let stops =
        |form: &str| (1..=20).map(|n| form.replace('#', &n.to_string())).collect::<String>();
    let text = format!(
        "(define (domain milk) (:requirements :typing) (:types house bottle)
           (:predicates (at ?p - house) (store ?p - house) (spare ?t - bottle) (held ?t - bottle)
             (served ?p - house))
           (:action take :parameters (?t - bottle ?p - house)
             :precondition (and (at ?p) (store ?p) (spare ?t)) :effect (and (held ?t) (not (spare ?t))))
           (:action go :parameters (?a ?b - house) :precondition (at ?a) :effect (and (not (at ?a)) (at ?b)))
           (:action leave :parameters (?t - bottle ?p - house)
             :precondition (and (at ?p) (held ?t)) :effect (and (served ?p) (not (held ?t)))))
         (define (problem round) (:domain milk) (:objects base {} - house {} - bottle)
           (:init (at base) (store base) {}) (:goal (and {})))",
        stops("h# "),
        stops("t# "),
        stops("(spare t#)"),
        stops("(served h#)")
    );
    let length = plan_with_input("pddl - --json", text).json()["length"].as_u64().unwrap();
    assert!((60..=90).contains(&length), "{length}");
}

#[test]
fn costs_are_limited_in_the_problems_own_numbers() {
    for (most, cost) in
        [("11.5", json!(11.5)), ("13.99", json!(11.5)), ("11.49", json!(null)), ("3", json!(null))]
    {
        let run = plan(&format!("pddl {ROADS} --max-cost {most} --json"));
        assert_eq!((run.code, &run.json()["cost"]), (i32::from(cost.is_null()), &cost), "{most}");
        assert_eq!(plan_with_input("verify -", run.out).code, 0);
    }
    assert_eq!(plan(&format!("pddl {ROADS} --max-cost 11")).out, "; No plan costs 11 or less.\n");
}

#[test]
fn only_the_list_of_the_cheapest_has_plans_with_needless_steps() {
    let listed = |flags| costs(&plan(&format!("pddl {ROADS} --plans 9 --json {flags}")).json());
    assert_eq!(listed(""), [11.5, 14.0]);
    assert_eq!(listed("--engine sat"), [11.5, 14.0]);
    assert_eq!(listed("--minimize cost"), [11.5, 12.5, 14.0, 15.0]);
}

#[test]
fn listed_plans_get_numbered_files_and_replace_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (at, ask) = (folder.path(), format!("pddl {ROADS} {ROADS} @/my.plan --plans"));
    fs::write(at.join("my.plan.2"), "notes").unwrap();
    assert_eq!(in_folder(at, &format!("{ask} 2")).code, 2);
    assert!(in_folder(at, &format!("{ask} 1")).err.contains("my.plan.2 is left from another run"));
    assert!(
        in_folder(at, &format!("{ask} 2 --force"))
            .out
            .contains("; Plan 2 of 2\n; Metric: 14\n(go a c)\n")
    );
    let read = |name| fs::read_to_string(at.join(name)).unwrap();
    assert_eq!(read("my.plan.2"), "(go a c)\n; cost = 14 (general cost)\n");
    assert_eq!(read("my.plan.1"), read("my.plan"));
    let reused = format!("{ask} 2 --improve --from @/my.plan.2");
    assert!(in_folder(at, &reused).err.contains("are the same file"));
}

#[test]
fn a_plan_to_start_from_is_improved_or_refused() {
    let from =
        |steps: &str| plan_with_input(&format!("pddl {ROADS} --improve --from - --json"), steps);
    let answer = from("(switch-on) (go a c)").json();
    assert_eq!((&answer["cost"], &answer["optimal"]), (&json!(11.5), &json!(true)));
    let refused = from("(go b c)");
    assert!(
        refused.code == 2 && refused.err.contains("Step 1, (go b c), fails"),
        "{}",
        refused.err
    );
}

#[test]
fn each_heuristic_alone_proves_the_least_cost() {
    for name in ["blind", "goal-costs", "LM-cut", "abstractions"] {
        let answer = plan(&format!("pddl {ROADS} --heuristic {name} --json")).json();
        let found = ["cost", "lower_bound", "optimal", "engine"].map(|key| answer[key].clone());
        assert_eq!(found, [json!(11.5), json!(11.5), json!(true), json!("exact")], "{name}");
    }
}

#[test]
fn abstractions_are_refused_for_fluents_that_stay_numbers() {
    let text = "(define (domain count) (:requirements :numeric-fluents) (:functions (x) (y))
          (:action up :effect (increase (x) 2)) (:action mix :effect (increase (y) (x))))
        (define (problem six) (:domain count) (:init (= (x) 0) (= (y) 0)) (:goal (= (y) 6)))";
    let run = plan_with_input("pddl - --heuristic abstractions", text);
    assert!(run.code == 2 && run.err.contains("numeric fluents; use lm-cut"), "{}", run.err);
    assert_eq!(plan_with_input("pddl - --heuristic lm-cut --json", text).json()["cost"], 4);
}

#[test]
fn flags_that_do_not_fit_are_refused() {
    for (flags, words) in [
        ("--from x.plan", "--from needs --improve or --minimize cost"),
        ("--improve --minimize cost", "does not go with"),
        ("--improve --from x.plan --solver batsat", "solving by SAT does not go with --from"),
        ("--improve --heuristic lm-cut", "--heuristic does not go with --improve"),
        ("--heuristic ff", "blind, goal-costs, lm-cut, abstractions"),
        ("--heuristic blind --dimacs - --steps 2", "--heuristic does not go with"),
        ("--plans 10001", "from 1 to 10000"),
        ("--plans 0", "from 1 up"),
        ("--max-cost much", "expected a number"),
        ("--max-cost 3 --dimacs - --steps 2", "--max-cost does not go with"),
        ("--improve --check x.plan", "--improve does not go with --check"),
    ] {
        let run = plan(&format!("pddl {ROADS} {flags}"));
        assert!(run.code == 2 && run.err.contains(words), "{flags}: {}", run.err);
    }
}

#[test]
fn the_plan_file_holds_a_plan_while_the_search_goes_on() {
    ["--improve", "--minimize=cost", "--engine=exact"]
        .into_iter()
        .for_each(kill_once_there_is_a_plan);
}

fn kill_once_there_is_a_plan(flag: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("best.plan");
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_plan"));
    command.args(["pddl", "examples/pddl/warehouse/domain.pddl", WAREHOUSE]).arg(&path);
    let mut child = command.args([flag, "--timeout", "0"]).spawn().unwrap();
    while !path.exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(in_folder(folder.path(), &format!("pddl {WAREHOUSE} --check @/best.plan")).code, 0);
}

#[test]
fn saved_lists_and_limits_verify_unless_they_are_forged() {
    let saved = fs::read_to_string("tests/data/pddl/plans.jsonl").unwrap();
    assert_eq!(plan_with_input("verify -", saved.clone()).code, 0);
    for (truth, lie) in [
        (r#""max_cost":11,"#, r#""max_cost":12,"#),
        (r#""max_cost":14,"#, r#""max_cost":13,"#),
        (r#""cost":12.5"#, r#""cost":12"#),
        (r#"["(go a c)"],"cost":14"#, r#"["(go a b)","(go b c)"],"cost":11.5"#),
        (r#"["(go a c)"]"#, r#"["(go b c)"]"#),
    ] {
        assert!(saved.contains(truth), "{truth}");
        assert_eq!(plan_with_input("verify -", saved.replace(truth, lie)).code, 1, "{lie}");
    }
}
