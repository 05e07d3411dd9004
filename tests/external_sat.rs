//! Debian's cadical, minisat, picosat, cryptominisat, clasp, gzip, xz and GNU parallel, which must be installed.

#[path = "sat/support.rs"]
mod sat_support;
mod support;

use std::process::Command;

use itertools::iproduct;
use sat_support::{Folder, STEPS, agrees_with_the_plain_search};
use support::plan;

const SOLVERS: [&str; 4] = ["cadical", "minisat", "picosat", "cryptominisat"];

fn shell(folder: &Folder, script: &str) {
    let output =
        Command::new("sh").args(["-c", script]).current_dir(folder.path()).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 10 | 20)), "{script}: {output:?}");
}

#[test]
fn every_recipe_and_solver_agrees_with_the_plain_search() {
    for (seed, (steps, solver)) in (0..).zip(iproduct!(STEPS, SOLVERS)) {
        agrees_with_the_plain_search(steps, solver, seed * 12, 12);
    }
}

#[test]
fn each_solver_answers_an_exported_formula() {
    let commands = [
        "cadical f.cnf > answer",
        "minisat f.cnf answer",
        "picosat f.cnf > answer",
        "cryptominisat5 f.cnf > answer",
    ];
    let cases = [
        ("--vacant 37 --goal 57 --steps 5", 0),
        ("--puzzle cross --goal 14 --encoding sequential", 1),
        ("--puzzle pyramid --steps 1", 3),
        ("queens 8", 0),
        ("hanoi 3", 0),
    ];
    for (command, (arguments, code)) in iproduct!(commands, cases) {
        let folder = Folder::new();
        assert_eq!(folder.plan(&format!("{arguments} --dimacs @f.cnf")).code, 0);
        shell(&folder, command);
        let run = folder.plan("decode @f.cnf @answer");
        assert_eq!(run.code, code, "{command} on {arguments}: {}", run.err);
    }
}

#[test]
fn incremental_maxsat_and_compressed_formulas_suit_their_programs() {
    let (fewest, impossible) = ("--board triangle4 --vacant 1", "--puzzle cross --goal 14");
    for (arguments, name, command, code) in [
        ("hanoi 3 --annotate", "f.icnf", "cadical f.icnf", 0),
        ("--puzzle pyramid --steps 2 --encoding parallel", "f.icnf", "cadical f.icnf", 3),
        (impossible, "f.icnf.gz", "gzip -dc f.icnf.gz | cadical", 1),
        (fewest, "f.wcnf.xz", "xz -dc f.wcnf.xz | clasp || true", 0),
        ("hanoi 2 --steps 5 --annotate --seed 3", "f.wcnf", "clasp f.wcnf || true", 0),
        (impossible, "f.wcnf", "clasp f.wcnf", 1),
        ("queens 8", "f", "xz -9 f; mv f.xz f; xz -dc < f | cadical | gzip", 0),
        ("queens 8", "f", "gzip f; mv f.gz f; gzip -dc < f | cadical | xz -C sha256", 0),
    ] {
        let folder = Folder::new();
        assert_eq!(folder.plan(&format!("{arguments} --dimacs @{name}")).code, 0);
        shell(&folder, &format!("({command}) > answer"));
        let run = folder.plan(&format!("decode @{name} @answer --json"));
        assert_eq!(run.code, code, "{command} on {arguments}: {}", run.err);
        assert!(code != 0 || run.json()["optimal"] != false, "{arguments}: {}", run.out);
    }
}

#[test]
fn each_solver_tells_its_conflicts() {
    let arguments = "--board triangle5 --vacant 5 --goal 5 --encodings parallel";
    let run = plan(&format!("compare {arguments} --solvers {} --json", SOLVERS.join(",")));
    for index in 0..SOLVERS.len() {
        let row = &run.json()["runs"][index];
        assert!(row["status"] == "impossible" && row["conflicts"].as_u64() > Some(0), "{row}");
    }
}

#[test]
fn gnu_parallel_runs_the_printed_commands() {
    let folder = Folder::new();
    let experiment = "compare --puzzle plus --encodings chained,parallel --solvers 'varisat,cadical -q {cnf}' --repeats 2";
    folder.write("commands", plan(&format!("{experiment} --commands")).out);
    shell(&folder, "parallel -j 2 < commands > results");
    let merged = folder.plan("compare --merge @results --json").json();
    let solved: Vec<_> =
        merged["summary"].as_array().unwrap().iter().map(|line| &line["solved"]).collect();
    assert_eq!(solved, [2, 2, 2, 2]);
}
