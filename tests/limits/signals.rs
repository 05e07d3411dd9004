//! Signals, from programs and from the terminal.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;

use libc::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGXCPU};

use crate::process::{Plan, SLOW_SOLVER, soon, state};

const WITH_SOLVER: &str = "plan --goal 23 --solver 'sh solver' --json > out";

fn solving(script: &str) -> Plan {
    let plan = Plan::start(script, SLOW_SOLVER);
    plan.await_solver('S');
    plan
}

#[test]
fn no_signal_leaves_a_solver_or_a_file_behind() {
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU] {
        let mut plan = solving(WITH_SOLVER);
        assert_eq!(plan.scratch_files(), 1);
        plan.signal(signal);
        let status = plan.end();
        match signal {
            SIGINT | SIGTERM => assert_eq!(status.code(), Some(130)),
            SIGXCPU => {
                assert_eq!(status.code(), Some(3));
                assert_eq!(plan.json()["stopped"]["kind"], "time");
            }
            _ => assert_eq!(status.signal(), Some(signal)),
        }
        plan.await_solver('Z');
        assert_eq!((plan.scratch_files(), plan.read("errors")), (0, String::new()));
    }
}

#[test]
fn the_end_of_the_processor_time_ends_a_batch_after_its_line() {
    let batch = "plan batch in --solver 'sh solver' > out";
    let mut plan = solving(&format!(r#"printf '{{"goal":[23]}}\n%.0s' 1 2 > in; {batch}"#));
    plan.signal(SIGXCPU);
    assert_eq!(plan.end().signal(), Some(SIGXCPU));
    assert_eq!(plan.json()["status"], "unknown");
}

#[test]
fn a_hangup_that_the_parent_ignores_stays_ignored() {
    let mut plan = solving(&format!("trap '' HUP; {WITH_SOLVER}"));
    plan.signal(SIGHUP);
    plan.signal(SIGTERM);
    assert_eq!(plan.end().code(), Some(130));
}

#[test]
fn a_signal_and_its_echo_keep_the_answer() {
    let mut plan = solving(WITH_SOLVER);
    for signal in [SIGTERM, SIGINT, SIGTERM] {
        plan.signal(signal);
    }
    assert_eq!(plan.end().code(), Some(130));
    assert_eq!(plan.json()["stopped"]["kind"], "cancelled");
}

#[test]
fn one_signal_ends_a_search_whose_output_has_stalled() {
    let mut plan = Plan::start("plan queens 18 --all", "");
    let mut first = [0];
    std::io::Read::read_exact(plan.child.stdout.as_mut().unwrap(), &mut first).unwrap();
    soon(|| state(&plan.child.id().to_string()) == 'S');
    plan.signal(SIGTERM);
    assert_eq!(plan.end().code(), Some(130));
}

#[test]
fn ctrl_z_suspends_the_solver_too() {
    let mut plan = solving(WITH_SOLVER);
    for _ in 0..2 {
        plan.signal(SIGTSTP);
        plan.await_solver('T');
        soon(|| state(&plan.child.id().to_string()) == 'T');
        plan.signal(SIGCONT);
        plan.await_solver('S');
    }
    plan.signal(SIGTERM);
    assert_eq!(plan.end().code(), Some(130));
}

#[test]
fn what_a_solver_leaves_in_the_background_ends_with_it() {
    let mut plan = Plan::start(WITH_SOLVER, "sleep 60 & echo $! > ids; echo s UNKNOWN");
    assert_eq!(plan.end().code(), Some(3));
    plan.await_solver('Z');
}

#[test]
fn ctrl_c_at_the_terminal_clears_the_bar_prints_the_answer_and_is_raised_again() {
    let search = "plan --vacant 41,43,52,65 --engine greedy --memory 2G --json > out";
    let (mut plan, mut terminal) = Plan::on_terminal(search, true);
    soon(|| terminal.shown().contains("s\x1b[K\r"));
    terminal.outer.write_all(b"\x03").unwrap();
    assert_eq!(plan.end().signal(), Some(SIGINT));
    assert_eq!(plan.json()["stopped"]["kind"], "cancelled");
    let shown = terminal.shown().replace("^C", "");
    assert!(shown.ends_with("\r\x1b[K\r") && !shown.contains('\n'), "{shown:?}");
}

#[test]
fn the_game_gives_the_terminal_back_whatever_ends_it() {
    for signal in [SIGHUP, SIGQUIT] {
        let (mut plan, mut terminal) = Plan::on_terminal("plan play --board triangle5", true);
        soon(|| terminal.shown().contains("quit"));
        assert!(terminal.is_raw());
        plan.signal(signal);
        assert_eq!(plan.end().signal(), Some(signal));
        assert!(terminal.shown().contains("\x1b[?1049l") && !terminal.is_raw());
    }
}

#[test]
fn a_game_whose_terminal_closes_ends_and_keeps_its_jumps() {
    for controlling in [true, false] {
        let (mut plan, mut terminal) =
            Plan::on_terminal("plan play --board triangle5 > out", controlling);
        soon(|| terminal.shown().contains("quit"));
        terminal.outer.write_all(b"4-1\r").unwrap();
        soon(|| terminal.shown().contains("Played"));
        drop(terminal);
        assert!(!plan.end().success());
        assert_eq!(plan.read("out"), "4-1\n");
    }
}
