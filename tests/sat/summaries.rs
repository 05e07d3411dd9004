//! `plan compare`: what its summaries compare, and its tables and plots, on made-up results.

use serde_json::{Value, json};

use crate::sat_support::{Folder, fails};
use crate::support::{Run, plan, plan_with_input};

/// A run of `encoding` that took `seconds`, and was stopped if that is its `timeout`.
fn row(encoding: &str, instance: &str, seconds: f64, timeout: f64) -> Value {
    let stored: Value = serde_json::from_str(include_str!("../data/sat/runs.jsonl")).unwrap();
    let problem = json!({ "domain": "solitaire", "name": instance }).to_string();
    let row = with(
        stored["runs"][0].clone(),
        json!({
            "encoding": encoding, "instance": instance, "problem": problem,
            "seconds": seconds, "timeout": timeout,
        }),
    );
    match seconds == timeout {
        true => with(row, json!({ "status": "unknown", "cause": "time" })),
        false => row,
    }
}

fn with(mut row: Value, changes: Value) -> Value {
    row.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    row
}

fn merge(rows: &[Value], flags: &str) -> Run {
    plan_with_input(&format!("compare --merge - {flags}"), json!({ "runs": rows }).to_string())
}

/// The value of `key` for each line.
fn column(summary: &Value, key: &str) -> Value {
    summary["summary"].as_array().unwrap().iter().map(|line| line[key].clone()).collect()
}

#[test]
fn lines_are_compared_only_on_the_runs_that_they_all_have() {
    let rows = [row("a", "easy", 1.0, 9.0), row("a", "hard", 8.0, 9.0), row("b", "easy", 2.0, 9.0)];
    let run = merge(&rows, "--json");
    fails(&run, 0, "Left out 1 run on 'hard', as there is no such run of 'b'");
    assert_eq!(column(&run.json(), "par2"), json!([1.0, 2.0]));
    assert_eq!(run.json()["left_out"], json!([{ "instance": "hard", "runs": 1 }]));
    for flags in ["", "--format markdown", "--format latex"] {
        assert!(merge(&rows, flags).out.contains("Left out 1 run"), "{flags}");
    }
    assert_eq!(column(&merge(&rows[1..], "--json").json(), "par2"), json!([null, null]));
}

#[test]
fn runs_under_different_limits_are_held_to_one() {
    let hasty = [row("a", "x", 1.0, 1.0), row("a", "y", 1.0, 1.0)];
    let patient = [row("b", "x", 0.5, 60.0), row("b", "y", 30.0, 60.0)];
    let run = merge(&[hasty, patient.clone()].concat(), "--json");
    fails(&run, 0, "all are held to 1 s");
    fails(&run, 0, "1 run that needed more than 1 s");
    assert_eq!(column(&run.json(), "par2"), json!([2.0, 1.25]));

    // A verdict stands under any longer limit, as in a study that was resumed with more time.
    let resumed = [row("a", "x", 0.5, 1.0), row("a", "y", 60.0, 60.0)];
    let findings = merge(&[resumed, patient].concat(), "--json").json();
    assert_eq!(findings["limits"]["timeout"], 60.0);
    assert_eq!(column(&findings, "par2"), json!([60.25, 15.25]));
}

#[test]
fn a_limit_of_processor_time_ranks_by_it_and_leaves_out_runs_that_lack_it() {
    let timed = |encoding, instance, cpu: f64| {
        let changes =
            json!({ "cpu_timeout": 2.0, "cpu_seconds": cpu, "planner_version": encoding });
        with(row(encoding, instance, 9.0, 0.0), changes)
    };
    let stopped = with(timed("b", "x", 2.1), json!({ "status": "unknown", "cause": "cpu-time" }));
    let rows = [timed("a", "x", 1.0), stopped, timed("a", "y", 1.0), row("b", "y", 0.1, 0.0)];
    let run = merge(&rows, "--json");
    fails(&run, 0, "on 'y', as not every line has recorded its processor seconds");
    fails(&run, 0, "mix versions of the planner: 'a', 'b'");
    assert_eq!(run.json()["measure"], "cpu_seconds");
    assert_eq!(column(&run.json(), "par2"), json!([1.0, 4.0]));
}

