//! Arguments in, text or JSON out. This is the only code that prints or exits.

mod args;
mod exit;
mod files;
mod hanoi;
mod interrupt;
mod jewels;
mod logging;
mod progress;
mod queens;
mod sat;
mod session;
mod solitaire;
mod stream;
mod units;
mod welcome;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;

use args::{Cli, Command};
use exit::{Exit, Failure};
use session::Session;

pub(crate) fn run() -> ExitCode {
    let cli = match args::parse(std::env::args_os().collect()) {
        Ok(cli) => cli,
        Err(message) => {
            // With the stream closed there is nobody left to tell.
            let _ = message.print();
            return if message.use_stderr() { Exit::BadInput } else { Exit::Answered }.into();
        }
    };
    logging::start(cli.global.verbose);
    let mut session = Session::new(&cli.global);
    let result = dispatch(cli, &mut session);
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

fn dispatch(cli: Cli, session: &mut Session) -> Result<Exit, Failure> {
    match cli.command {
        None => solitaire::solve::run(&cli.solve, session),
        Some(Command::Show(args)) => solitaire::show::run(&args, session),
        Some(Command::Jumps(args)) => solitaire::jumps::run(&args, session),
        Some(Command::Apply(args)) => solitaire::apply::run(&args, session),
        Some(Command::Count(args)) => solitaire::count::run(&args, session),
        Some(Command::Verify(args)) => solitaire::verify::run(&args, session),
        Some(Command::Batch(args)) => solitaire::batch::run(&args, session),
        Some(Command::Decode(args)) => sat::decode::run(&args, session),

        Some(Command::Compare(args)) => sat::compare::run(&args, session),
        Some(Command::Encodings(args)) => sat::encodings::run(&args, session),
        Some(Command::Queens(args)) => queens::run(&args, session),
        Some(Command::Hanoi(args)) => hanoi::run(&args, session),
        Some(Command::Play(args)) => solitaire::play::run(&args, session),
        Some(Command::Boards(args)) => solitaire::listings::boards(&args, session),
        Some(Command::Puzzles(args)) => solitaire::listings::puzzles(&args, session),
        Some(Command::Jewels(args)) => jewels::run(&args, session),
        Some(Command::Welcome(args)) => welcome::run(&args, session),
        Some(Command::Completions { shell }) => {
            // The generator panics on a closed pipe, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "plan", &mut script);
            session.out.write_all(&script)?;
            Ok(Exit::Answered)
        }
    }
}
