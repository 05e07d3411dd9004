//! What can be wrong with a text of boards, and where.

use std::fmt;

use pegplan_base::text::{counted, nth, quoted};

use super::board::{CELLS, ExistingLine, SIDE};
use super::notation::letter;

/// Text that is not a board. The message names the line, the board, the row and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: board {board}, row {row} (the {} row): {fault}", nth(*.row))]
pub struct InputError {
    /// From 1.
    pub(super) line: u64,
    /// From 1.
    pub(super) board: u64,
    /// From 0, as in a tip.
    pub(super) row: usize,
    pub(super) fault: BoardFault,
}

/// An error in the board and row of the letter that has `letters` before it.
pub(super) fn error_at(letters: u64, line: u64, fault: BoardFault) -> InputError {
    let row = (letters % CELLS as u64) as usize / SIDE;
    InputError { line, board: letters / CELLS as u64 + 1, row, fault }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BoardFault {
    Foreign { character: char, column: usize },
    NotText,
    ShortBoard { jewels: usize },
    EmptyLine { jewels: u64 },
    LongBoard { jewels: u64 },
    RowLength { jewels: u64 },
    Line(ExistingLine),
    SecondBoard,
}

impl fmt::Display for BoardFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Foreign { character, column } => {
                write!(out, "{}", quoted(&character.to_string()))?;
                if !character.is_ascii() {
                    // It may look just like a jewel's letter, or like nothing.
                    write!(out, " (U+{:04X})", u32::from(character))?;
                }
                write!(out, " in column {column} is not a jewel; use R, O, Y, G, B, P or W")
            }
            Self::NotText => write!(out, "this is not UTF-8 text; save the file as UTF-8"),
            Self::ShortBoard { jewels } => write!(
                out,
                "the board is short: it ends after {}, and needs {SIDE} rows of {SIDE}",
                counted(jewels as u64, "jewel")
            ),
            Self::EmptyLine { jewels } => write!(
                out,
                "the board is short: an empty line follows after {}, and it needs {SIDE} rows of \
                 {SIDE}; check the rows above, or remove the empty line",
                counted(jewels, "jewel")
            ),
            Self::LongBoard { jewels } => write!(
                out,
                "the board is too long: it has {}, and needs {SIDE} rows of {SIDE}",
                counted(jewels, "jewel")
            ),
            Self::RowLength { jewels } => write!(
                out,
                "the row is {}: it has {}, and needs {SIDE}",
                if jewels < SIDE as u64 { "short" } else { "too long" },
                counted(jewels, "jewel")
            ),
            Self::Line(ExistingLine { colour, row, column, is_across }) => write!(
                out,
                "the board already holds a line of {}, going {} from {row},{column}; a board must \
                 start without one",
                letter(colour),
                if is_across { "right" } else { "down" }
            ),
            Self::SecondBoard => write!(out, "only one board is expected"),
        }
    }
}