#[test]
fn the_spread_is_over_the_instances_that_have_every_seed() {
    let seeded = |instance, seed: u64, seconds| {
        with(row("a", instance, seconds, 4.0), json!({ "seed": seed, "repeat": seed + 1 }))
    };
    let rows = [seeded("x", 0, 1.0), seeded("x", 1, 4.0), seeded("y", 0, 3.0)];
    assert_eq!(
        column(&merge(&rows, "--json").json(), "seeds")[0],
        json!([{ "seed": 0, "solved": 1, "par2": 1.0 }, { "seed": 1, "solved": 0, "par2": 8.0 }])
    );
    assert!(merge(&rows, "--format md").out.contains("| 0 to 1 | 1.000 to 8.000 |"));
}

#[test]
fn summaries_split_by_tag_and_by_what_any_line_has_proved() {
    let tagged = |row, tag| with(row, json!({ "tag": tag }));
    let rows = [
        tagged(row("a", "x", 1.0, 4.0), "small"),
        tagged(row("b", "x", 2.0, 4.0), "small"),
        tagged(row("a", "y", 4.0, 4.0), "small"),
        with(row("b", "y", 3.0, 4.0), json!({ "status": "impossible" })),
        row("a", "z", 4.0, 4.0),
        row("b", "z", 4.0, 4.0),
    ];
    let findings = merge(&rows, "--by tag,solvability --json").json();
    let groups = findings["groups"].as_array().unwrap().iter();
    assert_eq!(
        groups.map(|group| json!([group["names"], column(group, "par2")])).collect::<Value>(),
        json!([
            [["small", "solvable"], [1.0, 2.0]],
            [["small", "unsolvable"], [8.0, 3.0]],
            [["untagged", "open"], [8.0, 8.0]],
        ])
    );
    assert_eq!(merge(&rows, "--by domain --json").json()["groups"][0]["names"][0], "solitaire");
}

#[test]
fn names_stay_text_in_markdown_and_latex() {
    let rows = [row("a", "[x]_&%#$^~\\{|<--\n", 1.0, 4.0)];
    let latex = merge(&rows, "--by instance --format latex").out;
    let escaped = r"{[}x]\_\&\%\#\$\textasciicircum{}\textasciitilde{}\textbackslash{}\{\textbar{}\textless{}-{}-\textbackslash{}n & ";
    assert!(latex.contains(escaped) && latex.ends_with("\\end{tabular}\n"), "{latex}");
    let markdown = merge(&rows, "--by instance --format markdown").out;
    assert!(markdown.contains(r"| \[x\]\_\&%#\$^\~\\{\|\<--\\n | a, batsat | 1/1 |"), "{markdown}");
}

#[test]
fn the_scatter_plot_takes_its_lines_by_label_or_number() {
    let rows = [row("a", "x", 1.0, 4.0), row("b", "x", 2.0, 4.0), row("c<", "x", 4.0, 4.0)];
    assert!(merge(&rows, "--scatter -").out.contains("1 are above the diagonal and 0 below"));
    let svg = merge(&rows, "--scatter - --versus 'c<' 2").out;
    assert!(svg.contains("c&lt;") && svg.contains("0 are above the diagonal and 1 below"), "{svg}");
    fails(&merge(&rows, "--scatter - --versus a d"), 2, "they are 1 'a', 2 'b', 3 'c<'");
    fails(&plan("compare --encodings chained --scatter -"), 2, "needs two lines");
}

#[test]
fn a_table_of_format_1_resumes_and_gains_the_new_columns() {
    let folder = Folder::new();
    folder.write("runs.csv", include_str!("../data/sat/runs.csv"));
    // The table knows this instance by the name of its board.
    let run = folder.plan(
        "compare --puzzle square --goal 23 --encodings chained,parallel --csv @runs.csv --json",
    );
    fails(&run, 0, "with 1 of 2 runs done");
    assert_eq!(column(&run.json(), "solved"), json!([1, 1]));
    let merged = folder.plan("compare --merge @runs.csv --json").json();
    let [old, new] = [0, 1].map(|place| &merged["runs"][place]);
    assert_eq!(json!([old["format"], old["seconds"], new["format"]]), json!([1, 0.016014, 3]));
}

