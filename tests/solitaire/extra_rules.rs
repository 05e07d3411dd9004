//! The extra rules in the command, in requests, in exports, in saved answers and in drawings.

use serde_json::{Value, json};

use crate::support::{plan, plan_with_input};

const SAVED: &str = include_str!("../data/answers-rules.jsonl");

fn verify(answer: &Value) -> i32 {
    plan_with_input("verify -", answer.to_string()).code
}

#[test]
fn the_central_game_under_one_rule() {
    for (rule, code, says) in [
        ("--finalist 46", 0, "The peg from 46 must make the last jump."),
        ("--finalist d2", 0, "The peg from d2 must"),
        ("--finalist 35", 1, "cannot bring the peg on 35 to a hole of the goal"),
        ("--sweep 1", 0, "at least 1 jump"),
        ("--sweep 2 --engine sat", 1, "is unsatisfiable"),
        ("--sweep 2", 1, "No way of playing keeps the rules and reaches the goal."),
        ("--sweep 17", 1, "There is no room for a last move of 17 jumps."),
        ("--fixed 37", 1, "The peg on 37 is fixed, and the goal has none there."),
        ("--free 37 57", 0, "with or without pegs on 37 57"),
        ("--pegs 5", 0, "leaving 5 pegs"),
        ("--pegs 0", 1, "Every jump leaves the peg that jumped."),
    ] {
        let run = plan(&format!("--puzzle central {rule}"));
        assert!(run.code == code && run.out.contains(says), "{rule}: {}{}", run.out, run.err);
    }
}

#[test]
fn rules_that_make_no_sense_are_refused_by_name() {
    for (arguments, says) in [
        ("--puzzle central --finalist 44", "--finalist: the start has no peg on 44"),
        ("--puzzle central --finalist 46,42", "give one hole"),
        ("--puzzle central --fixed 44", "--fixed: the start has no peg on 44"),
        ("--puzzle central --free 11", "--free"),
        ("--puzzle central --sweep 0", "--sweep"),
        ("--vacant 44 --free 44", "needs a --goal"),
        ("--goal 23 --pegs 2", "--pegs takes the place of a goal"),
        ("--goal 23 --sweep 2 --all", "--all does not go with"),
        ("--goal 23 --sweep 2 --maximize sweep", "--maximize does not go with"),
        ("--sweep 2 --dimacs f.wcnf", "cannot hold --finalist or --sweep"),
        ("apply --start 23 --jumps 43-23 --reverse --sweep 1", "leave out --reverse"),
    ] {
        let run = plan(arguments);
        assert!(run.code == 2 && run.err.contains(says), "{arguments}: {}", run.err);
    }
}

#[test]
fn given_jumps_are_judged_by_the_rules() {
    for (rule, status, says) in [
        ("--goal 23 --finalist 45 --sweep 2", "applied", ""),
        ("--goal 23 --finalist 35", "missed", "they take the peg from 35"),
        ("--goal 23 --sweep 3", "missed", "their last move has 2 jumps, and not 3 or more"),
        ("--fixed 34", "illegal", "the peg on 34 is fixed"),
        ("--goal 44 --free 44 23", "applied", ""),
        ("--goal 44 --free 23", "missed", "they miss the goal"),
        ("--pegs 0", "missed", "they leave 1 peg on 23, and not at most 0 pegs"),
    ] {
        let run = plan(&format!("apply --json --jumps '35-33 45-43-23' {rule}"));
        let reply = run.json();
        assert_eq!((&reply["status"], run.code), (&json!(status), i32::from(status != "applied")));
        assert!(reply["message"].as_str().unwrap_or_default().contains(says), "{rule}: {reply}");
    }
}

#[test]
fn a_review_follows_the_finalist_and_counts_the_move_under_way() {
    for (jumps, rule, verdict, lost_at) in [
        ("35-33 45-43", "--sweep 2", "open", json!(null)),
        ("35-33 45-43-23", "--sweep 2 --finalist 45", "won", json!(null)),
        ("45-43 35-33", "--sweep 2", "lost", json!(1)),
        ("45-43 35-33", "--finalist 45", "open", json!(null)),
        ("35-55", "--finalist 45", "lost", json!(1)),
        ("35-33", "--sweep 3", "hopeless", json!(1)),
    ] {
        let reply =
            plan(&format!("apply --json --review --goal 23 --jumps '{jumps}' {rule}")).json();
        assert_eq!(
            (&reply["verdict"], &reply["lost_at"]),
            (&json!(verdict), &lost_at),
            "{jumps} {rule}"
        );
    }
}

