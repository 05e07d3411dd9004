//! An answer, for people or as JSON.

use std::io::Write;

use clap::Args;

use super::drawings::DrawingArgs;
use crate::cli::exit::{Exit, Failure, stop_advice};
use crate::cli::session::Session;
use crate::render::prose;
use crate::solitaire::json::AnswerRecord;
use crate::solitaire::{Answer, Status};

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub(in crate::cli) struct ReportArgs {
    #[command(flatten)]
    pub(in crate::cli) drawings: DrawingArgs,
}

/// Prints `answer`, after a `note` on the defaults taken, and returns its exit code.
pub(in crate::cli) fn print(
    answer: &Answer,
    note: Option<String>,
    args: &ReportArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let is_drawing_only = args.drawings.takes_standard_output(session)?;
    if session.json {
        session.print_json(&AnswerRecord::new(answer, note))?;
    } else if !is_drawing_only {
        note.iter().try_for_each(|note| writeln!(session.out, "{note}"))?;
        prose::write_answer(answer, stop_advice, &mut session.out)?;
        args.drawings.print_boards(answer, &mut session.out)?;
    }
    args.drawings.draw_summed_up(answer, prose::summary(answer), session)?;
    Ok(exit_code(answer))
}

pub(super) fn exit_code(answer: &Answer) -> Exit {
    match answer.stop() {
        Some(stop) => stop.into(),
        None if answer.status() == Status::Impossible => Exit::ProvenNo,
        None => Exit::Answered,
    }
}
