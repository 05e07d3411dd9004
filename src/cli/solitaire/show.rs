//! `plan show`: prints the start.

use std::io::Write;

use clap::Args;

use super::drawings::bare;
use super::position::PositionArgs;
use crate::cli::exit::{Exit, Failure};
use crate::cli::session::{Session, remark};
use crate::render::text;
use crate::solitaire::drawing::Glyphs;
use crate::solitaire::json::ProblemRecord;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  plan show --vacant 44 > start.txt\n  plan show --board triangle5 --numbers\n  plan show --puzzle cross --unicode"
)]
pub(in crate::cli) struct ShowArgs {
    /// Draw circles, not letters
    #[arg(long)]
    unicode: bool,
    /// Print the hole numbers beside the board
    #[arg(long)]
    numbers: bool,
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
        let (board, start, glyphs) = (problem.board(), problem.start(), Glyphs::new(args.unicode));
        let picture = if args.numbers {
            text::numbered(board, start, None, glyphs)
        } else {
            bare(board, start, glyphs)
        };
        write!(session.out, "{picture}")?;
    }
    Ok(Exit::Answered)
}
