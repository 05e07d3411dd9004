//! `plan compare`: its rows, its summary, resuming and merging.

use crate::sat_support::{Folder, fails};
use crate::support::{plan, plan_with_input};

const SUITE: &str = r#"{"id":"=won","goal":[23],"expect":"solved"}

{"id":"<lost>, \"badly\"","puzzle":"cross","goal":[14],"tag":"x","expect":{"status":"impossible"}}
{"domain":"queens","n":4}
{"domain":"hanoi","disks":2}
"#;

#[test]
fn a_run_that_times_out_counts_twice_its_timeout() {
    let run = plan("compare --vacant 37 --goal 57 --encodings classical --timeout 0.05 --json");
    let (row, summary) = (&run.json()["runs"][0], &run.json()["summary"][0]);
    assert_eq!((run.code, &row["status"], &row["cause"]), (0, &"unknown".into(), &"time".into()));
    assert_eq!((&summary["solved"], &summary["par2"]), (&0.into(), &0.1.into()));
}

#[test]
fn repeats_shuffle_the_formula_by_the_seed() {
    let conflicts = |seed| {
        let run = plan(&format!(
            "compare --puzzle pyramid --encodings parallel --solvers batsat --repeats 3 --json --seed {seed}"
        ));
        [0, 1, 2].map(|repeat| run.json()["runs"][repeat]["conflicts"].as_u64().unwrap())
    };
    let (first, second) = (conflicts(0), conflicts(1));
    assert_eq!(first[1..], second[..2]);
    assert!(first[0] != first[1] || first[1] != first[2]);
}

#[test]
fn an_interrupted_experiment_resumes_from_its_table() {
    let folder = Folder::new();
    folder.write("suite", SUITE);
    let experiment = "compare @suite --encodings chained,sequential --csv @runs.csv";
    let first = folder.plan(experiment);
    assert_eq!((first.code, first.out.matches(" 4/4 ").count()), (0, 2), "{}", first.err);
    let whole = folder.read("runs.csv");
    let lines: Vec<&str> = whole.lines().collect();
    assert_eq!(lines.len(), 9);
    assert!(lines[1].starts_with("'=won,chained,varisat,1,solved"));

    folder.write("runs.csv", format!("{}\n{}", lines[..4].join("\n"), &lines[4][..30]));
    fails(&folder.plan(experiment), 0, "with 3 of 8 runs done");
    let resumed = folder.read("runs.csv");
    assert_eq!(
        (resumed.lines().count(), &resumed.lines().collect::<Vec<_>>()[..4]),
        (9, &lines[..4])
    );

    // A finished run stands under any timeout, but counts as solved only within it.
    for (timeout, solved) in [("99", " 4/4 "), ("0.000001", " 0/4 "), ("0", " 4/4 ")] {
        let again = folder.plan(&format!("{experiment} --timeout {timeout}"));
        fails(&again, 0, "with 8 of 8 runs done");
        assert_eq!((again.out.matches(solved).count(), &folder.read("runs.csv")), (2, &resumed));
    }

    fails(&folder.plan("compare --csv @suite"), 2, "not a table of runs");
    assert_eq!(folder.read("suite"), SUITE);
}

#[test]
fn a_result_gives_way_only_to_one_that_tells_as_much() {
    let folder = Folder::new();
    let experiment = "compare --goal 23 --encodings chained --csv @runs.csv";
    folder.plan(&format!("{experiment} --timeout 0.000001"));
    let timed_out = folder.read("runs.csv");
    assert!(timed_out.contains(",unknown,time,"));
    folder.plan(experiment);
    let solved = folder.read("runs.csv");
    assert!(solved.contains(",solved,") && solved.lines().count() == 2);

    folder.write("later.csv", &timed_out);
    assert_eq!(folder.plan("compare --merge @later.csv --csv @runs.csv").code, 0);
    assert_eq!(folder.read("runs.csv"), solved);
    let merged = folder.plan("compare --merge @runs.csv @later.csv --json").json();
    assert_eq!(merged["summary"][0]["solved"], 1);

    folder.write("later.csv", solved.replace(",solved,", ",impossible,"));
    fails(&folder.plan("compare --merge @later.csv --csv @runs.csv"), 4, "runs disagree");
    assert!(folder.read("runs.csv").starts_with(&solved));
    fails(&folder.plan(experiment), 4, "runs disagree");

    folder.write("runs.csv", solved.replace('\n', ",notes\n"));
    fails(&folder.plan(experiment), 2, "column 'notes' would be lost");
}

#[test]
fn stored_results_merge_and_a_contradiction_among_them_is_loud() {
    let merged =
        plan("compare --merge tests/data/sat/runs.csv tests/data/sat/runs.jsonl --json").json();
    assert_eq!(
        (merged["runs"].as_array().unwrap().len(), &merged["summary"][1]["solver"]),
        (2, &"batsat".into())
    );
    let stored = std::fs::read_to_string("tests/data/sat/runs.jsonl").unwrap();
    for (old, new) in
        [(r#""status":"solved""#, r#""status":"impossible""#), (r#""actions":3"#, r#""actions":4"#)]
    {
        let run =
            plan_with_input("compare --merge tests/data/sat/runs.csv -", stored.replace(old, new));
        fails(&run, 4, "runs disagree");
    }
    let wrong = r#"{"goal":[23],"expect":"impossible"}"#;
    fails(&plan_with_input("compare -", wrong), 4, "the suite expects impossible");
}

#[test]
fn the_plot_keeps_labels_as_text_and_survives_having_no_point() {
    let stored = std::fs::read_to_string("tests/data/sat/runs.jsonl").unwrap();
    let svg =
        plan_with_input("compare --merge - --plot -", stored.replace("batsat", "a<b>&\\u0001")).out;
    assert!(
        svg.starts_with("<svg") && svg.contains(r"chained, a&lt;b&gt;&amp;\u{1} (1/1)"),
        "{svg}"
    );
    let unsolved = stored.replace(r#""status":"solved""#, r#""status":"unknown""#);
    assert!(plan_with_input("compare --merge - --plot -", unsolved).out.contains("(0/1)"));
}

#[test]
fn a_bad_suite_or_flag_is_named() {
    for (suite, words) in [
        ("", "no instance"),
        ("{\"goal\":[23]}\n{\"gaol\":[23]}", "line 2: unknown key 'gaol'"),
        ("{\"goal\":[99]}", "'99' is not a hole"),
        ("{\"id\":1}\n{\"id\":1}", "used twice"),
        ("{\"domain\":\"chess\"}", "no domain"),
        ("[23]", "one JSON object"),
    ] {
        fails(&plan_with_input("compare -", suite), 2, words);
    }
    fails(&plan("compare quik"), 2, "the suites are quick,");
    fails(&plan("compare quick --goal 23"), 2, "not both");
    fails(&plan("compare --encodings chained,,parallel"), 2, "--encodings");
    fails(&plan("compare --csv - --json"), 2, "destination");
}
