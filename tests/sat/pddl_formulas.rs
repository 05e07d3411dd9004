//! Formulas of PDDL problems, which must decode once the PDDL is gone.

use itertools::iproduct;

use crate::formats::{incremental_output, weighted_output};
use crate::names::annotated_clauses;
use crate::sat_support::{Folder, STEPS, fails, solver_output};
use crate::support::Run;

/// The direct road costs 9, and the way round 2 + 3. Arriving with the lamp lit is noticed.
const DOMAIN: &str = "(define (domain roads) ; \"a\" \\ café
  (:predicates (at ?x) (road ?x ?y) (lit) (noticed) (safe))
  (:functions (toll ?x ?y) (total-cost))
  (:derived (safe) (not (noticed)))
  (:action drive :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
    :effect (and (not (at ?x)) (at ?y) (when (lit) (noticed)) (increase (total-cost) (toll ?x ?y))))
  (:action lit :parameters () :precondition (lit)
    :effect (and (not (lit)) (increase (total-cost) 2))))";

fn roads(goal: &str) -> Folder {
    let folder = Folder::new();
    let start = "(at a) (lit) (road a b) (road b c) (road a c)
        (= (toll a b) 2) (= (toll b c) 3) (= (toll a c) 9)";
    folder.write("domain.pddl", DOMAIN);
    folder.write(
        "p.pddl",
        format!(
            "(define (problem p) (:domain roads) (:objects a b c d) (:init {start})
             (:goal (and {goal})) (:metric minimize (total-cost)))"
        ),
    );
    folder
}

fn round_trip(goal: &str, flags: &str, name: &str, solver: impl Fn(&str) -> String) -> Run {
    let folder = roads(goal);
    let written = folder.plan(&format!("pddl @p.pddl {flags} --dimacs @{name}"));
    assert_eq!(written.code, 0, "{flags}: {}", written.err);
    for file in ["domain.pddl", "p.pddl"] {
        std::fs::remove_file(folder.path().join(file)).unwrap();
    }
    folder.write("answer", solver(&folder.read(name)));
    folder.plan(&format!("decode @{name} @answer --json"))
}

#[test]
fn a_model_is_a_plan_and_unsat_proves_nothing() {
    for steps in STEPS {
        let flags = format!("--encoding {steps} --steps 3");
        for run in [
            round_trip("(at c) (safe)", &flags, "f.cnf", solver_output),
            round_trip("(at c) (safe)", &format!("{flags} --seed 2"), "f.icnf", incremental_output),
        ] {
            let answer = run.json();
            assert!(run.code == 0 && answer["plan"][0] == "(lit)", "{steps}: {answer}");
            assert_eq!(answer["optimal"], false);
        }
        let run = round_trip("(at b) (at c)", &flags, "f.cnf", solver_output);
        fails(&run, 3, "a longer plan may exist");
    }
    assert_eq!(round_trip("(at d)", "", "f.cnf", solver_output).code, 1);
    let folder = roads("(at c)");
    fails(&folder.plan("pddl @p.pddl --dimacs @f.cnf"), 2, "give one with --steps");
    fails(&folder.plan("pddl @p.pddl --dimacs @f.cnf --steps 2 --minimize cost"), 2, ".wcnf");
}

#[test]
fn an_optimum_is_the_least_cost_only_where_every_cheaper_plan_fits() {
    for (steps, cost, optimal) in [(2, 11, false), (3, 7, true)] {
        let flags = format!("--minimize cost --encoding sequential --steps {steps}");
        let run = round_trip("(at c) (safe)", &flags, "f.wcnf", weighted_output);
        let found = (run.code, run.json()["cost"].as_u64(), run.json()["optimal"] == true);
        assert_eq!(found, (0, Some(cost), optimal), "{}", run.err);
    }
    // A solver that overlooks the way round calls 9 the least.
    let overlooking = |wcnf: &str| {
        let top =
            wcnf.lines().find(|line| line.starts_with('p')).unwrap().rsplit(' ').next().unwrap();
        let detours = wcnf.lines().filter(|line| line.ends_with(" (drive a b)"));
        let bans = detours.map(|line| format!("{top} -{} 0\n", line.split(' ').nth(2).unwrap()));
        weighted_output(&bans.fold(wcnf.to_owned(), |text, ban| text + &ban))
    };
    fails(&round_trip("(at c)", "--steps 4", "f.wcnf", overlooking), 4, "finds a better plan");
}

#[test]
fn conditional_effects_and_derived_facts_have_names() {
    let folder = roads("(at c) (safe)");
    let problem =
        shlex::try_quote(&folder.path().join("p.pddl").to_string_lossy()).unwrap().into_owned();
    for (steps, known) in iproduct!(STEPS, [true, false]) {
        let flags = format!("--steps 2 --encoding {steps}+reachability={known}");
        let clauses = annotated_clauses(&format!("pddl {problem} {flags}"));
        assert!(
            clauses.iter().any(|(said, _)| said.starts_with("conditional effect: ")),
            "{flags}"
        );
    }
    let run = folder.plan("pddl @p.pddl --steps 1 --encoding sequential --explain");
    assert!(run.code == 3 && run.out.contains("start: (lit)@0"), "{}{}", run.out, run.err);
}

#[test]
fn no_comment_passes_for_the_header_and_a_split_action_decodes() {
    let folder = Folder::new();
    folder.write(
        "p.pddl",
        "; p cnf 3 4
         (define (domain d) (:predicates (key) (card) (in ?a ?b ?c))
           (:action take :precondition (in cnf 3 4) :effect (card))
           (:action enter :parameters (?a ?b ?c) :precondition (or (key) (card))
             :effect (and (in ?a ?b ?c) (not (key)))))
         (define (problem p) (:objects cnf 3 4) (:init (key)) (:goal (in cnf 3 4)))",
    );
    assert_eq!(folder.plan("pddl @p.pddl --steps 1 --annotate --dimacs @f.cnf").code, 0);
    let cnf = folder.read("f.cnf");
    assert_eq!(
        cnf.lines().filter(|line| line.contains(" cnf ") || line.contains("(cnf ")).count(),
        1
    );
    folder.write("answer", solver_output(&cnf));
    let run = folder.plan("decode @f.cnf @answer");
    assert!(
        run.code == 0 && run.out.starts_with("; Metric: 1\n(enter cnf 3 4)\n"),
        "{}{}",
        run.out,
        run.err
    );
}

#[test]
fn the_stored_formula_still_decodes() {
    let run = crate::support::plan("decode tests/data/sat/roads.cnf tests/data/sat/roads.answer");
    assert!(run.code == 0 && run.out.starts_with("; Metric: 2\n(lit)\n"), "{}{}", run.out, run.err);
}
