//! External solvers that fail, lie or never end, played by shell scripts.

use std::error::Error;
use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use pegplan::{SatOptions, queens, solitaire};

use crate::sat_support::{Folder, fails, solver_output};
use crate::support::{plan, plan_with_input};

#[test]
fn each_kind_of_failure_gets_its_own_message() {
    let folder = Folder::new();
    let all_false = r#"echo s SATISFIABLE; awk '/^p/ { printf "v"; for (i = 1; i <= $3; i++) printf " -%d", i; print " 0" }' "$1""#;
    for (script, words) in [
        ("kill -SEGV $$", "crashed (signal: 11"),
        ("echo out of cheese >&2; exit 7", "saying \"out of cheese\""),
        ("echo hello", "not a SAT solver's output"),
        ("echo s SATISFIABLE; echo v 1 -2", "truncated"),
        (all_false, "falsifies the formula"),
        ("echo s SATISFIABLE; echo v 99999 0", "answers another formula"),
        ("echo s UNSATISFIABLE; exit 10", "contradicts itself"),
        ("echo s UNSATISFIABLE; exit 20", "but the planner's own search finds a plan"),
    ] {
        folder.write("solver", script);
        for aim in ["--goal 23", "--puzzle square"] {
            fails(&folder.plan(&format!("{aim} --solver 'sh @solver'")), 4, words);
        }
    }
    fails(&plan("--goal 23 --solver no-such-solver"), 4, "`no-such-solver` was not found");
    fails(&plan(r#"--goal 23 --solver "cadical 'x""#), 2, "unclosed quote");
    folder.write("solver", "echo s UNKNOWN");
    assert_eq!(folder.plan("--goal 23 --solver 'sh @solver'").code, 3);
}

#[test]
fn a_solver_may_add_variables_of_its_own() {
    let folder = Folder::new();
    let question = "--goal 23 --encoding sequential --solver 'sh @solver'";
    folder.write("solver", "cp \"$1\" \"$0.cnf\"; echo s UNKNOWN");
    folder.plan(question);
    let model = solver_output(&folder.read("solver.cnf")).replace("v ", "v -99998 99999 ");
    folder.write("solver", format!("echo \"c found 'p cnf 99999 1' header\"; echo '{model}'"));
    assert_eq!(folder.plan(question).code, 0);
}

#[test]
fn a_false_unsat_is_caught_by_each_puzzles_own_engine() {
    let folder = Folder::new();
    folder.write("liar", "echo s UNSATISFIABLE; exit 20");
    for question in [
        "--vacant 37 --goal 57",
        "--vacant 37",
        "queens 100",
        "queens 8 --count",
        "queens 100 --all",
        "hanoi --rods 4 --from ABC --to DDA",
    ] {
        let run = folder.plan(&format!("{question} --solver 'sh @liar'"));
        fails(&run, 4, "but the planner's own search finds a plan");
    }
    for (question, code) in [("queens 3", 1), ("queens 3 --count", 0), ("--goal 51", 1)] {
        let run = folder.plan(&format!("{question} --solver 'sh @liar' --json"));
        assert!(run.code == code && !run.out.contains("unconfirmed"), "{}", run.out);
    }
}

#[test]
fn a_solver_that_gives_up_after_one_model_does_not_end_a_count() {
    let folder = Folder::new();
    // It keeps its first formula, which this test then solves for it.
    folder.write("keeper", "cp \"$1\" \"$(dirname \"$0\")/formula\"; echo s UNKNOWN");
    let once =
        "cd \"$(dirname \"$0\")\"; cat model 2>/dev/null && rm model || echo s UNSATISFIABLE";
    folder.write("once", once);
    for size in [8, 20] {
        assert_eq!(folder.plan(&format!("queens {size} --count --solver 'sh @keeper'")).code, 3);
        folder.write("model", solver_output(&folder.read("formula")));
        let run = folder.plan(&format!("queens {size} --count --solver 'sh @once'"));
        fails(&run, 4, "but the planner's own search finds a plan");
        assert!(!folder.path().join("model").exists());
    }
}

#[test]
fn a_missing_solver_keeps_its_cause() {
    let sat = SatOptions::new(None, Some("no-such-solver")).unwrap();
    for error in [
        solitaire::Problem::named("cross")
            .unwrap()
            .solve(&solitaire::Options::default().sat(sat.clone()))
            .unwrap_err(),
        queens::Problem::new(5)
            .unwrap()
            .solve(&queens::Options::default().sat(sat.clone()))
            .unwrap_err(),
    ] {
        let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
        assert_eq!(cause.map(io::Error::kind), Some(io::ErrorKind::NotFound));
    }
}

#[test]
fn only_a_flag_can_name_a_command_and_no_shell_sees_it() {
    let folder = Folder::new();
    let line = format!(r#"{{"goal":[23],"solver":"touch {}/ran"}}"#, folder.path().display());
    assert_eq!(plan_with_input("batch", line.clone()).json()["status"], "error");
    fails(&plan_with_input("compare -", line), 2, "give the solver with --solvers");
    assert_eq!(folder.plan("--goal 23 --solver 'true ; touch @ran'").code, 4);
    assert!(!folder.path().join("ran").exists());
}

/// A zombie counts as dead: whether an orphan is reaped is up to the system.
fn is_alive(process: &str) -> bool {
    let state = std::fs::read_to_string(format!("/proc/{process}/stat"));
    state.is_ok_and(|state| !state.contains(") Z"))
}

#[test]
fn a_timeout_or_ctrl_c_kills_a_solver_or_encoder_and_its_children_and_removes_its_files() {
    let ends = [("1", 3), ("0", 130)];
    for (flag, (timeout, code)) in itertools::iproduct!(["--solver", "--encoder"], ends) {
        let (folder, scratch) = (Folder::new(), Folder::new());
        folder.write("solver", "sleep 60 &\necho $$ $! > started; mv started ids; wait");
        let mut command = Command::new(env!("CARGO_BIN_EXE_plan"));
        command.args(["--goal", "23", flag, "sh solver", "--timeout", timeout]);
        command.current_dir(folder.path()).env("TMPDIR", scratch.path()).stdout(Stdio::null());
        let mut plan = command.spawn().unwrap();
        let soon = |done: &dyn Fn() -> bool| {
            (0..2000).any(|_| {
                done() || {
                    std::thread::sleep(Duration::from_millis(10));
                    false
                }
            })
        };
        assert!(soon(&|| folder.path().join("ids").exists()));
        if code == 130 {
            assert_eq!(scratch.path().read_dir().unwrap().count(), 1);
            // SAFETY: `kill` takes no pointers, and the child has not been waited for.
            unsafe { libc::kill(plan.id() as i32, libc::SIGINT) };
        }
        assert_eq!(plan.wait().unwrap().code(), Some(code));
        assert!(soon(&|| !folder.read("ids").split_whitespace().any(is_alive)));
        assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn runs_that_disagree_or_fail_are_loud_and_the_rest_still_run() {
    let folder = Folder::new();
    folder.write("liar", "echo s UNSATISFIABLE; exit 20");
    let run = folder.plan(
        "compare --goal 23 --encodings chained --solvers 'no-such-solver,sh @liar,varisat' --json",
    );
    fails(&run, 4, "runs disagree on 'french': chained on varisat says solved");
    fails(&run, 4, "was not found");
    let statuses: Vec<_> =
        (0..3).map(|index| run.json()["runs"][index]["status"].clone()).collect();
    assert_eq!(statuses, ["error", "impossible", "solved"]);
}

#[test]
fn printed_commands_need_no_file_and_their_results_merge() {
    let folder = Folder::new();
    folder.write("suite", r#"{"id":"it's $(a) \"b\"\n","goal":[23]}"#);
    folder.write("mine.toml", "steps = 'parallel'\nat-most-one = 'product'");
    let experiment =
        "compare @suite --encodings @mine.toml,chained --solvers varisat,batsat --repeats 2";
    let direct = folder.plan(&format!("{experiment} --json")).json();
    let commands = folder.plan(&format!("{experiment} --commands")).out;
    assert_eq!(commands.lines().count(), 8);
    std::fs::remove_file(folder.path().join("mine.toml")).unwrap();
    folder.write("results", Command::new("sh").args(["-c", &commands]).output().unwrap().stdout);
    let merged = folder.plan("compare --merge @results @results --json").json();
    assert_eq!(merged["runs"].as_array().unwrap().len(), 8);
    for (run, key) in itertools::iproduct!(
        0..8,
        ["instance", "encoding", "solver", "seed", "status", "clauses", "conflicts"]
    ) {
        assert_eq!(merged["runs"][run][key], direct["runs"][run][key], "{key}");
    }
}
