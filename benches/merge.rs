//! Merging and summarising a study of 100,000 runs: 1,000 instances, 10 lines and 10 seeds.

mod support;

use std::fs::File;
use std::io::{self, BufWriter, Write};

use itertools::iproduct;
use serde_json::{Value, json};
use support::command;

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    std::env::set_current_dir(folder.path())?;
    // One real output of a printed command, with the figures of its horizons, stands for each.
    let run = "compare --puzzle pyramid --encodings parallel --solvers batsat --timeout 2 --json";
    let mut printed: Value = serde_json::from_str(&command(1, run).output)?;
    let problem = printed["runs"][0]["problem"].as_str().expect("it is text").to_owned();
    let mut outputs = BufWriter::new(File::create("runs.jsonl")?);
    let mut random = fastrand::Rng::with_seed(1);
    for (seed, instance, line) in iproduct!(0..10, 0..1000, 0..10) {
        let (row, seconds) = (&mut printed["runs"][0], f64::from(random.u32(..2_400_000)) / 1e6);
        row["instance"] = json!(format!("instance-{instance}"));
        row["problem"] = json!(problem.replace('}', &format!(r#","copy":{instance}}}"#)));
        row["tag"] = json!(format!("tag-{}", instance % 20));
        row["encoding"] = json!(format!("recipe-{line}"));
        (row["seed"], row["repeat"]) = (json!(seed), json!(seed + 1));
        row["seconds"] = json!(seconds.min(2.0));
        (row["status"], row["cause"]) = match seconds < 2.0 {
            true => (json!("solved"), json!(null)),
            false => (json!("unknown"), json!("time")),
        };
        writeln!(outputs, "{printed}")?;
    }
    outputs.flush()?;
    command(1, "compare --merge runs.jsonl --csv runs.csv --format text");

    println!("| `plan compare --merge` | File | Seconds | Memory |");
    println!("| --- | --- | --- | --- |");
    for (file, flags) in [
        ("runs.csv", "--by tag,solvability --format latex --plot cactus.svg --scatter scatter.svg"),
        ("runs.jsonl", "--by tag,solvability --format latex"),
        ("runs.csv", "--by tag"),
    ] {
        let cost = command(3, &format!("compare --merge {file} {flags}"));
        assert_eq!(cost.output.matches("/10000 ").count(), 10, "every line has all its runs");
        let size = std::fs::metadata(file)?.len() >> 20;
        println!(
            "| `{file} {flags}` | {size} MiB | {:.2} | {:.0} MiB |",
            cost.seconds, cost.mebibytes
        );
    }
    Ok(())
}
