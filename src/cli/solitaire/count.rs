//! `plan count`: the reachable positions and the solutions.

use std::io::Write;

use clap::Args;
use pegplan_solitaire::question::{Count, CountReply};
use pegplan_solitaire::render::prose;

use crate::cli::shared::exit::{Exit, Failure, stop_advice};
use crate::cli::shared::session::{Session, remark};

#[derive(Args)]
#[command(after_help = "Mirror images count separately.

Examples:
  plan count --vacant 46                    Every position that a French game can reach
  plan count --board english --goal 44      Also the winning positions and the solutions
  plan count --board triangle5 --solutions  The games that end on one peg, wherever it is
  plan count --puzzle plus --distinct --chance
                                            Also the solutions that are no reorderings, and the odds")]
pub(crate) struct CountArgs {
    #[command(flatten)]
    question: Count,
}

pub(crate) fn run(args: &CountArgs, session: &mut Session) -> Result<Exit, Failure> {
    let reply @ CountReply { stated, tally } = &session.ask(&args.question)?;
    stated.note.iter().for_each(remark);
    if session.json {
        session.print_reply(reply)?;
    } else {
        writeln!(session.out, "{}", stated.problem.heading())?;
        prose::write_counts(tally, &mut session.out)?;
        if let Some(stop) = tally.stop {
            let part = if tally.counted.is_some() { "\nThe rest is unknown" } else { "Unknown" };
            writeln!(session.out, "{part}: {}.", stop_advice(stop))?;
        }
    }
    let stop = tally.stop.or_else(|| tally.counted.as_ref()?.interruption());
    Ok(stop.map_or(Exit::Answered, Exit::from))
}
