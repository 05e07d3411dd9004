//! `plan verify`: rechecks saved answers.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use pegplan_base::verify::Checked;
use pegplan_base::{Stop, storage};

use crate::cli::shared::exit::{Exit, Failure, stop_advice, unless_closed};
use crate::cli::shared::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session};
use crate::domains;

const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Args)]
#[command(
    after_help = "It reads answers of solitaire, queens, Hanoi and PDDL. Plans, placements, certificates and short proofs
are checked directly; other proofs, counts and optima by searching again. Exit 0 if all holds, 1 if an answer is false.
A batch's error lines claim nothing and are passed over.

Example:
  plan --vacant 44 --goal 44 --json > answer.json; plan verify answer.json"
)]
pub(crate) struct VerifyArgs {
    /// What `plan --json` or `plan batch` printed; - for standard input
    file: PathBuf,
}

pub(crate) fn run(args: &VerifyArgs, session: &mut Session) -> Result<Exit, Failure> {
    let text = storage::read_text(&args.file, MAX_FILE_BYTES)?;
    let in_file = |fault| format!("{}: {fault}", storage::source_name(&args.file));
    let claims = domains::saved_answers(&text).map_err(in_file)?;
    session.limit_each_search();
    let mut exit = Exit::Answered;
    for numbered @ (line, claim) in &claims {
        let timeout = if claim.is_untimed() { NO_TIMEOUT } else { PLAN_TIMEOUT };
        let checked =
            session.search(timeout, |limits| Checked::new(numbered, stop_advice, &limits));
        let checked = checked.map_err(|fault| Failure::new(Exit::Broken, fault))?;
        let printed = if session.json {
            session.print_json(&checked)
        } else if claims.len() > 1 {
            writeln!(session.out, "line {line}: {}", checked.text)
        } else {
            writeln!(session.out, "{}", checked.text)
        };
        unless_closed(printed.and_then(|()| session.out.flush()))?;
        exit = match checked.stopped {
            Some(Stop::Cancelled) => return Ok(Exit::Interrupted),
            _ if checked.valid == Some(false) => Exit::ProvenNo,
            Some(_) if exit == Exit::Answered => Exit::GaveUp,
            _ => exit,
        };
    }
    Ok(exit)
}
