//! A route as text, which is streamed, or as JSON.

use std::io::Write;
use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::Stop;
use crate::cli::exit::{Exit, Failure, stop_advice};
use crate::cli::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session, remark};
use crate::hanoi::json::ProblemRecord;
use crate::hanoi::solve::Problem;
use crate::hanoi::{Hanoi, Route};
use crate::limits::Budget;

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
        _ if session.json => print_json(found, detail, session)?,
        Err(stop) => writeln!(session.out, "Gave up: {}.", stop_advice(*stop))?,
        Ok(route) if detail == Detail::Length => {
            writeln!(session.out, "{}", route.length())?;
            if !route.is_optimal() {
                remark("This is the length of one route; it is not proved shortest.");
            }
        }
        Ok(route) => print_text(route, detail, session)?,
    }
    Ok(found.route.as_ref().map_or_else(|&stop| stop.into(), |_| Exit::Answered))
}

fn print_text(route: &Route, detail: Detail, session: &mut Session) -> Result<(), Failure> {
    let length = route.length().to_u64();
    // Standard output holds only the moves, so that they can be piped and counted.
    remark(format_args!(
        "{} move{}, {}.",
        route.length().abridged(),
        if length == Some(1) { "" } else { "s" },
        if route.is_optimal() { "the fewest possible" } else { "not proved to be the fewest" }
    ));
    let is_short = length.is_some_and(|length| length <= LONGEST_UNTIMED_ROUTE);
    let timeout = session.timeout_or(if is_short { NO_TIMEOUT } else { PLAN_TIMEOUT });
    let budget = session.limits(timeout).start();
    match detail {
        Detail::Positions => stream_positions(route, &budget, &mut session.out),
        _ => stream_moves(route, &budget, &mut session.out),
    }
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
        budget.check().map_err(cut_short)?;
    }
}

fn stream_positions(route: &Route, budget: &Budget, out: &mut impl Write) -> Result<(), Failure> {
    let mut game = Hanoi::at(route.path().next().expect("a path has a start"));
    writeln!(out, "     {}  {game}", game.position())?;
    for step in route.moves() {
        budget.check().map_err(cut_short)?;
        game.play(step);
        writeln!(out, "{step}  {}  {game}", game.position())?;
    }
    Ok(())
}

fn cut_short(stop: Stop) -> Failure {
    Failure::new(stop.into(), format!("the route is cut short: {}", stop_advice(stop)))
}

#[derive(Serialize)]
struct Record<'a, Path, Moves> {
    status: &'static str,
    #[serde(flatten)]
    problem: ProblemRecord<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Path>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Moves>,
    length: Option<String>,
    optimal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
    engine: &'static str,
    seconds: f64,
}

/// A list whose items are made as they are written.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

fn print_json(found: &Found, detail: Detail, session: &mut Session) -> Result<(), Failure> {
    let (route, whole) = (found.route.as_ref().ok(), detail != Detail::Length);
    if let Some(Err(error)) = route.filter(|_| whole).map(Route::check_size) {
        return Err(Failure::bad_input(format!(
            "{error}. Add --distance for its length, or leave out --json to stream its moves"
        )));
    }
    let path = || route.into_iter().flat_map(Route::path).map(|at| at.as_str().to_owned());
    let moves = || route.into_iter().flat_map(Route::moves).map(|step| [step.from, step.to]);
    Ok(session.print_json(&Record {
        status: if route.is_some() { "solved" } else { "unknown" },
        problem: ProblemRecord::new(&found.problem),
        path: whole.then_some(Streamed(path)),
        moves: whole.then_some(Streamed(moves)),
        length: route.map(|route| route.length().to_string()),
        optimal: route.is_some_and(Route::is_optimal),
        stopped: found.route.as_ref().err().copied(),
        engine: found.engine,
        seconds: found.elapsed.as_micros() as f64 / 1e6,
    })?)
}
