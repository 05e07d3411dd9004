//! A solitaire reply as SVG. It is drawn from the reply's JSON, so that a reply holds nothing else
//! and costs nothing more until it is shown.

use std::error::Error;
use std::time::Duration;

use pegplan_base::{Status, Stop};
use pegplan_solitaire::certificate::{Certificate, Exits, ProofNode, Refuted, Region, Weighting};
use pegplan_solitaire::json::ProblemKeys;
use pegplan_solitaire::render::{Story, prose};
use pegplan_solitaire::{Answer, Board, Engine, Hole, Outcome, Position, Problem, Reason, render};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::Value;

type Drawn<T> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct DrawnKeys {
    status: Option<Status>,
    jumps: Option<Vec<[Value; 2]>>,
    reason: Option<Value>,
    stopped: Option<Stop>,
}

/// The moves of an answer or its proof, or else the reply's start and goal.
#[pyfunction]
pub(super) fn draw(reply: &str) -> PyResult<String> {
    sheet(reply).map_err(|fault| Error::new_err(format!("cannot draw the reply: {fault}")))
}

fn sheet(reply: &str) -> Drawn<String> {
    let problem = serde_json::from_str::<ProblemKeys>(reply)?.resolve()?.problem;
    let DrawnKeys { status, jumps, reason, stopped } = serde_json::from_str(reply)?;
    let board = problem.board();
    if let (Some(Status::Impossible), Some(reason)) = (status, reason) {
        let outcome = Outcome::Impossible(ReasonKeys::deserialize(reason)?.on(board)?);
        let answer = Answer::new(&problem, outcome, Engine::Auto, Duration::ZERO)?;
        return Ok(render::sheet(&Story::answered(&answer, prose::summary(&answer))));
    }
    let Some(jumps) = jumps else { return Ok(render::puzzle_sheet(&problem.title(), &problem)) };
    let pairs = jumps.iter().map(|jump| ends(board, jump)).collect::<Drawn<Vec<_>>>()?;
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

fn ends(board: &Board, [from, to]: &[Value; 2]) -> Drawn<(Hole, Hole)> {
    let hole = |name: &Value| board.hole(name.to_string().trim_matches('"'));
    Ok((hole(from)?, hole(to)?))
}

fn holes(board: &Board, list: &Value) -> Drawn<Position> {
    Ok(board.position(&list.to_string())?)
}

fn one_for_each_hole(board: &Board, weights: Vec<i64>) -> Drawn<Vec<i64>> {
    let fits = weights.len() == board.holes().len();
    Ok(fits.then_some(weights).ok_or("the weights are for another board")?)
}

/// Why a goal is impossible.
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
    Exits {
        proof: Vec<NodeKeys>,
    },
    Exhausted {
        positions: u64,
    },
    Unsat {
        horizon: usize,
        #[serde(default)]
        unconfirmed: bool,
    },
}

impl ReasonKeys {
    fn on(self, board: &Board) -> Drawn<Reason> {
        Ok(match self {
            Self::PegCount => Reason::PegCount,
            Self::Class { parities } => {
                let sets = parities.iter().map(|list| holes(board, list));
                Reason::Class { parities: sets.collect::<Drawn<_>>()? }
            }
            Self::Pagoda { weights } => {
                Reason::Pagoda { weights: one_for_each_hole(board, weights)? }
            }
            Self::Exits { proof } => {
                let tree = proof.into_iter().map(|node| node.on(board)).collect::<Drawn<_>>()?;
                Reason::Exits { certificate: Certificate(Refuted::Goal(tree)) }
            }
            Self::Exhausted { positions } => Reason::Exhausted { positions },
            Self::Unsat { horizon, unconfirmed } => Reason::Unsat { horizon, unconfirmed },
        })
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum NodeKeys {
    Split { jump: [Value; 2], at_most: u16 },
    Leaf { weights: Vec<i64>, regions: Vec<RegionKeys> },
}

#[derive(Deserialize)]
struct RegionKeys {
    holes: Value,
    exits: Exits,
    price: i64,
}

impl NodeKeys {
    fn on(self, board: &Board) -> Drawn<ProofNode> {
        Ok(match self {
            Self::Split { jump, at_most } => {
                let (from, to) = ends(board, &jump)?;
                let jump = board.jump_between(from, to).ok_or("the proof splits on no jump")?;
                ProofNode::Split { jump, at_most }
            }
            Self::Leaf { weights, regions } => {
                let priced = regions.iter().map(|keys| {
                    Ok((
                        Region { holes: holes(board, &keys.holes)?, exits: keys.exits },
                        keys.price,
                    ))
                });
                let regions = priced.collect::<Drawn<_>>()?;
                ProofNode::Leaf(Weighting { weights: one_for_each_hole(board, weights)?, regions })
            }
        })
    }
}
