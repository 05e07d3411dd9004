//! Decisions, counts and fewest moves that need pruning, by this build and by another.

use std::process::Command;

use serde_json::Value;

use crate::support::{median, run_once};
use crate::{Outcome, flags};

const DECISIONS: [(&str, &str); 7] = [
    ("one-vacancy", ""),
    ("dense", ""),
    ("deep-no", ""),
    ("deep-no", "--engine sat --timeout 5"),
    ("yes", ""),
    ("hard-yes", ""),
    ("fewest", ""),
];

const GAMES: [&str; 7] = [
    "--board english --vacant 44 --goal 44",
    "--board diamond41 --vacant 48 --goal 68",
    "--board diamond41 --vacant 48 --goal 35",
    "--board diamond41 --vacant 57 --goal 53",
    "--board diamond41 --vacant 57 --goal 26",
    "--board french --vacant 37 --goal 57",
    "--board french --vacant 45 --goal 46",
];

pub fn measure() -> Outcome<()> {
    let mut builds = vec![("this", env!("CARGO_BIN_EXE_plan").to_owned())];
    builds.extend(std::env::var("PLAN_BASELINE").map(|path| ("baseline", path)));
    let files = [
        include_str!("../../tests/data/large-boards.jsonl"),
        include_str!("../../tests/data/solitaire.jsonl"),
    ];
    let cases = files.into_iter().flat_map(str::lines).map(serde_json::from_str);
    let cases = cases.collect::<Result<Vec<Value>, _>>()?;
    println!("| Problems | Build | Decided | Median | Worst | Memory | In 50 MiB |");
    println!("{}|", "| --- ".repeat(7));
    for (tag, options) in DECISIONS {
        for (name, program) in &builds {
            let tagged = cases.iter().filter(|case| case["tag"] == tag);
            println!("| {tag} {options} | {name} | {} |", decide(program, tagged, options)?);
        }
    }
    println!("\n| plan | Build | Result | Time | Memory |\n{}|", "| --- ".repeat(5));
    let games = GAMES.map(|game| [format!("count {game}"), format!("{game} --minimize moves")]);
    let central = "--board wiegleb --vacant 55 --goal 55 --minimize moves".to_owned();
    for arguments in games.into_iter().flatten().chain([central]) {
        for (name, program) in &builds {
            let (answer, seconds, mebibytes) = ask(program, &format!("{arguments} --timeout 60"))?;
            let result = ["status", "solutions", "moves", "lower_bound"]
                .into_iter()
                .filter_map(|key| Some(format!("{key} {}", answer.get(key)?)));
            let result = result.collect::<Vec<_>>().join(", ");
            println!("| `{arguments}` | {name} | {result} | {seconds:.2} s | {mebibytes:.0} MiB |");
        }
    }
    Ok(())
}

/// The cells of one row of the table of decisions.
fn decide<'a>(
    program: &str,
    cases: impl Iterator<Item = &'a Value>,
    options: &str,
) -> Outcome<String> {
    let options = if options.is_empty() { "--timeout 20" } else { options };
    let (mut times, mut memories, mut decided) = (Vec::new(), Vec::new(), 0);
    for case in cases {
        let (answer, seconds, mebibytes) = ask(program, &format!("{} {options}", flags(case)))?;
        if answer["status"] != "unknown" {
            assert_eq!(answer["status"], case["expect"]["status"], "{case}");
            decided += 1;
        }
        times.push(seconds);
        memories.push(mebibytes);
    }
    let most = |values: &[f64]| values.iter().copied().fold(0.0, f64::max);
    Ok(format!(
        "{decided} of {} | {:.2} ms | {:.3} s | {:.0} MiB | {}",
        times.len(),
        median(times.clone()) * 1e3,
        most(&times),
        most(&memories),
        memories.iter().filter(|&&mebibytes| mebibytes <= 50.0).count()
    ))
}

/// The answer, its seconds and the mebibytes that it took.
fn ask(program: &str, arguments: &str) -> Outcome<(Value, f64, f64)> {
    let cost = run_once(Command::new(program).args(arguments.split(' ')).arg("--json"));
    let answer: Value = serde_json::from_str(&cost.output)?;
    let seconds = answer["seconds"].as_f64().unwrap_or(cost.seconds);
    Ok((answer, seconds, cost.mebibytes))
}
