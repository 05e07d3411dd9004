//! The ways in which a hole prints itself.

use super::Hole;

/// A way to name holes. Algebraic names and `centre` are read in all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// The numbers of JSON, and algebraic names on a board that has no numbers.
    #[default]
    Digits,
    /// Prints `d4`, and still reads the digits.
    Algebraic,
    FromOne,
    FromZero,
    RowColumn,
}

impl Notation {
    pub const ALL: [Self; 5] =
        [Self::Digits, Self::Algebraic, Self::FromOne, Self::FromZero, Self::RowColumn];

    pub fn name(self) -> &'static str {
        match self {
            Self::Digits => "digits",
            Self::Algebraic => "algebraic",
            Self::FromOne => "from-1",
            Self::FromZero => "from-0",
            Self::RowColumn => "row-column",
        }
    }

    pub(crate) fn write(self, hole: Hole) -> String {
        match (self, self.number(hole)) {
            (Self::RowColumn, _) => format!("{},{}", hole.row, hole.column),
            (Self::Algebraic, _) | (_, None) => hole.algebraic(),
            (_, Some(number)) => number.to_string(),
        }
    }

    /// The one number that is read as `hole`.
    pub(crate) fn number(self, hole: Hole) -> Option<u32> {
        match self {
            Self::Digits | Self::Algebraic => hole.number(),
            Self::FromOne => Some(u32::from(hole.rank) + 1),
            Self::FromZero => Some(hole.rank.into()),
            Self::RowColumn => None,
        }
    }
}
