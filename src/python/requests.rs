//! Requests as JSON text, which `python/pegplan` makes and whose replies it reads.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use pegplan_base::{Error, Limits};
use pegplan_question::{Asker, BetterPlan, Defaults};
use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use super::encoder::{self, Function};
use super::search::{self, Errand};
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
pub(super) type Doubted<T> = PyResult<(T, Vec<String>)>;

/// Does `work` without the interpreter lock, until it ends, `cancel` is set or Ctrl-C is pressed.
pub(super) fn call<T: Send>(
    py: Python<'_>,
    cancel: Option<&Py<PyAny>>,
    work: impl FnOnce(&Asker, Sender<Errand>) -> Result<T, Error> + Send,
) -> Doubted<T> {
    let (result, doubts) =
        search::interruptible(py, Limits::default(), cancel, |limits, errands| {
            let doubts = RefCell::new(Vec::new());
            let result =
                work(&Asker::new(limits, &|doubt| doubts.borrow_mut().push(doubt)), errands);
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
#[pyo3(signature = (request, posed, encoder, on_plan, cancel))]
pub(super) fn reply(
    py: Python<'_>,
    request: &str,
    posed: bool,
    encoder: Option<Function>,
    on_plan: Option<Py<PyAny>>,
    cancel: Option<Py<PyAny>>,
) -> Doubted<String> {
    let reply = if posed { request::reply_about_task } else { request::reply_for };
    call(py, cancel.as_ref(), |asker, errands| {
        let tell = on_plan.map(Arc::new).map(|function| {
            let errands = errands.clone();
            move |plan: BetterPlan| {
                let function = function.clone();
                // Nobody is left to take it only if the call is being ended.
                let _ =
                    errands.send(Box::new(move |py| function.call1(py, (plan.json,)).map(drop)));
            }
        });
        let on_plan = tell.as_ref().map(|tell| tell as &dyn Fn(_));
        let defaults = &Defaults::of_encoder(encoder.map(|it| encoder::printer(it, errands)));
        reply(&Asker { defaults, on_plan, limits: asker.limits.clone(), ..*asker }, request)
    })
}

/// The ground task of a request's problem, as JSON.
#[pyfunction]
pub(super) fn ground(py: Python<'_>, request: &str, posed: bool) -> Doubted<String> {
    call(py, None, |asker, _| request::formula::ground(asker, request, posed))
}

/// The DIMACS text of a request's problem, its steps and variables, and whether it is complete.
#[pyfunction]
pub(super) fn formula(py: Python<'_>, request: &str, posed: bool) -> Doubted<Written> {
    call(py, None, |asker, _| request::formula::formula(asker, request, posed))
}

/// The reply that a solver's output for a formula comes to, within the limits in a request.
#[pyfunction]
pub(super) fn decode(py: Python<'_>, dimacs: &str, output: &str, request: &str) -> Doubted<String> {
    call(py, None, |asker, _| request::formula::decode(asker, dimacs, output, request))
}

/// A solitaire reply as SVG.
#[pyfunction]
pub(super) fn draw(reply: &str) -> PyResult<String> {
    let sheet = pegplan_solitaire::render::sheet_of_reply(reply);
    sheet.map_err(|fault| InputError::new_err(format!("cannot draw the reply: {fault}")))
}
