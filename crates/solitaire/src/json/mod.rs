//! Problems and answers as JSON.

mod answer;
mod problem;
mod puzzle;
pub(crate) mod reason;
mod records;
mod table;

pub use answer::AnswerRecord;
pub(crate) use answer::FORMAT;
pub(crate) use problem::board_of_shape;
pub use problem::{ProblemKeys, ProblemRecord};
pub use puzzle::{PuzzleRecord, ShortfallRecord};
pub use records::{CountRecord, GameRecord};
pub use table::TableRecord;

use super::position::Label;
use super::{Board, Jump, Position};

/// The pegs of `position`, in canonical order.
pub fn labels(board: &Board, position: Position) -> Vec<Label> {
    board.pegs(position).into_iter().map(Label).collect()
}

/// Jumps as `[from, to]`.
pub(crate) fn pairs(jumps: &[Jump]) -> Vec<[Label; 2]> {
    jumps.iter().map(|jump| [Label(jump.from), Label(jump.to)]).collect()
}
