//! `plan count`: the reachable positions and the solutions.

use std::io::{self, Write};

use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use super::position::PositionArgs;
use crate::cli::exit::{Exit, Failure, stop_advice};
use crate::cli::session::{NO_TIMEOUT, Session, remark};
use crate::solitaire::Counts;
use crate::solitaire::json::ProblemRecord;
use crate::solitaire::position::Label;
use crate::text::{grouped, seconds};

#[derive(Args)]
#[command(after_help = "Mirror images count separately.

Examples:
  plan count --vacant 46                    Every position that a French game can reach
  plan count --board english --goal 44      Also the winning positions and the solutions
  plan count --board triangle5 --solutions  The games that end on one peg, wherever it is")]
pub(in crate::cli) struct CountArgs {
    /// With no goal, also count the lines to the fewest pegs
    #[arg(long)]
    solutions: bool,
    #[command(flatten)]
    position: PositionArgs,
}

#[derive(Serialize)]
struct Counted<'a> {
    status: &'static str,
    #[serde(flatten)]
    problem: ProblemRecord,
    reachable: u64,
    by_pegs: &'a [u64],
    finishes: Vec<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    winning: Option<u64>,
    /// In decimal, as it may be too large for other programs' JSON numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<String>,
    seconds: f64,
}

#[derive(Serialize)]
struct Stopped {
    status: &'static str,
    #[serde(flatten)]
    problem: ProblemRecord,
    stopped: crate::Stop,
}

pub(in crate::cli) fn run(args: &CountArgs, session: &mut Session) -> Result<Exit, Failure> {
    let stated = args.position.resolve()?;
    stated.note.iter().for_each(remark);
    let problem = &stated.problem;
    let (counts, elapsed) = session.search(NO_TIMEOUT, |limits| {
        let budget = limits.start();
        (problem.count_with(args.solutions || problem.goal().is_some(), &budget), budget.elapsed())
    });
    match &counts {
        Ok(counts) if session.json => session.print_json(&Counted {
            status: "solved",
            problem: ProblemRecord::new(problem),
            reachable: counts.reachable(),
            by_pegs: counts.by_pegs(),
            finishes: counts.finishes().iter().copied().map(Label).collect(),
            winning: counts.winning(),
            solutions: counts.solutions().map(|solutions| solutions.to_string()),
            seconds: seconds(elapsed),
        })?,
        Ok(counts) => print_text(counts, &mut session.out)?,
        Err(stop) if session.json => session.print_json(&Stopped {
            status: "unknown",
            problem: ProblemRecord::new(problem),
            stopped: *stop,
        })?,
        Err(stop) => writeln!(session.out, "Unknown: {}.", stop_advice(*stop))?,
    }
    Ok(counts.map_or_else(Exit::from, |_| Exit::Answered))
}

fn print_text(counts: &Counts, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "Reachable positions: {}", grouped(counts.reachable().into()))?;
    if let (Some(winning), Some(solutions)) = (counts.winning(), counts.solutions()) {
        writeln!(
            out,
            "Winning positions: {}\nSolutions: {}",
            grouped(winning.into()),
            grouped(solutions)
        )?;
    }
    match counts.finishes() {
        [] => writeln!(out, "No game ends on one peg.")?,
        holes => writeln!(out, "One peg can end on: {}", holes.iter().join(" "))?,
    }
    writeln!(out, "\nPegs  {:>13}", "Positions")?;
    for (pegs, &positions) in
        counts.by_pegs().iter().enumerate().rev().filter(|&(_, &positions)| positions > 0)
    {
        writeln!(out, "{pegs:>4}  {:>13}", grouped(positions.into()))?;
    }
    Ok(())
}
