//! A Python function as an encoder.

use std::sync::{Arc, mpsc};

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_planning::{EncoderInput, Printer};
use pyo3::prelude::*;

use super::search::Errand;

/// A name, and a function from the formula, the task's JSON and the horizon to a formula.
pub(super) type Function = (String, Py<PyAny>);

pub(super) fn printer((name, function): Function, errands: mpsc::Sender<Errand>) -> Printer {
    let function = Arc::new(function);
    let print = move |EncoderInput { formula, task, steps }, budget: &Budget| {
        let (function, (sender, printed)) = (function.clone(), mpsc::channel::<String>());
        // Nobody is left to take an errand, or its result, only if the call is being ended.
        let _ = errands.send(Box::new(move |py| {
            let _ = sender.send(function.call1(py, (formula, task, steps))?.extract(py)?);
            Ok(())
        }));
        let text = printed.recv().or(Err(Stop::Cancelled))?;
        Ok(budget.check().map(|()| text)?)
    };
    Printer { name, print: Arc::new(print) }
}
