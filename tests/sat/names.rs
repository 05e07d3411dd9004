//! `--annotate` and `--explain`: the names, read back, must be the clauses.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};

use crate::sat_support::{STEPS, fails, solver_of};
use crate::support::plan;

/// Each clause of an annotated file with the comment above it, which is checked to say the same.
pub fn annotated_clauses(arguments: &str) -> Vec<(String, String)> {
    let cnf = plan(&format!("{arguments} --annotate --dimacs -")).out;
    let signed = |name: &str, number: i32| match name.strip_prefix("not ") {
        Some(name) => (name.to_owned(), -number),
        None => (name.to_owned(), number),
    };
    let variables =
        cnf.lines().filter_map(|line| line.strip_prefix("c variable ")?.split_once(' '));
    let numbers: HashMap<_, _> =
        variables.map(|(number, name)| signed(name, number.parse().unwrap())).collect();
    let (_, body) = cnf.split_once("\np cnf ").unwrap();
    assert_eq!(body.split(' ').next().unwrap(), numbers.len().to_string(), "{arguments}");
    let number = |literal: &str| {
        let (name, sign) = signed(literal, 1);
        numbers[&name] * sign
    };

    let (mut heading, mut clauses) = ("", Vec::new());
    for (above, line) in body.lines().tuple_windows() {
        heading =
            line.strip_prefix("c == ").map_or(heading, |rest| rest.split(" ==").next().unwrap());
        if line.starts_with('c') {
            continue;
        }
        let comment = above.strip_prefix("c ").unwrap();
        let (axiom, implication) = comment.split(" (as ").next().unwrap().split_once(": ").unwrap();
        assert!(axiom == heading && axiom != "other", "{arguments}: {comment}");
        let (premises, conclusions) = implication.split_once(" -> ").unwrap_or(("", implication));
        let denied = premises.split_terminator(" and ").map(|name| -number(name));
        let said = denied.chain(conclusions.split(" or ").map(number)).chain([0]);
        let written = line.split(' ').map(|word| word.parse::<i32>().unwrap());
        assert!(said.sorted().eq(written.sorted()), "{arguments}: {comment} is not {line}");
        clauses.push((comment.to_owned(), line.to_owned()));
    }
    clauses
}

#[test]
fn every_clause_is_said_in_names_and_none_is_changed() {
    let problems = [
        "--board triangle4 --vacant 2 --goal 3 --steps 3",
        "--board triangle4 --vacant 1 --steps 2 --seed 5",
        "--board triangle4 --start 1,2 --goal 5",
        "queens 4",
        "hanoi 2",
    ];
    for (problem, steps, changes) in iproduct!(problems, STEPS, ["", "+at-most-one=commander"]) {
        let arguments = format!("{problem} --encoding {steps}{changes}");
        let plain = plan(&format!("{arguments} --dimacs -")).out;
        let plain = plain.lines().filter(|line| !line.starts_with(['c', 'p']));
        let clauses = annotated_clauses(&arguments);
        assert!(clauses.iter().map(|(_, line)| line).eq(plain), "{arguments}");
    }
}

#[test]
fn a_core_is_part_of_the_formula_and_needs_each_of_its_clauses() {
    for (arguments, code) in [
        ("--goal 23 --steps 2 --encoding sequential", 3),
        ("--puzzle cross --steps 1 --encoding parallel", 3),
        ("--puzzle cross --steps 1", 3),
        ("--goal 51 --steps 1", 1),
        ("--start 26,36,56,66 --pegs 1 --steps 3 --encoding chained+invariants=false", 1),
        ("queens 3 --steps 1", 1),
        ("queens 3 --steps 2 --encoding classical", 3),
        ("hanoi 2 --steps 2", 3),
    ] {
        let run = plan(&format!("{arguments} --explain --json"));
        let answer = run.json();
        let status = if code == 1 { "impossible" } else { "unknown" };
        assert_eq!((run.code, &answer["status"]), (code, &status.into()), "{arguments}");
        let lines: HashMap<_, _> = annotated_clauses(arguments).into_iter().collect();
        let core = answer["core"].as_array().unwrap();
        let has_model_without = |gone: usize| {
            let kept = core.iter().enumerate().filter(|&(place, _)| place != gone);
            let cnf = kept.map(|(_, clause)| &lines[clause.as_str().unwrap()]).join("\n");
            solver_of(&cnf).solve().unwrap()
        };
        assert!(!has_model_without(usize::MAX), "{arguments}");
        assert!((0..core.len()).all(has_model_without), "{arguments}");
    }
}

#[test]
fn an_explanation_says_what_is_proved_and_a_plan_needs_none() {
    let manual = include_str!("../../docs/tutorials/sat.md");
    let run = plan("hanoi 2 --steps 1 --explain");
    assert!(run.out.starts_with("No plan fits") && manual.contains(&run.out), "{}", run.out);
    let run = plan("hanoi 2 --steps 3 --explain --json");
    fails(&run, 0, "nothing to explain");
    assert_eq!(run.json()["length"], "3");
    let run =
        plan("--vacant 37 --goal 57 --steps 30 --encoding sequential --explain --memory 5M --json");
    fails(&run, 3, "no core was found");
    assert!(run.json()["core"].is_null());
    for flags in ["--explain", "--annotate", "--steps 1 --explain --dimacs -"] {
        assert_eq!(plan(&format!("--goal 23 {flags}")).code, 2, "{flags}");
    }
}
