//! Reads a file that a user has named, where `-` is standard input.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::is_standard_stream;
use crate::input;
use crate::text::shown;

/// A file that is read, as messages call it.
pub fn source_name(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { shown(path) }
}

pub fn unreadable(path: &Path, cause: impl Display) -> String {
    format!("cannot read {}: {cause}", source_name(path))
}

pub fn open(path: &Path) -> Result<Box<dyn Read>, String> {
    if is_standard_stream(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|error| unreadable(path, error))?))
}

/// Reads a whole text file of at most `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String, String> {
    input::read_text(open(path)?, limit).map_err(|error| unreadable(path, error))
}
