//! `plan compare`: grids, engines, what a run measures, runs side by side, and benchmark families.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::sat_support::{Folder, fails, solver_of};
use crate::support::{plan, plan_with_input};

fn column(findings: &Value, list: &str, key: &str) -> Vec<Value> {
    findings[list].as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// The lines of a table of CSV, as objects of text.
fn table(text: &str) -> Vec<Value> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let rows = reader.deserialize::<std::collections::BTreeMap<String, String>>();
    rows.map(|row| json!(row.unwrap())).collect()
}

#[test]
fn a_grid_expands_and_its_labels_show_what_differs() {
    let grid = "parallel+pagoda=false+order=listed|random+earliest=*";
    let findings = plan(&format!("compare --puzzle cross --encodings '{grid}' --json")).json();
    let labels = itertools::iproduct!(["listed", "random"], [false, true])
        .map(|(order, earliest)| format!("order={order}+earliest={earliest}"));
    assert_eq!(column(&findings, "summary", "label"), labels.collect_vec());
    assert_eq!(column(&findings, "runs", "instance"), ["cross"; 4]);
    let commands =
        plan("compare --goal 23 --encodings 'parallel+at-most-one=*+earliest=*' --commands");
    assert_eq!(commands.out.matches("parallel+at-most-one=ladder+earliest=true").count(), 1);
    assert!(commands.out.lines().count() >= 10);
    fails(&plan("compare --encodings 'parallel+erliest=*'"), 2, "unknown field `erliest`");
    fails(&plan("compare --encodings 'parallel+order=listed|best'"), 2, "order=best");
}

#[test]
fn search_engines_run_beside_recipes_and_agree_with_them() {
    let suite = r#"{"puzzle":"cross"}
        {"puzzle":"cross","goal":[14]}
        {"start":[36,46,35,45,55,54,33,43],"pegs":4}
        {"start":[37,31],"pegs":1}
        {"domain":"hanoi","disks":2}"#;
    let run =
        plan_with_input("compare - --engines exact,greedy --encodings sequential --json", suite);
    assert_eq!(run.code, 0, "{}", run.err);
    assert_eq!(column(&run.json(), "summary", "label"), ["sequential", "exact", "greedy"]);
    assert_eq!(column(&run.json(), "summary", "solved"), [5; 3]);
    let alone = plan("compare --goal 23 --engines exact --json").json();
    assert_eq!(column(&alone, "runs", "actions"), [3]);
    fails(&plan("compare --goal 23 --engines repair"), 2, "for solitaire, there is no engine");
}

#[test]
fn heuristics_are_lines_that_agree_on_the_least_cost() {
    let run =
        plan("compare tests/data/pddl/roads.pddl --heuristics blind,LM-cut,abstractions --json");
    assert_eq!(run.code, 0, "{}", run.err);
    let labels = ["exact+blind", "exact+lm-cut", "exact+abstractions"];
    assert_eq!(column(&run.json(), "runs", "engine"), labels);
    assert_eq!(column(&run.json(), "runs", "cost"), [11.5; 3]);
    let puzzle = plan("compare --puzzle cross --heuristics abstractions --json").json();
    assert_eq!(column(&puzzle, "runs", "actions"), [5]);
    fails(&plan("compare --puzzle cross --heuristics ff"), 2, "there is no heuristic named");
}

#[test]
fn runs_side_by_side_give_the_same_rows_and_share_the_memory() {
    let rows = |flags: &str| {
        plan(&format!("compare --puzzle cross --solvers batsat --json {flags}")).json()
    };
    let (alone, together) = (rows(""), rows("--jobs 3"));
    for key in ["encoding", "status", "clauses", "conflicts"] {
        assert_eq!(column(&alone, "runs", key), column(&together, "runs", key));
    }
    let bytes = |findings: &Value| findings["runs"][0]["max_bytes"].as_u64().unwrap();
    assert_eq!(bytes(&together), bytes(&alone) / 3);
    assert_eq!(bytes(&rows("--jobs 3 --memory 64M")), 64 << 20);

    let folder = Folder::new();
    folder.plan(
        "compare --puzzle pyramid --encodings classical,chained -j 2 --timeout 0.3 --csv @runs.csv",
    );
    assert_eq!(table(&folder.read("runs.csv"))[0]["encoding"], "classical");

    let commands = plan("compare --goal 23 --engines exact --commands --jobs 3").out;
    let (_, arguments) = commands.split_once(" compare ").unwrap();
    assert_eq!(bytes(&plan(&format!("compare {arguments}")).json()), bytes(&together));
}

