//! `--all` and `--count`.

use std::io::Write;
use std::ops::ControlFlow;

use pegplan_base::Stop;
use pegplan_base::text::counted;
use pegplan_planning::UNCONFIRMED;
use pegplan_queens::question::{Listing, SolveReply};
use pegplan_queens::render::list::{ListForm, PlacementWriter};
use pegplan_queens::{Problem, Tally};

use super::drawing::ChessboardArgs;
use crate::cli::shared::exit::{Exit, Failure, stop_advice, unless_closed};
use crate::cli::shared::session::{Session, StandardOutput, remark};

fn unfinished(counts: &Tally, stop: Stop) -> String {
    let so_far = counted(counts.at_least(), "placement");
    format!("Unknown: {}. Found so far: {so_far}.", stop_advice(stop))
}

fn remark_if_unconfirmed(counts: &Tally) {
    counts.is_unconfirmed().then(|| remark(UNCONFIRMED));
}

/// Prints a count. Zero answers the question like any other number.
pub(super) fn count(
    reply: &SolveReply,
    counts: &Tally,
    session: &mut Session,
) -> Result<Exit, Failure> {
    if session.json {
        session.print_reply(reply)?;
    } else if let Some(stop) = counts.stop() {
        writeln!(session.out, "{}", unfinished(counts, stop))?;
    } else {
        let (count, classes) = (counts.at_least(), counts.distinct());
        let classes =
            classes.map(|classes| format!(", {classes} up to symmetry")).unwrap_or_default();
        writeln!(session.out, "{count} placement{}{classes}", if count == 1 { "" } else { "s" })?;
    }
    remark_if_unconfirmed(counts);
    Ok(counts.stop().map_or(Exit::Answered, Exit::from))
}

/// Prints the placements as they are found. As text, standard output gets nothing else.
pub(super) fn list(
    problem: &Problem,
    listing: &Listing,
    args: &ChessboardArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let form = match session.json {
        true => ListForm::Json,
        false if args.shows(problem, session) => ListForm::Boards { unicode: args.unicode },
        false => ListForm::Lines,
    };
    let mut list = PlacementWriter::new(problem, form, StandardOutput);
    let mut printed = Ok(());
    let counts = session.listing(|asker| {
        listing.for_each(problem, asker, &mut |placement| {
            printed = list.write(placement);
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    })?;
    printed?;

    let finished = if counts.at_least() == 0 { Exit::ProvenNo } else { Exit::Answered };
    let exit = counts.stop().map_or(finished, Exit::from);
    unless_closed(list.close(&counts))?;
    match counts.stop() {
        _ if session.json => {}
        Some(stop) => remark(unfinished(&counts, stop)),
        None if exit == Exit::ProvenNo => remark("Impossible. There is no placement."),
        None => {}
    }
    remark_if_unconfirmed(&counts);
    Ok(exit)
}
