//! `plan batch`: JSON requests in, one answer a line out.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::method::{MethodArgs, Minimize};
use crate::cli::shared::exit::{Exit, Failure};
use crate::cli::shared::session::{Session, remark};
use crate::cli::shared::{files, interrupt, units};
use crate::planning::EngineChoice;
use crate::solitaire::Engine;
use crate::solitaire::json::{AnswerRecord, BatchReply, Request, Requests};
use crate::solitaire::setup_files::find_board;
use crate::text::quoted;

#[derive(Args)]
#[command(
    after_help = r#"Keys: id (echoed), board, start, vacant, puzzle, goal, minimize, engine, encoding, timeout.
expect, tag and rating are ignored. The flags below are the defaults for lines that leave a key out.
A bad line gets an error line and the run goes on; the exit code is then 2.

Example:
  echo '{"id":1,"vacant":[37],"goal":[57]}' | plan batch"#
)]
pub(crate) struct BatchArgs {
    /// One JSON object a line, or an array of them
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    method: MethodArgs,
}

pub(crate) fn run(args: &BatchArgs, session: &mut Session) -> Result<Exit, Failure> {
    // A bad flag is one error, not one for each line.
    drop(args.method.options(false)?);
    session.limit_each_search();
    let mut exit = Exit::Answered;
    let unreadable = |error| files::unreadable(&args.file, error);
    for request in Requests::new(files::open(&args.file)?).map_err(unreadable)? {
        let request = request.map_err(unreadable)?;
        let text = request.1.as_ref().map_err(Failure::bad_input);
        let result = text.and_then(|text| answer(text, &args.method, session)).map_err(|failure| {
            exit = if exit == Exit::BadInput { exit } else { failure.exit };
            failure.message
        });
        session.print_json(&BatchReply::new(&request, result))?;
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
    let request = Request::parse(line)?;
    let stated = request.problem().resolve_with(|name| find_board(name, remark))?;
    let mut method = defaults.clone();
    if let Some(name) = &request.engine {
        let engine = Engine::named(name).map_err(Failure::bad_input)?;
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
    let options = method.options(false)?;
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
