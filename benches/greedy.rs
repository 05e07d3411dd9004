//! The ten French one-vacancy problems, beside a plain depth-first search with a visited set.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/support/plain.rs"]
mod plain;
mod support;

use pegplan::solitaire::{Board, Options, Problem, Status};
use support::{ONE_VACANCY, command, seconds};

/// The baseline gives up after this many positions.
const BASELINE_POSITIONS: usize = 10_000_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = Board::french();
    let plain = plain::Plain::new(&board);
    let commands =
        ONE_VACANCY.map(|(vacant, goal)| command(51, &format!("--vacant {vacant} --goal {goal}")));
    println!(
        "| Problem | In process | Whole command | Memory | Plain search |\n| --- | --- | --- | --- | --- |"
    );
    for ((vacant, goal), whole) in ONE_VACANCY.into_iter().zip(commands) {
        let (start, end) = (board.complement(board.position(vacant)?), board.position(goal)?);
        let problem = Problem::new(&board, start, Some(end))?;
        assert_eq!(problem.solve(&Options::default())?.status(), Status::Solved);
        let greedy = seconds(201, || problem.solve(&Options::default()));
        let (target, mut found) = (plain.pegs(end), false);
        let baseline = seconds(1, || {
            found = plain
                .visit(start, |pegs, seen| pegs == target || seen == BASELINE_POSITIONS)
                .contains(&target);
        });
        println!(
            "| {vacant} to {goal} | {:.2} ms | {:.1} ms | {:.1} MiB | {}{baseline:.1} s |",
            greedy * 1e3,
            whole.seconds * 1e3,
            whole.mebibytes,
            if found { "" } else { "gave up after " },
        );
    }
    Ok(())
}