#[test]
fn sizes_and_costs_are_means_over_what_every_line_solved() {
    let sized = |row, clauses: u32| with(row, json!({ "clauses": clauses, "cost": clauses / 10 }));
    let rows = [
        sized(row("a", "x", 1.0, 4.0), 100),
        sized(row("b", "x", 2.0, 4.0), 30),
        sized(row("c", "x", 4.0, 4.0), 1),
        sized(row("a", "y", 3.0, 4.0), 900),
        sized(row("b", "y", 4.0, 4.0), 1),
        sized(row("c", "y", 4.0, 4.0), 1),
    ];
    let findings = merge(&rows, "--json").json();
    assert_eq!(column(&findings, "clauses"), json!([100.0, 30.0, null]));
    assert_eq!(column(&findings, "cost"), json!([10.0, 3.0, null]));
    let table = merge(&rows, "--format md --columns clauses,cost").out;
    assert!(table.contains("| PAR-2 | clauses | cost | MiB |"), "{table}");
    assert!(table.contains("| 5.000 | 30 | 3 |"), "{table}");
    for (flags, lines) in [
        ("", "| x | 1.000 | 2.000 | - |\n| y | 3.000 | - | - |\n"),
        ("--columns clauses,cost", "| x | 100 / 10 | 30 / 3 | - / - |\n| y | 900 / 90 | - / - |"),
    ] {
        let table = merge(&rows, &format!("--format md --matrix {flags}")).out;
        assert!(table.starts_with("| instance | a | b | c |") && table.contains(lines), "{table}");
    }
}

#[test]
fn an_outside_solvers_unsat_is_marked_until_a_line_of_our_own_agrees() {
    let ended = |solver, instance, status, horizons| {
        let changes =
            json!({ "solver": solver, "status": status, "horizons": horizons, "format": 2 });
        with(row("a", instance, 1.0, 4.0), changes)
    };
    let rows = [
        ended("cadical", "no", "impossible", "1/unsat"),
        ended("cadical", "fewest", "solved", "1/sat 2/unsat"),
        ended("cadical", "yes", "solved", "1/unsat 2/sat"),
        ended("cadical", "pagoda", "impossible", ""),
        ended("varisat", "no", "impossible", "1/unsat"),
    ];
    let run = merge(&rows[..4], "--json");
    fails(&run, 0, "unconfirmed: 2 runs of 'a, cadical'");
    assert_eq!(column(&run.json(), "unconfirmed"), json!([2]));
    assert!(merge(&rows[..4], "--format md").out.contains("| a, cadical | 4/4 | 2 |"));
    let confirmed = merge(&[rows[0].clone(), rows[4].clone()], "");
    assert!(confirmed.code == 0 && !confirmed.out.contains("unconfirmed"), "{}", confirmed.out);
}

#[test]
fn lines_with_the_same_formulas_are_named() {
    let warnings =
        |flags| plan(&format!("compare --puzzle cross {flags} --json")).json()["warnings"].take();
    // A chained step has no at-most-one.
    let same = warnings("--encodings 'chained+at-most-one=pairwise|ladder,parallel' --repeats 2");
    let named = "'chained+at-most-one=pairwise', 'chained+at-most-one=ladder'.";
    assert!(
        same.as_array().unwrap().len() == 1 && same[0].as_str().unwrap().ends_with(named),
        "{same}"
    );
    for flags in [
        "--encodings 'sequential+order=listed|reverse'",
        "--encodings 'chained+incremental=*'",
        "--encodings chained --solvers varisat,batsat --engines greedy,exact",
    ] {
        assert_eq!(warnings(flags), json!([]), "{flags}");
    }
}

#[test]
fn no_tick_of_a_plot_is_drawn_twice() {
    for (seconds, timeout) in [(0.05, 0.3), (0.011, 1.0), (0.5, 5.0), (0.0002, 60.0)] {
        let svg = merge(&[row("a", "x", seconds, timeout)], "--plot -").out;
        let ticks: Vec<&str> = svg.lines().filter(|line| line.starts_with("0.")).collect();
        assert!(
            ticks.len() > 1 && itertools::Itertools::all_unique(&mut ticks.iter()),
            "{ticks:?}"
        );
    }
}
