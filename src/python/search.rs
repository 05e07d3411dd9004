//! Runs a search without the interpreter lock, and stops it when a signal handler raises.
//!
//! Python runs signal handlers only in its main thread, and only when that thread asks. So the
//! search gets a thread of its own, while the caller's thread sleeps and asks now and then. Any
//! Python code that the search needs is sent back to the caller's thread, where Ctrl-C can stop it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use pegplan_base::{Limits, Stop};
use pyo3::create_exception;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(20);

/// As much as a main thread has, on which the `plan` command runs the same code.
const STACK_BYTES: usize = 8 << 20;

create_exception!(
    solitaire,
    LimitReached,
    PyRuntimeError,
    "A search gave up before it knew the answer. Its `limit` is 'time' or 'memory'."
);

pub(super) fn gave_up(py: Python<'_>, stop: Stop) -> PyErr {
    let message = format!("the search gave up: {stop}");
    let limit = match stop {
        Stop::Time => "time",
        Stop::Memory { .. } => "memory",
        _ => return PyRuntimeError::new_err(message),
    };
    let error = LimitReached::new_err(message);
    error.value(py).setattr("limit", limit).err().unwrap_or(error)
}

/// Something for the caller's thread to do. What it raises ends the search.
pub(super) type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The result of `work`, or what a signal handler or an errand raised. Either way `work` has ended.
/// It is cancelled, and still gives its result, once Python's `event` is set.
pub(super) fn interruptible<T: Send>(
    py: Python<'_>,
    limits: Limits,
    event: Option<&Py<PyAny>>,
    work: impl FnOnce(Limits, mpsc::Sender<Errand>) -> T + Send,
) -> PyResult<T> {
    let cancel = Arc::new(AtomicBool::new(false));
    let limits = limits.cancel_on(cancel.clone());
    py.detach(|| {
        thread::scope(|scope| {
            // The channel closes when the work ends, by a panic too.
            let (running, errands) = mpsc::channel::<Errand>();
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let worker = builder.spawn_scoped(scope, move || work(limits, running.clone()))?;
            loop {
                let errand = match errands.recv_timeout(BETWEEN_SIGNAL_CHECKS) {
                    Ok(errand) => errand,
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        Box::new(|py: Python<'_>| py.check_signals())
                    }
                    Err(mpsc::RecvTimeoutError::Disconnected) => break,
                };
                let is_set = |py: Python<'_>| {
                    errand(py)?;
                    event.map_or(Ok(false), |it| it.call_method0(py, "is_set")?.is_truthy(py))
                };
                // There is no interpreter to ask if it is shutting down around a daemon thread.
                let is_set = Python::try_attach(is_set).unwrap_or(Ok(false));
                cancel.fetch_or(!matches!(is_set, Ok(false)), Ordering::Relaxed);
                is_set?;
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}
