//! Boards a second, beside swapping and scanning, and the command's memory as its input grows.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/puzzles/jewels/plain.rs"]
mod plain;
mod support;

use std::hint::black_box;

use itertools::Itertools;
use pegplan::jewels::Board;
use support::{seconds, stream};

const DISTINCT_BOARDS: usize = 10_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let random = &mut fastrand::Rng::with_seed(1);
    let grids = (0..DISTINCT_BOARDS).map(|_| plain::random_grid(7, random)).collect_vec();
    let clean = grids.iter().map(plain::text).join("");
    let spaced = grids.iter().map(|grid| plain::text(grid).chars().join(" ") + "\n").join("");

    println!("| Way | Boards | Boards a second | Memory |\n| --- | --- | --- | --- |");
    for (layout, text, copies) in
        [("", &clean, 10), ("", &clean, 500), (", spaced letters", &spaced, 100)]
    {
        let (cost, boards) = (stream(5, "jewels", text, copies)?, copies * DISTINCT_BOARDS);
        let (rate, memory) = (boards as f64 / cost.seconds, cost.mebibytes);
        println!("| Whole command{layout} | {boards} | {rate:.0} | {memory:.1} MiB |");
    }

    let boards: Vec<Board> = grids.iter().map(|grid| plain::text(grid).parse()).try_collect()?;
    let bitboards =
        seconds(51, || boards.iter().filter_map(|board| black_box(board.best_tip())).count());
    let baseline = seconds(3, || grids.iter().map(|grid| plain::ranked(grid).len()).sum::<usize>());
    for (way, seconds) in [("`best_tip` alone", bitboards), ("Swap and scan alone", baseline)] {
        println!("| {way} | {DISTINCT_BOARDS} | {:.0} | |", DISTINCT_BOARDS as f64 / seconds);
    }
    Ok(())
}
