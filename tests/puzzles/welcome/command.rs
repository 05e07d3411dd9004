//! `plan welcome`, and the examples.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use itertools::Itertools;
use serde_json::{Value, json};

use super::sheet::{game, sheet, with};
use crate::support::{plan, plan_with_input};

fn turn(after: &str) -> Value {
    json!([game("agent"), sheet(""), sheet(after)])
}

#[test]
fn the_edge_cases_agree_with_the_reference_checker() {
    let cases = include_str!("../../data/welcome/edge-moves.jsonl").lines();
    let cases: Vec<Value> = cases.map(|line| serde_json::from_str(line).unwrap()).collect();
    for (is_advanced, command) in [(false, "welcome"), (true, "welcome --advanced")] {
        let cases = cases.iter().filter(|case| case["advanced"] == is_advanced).collect_vec();
        let run = plan_with_input(command, cases.iter().map(|case| &case["input"]).join("\n"));
        assert_eq!(run.code, 0);
        for (case, answer) in cases.iter().zip_eq(run.out.lines()) {
            assert_eq!(answer, case["expected"].to_string(), "{}", case["name"]);
        }
    }
}

#[test]
fn each_example_gives_its_output_for_a_reason_of_its_own() {
    let mut reasons = Vec::new();
    for entry in fs::read_dir("examples/welcome").unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if let Some(rule) = name.strip_prefix("input") {
            let run = plan(&format!("welcome examples/welcome/{name}"));
            let expected = fs::read_to_string(format!("examples/welcome/output{rule}")).unwrap();
            assert_eq!((run.code, run.out.trim(), &*run.err), (0, expected.trim(), ""), "{name}");
            reasons.push(plan(&format!("welcome --explain examples/welcome/{name}")).out);
        }
    }
    assert!(reasons.len() >= 10 && reasons.iter().all_unique(), "{reasons:?}");
}

#[test]
fn inputs_in_a_row_give_one_line_each() {
    let input =
        format!("{:#}{}\n42 {}\"x\"\n\u{feff}{}", turn("5"), turn("6"), turn("5 4"), turn("15"));
    let run = plan_with_input("welcome", input.clone());
    assert_eq!((run.code, &*run.out), (0, "true\nfalse\nfalse\nfalse\nfalse\ntrue\n"));
    let line = format!("{:#}", turn("5")).lines().count() + 1;
    let (number, order, _) = run.err.lines().collect_tuple().unwrap();
    assert!(
        number.ends_with(&format!("line {line}: input: expected [game, before, after], found 42"))
    );
    assert!(order.contains("after.streets[0]: numbers must rise"), "{order}");

    let explained = plan_with_input("welcome --explain", input.clone()).out;
    assert!(explained.starts_with("true\tbuilt a 5 on the 1st lot of the top street\nfalse\t"));
    for (line, object) in
        explained.lines().zip_eq(plan_with_input("welcome --json", input).json_lines())
    {
        assert_eq!(line, format!("{}\t{}", object["legal"], object["why"].as_str().unwrap()));
    }
}

#[test]
fn an_answer_comes_before_the_input_ends() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plan"));
    let mut child =
        command.arg("welcome").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut answers = BufReader::new(output).lines();
    for (after, expected) in [("5", "true"), ("6", "false")] {
        input.write_all(turn(after).to_string().as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), expected);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let text = format!("\u{feff}{:#}\n\n", turn("5")).replace('\n', "\r\n");
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        assert_eq!(plan_with_input("welcome", bytes).out, "true\n");
    }
}

