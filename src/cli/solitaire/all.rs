//! `plan --all`: every solution, one a line.

use std::io::Write;

use clap::Args;
use itertools::Itertools;
use pegplan_base::text::counted;
use pegplan_base::units;
use pegplan_solitaire::json::AnswerRecord;
use pegplan_solitaire::notation::written_moves;
use pegplan_solitaire::render::prose;
use pegplan_solitaire::setup::Stated;
use pegplan_solitaire::{Answer, Status};

use crate::cli::shared::exit::{Exit, Failure, stop_advice, unless_closed};
use crate::cli::shared::session::{NO_TIMEOUT, Session, StandardOutput, remark};

#[derive(Args)]
#[command(next_help_heading = "Every solution")]
pub(super) struct AllArgs {
    /// Print every solution, one a line, as it is found
    #[arg(long)]
    pub(super) all: bool,
    /// With --all, stop after so many
    #[arg(long, value_name = "K", requires = "all", value_parser = units::positive, allow_negative_numbers = true)]
    limit: Option<usize>,
    /// With --all, print one solution for each multiset of jumps, so that reorderings count once
    #[arg(long, requires = "all")]
    distinct: bool,
}

/// Prints the solutions as they are found. As text, standard output gets nothing else.
pub(super) fn run(args: &AllArgs, stated: &Stated, session: &Session) -> Result<Exit, Failure> {
    let Stated { problem, note } = stated;
    if !session.json {
        note.iter().chain([&problem.heading()]).for_each(remark);
    }
    let (mut found, mut last) = (0, None);
    session.list(NO_TIMEOUT, |limits| -> Result<(), Failure> {
        let answers = problem.answers(args.distinct, limits.start());
        for answer in answers.take(args.limit.unwrap_or(usize::MAX)) {
            let answer: &Answer = last.insert(answer?);
            let is_solved = answer.status() == Status::Solved;
            found += u64::from(is_solved);
            let line = match session.json {
                true => serde_json::to_string(&AnswerRecord::new(answer, note.clone()))
                    .expect("the record has only text keys"),
                false if is_solved => written_moves(answer.jumps()).join(" "),
                false => continue,
            };
            // The next one may be long in coming, so none waits in a buffer.
            let written = StandardOutput.write_all((line + "\n").as_bytes());
            if is_solved { written } else { unless_closed(written) }?;
        }
        Ok(())
    })?;
    let last = last.expect("there is always a first answer");
    let (exit, verdict) = match (last.stop(), last.status()) {
        (Some(stop), _) => {
            let so_far = counted(found, "solution");
            (stop.into(), format!("Unknown: {}. Found so far: {so_far}.", stop_advice(stop)))
        }
        (None, Status::Impossible) => (Exit::ProvenNo, prose::summary(&last)),
        _ => (Exit::Answered, tally(args, found, &last)),
    };
    if !session.json {
        remark(verdict);
    }
    Ok(exit)
}

/// `16 solutions of 8 jumps.`
fn tally(args: &AllArgs, found: u64, last: &Answer) -> String {
    let solutions = counted(found, if args.distinct { "distinct solution" } else { "solution" });
    let jumps = counted(last.jumps().len() as u64, "jump");
    let left = counted(last.final_position().len() as u64, "peg");
    let fewest =
        last.problem().goal().is_none().then(|| format!(", leaving the fewest possible: {left}"));
    let is_limited = args.limit.is_some_and(|limit| limit as u64 == found);
    let more = if is_limited { " That is the --limit; there may be more." } else { "" };
    format!("{solutions} of {jumps}{}.{more}", fewest.unwrap_or_default())
}
