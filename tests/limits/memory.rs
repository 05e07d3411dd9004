//! `--memory` and `ulimit` end a command as unknown, and never as a crash.

use crate::process::Plan;

const LIMIT: u64 = 32 << 20;
/// The code and the libraries, with room for a watchdog that other tests keep from its core.
const PROGRAM: u64 = 26 << 20;

#[test]
fn a_small_address_space_is_unknown_whatever_the_flag_allows() {
    for command in [
        "ulimit -v 200000; plan queens 300 --engine sat",
        "ulimit -v 200000; plan queens 100000000",
        "ulimit -d 100000; plan queens 100000000",
        "ulimit -v 200000; plan queens 100000000 --memory 8G",
        "ulimit -v 150000; plan queens 300 --engine sat --memory 8G",
    ] {
        let mut plan = Plan::start(&format!("{command} --json > out"), "");
        assert_eq!(plan.end().code(), Some(3), "{command}: {}", plan.read("errors"));
        assert_eq!(plan.json()["stopped"]["kind"], "memory", "{command}");
    }
}

#[test]
fn a_solver_is_measured_with_all_that_it_starts() {
    // `tail` keeps the one endless line in memory.
    let hog = "head -c 400000000 /dev/zero | tail > /dev/null";
    for solver in [hog.to_owned(), format!("timeout 60 sh -c '{hog}'")] {
        let mut plan =
            Plan::start("plan --goal 23 --solver 'sh solver' --memory 32M --json > out", &solver);
        assert_eq!(plan.end().code(), Some(3), "{}", plan.read("errors"));
        assert_eq!(plan.json()["stopped"]["kind"], "memory");
    }
}

#[test]
fn one_method_after_another_and_a_large_file_keep_to_the_limit() {
    let squares = r#"awk 'BEGIN { print "n = 9000 blocks = ["
        for (i = 0; i < 1500000; i++) print "[" 1 + int(i / 2000) "," 1 + i % 2000 "]"
        print "]" }' > big; plan queens --file big"#;
    for command in ["plan count --board diamond41 --vacant 48 --goal 68 --threads 2", squares] {
        let plan = Plan::start(&format!("{command} --memory {LIMIT} > out"), "");
        let (code, peak) = plan.end_measured();
        assert_eq!(code, Some(3), "{command}");
        assert!((LIMIT / 2..LIMIT + LIMIT / 10 + PROGRAM).contains(&peak), "{command}: {peak}");
    }
}
