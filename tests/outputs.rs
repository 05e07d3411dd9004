//! Files and pipes: nothing is lost, overwritten by mistake or mixed up.
#![cfg(unix)]

mod support;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use support::{plan, plan_with_input};

/// The exit code of `plan` when nobody reads its output.
fn unread(arguments: &str, folder: &Path) -> i32 {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_plan"));
    let output = command
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{arguments}");
    output.status.code().unwrap()
}

#[test]
fn a_closed_pipe_changes_no_verdict_and_loses_no_file() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(unread("--goal 51 --proof no.drat", folder.path()), 1);
    assert!(folder.path().join("no.drat").exists());
    let true_answer = plan("--goal 23 --json").out;
    fs::write(
        folder.path().join("saved"),
        true_answer.clone() + &true_answer.replace("[23]", "[53]"),
    )
    .unwrap();
    assert_eq!(unread("verify saved", folder.path()), 1);
}

#[test]
fn two_spellings_of_one_file_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let place = folder.path().display();
    for (one, other) in [("--dimacs", "--proof"), ("--svg", "--html")] {
        let run = plan(&format!("--goal 51 {one} '{place}/./file' {other} '{place}/file'"));
        assert!(run.code == 2 && run.err.contains("same file"), "{}", run.err);
    }
}

#[test]
fn links_and_redirections_are_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let (link, log) = (folder.path().join("link.svg"), folder.path().join("log"));
    std::os::unix::fs::symlink("sheet.svg", &link).unwrap();
    assert_eq!(plan(&format!("--goal 23 --svg '{}'", link.display())).code, 0);
    assert!(
        link.is_symlink()
            && fs::read_to_string(folder.path().join("sheet.svg")).unwrap().contains("<svg")
    );
    fs::write(&log, "keep\n").unwrap();
    let appending = fs::File::options().append(true).open(&log).unwrap();
    Command::new(env!("CARGO_BIN_EXE_plan"))
        .args(["--goal", "23", "--svg", "/dev/stdout"])
        .stdout(appending)
        .status()
        .unwrap();
    let text = fs::read_to_string(&log).unwrap();
    assert!(text.starts_with("keep\n") && text.contains("<svg"));
    assert_eq!(plan(&format!("--goal 23 --svg '{}/no/such.svg'", folder.path().display())).code, 4);
}

#[test]
fn a_proof_of_the_fewest_pegs_is_for_the_formula_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let place = folder.path().display();
    let run = plan(&format!("--start 35,32,15 --dimacs '{place}/f.cnf' --proof '{place}/f.drat'"));
    assert!(
        run.out.contains("3 pegs")
            && run.err.contains("at most 2 pegs")
            && run.err.contains("--pegs 2"),
        "{}",
        run.err
    );
    assert!(folder.path().join("f.drat").exists());
}

#[test]
fn a_decoded_no_names_the_formulas_horizon_and_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let formula = folder.path().join("f.cnf").display().to_string();
    for aim in ["--goal 23", "--pegs 1"] {
        assert_eq!(plan(&format!("--start 35,55 {aim} --dimacs '{formula}' --steps 9")).code, 0);
        let run = plan_with_input(&format!("decode '{formula}' - --json"), "s UNSATISFIABLE\n");
        assert_eq!((run.code, run.json()["reason"]["horizon"].as_u64()), (1, Some(9)));
        assert_eq!(plan_with_input("verify -", run.out).code, 0);
    }
}

#[test]
fn a_proof_on_standard_output_stands_alone() {
    for problem in ["queens 3", "--goal 51"] {
        let run = plan(&format!("{problem} --proof - --json"));
        assert!(
            run.code == 1 && run.out.lines().all(|line| line == "0" || line.ends_with(" 0")),
            "{}",
            run.out
        );
    }
}
