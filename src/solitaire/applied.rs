//! Someone's jumps, played or taken back, and judged.

use serde::Serialize;

use super::json::labels;
use super::notation::pegs_on;
use super::position::Label;
use super::{Board, Hole, Jump, Position, Problem};

/// What came of them. It serialises as `plan apply --json` prints it.
#[derive(Serialize)]
pub(crate) struct Applied {
    status: &'static str,
    r#final: Vec<Label>,
    pegs: usize,
    /// Why they are illegal, or that they miss the goal.
    #[serde(rename = "message", skip_serializing_if = "Option::is_none")]
    pub(crate) fault: Option<String>,
    /// In the order in which they were played or taken back; `None` if one is illegal.
    #[serde(skip)]
    pub(crate) jumps: Option<Vec<Jump>>,
    #[serde(skip)]
    pub(crate) end: Position,
}

impl Applied {
    /// Plays all of the jumps from the start of `problem`, or none. `reverse` takes them back.
    pub(crate) fn new(problem: &Problem, pairs: &[(Hole, Hole)], reverse: bool) -> Self {
        let (board, start) = (problem.board(), problem.start());
        let steps = if reverse { Board::trace_back } else { Board::trace }(board, start, pairs);
        let end = steps.iter().flatten().last().map_or(start, |&(_, end)| end);
        let (status, fault) = match (&steps, problem.goal()) {
            (Err(illegal), _) => {
                ("illegal", Some(format!("Nothing was played, because {illegal}.")))
            }
            (_, Some(goal)) if goal != end => {
                let goal = pegs_on(board, goal);
                ("missed", Some(format!("The jumps are legal, but they miss the goal of {goal}.")))
            }
            _ => ("applied", None),
        };
        let jumps = steps.ok().map(|steps| steps.into_iter().map(|(jump, _)| jump).collect());
        Self { status, r#final: labels(board, end), pegs: end.len(), fault, jumps, end }
    }
}
