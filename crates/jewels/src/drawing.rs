//! A board as text, with a swap marked on it.

use super::board::SIDE;
use super::notation::letter;
use super::{Board, Tip};

/// The board under its column numbers, with the tip's jewel as `[R]` and its partner as `(G)`.
pub(crate) fn draw(board: &Board, tip: Option<&Tip>) -> String {
    let mut text = String::from("   0  1  2  3  4  5  6  7\n");
    for row in 0..SIDE {
        let mut line = format!("{row} ");
        for column in 0..SIDE {
            let (open, close) = match tip {
                Some(tip) if (tip.row, tip.column) == (row, column) => ('[', ']'),
                Some(tip) if tip.target() == (row, column) => ('(', ')'),
                _ => (' ', ' '),
            };
            line.extend([open, letter(board.colour_of(row * SIDE + column)), close]);
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
