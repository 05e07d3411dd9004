//! Files named on the command line, where `-` is standard input or output.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use pegplan_base::storage::Format;
pub(crate) use pegplan_base::storage::{is_standard_stream, source_name};
use pegplan_base::text::shown;
use pegplan_base::{input, storage};

use super::exit::{Exit, Failure};

/// The type of an argument that names a file to write, by which `guard` finds and guards it.
#[derive(Clone)]
pub(crate) struct Output {
    path: PathBuf,
    pub(crate) format: Format,
}

impl Output {
    /// The `value_parser` for anything but a plan.
    pub(crate) fn of(format: Format) -> impl TypedValueParser<Value = Self> {
        PathBufValueParser::new().map(move |path| Self { path, format })
    }

    /// The file for one of several results, from 1.
    pub(crate) fn numbered(&self, number: usize) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(format!(".{number}"));
        name.into()
    }
}

impl From<OsString> for Output {
    fn from(path: OsString) -> Self {
        Self { path: path.into(), format: Format::Plan }
    }
}

impl Deref for Output {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Failure {
    Failure::bad_input(storage::unreadable(path, cause))
}

/// Opens a text file for streaming, as UTF-8 whatever it was saved as.
pub(crate) fn open(path: &Path) -> Result<impl BufRead + use<>, Failure> {
    storage::open(path).map(input::decoded).map_err(Failure::bad_input)
}

/// Writes a file, or to `out` if it is `-`. A reader that leaves changes no verdict.
pub(crate) fn write(
    path: &Path,
    out: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    deliver(path, out, content).map(drop)
}

/// As [`write`], and tells whether the reader stayed to the end.
pub(crate) fn deliver(
    path: &Path,
    out: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<bool, Failure> {
    if storage::is_standard_output(path) {
        return Ok(storage::unless_reader_left(out, content)?);
    }
    storage::replace(path, content).map(|()| true).map_err(|error| {
        Failure::new(Exit::Broken, format!("cannot write {}: {error}", shown(path)))
    })
}
