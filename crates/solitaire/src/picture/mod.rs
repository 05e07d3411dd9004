//! Reads a picture of a board, as `plan show` prints it or as people post it.
//!
//! `cells` finds the cells, whatever they mean. `layout` makes a board of those that a `legend`
//! calls holes. This module chooses the legend, and refuses what can be read in two ways.

mod cells;
mod layout;
mod legend;
mod stagger;

use std::cmp::Reverse;

pub(crate) use cells::LATTICE_KEY;
use cells::Picture;
use itertools::Itertools;
use layout::{is_known, lay_out};
pub(crate) use legend::{FILLER, Legend};
use legend::{Role, custom, legends};
use pegplan_base::Error;
use pegplan_base::grid::{Alphabet, at_line};
use pegplan_base::text::{counted, quoted};

use super::catalog::{CUSTOM, built_in_shapes};
use super::{Board, Lattice, Position};

impl Board {
    /// The board and the pegs in a picture, such as [`Board::draw`] makes. A picture in the shape of
    /// a built-in board is that board.
    ///
    /// `X`/`O`, `1`/`0`, `*`/`o` and black and white circles need no `glyphs`. For other pictures
    /// give the character for a peg, then that for an empty hole.
    ///
    /// Staggered rows are on the triangular lattice, and others on the square one, unless a line
    /// such as `lattice: diagonal` names another. An array that may be meant as triangular is
    /// refused without such a line.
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
        let legend = glyphs.map(Legend::parse).transpose()?;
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
    /// The value of `--glyphs` that asks for this reading.
    pub(crate) glyphs: String,
    /// What was assumed, which users must be told.
    pub(crate) warning: Option<String>,
}

impl Reading {
    fn is_game(&self) -> bool {
        !self.board.legal_jumps(self.pegs).is_empty()
    }

    /// The flag that asks for it, and what that gives.
    fn hint(&self) -> String {
        let holes = counted(self.board.holes().len() as u64, "hole");
        let pegs = counted(self.pegs.len() as u64, "peg");
        format!("--glyphs {} ({}, {holes}, {pegs})", quoted(&self.glyphs), self.board.name())
    }
}

/// What is known of a picture before it is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reader<'a> {
    pub(crate) legend: Option<Legend<'a>>,
    /// It settles a doubt, but a picture of another board is still read as that other board.
    pub(crate) expected: Option<&'a Board>,
    /// It overrules the picture's own word.
    pub(crate) lattice: Option<Lattice>,
}

