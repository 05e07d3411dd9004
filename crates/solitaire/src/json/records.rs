//! What counting and playing print as JSON.

use pegplan_base::Stop;
use pegplan_base::text::seconds;
use serde::Serialize;

use super::{ProblemRecord, labels, pairs};
use crate::position::Label;
use crate::search::Counted;
use crate::tally::Tally;
use crate::{Jump, Position, Problem};

#[derive(Serialize)]
pub struct CountRecord<'a> {
    status: &'static str,
    #[serde(flatten)]
    problem: ProblemRecord,
    #[serde(flatten)]
    figures: Option<Figures<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
}

#[derive(Serialize)]
struct Figures<'a> {
    #[serde(flatten)]
    reach: Reach<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    winning: Option<u64>,
    /// In decimal, as it may be too large for other programs' JSON numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distinct: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chance: Option<f64>,
    seconds: f64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reach<'a> {
    Known { reachable: u64, by_pegs: &'a [u64], finishes: Vec<Label> },
    Unknown { reachable_stopped: Stop },
}

impl<'a> CountRecord<'a> {
    pub fn new(problem: &Problem, tally: &'a Tally) -> Self {
        let figures = tally.counted.as_ref().map(|counted| Figures {
            reach: match counted {
                Counted::All(counts) => Reach::Known {
                    reachable: counts.reachable(),
                    by_pegs: counts.by_pegs(),
                    finishes: counts.finishes().iter().copied().map(Label).collect(),
                },
                Counted::OnlySolutions(_, stop) => Reach::Unknown { reachable_stopped: *stop },
            },
            winning: counted.solutions().map(|solutions| solutions.winning),
            solutions: counted.solutions().map(|solutions| solutions.lines.to_string()),
            distinct: tally.distinct.map(|distinct| distinct.to_string()),
            chance: tally.chance,
            seconds: seconds(tally.elapsed),
        });
        let status = if tally.stop.is_none() { "solved" } else { "unknown" };
        Self { status, problem: ProblemRecord::new(problem), figures, stopped: tally.stop }
    }
}

#[derive(Serialize)]
pub struct GameRecord {
    #[serde(flatten)]
    problem: ProblemRecord,
    jumps: Vec<[Label; 2]>,
    r#final: Vec<Label>,
    pegs: usize,
}

impl GameRecord {
    pub fn new(problem: &Problem, jumps: &[Jump], end: Position) -> Self {
        let r#final = labels(problem.board(), end);
        Self { problem: ProblemRecord::new(problem), jumps: pairs(jumps), r#final, pegs: end.len() }
    }
}
