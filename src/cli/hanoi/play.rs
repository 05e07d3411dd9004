//! The game at a prompt: lines in, replies out.

use std::io::Write;
use std::path::Path;

use pegplan_base::input::Lines;
use pegplan_hanoi::Position;
use pegplan_hanoi::dialogue::{Dialogue, Response};

use crate::cli::shared::exit::{Exit, Failure, refuse_if, stop_advice};
use crate::cli::shared::files;
use crate::cli::shared::session::{PLAN_TIMEOUT, Session, remark};

/// Room for the longest position.
const LONGEST_LINE: usize = 1 << 20;

pub(super) fn run(start: Position, session: &mut Session) -> Result<Exit, Failure> {
    refuse_if(session.json, "--play is a dialogue and has no JSON; leave out --json")?;
    session.limit_each_search();
    let input = Path::new("-");
    let mut lines = Lines::new(files::open(input)?, LONGEST_LINE);
    let mut dialogue = Dialogue::new(start, session.limits(session.timeout_or(PLAN_TIMEOUT)));
    let out = &mut session.out;
    writeln!(out, "{}\n", dialogue.greeting())?;
    loop {
        write!(out, "{}", dialogue.prompt())?;
        out.flush()?;
        let Some(line) = lines.next() else {
            writeln!(out)?;
            return Ok(Exit::Answered);
        };
        let (_, text) = line.map_err(|error| files::unreadable(input, error))?;
        // A line that is no text counts as an empty one, which is refused.
        match dialogue.respond(&text.unwrap_or_default()) {
            Response::Say(text) => writeln!(out, "{text}")?,
            Response::Refuse { line, why } => {
                // The reason is a remark, so that scripts still get one line for each of theirs.
                writeln!(out, "{line}")?;
                out.flush()?;
                remark(why);
            }
            Response::GiveUp(stop) => writeln!(out, "Gave up ... {}", stop_advice(stop))?,
            Response::AskAgain => {}
            Response::End => return Ok(Exit::Answered),
        }
    }
}
