//! Listing solutions, weighing them and making puzzles.

use super::Outcome;
use super::support::command;

/// The arguments, and the lines that they print.
const COMMANDS: [(&str, usize); 9] = [
    ("--puzzle central --all --limit 1000", 1000),
    ("--puzzle central --all --limit 100000", 100_000),
    ("--puzzle central --all --limit 1000 --distinct", 1000),
    ("count --puzzle central --chance --json", 1),
    ("count --puzzle arrow --distinct --json", 1),
    ("generate --board english --pegs 12 --count 50 --unique", 50),
    ("generate --board english --pegs 16 --count 50 --unique", 50),
    ("generate --board english --pegs 16 --count 50", 50),
    ("generate --board english --pegs 28 --count 5", 5),
];

pub fn measure() -> Outcome<()> {
    println!("| plan | Time | Memory |\n| --- | --- | --- |");
    for (arguments, lines) in COMMANDS {
        let cost = command(3, arguments);
        assert_eq!(cost.output.lines().count(), lines, "{arguments}");
        println!("| `{arguments}` | {:.3} s | {:.0} MiB |", cost.seconds, cost.mebibytes);
    }
    Ok(())
}
