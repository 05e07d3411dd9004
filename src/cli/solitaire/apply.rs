//! `plan apply`: plays jumps, or takes them back.

use std::io::Write;
use std::path::Path;

use clap::Args;
use serde::Serialize;

use super::drawings::DrawingArgs;
use super::position::PositionArgs;
use super::report::pegs_on;
use crate::cli::exit::{Exit, Failure};
use crate::cli::files;
use crate::cli::session::{Session, remark};
use crate::solitaire::json::labels;
use crate::solitaire::position::Label;
use crate::solitaire::{Board, Jump};

const MAX_JUMPS_BYTES: u64 = 1 << 16;

#[derive(Args)]
#[command(after_help = "Examples:
  plan apply --jumps '35-33 45-43-23' --goal 23
  plan apply --vacant 44 --jumps 'd2-d4 b3-d3' --show
  plan apply --start 23 --jumps '[[35,33],[45,43],[43,23]]' --reverse")]
pub(in crate::cli) struct ApplyArgs {
    /// 45-65 43-45, d2-d4-f4, 46*44 or [[45,65],[43,45]]; - reads them from standard input
    #[arg(long, value_name = "TEXT", num_args = 1.., required = true)]
    jumps: Vec<String>,
    /// Take the jumps back, last first: the start is then the position after them
    #[arg(long)]
    reverse: bool,
    #[command(flatten)]
    drawings: DrawingArgs,
    #[command(flatten)]
    position: PositionArgs,
}

#[derive(Serialize)]
struct Applied {
    status: &'static str,
    r#final: Vec<Label>,
    pegs: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

pub(in crate::cli) fn run(args: &ApplyArgs, session: &mut Session) -> Result<Exit, Failure> {
    if args.jumps == ["-"] && args.position.standard_input_uses() > 0 {
        return Err(Failure::bad_input(
            "the jumps and a picture cannot both come from standard input",
        ));
    }
    let setup = args.position.setup()?;
    // A puzzle's own goal lies ahead of its start, so going back cannot be meant to reach it.
    let heeds_goal = setup.goal.is_some() || !args.reverse;
    let stated = setup.resolve()?;
    stated.note.iter().for_each(remark);
    let (board, start) = (stated.problem.board(), stated.problem.start());
    let text = if args.jumps == ["-"] {
        files::read_text(Path::new("-"), MAX_JUMPS_BYTES)?
    } else {
        args.jumps.join(" ")
    };
    let pairs = board.parse_jumps(&text).map_err(|error| error.within("--jumps"))?;
    let steps = if args.reverse { Board::trace_back } else { Board::trace }(board, start, &pairs);
    let end = steps.iter().flatten().last().map_or(start, |&(_, end)| end);
    let (status, fault) = match (&steps, stated.problem.goal()) {
        (Err(illegal), _) => ("illegal", Some(format!("Nothing was played, because {illegal}."))),
        (_, Some(goal)) if heeds_goal && goal != end => (
            "missed",
            Some(format!(
                "The jumps are legal, but they miss the goal of {}.",
                pegs_on(board, goal)
            )),
        ),
        _ => ("applied", None),
    };
    let exit = if fault.is_some() { Exit::ProvenNo } else { Exit::Answered };
    let mut jumps: Vec<Jump> = steps.iter().flatten().map(|&(jump, _)| jump).collect();
    if args.drawings.takes_standard_output(session)? {
        fault.iter().for_each(remark);
    } else if session.json {
        session.print_json(&Applied {
            status,
            r#final: labels(board, end),
            pegs: end.len(),
            message: fault,
        })?;
    } else {
        if steps.is_ok() {
            args.drawings.print_played(board, start, &jumps, &mut session.out)?;
            writeln!(session.out, "\nThis leaves {}.", pegs_on(board, end))?;
        }
        fault.iter().try_for_each(|fault| writeln!(session.out, "{fault}"))?;
    }
    if steps.is_ok() {
        // Jumps that were taken back are drawn as they had been played.
        if args.reverse {
            jumps.reverse();
        }
        let played = stated.problem.starting_at(if args.reverse { end } else { start });
        args.drawings.draw_played(&played, &jumps, session)?;
    }
    Ok(exit)
}
