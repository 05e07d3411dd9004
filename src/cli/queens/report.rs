//! One placement, found or checked, for people or as JSON.

use std::io::Write;

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::drawing::{LARGEST_DRAWN, draw};
use super::sheet::SheetArgs;
use crate::Stop;
use crate::cli::exit::{Exit, Failure, stop_advice};
use crate::cli::session::{Session, remark};
use crate::queens::shuffle::expected_tries;
use crate::queens::{Answer, Engine, Fault, Outcome, Placement, Problem, Reason};
use crate::text::{grouped, seconds};

const LEGAL: &str = "Legal: no two queens attack each other.";

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub(in crate::cli) struct ReportArgs {
    /// Draw the board, if it has at most 100 rows
    #[arg(long)]
    pub(in crate::cli) show: bool,
    /// Draw in chess signs, not letters
    #[arg(long)]
    pub(in crate::cli) unicode: bool,
    #[command(flatten)]
    pub(in crate::cli) sheet: SheetArgs,
}

impl ReportArgs {
    /// Whether boards are to be drawn as text. Remarks on one that is too large.
    pub(super) fn draws(&self, problem: &Problem, session: &Session) -> bool {
        let is_asked = self.show && !session.json && !self.sheet.takes_standard_output();
        if is_asked && problem.size() > LARGEST_DRAWN {
            remark(format!("note: --show draws boards of up to {LARGEST_DRAWN} rows"));
        }
        is_asked && problem.size() <= LARGEST_DRAWN
    }
}

#[derive(Serialize)]
struct AnswerRecord<'a> {
    status: &'static str,
    n: usize,
    columns: Option<&'a [u32]>,
    tries: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected_tries: Option<f64>,
    reason: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
    engine: &'static str,
    seconds: f64,
}

/// Prints `answer` and returns its exit code.
pub(super) fn print(
    problem: &Problem,
    answer: &Answer,
    args: &ReportArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let expected = (answer.engine() == Engine::Shuffle).then(|| expected_tries(problem)).flatten();
    let (status, reason, stopped) = match *answer.outcome() {
        Outcome::Solved(_) => ("solved", None, None),
        Outcome::Impossible(reason) => ("impossible", Some(reason), None),
        Outcome::Unknown(stop) => ("unknown", None, Some(stop)),
    };
    if session.json {
        session.print_json(&AnswerRecord {
            status,
            n: problem.size(),
            columns: answer.placement().map(Placement::columns),
            tries: answer.tries(),
            expected_tries: expected,
            reason: reason.map(reason_record),
            stopped,
            engine: answer.engine().name(),
            seconds: seconds(answer.elapsed()),
        })?;
    } else if !args.sheet.takes_standard_output() {
        print_text(answer, expected, &mut session.out)?;
    }
    if let Some(placement) = answer.placement() {
        picture(problem, placement, args, session)?;
    }
    let summary = match answer.outcome() {
        Outcome::Solved(_) => LEGAL.into(),
        Outcome::Impossible(reason) => format!("Impossible. {reason}"),
        Outcome::Unknown(stop) => format!("Unknown: {stop}."),
    };
    args.sheet.write(problem, answer.placement(), &summary, session)?;
    Ok(exit_code(answer))
}

pub(super) fn exit_code(answer: &Answer) -> Exit {
    match *answer.outcome() {
        Outcome::Solved(_) => Exit::Answered,
        Outcome::Impossible(_) => Exit::ProvenNo,
        Outcome::Unknown(stop) => stop.into(),
    }
}

fn print_text(answer: &Answer, expected: Option<f64>, out: &mut impl Write) -> Result<(), Failure> {
    match answer.outcome() {
        Outcome::Solved(placement) => writeln!(out, "{placement}")?,
        Outcome::Impossible(reason) => return Ok(writeln!(out, "Impossible. {reason}")?),
        Outcome::Unknown(stop) => writeln!(out, "Unknown: {}.", stop_advice(*stop))?,
    }
    let tries = grouped(answer.tries().unwrap_or(0).into());
    match (answer.engine(), expected) {
        (Engine::Shuffle, Some(mean)) => {
            let mean = grouped(mean.round() as u128);
            writeln!(out, "Tries: {tries}; expected on average: {mean}.")?;
        }
        (Engine::Shuffle | Engine::Permutations, _) => writeln!(out, "Tries: {tries}.")?,
        _ => {}
    }
    Ok(())
}

/// Prints whether `placement` solves `problem`, and returns the exit code for that.
pub(super) fn print_check(
    problem: &Problem,
    placement: &Placement,
    args: &ReportArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let fault = problem.check(placement)?;
    let summary = fault.map_or(LEGAL.into(), |fault| format!("Illegal: {fault}."));
    if session.json {
        session.print_json(&json!({
            "legal": fault.is_none(),
            "n": problem.size(),
            "reason": fault.map(fault_record),
        }))?;
    } else if !args.sheet.takes_standard_output() {
        writeln!(session.out, "{summary}")?;
    }
    picture(problem, placement, args, session)?;
    args.sheet.write(problem, Some(placement), &summary, session)?;
    Ok(if fault.is_some() { Exit::ProvenNo } else { Exit::Answered })
}

/// Draws a single placement, found or checked, in each way that was asked for.
fn picture(
    problem: &Problem,
    placement: &Placement,
    args: &ReportArgs,
    session: &mut Session,
) -> Result<(), Failure> {
    if args.draws(problem, session) {
        draw(problem, placement, args.unicode, &mut session.out)?;
    }
    Ok(())
}

fn reason_record(reason: Reason) -> Value {
    match reason {
        Reason::Given(fault) => fault_record(fault),
        Reason::Exhausted { positions } => json!({ "kind": "exhausted", "positions": positions }),
        Reason::Unsat => json!({ "kind": "unsat" }),
    }
}

fn fault_record(fault: Fault) -> Value {
    match fault {
        Fault::Attack(one, other) => json!({ "kind": "attack", "squares": [one, other] }),
        Fault::Blocked(square) => json!({ "kind": "blocked", "squares": [square] }),
        Fault::Missing(square) => json!({ "kind": "missing", "squares": [square] }),
    }
}
