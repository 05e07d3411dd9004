//! A generated puzzle, as a line that `plan batch` reads.

use pegplan_base::{Status, Stop};
use serde::Serialize;

use super::ProblemRecord;
use crate::Puzzle;

#[derive(Serialize)]
pub struct PuzzleRecord {
    #[serde(flatten)]
    problem: ProblemRecord,
    #[serde(skip_serializing_if = "Option::is_none")]
    rating: Option<Rating>,
}

#[derive(Serialize)]
struct Rating {
    chance: f64,
    /// In decimal, as it may be too large for other programs' JSON numbers.
    solutions: String,
    grade: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    estimated: bool,
}

impl PuzzleRecord {
    pub fn new(puzzle: &Puzzle) -> Self {
        let rating = puzzle.rating().map(|rating| Rating {
            chance: rating.chance(),
            solutions: rating.solutions_in_decimal(),
            grade: rating.grade().name(),
            estimated: rating.is_estimate(),
        });
        Self { problem: ProblemRecord::new(puzzle.problem()), rating }
    }
}

/// Why there are fewer puzzles than were asked for.
#[derive(Serialize)]
pub struct ShortfallRecord {
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
}

impl ShortfallRecord {
    pub fn exhausted(message: String) -> Self {
        Self { status: Status::Impossible, message: Some(message), stopped: None }
    }

    pub fn stopped(stop: Stop) -> Self {
        Self { status: Status::Unknown, message: None, stopped: Some(stop) }
    }
}

impl Puzzle {
    /// The line that `plan generate` prints.
    pub fn to_json(&self) -> String {
        pegplan_question::json(&PuzzleRecord::new(self))
    }
}
