//! Listing solutions, choosing among them, tables, and making puzzles.

use super::Outcome;
use super::support::command;

/// The arguments, and the lines that they print.
const COMMANDS: [(&str, usize); 19] = [
    ("--puzzle central --all --limit 1000", 1000),
    ("--puzzle central --all --limit 100000", 100_000),
    ("--puzzle central --all --limit 1000 --distinct", 1000),
    ("count --puzzle central --chance --json", 1),
    ("count --puzzle arrow --distinct --json", 1),
    ("--board english --maximize pegs --json", 1),
    ("--vacant 44 --maximize pegs --json", 1),
    ("--board wiegleb --maximize pegs --json", 1),
    ("--puzzle central --maximize sweep --json", 1),
    ("--vacant 37 --goal 57 --maximize sweep --json", 1),
    ("table --board english --json", 1),
    ("table --board french --json", 1),
    ("table --board diamond41 --json", 1),
    ("table --board wiegleb --json", 1),
    ("table --board english --minimize moves --json", 1),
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
        assert!(!cost.output.contains("unknown"), "{arguments}");
        println!("| `{arguments}` | {:.3} s | {:.0} MiB |", cost.seconds, cost.mebibytes);
    }
    Ok(())
}
