//! The built-in boards and puzzles, as text and as JSON.

use pegplan_base::Error;
use pegplan_base::text::counted;
use serde::Serialize;

use super::text;
use crate::catalog::{PUZZLES, built_in_shapes};
use crate::drawing::Glyphs;
use crate::json::{ProblemRecord, labels};
use crate::notation::pegs_on;
use crate::position::Label;
use crate::shape::MAX_HOLES;
use crate::{Board, Hole, Position, Problem};

#[derive(Serialize)]
pub struct BoardRecord {
    name: String,
    lattice: &'static str,
    holes: Vec<Label>,
    /// The customary vacancy.
    vacant: Option<Vec<Label>>,
    picture: String,
}

impl BoardRecord {
    pub fn new(board: &Board) -> Self {
        Self {
            name: board.name().to_owned(),
            lattice: board.lattice().name(),
            holes: board.holes().iter().copied().map(Label).collect(),
            vacant: vacancy(board).map(|vacant| labels(board, vacant)),
            picture: board.draw(Position::default()),
        }
    }
}

/// Every built-in board, with one rectangle to stand for all.
pub fn built_in_boards() -> Result<Vec<Board>, Error> {
    built_in_shapes()
        .map(|shape| Ok(Board::from_shape(shape)))
        .chain([Board::named("rect6x6")])
        .collect()
}

/// Each board with the names of its holes; one alone has its algebraic names too.
pub fn boards(boards: &[Board]) -> String {
    let ending = match boards {
        [board] if board.holes()[0].to_string() != board.holes()[0].algebraic() => {
            format!(
                "The same holes by their algebraic names\n{}",
                board.draw_labels(Hole::algebraic)
            )
        }
        [board] if board.holes()[0].number().is_some() => String::new(),
        [_] => "Boards past 9x9 have algebraic names only.\n".into(),
        _ => format!(
            "Any rectCOLUMNSxROWS of up to {MAX_HOLES} holes is built in, and --board FILE reads a picture of your own.\n\
             `plan boards NAME` draws any of them, with the algebraic names too.\n"
        ),
    };
    boards.iter().map(entry).chain([ending]).collect()
}

fn entry(board: &Board) -> String {
    let vacancy = vacancy(board).map(|hole| format!(", customary vacancy {}", board.list(hole)));
    format!(
        "{}: {}{}{}{}.\n{}\n",
        board.name(),
        counted(board.holes().len() as u64, "hole"),
        board.lattice_suffix(),
        vacancy.unwrap_or_default(),
        board.catalogued().map(|named| format!(". {}", named.about)).unwrap_or_default(),
        board.draw_numbers()
    )
}

fn vacancy(board: &Board) -> Option<Position> {
    board.customary_start().map(|start| board.complement(start))
}

#[derive(Serialize)]
pub struct PuzzleEntry {
    name: &'static str,
    #[serde(flatten)]
    problem: ProblemRecord,
    #[serde(skip)]
    pub text: String,
}

/// Every named puzzle, or `only` this one.
pub fn puzzles(only: Option<&str>) -> Result<Vec<PuzzleEntry>, Error> {
    let only = only.map(Problem::named).transpose()?;
    let mut entries = Vec::new();
    for (name, problem) in PUZZLES.iter().map(|puzzle| (puzzle.name, puzzle.problem())) {
        let problem = problem?;
        let (board, start) = (problem.board(), problem.start());
        let text = format!(
            "{name}: {} on the {} board, to {}.\n{}",
            counted(start.len() as u64, "peg"),
            board.name(),
            problem.goal().map_or("as few as possible".into(), |goal| pegs_on(board, goal)),
            text::numbered(board, start, None, Glyphs::LETTERS)
        );
        if only.as_ref().is_none_or(|only| *only == problem) {
            entries.push(PuzzleEntry { name, problem: ProblemRecord::new(&problem), text });
        }
    }
    Ok(entries)
}