#[cfg(target_os = "linux")]
#[test]
fn processor_time_counts_a_solver_behind_a_wrapper_and_not_its_sleep() {
    let folder = Folder::new();
    folder.write("busy", "sh -c 'while :; do :; done'; exit 1");
    folder.write("idle", "sleep 0.5; echo s UNKNOWN");
    let solvers = "--solvers 'sh @busy,sh @idle' --cpu-timeout 0.2";
    let findings =
        folder.plan(&format!("compare --goal 23 --encodings chained {solvers} --json")).json();
    assert_eq!(column(&findings, "runs", "cause"), ["cpu-time", "incomplete"]);
    let busy = &findings["runs"][0];
    assert!(busy["cpu_seconds"].as_f64() > Some(0.19), "{busy}");
    assert!(busy["peak_bytes"].as_u64() > Some(1 << 20));
    assert!(busy["solver_version"].as_str().unwrap().starts_with("fnv-"));
    assert_eq!(busy["planner_version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(column(&findings, "summary", "par2"), [0.4, 0.4]);
}

#[cfg(unix)]
#[test]
fn a_run_whose_process_dies_is_an_error_and_the_rest_still_run() {
    let folder = Folder::new();
    folder.write("fatal", "rm -r \"$(dirname \"$1\")\"; kill -9 $PPID");
    let run =
        folder.plan("compare --goal 23 --encodings chained --solvers 'sh @fatal,varisat' --json");
    fails(&run, 4, "a run's process ended with no result");
    assert_eq!(column(&run.json(), "runs", "status"), ["error", "solved"]);
}

#[test]
fn a_family_holds_the_formulas_on_either_side_of_the_first_plan() {
    let folder = Folder::new();
    folder.write(
        "suite",
        r#"{"id":"../Hanoi","domain":"hanoi","disks":3}
        {"id":"hanoi","start":[37,47,31,41]}
        {"id":"=no","board":"triangle5","start":[1,2,3,5,9],"goal":[1]}"#,
    );
    let run = folder
        .plan("compare @suite --encodings sequential+schedule=doubling --export @family -j 2");
    assert_eq!(run.code, 0, "{}", run.err);
    let manifest = table(&folder.read("family/manifest.csv"));
    let listed =
        manifest.iter().map(|row| json!([row["instance"], row["horizon"], row["verdict"]]));
    assert_eq!(
        listed.collect::<Value>(),
        json!([
            ["../Hanoi", "6", "unsat"],
            ["../Hanoi", "7", "sat"],
            ["hanoi", "1", "unsat"],
            ["hanoi", "2", "sat"],
            ["'=no", "4", "unsat"],
        ])
    );
    for row in &manifest {
        let cnf = folder.read(&format!("family/{}", row["file"].as_str().unwrap()));
        assert_eq!(solver_of(&cnf).solve().unwrap(), row["verdict"] == "sat");
        let size = [&row["variables"], &row["clauses"]].map(|cell| cell.as_str().unwrap());
        assert!(cnf.contains(&format!("p cnf {}\n", size.join(" "))));
    }
    assert_eq!(folder.path().join("family").read_dir().unwrap().count(), 6);
    fails(&folder.plan("compare --export @family --csv @family/manifest.csv"), 2, "same file");
}

#[test]
fn a_second_export_adds_to_the_first() {
    let folder = Folder::new();
    let export = |goal: u8| {
        let run = folder.plan(&format!("compare --goal {goal} --encodings chained --export @."));
        assert_eq!(run.code, 0, "{}", run.err);
        (folder.read("manifest.csv"), folder.read("french_chained_h1.cnf"))
    };
    folder.write("french_chained_h0.cnf", "mine");
    let first = export(23);
    assert_eq!(export(23), first);
    // Another problem, whose instance has the same name.
    let (manifest, formula) = export(56);
    assert!(manifest.starts_with(&first.0) && formula == first.1, "{manifest}");
    let files = table(&manifest).into_iter().map(|row| folder.read(row["file"].as_str().unwrap()));
    let goals: Vec<bool> = files.map(|cnf| cnf.contains(r#""goal":[56]"#)).collect();
    assert_eq!(goals, [false, false, true, true]);
    assert_eq!(folder.read("french_chained_h0.cnf"), "mine");
}

const WALK: &str = "; (define (problem none))
    (define (DOMAIN Walk) (:predicates (at ?a) (path ?a ?b)) (:functions (total-cost))
    (:action go :parameters (?a ?b) :precondition (and (at ?a) (path ?a ?b))
        :effect (and (not (at ?a)) (at ?b) (increase (total-cost) 1.5))))";

fn walk_to(goal: &str) -> String {
    format!(
        "(define (problem p) (:domain walk) (:objects a b c d) (:init (at a) (path a b) (path b c))
        (:goal (at {goal})) (:metric minimize (total-cost)))"
    )
}

#[test]
fn a_folder_of_pddl_is_a_suite_that_resumes_by_what_its_files_hold() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path().join("set/walks")).unwrap();
    folder.write("set/walks/domain.pddl", WALK);
    folder.write("set/walks/p10.pddl", walk_to("d"));
    folder.write("set/walks/p2.pddl", walk_to("c"));
    let flags = "--encodings sequential --engines exact --by domain --csv @runs.csv --json";
    let findings = folder.plan(&format!("compare @set {flags}")).json();
    assert_eq!(
        column(&findings, "runs", "instance"),
        ["walks/p2", "walks/p2", "walks/p10", "walks/p10"]
    );
    assert_eq!(column(&findings, "runs", "status")[1..3], ["solved", "impossible"]);
    assert_eq!(column(&findings, "runs", "cost")[..2], [3.0; 2]);
    assert_eq!(column(&findings, "groups", "names"), [json!(["walk"])]);

    std::fs::rename(folder.path().join("set"), folder.path().join("moved")).unwrap();
    fails(&folder.plan(&format!("compare @moved/walks/p2.pddl {flags}")), 0, "2 of 2 runs done");
    folder.write("moved/walks/p10.pddl", walk_to("b"));
    fails(&folder.plan(&format!("compare @moved {flags}")), 0, "2 of 4 runs done");

    folder.write("rules.pddl", WALK);
    folder.write("task.pddl", walk_to("b"));
    assert_eq!(folder.plan("compare @task.pddl @rules.pddl --engines greedy").code, 0);
    fails(&folder.plan("compare @task.pddl"), 2, "there is no domain for");
    fails(&folder.plan("compare @rules.pddl"), 2, "holds no PDDL problem");
}

#[test]
fn a_limit_of_conflicts_ranks_by_them_on_any_machine() {
    let experiment =
        "compare --vacant 37 --goal 57 --encodings 'parallel+pagoda=false+incremental=*'";
    let run = plan(&format!("{experiment} --solvers batsat,guided --max-conflicts 300 --json"));
    assert_eq!(column(&run.json(), "runs", "cause"), ["conflicts"; 4]);
    assert_eq!(column(&run.json(), "summary", "par2"), [600.0; 4]);
    for conflicts in column(&run.json(), "runs", "conflicts") {
        assert!((280..350).contains(&conflicts.as_u64().unwrap()), "{conflicts}");
    }
    let fewest =
        plan("compare --vacant 44 --encodings chained --solvers batsat --max-conflicts 5 --json");
    assert_eq!(column(&fewest.json(), "runs", "cause"), ["conflicts"]);
    fails(&plan("compare --max-conflicts 9 --solvers varisat"), 2, "does not tell its conflicts");
    fails(&plan("compare --max-conflicts 9 --engines exact"), 2, "no conflicts to limit");
}

#[test]
fn the_horizons_add_up_to_their_run_and_survive_a_merge() {
    let folder = Folder::new();
    folder.write("suite", r#"{"domain":"hanoi","disks":3}"#);
    folder.plan("compare @suite --encodings sequential --solvers batsat --csv @runs.csv");
    let horizons = table(&folder.plan("compare --merge @runs.csv --horizons -").out);
    let ends = horizons.iter().rev().take(2).map(|row| json!([row["horizon"], row["verdict"]]));
    assert_eq!(ends.collect::<Value>(), json!([["7", "sat"], ["6", "unsat"]]));
    let run = &table(&folder.read("runs.csv"))[0];
    for key in ["conflicts", "decisions", "propagations"] {
        let count = |row: &Value| row[key].as_str().unwrap().parse::<u64>().unwrap();
        assert_eq!(horizons.iter().map(count).sum::<u64>(), count(run), "{key}");
    }
    assert_ne!(run["propagations"], "0");
}

#[cfg(unix)]
#[test]
fn counts_are_marked_if_the_solver_was_killed_before_it_told_them() {
    let folder = Folder::new();
    folder.write(
        "solver",
        "[ -e \"$0.ran\" ] && while :; do :; done; touch \"$0.ran\"
        printf 'c conflicts: 7\\nc decisions : 8 (x)\\nc propagations: 1.5M\\ns UNSATISFIABLE\\n'",
    );
    folder.write("suite", r#"{"domain":"hanoi","disks":3}"#);
    let run = folder
        .plan("compare @suite --encodings sequential --solvers 'sh @solver' --timeout 1 --json");
    let row = &run.json()["runs"][0];
    let counts = ["conflicts", "decisions", "propagations", "partial_counts"].map(|key| &row[key]);
    assert_eq!(json!(counts), json!([7, 8, null, true]));
}

#[test]
fn stored_results_of_format_3_merge() {
    for file in ["runs-format3.csv", "runs-format3.jsonl"] {
        let findings = plan(&format!("compare --merge tests/data/sat/{file} --json")).json();
        assert_eq!(column(&findings, "summary", "label"), ["sequential", "bimander.py"]);
        assert_eq!(column(&findings, "summary", "solved"), [1, 1]);
    }
}

#[test]
fn stored_results_of_format_2_merge() {
    for file in ["runs-format2.csv", "runs-format2.jsonl"] {
        let findings = plan(&format!("compare --merge tests/data/sat/{file} --json")).json();
        assert_eq!(column(&findings, "summary", "label"), ["parallel", "exact"]);
        assert_eq!(column(&findings, "summary", "solved"), [1, 1]);
        assert_eq!(findings["measure"], "cpu_seconds");
    }
}
