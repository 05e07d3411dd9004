//! `plan batch`, and through it the problems with known answers.

mod requests;

use serde_json::{Value, json};

use crate::support::{plan, plan_with_input};

#[test]
fn known_french_problems_get_their_proved_answers() {
    let mut cases: Vec<Value> = include_str!("../data/solitaire.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    // Each of these takes a large sweep. The benchmark runs them all.
    let mut deep = 0..;
    cases.retain(|case| case["tag"] != "deep-no" || deep.next().unwrap() % 8 == 0);
    let mut take_expected = |case: &mut Value| {
        let keys = case.as_object_mut().unwrap();
        keys.remove("tag").and(keys.remove("expect")).unwrap()
    };
    let expected: Vec<Value> = cases.iter_mut().map(&mut take_expected).collect();
    let input: String = cases.iter().map(|case| format!("{case}\n")).collect();
    let answers = plan_with_input("batch --timeout 0", input).json_lines();
    assert_eq!(answers.len(), cases.len());
    for (answer, expected) in answers.iter().zip(&expected) {
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&answer[key], value, "{answer}");
        }
    }
}

#[test]
fn a_bad_line_is_named_and_the_run_goes_on() {
    let lines = [
        (r#"{"id":"a","goal":[99]}"#, "goal: '99' is not a hole"),
        (r#"{"gaol":[23]}"#, "gaol"),
        (r#"{"goal":[23],"goal":[51]}"#, "duplicate field `goal`"),
        (r#"{"start":[35],"vacant":[44]}"#, "only one of"),
        (r#"{"start":[[3,5]]}"#, "flat list"),
        (r#"{"start":true}"#, "'true'"),
        (r#"{"timeout":-1}"#, "timeout: '-1'"),
        (r#"{"engine":"psychic"}"#, "'psychic'"),
        (r#"{"solver":"sh"}"#, "cannot name a command"),
        (r#"{"goal":"#, "column"),
        ("[1]", "not a JSON object"),
    ];
    let input: String = lines.iter().map(|(line, _)| format!("{line}\n")).collect();
    let run =
        plan_with_input("batch", input + r#"{"id":123456789012345678901234567890,"goal":[23]}"#);
    let answers = run.json_lines();
    for (number, (answer, (_, words))) in (1..).zip(answers.iter().zip(lines)) {
        assert_eq!((&answer["status"], &answer["line"]), (&json!("error"), &json!(number)));
        assert!(answer["message"].as_str().unwrap().contains(words), "{answer}");
    }
    assert_eq!((run.code, &answers[0]["id"]), (2, &json!("a")));
    assert!(run.out.contains(r#"{"id":123456789012345678901234567890,"status":"solved""#));
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let text = "\u{feff}{\"goal\": \"23\", \"board\": \"French\"}\r\n\r\n  {\"goal\": [51], \"engine\": \"SAT\"} \r\n";
    for bytes in [text.into(), text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>()]
    {
        let run = plan_with_input("batch -", bytes);
        let statuses: Vec<Value> =
            run.json_lines().iter().map(|answer| answer["status"].clone()).collect();
        assert_eq!((run.code, statuses), (0, vec![json!("solved"), json!("impossible")]));
    }
}

#[test]
fn an_array_reads_like_its_lines() {
    let requests = json!([
        {"id": {"odd": "}],\\\""}, "goal": [23], "expect": {"status": "solved"}, "tag": "t"},
        {"start": [35.0, 45.0], "goal": 55.0, "rating": {"grade": 1}},
        {"goal": [35.5]},
        7,
        {"goal": [51]},
    ]);
    for text in [format!("{requests}"), format!("{requests:#}"), format!("[]\n{requests}\n")] {
        let answers = plan_with_input("batch", text).json_lines();
        let statuses: Vec<&Value> = answers.iter().map(|answer| &answer["status"]).collect();
        assert_eq!(statuses, ["solved", "solved", "error", "error", "impossible"]);
        assert_eq!((&answers[0]["id"], &answers[1]["final"]), (&requests[0]["id"], &json!([55])));
    }
    let cut = plan_with_input("batch", "[\n{\"goal\":[23]},\n{\"goal\":\n[2");
    assert_eq!((cut.code, &cut.json_lines()[1]["line"]), (2, &json!(3)));
}

#[test]
fn the_example_file_runs() {
    let run = plan("batch examples/batch.jsonl");
    assert_eq!((run.code, run.json_lines().len()), (0, 4));
}
