//! `plan batch`: JSON Lines in, one answer a line out.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::method::{MethodArgs, Minimize};
use super::position::find_board;
use crate::cli::exit::{Exit, Failure};
use crate::cli::session::Session;
use crate::cli::{files, interrupt, units};
use crate::input::Lines;
use crate::solitaire::Engine;
use crate::solitaire::json::{AnswerRecord, ProblemKeys};
use crate::text::quoted;

const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Args)]
#[command(
    after_help = r#"Keys: id (echoed), board, start, vacant, puzzle, goal, minimize, engine, encoding, timeout.
The flags below are the defaults for lines that leave a key out. A bad line gets an error line and the run
goes on; the exit code is then 2.

Example:
  echo '{"id":1,"vacant":[37],"goal":[57]}' | plan batch"#
)]
pub(in crate::cli) struct BatchArgs {
    /// One JSON object a line
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    method: MethodArgs,
}

/// The problem's keys are repeated here because serde cannot refuse unknown keys beside flattened ones.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    #[serde(rename = "id")]
    _id: Option<serde::de::IgnoredAny>,
    board: Option<String>,
    shape: Option<Vec<String>>,
    start: Option<Value>,
    vacant: Option<Value>,
    puzzle: Option<String>,
    goal: Option<Value>,
    minimize: Option<String>,
    engine: Option<String>,
    encoding: Option<String>,
    timeout: Option<Value>,
}

/// Read apart from the rest, so that a bad line's `id` is echoed too, and as it was written.
#[derive(Deserialize)]
struct Identity {
    id: Option<Box<RawValue>>,
}

#[derive(Serialize)]
struct Reply<T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Box<RawValue>>,
    #[serde(flatten)]
    body: T,
}

#[derive(Serialize)]
struct Refusal {
    status: &'static str,
    line: usize,
    message: Option<String>,
}

pub(in crate::cli) fn run(args: &BatchArgs, session: &mut Session) -> Result<Exit, Failure> {
    // A bad flag is one error, not one for each line.
    drop(args.method.options()?);
    let mut exit = Exit::Answered;
    for line in Lines::new(files::open(&args.file)?, MAX_LINE_BYTES) {
        let (number, text) = line.map_err(|error| files::unreadable(&args.file, error))?;
        // Files joined end to end have byte order marks in the middle.
        let text = text.as_deref().map(|text| text.trim_start_matches('\u{feff}').trim());
        if text == Ok("") {
            continue;
        }
        let object = text.ok().filter(|text| text.starts_with('{'));
        let id = object.and_then(|text| serde_json::from_str::<Identity>(text).ok()?.id);
        match text.map_err(Failure::bad_input).and_then(|text| answer(text, &args.method, session))
        {
            Ok(body) => session.print_json(&Reply { id, body })?,
            Err(failure) => {
                exit = if exit == Exit::BadInput { exit } else { failure.exit };
                session.print_json(&Reply {
                    id,
                    body: Refusal { status: "error", line: number, message: failure.message },
                })?;
            }
        }
        match session.out.flush() {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            flushed => flushed?,
        }
        if interrupt::was_requested() {
            return Ok(Exit::Interrupted);
        }
    }
    Ok(exit)
}

fn answer(line: &str, defaults: &MethodArgs, session: &Session) -> Result<AnswerRecord, Failure> {
    if !line.starts_with('{') {
        return Err(Failure::bad_input(
            r#"the line is not a JSON object, such as {"vacant":[37],"goal":[57]}"#,
        ));
    }
    let request: Request = serde_json::from_str(line).map_err(|error| {
        Failure::bad_input(error.to_string().replace(" at line 1 column ", " at column "))
    })?;
    let Request { board, shape, start, vacant, puzzle, goal, .. } = request;
    let stated =
        ProblemKeys { board, shape, start, vacant, puzzle, goal }.resolve_with(find_board)?;
    let mut method = defaults.clone();
    if let Some(name) = &request.engine {
        let engine = Engine::named(name)?;
        if engine != Engine::Sat {
            (method.sat.encoding, method.sat.solver) = (None, None);
        }
        method.engine = Some(engine);
    } else if request.encoding.is_some() {
        method.engine = Some(Engine::Sat);
    }
    if let Some(what) = &request.minimize {
        let unknown = |_| {
            Failure::bad_input(format!(
                "minimize: {} cannot be minimized; use \"moves\"",
                quoted(what)
            ))
        };
        method.minimize = Some(Minimize::from_str(what.trim(), true).map_err(unknown)?);
    }
    method.sat.encoding = request.encoding.or(method.sat.encoding);
    let options = method.options()?;
    let timeout = match &request.timeout {
        None => session.timeout_or(method.default_timeout()),
        Some(value) => {
            units::seconds(&value.as_str().map_or_else(|| value.to_string(), str::to_owned))
                .map_err(|mend| {
                    Failure::bad_input(format!(
                        "timeout: {} is not a time; {mend}",
                        quoted(&value.to_string())
                    ))
                })?
        }
    };
    let answer =
        session.search_for(timeout, |limits| stated.problem.solve(&options.limits(limits)))?;
    Ok(AnswerRecord::new(&answer, stated.note))
}
