//! `plan jumps`: lists the legal jumps.

use std::io::Write;

use clap::Args;
use itertools::Itertools;
use pegplan_solitaire::question::{Jumps, JumpsReply};

use crate::cli::shared::exit::{Exit, Failure, stop_advice};
use crate::cli::shared::session::{Session, remark};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  plan jumps --vacant 44\n  plan jumps --puzzle pyramid --winning"
)]
pub(crate) struct JumpsArgs {
    #[command(flatten)]
    question: Jumps,
}

pub(crate) fn run(args: &JumpsArgs, session: &mut Session) -> Result<Exit, Failure> {
    let reply @ JumpsReply { stated, hints } = &session.ask(&args.question)?;
    let (problem, stop) = (&stated.problem, hints.as_ref().and_then(|hints| hints.stop));
    stated.note.iter().for_each(remark);
    if session.json {
        session.print_reply(reply)?;
    } else {
        // Standard output is kept for the jumps alone.
        remark(problem.heading());
        let (jumps, none) = match hints {
            Some(hints) => (hints.winning.clone(), "No jump wins."),
            None => (problem.board().legal_jumps(problem.start()), "There is no legal jump."),
        };
        jumps.iter().try_for_each(|jump| writeln!(session.out, "{jump}"))?;
        if let Some((hints, stop)) = hints.as_ref().zip(stop) {
            let undecided = hints.undecided.iter().join(" ");
            writeln!(session.out, "Unknown for {undecided}: {}.", stop_advice(stop))?;
        } else if jumps.is_empty() {
            remark(none);
        }
    }
    Ok(stop.map_or(Exit::Answered, Exit::from))
}
