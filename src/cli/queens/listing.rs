//! `--all` and `--count`.

use std::io::Write;
use std::ops::ControlFlow;

use pegplan_base::Stop;
use pegplan_base::text::counted;
use pegplan_planning::UNCONFIRMED;
use pegplan_queens::records::PlacementCountRecord;
use pegplan_queens::render::list::{ListForm, PlacementWriter};
use pegplan_queens::{Options, Placement, Problem, Tally};

use super::drawing::ChessboardArgs;
use crate::cli::shared::exit::{Exit, Failure, stop_advice, unless_closed};
use crate::cli::shared::session::{NO_TIMEOUT, Session, StandardOutput, remark};

fn unfinished(counts: &Tally, stop: Stop) -> String {
    let so_far = counted(counts.at_least(), "placement");
    format!("Unknown: {}. Found so far: {so_far}.", stop_advice(stop))
}

fn remark_if_unconfirmed(counts: &Tally) {
    counts.is_unconfirmed().then(|| remark(UNCONFIRMED));
}

/// Prints a count. Zero answers the question like any other number.
pub(super) fn count(
    problem: &Problem,
    options: Options,
    distinct: bool,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let count = if distinct { Problem::count_distinct } else { Problem::count };
    let counts = session.search(NO_TIMEOUT, |limits| count(problem, &options.limits(limits)))?;
    if session.json {
        session.print_json(&PlacementCountRecord::of_count(problem, &counts))?;
    } else if let Some(stop) = counts.stop() {
        writeln!(session.out, "{}", unfinished(&counts, stop))?;
    } else {
        let (count, classes) = (counts.at_least(), counts.distinct());
        let classes =
            classes.map(|classes| format!(", {classes} up to symmetry")).unwrap_or_default();
        writeln!(session.out, "{count} placement{}{classes}", if count == 1 { "" } else { "s" })?;
    }
    remark_if_unconfirmed(&counts);
    Ok(counts.stop().map_or(Exit::Answered, Exit::from))
}

/// Prints the placements as they are found. As text, standard output gets nothing else.
pub(super) fn list(
    problem: &Problem,
    options: Options,
    distinct: bool,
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
    let counts = session.list(NO_TIMEOUT, |limits| {
        let for_each = if distinct { Problem::for_each_distinct } else { Problem::for_each };
        for_each(problem, &options.limits(limits), |placement: &Placement| {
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
