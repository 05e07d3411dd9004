//! Requests as JSON text, which `python/pegplan` makes and whose replies it reads.

use std::cell::RefCell;

use pegplan_base::{Error, Limits};
use pegplan_question::Asker;
use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use super::search;
use crate::request::formula::Written;
use crate::request::{self};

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
    work: impl FnOnce(&Asker) -> Result<T, Error> + Send,
) -> Doubted<T> {
    let (result, doubts) = search::interruptible(py, Limits::default(), |limits| {
        let doubts = RefCell::new(Vec::new());
        let result = work(&Asker::new(limits, &|doubt| doubts.borrow_mut().push(doubt)));
        (result, doubts.into_inner())
    })?;
    result.map(|result| (result, doubts)).map_err(|error| match error {
        Error::Input(message) => InputError::new_err(message),
        Error::Stopped(stop) => search::gave_up(py, stop),
        _ => SolverError::new_err(error.to_string()),
    })
}

/// The reply to a request, which is posed if it holds a task of its own.
#[pyfunction]
pub(super) fn reply(py: Python<'_>, request: &str, posed: bool) -> Doubted<String> {
    let reply = if posed { request::reply_about_task } else { request::reply_for };
    call(py, |asker| reply(asker, request))
}

/// The DIMACS text of a request's problem, its steps and variables, and whether it is complete.
#[pyfunction]
pub(super) fn formula(py: Python<'_>, request: &str, posed: bool) -> Doubted<Written> {
    call(py, |asker| request::formula::formula(asker, request, posed))
}

/// The reply that a solver's output for a formula comes to, within the limits in a request.
#[pyfunction]
pub(super) fn decode(py: Python<'_>, dimacs: &str, output: &str, request: &str) -> Doubted<String> {
    call(py, |asker| request::formula::decode(asker, dimacs, output, request))
}

/// A solitaire reply as SVG.
#[pyfunction]
pub(super) fn draw(reply: &str) -> PyResult<String> {
    let sheet = pegplan_solitaire::render::sheet_of_reply(reply);
    sheet.map_err(|fault| InputError::new_err(format!("cannot draw the reply: {fault}")))
}
