//! How holes are named in text.
//!
//! A board carries a [`Notation`], and so does each of its holes. Whatever reads holes through the
//! board, or prints one, therefore follows the notation unawares. JSON and formulas never do.

mod jumps;
mod tokens;

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::text::{counted, quoted};
use tokens::{Kind, Token, malformed, tokens};

pub use super::position::Notation;
use super::position::moves;
use super::{Board, Hole, Jump, Lattice, Position};

impl Notation {
    /// The notation to answer in when none was asked for: that of most holes in `text`.
    pub fn typed_in(text: &str) -> Self {
        let tokens = tokens(text).unwrap_or_default();
        let is_algebraic = |token: &&Token| {
            token.text.starts_with(char::is_alphabetic) && token.text.ends_with(char::is_numeric)
        };
        let algebraic = tokens.iter().filter(is_algebraic).count();
        let numbers = tokens.iter().filter_map(Token::number).count();
        if algebraic >= numbers.max(1) { Self::Algebraic } else { Self::Digits }
    }
}

impl Board {
    /// The hole with this number (`44`) or algebraic name (`d4`), or the `centre`.
    pub fn hole(&self, name: &str) -> Result<Hole, Error> {
        let tokens = tokens(name).unwrap_or_default();
        match self.leading_hole(&tokens) {
            Some((hole, length)) if length == tokens.len() => hole,
            _ => Err(self.not_a_hole(name.trim())),
        }
    }

    /// Pegs on the listed holes: `35,45`, `35 45` or `[35, 45]`. Order and repeats do not matter.
    pub fn position(&self, holes: &str) -> Result<Position, Error> {
        let tokens = tokens(holes)?;
        let (mut pegs, mut lists, mut rest) = (Vec::new(), 0, &tokens[..]);
        while let Some(first) = rest.first() {
            if let Some((hole, length)) = self.leading_hole(rest) {
                pegs.push(hole?);
                rest = &rest[length..];
                continue;
            }
            match first.kind {
                Kind::Comma | Kind::LineEnd | Kind::Close => {}
                _ if first.text == ";" => {}
                Kind::Open if lists == 0 => lists += 1,
                Kind::Open => return Err(malformed(holes, "give one flat list, as in [35, 45]")),
                _ if first.text.starts_with(char::is_alphabetic) => {
                    return Err(self.not_a_hole(first.text));
                }
                _ => {
                    let mend = "separate holes with commas or spaces, as in 35,45";
                    return Err(malformed(holes, mend));
                }
            }
            rest = &rest[1..];
        }
        Ok(pegs.into_iter().collect())
    }

    /// The hole that `tokens` begin with, in brackets of its own or not, and how many of them it
    /// takes. `None` if they begin with no name.
    fn leading_hole(&self, tokens: &[Token]) -> Option<(Result<Hole, Error>, usize)> {
        let is_bracketed = tokens.first()?.kind == Kind::Open;
        let inner = &tokens[usize::from(is_bracketed)..];
        let first = inner.first().filter(|first| first.kind == Kind::Name)?;
        let second = 1 + usize::from(inner.get(1).is_some_and(|next| next.kind == Kind::Comma));
        let (hole, length) = match (first.number(), inner.get(second).and_then(Token::number)) {
            (Some(row), Some(column)) if self.notation() == Notation::RowColumn => {
                let is_there =
                    |hole: &&Hole| (hole.row.into(), hole.column.into()) == (row, column);
                let hole = self.holes().iter().find(is_there).copied();
                (hole.ok_or_else(|| self.not_a_hole(&format!("{row},{column}"))), second + 1)
            }
            _ => (self.hole_named(first), 1),
        };
        match inner.get(length) {
            _ if !is_bracketed => Some((hole, length)),
            Some(next) if next.kind == Kind::Close => Some((hole, length + 2)),
            _ => None,
        }
    }

    fn hole_named(&self, name: &Token) -> Result<Hole, Error> {
        if ["centre", "center"].iter().any(|word| word.eq_ignore_ascii_case(name.text)) {
            return self.centre().ok_or_else(|| {
                Error::input(format!(
                    "{} names no hole, as the {} board has none in its middle. {}",
                    quoted(name.text),
                    self.name(),
                    self.numbering()
                ))
            });
        }
        let number = name.number();
        let is_named = |hole: &Hole| match number {
            Some(_) => self.notation().number(*hole) == number,
            None => hole.algebraic().eq_ignore_ascii_case(name.text),
        };
        self.holes().iter().copied().find(is_named).ok_or_else(|| self.not_a_hole(name.text))
    }

    fn not_a_hole(&self, name: &str) -> Error {
        Error::input(format!(
            "{} is not a hole of the {} board. {}\n`plan boards` draws them, and --notation reads \
             other numberings: from-1, from-0, row-column",
            quoted(name),
            self.name(),
            self.numbering()
        ))
    }

    /// A sentence on how the holes are named.
    fn numbering(&self) -> String {
        let (first, last) = (self.holes()[0], self.holes()[self.holes().len() - 1]);
        let algebraic = first.algebraic();
        let rule = match (self.notation().number(first), self.notation(), self.lattice()) {
            (_, Notation::RowColumn, _) => {
                format!("row,column from 0 at the top left ({first} to {last})")
            }
            (None, ..) => format!("a column letter and the row from the top ({first} to {last})"),
            (
                Some(number),
                Notation::Digits | Notation::Algebraic,
                Lattice::Square | Lattice::Diagonal,
            ) => format!(
                "column*10 + row from the bottom left, or algebraic: the top row begins with {number}, or {algebraic}"
            ),
            (Some(number), ..) => format!(
                "counted row by row from {number} at the top to {}",
                number as usize + self.holes().len() - 1
            ),
        };
        format!("Its holes are {rule}.")
    }

    /// The pegs of `position`, separated by spaces.
    pub(crate) fn list(&self, position: Position) -> String {
        self.pegs(position).iter().join(" ")
    }
}

/// `2 pegs on 46 45`.
pub fn pegs_on(board: &Board, position: Position) -> String {
    match position.len() {
        0 => "no pegs".into(),
        pegs => format!("{} on {}", counted(pegs as u64, "peg"), board.list(position)),
    }
}

/// Each move of `jumps` as the holes that its peg visits: `46-44`, `75-73-53`.
pub fn written_moves(jumps: &[Jump]) -> impl Iterator<Item = String> {
    moves(jumps).map(|run| format!("{}-{}", run[0].from, run.iter().map(|jump| jump.to).join("-")))
}
