//! The default recipe on varisat, beside the same steps without pagodas and the textbook encoding.
//! Then what `--encoder` costs, which needs `cadical`.

mod support;

use support::{ONE_VACANCY, command, median};

/// Each baseline gives up after this long.
const BASELINE_SECONDS: u32 = 2;

fn main() {
    let french = ONE_VACANCY.map(|(vacant, goal)| ("french", vacant, goal));
    let mut times = Vec::new();
    println!("| Problem | `chained` | Memory | `chained+pagoda=false` | `sequential` |");
    println!("| --- | --- | --- | --- | --- |");
    for (board, vacant, goal) in french.into_iter().chain([("english", "44", "44")]) {
        let problem = format!("--board {board} --vacant {vacant} --goal {goal}");
        let default = command(3, &format!("{problem} --engine sat"));
        assert!(default.output.starts_with("Solved"), "{}", default.output);
        let [unpruned, textbook] = ["chained+pagoda=false", "sequential"].map(|encoding| {
            let cost = command(
                1,
                &format!("{problem} --encoding {encoding} --timeout {BASELINE_SECONDS}"),
            );
            if cost.output.starts_with("Solved") {
                format!("{:.2} s", cost.seconds)
            } else {
                format!("over {BASELINE_SECONDS} s")
            }
        });
        println!(
            "| {board} {vacant} to {goal} | {:.3} s | {:.0} MiB | {unpruned} | {textbook} |",
            default.seconds, default.mebibytes
        );
        times.push(default.seconds);
    }
    times.truncate(ONE_VACANCY.len());
    println!("\nThe median of the French problems is {:.3} s.", median(times));
    encoder_overhead();
}

fn encoder_overhead() {
    println!("\n| Problem | `--solver cadical` | With `--encoder cat` |\n| --- | --- | --- |");
    let mut totals = [0.0; 2];
    for (vacant, goal) in ONE_VACANCY {
        let [alone, through] = ["", " --encoder cat"].map(|flag| {
            let cost =
                command(3, &format!("--vacant {vacant} --goal {goal} --solver cadical{flag}"));
            assert!(cost.output.contains("Solved"), "{}", cost.output);
            cost.seconds
        });
        println!("| french {vacant} to {goal} | {alone:.3} s | {through:.3} s |");
        totals = [totals[0] + alone, totals[1] + through];
    }
    println!("| all ten | {:.3} s | {:.3} s |", totals[0], totals[1]);
}
