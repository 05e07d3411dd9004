//! An answer as it is printed and saved.

use pegplan_base::Stop;
use pegplan_base::text::seconds;
use pegplan_planning::{EngineChoice, FormulaSize};
use serde::Serialize;

use super::reason::ReasonRecord;
use super::{ProblemRecord, labels, pairs};
use crate::position::Label;
use crate::{Answer, Maximize, Status};

/// The version of the saved answer's layout. Keys may be added without raising it.
pub(crate) const FORMAT: u64 = 1;

#[derive(Serialize)]
pub struct AnswerRecord {
    status: Status,
    #[serde(flatten)]
    problem: ProblemRecord,
    jumps: Vec<[Label; 2]>,
    r#final: Option<Vec<Label>>,
    pegs: Option<usize>,
    moves: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minimize: Option<&'static str>,
    /// The moves that every solution is proved to need.
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    maximize: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sweep: Option<Option<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    upper_bound: Option<usize>,
    optimal: bool,
    reason: Option<ReasonRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
    engine: &'static str,
    #[serde(flatten)]
    formula: Option<FormulaSize>,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    format: u64,
}

impl AnswerRecord {
    pub fn new(answer: &Answer, note: Option<String>) -> Self {
        let board = answer.problem().board();
        let end = (answer.status() != Status::Impossible).then(|| answer.final_position());
        Self {
            status: answer.status(),
            problem: ProblemRecord::new(answer.problem()).in_answer(),
            jumps: pairs(answer.jumps()),
            r#final: end.map(|end| labels(board, end)),
            pegs: end.map(|end| end.len()),
            moves: end.map(|_| answer.moves()),
            minimize: answer.least_moves().map(|_| "moves"),
            lower_bound: answer.least_moves().filter(|_| end.is_some()),
            maximize: answer.maximized.map(Maximize::name),
            // There is a bound exactly if the jumps are a solution.
            sweep: (answer.maximized == Some(Maximize::Sweep))
                .then(|| answer.upper_bound().map(|_| answer.sweep()))
                .or((answer.problem().rules.sweep > 0).then(|| end.map(|_| answer.sweep()))),
            upper_bound: answer.upper_bound(),
            optimal: answer.status() == Status::Solved && !answer.may_leave_fewer(),
            reason: answer.reason().map(|reason| ReasonRecord::new(board, reason)),
            stopped: answer.stop(),
            engine: answer.engine().name(),
            formula: answer.formula,
            seconds: seconds(answer.elapsed()),
            note,
            format: FORMAT,
        }
    }
}

impl Answer {
    /// The line that `plan --json` prints.
    pub fn to_json(&self) -> String {
        pegplan_question::json(&AnswerRecord::new(self, None))
    }
}