#[test]
fn a_request_takes_the_rules_and_only_where_they_are_kept() {
    let lines = [
        json!({ "goal": [23], "finalist": 45, "sweep": 2 }),
        json!({ "goal": [44], "free": "44 23", "fixed": [35] }),
        json!({ "pegs": 3 }),
        json!({ "ask": "show", "pegs": 3, "sweep": 1 }),
        json!({ "ask": "count", "sweep": 2 }),
    ];
    let replies =
        plan_with_input("batch", lines.map(|line| format!("{line}\n")).concat()).json_lines();
    assert_eq!(
        [&replies[0]["finalist"], &replies[0]["least_sweep"], &replies[0]["sweep"]],
        [45, 2, 2]
    );
    assert_eq!((&replies[1]["status"], &replies[1]["fixed"]), (&json!("impossible"), &json!([35])));
    assert_eq!([&replies[2]["most_pegs"], &replies[2]["pegs"]], [3, 3]);
    assert_eq!([&replies[3]["pegs"], &replies[3]["sweep"]], [3, 1]);
    assert_eq!(replies[4]["status"], "error");
}

#[test]
fn saved_answers_verify_and_not_under_other_rules() {
    let saved: Vec<Value> = SAVED.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for answer in &saved {
        assert_eq!(verify(answer), 0, "{answer}");
    }
    for (line, key, value) in [
        (0, "finalist", json!(35)),
        (0, "least_sweep", json!(3)),
        (0, "fixed", json!([34])),
        (1, "least_sweep", json!(2)),
        (2, "fixed", json!(null)),
        (2, "free", json!([53, 54])),
        (3, "free", json!(null)),
        (4, "most_pegs", json!(2)),
        (5, "least_sweep", json!(2)),
        (6, "least_sweep", json!(null)),
    ] {
        let mut answer = saved[line].clone();
        answer[key] = value;
        assert_eq!(verify(&answer), 1, "{answer}");
    }
}

#[test]
fn an_exported_task_has_a_plan_exactly_if_the_rules_can_be_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap().replace('\\', "/");
    for (rules, code) in [
        ("--finalist 45 --sweep 2", 0),
        ("--finalist 35", 1),
        ("--sweep 3", 1),
        ("--fixed 35 --free 35 24 45", 0),
    ] {
        assert_eq!(
            plan(&format!("--goal 43 --free 23 43 {rules} --pddl '{path}' --force")).code,
            0
        );
        let run = plan(&format!("pddl '{path}/domain.pddl' '{path}/problem.pddl'"));
        assert_eq!(run.code, code, "{rules}: {}{}", run.out, run.err);
    }
}

#[test]
fn a_formula_holds_the_rules_for_decoding() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("f.cnf").to_str().unwrap().replace('\\', "/");
    assert_eq!(plan(&format!("--pegs 2 --finalist 45 --sweep 3 --dimacs '{path}'")).code, 0);
    let answer = plan_with_input(&format!("decode --json '{path}' -"), "s UNSATISFIABLE\n").json();
    assert_eq!([&answer["most_pegs"], &answer["finalist"], &answer["least_sweep"]], [2, 45, 3]);
    assert_eq!((&answer["status"], verify(&answer)), (&json!("impossible"), 0));
}

#[test]
fn drawings_ring_the_holes_and_state_the_rules() {
    let problem = "--start 35 45 34 44 66 --goal 23 --free 66 --fixed 66 --finalist 45";
    for (command, gold_rings) in [("--svg -", 3), ("--html -", 3), ("show --svg -", 1)] {
        let drawing = plan(&format!("{command} {problem}")).out;
        assert_eq!(drawing.matches(r##"stroke="#d99a00""##).count(), gold_rings, "{command}");
        assert!(
            drawing.contains("stroke-dasharray") && drawing.contains("The peg from 45"),
            "{drawing}"
        );
    }
}
