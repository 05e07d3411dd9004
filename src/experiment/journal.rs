//! An experiment's table, which gains a line as each run ends and so survives any interruption.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::run::RunKey;
use super::{Findings, Row, RunStatus, results};
use crate::text::{quoted, seconds, shown};
use crate::{input, storage};

#[derive(Debug, thiserror::Error)]
pub(crate) enum JournalError {
    #[error(
        "cannot read {}: {fault}; --csv adds to an earlier experiment's file or makes a new one",
        shown(.path)
    )]
    Foreign { path: PathBuf, fault: String },
    #[error("cannot write {}: {error}", shown(.path))]
    Unwritable { path: PathBuf, error: io::Error },
}

/// The default has no file, and so neither knows nor keeps anything.
#[derive(Default)]
pub(crate) struct Journal {
    path: Option<PathBuf>,
    /// What the file held at the start.
    earlier: HashMap<RunKey, Vec<Row>>,
}

impl Journal {
    /// Reads what the file holds, and leaves it ready for more lines.
    pub(crate) fn open(path: &Path) -> Result<Self, JournalError> {
        let mut journal = Self { path: Some(path.to_owned()), ..Self::default() };
        for row in tidy(path)? {
            journal.earlier.entry(row.identity()).or_default().push(row);
        }
        Ok(journal)
    }

    /// The results that the file held for the run of `row`, held to what `row` expects.
    pub(crate) fn earlier(&self, row: &Row) -> impl Iterator<Item = Row> {
        let rows = self.earlier.get(&row.identity()).into_iter().flatten();
        rows.map(|earlier| Row { expected: row.expected, ..earlier.clone() })
    }

    /// The result of the run of `blank` under `timeout`, if an earlier one tells it.
    pub(crate) fn recall(&self, blank: &Row, timeout: Duration) -> Option<Row> {
        let (row, limit) = (self.earlier(blank).last()?, seconds(timeout));
        let outlasts = |time: f64| limit > 0.0 && time > limit;
        if row.stands_for(timeout) || row.status.is_decided() && !outlasts(row.seconds) {
            return Some(Row { timeout: limit, ..row });
        }
        // Counting a slower result as solved would favour whatever once had more time.
        let too_slow = row.status.is_decided() || row.timed_out() && outlasts(row.timeout);
        too_slow.then(|| Row {
            status: RunStatus::Unknown,
            cause: Some("time".into()),
            seconds: limit,
            ..blank.clone()
        })
    }

    pub(crate) fn add(&self, row: &Row) -> Result<(), JournalError> {
        let Some(path) = &self.path else { return Ok(()) };
        // Opened for each line, as another experiment on the same file may have replaced it.
        let file = File::options().append(true).open(path);
        file.and_then(|mut file| results::append_csv(row, &mut file)).map_err(unwritable(path))
    }

    /// Adds the best of `results` for each run. The others can still disagree with it.
    pub(crate) fn merge(self, results: Vec<Row>) -> Result<Findings, JournalError> {
        let best = results::best(results.clone());
        best.iter().try_for_each(|row| self.add(row))?;
        self.close()?;
        let earlier: Vec<Row> = best.iter().flat_map(|row| self.earlier(row)).collect();
        Ok(Findings::new(best, results.into_iter().chain(earlier)))
    }

    /// Drops the lines that better ones have made needless.
    pub(crate) fn close(&self) -> Result<(), JournalError> {
        match &self.path {
            Some(path) if !storage::is_written_in_place(path) => tidy(path).map(drop),
            _ => Ok(()),
        }
    }
}

/// Leaves the file with a header and the best row of each run, and returns those rows.
fn tidy(path: &Path) -> Result<Vec<Row>, JournalError> {
    let foreign = |fault: String| JournalError::Foreign { path: path.to_owned(), fault };
    let mut text = String::new();
    if path.is_file() && !storage::is_written_in_place(path) {
        let read = File::open(path).and_then(|file| input::read_text(file, results::LARGEST_FILE));
        text = read.map_err(|error| foreign(error.to_string()))?;
    }
    if !results::is_csv(&text) {
        return Err(foreign("it is not a table of runs".into()));
    }
    if let Some(column) = results::added_column(&text) {
        return Err(foreign(format!("its column {} would be lost", quoted(&column))));
    }
    let rows = results::best(results::read(&text).map_err(foreign)?);
    let mut tidied = Vec::new();
    results::write_csv(&rows, &mut tidied).map_err(unwritable(path))?;
    if tidied != text.as_bytes() {
        storage::replace(path, |out| out.write_all(&tidied)).map_err(unwritable(path))?;
    }
    Ok(rows)
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> JournalError {
    |error| JournalError::Unwritable { path: path.to_owned(), error }
}
