//! `plan apply`: plays jumps, or takes them back.

use std::io::Write;

use clap::Args;
use pegplan_solitaire::notation::pegs_on;
use pegplan_solitaire::question::{Apply, ApplyReply};
use pegplan_solitaire::render::Story;

use crate::cli::shared::drawings::DrawingArgs;
use crate::cli::shared::exit::{Exit, Failure, stop_advice};
use crate::cli::shared::session::{Session, remark};

#[derive(Args)]
#[command(after_help = "Examples:
  plan apply --jumps '35-33 45-43-23' --goal 23
  plan apply --vacant 44 --jumps 'd2-d4 b3-d3' --show
  plan apply --board triangle5 --jumps '1. 4 to 1, 2. (6,5,4)'
  plan apply --puzzle cross --jumps '45-25 43-45 55-35 25-45 45-47' --review
  plan apply --start 23 --jumps '[[35,33],[45,43],[43,23]]' --reverse")]
pub(crate) struct ApplyArgs {
    #[command(flatten)]
    question: Apply,
    #[command(flatten)]
    drawings: DrawingArgs,
}

pub(crate) fn run(args: &ApplyArgs, session: &mut Session) -> Result<Exit, Failure> {
    let is_drawing_only = args.drawings.takes_standard_output(session)?;
    let reply @ ApplyReply { stated, applied } = &session.ask(&args.question)?;
    stated.note.iter().for_each(remark);
    let (problem, board, reverse) =
        (&stated.problem, stated.problem.board(), args.question.reverse);
    let unknown = |stop| format!("Whether a jump was a mistake is unknown: {}.", stop_advice(stop));
    let verdict = applied.verdict().map(str::to_owned).or(applied.stopped.map(unknown));
    let mut findings = applied.fault.iter().chain(&verdict);
    if is_drawing_only {
        findings.for_each(remark);
    } else if session.json {
        session.print_reply(reply)?;
    } else {
        writeln!(session.out, "{}", problem.heading())?;
        if let Some(jumps) = &applied.jumps {
            let boards = args.drawings.boards(problem, jumps);
            writeln!(session.out, "{boards}\nThis leaves {}.", pegs_on(board, applied.end))?;
        }
        findings.try_for_each(|finding| writeln!(session.out, "{finding}"))?;
    }
    if let Some(mut jumps) = applied.jumps.clone() {
        // Jumps that were taken back are drawn as they had been played.
        if reverse {
            jumps.reverse();
        }
        let played = problem.starting_at(if reverse { applied.end } else { problem.start() });
        let mut story = Story::played(&played, &jumps);
        story.summary.extend(verdict.map(|verdict| format!(" {verdict}")));
        args.drawings.draw(story, session)?;
    }
    let exit = if applied.fault.is_some() { Exit::ProvenNo } else { Exit::Answered };
    Ok(applied.stopped.map_or(exit, Exit::from))
}
