//! Follows each page of the manual as a reader would, in a folder of its own.
//!
//! - In a `console` block, each `$` line goes to the shell and must print the lines under it. There,
//!   `...` stands for the rest of a line or, on a line of its own, for any lines.
//! - A block after a line that ends in "as `NAME`:" is saved as that file.
//! - A `diff` block after a line that ends in "`NAME`:" edits that file.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::manual::pages;

/// A session that has one of these words needs more than Rust.
const OUTSIDE: [&str; 2] = ["cadical", ".py"];

#[test]
fn every_session_prints_what_the_manual_shows() {
    for (page, text) in pages() {
        let commands =
            follow(&page, &text, |session| !OUTSIDE.iter().any(|word| session.contains(word)));
        assert!(commands >= 5 || !page.starts_with("docs/tutorials"), "{}", page.display());
    }
}

#[test]
#[ignore = "needs cadical and python3"]
fn so_do_the_sessions_with_outside_programs() {
    for (page, text) in pages() {
        follow(&page, &text, |_| true);
    }
}

#[test]
fn only_dots_stand_for_other_text() {
    let fits = |shown: &str| fits(&shown.lines().collect::<Vec<_>>(), &["a 1", "b 2 ", "c 3"]);
    for shown in ["a 1\nb 2\nc 3", "a ...\n...", "...\nb 2\n...\nc 3"] {
        assert!(fits(shown), "{shown}");
    }
    for shown in ["", "a 1\nb 2", "a ...", "a\n...", "...\nb 2", "...\nc 3\nd 4"] {
        assert!(!fits(shown), "{shown}");
    }
}

/// Returns how many commands were run.
fn follow(page: &Path, text: &str, is_wanted: fn(&str) -> bool) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::os::unix::fs::symlink(fs::canonicalize("examples").unwrap(), folder.join("examples"))
        .unwrap();
    let mut commands = 0;
    for pair in text.split("```").collect::<Vec<_>>().chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        let named = pair[0].trim_end().strip_suffix("`:").and_then(|lead| lead.rsplit_once('`'));
        match (language, named) {
            ("console", _) if is_wanted(block) => commands += run(page, block, folder),
            ("console", _) => {}
            ("diff", named) => edit(&folder.join(named.expect(block).1), block),
            (_, Some((lead, name))) if lead.trim_end().ends_with(" as") => {
                fs::write(folder.join(name), block).unwrap();
            }
            _ => {}
        }
    }
    commands
}

fn run(page: &Path, session: &str, folder: &Path) -> usize {
    let programs = Path::new(env!("CARGO_BIN_EXE_plan")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let exchanges: Vec<&str> = session.strip_prefix("$ ").expect(session).split("\n$ ").collect();
    let mut code = 0;
    for exchange in &exchanges {
        let mut lines = exchange.lines();
        let command = lines.next().unwrap();
        // The exit code of the command before is set again, for `echo $?`.
        let script = format!("exec 2>&1; (exit {code}); {command}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).current_dir(folder).env("PATH", &path).env_remove("RUST_LOG");
        let output = shell.output().unwrap();
        code = output.status.code().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(
            fits(&lines.collect::<Vec<_>>(), &printed.lines().collect::<Vec<_>>()),
            "{} shows\n$ {exchange}\nbut that prints\n{printed}",
            page.display()
        );
    }
    exchanges.len()
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skip| fits(rest, &printed[skip..])),
        ([line, rest @ ..], [actual, others @ ..]) => {
            let is_begun = line.strip_suffix("...").is_some_and(|start| actual.starts_with(start));
            (is_begun || *line == actual.trim_end()) && fits(rest, others)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

/// An empty line parts the changes in `diff`, each of which must fit exactly one place.
fn edit(file: &Path, diff: &str) {
    let mut text = fs::read_to_string(file).unwrap();
    for change in diff.split("\n\n") {
        let without = |sign: char| -> String {
            let lines = change.lines().filter(|line| !line.starts_with(sign));
            lines.flat_map(|line| [&line[1..], "\n"]).collect()
        };
        let (old, new) = (without('+'), without('-'));
        assert_eq!(text.matches(&old).count(), 1, "{change}");
        text = text.replace(&old, &new);
    }
    fs::write(file, text).unwrap();
}
