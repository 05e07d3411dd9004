//! Exit codes, and failures on their way to one.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use pegplan_base::outcome::Ending;
use pegplan_base::text::printable_lines;
use pegplan_base::{Error, Outcome, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Answered = 0,
    ProvenNo = 1,
    BadInput = 2,
    GaveUp = 3,
    /// A file could not be written, or an external solver failed or lied.
    Broken = 4,
    Interrupted = 130,
}

impl Exit {
    /// The exit code of a search that ended so.
    pub(crate) fn of(ending: Ending) -> Self {
        match ending {
            Outcome::Solved(()) => Self::Answered,
            Outcome::Impossible(()) => Self::ProvenNo,
            Outcome::Unknown { stop, .. } => stop.into(),
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

impl From<Stop> for Exit {
    fn from(stop: Stop) -> Self {
        if stop == Stop::Cancelled { Self::Interrupted } else { Self::GaveUp }
    }
}

/// Ends a command early, with a message for standard error.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) exit: Exit,
    pub(crate) message: Option<String>,
}

impl Failure {
    pub(crate) fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: Some(printable_lines(&message.to_string())) }
    }

    pub(crate) fn bad_input(message: impl Display) -> Self {
        Self::new(Exit::BadInput, message)
    }
}

/// Refuses the command line if it `is_so`.
pub(crate) fn refuse_if(is_so: bool, fault: impl Display) -> Result<(), Failure> {
    if is_so { Err(Failure::bad_input(fault)) } else { Ok(()) }
}

/// For output that the work does not depend on: a reader that has left changes no verdict.
pub(crate) fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}

/// For writes to standard output only. Errors of other files are mapped where their name is known.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { exit: Exit::Answered, message: None },
            _ => Self::new(Exit::Broken, format!("cannot write to standard output: {error}")),
        }
    }
}

/// A bare message is about the input.
impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::bad_input(message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(message) => Self::bad_input(message),
            Error::Stopped(stop) => Self::new(stop.into(), stop_advice(stop)),
            _ => Self::new(Exit::Broken, error),
        }
    }
}

/// Why a command gave up, and the flag that lets it go further.
pub(crate) fn stop_advice(stop: Stop) -> String {
    match stop {
        Stop::Time => format!("{stop}; raise --timeout, or give 0 for none"),
        Stop::Memory { .. } => format!("{stop}; raise --memory"),
        Stop::Unconfirmed => format!(
            "{stop}; give --trust-solver to take its word, unless the formula is an encoder's"
        ),
        _ => stop.to_string(),
    }
}
