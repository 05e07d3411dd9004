//! `plan batch`: JSON requests in, one reply a line out.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use pegplan_question::Asker;
use pegplan_solitaire::question::SolvingMethod;

use crate::cli::shared::exit::{Exit, Failure};
use crate::cli::shared::session::{NO_TIMEOUT, Session, remark};
use crate::cli::shared::{files, interrupt};
use crate::request::batch::{Requests, refusal};
use crate::request::reply_for;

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
    method: SolvingMethod,
}

pub(crate) fn run(args: &BatchArgs, session: &mut Session) -> Result<Exit, Failure> {
    // A bad flag is one error, not one for each line.
    drop(session.asking(|asker| args.method.options(asker))?);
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

fn answer(request: &str, flags: &SolvingMethod, session: &Session) -> Result<String, Failure> {
    let (timeout, seed, defaults) = (session.timeout, session.seed, &flags.to_defaults());
    // A line's own timeout may be longer than the flag's.
    Ok(session.search_for(NO_TIMEOUT, |limits| {
        reply_for(&Asker { limits, timeout, seed, defaults, warn: &remark, on_plan: None }, request)
    })?)
}
