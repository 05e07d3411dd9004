//! `--dimacs` and `decode`, `--proof` and `--pddl`.

use std::collections::{BTreeSet, HashSet};

use itertools::iproduct;

use crate::sat_support::{Folder, STEPS, fails, solver_output};
use crate::support::{Run, plan};

fn round_trip(arguments: &str) -> Run {
    let folder = Folder::new();
    assert_eq!(folder.plan(&format!("{arguments} --dimacs @f.cnf")).code, 0);
    folder.write("answer", solver_output(&folder.read("f.cnf")));
    folder.plan("decode @f.cnf @answer --json")
}

#[test]
fn a_decoded_answer_claims_exactly_what_the_formula_shows() {
    let spread = "--start 35,45,11 --board rect5x5";
    let cases = [
        ("--goal 23", 0, "solved", true),
        ("--goal 51", 1, "impossible", false),
        ("--puzzle cross --goal 14", 1, "impossible", false),
        ("--puzzle cross --steps 1", 3, "unknown", false),
        ("--puzzle cross --steps 7", 0, "solved", true),
        ("--start 44 --goal 44", 0, "solved", true),
        ("--start 44 --goal 44,45", 1, "impossible", false),
        ("--start 26,36,56,66 --pegs 2", 0, "solved", true),
        ("--start 26,36,56,66 --pegs 1", 1, "impossible", false),
        ("--puzzle square --pegs 3", 0, "solved", false),
        (&format!("{spread} --pegs 1"), 1, "impossible", false),
        ("--board triangle4 --vacant 2 --goal 3", 0, "solved", true),
    ];
    for (steps, (arguments, code, status, optimal)) in iproduct!(STEPS, cases) {
        let steps = if arguments.contains("--pegs 3") { "sequential" } else { steps };
        let run = round_trip(&format!("{arguments} --encoding {steps}"));
        let answer = run.json();
        let found = (run.code, answer["status"].as_str().unwrap(), answer["optimal"] == true);
        assert_eq!(found, (code, status, optimal), "{arguments} {steps}");
    }
}

#[test]
fn the_stored_formula_still_decodes() {
    let answer =
        plan("decode tests/data/sat/square.cnf tests/data/sat/square.answer --json").json();
    assert_eq!(
        (answer["final"].to_string(), answer["jumps"].as_array().unwrap().len()),
        ("[23]".into(), 3)
    );
}

#[test]
fn each_kind_of_bad_answer_gets_its_own_message() {
    let folder = Folder::new();
    folder.plan("--puzzle cross --dimacs @f.cnf");
    let cnf = folder.read("f.cnf");
    let good = solver_output(&cnf);
    let other = |arguments| solver_output(&plan(&format!("{arguments} --dimacs -")).out);
    let all_true = good.replace('-', "");
    for (answer, words) in [
        (String::new(), "it is empty"),
        ("Segmentation fault\n".into(), "not a SAT solver's output"),
        ("SATISFIABLE\n".into(), "gives no model"),
        (good[..good.len() / 2].into(), "truncated"),
        (good.replace("v ", "v x "), "line 2 has \"x\""),
        (good.replace("v ", "v 1 -1 "), "both true and false"),
        (format!("{good}s UNSATISFIABLE\n"), "two different verdicts"),
        (all_true, "falsifies the formula"),
        (other("--puzzle pyramid --steps 5"), "answers another formula: it sets variable"),
        (other("--goal 23"), "answers another formula: it sets only"),
        ("c found 'p cnf 3 4' header\ns UNSATISFIABLE\n".into(), "the solver read 3 variables"),
        ("s UNSATISFIABLE\n".into(), "but the planner's own search finds a plan"),
    ] {
        folder.write("answer", answer);
        fails(&folder.plan("decode @f.cnf @answer"), 4, words);
    }
    let model = good.split_once("v ").unwrap().1;
    for (answer, code) in [
        (format!("SAT\r\n{model}"), 0),
        (good.replace(" 0\n", " \n"), 0),
        (good.replace(" 0\n", " \n").repeat(2), 0),
        (format!("SAT\n{model}WARNING: for repeatability\nrestarts : 1\nSATISFIABLE\n"), 0),
        (format!("|  100 |  23SAT\n{model}  45 | 0.1 % |\nSATISFIABLE\n"), 0),
        (format!("{good}{good}s SOLUTIONS 2\n"), 0),
        (format!("{good}{good}s UNSATISFIABLE\n"), 0),
        (format!("v {model}c Answer: 2\nv {}s SATISFIABLE\n", model.replace('-', "")), 0),
        ("c Kissat SAT Solver\nc\nc - 0.01 5 0\n".into(), 3),
        ("c Kissat\nc caught signal 15 (SIGTERM)\nTerminated\n".into(), 3),
        ("c Kissat\nc caught signal 11 (SIGSEGV)\n".into(), 4),
        (model.to_owned(), 0),
        (format!("c problem {{\"domain_text\":\"; see 'p cnf 3 4'\"}}\n{good}"), 0),
        (format!("\u{feff}c hello\n\n{}", good.replace(" -", "\nv -")), 0),
        ("c UNKNOWN\n".into(), 3),
        ("s INDETERMINATE\n".into(), 3),
    ] {
        folder.write("answer", &answer);
        assert_eq!(folder.plan("decode @f.cnf @answer").code, code, "{answer}");
    }
}

