//! `plan --all`: every solution, one a line.

use std::io::Write;

use itertools::Itertools;
use pegplan_base::text::counted;
use pegplan_question::Reply;
use pegplan_solitaire::notation::written_moves;
use pegplan_solitaire::question::{Answered, Listing};
use pegplan_solitaire::render::prose;
use pegplan_solitaire::setup::Stated;
use pegplan_solitaire::{Answer, Status};

use crate::cli::shared::exit::{Exit, Failure, stop_advice, unless_closed};
use crate::cli::shared::session::{Session, StandardOutput, remark};

/// Prints the solutions as they are found. As text, standard output gets nothing else.
pub(super) fn run(listing: &Listing, session: &Session) -> Result<Exit, Failure> {
    let Stated { problem, note } = &listing.stated;
    if !session.json {
        note.iter().chain([&problem.heading()]).for_each(remark);
    }
    let (mut found, mut last) = (0, None);
    session.listing(|asker| -> Result<(), Failure> {
        for answered in listing.answers(asker) {
            let answered @ Answered { answer, .. } = &*last.insert(answered?);
            let is_solved = answer.status() == Status::Solved;
            found += u64::from(is_solved);
            let line = match session.json {
                true => answered.to_json(asker)?,
                false if is_solved => written_moves(answer.jumps()).join(" "),
                false => continue,
            };
            // The next one may be long in coming, so none waits in a buffer.
            let written = StandardOutput.write_all((line + "\n").as_bytes());
            if is_solved { written } else { unless_closed(written) }?;
        }
        Ok(())
    })?;
    let last = last.expect("there is always a first answer").answer;
    let (exit, verdict) = match (last.stop(), last.status()) {
        (Some(stop), _) => {
            let so_far = counted(found, "solution");
            (stop.into(), format!("Unknown: {}. Found so far: {so_far}.", stop_advice(stop)))
        }
        (None, Status::Impossible) => (Exit::ProvenNo, prose::summary(&last)),
        _ => (Exit::Answered, tally(listing, found, &last)),
    };
    if !session.json {
        remark(verdict);
    }
    Ok(exit)
}

/// `16 solutions of 8 jumps.`
fn tally(listing: &Listing, found: u64, last: &Answer) -> String {
    let solutions = counted(found, if listing.distinct { "distinct solution" } else { "solution" });
    let jumps = counted(last.jumps().len() as u64, "jump");
    let left = counted(last.final_position().len() as u64, "peg");
    let fewest =
        last.problem().goal().is_none().then(|| format!(", leaving the fewest possible: {left}"));
    let is_limited = listing.limit.is_some_and(|limit| limit as u64 == found);
    let more = if is_limited { " That is the --limit; there may be more." } else { "" };
    format!("{solutions} of {jumps}{}.{more}", fewest.unwrap_or_default())
}
