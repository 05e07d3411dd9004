//! A reason as JSON, both as it is written and as it is read back.
//!
//! Holes stay as they were written: a hole that is not on the board makes a saved answer false, and
//! not unreadable. What a check does not need may be missing.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::labels;
use crate::certificate::{Certificate, Exits, ProofNode, Refuted, Region, Weighting};
use crate::position::Label;
use crate::{Board, Hole, Position, Reason};

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum ReasonRecord {
    PegCount,
    Class {
        parities: Option<Vec<Value>>,
    },
    Pagoda {
        weights: Vec<i64>,
    },
    Exits(ExitsRecord),
    Exhausted {
        positions: Option<u64>,
    },
    Unsat {
        horizon: Option<usize>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        unconfirmed: bool,
    },
}

/// `proof` is for a goal, and the other keys are for the fewest pegs.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ExitsRecord {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) proof: Vec<NodeRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pegs: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) parities: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pagodas: Option<Vec<Vec<i64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) finishes: Option<Vec<FinishRecord>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FinishRecord {
    pub(crate) goal: Value,
    pub(crate) proof: Vec<NodeRecord>,
}

/// The sizes of the integers keep every sum of a check far within 128 bits.
#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "each entry of a proof is a split, with jump and a whole at_most from 0 to 65535, or a case, with whole weights and with regions that have holes, exits (first, last or both) and a whole price"
)]
pub(crate) enum NodeRecord {
    Split { jump: [Value; 2], at_most: u16 },
    Leaf { weights: Vec<i64>, regions: Vec<RegionRecord> },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RegionRecord {
    pub(crate) holes: Value,
    pub(crate) exits: Exits,
    pub(crate) price: i64,
}

/// The two holes of a jump.
pub(crate) fn ends(board: &Board, [from, to]: &[Value; 2]) -> Result<(Hole, Hole), String> {
    let hole = |name: &Value| {
        board.hole(name.to_string().trim_matches('"')).map_err(|error| error.to_string())
    };
    Ok((hole(from)?, hole(to)?))
}

pub(crate) fn holes(board: &Board, list: &Value) -> Result<Position, String> {
    board.position(&list.to_string()).map_err(|error| error.to_string())
}

impl ReasonRecord {
    pub(super) fn new(board: &Board, reason: &Reason) -> Self {
        let list = |&holes: &Position| json!(labels(board, holes));
        let lists = |sets: &[Position]| Some(sets.iter().map(list).collect());
        let region = |(region, price): &(Region, i64)| RegionRecord {
            holes: list(&region.holes),
            exits: region.exits,
            price: *price,
        };
        let node = |node: &ProofNode| match node {
            &ProofNode::Split { jump, at_most } => {
                let jump = [jump.from, jump.to].map(|hole| json!(Label(hole)));
                NodeRecord::Split { jump, at_most }
            }
            ProofNode::Leaf(Weighting { weights, regions }) => NodeRecord::Leaf {
                weights: weights.clone(),
                regions: regions.iter().map(region).collect(),
            },
        };
        let proof = |tree: &[ProofNode]| tree.iter().map(node).collect();
        let finish =
            |(goal, tree): &(_, Vec<_>)| FinishRecord { goal: list(goal), proof: proof(tree) };
        match reason {
            Reason::PegCount => Self::PegCount,
            Reason::Class { parities } => Self::Class { parities: lists(parities) },
            Reason::Pagoda { weights } => Self::Pagoda { weights: weights.clone() },
            Reason::Exits { certificate } => Self::Exits(match &certificate.0 {
                Refuted::Goal(tree) => ExitsRecord { proof: proof(tree), ..Default::default() },
                Refuted::Finishes(finishes) => ExitsRecord {
                    proof: Vec::new(),
                    pegs: Some(finishes.pegs),
                    parities: lists(&finishes.parities),
                    pagodas: Some(finishes.pagodas.clone()),
                    finishes: Some(finishes.goals.iter().map(finish).collect()),
                },
            }),
            &Reason::Exhausted { positions } => Self::Exhausted { positions: Some(positions) },
            &Reason::Unsat { horizon, unconfirmed } => {
                Self::Unsat { horizon: Some(horizon), unconfirmed }
            }
        }
    }

    /// Why a goal is impossible, to be drawn.
    pub(crate) fn on(self, board: &Board) -> Result<Reason, String> {
        let one_for_each_hole = |weights: Vec<i64>| {
            let fits = weights.len() == board.holes().len();
            fits.then_some(weights).ok_or("the weights are for another board")
        };
        let priced = |&RegionRecord { holes: ref list, exits, price }: &_| {
            holes(board, list).map(|holes| (Region { holes, exits }, price))
        };
        let node = |node| match node {
            NodeRecord::Split { jump, at_most } => {
                let (from, to) = ends(board, &jump)?;
                let jump = board.jump_between(from, to).ok_or("the proof splits on no jump")?;
                Ok::<_, String>(ProofNode::Split { jump, at_most })
            }
            NodeRecord::Leaf { weights, regions } => {
                let regions = regions.iter().map(priced).try_collect()?;
                Ok(ProofNode::Leaf(Weighting { weights: one_for_each_hole(weights)?, regions }))
            }
        };
        Ok(match self {
            Self::PegCount => Reason::PegCount,
            Self::Class { parities: Some(sets) } => {
                Reason::Class { parities: sets.iter().map(|set| holes(board, set)).try_collect()? }
            }
            Self::Pagoda { weights } => Reason::Pagoda { weights: one_for_each_hole(weights)? },
            Self::Exits(ExitsRecord { proof, .. }) if !proof.is_empty() => {
                let tree = proof.into_iter().map(node).try_collect()?;
                Reason::Exits { certificate: Certificate(Refuted::Goal(tree)) }
            }
            Self::Exhausted { positions: Some(positions) } => Reason::Exhausted { positions },
            Self::Unsat { horizon: Some(horizon), unconfirmed } => {
                Reason::Unsat { horizon, unconfirmed }
            }
            _ => return Err("the reason lacks a key".into()),
        })
    }
}
