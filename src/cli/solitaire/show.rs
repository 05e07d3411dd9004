//! `plan show`: prints the start.

use std::io::Write;

use clap::Args;
use pegplan_base::storage::{Format, is_standard_output};
use pegplan_solitaire::drawing::Glyphs;
use pegplan_solitaire::question::Show;
use pegplan_solitaire::render;
use pegplan_solitaire::render::text;

use crate::cli::shared::drawings::bare;
use crate::cli::shared::exit::{Exit, Failure, refuse_if};
use crate::cli::shared::files::{self, Output};
use crate::cli::shared::session::{Session, remark};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  plan show --vacant 44 > start.txt\n  plan show --board triangle5 --numbers\n  plan show --puzzle cross --svg puzzle.svg"
)]
pub(crate) struct ShowArgs {
    /// Draw circles, not letters
    #[arg(long)]
    unicode: bool,
    /// Print the hole numbers beside the board
    #[arg(long)]
    numbers: bool,
    /// Draw a printable sheet with the start and the goal, and without the answer
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Svg))]
    svg: Option<Output>,
    /// The heading of the sheet [default: the puzzle and the board]
    #[arg(long, value_name = "TEXT", requires = "svg")]
    title: Option<String>,
    #[command(flatten)]
    question: Show,
}

pub(crate) fn run(args: &ShowArgs, session: &mut Session) -> Result<Exit, Failure> {
    let stated = session.ask(&args.question)?;
    let problem = &stated.problem;
    // The note and the heading go to standard error, so that the output can be saved as a picture.
    stated.note.iter().for_each(remark);
    let is_drawing_only = args.svg.as_deref().is_some_and(is_standard_output);
    let fault = "--svg and --json cannot both go to standard output; name a file";
    refuse_if(session.json && is_drawing_only, fault)?;
    if session.json {
        session.print_reply(&stated)?;
    } else if !is_drawing_only {
        remark(problem.heading());
        let (board, start, glyphs) = (problem.board(), problem.start(), Glyphs::new(args.unicode));
        let picture = if args.numbers {
            text::numbered(board, start, None, glyphs) + &board.lattice_line()
        } else {
            bare(board, start, glyphs)
        };
        write!(session.out, "{picture}")?;
    }
    if let Some(path) = &args.svg {
        let title = args.title.clone().unwrap_or_else(|| problem.title());
        let sheet = render::puzzle_sheet(&title, problem);
        files::write(path, &mut session.out, |file| file.write_all(sheet.as_bytes()))?;
    }
    Ok(Exit::Answered)
}
