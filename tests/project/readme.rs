//! The README's commands run, and print what it shows.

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
        let mut plan = std::process::Command::new(env!("CARGO_BIN_EXE_plan"));
        let arguments =
            command.replace("examples/", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/"));
        let code = if command.contains("exits 1") { 1 } else { 0 };
        let run = plan
            .args(shlex::split(&arguments).unwrap())
            .current_dir(folder.path())
            .output()
            .unwrap();
        assert_eq!(
            run.status.code(),
            Some(code),
            "{command}: {}",
            String::from_utf8_lossy(&run.stderr)
        );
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
    assert!(
        include_str!("../../docs/reference/solitaire.md")
            .contains("`plan --puzzle arrow --minimize moves --svg solution.svg`")
    );
    assert_eq!(
        crate::support::plan("--puzzle arrow --minimize moves --svg -").out,
        include_str!("../../docs/images/solution.svg")
    );
}
