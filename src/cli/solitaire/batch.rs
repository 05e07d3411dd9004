//! `plan batch`: JSON requests in, one reply a line out.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use pegplan_planning::EngineChoice;

use super::method::{MethodArgs, Minimize};
use crate::cli::shared::exit::{Exit, Failure};
use crate::cli::shared::session::{NO_TIMEOUT, Session, remark};
use crate::cli::shared::{files, interrupt};
use crate::request::batch::{Requests, refusal};
use crate::request::{Caller, Method};

#[derive(Args)]
#[command(
    after_help = r#"Keys: id (echoed); ask (solve, jumps, count, apply, generate or show); domain (solitaire, queens, hanoi or
pddl); and the names of that command's flags, such as board, start, goal, engine and timeout.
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
        writeln!(session.out, "{}", result.unwrap_or_else(|message| refusal(&request, message)))?;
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

fn answer(request: &str, flags: &MethodArgs, session: &Session) -> Result<String, Failure> {
    let method = Method {
        engine: flags.engine.map(EngineChoice::name),
        minimize: (flags.minimize == Some(Minimize::Moves)).then_some("moves"),
        encoding: flags.sat.encoding.clone(),
        solver: flags.sat.solver.clone(),
    };
    let (timeout, seed) = (session.timeout, session.seed);
    let reply = session.search_for(NO_TIMEOUT, |limits| {
        Caller { limits, timeout, method, seed, warn: &remark }.reply_to(request)
    });
    Ok(reply?)
}
