//! `plan verify` accepts true answers and no false one.

use serde_json::{Value, json};

use crate::support::{plan, plan_with_input};

/// One answer of every kind, as format 1 saved them.
const SAVED: &str = include_str!("../data/answers-format1.jsonl");

/// Proofs by exits: of one case, of three, and of the fewest pegs.
const EXITS: &str = include_str!("../data/answers-exits.jsonl");

fn saved(id: &str) -> Value {
    SAVED
        .lines()
        .chain(EXITS.lines())
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .find(|answer| answer["id"] == id)
        .unwrap()
}

#[test]
fn saved_answers_still_verify() {
    let run = plan("verify tests/data/answers-format1.jsonl --json");
    assert_eq!((run.code, run.json_lines().len()), (0, SAVED.lines().count()), "{}", run.out);
    for kind in ["peg-count", "class", "pagoda", "exhausted", "unsat"] {
        assert!(SAVED.contains(&format!(r#""kind":"{kind}""#)), "{kind}");
    }
}

#[test]
fn saved_exits_verify_with_no_room_for_a_search() {
    let run = plan("verify tests/data/answers-exits.jsonl --json --memory 16K");
    assert_eq!((run.code, run.json_lines().len()), (0, 3), "{}", run.out);
}

#[test]
fn a_certificate_that_was_tampered_with_fails() {
    let split = saved("exits-split")["reason"]["proof"].take();
    let entries = |places: &[usize]| places.iter().map(|&place| split[place].clone()).collect();
    let changes = [
        ("exits", "/proof/0/weights/0", json!(i64::MIN), "less weight than the prices"),
        ("exits", "/proof/0/weights", json!([1]), "1 weights for 37"),
        ("exits", "/proof/0/regions", json!([]), "no more than the 14"),
        ("exits", "/proof/0/regions/0/price", json!(2), "must lose 14"),
        ("exits", "/proof/0/regions/0/price", json!(i64::MAX), "less weight than the prices"),
        ("exits", "/proof/0/regions/0/price", json!(-1), "below zero"),
        ("exits", "/proof/0/regions/0/holes", json!([]), "no jump need touch"),
        ("exits", "/proof/0/regions/0/holes", json!([47]), "no jump need touch"),
        ("exits", "/proof/0/regions/0/holes", json!([11]), "'11' is not a hole"),
        ("exits", "/proof/0/regions/1/holes", json!([25, 24]), "both the first and the last"),
        ("exits", "/proof/0/regions/1/exits", json!("first"), "must lose 9"),
        ("exits", "/proof", json!([]), "lacks case 1"),
        ("exits-split", "/proof/0/jump", json!([36, 57]), "no jump"),
        ("exits-split", "/proof/0/at_most", json!(9), "in case 1"),
        ("exits-split", "/proof", entries(&[0, 1, 2, 3]), "lacks case 3"),
        ("exits-split", "/proof", entries(&[0, 1, 2, 3, 4, 4]), "after its last case"),
        ("exits-split", "/proof", entries(&[0, 4, 1, 2, 3]), "in case 1"),
        ("exits-split", "/proof", entries(&[4]), "in case 1"),
        ("exits-fewest", "/pegs", json!(0), "not about ending on 1 peg"),
        ("exits-fewest", "/pegs", json!(2), "nothing rules out"),
        ("exits-fewest", "/pegs", json!(16), "over 2000000 positions"),
        ("exits-fewest", "/pegs", json!(38), "not about"),
        ("exits-fewest", "/parities", json!([]), "nothing rules out"),
        ("exits-fewest", "/parities/0", json!([35]), "changes a parity"),
        ("exits-fewest", "/pagodas", json!([]), "nothing rules out"),
        ("exits-fewest", "/pagodas/0/18", json!(1000), "no pagoda"),
        ("exits-fewest", "/finishes", json!([]), "rules out the finish [44]"),
        ("exits-fewest", "/finishes/0/proof/0/regions", json!([]), "in the finish [44], in case 1"),
    ];
    for (id, pointer, value, words) in changes {
        let mut answer = saved(id);
        *answer["reason"].pointer_mut(pointer).unwrap() = value;
        let run = plan_with_input("verify -", answer.to_string());
        assert!(run.code == 1 && run.out.contains(words), "{id} {pointer}: {}{}", run.out, run.err);
    }
    let mut answer = saved("exits");
    answer["reason"]["proof"][0]["weights"][0] = json!(7.5);
    let run = plan_with_input("verify -", answer.to_string());
    assert!(run.code == 2 && run.err.contains("whole weights"), "{}", run.err);
}

#[test]
fn fresh_answers_verify() {
    for seed in 0..60 {
        let board = crate::support::random::board(seed);
        let answer = crate::support::random::problem(&board, 14, seed)
            .solve(&Default::default())
            .unwrap()
            .to_json();
        assert_eq!(plan_with_input("verify -", answer.clone()).code, 0, "{answer}");
    }
}

#[test]
fn an_answer_changed_to_be_false_fails() {
    let changes = [
        ("goal", "/jumps/1", json!([37, 57]), "jump 2"),
        ("goal", "/jumps/0/1", json!(99), "'99' is not a hole"),
        ("goal", "/goal", json!([53]), "not on the goal"),
        ("goal", "/start", json!([35, 45, 34, 44, 51]), "not on final"),
        ("goal", "/pegs", json!(2), "pegs is 1"),
        ("goal", "/moves", json!(1), "moves is 2"),
        ("goal", "/status", json!("impossible"), "no reason"),
        ("peg-count", "/start", json!([35, 45, 55]), "do not rule"),
        ("class", "/goal", json!([23]), "same parities"),
        ("class", "/reason/parities", json!([[35]]), "changes a parity"),
        ("class", "/reason", json!({"kind": "peg-count"}), "do not rule"),
        ("pagoda", "/reason/weights/18", json!(-1000), "no pagoda"),
        ("pagoda", "/reason/weights", json!(vec![1; 37]), "no more than"),
        ("pagoda", "/reason/weights", json!([1]), "1 weights for 37"),
        ("pagoda", "/goal", saved("pagoda")["start"].clone(), "no more than"),
        ("exhausted", "/goal", json!([46, 55, 14, 34, 53, 62]), "can be reached"),
        ("unsat", "/goal", json!([46, 55, 14, 34, 53, 62]), "can be reached"),
    ];
    for (id, pointer, value, words) in changes {
        let mut answer = saved(id);
        *answer.pointer_mut(pointer).unwrap() = value;
        let run = plan_with_input("verify -", answer.to_string());
        assert!(run.code == 1 && run.out.contains(words), "{id} {pointer}: {}{}", run.out, run.err);
    }
}

#[test]
fn a_legal_line_that_is_not_the_best_fails() {
    let start = json!([35, 45, 34, 44]);
    for (claim, words) in [
        (json!({"jumps": [[35, 33]], "reason": {"kind": "exhausted"}}), "leave only 1"),
        (json!({"jumps": [[35, 33]], "reason": {"kind": "class"}}), "class allows 1"),
        (json!({"jumps": [[35, 33]]}), "no reason"),
        (
            json!({"start": [13, 23, 43, 37, 47], "jumps": [[13, 33], [37, 57], [33, 53]], "goal": [57, 53], "minimize": "moves"}),
            "2 moves are enough",
        ),
    ] {
        let mut answer = json!({"status": "solved", "start": start, "optimal": true});
        answer.as_object_mut().unwrap().extend(claim.as_object().unwrap().clone());
        let run = plan_with_input("verify -", answer.to_string());
        assert!(run.code == 1 && run.out.contains(words), "{answer}: {}{}", run.out, run.err);
    }
}

#[test]
fn every_listed_answer_is_checked() {
    let mut listing = plan_with_input("batch", r#"{"puzzle":"cross","all":true}"#).json();
    listing["warnings"] = json!(["a doubt"]);
    assert_eq!(plan_with_input("verify -", listing.to_string()).code, 0);
    let first = listing["answers"][0].clone();
    for (pointer, value, code, words) in [
        ("/answers/1/jumps", json!([[11, 99]]), 1, "in the 2nd of its answers, in the jumps"),
        ("/answers/1", saved("goal"), 1, "the problem is another"),
        ("/answers/1", first, 1, "listed twice"),
        ("/answers/1/status", json!("unknown"), 1, "is not solved"),
        ("/answers/1", listing.clone(), 2, "in the 2nd of its answers"),
        ("/answers/1", json!({"status": "error"}), 2, "in the 2nd of its answers"),
    ] {
        let mut answer = listing.clone();
        *answer.pointer_mut(pointer).unwrap() = value;
        let run = plan_with_input("verify -", answer.to_string());
        let said = run.out + &run.err;
        assert!(run.code == code && said.contains(words), "{pointer}: {said}");
    }
}

#[test]
fn a_file_that_is_no_answer_is_not_quoted() {
    for text in [
        "hunter2",
        r#""hunter2""#,
        r#"{"format":"hunter2"}"#,
        r#"{"status":"hunter2","n":4}"#,
        r#"{"start":"hunter2"}"#,
    ] {
        let run = plan_with_input("verify -", text);
        assert!(run.code == 2 && !run.err.contains("hunter2"), "{}", run.err);
    }
}

#[test]
fn a_check_that_is_stopped_is_neither_true_nor_false() {
    let claim = r#"{"status":"impossible","board":"diamond41","vacant":[48],"goal":[68],"reason":{"kind":"exhausted"}}"#;
    let run = plan_with_input("verify - --memory 16K --json", claim);
    assert_eq!((run.code, &run.json()["valid"]), (3, &Value::Null));
}

#[test]
fn files_that_are_not_answers_are_refused() {
    for (text, words) in [
        ("", "empty"),
        ("Solved in 3 jumps", "line 1 column 1"),
        ("\n[1]", "line 2: it is not a solitaire answer"),
        (r#"{"status":"solved","columns":[1]}"#, "not a solitaire answer"),
        (r#"{"status":"solved","start":[35],"format":2}"#, "upgrade"),
        (r#"{"status":"solved","start":[11]}"#, "'11' is not a hole"),
    ] {
        let run = plan_with_input("verify -", text);
        assert!(run.code == 2 && run.err.contains(words), "{text}: {}", run.err);
    }
    let reformatted = format!("\u{feff}{:#}\n", saved("pagoda")).replace('\n', "\r\n");
    assert_eq!(plan_with_input("verify -", reformatted).code, 0);
}

#[test]
fn what_was_not_checked_is_said() {
    let mut answer = saved("moves");
    answer["optimal"] = json!(false);
    assert!(
        plan_with_input("verify -", answer.to_string())
            .out
            .contains("lower bound of 5 moves was not checked")
    );
    let mut unknown = saved("unknown");
    unknown["optimal"] = json!(true);
    assert_eq!(plan_with_input("verify -", unknown.to_string()).code, 1);
}

#[test]
fn a_batchs_error_lines_are_passed_over() {
    let run = plan_with_input(
        "verify - --json",
        plan_with_input("batch", "{\"x\":1}\n{\"goal\":[23]}").out,
    );
    assert_eq!((run.code, &run.json()["line"]), (0, &json!(2)));
}
