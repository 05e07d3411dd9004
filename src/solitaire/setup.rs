//! A problem as users state it, by flags or by JSON keys, and the defaults for what they leave out.

use super::catalog::DEFAULT_PUZZLE;
use super::{Board, InputError, Position, Problem};
use crate::text::quoted;

/// A list of holes not yet read, since that takes the board.
pub(crate) struct Holes {
    /// The flag or key that gave it.
    pub(crate) place: &'static str,
    pub(crate) text: String,
}

impl Holes {
    fn on(&self, board: &Board) -> Result<Position, InputError> {
        board.position(&self.text).map_err(|error| error.within(self.place))
    }
}

/// The ways to give a start.
pub(crate) enum Start {
    Pegs(Holes),
    Vacant(Holes),
    Puzzle(String),
}

/// The parts of a problem that were given.
pub(crate) struct Setup {
    pub(crate) board: Option<Board>,
    pub(crate) start: Option<Start>,
    pub(crate) goal: Option<Holes>,
}

/// A problem, with what users should be told of a default that it rests on.
pub(crate) struct Stated {
    pub(crate) problem: Problem,
    pub(crate) note: Option<String>,
}

impl Setup {
    pub(crate) fn resolve(self) -> Result<Stated, InputError> {
        let board = self.board.clone().unwrap_or_else(Board::french);
        let (mut problem, note) = match &self.start {
            Some(Start::Pegs(holes)) => (Problem::new(&board, holes.on(&board)?, None)?, None),
            Some(Start::Vacant(holes)) => {
                (Problem::new(&board, board.complement(holes.on(&board)?), None)?, None)
            }
            Some(Start::Puzzle(name)) => (Problem::named(name)?, None),
            None => default_start(&board).map(|(problem, note)| (problem, Some(note)))?,
        };
        if let (Some(Start::Puzzle(name)), Some(asked)) = (&self.start, &self.board)
            && *asked != problem.board
        {
            return Err(InputError::new(format!(
                "the puzzle {} is played on the {} board, not on {}; leave the board out",
                quoted(name),
                problem.board.name(),
                asked.name()
            )));
        }
        problem.board = problem.board.in_notation(board.notation());
        if let Some(goal) = &self.goal {
            problem.goal = Some(goal.on(&problem.board)?);
        }
        Ok(Stated { problem, note })
    }
}

fn default_start(board: &Board) -> Result<(Problem, String), InputError> {
    if board.name() == "french" {
        let problem = Problem::named(DEFAULT_PUZZLE)?;
        let note = format!(
            "No start was given, so this is the puzzle '{DEFAULT_PUZZLE}': pegs on {}.",
            board.list(problem.start)
        );
        return Ok((problem, note));
    }
    let start = board.customary_start().ok_or_else(|| {
        InputError::new(format!("the {} board has no customary start; give --start, --start-file or --vacant, as in --vacant {}", board.name(), board.holes()[0]))
    })?;
    let note = format!(
        "No start was given, so this is the customary one: {} vacant.",
        board.list(board.complement(start))
    );
    Ok((Problem::new(board, start, None)?, note))
}
