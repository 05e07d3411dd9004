//! Requests as JSON text, which `python/pegplan` makes and whose replies it reads.

use std::cell::RefCell;

use pegplan_base::{Error, Limits};
use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use super::search;
use crate::request::Caller;

create_exception!(
    pegplan,
    InputError,
    PyValueError,
    "A request, or a file that it names, is not what it should be."
);
create_exception!(
    pegplan,
    SolverError,
    PyRuntimeError,
    "A solver failed, or its answer did not pass the check."
);

/// A result, and the doubts that came with it.
type Doubted<T> = PyResult<(T, Vec<String>)>;

/// Does `work` without the interpreter lock, until it ends or Ctrl-C is pressed.
fn call<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Caller) -> Result<T, Error> + Send,
) -> Doubted<T> {
    let (result, doubts) = search::interruptible(py, Limits::default(), |limits| {
        let doubts = RefCell::new(Vec::new());
        let result = work(&Caller::new(limits, &|doubt| doubts.borrow_mut().push(doubt)));
        (result, doubts.into_inner())
    })?;
    result.map(|result| (result, doubts)).map_err(|unanswered| match unanswered {
        Error::Failed(Error::Input(message)) => InputError::new_err(message),
        Error::Failed(Error::Solver(message)) => SolverError::new_err(message),
        Error::Stopped(stop) => search::gave_up(py, stop),
    })
}

/// The reply to a request, which is posed if it holds a task of its own.
#[pyfunction]
pub(super) fn reply(py: Python<'_>, request: &str, posed: bool) -> Doubted<String> {
    call(py, |caller| {
        let reply = if posed { caller.reply_about_task(request) } else { caller.reply_to(request) };
        reply.map_err(Error::Failed)
    })
}

/// The DIMACS text of a request's problem, its steps and variables, and whether it is complete.
#[pyfunction]
pub(super) fn formula(
    py: Python<'_>,
    request: &str,
    posed: bool,
) -> Doubted<(String, usize, usize, bool)> {
    call(py, |caller| {
        let formula = caller.formula(request, posed)?;
        let summary = formula.summary;
        Ok((formula.dimacs, summary.horizon, summary.variables, summary.complete))
    })
}

/// The reply that a solver's output for a formula comes to, within the limits in a request.
#[pyfunction]
pub(super) fn decode(py: Python<'_>, dimacs: &str, output: &str, request: &str) -> Doubted<String> {
    call(py, |caller| settle(caller.decode(dimacs, output, request)).map_err(Error::Failed))
}
