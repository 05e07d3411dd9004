//! Reads a picture of a board, as `plan show` prints it or as people post it, in two stages.
//!
//! `grid` finds the cells and their columns, whatever they mean. `choice` then tries each `legend`
//! that their symbols allow, has `layout` make a board of it (through `rows` and
//! `stagger`), and takes the one that is meant; `doubt` says what else may be.

mod choice;
mod doubt;
mod grid;
mod layout;
mod legend;
mod rows;
mod stagger;

use itertools::Itertools;
pub(crate) use legend::{FILLER, Legend};
use pegplan_base::Error;

use super::{Board, Lattice, Position};

/// The word that begins a line such as `lattice: diagonal`.
pub(crate) const LATTICE_KEY: &str = "lattice";

impl Board {
    /// The board and the pegs in a picture, such as [`Board::draw`] makes. A picture in the shape of
    /// a built-in board is that board.
    ///
    /// `X`/`O`, `1`/`0`, `*`/`o` and black and white circles need no `glyphs`. For other pictures
    /// give the character for a peg, then that for an empty hole.
    ///
    /// Staggered rows are on the triangular lattice, and others on the square one, unless a line
    /// such as `lattice: diagonal` names another.
    ///
    /// ```
    /// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } }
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
    pub fn from_picture(picture: &str, glyphs: Option<&str>) -> Result<(Self, Position), Error> {
        let legend = glyphs.map(Legend::parse).transpose()?.unwrap_or_default();
        let reading = Reader { legend, ..Reader::default() }.read(picture, Purpose::Position)?;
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
    /// It overrules the picture's own word.
    pub(crate) lattice: Option<Lattice>,
}

impl Reader<'_> {
    pub(crate) fn read(mut self, picture: &str, purpose: Purpose) -> Result<Reading, Error> {
        let (picture, stated) = take_lattice(picture)?;
        self.lattice = self.lattice.or(stated).or(self.expected.map(Board::lattice));
        let mut grid = grid::find(&picture, self.legend)?;
        grid.is_array_shown = grid.is_shown && stated.is_some() && grid.is_block();
        if let Some(board) = self.expected {
            layout::fold_list(&mut grid, board)?;
        }
        let reading = choice::choose(&grid, self, purpose)?;
        let is_open = self.lattice.is_none() && !grid.is_shown;
        let doubt = is_open.then(|| doubt::lattice_doubt(&reading.board)).flatten();
        Ok(Reading { doubt: doubt::joined([reading.doubt, doubt]), ..reading })
    }
}

/// The picture without its line `lattice: NAME`, which may be a comment, and the lattice named there.
fn take_lattice(picture: &str) -> Result<(String, Option<Lattice>), Error> {
    let (picture, mut stated) = (picture.replace("\r\n", "\n"), None);
    let mut lines = picture.split(['\n', '\r']).collect_vec();
    for (number, line) in (1..).zip(&mut lines) {
        let Some((key, name)) = line.split_once([':', '=']) else { continue };
        let [key, name] = [key, name].map(|word| word.trim_matches(|c: char| !c.is_alphabetic()));
        if key.eq_ignore_ascii_case(LATTICE_KEY) && name.chars().all(char::is_alphabetic) {
            let lattice =
                name.parse().map_err(|error: Error| at_line(number, error.to_string()))?;
            if stated.replace(lattice).is_some_and(|earlier| earlier != lattice) {
                return Err(at_line(number, "an earlier line names another lattice; remove one"));
            }
            *line = "";
        }
    }
    Ok((lines.join("\n"), stated))
}

fn at_line(line: usize, cause: impl Into<String>) -> Error {
    Error::input(cause).within(format_args!("line {line}"))
}
