//! Files named on the command line, where `-` is standard input or output.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::exit::{Exit, Failure};
use crate::input;
pub(super) use crate::storage::is_standard_stream;
use crate::storage::{self, Format};
use crate::text::shown;

/// The type of an argument that names a file to write, by which `args::parse` finds and guards it.
#[derive(Clone)]
pub(super) struct Output {
    path: PathBuf,
    pub(super) format: Format,
}

impl Output {
    /// The `value_parser` for anything but plain text.
    pub(super) fn of(format: Format) -> impl TypedValueParser<Value = Self> {
        PathBufValueParser::new().map(move |path| Self { path, format })
    }
}

impl From<OsString> for Output {
    fn from(path: OsString) -> Self {
        Self { path: path.into(), format: Format::Text }
    }
}

impl Deref for Output {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

/// A file that is read, as messages call it.
pub(super) fn source_name(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { shown(path) }
}

pub(super) fn unreadable(path: &Path, cause: impl Display) -> Failure {
    Failure::bad_input(format!("cannot read {}: {cause}", source_name(path)))
}

fn open_raw(path: &Path) -> Result<Box<dyn Read>, Failure> {
    if is_standard_stream(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|error| unreadable(path, error))?))
}

/// Opens a text file for streaming, as UTF-8 whatever it was saved as.
pub(super) fn open(path: &Path) -> Result<impl BufRead + use<>, Failure> {
    open_raw(path).map(input::decoded)
}

/// Reads a whole text file of at most `limit` bytes.
pub(super) fn read_text(path: &Path, limit: u64) -> Result<String, Failure> {
    input::read_text(open_raw(path)?, limit).map_err(|error| unreadable(path, error))
}

/// Writes a file, or to `out` if it is `-`. A reader that leaves changes no verdict.
pub(super) fn write(
    path: &Path,
    out: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    deliver(path, out, content).map(drop)
}

/// As [`write`], and tells whether the reader stayed to the end.
pub(super) fn deliver(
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
