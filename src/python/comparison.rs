//! `plan compare`, one run after another in this process, where a function can be an encoder.

use std::time::Duration;

use pegplan_base::limits::{NO_TIMEOUT, PLAN_TIMEOUT};
use pegplan_base::{Error, Stop};
use pegplan_lab::table::{self, TableFormat};
use pegplan_lab::{Findings, RunLimits, design, suite};
use pegplan_planning::Printer;
use pegplan_question::{Asker, Keys, json, text_of, values};
use pyo3::prelude::*;
use serde::Deserialize;

use super::encoder::{self, Function};
use super::requests::{Doubted, call};
use crate::experiments::PUZZLES;

#[derive(Deserialize)]
struct Design {
    suites: Option<Vec<String>>,
    /// A suite's lines.
    problems: Option<String>,
    encodings: Option<Vec<String>>,
    solvers: Option<Vec<String>>,
    engines: Option<Vec<String>>,
    heuristics: Option<Vec<String>>,
    #[serde(deserialize_with = "values::positive")]
    repeats: Option<usize>,
    #[serde(deserialize_with = "values::positive")]
    max_conflicts: Option<usize>,
}

#[derive(FromPyObject)]
pub(super) enum Encoder {
    Command(String),
    Function(Function),
}

/// The findings of an experiment as JSON, and their summary as text.
#[pyfunction]
pub(super) fn compare(
    py: Python<'_>,
    design: &str,
    encoders: Vec<Encoder>,
) -> Doubted<(String, String)> {
    call(py, None, |asker, errands| {
        let printer = |encoder| match encoder {
            Encoder::Command(command) => Printer::of_command(&command),
            Encoder::Function(function) => Ok(Some(encoder::printer(function, errands.clone()))),
        };
        let printers = encoders.into_iter().map(printer).collect::<Result<Vec<_>, _>>()?;
        let mut keys = Keys::parse(design)?;
        keys.subject = "compare".into();
        let findings = asker.with_keys(keys, |design, asker| run(design, &printers, asker))?;
        findings.faults().into_iter().for_each(asker.warn);
        let write =
            |text: &mut Vec<u8>| table::write(&findings, TableFormat::Text, &[], false, text);
        Ok((json(&findings), text_of(Vec::new(), write)))
    })
}

fn run(design: Design, encoders: &[Option<Printer>], asker: &Asker) -> Result<Findings, Error> {
    let [suites, encodings, solvers, engines, heuristics] =
        [design.suites, design.encodings, design.solvers, design.engines, design.heuristics]
            .map(Option::unwrap_or_default);
    let (cases, usual) = match design.problems {
        Some(lines) => (suite::parse(&lines, PUZZLES)?, PLAN_TIMEOUT),
        None => suite::load(&suites, PLAN_TIMEOUT, PUZZLES)?,
    };
    let methods = design::methods(&encodings, encoders, &solvers, &engines, &heuristics)?;
    let repeats = design.repeats.unwrap_or(1).try_into().unwrap_or(u32::MAX);
    let runs = design::runs(cases, methods, repeats, asker.seed)?;
    let conflicts = design.max_conflicts.map(|most| most as u64);
    let timeout = asker.timeout.unwrap_or(if conflicts.is_some() { NO_TIMEOUT } else { usual });
    let limits = RunLimits::new(timeout, Duration::ZERO, conflicts);
    design::check(&runs, limits, PUZZLES)?;
    let machine = asker.limits.clone().at_most(None, None, Some(1));
    let rows = runs.iter().map(|run| run.execute(limits, machine.clone(), false, PUZZLES));
    Ok(Findings::new(rows.collect::<Option<_>>().ok_or(Stop::Cancelled)?, &[], &[]))
}
