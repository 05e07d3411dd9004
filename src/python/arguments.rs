//! Python values as holes, jumps and limits.

use std::collections::BTreeSet;
use std::time::Duration;

use pegplan_base::Limits;
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PySet};

/// Stands for any value that cannot be a hole. The game then treats it as any other wrong number.
const NO_HOLE: i64 = 0;

/// No game on 37 holes is this long, so a longer list is illegal whatever follows.
const TOO_MANY_JUMPS: usize = 37;

/// The distinct entries of any iterable.
pub(super) fn holes(entries: &Bound<'_, PyAny>) -> PyResult<Vec<i64>> {
    let mut holes = BTreeSet::new();
    for entry in entries.try_iter()? {
        // An iterator written in C may be endless, and never looks for Ctrl-C itself.
        entries.py().check_signals()?;
        holes.insert(hole(&entry?)?);
    }
    Ok(holes.into_iter().collect())
}

/// The entries of any iterable. One that is not a pair becomes a jump that is never legal.
pub(super) fn jumps(entries: &Bound<'_, PyAny>) -> PyResult<Vec<[i64; 2]>> {
    entries.try_iter()?.take(TOO_MANY_JUMPS).map(|entry| jump(&entry?)).collect()
}

fn jump(entry: &Bound<'_, PyAny>) -> PyResult<[i64; 2]> {
    let is_unordered = entry.is_instance_of::<PySet>()
        || entry.is_instance_of::<PyFrozenSet>()
        || entry.is_instance_of::<PyDict>();
    let ends = match attempt(entry.py(), entry.try_iter())? {
        Some(ends) if !is_unordered => ends.take(3).map(|end| hole(&end?)).collect(),
        _ => PyResult::Ok(Vec::new()),
    };
    Ok(ends?.try_into().unwrap_or([NO_HOLE; 2]))
}

/// A value names a hole if Python finds it equal to the hole's number, as `44.0` is and `"44"` is not.
fn hole(value: &Bound<'_, PyAny>) -> PyResult<i64> {
    let py = value.py();
    let Some(number @ 11.0..=77.0) = attempt(py, value.extract::<f64>())? else {
        return Ok(NO_HOLE);
    };
    let is_equal = attempt(py, value.eq(number as i64))? == Some(true);
    Ok(if is_equal { number as i64 } else { NO_HOLE })
}

/// `None` for an ordinary exception. `KeyboardInterrupt` and its like go on.
fn attempt<T>(py: Python<'_>, result: PyResult<T>) -> PyResult<Option<T>> {
    match result {
        Err(error) if error.is_instance_of::<PyException>(py) => Ok(None),
        result => result.map(Some),
    }
}

/// Zero is refused: it means "at once" to much of Python, and "never" to the `plan` command.
pub(super) fn limits(
    timeout: Option<f64>,
    memory: Option<f64>,
    threads: Option<i64>,
) -> PyResult<Limits> {
    let refused = |what: &str, value: f64| {
        Err(PyValueError::new_err(format!("{what}, or None for the default, not {value}")))
    };
    let mut limits = Limits::default();
    limits = match timeout {
        None => limits,
        Some(seconds) if seconds > 0.0 => {
            limits.timeout(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        Some(seconds) => return refused("timeout must be a number of seconds above 0", seconds),
    };
    limits = match memory {
        None => limits,
        Some(bytes @ 1.0..) => limits.memory(bytes as u64),
        Some(bytes) => return refused("memory must be a number of bytes from 1", bytes),
    };
    match threads {
        None => Ok(limits),
        Some(count @ 1..=1024) => Ok(limits.threads(count as usize)),
        Some(count) => refused("threads must be from 1 to 1024", count as f64),
    }
}
