//! Answers, counts and checks as JSON.

use std::io::{self, Write};

use pegplan_base::Stop;
use pegplan_base::text::{grouped, seconds};
use pegplan_planning::{EngineChoice, FormulaSize};
use serde::Serialize;
use serde_json::{Value, json};

use super::json::ProblemRecord;
use super::shuffle::expected_tries;
use super::{Answer, Engine, Fault, Outcome, Placement, Problem, Reason, Tally};

/// The version of the answers, which from 1 on state their whole problem.
pub(super) const FORMAT: u64 = 1;

#[derive(Serialize)]
pub struct PlacementRecord<'a> {
    status: &'static str,
    #[serde(flatten)]
    problem: ProblemRecord,
    columns: Option<&'a [u32]>,
    tries: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected_tries: Option<f64>,
    reason: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
    engine: &'static str,
    #[serde(flatten)]
    formula: Option<FormulaSize>,
    seconds: f64,
    format: u64,
}

impl<'a> PlacementRecord<'a> {
    pub fn new(problem: &Problem, answer: &'a Answer) -> Self {
        let (status, reason, stopped) = match *answer.outcome() {
            Outcome::Solved(_) => ("solved", None, None),
            Outcome::Impossible(reason) => ("impossible", Some(reason), None),
            Outcome::Unknown(stop) => ("unknown", None, Some(stop)),
        };
        Self {
            status,
            problem: ProblemRecord::new(problem),
            columns: answer.placement().map(Placement::columns),
            tries: answer.tries(),
            expected_tries: (answer.engine() == Engine::Shuffle)
                .then(|| expected_tries(problem))
                .flatten(),
            reason: reason.map(reason_record),
            stopped,
            engine: answer.engine().name(),
            formula: answer.formula,
            seconds: seconds(answer.elapsed()),
            format: FORMAT,
        }
    }

    /// The tries in words, for the engines whose point is to count them.
    pub fn tries_line(&self) -> Option<String> {
        let counts_tries =
            [Engine::Shuffle, Engine::Permutations].map(Engine::name).contains(&self.engine);
        let tries = grouped(self.tries.unwrap_or(0).into());
        let mean = self
            .expected_tries
            .map(|mean| format!("; expected on average: {}", grouped(mean.round() as u128)));
        (counts_tries && self.reason.is_none())
            .then(|| format!("Tries: {tries}{}.", mean.unwrap_or_default()))
    }
}

#[derive(Serialize)]
pub struct PlacementCountRecord {
    status: &'static str,
    #[serde(flatten)]
    problem: ProblemRecord,
    count: Option<u64>,
    distinct: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unconfirmed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
    engine: &'static str,
    seconds: f64,
    format: u64,
}

impl PlacementCountRecord {
    /// Zero answers a count like any other number.
    pub(crate) fn of_count(problem: &Problem, counts: &Tally) -> Self {
        Self {
            status: if counts.stop().is_some() { "unknown" } else { "solved" },
            problem: ProblemRecord::new(problem),
            count: counts.count(),
            distinct: counts.distinct(),
            at_least: counts.stop().map(|_| counts.at_least()),
            unconfirmed: counts.is_unconfirmed(),
            stopped: counts.stop(),
            engine: counts.engine().name(),
            seconds: seconds(counts.elapsed()),
            format: FORMAT,
        }
    }
}

/// Writes placements as they are found, as one JSON object.
pub struct PlacementList {
    /// The start of the object, until it is written.
    opening: Option<&'static str>,
}

impl Default for PlacementList {
    fn default() -> Self {
        Self { opening: Some(r#"{"placements":["#) }
    }
}

impl PlacementList {
    pub fn write(&mut self, placement: &Placement, out: &mut impl Write) -> io::Result<()> {
        out.write_all(self.opening.take().unwrap_or(",").as_bytes())?;
        Ok(serde_json::to_writer(out, placement.columns())?)
    }

    /// The list need not be held in memory, so the other keys can only follow it.
    pub fn close(self, problem: &Problem, counts: &Tally, out: &mut impl Write) -> io::Result<()> {
        let mut record = PlacementCountRecord::of_count(problem, counts);
        // An empty list is a proven no.
        if record.count == Some(0) {
            record.status = "impossible";
        }
        let keys = serde_json::to_string(&record)?;
        writeln!(out, "{}],{}", self.opening.unwrap_or_default(), &keys[1..])
    }
}

pub(crate) fn check_record(problem: &Problem, fault: Option<Fault>) -> Value {
    json!({ "legal": fault.is_none(), "n": problem.size(), "reason": fault.map(fault_record) })
}

fn reason_record(reason: Reason) -> Value {
    match reason {
        Reason::Given(fault) => fault_record(fault),
        Reason::Exhausted { positions } => json!({ "kind": "exhausted", "positions": positions }),
        Reason::Unsat => json!({ "kind": "unsat" }),
        Reason::UnconfirmedUnsat => json!({ "kind": "unsat", "unconfirmed": true }),
    }
}

fn fault_record(fault: Fault) -> Value {
    match fault {
        Fault::Attack(one, other) => json!({ "kind": "attack", "squares": [one, other] }),
        Fault::Blocked(square) => json!({ "kind": "blocked", "squares": [square] }),
        Fault::Missing(square) => json!({ "kind": "missing", "squares": [square] }),
    }
}
