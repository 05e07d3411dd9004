//! `plan count`: the reachable positions and the solutions.

use std::io::Write;

use clap::Args;
use pegplan_solitaire::json::CountRecord;
use pegplan_solitaire::render::prose;
use pegplan_solitaire::tally::{Tally, Wanted};

use crate::cli::shared::exit::{Exit, Failure, stop_advice};
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::session::{NO_TIMEOUT, Session, remark};

#[derive(Args)]
#[command(after_help = "Mirror images count separately.

Examples:
  plan count --vacant 46                    Every position that a French game can reach
  plan count --board english --goal 44      Also the winning positions and the solutions
  plan count --board triangle5 --solutions  The games that end on one peg, wherever it is
  plan count --puzzle plus --distinct --chance
                                            Also the solutions that are no reorderings, and the odds")]
pub(crate) struct CountArgs {
    /// With no goal, also count the lines to the fewest pegs
    #[arg(long)]
    solutions: bool,
    /// Also count the multisets of jumps that solve it, so that reorderings count once
    #[arg(long)]
    distinct: bool,
    /// Also give the probability that jumps drawn evenly from the legal ones solve it
    #[arg(long)]
    chance: bool,
    #[command(flatten)]
    position: PositionArgs,
}

pub(crate) fn run(args: &CountArgs, session: &mut Session) -> Result<Exit, Failure> {
    let stated = args.position.resolve()?;
    stated.note.iter().for_each(remark);
    let problem = &stated.problem;
    let wanted = Wanted { solutions: args.solutions, distinct: args.distinct, chance: args.chance };
    let tally = session.search(NO_TIMEOUT, |limits| Tally::of(problem, wanted, &limits.start()));
    if session.json {
        session.print_json(&CountRecord::new(problem, &tally))?;
    } else {
        writeln!(session.out, "{}", problem.heading())?;
        prose::write_counts(&tally, &mut session.out)?;
        if let Some(stop) = tally.stop {
            let part = if tally.counted.is_some() { "\nThe rest is unknown" } else { "Unknown" };
            writeln!(session.out, "{part}: {}.", stop_advice(stop))?;
        }
    }
    let stop = tally.stop.or_else(|| tally.counted?.interruption());
    Ok(stop.map_or(Exit::Answered, Exit::from))
}
