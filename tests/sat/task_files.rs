//! `--task`, and the size of the formula in an answer.

use serde_json::{Value, json};

use crate::sat_support::{Folder, fails};
use crate::support::{plan, plan_with_input};

fn task(arguments: &str) -> Value {
    serde_json::from_str(&plan(&format!("{arguments} --task -")).out).unwrap()
}

#[test]
fn the_stored_task_is_what_is_written_today() {
    let stored: Value = serde_json::from_str(include_str!("../data/sat/task.json")).unwrap();
    let written = task("hanoi 2");
    for (key, value) in stored.as_object().unwrap() {
        assert_eq!(&written[key], value, "{key}");
    }
    let first = json!({
        "name": "move-disk1-1-2", "needs": [1], "adds": [2], "deletes": [1], "when": [], "cost": 1
    });
    assert_eq!(
        json!([stored["start"], stored["goal"], stored["actions"][0]]),
        json!([[1, 4], [3, 6], first])
    );
}

#[test]
fn every_kind_of_goal_and_effect_is_written() {
    assert_eq!(task("--board triangle4 --vacant 2 --pegs 3")["goal_at_most"]["count"], 3);
    let queens = task("queens 2");
    assert_eq!(queens["goal_one_of"], json!([[1, 2], [3, 4], [1, 3], [2, 4]]));
    assert_eq!(queens["constraints"].as_array().unwrap().len(), 6);
    assert_ne!(task("pddl examples/pddl/lights-out/problem.pddl")["actions"][0]["when"], json!([]));
}

#[test]
fn a_task_replaces_only_a_task() {
    let folder = Folder::new();
    for _ in 0..2 {
        let run = folder.plan("--goal 23 --task @t.json --dimacs @f.cnf --json");
        assert!(run.json()["task"].as_str().unwrap().ends_with("t.json"), "{}", run.out);
    }
    folder.write("answer.json", plan("--goal 23 --json").out);
    fails(&folder.plan("--goal 23 --task @answer.json"), 2, "give --force");
    fails(&folder.plan("--goal 23 --task @t.cnf"), 2, "end it in .json");
    fails(&folder.plan("--goal 23 --task @t.json --steps 2"), 2, "--task has no horizon");
    fails(&plan("--goal 23 --task - --dimacs -"), 2, "only one of");
    let request = json!({ "goal": [23], "task": folder.path().join("new.json") }).to_string();
    assert_eq!(plan_with_input("batch", request).json()["status"], "error");
}

#[test]
fn an_answer_by_sat_has_the_size_of_its_formula_and_still_verifies() {
    let size = |answer: Value| json!([answer["horizon"], answer["variables"], answer["clauses"]]);
    for (problem, steps) in [
        ("--goal 23", 3),
        ("queens 4", 4),
        ("hanoi 1 --rods 4", 1),
        ("pddl examples/pddl/river/problem.pddl", 7),
    ] {
        let flags =
            format!("{problem} --encoding sequential+schedule=complete --steps {steps} --json");
        let (solved, folder) = (plan(&flags), Folder::new());
        let written = folder.plan(&format!("{flags} --dimacs @f.cnf")).json();
        assert_eq!(size(solved.json()), size(written), "{problem}");
        assert_eq!(plan_with_input("verify -", solved.out).code, 0, "{problem}");
        assert_eq!(plan(&format!("{problem} --json")).json().get("horizon"), None, "{problem}");
    }
    let cheapest =
        plan("pddl examples/pddl/river/problem.pddl --engine sat --minimize cost --json");
    assert!(cheapest.json()["clauses"].as_u64() > Some(0));
}
