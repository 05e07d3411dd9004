//! The same questions as commands and as requests.

use itertools::Itertools;
use pegplan::{Limits, reply_to};
use serde_json::{Value, json};

use crate::support::{plan, plan_with_input};

/// It has 11 solutions, of 2 multisets.
const SMALL: &str = "--start 52,63,64,65,73,74,75 --goal 52";

fn reply(request: Value) -> Value {
    serde_json::from_str(&reply_to(&request.to_string(), &Limits::default()).unwrap()).unwrap()
}

#[test]
fn all_prints_one_solution_a_line() {
    for (flags, lines) in [("", 11), ("--distinct", 2), ("--limit 4", 4), ("--limit 99", 11)] {
        let text = plan(&format!("{SMALL} --all {flags}"));
        assert_eq!((text.code, text.out.lines().unique().count()), (0, lines), "{flags}");
        assert_eq!(text.err.contains("may be more"), lines == 4);
        let last = text.out.lines().last().unwrap();
        assert_eq!(plan(&format!("apply {SMALL} --jumps '{last}'")).code, 0);
        let saved = plan(&format!("{SMALL} --all {flags} --json"));
        assert_eq!(saved.json_lines().len(), lines);
        assert_eq!(plan_with_input("verify -", saved.out).code, 0);
    }
    let fewest = plan("--board triangle4 --vacant 1 --all --json");
    assert!(
        fewest.code == 0
            && fewest.json_lines().iter().all(|it| it["pegs"] == 3 && it["reason"].is_object())
    );
}

#[test]
fn all_says_why_it_has_no_more() {
    let impossible = plan("--vacant 44 --goal 44 --all");
    assert_eq!((impossible.code, &*impossible.out), (1, ""));
    assert!(impossible.err.contains("Impossible. "), "{}", impossible.err);
    assert_eq!(plan("--vacant 44 --goal 44 --all --json").json()["reason"]["kind"], "class");
    let stopped = plan("--puzzle central --all --json --timeout 0.2");
    let last: Value = serde_json::from_str(stopped.out.lines().last().unwrap()).unwrap();
    assert_eq!((stopped.code, &last["stopped"]["kind"]), (3, &json!("time")));
}

#[test]
fn a_closed_pipe_ends_a_list_quietly() {
    for arguments in ["--puzzle central --all --json", "generate --pegs 9 --count 1000000"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_plan"));
        let output = command.args(arguments.split(' ')).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    }
}

#[test]
fn count_adds_the_multisets_and_the_chance() {
    let counts = plan(&format!("count {SMALL} --distinct --chance --json")).json();
    assert_eq!((&counts["solutions"], &counts["distinct"]), (&json!("11"), &json!("2")));
    assert!((counts["chance"].as_f64().unwrap() - 0.022003968253968255).abs() < 1e-12);
    let text = plan(&format!("count {SMALL} --distinct --chance")).out;
    assert!(text.contains("Distinct solutions: 2\n") && text.contains("1 in 45"), "{text}");
    let none = reply(json!({"ask": "count", "goal": 44, "distinct": true, "chance": true}));
    assert_eq!((&none["distinct"], &none["chance"]), (&json!("0"), &json!(0.0)));
}

#[test]
fn batch_reads_what_generate_prints() {
    let picture = "  O O O O\n O O O O O\nO O O O O\n O O O\n";
    for board in ["english", "hexagon3", "rect12x3 --lattice diagonal", "- --lattice triangular"] {
        let run = plan_with_input(&format!("generate --pegs 6 --count 3 --board {board}"), picture);
        assert_eq!(run.code, 0, "{}", run.err);
        let answers = plan_with_input("batch", &*run.out).json_lines();
        assert_eq!(answers.len(), 3);
        for (answer, puzzle) in answers.iter().zip(run.json_lines()) {
            assert_eq!((&answer["status"], &answer["final"]), (&json!("solved"), &puzzle["goal"]));
        }
    }
}

#[test]
fn generate_can_leave_the_rating_out() {
    let puzzle = plan("generate --board english --pegs 28 --symmetric --no-rating").json();
    assert_eq!((puzzle["start"].as_array().unwrap().len(), puzzle.get("rating")), (28, None));
    let none = plan("generate --board triangle7 --pegs 27 --symmetric");
    assert!(none.code == 1 && none.err.contains("There is no symmetric puzzle"), "{}", none.err);
}

