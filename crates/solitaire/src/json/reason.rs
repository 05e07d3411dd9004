//! A reason, read back from the JSON of an answer.

use pegplan_base::Error;
use serde::Deserialize;
use serde_json::Value;

use crate::certificate::{Certificate, Exits, ProofNode, Refuted, Region, Weighting};
use crate::{Board, Hole, Position, Reason};

/// The two holes of a jump.
pub(crate) fn ends(board: &Board, [from, to]: &[Value; 2]) -> Result<(Hole, Hole), Error> {
    let hole = |name: &Value| board.hole(name.to_string().trim_matches('"'));
    Ok((hole(from)?, hole(to)?))
}

fn holes(board: &Board, list: &Value) -> Result<Position, Error> {
    board.position(&list.to_string())
}

fn one_for_each_hole(board: &Board, weights: Vec<i64>) -> Result<Vec<i64>, Error> {
    let fits = weights.len() == board.holes().len();
    Ok(fits.then_some(weights).ok_or("the weights are for another board")?)
}

/// Why a goal is impossible.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum ReasonKeys {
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
    pub(crate) fn on(self, board: &Board) -> Result<Reason, Error> {
        Ok(match self {
            Self::PegCount => Reason::PegCount,
            Self::Class { parities } => {
                let sets = parities.iter().map(|list| holes(board, list));
                Reason::Class { parities: sets.collect::<Result<_, Error>>()? }
            }
            Self::Pagoda { weights } => {
                Reason::Pagoda { weights: one_for_each_hole(board, weights)? }
            }
            Self::Exits { proof } => {
                let tree =
                    proof.into_iter().map(|node| node.on(board)).collect::<Result<_, Error>>()?;
                Reason::Exits { certificate: Certificate(Refuted::Goal(tree)) }
            }
            Self::Exhausted { positions } => Reason::Exhausted { positions },
            Self::Unsat { horizon, unconfirmed } => Reason::Unsat { horizon, unconfirmed },
        })
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum NodeKeys {
    Split { jump: [Value; 2], at_most: u16 },
    Leaf { weights: Vec<i64>, regions: Vec<RegionKeys> },
}

#[derive(Deserialize)]
pub(crate) struct RegionKeys {
    holes: Value,
    exits: Exits,
    price: i64,
}

impl NodeKeys {
    fn on(self, board: &Board) -> Result<ProofNode, Error> {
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
                let regions = priced.collect::<Result<_, Error>>()?;
                ProofNode::Leaf(Weighting { weights: one_for_each_hole(board, weights)?, regions })
            }
        })
    }
}
