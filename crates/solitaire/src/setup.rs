//! A problem as users state it, by flags or by JSON keys, and the defaults for what they leave out.

use pegplan_base::Error;
use pegplan_base::text::quoted;

use super::catalog::DEFAULT_PUZZLE;
use super::{Board, Lattice, Position, Problem};

/// A list of holes not yet read, since that takes the board.
pub struct Holes {
    /// The flag or key that gave it.
    pub place: &'static str,
    pub text: String,
}

impl Holes {
    fn on(&self, board: &Board) -> Result<Position, Error> {
        board.position(&self.text).map_err(|error| error.within(self.place))
    }
}

/// The ways to give a start.
pub enum Start {
    Pegs(Holes),
    Vacant(Holes),
    Puzzle(String),
}

/// The parts of a problem that were given.
pub struct Setup {
    pub board: Option<Board>,
    /// It replaces that of the board, or of the puzzle.
    pub lattice: Option<Lattice>,
    pub start: Option<Start>,
    pub goal: Option<Holes>,
}

/// A problem, with what users should be told of a default that it rests on.
pub struct Stated {
    pub problem: Problem,
    pub note: Option<String>,
}

impl Setup {
    pub fn resolve(self) -> Result<Stated, Error> {
        let puzzle = match &self.start {
            Some(Start::Puzzle(name)) => Some(puzzle(name, self.board.as_ref())?),
            _ => None,
        };
        let board = self.board.or(puzzle.as_ref().map(|puzzle| puzzle.board.clone()));
        let board = board.unwrap_or_else(Board::french);
        let board = board.with_lattice(self.lattice.unwrap_or(board.lattice()));
        let (start, note) = match (&self.start, &puzzle) {
            (_, Some(puzzle)) => (puzzle.start, None),
            (Some(Start::Pegs(holes)), _) => (holes.on(&board)?, None),
            (Some(Start::Vacant(holes)), _) => (board.complement(holes.on(&board)?), None),
            _ => default_start(&board).map(|(start, note)| (start, Some(note)))?,
        };
        let mut problem = Problem::new(&board, start, puzzle.and_then(|puzzle| puzzle.goal))?;
        if let Some(goal) = &self.goal {
            problem.goal = Some(goal.on(&problem.board)?);
        }
        Ok(Stated { problem, note })
    }
}

/// The named puzzle, which must be on the holes of the board that was `asked` for.
fn puzzle(name: &str, asked: Option<&Board>) -> Result<Problem, Error> {
    let problem = Problem::named(name)?;
    match asked.filter(|asked| asked.with_lattice(problem.board.lattice()) != problem.board) {
        Some(asked) => Err(Error::input(format!(
            "the puzzle {} is played on the {} board, not on {}; leave the board out",
            quoted(name),
            problem.board.name(),
            asked.name()
        ))),
        None => Ok(problem),
    }
}

fn default_start(board: &Board) -> Result<(Position, String), Error> {
    if board.name() == "french" {
        let start = Problem::named(DEFAULT_PUZZLE)?.start;
        let note = format!(
            "No start was given, so this is the puzzle '{DEFAULT_PUZZLE}': pegs on {}.",
            board.list(start)
        );
        return Ok((start, note));
    }
    let start = board.customary_start().ok_or_else(|| {
        Error::input(format!("the {} board has no customary start; give --start, --start-file or --vacant, as in --vacant {}", board.name(), board.holes()[0]))
    })?;
    let note = format!(
        "No start was given, so this is the customary one: {} vacant.",
        board.list(board.complement(start))
    );
    Ok((start, note))
}