#[test]
fn generate_says_when_there_are_no_more() {
    let few = plan("generate --board rect4x1 --pegs 2 --count 9 --json");
    assert_eq!((few.code, few.json_lines().len()), (1, 2));
    assert!(few.err.contains("there are only 2 puzzles"), "{}", few.err);
    let none = plan("generate --pegs 3 --grade expert --json");
    assert_eq!((none.code, &none.json()["status"]), (1, &json!("impossible")));
    let stopped = plan("generate --pegs 25 --unique --count 99999 --timeout 0.1");
    assert!(stopped.code == 3 && stopped.err.contains("--timeout"), "{}", stopped.err);
}

#[test]
fn a_sheet_has_its_answers_below_its_puzzles() {
    let sheet = plan("generate --pegs 5 --count 7 --svg - --title 'Tom & Ann'").out;
    let (puzzles, answers) = sheet.split_once(">Answers<").unwrap();
    assert!(puzzles.starts_with("<svg") && puzzles.contains("Tom &amp; Ann"));
    assert_eq!(puzzles.matches("class=\"mark\"").count(), 7);
    let moves = answers.split("class=\"answer\"").skip(1).map(|it| it.split(['>', '<']).nth(1));
    for (moves, puzzle) in moves.zip_eq(plan("generate --pegs 5 --count 7").json_lines()) {
        let (start, goal) = (&puzzle["start"], &puzzle["goal"]);
        let played = reply(json!({"ask": "apply", "start": start, "goal": goal, "jumps": moves}));
        assert_eq!(played["status"], "applied");
    }
}

#[test]
fn a_reply_holds_all_the_lines() {
    let printed = plan("generate --pegs 7 --count 3 --unique --seed 2").json_lines();
    let mut request = json!({"ask": "generate", "pegs": 7, "unique": true, "seed": 2});
    assert_eq!(reply(request.clone()), printed[0]);
    request["count"] = 3.into();
    let several = reply(request);
    assert_eq!((&several["status"], &several["problems"]), (&json!("solved"), &json!(printed)));
    let few = reply(json!({"ask": "generate", "board": "rect4x1", "pegs": 2, "count": 9}));
    assert_eq!(
        (&few["status"], few["problems"].as_array().unwrap().len()),
        (&json!("impossible"), 2)
    );

    let printed = plan("--puzzle plus --all --limit 5 --json").json_lines();
    let all = reply(json!({"puzzle": "plus", "all": true, "limit": 5}));
    let listed = all["answers"].as_array().unwrap().iter().map(|answer| &answer["jumps"]);
    assert!(listed.eq(printed.iter().map(|answer| &answer["jumps"])));
    assert_eq!(all["jumps"], printed[0]["jumps"]);
    let none = reply(json!({"goal": 44, "all": true}));
    assert_eq!((&none["status"], &none["answers"]), (&json!("impossible"), &json!([])));
}

#[test]
fn what_makes_no_sense_is_refused_with_the_reason() {
    for (arguments, reason) in [
        ("--limit 3", "--all"),
        ("--distinct", "--all"),
        ("--all --limit 0", "from 1"),
        ("--all --minimize moves", "only the best"),
        ("--all --engine greedy", "exact search"),
        ("--all --solver batsat", "exact search"),
        ("--all --dimacs -", "exact search"),
        ("--all --svg -", "--svg has nothing to draw"),
        ("generate --pegs 1", "give 2 to 36"),
        ("generate --pegs 37", "give 2 to 36"),
        ("generate --pegs 2 --goal 44,45", "give 3 to 36"),
        ("generate --pegs 2 --goal []", "no game ends on no peg"),
        ("generate --pegs 2 --board rect2x1", "no room"),
        ("generate --pegs 5 --vacant 44", "makes the starts itself"),
        ("generate --pegs 5 --no-rating --grade easy", "--no-rating"),
        ("generate --pegs 5 --count 0", "from 1"),
        ("generate --pegs 5 --count 5000 --svg -", "at most 1,000"),
        ("generate --pegs 5 --svg - --json", "standard output"),
    ] {
        let run = plan(arguments);
        assert!(run.code == 2 && run.err.contains(reason), "{arguments}: {}", run.err);
    }
    for (request, reason) in [
        (json!({"limit": 3}), "needs all"),
        (json!({"all": true, "minimize": "moves"}), "only the best"),
        (json!({"all": true, "engine": "sat"}), "exact search"),
        (json!({"ask": "generate"}), "needs the key pegs"),
        (json!({"ask": "generate", "pegs": 5, "grade": "tough"}), "easy, medium"),
        (json!({"ask": "generate", "pegs": 5, "puzzle": "plus"}), "makes the starts itself"),
    ] {
        let refusal = reply_to(&request.to_string(), &Limits::default()).unwrap_err();
        assert!(refusal.to_string().contains(reason), "{request}: {refusal}");
    }
}
