//! The `--csv` file, which gains a line as each run ends and so survives any interruption.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::LARGEST_FILE;
use crate::cli::exit::{Exit, Failure};
use crate::cli::files;
use crate::experiment::{Row, results};

pub(super) struct Journal<'a> {
    path: Option<&'a Path>,
    /// `None` for standard output.
    file: Option<File>,
    rows: Vec<Row>,
}

impl<'a> Journal<'a> {
    /// Reads what the file holds, and leaves it ready for more lines.
    pub(super) fn open(path: Option<&'a Path>, out: &mut dyn Write) -> Result<Self, Failure> {
        let mut journal = Self { path, file: None, rows: Vec::new() };
        let Some(path) = path else { return Ok(journal) };
        let is_stream = files::is_standard_stream(path);
        if path.is_file() && !is_stream {
            let text = files::read_text(path, LARGEST_FILE)?;
            let rows = if results::is_csv(&text) {
                results::read(&text)
            } else {
                Err("it is not a table of runs".into())
            };
            let refuse = |fault| {
                files::unreadable(
                    path,
                    format!(
                        "{fault}; --csv adds to an earlier experiment's file or makes a new one"
                    ),
                )
            };
            journal.rows = results::latest(rows.map_err(refuse)?);
        }
        files::write(path, out, |out| results::write_csv(&journal.rows, out))?;
        if !is_stream {
            journal.file = Some(
                File::options().append(true).open(path).map_err(|error| unwritable(path, error))?,
            );
        }
        Ok(journal)
    }

    pub(super) fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub(super) fn add(&mut self, row: &Row, out: &mut dyn Write) -> Result<(), Failure> {
        let Some(path) = self.path else { return Ok(()) };
        self.rows.push(row.clone());
        match &mut self.file {
            Some(file) => results::append_csv(row, file).map_err(|error| unwritable(path, error)),
            None => Ok(results::append_csv(row, out)?),
        }
    }

    /// Drops the lines of runs that were done again.
    pub(super) fn close(self) -> Result<(), Failure> {
        let (lines, rows) = (self.rows.len(), results::latest(self.rows));
        match self.path {
            Some(path) if self.file.is_some() && rows.len() < lines => {
                files::write(path, &mut io::sink(), |out| results::write_csv(&rows, out))
            }
            _ => Ok(()),
        }
    }
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    Failure::new(Exit::Broken, format!("cannot write {}: {error}", path.display()))
}
