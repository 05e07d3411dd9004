//! Arguments in, text or JSON out. This is the only code that prints or exits.
//!
//! `commands` lists the commands, each of which imports `shared` and no other command.

mod commands;
mod compare;
mod decode;
mod encodings;
mod hanoi;
mod help;
mod jewels;
mod pddl;
mod queens;
mod shared;
mod solitaire;
mod verify;
mod welcome;

use std::io::{self, Write};
use std::process::ExitCode;

use shared::exit::{self, Exit, Failure};
use shared::session::Session;
use shared::{interrupt, logging};

pub(crate) fn run() -> ExitCode {
    let cli = match commands::parse(std::env::args_os().collect()) {
        Ok(cli) => cli,
        Err(message) => {
            // With the stream closed there is nobody left to tell.
            let _ = message.print();
            return if message.use_stderr() { Exit::BadInput } else { Exit::Answered }.into();
        }
    };
    logging::start(cli.global.verbose);
    let mut session = Session::new(&cli.global, interrupt::cut_short);
    let result = cli.run(&mut session);
    // What was printed before a failure still stands.
    let flushed = exit::unless_closed(session.out.flush());
    let exit = match result.and_then(|exit| Ok(flushed.map(|()| exit)?)) {
        Ok(exit) => exit,
        Err(Failure { exit, message }) => {
            if let Some(message) = message {
                let _ = writeln!(io::stderr(), "error: {message}");
            }
            exit
        }
    };
    interrupt::finish(exit)
}
