//! A board as lines of text.

use pegplan_base::text::is_wide;

use super::catalog::CUSTOM;
use super::picture::{FILLER, LATTICE_KEY};
use super::{Board, Hole, Lattice, Position};

/// The characters that stand for a peg and for an empty hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyphs {
    pub(crate) peg: char,
    pub(crate) hole: char,
}

impl Glyphs {
    pub(crate) const LETTERS: Self = Self { peg: 'X', hole: 'O' };
    pub(crate) const CIRCLES: Self = Self { peg: '\u{26ab}', hole: '\u{26aa}' };

    pub fn new(unicode: bool) -> Self {
        if unicode { Self::CIRCLES } else { Self::LETTERS }
    }

    pub(crate) fn of(self, position: Position, hole: Hole) -> char {
        if position.contains(hole) { self.peg } else { self.hole }
    }
}

impl Board {
    /// The picture that `plan show` prints: `X` for a peg and `O` for an empty hole.
    /// [`Board::from_picture`] reads it back: where blanks could be misread, `~` fills them, and
    /// where the rows do not show the lattice, a last line such as `lattice: diagonal` names it.
    ///
    /// ```
    /// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } }
    /// use pegplan::solitaire::Board;
    ///
    /// let board = Board::named("triangle4")?;
    /// assert_eq!(board.draw(board.position("2 3 10")?), "   O \n  X X \n O O O \nO O O X \n");
    /// # Ok::<(), pegplan::solitaire::InputError>(())
    /// ```
    pub fn draw(&self, position: Position) -> String {
        self.draw_in(position, Glyphs::LETTERS)
    }

    #[doc(hidden)]
    pub fn draw_in(&self, position: Position, glyphs: Glyphs) -> String {
        self.draw_legibly(1, |hole| glyphs.of(position, hole))
    }

    /// As [`Board::draw_in`], with the rows lined up on a terminal even in wide glyphs.
    #[doc(hidden)]
    pub fn draw_for_terminal(&self, position: Position, glyphs: Glyphs) -> String {
        self.draw_legibly(if is_wide(glyphs.peg) { 2 } else { 1 }, |hole| glyphs.of(position, hole))
    }

    /// A picture in glyphs of this `width` that reads back as this board, in the plainest form that does.
    fn draw_legibly(&self, width: usize, glyph: impl Fn(Hole) -> char) -> String {
        let cell_width = self.cell_width(width);
        let bare = self.draw_cells(cell_width, |hole| {
            format!("{}{}", glyph(hole), " ".repeat(cell_width - width))
        });
        if self.name() != CUSTOM && self.stated_lattice().is_none() {
            return bare;
        }
        let caption = self.lattice_line();
        let captioned = format!("{bare}{caption}");
        let reads_back = |picture: &String| {
            Self::from_picture(picture, None).is_ok_and(|(board, _)| board == *self)
        };
        let row = |row| {
            let cells = (0..self.shape().width)
                .map(|column| self.hole_at(row, column).map_or(FILLER, &glyph));
            cells.flat_map(|cell| [cell, ' ']).chain(['\n']).collect::<String>()
        };
        let filled = || (0..self.shape().height).map(row).collect::<String>() + &caption;
        [bare, captioned].into_iter().find(reads_back).unwrap_or_else(filled)
    }

    /// The line that names the lattice below a picture, if the board's name does not imply it.
    #[doc(hidden)]
    pub fn lattice_line(&self) -> String {
        self.stated_lattice().map_or_else(String::new, |it| format!("{LATTICE_KEY}: {it}\n"))
    }

    /// Staggered rows shift by half a cell, so there a cell and its space must be of even width.
    fn cell_width(&self, least: usize) -> usize {
        if self.lattice() == Lattice::Triangular { least | 1 } else { least }
    }

    /// Whether the left half of a drawing mirrors the right.
    pub(crate) fn is_mirrored(&self) -> bool {
        let place = |&hole: &Hole| (hole.row, self.half_columns(hole));
        let places: Vec<_> = self.holes().iter().map(place).collect();
        let right = places.iter().map(|place| place.1).max().unwrap_or(0);
        places.iter().all(|&(row, across)| places.contains(&(row, right - across)))
    }

    /// The board with each hole's number on it, or its algebraic name where it has none.
    pub(crate) fn draw_numbers(&self) -> String {
        self.draw_labels(|hole| hole.to_string())
    }

    /// The board with a label on each hole, right-aligned to the longest.
    pub(crate) fn draw_labels(&self, label: impl Fn(Hole) -> String) -> String {
        let longest =
            self.holes().iter().map(|&hole| label(hole).chars().count()).max().unwrap_or(1);
        let width = self.cell_width(longest);
        let picture = self.draw_cells(width, |hole| format!("{:>width$}", label(hole)));
        picture.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }

    /// One line a row. `cell` gives each hole's text, `width` columns wide, and a space follows it.
    pub(crate) fn draw_cells(&self, width: usize, cell: impl Fn(Hole) -> String) -> String {
        let mut rows = vec![(String::new(), 0); self.shape().height];
        for &hole in self.holes() {
            let (text, end) = &mut rows[usize::from(hole.row)];
            let start = self.half_columns(hole) * (width + 1) / 2;
            text.extend([" ".repeat(start - *end), cell(hole), " ".into()]);
            *end = start + width + 1;
        }
        rows.into_iter().map(|(text, _)| text + "\n").collect()
    }
}