impl Reader<'_> {
    pub(crate) fn read(mut self, text: &str, purpose: Purpose) -> Result<Reading, Error> {
        let told = self.legend.unwrap_or_default();
        let knows = |symbol: &str| {
            told.named(symbol).or(custom(symbol)).is_some_and(|it| it != Role::Faint)
        };
        let (grid, stated) = cells::find(text, told, Alphabet(&knows))?;
        self.lattice = self.lattice.or(stated).or(self.expected.map(Board::lattice));
        let picture = Picture::new(&grid, stated.is_some(), self.expected)?;
        let mut reading = match self.legend {
            Some(legend) => self.read_in(picture.with_filler(legend)?, &picture)?,
            None => self.read_by_custom(&picture, purpose)?,
        };
        let board = &reading.board;
        if picture.is_shown {
            return Ok(reading);
        }
        if self.lattice.is_none()
            && board.name() == CUSTOM
            && stagger::looks_triangular(board.shape())
        {
            let doubt = "it may be a triangular board, written as an array; give --lattice triangular for jumps in six directions, or --lattice square, or add a line such as `lattice: square`";
            // Filling it with `~` is the way to ask for a staircase.
            if !picture.symbols().contains("~") || !stagger::is_staircase(board.shape()) {
                return Err(Error::input(doubt));
            }
            reading.warning = Some(format!("it is read as a staircase, but {doubt}"));
        }
        match lookalike(&reading).filter(|_| purpose == Purpose::Start && self.expected.is_none()) {
            Some(like) => Err(Error::input(format!(
                "it may be the {0} board, as a list or with its empty holes drawn like the blank cells off it; give --board {0}, or {1} to read it as drawn",
                like.name(),
                if board.name() == CUSTOM {
                    "this file as --board".into()
                } else {
                    format!("--board {}", board.name())
                }
            ))),
            None => Ok(reading),
        }
    }

    fn read_in(self, legend: Legend, picture: &Picture) -> Result<Reading, Error> {
        let (board, pegs) = lay_out(picture, legend, self.lattice, self.expected)?;
        Ok(Reading { board, pegs, glyphs: legend.glyphs(), warning: None })
    }

    /// Custom comes first. Without it, only a known board can tell what the symbols mean.
    fn read_by_custom(self, picture: &Picture, purpose: Purpose) -> Result<Reading, Error> {
        let legends = legends(&picture.census());
        let is_board = purpose == Purpose::Board;
        let usual = legends.iter().filter(|it| it.is_customary(is_board));
        let usual =
            usual.max_set_by_key(|it| it.closeness()).into_iter().exactly_one().ok().copied();
        if let Some(legend) = usual.filter(|_| picture.is_shown) {
            return self.read_in(legend, picture);
        }
        let read = |&legend| Some((legend, self.read_in(legend, picture).ok()?));
        let is_known = |it: &Reading| is_known(&it.board, self.expected);
        // The likeliest comes first.
        let all = legends.iter().filter_map(read).sorted_by_cached_key(|(legend, it)| {
            let is_game = it.is_game() && !is_board;
            Reverse((
                is_known(it),
                is_game,
                picture.can_fill(*legend),
                legend.closeness(),
                it.pegs.len(),
            ))
        });
        let all = all.collect_vec();
        let known = || all.iter().filter(|(legend, it)| is_known(it) && picture.can_fill(*legend));
        let is_plain = |legend: &Legend| {
            Some(*legend) == usual || legend.roles() == [Role::Peg, Role::Faint].map(Some)
        };
        let has_one_vacancy =
            |it: &Reading| it.is_game() && it.board.complement(it.pegs).len() == 1;
        let is_worth_naming = |(legend, it): &(Legend, Reading)| {
            let is_most = 2 * it.board.holes().len() > picture.symbols().count();
            is_known(it) || (is_most && picture.grid.is_recognised && picture.can_fill(*legend))
        };
        let ask = |cause: &str, readings: &[&Reading]| {
            let hints = readings.iter().map(|it| it.hint()).join(" or ");
            at_line(picture.rows[0].line, format!("{cause} give {hints}"))
        };
        let (legend, taken) = match (known().find(|it| is_plain(&it.0)), known().next(), usual) {
            (Some(plain), ..) => plain.clone(),
            (_, Some((_, best)), _)
                if is_board || (purpose == Purpose::Start && has_one_vacancy(best)) =>
            {
                let warning = format!("by its outline, it is read as with {}", best.hint());
                return Ok(Reading { warning: Some(warning), ..best.clone() });
            }
            (.., Some(usual))
                if known().all(|(it, _)| usual.off.is_empty() || it.off == usual.off) =>
            {
                (usual, self.read_in(picture.with_filler(Legend { off: "", ..usual })?, picture)?)
            }
            _ if all.first().is_some_and(is_worth_naming) => {
                let likeliest = all.iter().map(|(_, it)| it).take(2).collect_vec();
                return Err(ask("its symbols can be read in more than one way;", &likeliest));
            }
            _ => return Err(picture.unreadable()),
        };
        let mut others = all.iter().filter(|(other, _)| *other != legend);
        let (cause, rival) = match purpose {
            Purpose::Start if taken.pegs.is_empty() || taken.pegs == taken.board.full() => (
                "all the holes of the start are alike; draw each empty hole or give --board, as a blank is off the board, or else",
                others.find(|(_, it)| it.is_game() || it.board == taken.board),
            ),
            Purpose::Start if !taken.is_game() => (
                "the start has no legal jump, so pegs and holes may be the other way round;",
                others.find(|(other, it)| it.is_game() && other.peg == legend.hole),
            ),
            Purpose::Board
                if !is_known(&taken) && legend.hole == "0" && taken.board.shape().is_full() =>
            {
                (
                    "it may be a mask, with 0 off the board;",
                    others.find(|(it, _)| it.off == "0" && it.hole.is_empty()),
                )
            }
            _ => ("", None),
        };
        match rival {
            Some((_, rival)) => Err(ask(cause, &[rival, &taken])),
            None => Ok(taken),
        }
    }
}

/// The built-in board that a start may be meant for, though it was read as another.
fn lookalike(Reading { board: drawn, pegs, .. }: &Reading) -> Option<Board> {
    let (shape, cells) = (drawn.shape(), drawn.holes().len());
    let is_list = shape.is_full() && shape.width.min(shape.height) == 1;
    let is_like = |board: &Board| {
        let holes = board.holes().len();
        // A few pegs fit a triangle or a hexagon by chance.
        let is_telling = board.lattice() == Lattice::Square || 4 * pegs.len() > 3 * holes;
        holes > 10
            && is_known(board, None)
            && if is_list {
                [holes, board.shape().width.pow(2)].contains(&cells)
            } else {
                is_telling && layout::pegs_as_on(drawn, *pegs, board).is_some()
            }
    };
    let near = built_in_shapes().filter(|it| is_list || it.height == shape.height);
    near.map(Board::from_shape)
        .filter(is_like)
        .min_by_key(|it| (it.holes().len() != cells, it.holes().len()))
}
