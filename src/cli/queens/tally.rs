//! `--all` and `--count`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::drawing::draw;
use super::report::ReportArgs;
use crate::Stop;
use crate::cli::exit::{Exit, Failure, stop_advice, unless_closed};
use crate::cli::session::{NO_TIMEOUT, Session, StandardOutput, remark};
use crate::queens::{Options, Placement, Problem, Tally};
use crate::text::{counted, seconds};

/// Placements that come at least this far apart are passed on at once.
const SLOW: Duration = Duration::from_millis(2);

#[derive(Serialize)]
struct TallyRecord {
    status: &'static str,
    n: usize,
    count: Option<u64>,
    distinct: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
    engine: &'static str,
    seconds: f64,
}

impl TallyRecord {
    fn new(problem: &Problem, tally: &Tally, exit: Exit) -> Self {
        Self {
            status: match exit {
                Exit::Answered => "solved",
                Exit::ProvenNo => "impossible",
                _ => "unknown",
            },
            n: problem.size(),
            count: tally.count(),
            distinct: tally.distinct(),
            at_least: tally.stop().map(|_| tally.at_least()),
            stopped: tally.stop(),
            engine: tally.engine().name(),
            seconds: seconds(tally.elapsed()),
        }
    }
}

fn unfinished(tally: &Tally, stop: Stop) -> String {
    let so_far = counted(tally.at_least(), "placement");
    format!("Unknown: {}. Found so far: {so_far}.", stop_advice(stop))
}

/// Prints a count. Zero answers the question like any other number.
pub(super) fn print_count(
    problem: &Problem,
    tally: &Tally,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let exit = tally.stop().map_or(Exit::Answered, Exit::from);
    if session.json {
        session.print_json(&TallyRecord::new(problem, tally, exit))?;
    } else if let Some(stop) = tally.stop() {
        writeln!(session.out, "{}", unfinished(tally, stop))?;
    } else {
        let (count, classes) = (tally.at_least(), tally.distinct());
        let classes =
            classes.map(|classes| format!(", {classes} up to symmetry")).unwrap_or_default();
        writeln!(session.out, "{count} placement{}{classes}", if count == 1 { "" } else { "s" })?;
    }
    Ok(exit)
}

/// Prints the placements as they are found. As text, standard output gets nothing else.
pub(super) fn list(
    problem: &Problem,
    options: Options,
    args: &ReportArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let (json, draws) = (session.json, args.draws(problem, session));
    let mut out = BufWriter::with_capacity(1 << 16, StandardOutput);
    let (mut opening, mut last) = (Some(r#"{"placements":["#), Instant::now());
    let mut print = |placement: &Placement| -> io::Result<()> {
        if json {
            out.write_all(opening.take().unwrap_or(",").as_bytes())?;
            serde_json::to_writer(&mut out, placement.columns())?;
        } else {
            writeln!(out, "{placement}")?;
        }
        if draws {
            draw(problem, placement, args.unicode, &mut out).and_then(|()| writeln!(out))?;
        }
        let before = std::mem::replace(&mut last, Instant::now());
        if last - before >= SLOW { out.flush() } else { Ok(()) }
    };
    let mut printed = Ok(());
    let tally = session.search(NO_TIMEOUT, |mut limits| {
        if io::stdout().is_terminal() {
            // A progress bar would be drawn across the list.
            limits = limits.report_to(Arc::new(|_, _, _| ()));
        }
        problem.for_each(&options.limits(limits), |placement| {
            printed = print(placement);
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    })?;
    printed?;

    let finished = if tally.at_least() == 0 { Exit::ProvenNo } else { Exit::Answered };
    let exit = tally.stop().map_or(finished, Exit::from);
    if json {
        // The list is never held in memory, so the other keys can only follow it.
        let keys = serde_json::to_string(&TallyRecord::new(problem, &tally, exit));
        let keys = keys.expect("a record is plain data");
        unless_closed(writeln!(out, "{}],{}", opening.unwrap_or_default(), &keys[1..]))?;
    }
    unless_closed(out.flush())?;
    match tally.stop() {
        _ if json => {}
        Some(stop) => remark(unfinished(&tally, stop)),
        None if exit == Exit::ProvenNo => remark("Impossible. There is no placement."),
        None => {}
    }
    Ok(exit)
}
