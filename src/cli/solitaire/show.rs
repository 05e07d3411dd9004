//! `plan show`: prints the start.

use std::io::Write;

use clap::Args;

use super::position::PositionArgs;
use crate::cli::exit::{Exit, Failure};
use crate::cli::session::{Session, remark};
use crate::solitaire::drawing::Glyphs;
use crate::solitaire::json::ProblemRecord;

#[derive(Args)]
#[command(after_help = "Examples:\n  plan show --vacant 44\n  plan show --puzzle cross --unicode")]
pub(in crate::cli) struct ShowArgs {
    /// Draw circles, not letters
    #[arg(long)]
    unicode: bool,
    #[command(flatten)]
    position: PositionArgs,
}

pub(in crate::cli) fn run(args: &ShowArgs, session: &mut Session) -> Result<Exit, Failure> {
    let stated = args.position.resolve()?;
    let problem = &stated.problem;
    // The note goes to standard error, so that the output can be saved as a picture.
    stated.note.iter().for_each(remark);
    if session.json {
        session.print_json(&ProblemRecord::new(problem))?;
    } else {
        write!(
            session.out,
            "{}",
            problem.board().draw_in(problem.start(), Glyphs::new(args.unicode))
        )?;
    }
    Ok(Exit::Answered)
}
