//! `--timeout` ends whatever the command is doing.

use std::io::Write;
use std::time::Duration;

use serde_json::json;

use crate::process::Plan;

#[test]
fn input_that_stalls_is_unknown() {
    let commands = [
        "queens --file -",
        "queens --check -",
        "queens --file pipe",
        "verify -",
        "decode - answer",
        "compare -",
        "apply --jumps -",
        "--start-file -",
        "--goal 23 --encoding ./pipe",
    ];
    let start = |command| {
        Plan::start(&format!("mkfifo pipe; plan {command} --json --timeout 0.05 > out"), "")
    };
    for (mut plan, command) in commands.map(start).into_iter().zip(commands) {
        assert_eq!(plan.end().code(), Some(3), "{command}: {}", plan.read("errors"));
        assert_eq!(plan.json(), json!({ "status": "unknown", "stopped": { "kind": "time" } }));
        assert!(plan.read("errors").contains("raise --timeout"));
    }
}

#[test]
fn output_that_stalls_is_unknown() {
    let commands =
        ["hanoi 40", "hanoi 40 2>&1", "queens 18 --all", "queens 100000", "queens 60 --dimacs -"];
    let start = |command| Plan::start(&format!("plan --timeout 0.3 {command}"), "");
    for (mut plan, command) in commands.map(start).into_iter().zip(commands) {
        assert_eq!(plan.end().code(), Some(3), "{command}: {}", plan.read("errors"));
    }
}

#[test]
fn an_export_that_is_cut_short_leaves_no_draft() {
    let mut plan = Plan::start("plan queens 900 --pddl scratch --timeout 0.3", "");
    assert_eq!(plan.end().code(), Some(3));
    assert_eq!(plan.scratch_files(), 0);
}

#[test]
fn dialogues_wait_for_their_next_line_as_long_as_it_takes() {
    let dialogues =
        [("batch", "{\"goal\":[23]}\n"), ("play", "quit\n"), ("hanoi 3 --play", "END\n")];
    let start = |(command, line)| (Plan::start(&format!("plan {command} --timeout 0.1"), ""), line);
    let plans = dialogues.map(start);
    std::thread::sleep(Duration::from_millis(600));
    for (mut plan, line) in plans {
        plan.child.stdin.take().unwrap().write_all(line.as_bytes()).unwrap();
        assert_eq!(plan.end().code(), Some(0), "{line}");
    }
}