#[test]
fn unreadable_input_exits_2_with_its_place_and_earlier_answers_stand() {
    for (bad, words) in [
        (b"[1,\n 2 3]".to_vec(), "line 3, column 4: broken JSON: expected `,` or `]`, at '3]'"),
        (
            b"[{\"a\": 1}\n".to_vec(),
            "line 2, column 10: broken JSON: the value from line 2 is not finished",
        ),
        (b"  hello".to_vec(), "line 2, column 3: broken JSON"),
        (b"[\"\xff\"]".to_vec(), "line 2, column 3: this is not UTF-8"),
        (
            [[b'['; 100_000], [b']'; 100_000]].concat(),
            "line 2, column 1: the JSON here is nested deeper than the limit of 100",
        ),
        ([b"[\"", &*vec![b'x'; 2 << 20]].concat(), "larger than the limit of 1M"),
        (b"[1\n".repeat(1000), "line 3, column 1: broken JSON"),
    ] {
        let run =
            plan_with_input("welcome", [format!("{}\n", turn("5")).into_bytes(), bad].concat());
        assert_eq!((run.code, &*run.out), (2, "true\n"));
        assert!(run.err.contains(words), "{}", run.err);
    }
    let empty = plan_with_input("welcome", " \n");
    assert!(empty.code == 2 && empty.err.contains("the input is empty"));
}

#[test]
fn a_state_is_told_by_its_keys_or_by_the_flag() {
    let input = format!("{} {} {} {{}} []", game("bis"), sheet("5"), sheet("R"));
    for (flags, expected) in [
        ("--state", "true true false false false"),
        ("--state --advanced", "true true true false false"),
        ("--state=game", "true false false false false"),
        ("--state=player -", "false true false false false"),
    ] {
        let run = plan_with_input(&format!("welcome {flags}"), input.clone());
        assert_eq!((run.code, &*run.out.lines().join(" ")), (0, expected));
        assert_eq!(run.err.lines().count(), expected.matches("false").count());
    }
}

#[test]
fn listed_moves_pass_the_check() {
    let (game, before) = (game("temp"), sheet("_ 5 _ 15 / 5 15 / 5 15"));
    let position = json!([game, before]).to_string();
    let run = |flags: &str| plan_with_input(&format!("welcome --moves {flags}"), position.clone());
    // With the temp a 3, 4, 6 or 7, each on one lot; or a refusal.
    let basic = run("").json_lines();
    assert_eq!(basic.len(), 5);
    assert_eq!(run("--json").json(), json!({"moves": basic, "count": 5, "complete": true}));
    let last = &run("--json --explain").json()["moves"][4];
    assert_eq!(
        last,
        &json!({"state": basic[4], "why": "took a refusal, as no offered number fits"})
    );
    assert!(run("--explain").out.ends_with("}\ttook a refusal, as no offered number fits\n"));

    let advanced = run("--advanced").json_lines();
    let moves = advanced.iter().map(|after| json!([game, before, after])).join("\n");
    assert!(advanced.len() > basic.len());
    assert_eq!(plan_with_input("welcome --advanced", moves).out, "true\n".repeat(advanced.len()));
    assert_eq!(plan_with_input("welcome --moves", turn("5").to_string()).out, "false\n");
}

fn position_with_millions_of_moves() -> String {
    let street = |lots: u8| (1..=lots).join(" | ");
    let before = sheet(&format!("{} / {} / {}", street(10), street(11), street(11)));
    json!([with(game("bis"), "/city-plans/0/criteria", json!(vec![1; 16])), before]).to_string()
}

#[cfg(unix)]
#[test]
fn ctrl_c_closes_the_list_and_idle_input_times_out() {
    use crate::support::plan_with_open_input;

    let run =
        plan_with_open_input("welcome --moves --json", &position_with_millions_of_moves(), true);
    assert_eq!((run.code, &run.json()["complete"]), (130, &json!(false)));
    assert_eq!(plan_with_open_input("welcome --timeout 0.05", "", false).code, 3);
}

#[test]
fn a_kind_of_state_taken_for_a_file_gets_a_hint() {
    let run = plan("welcome --state player");
    assert!(run.code == 2 && run.err.contains("write --state=player"), "{}", run.err);
}

#[test]
fn a_list_cut_short_says_so() {
    let run =
        plan_with_input("welcome --moves --json --timeout 0.05", position_with_millions_of_moves());
    assert_eq!(run.code, 3);
    // On a busy machine the time can be up before the input is read.
    assert!(run.out.is_empty() || run.out.ends_with("\"complete\":false}\n"));
}
