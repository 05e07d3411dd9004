//! Reads a picture of a board, as `plan show` prints it or as people type it.
//!
//! `scan` finds the rows among captions and rulers, `legend` lists what their symbols may mean, and
//! `layout` puts them on a grid. Where several readings are possible, one is taken only if it alone
//! gives a board that is known; otherwise the picture is refused, never guessed at.

mod doubt;
mod layout;
mod legend;
mod rulers;
mod scan;
mod tables;

use itertools::Itertools;

use super::{Board, InputError, Position};
pub(crate) use legend::{FILLER, Legend};

/// A board and the pegs on it.
type Reading = (Board, Position);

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
        Reader { legend: glyphs.map(Legend::parse).transpose()?, expected: None }.position(picture)
    }
}

/// What is known of a picture before it is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reader<'a> {
    pub(crate) legend: Option<Legend>,
    /// It settles a doubt, but a picture of another board is still read as that other board.
    pub(crate) expected: Option<&'a Board>,
}

impl Reader<'_> {
    pub(crate) fn position(self, picture: &str) -> Result<Reading, InputError> {
        self.read(picture, true)
    }

    /// The board alone, for which it does not matter which holes hold pegs.
    pub(crate) fn board(self, picture: &str) -> Result<Board, InputError> {
        self.read(picture, false).map(|(board, _)| board)
    }

    fn read(self, picture: &str, pegs_matter: bool) -> Result<Reading, InputError> {
        let rows = scan::rows(picture, self.legend)?;
        let lay_out = |legend| layout::lay_out(&rows, legend, self.expected);
        if let Some(legend) = self.legend {
            return lay_out(legend);
        }
        let choices = legend::choices(&rows, pegs_matter);
        let known = |legends: &[Legend]| -> Vec<Reading> {
            let readings = legends.iter().filter_map(|&legend| lay_out(legend).ok());
            readings
                .filter(|(board, _)| is_known(board, self.expected))
                .map(|(board, pegs)| (board, if pegs_matter { pegs } else { Position::default() }))
                .dedup()
                .collect()
        };
        match (&known(&choices.likely)[..], choices.usual) {
            ([reading], _) => Ok(reading.clone()),
            ([], Some(usual)) if known(&choices.rivals).is_empty() => lay_out(usual),
            _ => Err(doubt::refusal(&rows, self.expected)),
        }
    }
}

/// Whether `board` is the one expected or, with none expected, a shape that nobody draws by chance.
fn is_known(board: &Board, expected: Option<&Board>) -> bool {
    expected.map_or_else(|| board.customary_start().is_some(), |expected| board == expected)
}

fn at_line(line: usize, cause: impl Into<String>) -> InputError {
    InputError::new(cause).within(format_args!("line {line}"))
}
