//! Debian's cadical, minisat, picosat, cryptominisat, clasp, gzip, xz and GNU parallel, and the proof
//! checker `rate`, which must be installed. With the feature `cadical`, the linked CaDiCaL too.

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

#[cfg(feature = "cadical")]
#[test]
fn the_linked_cadical_agrees_with_the_plain_search_and_keeps_to_the_time() {
    let changes = ["", "+schedule=interleaved", "+incremental=false"];
    for (seed, (steps, change)) in (0..).zip(iproduct!(STEPS, changes)) {
        agrees_with_the_plain_search(&format!("{steps}{change}"), "libcadical", seed * 12, 12);
    }
    for encoding in ["sequential", "sequential+schedule=interleaved"] {
        let hard = format!("--vacant 37 --goal 57 --encoding {encoding} --solver libcadical");
        sat_support::fails(&plan(&format!("{hard} --timeout 0.5")), 3, "");
    }
}

/// One lamp can be switched at a time, and only while no more than one of the others is lit.
const LAMPS: &str = "(define (domain lamps) (:predicates (lit ?l) (ready) (dazzled ?l))
  (:derived (dazzled ?l) (exists (?a ?b)
    (and (lit ?a) (lit ?b) (not (= ?a ?b)) (not (= ?a ?l)) (not (= ?b ?l)))))
  (:action reset :effect (ready))
  (:action switch :parameters (?l) :precondition (and (ready) (not (dazzled ?l)))
    :effect (and (not (ready)) (when (lit ?l) (not (lit ?l))) (when (not (lit ?l)) (lit ?l)))))";
const THREE_LIT: &str = "(define (problem three) (:domain lamps) (:objects a b c)
  (:init (ready)) (:goal (and (lit a) (lit b) (lit c))))";

#[test]
fn an_outside_checker_accepts_the_proofs() {
    let cases = [
        ("--board triangle4 --vacant 2 --goal 2", 1),
        ("--board triangle5 --vacant 1 --goal 1 --steps 2", 3),
        ("queens 3", 1),
        ("hanoi 4 --steps 2", 3),
        ("pddl @domain.pddl @problem.pddl --steps 4", 3),
    ];
    let bare = "+reachability=false+invariants=false+pagoda=false+symmetry=false+earliest=false";
    let changes = ["", bare, "+at-most-one=blocks+earliest=true+incremental=false"];
    let folder = Folder::new();
    folder.write("domain.pddl", LAMPS);
    folder.write("problem.pddl", THREE_LIT);
    for ((problem, code), steps, change) in iproduct!(cases, STEPS, changes) {
        let arguments = format!("{problem} --encoding {steps}{change}");
        assert_eq!(folder.plan(&format!("{arguments} --dimacs @f.cnf")).code, 0, "{arguments}");
        let run = folder.plan(&format!("{arguments} --proof @f.drat"));
        assert_eq!(run.code, code, "{arguments}: {}", run.err);
        shell(&folder, "rate f.cnf f.drat > verdict && rm f.drat");
        assert!(folder.read("verdict").contains("s VERIFIED"), "{arguments}");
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
