//! The game object: a French board and its pegs, driven by hole numbers.

use itertools::Itertools;
use pegplan_base::{Error, Limits, Stop};

use super::drawing::Glyphs;
use super::{Board, Hole, IllegalJump, Jump, Options, Position, Problem};

/// Why a call on a [`Solitaire`] failed. A call that fails changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// This number is not a hole.
    #[error("Invalid configuration.")]
    InvalidConfiguration(i64),
    /// A jump is against the rules. The cause is `None` if it names a number that is not a hole.
    #[error("Invalid sequence of jumps.")]
    InvalidJumps(#[source] Option<IllegalJump>),
    /// A limit stopped the search before it knew the answer.
    #[error("the search gave up: {0}")]
    Stopped(Stop),
    /// The search itself failed.
    #[error(transparent)]
    Failed(#[from] Error),
}

/// A French board that starts empty. Holes are `column * 10 + row` from the bottom left.
///
/// ```
/// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } }
/// use pegplan::solitaire::Solitaire;
///
/// let mut game = Solitaire::new();
/// game.set_configuration(&[35, 45, 34, 44])?;
/// let jumps = game.generated_sequence_of_jumps(Some(&[23]))?;
/// game.apply_jumps(&jumps)?;
/// assert_eq!(game.get_configuration(), [23]);
/// # Ok::<(), pegplan::solitaire::GameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solitaire {
    board: Board,
    pegs: Position,
    glyphs: Glyphs,
    limits: Limits,
}

impl Default for Solitaire {
    fn default() -> Self {
        Self::new()
    }
}

impl Solitaire {
    /// An empty board, drawn in letters, whose searches have no timeout.
    pub fn new() -> Self {
        Self {
            board: Board::french(),
            pegs: Position::default(),
            glyphs: Glyphs::LETTERS,
            limits: Limits::default(),
        }
    }

    /// Draws black and white circles in place of `X` and `O`.
    #[must_use]
    pub fn unicode(self, unicode: bool) -> Self {
        Self { glyphs: Glyphs::new(unicode), ..self }
    }

    /// Keeps each search within these limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Puts pegs on exactly these holes, given in any order and with repeats.
    pub fn set_configuration(&mut self, holes: &[i64]) -> Result<(), GameError> {
        self.pegs = self.position(holes)?;
        Ok(())
    }

    /// Puts pegs on all other holes. Numbers that are not holes are ignored.
    pub fn set_complement_configuration(&mut self, holes: &[i64]) {
        self.pegs = self.board.complement(
            holes.iter().filter_map(|&number| self.board.hole_numbered(number)).collect(),
        );
    }

    /// The pegs, top to bottom and then left to right.
    pub fn get_configuration(&self) -> Vec<i64> {
        self.board.pegs(self.pegs).into_iter().map(number).collect()
    }

    /// The number of pegs.
    pub fn get_configuration_length(&self) -> usize {
        self.pegs.len()
    }

    /// Whether the pegs are exactly these. It is false if one is not a hole.
    pub fn configuration_is(&self, holes: &[i64]) -> bool {
        self.position(holes).is_ok_and(|position| position == self.pegs)
    }

    /// The board as seven lines.
    pub fn display_configuration(&self) -> String {
        self.board.draw_in(self.pegs, self.glyphs)
    }

    /// The legal jumps as `[from, to]`, in canonical order of `from` and then of `to`.
    pub fn list_possible_next_jump(&self) -> Vec<[i64; 2]> {
        numbered(&self.board.legal_jumps(self.pegs))
    }

    /// Plays all of the jumps, or none.
    pub fn apply_jumps(&mut self, jumps: &[[i64; 2]]) -> Result<(), GameError> {
        self.advance(jumps, Board::trace).map(drop)
    }

    /// Undoes all of the jumps, listed as they were played, or none.
    pub fn apply_reverse_jumps(&mut self, jumps: &[[i64; 2]]) -> Result<(), GameError> {
        self.advance(jumps, Board::trace_back).map(drop)
    }

    /// As [`apply_jumps`](Self::apply_jumps), and returns the board after each jump.
    pub fn display_jumps(&mut self, jumps: &[[i64; 2]]) -> Result<String, GameError> {
        self.advance(jumps, Board::trace).map(|steps| self.pictures(&steps))
    }

    /// As [`apply_reverse_jumps`](Self::apply_reverse_jumps), and returns the board after each.
    pub fn display_reverse_jumps(&mut self, jumps: &[[i64; 2]]) -> Result<String, GameError> {
        self.advance(jumps, Board::trace_back).map(|steps| self.pictures(&steps))
    }

    /// Jumps that reach exactly `goal`, or the fewest pegs if there is none. The list is empty if
    /// the goal is proved impossible; a limit that is reached is an error instead.
    pub fn generated_sequence_of_jumps(
        &self,
        goal: Option<&[i64]>,
    ) -> Result<Vec<[i64; 2]>, GameError> {
        let goal = goal.map(|holes| self.position(holes)).transpose()?;
        let problem = Problem::on(&self.board, self.pegs, goal);
        let answer = problem.solve(&Options::default().limits(self.limits.clone()))?;
        answer
            .stop()
            .map_or_else(|| Ok(numbered(answer.jumps())), |stop| Err(GameError::Stopped(stop)))
    }

    fn position(&self, holes: &[i64]) -> Result<Position, GameError> {
        holes
            .iter()
            .map(|&number| {
                self.board.hole_numbered(number).ok_or(GameError::InvalidConfiguration(number))
            })
            .collect()
    }

    fn advance(
        &mut self,
        jumps: &[[i64; 2]],
        trace: impl Fn(&Board, Position, &[(Hole, Hole)]) -> Result<Vec<(Jump, Position)>, IllegalJump>,
    ) -> Result<Vec<(Jump, Position)>, GameError> {
        let ends = |&[from, to]: &[i64; 2]| {
            self.board.hole_numbered(from).zip(self.board.hole_numbered(to))
        };
        let ends: Vec<_> =
            jumps.iter().map(ends).collect::<Option<_>>().ok_or(GameError::InvalidJumps(None))?;
        let steps = trace(&self.board, self.pegs, &ends)
            .map_err(|illegal| GameError::InvalidJumps(Some(illegal)))?;
        self.pegs = steps.last().map_or(self.pegs, |&(_, end)| end);
        Ok(steps)
    }

    fn pictures(&self, steps: &[(Jump, Position)]) -> String {
        steps.iter().map(|&(_, position)| self.board.draw_in(position, self.glyphs)).join("\n")
    }
}

fn number(hole: Hole) -> i64 {
    hole.number().expect("the French board's holes have numbers").into()
}

fn numbered(jumps: &[Jump]) -> Vec<[i64; 2]> {
    jumps.iter().map(|jump| [number(jump.from), number(jump.to)]).collect()
}
