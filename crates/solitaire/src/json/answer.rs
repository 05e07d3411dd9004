//! An answer as it is printed and saved.

use pegplan_base::Stop;
use pegplan_base::text::seconds;
use pegplan_planning::EngineChoice;
use serde::Serialize;

use super::{ProblemRecord, labels, pairs};
use crate::certificate::{Exits, ProofNode, Refuted};
use crate::position::Label;
use crate::{Answer, Board, Maximize, Position, Reason, Status};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    most_pegs: Option<usize>,
    optimal: bool,
    reason: Option<ReasonRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
    engine: &'static str,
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
            problem: ProblemRecord::new(answer.problem()),
            jumps: pairs(answer.jumps()),
            r#final: end.map(|end| labels(board, end)),
            pegs: end.map(|end| end.len()),
            moves: end.map(|_| answer.moves()),
            minimize: answer.least_moves().map(|_| "moves"),
            lower_bound: answer.least_moves().filter(|_| end.is_some()),
            maximize: answer.maximized.map(Maximize::name),
            // There is a bound exactly if the jumps are a solution.
            sweep: (answer.maximized == Some(Maximize::Sweep))
                .then(|| answer.upper_bound().map(|_| answer.sweep())),
            upper_bound: answer.upper_bound(),
            most_pegs: answer.most_pegs,
            optimal: answer.status() == Status::Solved && answer.most_pegs.is_none(),
            reason: answer.reason().map(|reason| ReasonRecord::new(board, reason)),
            stopped: answer.stop(),
            engine: answer.engine().name(),
            seconds: seconds(answer.elapsed()),
            note,
            format: FORMAT,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum ReasonRecord {
    PegCount,
    Class {
        parities: Vec<Vec<Label>>,
    },
    Pagoda {
        weights: Vec<i64>,
    },
    Exits {
        proof: Vec<NodeRecord>,
    },
    #[serde(rename = "exits")]
    ExitsOfFinishes {
        pegs: usize,
        parities: Vec<Vec<Label>>,
        pagodas: Vec<Vec<i64>>,
        finishes: Vec<FinishRecord>,
    },
    Exhausted {
        positions: u64,
    },
    Unsat {
        horizon: usize,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        unconfirmed: bool,
    },
}

impl ReasonRecord {
    fn new(board: &Board, reason: &Reason) -> Self {
        let sets =
            |sets: Vec<Position>| sets.into_iter().map(|holes| labels(board, holes)).collect();
        let proof =
            |tree: Vec<_>| tree.into_iter().map(|node| NodeRecord::new(board, node)).collect();
        match reason.clone() {
            Reason::PegCount => Self::PegCount,
            Reason::Class { parities } => Self::Class { parities: sets(parities) },
            Reason::Pagoda { weights } => Self::Pagoda { weights },
            Reason::Exits { certificate } => match certificate.0 {
                Refuted::Goal(tree) => Self::Exits { proof: proof(tree) },
                Refuted::Finishes(finishes) => Self::ExitsOfFinishes {
                    pegs: finishes.pegs,
                    parities: sets(finishes.parities),
                    pagodas: finishes.pagodas,
                    finishes: (finishes.goals.into_iter())
                        .map(|(goal, tree)| FinishRecord {
                            goal: labels(board, goal),
                            proof: proof(tree),
                        })
                        .collect(),
                },
            },
            Reason::Exhausted { positions } => Self::Exhausted { positions },
            Reason::Unsat { horizon, unconfirmed } => Self::Unsat { horizon, unconfirmed },
        }
    }
}

#[derive(Serialize)]
struct FinishRecord {
    goal: Vec<Label>,
    proof: Vec<NodeRecord>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum NodeRecord {
    Split { jump: [Label; 2], at_most: u16 },
    Leaf { weights: Vec<i64>, regions: Vec<RegionRecord> },
}

#[derive(Serialize)]
struct RegionRecord {
    holes: Vec<Label>,
    exits: Exits,
    price: i64,
}

impl NodeRecord {
    fn new(board: &Board, node: ProofNode) -> Self {
        match node {
            ProofNode::Split { jump, at_most } => {
                Self::Split { jump: [Label(jump.from), Label(jump.to)], at_most }
            }
            ProofNode::Leaf(leaf) => {
                let regions = leaf.regions.into_iter().map(|(region, price)| RegionRecord {
                    holes: labels(board, region.holes),
                    exits: region.exits,
                    price,
                });
                Self::Leaf { weights: leaf.weights, regions: regions.collect() }
            }
        }
    }
}

impl Answer {
    /// The line that `plan --json` prints.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&AnswerRecord::new(self, None))
            .expect("the record has only text keys")
    }
}
