//! The worked examples of encoders, which need python3.

#[path = "sat/support.rs"]
mod sat_support;
mod support;

use std::process::Command;

use sat_support::Folder;
use support::plan;

const BIMANDER: &str = "examples/encoders/bimander.py";
const FROM_TASK: &str = "examples/encoders/from_task.py";

/// The interpreter itself. A version manager's shim takes several times as long to start.
fn python() -> String {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    format!("\"{}\" -S", String::from_utf8(asked.unwrap().stdout).unwrap().trim())
}

#[test]
fn both_pass_the_test() {
    for encoder in [BIMANDER, FROM_TASK] {
        let run = plan(&format!("encodings --test '{} {encoder}'", python()));
        assert_eq!(run.code, 0, "{encoder}: {}{}", run.out, run.err);
    }
}

#[test]
fn a_slip_in_either_is_found() {
    for (encoder, right, wrong) in [
        (BIMANDER, "if place % 2:", "if False:"),
        (BIMANDER, "range(width)", "range(min(width, 1))"),
        (FROM_TASK, "at_most(1, taken)", "at_most(2, taken)"),
        (FROM_TASK, "bound[\"count\"]", "0"),
    ] {
        let (folder, script) = (Folder::new(), std::fs::read_to_string(encoder).unwrap());
        assert!(script.contains(right), "{right}");
        folder.write("slip.py", script.replace(right, wrong));
        let run = folder.plan(&format!("encodings --test '{} @slip.py'", python()));
        assert_eq!(run.code, 1, "{wrong}");
    }
}

#[test]
fn both_solve_every_puzzle() {
    for (problem, code) in [
        ("--puzzle cross", 0),
        ("--puzzle cross --goal 14", 1),
        ("--board rect5x5 --start 11,12,45", 0),
        ("queens 4", 0),
        ("hanoi 2", 0),
        ("pddl examples/pddl/lights-out/problem.pddl", 0),
    ] {
        for flags in [
            format!("--encoding sequential --encoder {BIMANDER}"),
            format!("--encoder {FROM_TASK}"),
        ] {
            let run = plan(&format!("{problem} {flags}"));
            assert_eq!(run.code, code, "{problem} {flags}: {}", run.err);
        }
    }
}

#[test]
fn bimander_has_far_fewer_clauses() {
    let study = format!("compare --puzzle cross --encodings sequential --encoders none,{BIMANDER}");
    let findings = plan(&format!("{study} --json")).json();
    let [pairwise, bimander] =
        [0, 1].map(|line| findings["summary"][line]["clauses"].as_f64().unwrap());
    assert!(3.0 * bimander < pairwise, "{bimander} {pairwise}");
}
