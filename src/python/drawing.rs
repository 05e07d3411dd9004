//! A solitaire reply as SVG. It is drawn from the reply's JSON, so that a reply holds nothing else
//! and costs nothing more until it is shown.

use std::error::Error;
use std::time::Duration;

use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::requests::InputError;
use crate::render::{self, Story, prose};
use crate::solitaire::json::ProblemKeys;
use crate::solitaire::{Answer, Board, Engine, Outcome, Problem, Reason};
use crate::{Status, Stop};

type Drawn<T> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct DrawnKeys {
    status: Option<Status>,
    jumps: Option<Value>,
    reason: Option<ReasonKeys>,
    stopped: Option<Stop>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum ReasonKeys {
    PegCount,
    Class {
        parities: Vec<Value>,
    },
    Pagoda {
        weights: Vec<i64>,
    },
    Exhausted {
        positions: u64,
    },
    #[serde(other)]
    Undrawn,
}

/// The moves of an answer or its proof, or else the reply's start and goal.
#[pyfunction]
pub(super) fn draw(reply: &str) -> PyResult<String> {
    sheet(reply).map_err(|fault| InputError::new_err(format!("cannot draw the reply: {fault}")))
}

fn sheet(reply: &str) -> Drawn<String> {
    let problem = serde_json::from_str::<ProblemKeys>(reply)?.resolve()?.problem;
    let DrawnKeys { status, jumps, reason, stopped } = serde_json::from_str(reply)?;
    if status == Some(Status::Impossible) {
        return refutation(&problem, reason.unwrap_or(ReasonKeys::Undrawn));
    }
    let Some(jumps) = jumps else { return Ok(render::puzzle_sheet(&problem.title(), &problem)) };
    let jumps = replayed(&problem, &jumps)?;
    let mut story = Story::played(&problem, &jumps);
    story.summary = match stopped {
        Some(stop) if jumps.is_empty() => format!("Unknown: {stop}."),
        Some(stop) => format!("Unknown: {stop}. This is the best line so far. {}", story.summary),
        None => story.summary,
    };
    Ok(render::sheet(&story))
}

fn replayed(problem: &Problem, jumps: &Value) -> Drawn<Vec<crate::solitaire::Jump>> {
    let (board, pairs) = (problem.board(), Vec::<[Value; 2]>::deserialize(jumps)?);
    let hole = |name: &Value| board.hole(name.to_string().trim_matches('"'));
    let ends = pairs.iter().map(|[from, to]| Ok((hole(from)?, hole(to)?)));
    let steps = Board::trace(board, problem.start(), &ends.collect::<Drawn<Vec<_>>>()?)?;
    Ok(steps.into_iter().map(|(jump, _)| jump).collect())
}

fn refutation(problem: &Problem, reason: ReasonKeys) -> Drawn<String> {
    let board = problem.board();
    let reason = match reason {
        ReasonKeys::PegCount => Reason::PegCount,
        ReasonKeys::Class { parities } => {
            let sets = parities.iter().map(|holes| board.position(&holes.to_string()));
            Reason::Class { parities: sets.collect::<Result<_, _>>()? }
        }
        ReasonKeys::Pagoda { weights } if weights.len() == board.holes().len() => {
            Reason::Pagoda { weights }
        }
        ReasonKeys::Exhausted { positions } => Reason::Exhausted { positions },
        _ => return Ok(render::puzzle_sheet(&format!("Impossible: {}", problem.title()), problem)),
    };
    let answer = Answer::new(problem, Outcome::Impossible(reason), Engine::Auto, Duration::ZERO)?;
    Ok(render::sheet(&Story::answered(&answer, prose::summary(&answer))))
}
