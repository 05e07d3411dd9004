//! A board with its given queens, blocked squares and excluded diagonals.

use std::collections::BTreeSet;

use pegplan_base::Error;
use rustc_hash::FxHashSet;

use super::bits::Diagonals;
use super::placement::{checked_size, first_attack};
use super::{Fault, Placement, Square};

/// An n by n board on which n queens are to stand, no two in a row, column or diagonal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(super) n: u32,
    pub(super) given: BTreeSet<Square>,
    pub(super) blocked: FxHashSet<Square>,
    /// Numbered as by [`Square::diagonals`].
    pub(super) excluded: BTreeSet<usize>,
}

impl Problem {
    /// An empty board of `n` rows, from 1 to 100,000,000.
    pub fn new(n: usize) -> Result<Self, Error> {
        let (given, blocked, excluded) = Default::default();
        Ok(Self { n: checked_size(n)?, given, blocked, excluded })
    }

    /// Requires a queen on this square. Queens that attack each other make the problem
    /// impossible; only a square off the board is an error.
    pub fn place(mut self, row: u32, column: u32) -> Result<Self, Error> {
        self.given.insert(self.square(row, column)?);
        Ok(self)
    }

    /// Forbids a queen on this square.
    pub fn block(mut self, row: u32, column: u32) -> Result<Self, Error> {
        self.blocked.insert(self.square(row, column)?);
        Ok(self)
    }

    /// The number of rows.
    pub fn size(&self) -> usize {
        self.n as usize
    }

    /// Why `placement` is not a solution, or `None` if it is one. It must be of the board's size.
    pub fn check(&self, placement: &Placement) -> Result<Option<Fault>, Error> {
        if placement.columns.len() != self.size() {
            return Err(Error::Input(format!(
                "the list has length {}, but the board has size {}; give one column for each row",
                placement.columns.len(),
                self.n
            )));
        }
        let absent = |queen: &&Square| placement.columns[queen.row as usize - 1] != queen.column;
        let missing = || self.given.iter().find(absent).copied().map(Fault::Missing);
        Ok(self.fault_among(placement.queens()).or_else(missing))
    }

    /// Whether the board is empty, and so has all eight symmetries.
    pub(crate) fn is_plain(&self) -> bool {
        self.given.is_empty() && self.blocked.is_empty() && self.excluded.is_empty()
    }

    pub(crate) fn is_given(&self, square: Square) -> bool {
        self.given.contains(&square)
    }

    /// Whether `square` is blocked, by itself or with its diagonal.
    pub(crate) fn is_blocked(&self, square: Square) -> bool {
        self.blocked.contains(&square)
            || square.diagonals(self.n).iter().any(|diagonal| self.excluded.contains(diagonal))
    }

    /// What is wrong with the given queens themselves.
    pub(super) fn given_fault(&self) -> Option<Fault> {
        self.fault_among(self.given.iter().copied())
    }

    /// The diagonals that are excluded or hold a given queen.
    pub(super) fn closed_diagonals(&self) -> Diagonals {
        let mut diagonals = Diagonals::new(self.n);
        self.excluded.iter().for_each(|&diagonal| diagonals.exclude(diagonal));
        self.given.iter().for_each(|&queen| diagonals.set(queen, true));
        diagonals
    }

    fn fault_among(&self, mut queens: impl Iterator<Item = Square> + Clone) -> Option<Fault> {
        if let Some([one, other]) = first_attack(self.n, queens.clone()) {
            return Some(Fault::Attack(one, other));
        }
        if self.blocked.is_empty() && self.excluded.is_empty() {
            return None;
        }
        queens.find(|&queen| self.is_blocked(queen)).map(Fault::Blocked)
    }

    fn square(&self, row: u32, column: u32) -> Result<Square, Error> {
        let (square, n) = (Square { row, column }, self.n);
        if (1..=n).contains(&row) && (1..=n).contains(&column) {
            return Ok(square);
        }
        Err(Error::Input(format!("{square} is off the board: rows and columns go from 1 to {n}")))
    }

    /// Excludes a diagonal as CSPLib numbers them: with squares from 0, a `rising` one has
    /// row + column = `index`, and a falling one has row - column + n - 1 = `index`.
    pub(super) fn exclude(mut self, index: u32, rising: u32) -> Result<Self, Error> {
        let last = 2 * self.n - 2;
        if index > last || rising > 1 {
            return Err(Error::Input(format!(
                "[{index}, {rising}] is no diagonal: give a number from 0 to {last}, then 0 or 1"
            )));
        }
        self.excluded.insert((index + rising * 2 * self.n) as usize);
        Ok(self)
    }
}
