//! `plan count`: the reachable positions and the solutions.

use std::io::Write;

use clap::Args;

use crate::cli::shared::exit::{Exit, Failure, stop_advice};
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::session::{NO_TIMEOUT, Session, remark};
use crate::render::prose;
use crate::solitaire::json::CountRecord;

#[derive(Args)]
#[command(after_help = "Mirror images count separately.

Examples:
  plan count --vacant 46                    Every position that a French game can reach
  plan count --board english --goal 44      Also the winning positions and the solutions
  plan count --board triangle5 --solutions  The games that end on one peg, wherever it is")]
pub(crate) struct CountArgs {
    /// With no goal, also count the lines to the fewest pegs
    #[arg(long)]
    solutions: bool,
    #[command(flatten)]
    position: PositionArgs,
}

pub(crate) fn run(args: &CountArgs, session: &mut Session) -> Result<Exit, Failure> {
    let stated = args.position.resolve()?;
    stated.note.iter().for_each(remark);
    let problem = &stated.problem;
    let (counts, elapsed) = session.search(NO_TIMEOUT, |limits| {
        let budget = limits.start();
        (problem.count_with(args.solutions || problem.goal().is_some(), &budget), budget.elapsed())
    });
    if session.json {
        session.print_json(&CountRecord::new(problem, &counts, elapsed))?;
    } else {
        writeln!(session.out, "{}", problem.heading())?;
        match &counts {
            Ok(counts) => prose::write_counts(counts, &mut session.out)?,
            Err(stop) => writeln!(session.out, "Unknown: {}.", stop_advice(*stop))?,
        }
    }
    Ok(counts.map_or_else(Exit::from, |counted| {
        counted.interruption().map_or(Exit::Answered, Exit::from)
    }))
}
