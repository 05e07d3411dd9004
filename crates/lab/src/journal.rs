//! An experiment's table, which gains a line as each run ends and so survives any interruption.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use pegplan_base::storage::{self, Format};
use pegplan_base::text::{quoted, shown};
use rustc_hash::FxHashMap;

use crate::{Case, Row, Run, results};

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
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
pub struct Journal {
    path: Option<PathBuf>,
    /// What is no row of a table of runs may be dropped from it.
    is_forced: bool,
    /// What the file held at the start.
    earlier: Vec<Row>,
}

impl Journal {
    /// Reads what the file holds, and leaves it ready for more lines.
    pub fn open(path: &Path, is_forced: bool) -> Result<Self, JournalError> {
        let earlier = tidy(path, is_forced, |_| ())?;
        Ok(Self { path: Some(path.to_owned()), is_forced, earlier })
    }

    /// Leaves an instance its former name if the file holds it under that, so that it resumes.
    pub fn keep_names(&self, runs: &mut [Run]) {
        for run in runs {
            let Case { former_id: Some(id), row: own, .. } = &*run.case else { continue };
            if self.earlier.iter().any(|row| row.instance == *id && row.problem == own.problem) {
                Arc::make_mut(&mut run.case).row.instance = id.clone();
            }
        }
    }

    /// For each of `rows`, the results that the file held for its run, held to what it expects.
    pub fn earlier<'a>(&'a self, rows: &'a [Row]) -> impl Iterator<Item = Vec<Row>> {
        let by_run = self.earlier.iter().into_group_map_by(|&row| row.identity());
        rows.iter().map(move |row| {
            let updated = |&earlier: &&Row| Row {
                expected: row.expected,
                tag: row.tag.clone(),
                ..earlier.clone()
            };
            by_run.get(&row.identity()).into_iter().flatten().map(updated).collect()
        })
    }

    /// The result of the run of `blank` under its limits, if the `earlier` one tells it.
    pub fn recall(blank: &Row, earlier: &Row) -> Option<Row> {
        let limits = blank.limits();
        let Row { timeout, cpu_timeout, max_conflicts, .. } = *blank;
        let same = || Row { timeout, cpu_timeout, max_conflicts, ..earlier.clone() };
        match (earlier.exceeded(limits), earlier.stopped_at()) {
            (_, None) if !earlier.status.is_decided() => None,
            (None, stop) => (stop.is_none() && earlier.has_figures_for(limits)).then(same),
            (Some(_), Some((measure, limit))) if limits.on(measure) == Some(limit) => Some(same()),
            // Counting a slower result as solved would favour whatever once had more time.
            (Some(measure), _) => Some(Row {
                seconds: limits.timeout.map_or(earlier.seconds, |limit| earlier.seconds.min(limit)),
                ..blank.clone().stopped_by(measure.cause())
            }),
        }
    }

    pub fn add(&self, row: &Row) -> Result<(), JournalError> {
        let Some(path) = &self.path else { return Ok(()) };
        // In one piece, and opened afresh, as another experiment may share the file or replace it.
        let mut line = Vec::new();
        results::write_lines([row.clone()].into_iter(), &mut line)
            .and_then(|()| File::options().append(true).open(path)?.write_all(&line))
            .map_err(unwritable(path))
    }

    /// Adds the best of `results` for each run, and returns them. Second come the other results of
    /// those runs, which can still disagree with them.
    pub fn merge(self, results: Vec<Row>) -> Result<(Vec<Row>, Vec<Row>), JournalError> {
        let (best, mut superseded) = results::best(results);
        match &self.path {
            Some(path) if !storage::is_written_in_place(path) => {
                drop(tidy(path, self.is_forced, |rows| rows.extend_from_slice(&best))?)
            }
            _ => best.iter().try_for_each(|row| self.add(row))?,
        }
        superseded.extend(self.earlier(&best).flatten());
        Ok((best, superseded))
    }

    /// Drops the lines that better ones have made needless. The new runs, which ended in any order,
    /// are put in that of `planned`, so that a merge numbers the lines as the experiment did.
    pub fn close(&self, planned: &[Row]) -> Result<(), JournalError> {
        let mut places: FxHashMap<_, usize> = planned.iter().map(Row::identity).zip(1..).collect();
        places.extend(self.earlier.iter().map(|row| (row.identity(), 0)));
        let place = |row: &Row| places.get(&row.identity()).copied().unwrap_or(0);
        match &self.path {
            Some(path) if !storage::is_written_in_place(path) => {
                tidy(path, self.is_forced, |rows| rows.sort_by_cached_key(place)).map(drop)
            }
            _ => Ok(()),
        }
    }
}

/// Leaves the file with a header and the best row of each run, after a `change` to its rows, and
/// returns those rows.
fn tidy(
    path: &Path,
    is_forced: bool,
    change: impl FnOnce(&mut Vec<Row>),
) -> Result<Vec<Row>, JournalError> {
    let foreign = |fault: String| JournalError::Foreign { path: path.to_owned(), fault };
    let mut bytes = results::old_bytes(path).map_err(|error| foreign(error.to_string()))?;
    if is_forced && !Format::Runs.recognises(&String::from_utf8_lossy(&bytes)) {
        bytes.clear();
    }
    let text = String::from_utf8(bytes).map_err(|_| foreign("it is not UTF-8 text".into()))?;
    let mut rows = results::read(&text).map_err(foreign)?;
    if let Some(column) = results::added_column(&text).filter(|_| !is_forced) {
        return Err(foreign(format!("its column {} would be lost", quoted(&column))));
    }
    change(&mut rows);
    let (rows, _) = results::best(rows);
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
