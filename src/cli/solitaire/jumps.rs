//! `plan jumps`: lists the legal jumps.

use std::io::Write;

use clap::Args;
use serde_json::json;

use super::position::PositionArgs;
use crate::cli::exit::{Exit, Failure};
use crate::cli::session::{Session, remark};
use crate::solitaire::json::pairs;

#[derive(Args)]
#[command(after_help = "Example:\n  plan jumps --vacant 44")]
pub(in crate::cli) struct JumpsArgs {
    #[command(flatten)]
    position: PositionArgs,
}

pub(in crate::cli) fn run(args: &JumpsArgs, session: &mut Session) -> Result<Exit, Failure> {
    let stated = args.position.resolve()?;
    stated.note.iter().for_each(remark);
    let jumps = stated.problem.board().legal_jumps(stated.problem.start());
    if session.json {
        session.print_json(&json!({ "jumps": pairs(&jumps) }))?;
    } else if jumps.is_empty() {
        remark("There is no legal jump.");
    } else {
        jumps.iter().try_for_each(|jump| writeln!(session.out, "{jump}"))?;
    }
    Ok(Exit::Answered)
}
