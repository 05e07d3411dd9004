//! A board as lines of text.

use super::board::Grid;
use super::{Board, Hole, Position};

/// The characters that stand for a peg and for an empty hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Glyphs {
    pub(crate) peg: char,
    pub(crate) hole: char,
}

impl Glyphs {
    pub(crate) const LETTERS: Self = Self { peg: 'X', hole: 'O' };
    pub(crate) const CIRCLES: Self = Self { peg: '\u{26ab}', hole: '\u{26aa}' };

    pub(crate) fn new(unicode: bool) -> Self {
        if unicode { Self::CIRCLES } else { Self::LETTERS }
    }

    pub(crate) fn of(self, position: Position, hole: Hole) -> char {
        if position.contains(hole) { self.peg } else { self.hole }
    }
}

impl Board {
    /// The picture that `plan show` prints: `X` for a peg and `O` for an empty hole.
    ///
    /// ```
    /// use pegplan::solitaire::Board;
    ///
    /// let board = Board::named("triangle4")?;
    /// assert_eq!(board.draw(board.position("2 3 10")?), "   O \n  X X \n O O O \nO O O X \n");
    /// # Ok::<(), pegplan::solitaire::InputError>(())
    /// ```
    pub fn draw(&self, position: Position) -> String {
        self.draw_in(position, Glyphs::LETTERS)
    }

    pub(crate) fn draw_in(&self, position: Position, glyphs: Glyphs) -> String {
        self.draw_cells(1, |hole| glyphs.of(position, hole).to_string())
    }

    /// The board with a label on each hole, right-aligned to the longest.
    pub(crate) fn draw_labels(&self, label: impl Fn(Hole) -> String) -> String {
        let longest =
            self.holes().iter().map(|&hole| label(hole).chars().count()).max().unwrap_or(1);
        // A triangle's rows shift by half a cell, so a cell and its space must be of even width.
        let width = if self.shape().grid == Grid::Triangular { longest | 1 } else { longest };
        let picture = self.draw_cells(width, |hole| format!("{:>width$}", label(hole)));
        picture.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }

    /// One line a row. `cell` gives each hole's text, `width` columns wide, and a space follows it.
    pub(crate) fn draw_cells(&self, width: usize, cell: impl Fn(Hole) -> String) -> String {
        let shape = self.shape();
        let mut picture = String::new();
        for row in 0..shape.height {
            let mut blanks = match shape.grid {
                Grid::Square => 0,
                Grid::Triangular => (shape.height - 1 - row) * width.div_ceil(2),
            };
            for column in 0..shape.width {
                match self.hole_at(row, column) {
                    Some(hole) => picture.extend([
                        " ".repeat(std::mem::take(&mut blanks)),
                        cell(hole),
                        " ".into(),
                    ]),
                    None => blanks += width + 1,
                }
            }
            picture.push('\n');
        }
        picture
    }
}
