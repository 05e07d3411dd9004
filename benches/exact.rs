//! The exact search, beside one sequential read of 1 GiB.
//!
//! `cargo bench --bench exact` takes about a minute. With `-- french` it counts and shortens the
//! ten French one-vacancy problems instead, which takes several. With `-- large` it measures the
//! large boards, counts and fewest moves, beside the build that `PLAN_BASELINE` names, if any.
//! With `-- questions` it lists solutions, chooses among them, and makes tables and puzzles.

#[path = "exact/large.rs"]
mod large;
#[path = "exact/questions.rs"]
mod questions;
mod support;

use std::collections::BTreeMap;

use pegplan::solitaire::{Board, Options, Problem};
use serde_json::Value;
use support::{ONE_VACANCY, command, median, seconds};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const COMMANDS: [&str; 7] = [
    "count --vacant 46",
    "count --vacant 46 --threads 1",
    "--vacant 41,43,52,65",
    "jumps --winning --vacant 41,43,52,65",
    "--board wiegleb --goal 55",
    "--board diamond41 --vacant 57 --goal 53",
    "--board triangle10 --vacant 2",
];

fn main() -> Outcome<()> {
    if std::env::args().any(|word| word == "french") {
        return french_problems();
    }
    if std::env::args().any(|word| word == "large") {
        return large::measure();
    }
    if std::env::args().any(|word| word == "questions") {
        return questions::measure();
    }
    let (times, slowest) = known_problems()?;
    let commands: Vec<_> = COMMANDS
        .into_iter()
        .chain([&*slowest])
        .map(|arguments| (arguments, command(5, arguments)))
        .collect();
    let words = vec![1u64; 1 << 27];
    let read = seconds(9, || {
        std::hint::black_box(&words).iter().fold(0u64, |sum, &word| sum.wrapping_add(word))
    });
    println!(
        "One sequential read of 1 GiB: {:.0} ms\n\n| plan | Time | Reads | Memory |\n| --- | --- | --- | --- |",
        read * 1e3
    );
    for (arguments, cost) in commands {
        println!(
            "| `{arguments}` | {:.3} s | {:.1} | {:.0} MiB |",
            cost.seconds,
            cost.seconds / read,
            cost.mebibytes
        );
    }
    println!("\n| Kind | Problems | Median | Worst |\n| --- | --- | --- | --- |");
    for (tag, times) in times {
        let worst = times.iter().copied().fold(0.0, f64::max);
        println!(
            "| {tag} | {} | {:.2} ms | {:.0} ms |",
            times.len(),
            median(times.clone()) * 1e3,
            worst * 1e3
        );
    }
    println!("\n| Board | Problem | In process |\n| --- | --- | --- |");
    other_boards()
}

/// The times of the test problems by kind, and the arguments for the slowest.
fn known_problems() -> Outcome<(BTreeMap<String, Vec<f64>>, String)> {
    let (mut times, mut slowest) = (BTreeMap::<String, Vec<f64>>::new(), (0.0, String::new()));
    for line in include_str!("../tests/data/solitaire.jsonl").lines() {
        let case: Value = serde_json::from_str(line)?;
        let arguments = flags(&case);
        let answer = json(&format!("{arguments} --json"))?.0;
        assert_eq!(answer["status"], case["expect"]["status"]);
        let seconds = answer["seconds"].as_f64().ok_or("no time")?;
        times.entry(case["tag"].as_str().ok_or("no tag")?.to_owned()).or_default().push(seconds);
        if seconds > slowest.0 {
            slowest = (seconds, arguments);
        }
    }
    Ok((times, slowest.1))
}

/// The arguments that pose a test problem.
fn flags(case: &Value) -> String {
    let flags = ["board", "start", "vacant", "goal", "minimize"]
        .into_iter()
        .filter_map(|key| Some(format!("--{key} {}", case.get(key)?).replace('"', "")));
    flags.collect::<Vec<_>>().join(" ")
}

fn other_boards() -> Outcome<()> {
    let games = [
        ("wiegleb", "55", Some("55")),
        ("diamond41", "57", Some("53")),
        ("diamond41", "57", Some("26")),
        ("diamond41", "48", Some("35")),
    ];
    let triangles = (4..=10).map(|side| (format!("triangle{side}"), "2", None));
    for (name, vacant, goal) in games
        .map(|(name, vacant, goal)| (name.to_owned(), vacant, goal))
        .into_iter()
        .chain(triangles)
    {
        let board = Board::named(&name)?;
        let problem = Problem::new(
            &board,
            board.complement(board.position(vacant)?),
            goal.map(|goal| board.position(goal)).transpose()?,
        )?;
        assert_eq!(problem.solve(&Options::default())?.final_position().len(), 1);
        let seconds = seconds(11, || problem.solve(&Options::default()));
        println!(
            "| {name} | {vacant} to {} | {:.2} ms |",
            goal.unwrap_or("one peg"),
            seconds * 1e3
        );
    }
    Ok(())
}

fn french_problems() -> Outcome<()> {
    println!(
        "| Problem | Reachable | Winning | Solutions | Counted in | Fewest moves | Proved in |\n{}|",
        "| --- ".repeat(7)
    );
    for (vacant, goal) in ONE_VACANCY {
        let problem = format!("--vacant {vacant} --goal {goal} --json");
        let (counts, counting) = json(&format!("count {problem}"))?;
        let (shortest, proving) = json(&format!("{problem} --minimize moves"))?;
        assert_eq!(shortest["optimal"], true);
        let solutions = counts["solutions"].as_str().ok_or("no count")?;
        println!(
            "| {vacant} to {goal} | {} | {} | {solutions} | {counting} | {} | {proving} |",
            counts["reachable"], counts["winning"], shortest["moves"]
        );
    }
    Ok(())
}

/// What one run prints, and what it cost.
fn json(arguments: &str) -> Outcome<(Value, String)> {
    let cost = command(1, arguments);
    Ok((
        serde_json::from_str(&cost.output)?,
        format!("{:.1} s, {:.1} GiB", cost.seconds, cost.mebibytes / 1024.0),
    ))
}
