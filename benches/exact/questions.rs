//! Listing solutions, choosing among them, extra rules, tables, and making puzzles.

use super::Outcome;
use super::support::command;

/// The arguments, and the lines that they print.
const COMMANDS: [(&str, usize); 27] = [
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
    ("generate --board hexagon6 --pegs 20 --count 5", 5),
    ("generate --board french --pegs 30 --count 5", 5),
    ("generate --board hexagon6 --pegs 90 --count 5 --no-rating", 5),
    ("generate --board english --pegs 20 --count 50 --no-rating --symmetric", 50),
    ("--puzzle central --finalist 46 --json", 1),
    ("--puzzle central --finalist 46 --minimize moves --json", 1),
    ("--puzzle central --free 14,74,41,47 --json", 1),
    ("--board english --sweep 9 --json", 1),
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
