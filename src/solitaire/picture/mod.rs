//! Reads a picture of a board, as `plan show` prints it or as people post it, in two stages.
//!
//! `grid` finds the cells and their columns, whatever they mean. `choice` then tries each `legend`
//! that their symbols allow, has `layout` make a board of it, and takes the one that is meant;
//! `doubt` says what else may be.

mod choice;
mod doubt;
mod grid;
mod layout;
mod legend;

use super::{Board, InputError, Position};
pub(crate) use legend::{FILLER, Legend};

impl Board {
    /// The board and the pegs in a picture, such as [`Board::draw`] makes. A picture in the shape of
    /// a built-in board is that board.
    ///
    /// `X`/`O`, `1`/`0`, `*`/`o` and black and white circles need no `glyphs`. For other pictures
    /// give the character for a peg, then that for an empty hole.
    ///
    /// ```
    /// use pegplan::solitaire::Board;
    ///
    /// let (board, pegs) = Board::from_picture("   O\n  X X\n X X X\nX X X X", None)?;
    /// assert_eq!((board.name(), pegs.len()), ("triangle4", 9));
    ///
    /// assert!(Board::from_picture("oo.\n...", None).is_err());
    /// let (board, pegs) = Board::from_picture("oo.\n...", Some("o."))?;
    /// assert_eq!((board.name(), pegs), ("rect3x2", board.position("a1 b1")?));
    /// # Ok::<(), pegplan::solitaire::InputError>(())
    /// ```
    pub fn from_picture(
        picture: &str,
        glyphs: Option<&str>,
    ) -> Result<(Self, Position), InputError> {
        let legend = glyphs.map(Legend::parse).transpose()?.unwrap_or_default();
        let reading = Reader { legend, expected: None }.read(picture, Purpose::Position)?;
        Ok((reading.board, reading.pegs))
    }
}

/// What a picture is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It does not matter which holes hold pegs.
    Board,
    /// There should be a jump to play.
    Start,
    /// Any pegs will do, as in a goal.
    Position,
}

/// What a picture shows.
#[derive(Clone)]
pub(crate) struct Reading {
    pub(crate) board: Board,
    pub(crate) pegs: Position,
    /// What else may have been meant, which users must be told.
    pub(crate) doubt: Option<String>,
    /// The glyphs, if they were guessed: a goal is likely to be drawn in its start's.
    pub(crate) guess: Option<String>,
}

/// What is known of a picture before it is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reader<'a> {
    pub(crate) legend: Legend<'a>,
    /// It settles a doubt, but a picture of another board is still read as that other board.
    pub(crate) expected: Option<&'a Board>,
}

impl Reader<'_> {
    pub(crate) fn read(self, picture: &str, purpose: Purpose) -> Result<Reading, InputError> {
        let mut grid = grid::find(picture, self.legend)?;
        if let Some(board) = self.expected {
            layout::fold_list(&mut grid, board)?;
        }
        choice::choose(&grid, self, purpose)
    }
}

fn at_line(line: usize, cause: impl Into<String>) -> InputError {
    InputError::new(cause).within(format_args!("line {line}"))
}
