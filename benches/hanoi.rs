//! Hanoi routes: streamed, measured, searched for and found by SAT, each beside a plain method.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/puzzles/hanoi/plain.rs"]
mod plain;
mod support;

use std::io::{self, BufWriter, Write};
use std::process::{Command, Stdio};

use support::{command, seconds};

const STREAMED_DISKS: u32 = 26;

/// The plain search visits every position, so it is run only where there are at most so many.
const BASELINE_POSITIONS: f64 = 2e6;

fn main() -> io::Result<()> {
    if std::env::args().any(|word| word == "--recursion") {
        return recurse(STREAMED_DISKS, [1, 3, 2], &mut BufWriter::new(io::stdout().lock()));
    }
    let four_rods = [10, 12, 14, 15].into_iter().flat_map(|disks| {
        let cut = |letters: &str| letters.repeat(4)[..disks].to_owned();
        [(cut("ABCD"), cut("DCBA"), 4, ""), (cut("ABCD"), cut("DDDD"), 4, "")]
    });
    let tower = |disks, flags| ("A".repeat(disks), "C".repeat(disks), 3, flags);
    let towers = [10, 100_000].map(|disks| tower(disks, ""));
    let by_sat = [4, 5, 6].map(|disks| tower(disks, " --engine sat"));
    let problems: Vec<_> = towers.into_iter().chain(four_rods).chain(by_sat).collect();
    let costs: Vec<_> = (problems.iter())
        .map(|(start, target, rods, flags)| {
            command(
                3,
                &format!("hanoi --distance --rods {rods} --from {start} --to {target}{flags}"),
            )
        })
        .collect();

    println!("| Route | Rods | Moves | Whole command | Memory | Plain search |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for ((start, target, rods, flags), cost) in problems.iter().zip(costs) {
        let length = cost.output.trim();
        let mut baseline = "too large".to_owned();
        if f64::from(*rods).powi(start.len() as i32) <= BASELINE_POSITIONS {
            let search = || assert_eq!(plain::distances(start, *rods)[target].to_string(), length);
            baseline = format!("{:.1} ms", seconds(3, search) * 1e3);
        }
        let (route, length) = match start.len() {
            ..=20 => (format!("{start} to {target}{flags}"), length.to_owned()),
            disks => (format!("a tower of {disks}"), format!("{} digits", length.len())),
        };
        let (time, memory) = (cost.seconds * 1e3, cost.mebibytes);
        println!("| {route} | {rods} | {length} | {time:.1} ms | {memory:.0} MiB | {baseline} |");
    }

    let disks = STREAMED_DISKS.to_string();
    let plan = rate(Command::new(env!("CARGO_BIN_EXE_plan")).args(["hanoi", &disks]));
    let recursion = rate(Command::new(std::env::current_exe()?).arg("--recursion"));
    println!("\n| {disks} disks into a pipe | Million moves a second |\n| --- | --- |");
    println!("| plan hanoi | {plan:.0} |\n| Buffered textbook recursion | {recursion:.0} |");
    Ok(())
}

fn recurse(disks: u32, [from, to, via]: [u8; 3], out: &mut impl Write) -> io::Result<()> {
    if disks > 0 {
        recurse(disks - 1, [from, via, to], out)?;
        writeln!(out, "{from},{to}")?;
        recurse(disks - 1, [via, to, from], out)?;
    }
    Ok(())
}

/// Millions of moves a second that `command` writes into a pipe.
fn rate(command: &mut Command) -> f64 {
    let moves = (1u64 << STREAMED_DISKS) - 1;
    let time = seconds(3, || {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut pipe = io::BufReader::with_capacity(1 << 16, child.stdout.take().unwrap());
        assert_eq!(io::copy(&mut pipe, &mut io::sink()).unwrap(), 4 * moves);
        child.wait().unwrap()
    });
    moves as f64 / time / 1e6
}
