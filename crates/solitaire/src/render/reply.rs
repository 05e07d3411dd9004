//! A solitaire reply as SVG. It is drawn from the reply's JSON, so that a reply holds nothing else
//! and costs nothing more until it is shown.

use std::time::Duration;

use pegplan_base::{Status, Stop};
use serde::Deserialize;
use serde_json::Value;

use super::{Story, prose};
use crate::json::ProblemKeys;
use crate::json::reason::{ReasonRecord, ends};
use crate::{Answer, Engine, Outcome, render};

#[derive(Deserialize)]
struct DrawnKeys {
    status: Option<Status>,
    jumps: Option<Vec<[Value; 2]>>,
    reason: Option<Value>,
    stopped: Option<Stop>,
}

/// The moves of an answer or its proof, or else the reply's start and goal.
pub fn sheet_of_reply(reply: &str) -> Result<String, Box<dyn std::error::Error>> {
    let DrawnKeys { status, jumps, reason, stopped } = serde_json::from_str(reply)?;
    let keys = match jumps {
        Some(_) => serde_json::from_str(reply)?,
        None => ProblemKeys::of_request(serde_json::from_str(reply)?)?,
    };
    let problem = keys.resolve()?.problem;
    let board = problem.board();
    if let (Some(Status::Impossible), Some(reason)) = (status, reason) {
        let outcome = Outcome::Impossible(ReasonRecord::deserialize(reason)?.on(board)?);
        let answer = Answer::new(&problem, outcome, Engine::Auto, Duration::ZERO)?;
        return Ok(render::sheet(&Story::answered(&answer, prose::summary(&answer))));
    }
    let Some(jumps) = jumps else { return Ok(render::puzzle_sheet(&problem.title(), &problem)) };
    let pairs = jumps.iter().map(|jump| ends(board, jump)).collect::<Result<Vec<_>, _>>()?;
    let steps = board.trace(problem.start(), &pairs)?;
    let jumps: Vec<_> = steps.into_iter().map(|(jump, _)| jump).collect();
    let mut story = Story::played(&problem, &jumps);
    story.summary = match stopped {
        Some(stop) if jumps.is_empty() => format!("Unknown: {stop}."),
        Some(stop) => format!("Unknown: {stop}. This is the best line so far. {}", story.summary),
        None => format!("Solved. {}", story.summary),
    };
    Ok(render::sheet(&story))
}
