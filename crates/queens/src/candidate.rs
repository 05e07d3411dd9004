//! Queens that someone wants checked, in any of the forms that they are written in.

use std::path::Path;
use std::str::FromStr;

use itertools::Itertools;
use pegplan_base::Error;

use super::notation::{self, ChessName};
use super::picture::QueensPicture;
use super::placement::{checked_size, first_attack};
use super::{Fault, Placement, Problem, Square};

/// Queens as they were written. A picture or chess names may put two in one row.
pub struct Candidate {
    queens: WrittenQueens,
    /// What was assumed in reading them.
    pub(crate) notes: Vec<String>,
}

enum WrittenQueens {
    Columns(Placement),
    Drawn { size: usize, squares: Vec<Square> },
    Named(Vec<ChessName>),
}

impl Candidate {
    /// Reads a list of columns from 1 or from 0, a JSON answer, chess names or a picture.
    pub(crate) fn read(text: &str) -> Result<Self, Error> {
        if let Some(names) = notation::chess_names(text) {
            return Ok(Self { queens: WrittenQueens::Named(names?), notes: Vec::new() });
        }
        let list = notation::columns(text);
        // Only zeros and ones can be a picture as well as a list, and a long list is slow to try.
        let is_only_a_list = list.is_ok() && text.contains(|digit| matches!(digit, '2'..='9'));
        let picture = if is_only_a_list { None } else { QueensPicture::find(text).transpose() };
        match picture {
            Some(Ok(mut picture)) if picture.size() > 1 || list.is_err() => {
                let queens =
                    WrittenQueens::Drawn { size: picture.size(), squares: picture.queens()? };
                Ok(Self { queens, notes: picture.notes })
            }
            Some(Err(error)) if list.is_err() && !notation::is_mostly_numbers(text) => Err(error),
            _ => Self::from_columns(list?),
        }
    }

    /// A list is never taken for a file. Other text is one unless it looks like queens, even mistyped.
    pub fn names_a_file(text: &str) -> bool {
        !notation::is_list(text) && (Path::new(text).exists() || !Self::resembles(text))
    }

    fn resembles(text: &str) -> bool {
        let begins_as_queens = text
            .starts_with(|first: char| first.is_ascii_digit() || "([{-".contains(first))
            || notation::chess_names(text).is_some();
        let has_parts = text.contains([' ', ',', ':']);
        let has_only_squares = text.chars().all(|sign| "Qq. ".contains(sign));
        begins_as_queens && has_parts
            || has_only_squares
            || text.contains('\n')
            || Self::read(text).is_ok()
    }

    fn from_columns(mut columns: Vec<u32>) -> Result<Self, Error> {
        let mut notes = Vec::new();
        if columns.contains(&0) {
            let n = columns.len();
            if let Some(beyond) = columns.iter().find(|&&column| column as usize >= n) {
                return Err(Error::Input(format!(
                    "the list has both 0 and {beyond}; {n} columns go from 1 to {n}, or from 0 to {}",
                    n - 1
                )));
            }
            columns.iter_mut().for_each(|column| *column += 1);
            notes.push(
                "the list has a 0, so it is read as counting from 0; the answer counts from 1"
                    .into(),
            );
        }
        Ok(Self { queens: WrittenQueens::Columns(Placement::new(columns)?), notes })
    }

    /// The size of the board, if nothing else states it.
    pub fn size(&self) -> usize {
        match &self.queens {
            WrittenQueens::Columns(placement) => placement.columns.len(),
            WrittenQueens::Drawn { size, .. } => *size,
            WrittenQueens::Named(names) => {
                names.iter().map(|name| name.file.max(name.rank) as usize).max().unwrap_or(0)
            }
        }
    }

    /// `fault` in words, with its squares named as the queens were.
    pub fn describe(&self, fault: Fault, problem: &Problem) -> String {
        fault.describe(|square| match self.queens {
            WrittenQueens::Named(_) => ChessName::of(square, problem.n).to_string(),
            _ => square.to_string(),
        })
    }

    /// The placement, unless two queens share a row, and why it does not solve `problem`.
    pub fn check(&self, problem: &Problem) -> Result<(Option<Placement>, Option<Fault>), Error> {
        let placement = match self.placement(problem.n)? {
            Ok(placement) => placement,
            Err(fault) => return Ok((None, Some(fault))),
        };
        let fault = problem.check(&placement)?;
        Ok((Some(placement), fault))
    }

    /// One queen in each row, or else two that attack each other. Too few that do not are an error.
    fn placement(&self, n: u32) -> Result<Result<Placement, Fault>, Error> {
        let mut squares = match &self.queens {
            WrittenQueens::Columns(placement) => return Ok(Ok(placement.clone())),
            WrittenQueens::Drawn { size, squares } if *size == n as usize => squares.clone(),
            WrittenQueens::Drawn { size, .. } => {
                return Err(Error::Input(format!(
                    "the picture has {size} rows, but the board has size {n}"
                )));
            }
            WrittenQueens::Named(names) => names.iter().map(|name| name.square(n)).try_collect()?,
        };
        squares.sort_unstable();
        if squares.iter().map(|square| square.row).eq(1..=n) {
            return Placement::new(squares.iter().map(|square| square.column).collect()).map(Ok);
        }
        if let Some([one, other]) = first_attack(n, squares.iter().copied()) {
            return Ok(Err(Fault::Attack(one, other)));
        }
        let row =
            (1..).zip(&squares).take_while(|(row, square)| square.row == *row).count() as u32 + 1;
        let line = match self.queens {
            WrittenQueens::Named(_) => format!("rank {}", n + 1 - row),
            _ => format!("row {row}"),
        };
        Err(Error::Input(format!(
            "{line} of {n} has no queen; give one for each, or complete the board with --file or --place"
        )))
    }
}

impl FromStr for Placement {
    type Err = Error;

    /// Reads a list of columns, a JSON answer with the key `columns`, chess names or a picture.
    /// A list that holds a 0 counts from 0. `#` begins a comment.
    fn from_str(text: &str) -> Result<Self, Error> {
        let candidate = Candidate::read(text)?;
        let placement = candidate.placement(checked_size(candidate.size())?)?;
        placement.map_err(|fault| {
            Error::Input(format!("a placement has one queen in each row, but {fault}"))
        })
    }
}
