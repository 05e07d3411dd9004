//! A route or the graph, as text or JSON.

use std::io::Write;
use std::time::Duration;

use pegplan_base::{Error, Outcome, Stop};
use pegplan_hanoi::graph::Graph;
use pegplan_hanoi::solve::RouteAnswer;
use pegplan_hanoi::{Position, Route, writing};

use crate::cli::shared::exit::{Exit, Failure, stop_advice};
use crate::cli::shared::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session, remark};
use crate::cli::shared::stream;

/// A route up to this length is printed to its end, however slow the reader. A longer one is
/// subject to the default timeout, lest it fill a disk.
const LONGEST_UNTIMED_ROUTE: u64 = 1 << 32;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    Length,
    Moves,
    Positions,
}

pub(super) fn print(
    found: &RouteAnswer,
    detail: Detail,
    session: &mut Session,
) -> Result<(), Failure> {
    match &found.outcome {
        _ if session.json => print_json(found, detail != Detail::Length, session)?,
        Outcome::Unknown { stop, .. } => writeln!(session.out, "Gave up: {}.", stop_advice(*stop))?,
        Outcome::Solved(route) if detail == Detail::Length => {
            writeln!(session.out, "{}", route.length())?;
            if !route.is_optimal() {
                remark("This is the length of one route; it is not proved shortest.");
            }
        }
        Outcome::Solved(route) => print_text(route, detail, found.elapsed, session)?,
        Outcome::Impossible(never) => match *never {},
    }
    Ok(())
}

/// The search took `spent` of the timeout.
fn print_text(
    route: &Route,
    detail: Detail,
    spent: Duration,
    session: &mut Session,
) -> Result<(), Failure> {
    // Standard output holds only the moves, so that they can be piped and counted.
    remark(writing::summary(route));
    let is_short = route.length().to_u64().is_some_and(|length| length <= LONGEST_UNTIMED_ROUTE);
    let default_timeout = if is_short { NO_TIMEOUT } else { PLAN_TIMEOUT };
    let cut = stream::timed(session, default_timeout, spent, |budget, session| match detail {
        Detail::Positions => writing::write_positions(route, budget, &mut session.out),
        _ => writing::write_moves(route, budget, &mut session.out),
    });
    fail_if_cut("route", cut?)
}

fn print_json(found: &RouteAnswer, whole: bool, session: &mut Session) -> Result<(), Failure> {
    if whole && let Some(Err(error)) = found.outcome.plan().map(Route::text_size) {
        return Err(Failure::bad_input(format!(
            "{error}. Add --distance for its length, or leave out --json to stream its moves"
        )));
    }
    stream::timed(session, NO_TIMEOUT, found.elapsed, |budget, session| {
        fail_if_cut("route", writing::write_json(found, whole, budget, &mut session.out)?)
    })
}

pub(super) fn print_graph(
    start: &Position,
    weights: bool,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let cut = stream::timed(session, NO_TIMEOUT, Duration::ZERO, |budget, session| {
        let graph = match Graph::new(start, weights, budget) {
            Err(Error::Stopped(stop)) => Err(stop),
            other => Ok(other?),
        };
        writing::write_graph(graph, session.json, budget, &mut session.out).map_err(Failure::from)
    });
    fail_if_cut("graph", cut?).map(|()| Exit::Answered)
}

fn fail_if_cut(what: &str, cut: Option<Stop>) -> Result<(), Failure> {
    let Some(stop) = cut else { return Ok(()) };
    Err(Failure::new(stop.into(), format!("the {what} is cut short: {}", stop_advice(stop))))
}
