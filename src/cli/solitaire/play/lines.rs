//! The game as a dialogue: one command a line.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pegplan_base::input::{Lines, decoded};
use pegplan_solitaire::drawing::Glyphs;
use pegplan_solitaire::play::{Command, Play};

use crate::cli::shared::exit::{Exit, Failure};
use crate::cli::shared::session::{Session, remark};
use crate::cli::shared::{files, interrupt};

const MAX_LINE_BYTES: usize = 1 << 12;
/// How often a wait for a line, and one for the adviser, look up.
const INPUT_POLL: Duration = Duration::from_millis(50);
const ADVICE_POLL: Duration = Duration::from_millis(1);

/// Plays until `quit` or the end of the input. A refused line is reported and the game goes on,
/// but the exit code tells a script of it.
pub(super) fn run(play: &mut Play, unicode: bool, session: &mut Session) -> Result<Exit, Failure> {
    // A read cannot be interrupted, so it has a thread of its own.
    let (sender, lines) = mpsc::sync_channel(0);
    thread::spawn(move || {
        Lines::new(decoded(io::stdin()), MAX_LINE_BYTES).try_for_each(|line| sender.send(line))
    });
    let glyphs = Glyphs::new(unicode);
    say(&play.greeting(glyphs), session)?;
    let mut exit = Exit::Answered;
    while !interrupt::was_requested() {
        let (number, text) = match lines.recv_timeout(INPUT_POLL) {
            Ok(line) => line.map_err(|error| files::unreadable(Path::new("-"), error))?,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return Ok(exit),
        };
        if text.as_ref().is_ok_and(|text| text.trim().is_empty() || text.trim().starts_with('#')) {
            continue;
        }
        let command = text
            .map_err(Failure::bad_input)
            .and_then(|text| Ok(Command::parse(&text, play.game.board())?));
        if matches!(command, Ok(Command::Quit)) {
            return Ok(exit);
        }
        match command.and_then(|command| respond(&command, play, glyphs)) {
            Ok(response) => say(&response, session)?,
            Err(Failure { exit: refusal, message }) => {
                message.iter().for_each(|message| remark(format!("line {number}: {message}")));
                exit = if exit == Exit::BadInput { exit } else { refusal };
            }
        }
    }
    Ok(Exit::Interrupted)
}

/// With `--json`, standard output is kept for the one object.
fn say(text: &str, session: &mut Session) -> io::Result<()> {
    if session.json {
        remark(text);
        return Ok(());
    }
    writeln!(session.out, "{text}").and_then(|()| session.out.flush())
}

fn respond(command: &Command, play: &mut Play, glyphs: Glyphs) -> Result<String, Failure> {
    while !interrupt::was_requested() {
        match play.respond(command, glyphs) {
            Some(response) => return response.map_err(|why| Failure::new(Exit::ProvenNo, why)),
            None => thread::sleep(ADVICE_POLL),
        }
    }
    Err(Failure { exit: Exit::Interrupted, message: None })
}
