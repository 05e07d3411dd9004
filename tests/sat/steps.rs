//! `--steps` when solving.

use crate::sat_support::{Folder, fails};
use crate::support::plan;

#[test]
fn a_refuted_horizon_is_impossible_only_if_it_is_complete() {
    for (arguments, code, status) in [
        ("--goal 23 --encoding sequential --steps 2", 3, "unknown"),
        ("--goal 23 --encoding sequential --steps 3", 0, "solved"),
        ("--goal 23 --steps 99999999999", 0, "solved"),
        ("--puzzle pyramid --steps 1", 3, "unknown"),
        ("--puzzle cross --goal 14 --steps 1", 3, "unknown"),
        ("--puzzle cross --goal 14 --steps 5", 1, "impossible"),
        ("--board triangle4 --vacant 1 --encoding parallel --steps 2", 3, "unknown"),
        ("--board triangle4 --vacant 1 --encoding parallel --steps 9", 0, "solved"),
        ("queens 3 --steps 0", 3, "unknown"),
        ("queens 3 --steps 1", 1, "impossible"),
        ("queens 5 --encoding sequential --steps 4", 3, "unknown"),
        ("hanoi 3 --steps 6", 3, "unknown"),
        ("hanoi 3 --steps 7", 0, "solved"),
    ] {
        let run = plan(&format!("{arguments} --json"));
        assert_eq!((run.code, &run.json()["status"]), (code, &status.into()), "{arguments}");
        assert_eq!(run.err.contains("proves nothing about more"), code == 3, "{arguments}");
    }
}

#[test]
fn steps_need_the_sat_engine() {
    fails(&plan("--goal 23 --steps 3 --engine greedy"), 2, "--steps needs the sat engine");
    fails(&plan("--goal 23 --steps 3 --minimize moves"), 2, "moves");
    fails(&Folder::new().plan("--goal 23 --steps 3 --pddl @d"), 2, "--pddl has no horizon");
}
