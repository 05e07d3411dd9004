//! `plan jumps`: lists the legal jumps.

use std::io::Write;

use clap::Args;
use itertools::Itertools;
use pegplan_solitaire::Problem;
use pegplan_solitaire::json::JumpsRecord;
use pegplan_solitaire::search::winning_jumps;

use crate::cli::shared::exit::{Exit, Failure, stop_advice};
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::session::{PLAN_TIMEOUT, Session, remark};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  plan jumps --vacant 44\n  plan jumps --puzzle pyramid --winning"
)]
pub(crate) struct JumpsArgs {
    /// List only the jumps that keep the goal, or the fewest pegs, in reach
    #[arg(long)]
    winning: bool,
    #[command(flatten)]
    position: PositionArgs,
}

pub(crate) fn run(args: &JumpsArgs, session: &mut Session) -> Result<Exit, Failure> {
    let stated = args.position.resolve()?;
    stated.note.iter().for_each(remark);
    // Standard output is kept for the jumps alone.
    if !session.json {
        remark(stated.problem.heading());
    }
    if args.winning {
        return print_winning(&stated.problem, session);
    }
    let jumps = stated.problem.board().legal_jumps(stated.problem.start());
    if session.json {
        session.print_json(&JumpsRecord::new(&jumps))?;
    } else if jumps.is_empty() {
        remark("There is no legal jump.");
    } else {
        jumps.iter().try_for_each(|jump| writeln!(session.out, "{jump}"))?;
    }
    Ok(Exit::Answered)
}

fn print_winning(problem: &Problem, session: &mut Session) -> Result<Exit, Failure> {
    let hints = session.search(PLAN_TIMEOUT, |limits| winning_jumps(problem, &limits.start()));
    match hints.stop {
        _ if session.json => session.print_json(&JumpsRecord::of_hints(&hints))?,
        None if hints.winning.is_empty() => remark("No jump wins."),
        stop => {
            hints.winning.iter().try_for_each(|jump| writeln!(session.out, "{jump}"))?;
            if let Some(stop) = stop {
                writeln!(
                    session.out,
                    "Unknown for {}: {}.",
                    hints.undecided.iter().join(" "),
                    stop_advice(stop)
                )?;
            }
        }
    }
    Ok(hints.stop.map_or(Exit::Answered, Exit::from))
}
