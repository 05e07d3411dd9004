//! The README's commands run, and its links lead somewhere.

use std::path::Path;

const README: &str = include_str!("../../README.md");

#[test]
fn every_plan_command_runs() {
    let commands: Vec<&str> = README
        .lines()
        .filter_map(|line| {
            line.strip_prefix("plan ").or(line.strip_prefix("cargo run --release -- "))
        })
        .collect();
    assert!(commands.len() >= 10);
    let folder = tempfile::tempdir().unwrap();
    for command in commands {
        let mut plan = assert_cmd::Command::new(env!("CARGO_BIN_EXE_plan"));
        let arguments =
            command.replace("examples/", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/"));
        let code = if command.contains("exits 1") { 1 } else { 0 };
        plan.args(shlex::split(&arguments).unwrap())
            .current_dir(folder.path())
            .write_stdin("")
            .assert()
            .code(code);
    }
}

#[test]
fn the_first_commands_print_what_is_shown() {
    let commands = README.lines().filter_map(|line| line.strip_prefix("cargo run --release -- "));
    let blocks: Vec<&str> = README.split("```text\n").skip(1).collect();
    assert_eq!(blocks.len(), commands.clone().count());
    for (command, block) in commands.zip(blocks) {
        let run = crate::support::plan(command);
        assert_eq!((run.code, &*run.out), (0, block.split("```").next().unwrap()));
    }
}

#[test]
fn the_picture_is_what_its_command_draws() {
    assert!(README.contains("`plan --puzzle arrow --minimize moves --svg docs/solution.svg`"));
    assert_eq!(
        crate::support::plan("--puzzle arrow --minimize moves --svg -").out,
        include_str!("../../docs/solution.svg")
    );
}

#[test]
fn every_link_in_the_docs_leads_to_a_file() {
    let docs = std::fs::read_dir("docs")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "md");
    for page in docs.chain(["README.md".into(), "encodings/README.md".into()]) {
        for rest in std::fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let target = rest.split([')', '#']).next().unwrap();
            let folder = page.parent().unwrap_or(Path::new(""));
            assert!(
                target.is_empty() || target.starts_with("https://") || folder.join(target).exists(),
                "{}: {target}",
                page.display()
            );
        }
    }
}
