//! Runs `plan pddl` on every problem under a folder, on one thread and for 10 s each.
//!
//! `cargo bench --bench pddl -- [FOLDER [FLAGS FOR PLAN]]`. The default folder is `examples/pddl`.

mod support;

use std::path::{Path, PathBuf};

use serde_json::Value;

/// Every PDDL file whose name does not say that it is a domain.
fn problems(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap_or_else(|fault| panic!("{folder:?}: {fault}"));
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("it can be listed").path()).collect();
    paths.sort();
    let is_problem = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".pddl") && !name.contains("domain")
    };
    let found = paths.into_iter().flat_map(|it| if it.is_dir() { problems(&it) } else { vec![it] });
    found.filter(is_problem).collect()
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let folder = words.first().map_or("examples/pddl", String::as_str);
    let problems = problems(folder.as_ref());
    let (mut decided, mut grounding, mut whole, mut most_memory) = (0, 0.0, 0.0, 0f64);
    println!("| Problem | Status | Cost | Facts | Actions | Grounding, ms | Command, ms | MiB |");
    println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
    for path in &problems {
        let name = path.to_string_lossy();
        let mut arguments = vec!["pddl", &name, "--json"];
        arguments.extend(words.iter().skip(1).map(String::as_str));
        for default in [["--threads", "1"], ["--timeout", "10"]] {
            if !arguments.iter().any(|word| word.starts_with(default[0])) {
                arguments.extend(default);
            }
        }
        let run = support::command_of_words(1, &arguments);
        let answer: Value = serde_json::from_str(&run.output).unwrap_or_default();
        let status = answer["status"].as_str().unwrap_or("error");
        let ground_seconds = answer["ground_seconds"].as_f64().unwrap_or(0.0);
        println!(
            "| {name} | {status} | {} | {} | {} | {:.1} | {:.1} | {:.0} |",
            answer["cost"],
            answer["facts"],
            answer["actions"],
            1e3 * ground_seconds,
            1e3 * run.seconds,
            run.mebibytes
        );
        decided += usize::from(matches!(status, "solved" | "impossible"));
        grounding += ground_seconds;
        whole += run.seconds;
        most_memory = most_memory.max(run.mebibytes);
    }
    println!(
        "\n{decided} of {} decided in {whole:.2} s, of which grounding {grounding:.3} s; \
         at most {most_memory:.0} MiB",
        problems.len()
    );
}