#[test]
fn a_damaged_formula_is_refused_and_a_changed_one_proves_nothing() {
    let folder = Folder::new();
    let cnf = plan("--puzzle cross --goal 14 --dimacs -").out;
    folder.write("answer", "s UNSATISFIABLE\n");
    for (damaged, code, words) in [
        (cnf[..cnf.len() - 20].to_owned(), 2, "its header promises"),
        (cnf[cnf.find("p cnf").unwrap()..].to_owned(), 2, "no comment `c pegplan-cnf`"),
        (cnf.replace("pegplan-cnf 1", "pegplan-cnf 2"), 2, "version 2"),
        (cnf.replace(r#""goal":[14]"#, r#""goal":[74]"#), 3, "was changed"),
        (cnf.replacen(" 0\n", " 1 0\n", 1), 3, "was changed"),
    ] {
        folder.write("f.cnf", damaged);
        fails(&folder.plan("decode @f.cnf @answer"), code, words);
    }
}

#[test]
fn exports_that_make_no_sense_or_do_not_fit_write_nothing() {
    let folder = Folder::new();
    for (arguments, code, words) in [
        ("--goal 23 --dimacs @f --pegs 2", 2, "--pegs"),
        ("--goal 23 --dimacs @f --engine greedy", 2, "need the sat engine"),
        ("--pddl @d", 2, "needs a --goal"),
        ("--goal 23 --dimacs @missing/f", 4, "cannot write"),
        ("--goal 23 --dimacs @f --steps 99999999999", 3, "raise --memory"),
        ("--vacant 37 --goal 57 --encoding classical --dimacs @f --memory 5M", 3, "raise --memory"),
        ("--goal 23 --proof @p", 0, "no proof was written"),
        (
            "--vacant 44 --goal 44 --encoding sequential --proof @p --timeout 0.05",
            4,
            "proof was not written",
        ),
    ] {
        fails(&folder.plan(arguments), code, words);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

fn clause(line: &str) -> Vec<i32> {
    line.split(' ').map(|word| word.parse().unwrap()).take_while(|&lit| lit != 0).collect()
}

/// Whether denying `lemma` leads to a conflict by unit propagation.
fn follows(clauses: &[Vec<i32>], lemma: &[i32]) -> bool {
    let mut known: HashSet<i32> = lemma.iter().map(|lit| -lit).collect();
    loop {
        let before = known.len();
        for clause in clauses {
            let mut open = clause.iter().filter(|&&lit| !known.contains(&-lit));
            match (open.next().copied(), open.next()) {
                (None, _) => return true,
                (Some(unit), None) => drop(known.insert(unit)),
                _ => {}
            }
        }
        if known.len() == before {
            return false;
        }
    }
}

#[test]
fn a_proof_refutes_the_formula_that_dimacs_writes() {
    let bare = "--encoding chained+pagoda=false+invariants=false";
    for (arguments, pegs, code) in [
        ("--goal 51".to_owned(), "", 1),
        (format!("--goal 51 {bare}"), "", 1),
        (format!("--goal 51 {bare} --seed 3"), "", 1),
        (format!("--board triangle4 --vacant 2 --goal 2 {bare}"), "", 1),
        ("--vacant 41,43,52,65 --goal 44".into(), "", 1),
        ("--board triangle4 --vacant 1,2,4 --goal 1,7 --encoding parallel".into(), "", 1),
        (format!("--start 26,36,56,66 {bare}"), "--pegs 1", 0),
        ("--puzzle plus --encoding exists --steps 4".into(), "", 3),
    ] {
        let proof = plan(&format!("{arguments} --proof -"));
        assert_eq!((proof.code, proof.out.lines().last()), (code, Some("0")), "{arguments}");
        let cnf = plan(&format!("{arguments} {pegs} --dimacs -")).out;
        let mut clauses: Vec<_> =
            cnf.lines().filter(|line| !line.starts_with(['c', 'p'])).map(clause).collect();
        for lemma in proof.out.lines().filter(|line| !line.starts_with('d')).map(clause) {
            assert!(follows(&clauses, &lemma), "{arguments}: {lemma:?}");
            clauses.push(lemma);
        }
    }
}

#[test]
fn a_refutation_that_is_the_search_gives_the_same_answer_and_proof() {
    let bare = "--encoding chained+pagoda=false+invariants=false";
    for arguments in [
        format!("--board triangle4 --vacant 2 --goal 2 {bare}"),
        "--vacant 44 --goal 44 --steps 1".into(),
        "--puzzle plus --encoding exists --steps 4".into(),
        "--puzzle plus --steps 9".into(),
        "queens 3 --engine sat".into(),
        "hanoi 3 --steps 2".into(),
    ] {
        let folder = Folder::new();
        let [with, without] =
            ["--proof @p", ""].map(|flag| folder.plan(&format!("{arguments} --json {flag}")));
        assert_eq!(with.code, without.code, "{arguments}: {}", with.err);
        for key in ["status", "reason", "stopped", "engine"] {
            assert_eq!(with.json()[key], without.json()[key], "{arguments}");
        }
        let proof = std::fs::read_to_string(folder.path().join("p")).unwrap_or_default();
        assert_eq!(proof, plan(&format!("{arguments} --proof -")).out, "{arguments}");
    }
}

#[test]
fn a_no_stands_though_its_proof_cannot_be_written() {
    let folder = Folder::new();
    let run = folder.plan("pddl examples/pddl/tiles/swapped.pddl --proof @p --json");
    fails(&run, 4, "the proof was not written");
    assert_eq!(run.json()["status"], "impossible");
}

#[test]
fn no_old_proof_stays_beside_a_new_formula() {
    let folder = Folder::new();
    for (next, code, stays) in [
        ("queens 4 --dimacs @q.cnf", 0, false),
        ("--vacant 44 --goal 44 --encoding sequential --dimacs @q.cnf --memory 1K", 3, true),
        ("queens 4 --dimacs @missing/q.cnf", 4, true),
        ("queens 4", 0, true),
    ] {
        assert_eq!(folder.plan("queens 3 --dimacs @q.cnf --proof @q.drat").code, 1);
        assert_eq!(folder.plan(&format!("{next} --proof @q.drat")).code, code, "{next}");
        assert_eq!(folder.path().join("q.drat").exists(), stays, "{next}");
    }
}

/// The length of a shortest plan of exported PDDL, by breadth-first search over its text.
fn shortest_pddl_plan(domain: &str, problem: &str) -> Option<usize> {
    fn atoms(text: &str, negated: bool) -> BTreeSet<&str> {
        let pieces: Vec<&str> = text.split('(').collect();
        let stated = pieces.windows(2).filter(|pair| (pair[0] == "not ") == negated);
        stated.filter_map(|pair| Some(pair[1].split_once(')')?.0)).collect()
    }
    let actions = domain.split(":precondition").skip(1).map(|action| {
        let (needs, effects) = action.split_once(":effect").unwrap();
        let effects = effects.lines().next().unwrap();
        (atoms(needs, false), atoms(effects, false), atoms(effects, true))
    });
    let actions: Vec<_> = actions.collect();
    let (start, goal) = problem.split_once(":init").unwrap().1.split_once("(:goal").unwrap();
    let (mut level, goal) = (BTreeSet::from([atoms(start, false)]), atoms(goal, false));
    (0..12).find(|_| {
        let reached = level.iter().any(|state| goal.is_subset(state));
        let legal = iproduct!(&level, &actions).filter(|(state, action)| action.0.is_subset(state));
        level = legal.map(|(state, (_, added, deleted))| &(state - deleted) | added).collect();
        reached
    })
}

#[test]
fn exported_pddl_has_the_plans_of_its_puzzle() {
    for (arguments, length) in [
        ("--puzzle cross", Some(5)),
        ("--puzzle cross --goal 14", None),
        ("queens 4", Some(4)),
        ("queens 3", None),
        ("queens 4 --place 1,2 2,4 3,1 4,3", Some(0)),
        ("hanoi 3", Some(7)),
    ] {
        let folder = Folder::new();
        assert_eq!(folder.plan(&format!("{arguments} --pddl @new")).code, 0);
        let [domain, problem] =
            ["domain", "problem"].map(|name| folder.read(&format!("new/{name}.pddl")));
        assert!(!domain.contains("(:predicates\n  )"), "{arguments}");
        assert_eq!(shortest_pddl_plan(&domain, &problem), length, "{arguments}");
    }
}
