//! A route as text, which is streamed, or as JSON.

use std::io::Write;
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::watch::{Late, Status, Watch, cut_short};
use crate::Stop;
use crate::cli::exit::{Exit, Failure, stop_advice};
use crate::cli::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session, remark};
use crate::cli::stream;
use crate::hanoi::json::ProblemRecord;
use crate::hanoi::solve::Problem;
use crate::hanoi::{Hanoi, Route};
use crate::limits::Budget;
use crate::text::seconds;

/// A route up to this length is printed to its end, however slow the reader. A longer one is
/// subject to the default timeout, lest it fill a disk.
const LONGEST_UNTIMED_ROUTE: u64 = 1 << 32;

/// Moves are written, and the clock is read, so many at a time.
const BATCH: usize = 1 << 14;

/// The end of a search.
pub(super) struct Found {
    pub(super) problem: Problem,
    pub(super) route: Result<Route, Stop>,
    pub(super) engine: &'static str,
    pub(super) elapsed: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Length,
    Moves,
    Positions,
}

pub(super) fn print(found: &Found, detail: Detail, session: &mut Session) -> Result<Exit, Failure> {
    match &found.route {
        _ if session.json => {
            stream::timed(session, NO_TIMEOUT, found.elapsed, |budget, session| {
                print_json(found, detail, budget, session)
            })?
        }
        Err(stop) => writeln!(session.out, "Gave up: {}.", stop_advice(*stop))?,
        Ok(route) if detail == Detail::Length => {
            writeln!(session.out, "{}", route.length())?;
            if !route.is_optimal() {
                remark("This is the length of one route; it is not proved shortest.");
            }
        }
        Ok(route) => print_text(route, detail, found.elapsed, session)?,
    }
    Ok(found.route.as_ref().map_or_else(|&stop| stop.into(), |_| Exit::Answered))
}

/// The search took `spent` of the timeout.
fn print_text(
    route: &Route,
    detail: Detail,
    spent: Duration,
    session: &mut Session,
) -> Result<(), Failure> {
    let length = route.length().to_u64();
    // Standard output holds only the moves, so that they can be piped and counted.
    remark(format_args!(
        "{} move{}, {}.",
        route.length().abridged(),
        if length == Some(1) { "" } else { "s" },
        if route.is_optimal() { "the fewest possible" } else { "not proved to be the fewest" }
    ));
    let is_short = length.is_some_and(|length| length <= LONGEST_UNTIMED_ROUTE);
    let default_timeout = if is_short { NO_TIMEOUT } else { PLAN_TIMEOUT };
    stream::timed(session, default_timeout, spent, |budget, session| match detail {
        Detail::Positions => stream_positions(route, budget, &mut session.out),
        _ => stream_moves(route, budget, &mut session.out),
    })
}

fn stream_moves(route: &Route, budget: &Budget, out: &mut impl Write) -> Result<(), Failure> {
    let (mut moves, mut lines) = (route.moves().peekable(), Vec::with_capacity(BATCH));
    loop {
        lines.clear();
        let batch = moves.by_ref().take(BATCH);
        lines.extend(batch.map(|step| [b'0' + step.from, b',', b'0' + step.to, b'\n']));
        out.write_all(lines.as_flattened())?;
        if moves.peek().is_none() {
            return Ok(());
        }
        budget.check().map_err(|stop| cut_short("route", stop))?;
    }
}

fn stream_positions(route: &Route, budget: &Budget, out: &mut impl Write) -> Result<(), Failure> {
    let mut game = Hanoi::at(route.path().next().expect("a path has a start"));
    writeln!(out, "     {}  {game}", game.position())?;
    for step in route.moves() {
        budget.check().map_err(|stop| cut_short("route", stop))?;
        game.play(step);
        writeln!(out, "{step}  {}  {game}", game.position())?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Record<'a, Path, Moves> {
    #[serde(flatten)]
    problem: ProblemRecord<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Path>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Moves>,
    length: Option<String>,
    optimal: Late<'a, bool>,
    engine: &'static str,
    seconds: f64,
    #[serde(flatten)]
    status: Late<'a, Status>,
}

/// A list whose items are made as they are written.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

fn print_json(
    found: &Found,
    detail: Detail,
    budget: &Budget,
    session: &mut Session,
) -> Result<(), Failure> {
    let (route, whole) = (found.route.as_ref().ok(), detail != Detail::Length);
    if let Some(Err(error)) = route.filter(|_| whole).map(Route::check_size) {
        return Err(Failure::bad_input(format!(
            "{error}. Add --distance for its length, or leave out --json to stream its moves"
        )));
    }
    let watch = Watch::new(budget, found.problem.start.disks());
    let path =
        || watch.cut(route.into_iter().flat_map(Route::path)).map(|at| at.as_str().to_owned());
    let moves =
        || watch.cut(route.into_iter().flat_map(Route::moves)).map(|step| [step.from, step.to]);
    session.print_json(&Record {
        problem: ProblemRecord::new(&found.problem),
        path: whole.then_some(Streamed(path)),
        moves: whole.then_some(Streamed(moves)),
        length: route.map(|route| route.length().to_string()),
        optimal: Late(&|| route.is_some_and(Route::is_optimal) && watch.stop().is_none()),
        engine: found.engine,
        seconds: seconds(found.elapsed),
        status: Late(&|| Status::after(found.route.as_ref().err().copied().or(watch.stop()))),
    })?;
    watch.finish("route")
}
