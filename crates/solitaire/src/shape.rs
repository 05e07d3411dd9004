//! A set of cells on a lattice: all that makes two boards the same.

use itertools::{Itertools, iproduct};
use pegplan_base::Error;

use super::Lattice;
use super::lattice::Vector;

/// A position is one 128-bit word.
pub(crate) const MAX_HOLES: usize = 128;

/// The most rows, and the most columns: enough for all the holes in one line.
pub(crate) const MAX_SIDE: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub(crate) lattice: Lattice,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// The row and column of each hole, in canonical order.
    cells: Vec<Vector>,
    /// For each cell of the rectangle, row by row, its place among those.
    ranks: Vec<Option<u8>>,
}

impl Shape {
    /// The shape whose holes are the cells (row, column) that `is_hole` accepts.
    pub(crate) fn new(
        lattice: Lattice,
        width: usize,
        height: usize,
        is_hole: impl Fn(usize, usize) -> bool,
    ) -> Result<Self, Error> {
        if width.max(height) > MAX_SIDE {
            return Err(Error::input(format!(
                "a board of {width} columns by {height} rows is too large: the limit is {MAX_SIDE} of each"
            )));
        }
        let cells = iproduct!(0..height, 0..width).filter(|&(row, column)| is_hole(row, column));
        let cells = cells.map(|(row, column)| (row as isize, column as isize)).collect_vec();
        match cells.len() {
            0 => Err(Error::input("a board needs at least one hole")),
            1..=MAX_HOLES => {
                let mut ranks = vec![None; width * height];
                for (rank, &(row, column)) in (0..).zip(&cells) {
                    ranks[row as usize * width + column as usize] = Some(rank);
                }
                Ok(Self { lattice, width, height, cells, ranks })
            }
            holes => Err(Error::input(format!(
                "a board of {width} columns by {height} rows is too large: it has {holes} holes, and the limit is {MAX_HOLES}"
            ))),
        }
    }

    /// The shape of these cells, which are in canonical order, wherever they lie.
    pub(crate) fn of_cells(lattice: Lattice, cells: &[Vector]) -> Result<Self, Error> {
        let cells = in_corner(cells);
        let side = |pick: fn(&Vector) -> isize| cells.iter().map(pick).max().unwrap_or(0) as usize;
        Self::new(lattice, side(|cell| cell.1) + 1, side(|cell| cell.0) + 1, |row, column| {
            cells.binary_search(&(row as isize, column as isize)).is_ok()
        })
    }

    /// The same cells on another lattice.
    pub(crate) fn on(&self, lattice: Lattice) -> Self {
        Self { lattice, ..self.clone() }
    }

    pub(crate) fn cells(&self) -> &[Vector] {
        &self.cells
    }

    /// The place of a cell in canonical order, if it is a hole.
    pub(crate) fn rank(&self, (row, column): Vector) -> Option<usize> {
        let row = usize::try_from(row).ok()?;
        let column = usize::try_from(column).ok().filter(|&column| column < self.width)?;
        self.ranks.get(row * self.width + column)?.map(usize::from)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.cells.len() == self.width * self.height
    }

    /// The ranks of every `N` neighbours in a line along `axis`, rising.
    pub(crate) fn runs<const N: usize>(&self, axis: Vector) -> impl Iterator<Item = [usize; N]> {
        self.cells.iter().filter_map(move |&(row, column)| {
            let run = (0..).map_while(|by| self.rank((row + by * axis.0, column + by * axis.1)));
            run.take(N).collect_array()
        })
    }

    /// For each turn and reflection that keeps the shape, the rank of each hole's image. The
    /// identity comes first, and none is repeated.
    pub(crate) fn symmetries(&self) -> Vec<Vec<usize>> {
        let home = in_corner(&self.cells);
        let images = home.iter().map(|&cell| self.lattice.images(cell)).collect_vec();
        let ranks = |map: usize| {
            let moved = in_corner(&images.iter().map(|images| images[map]).collect_vec());
            moved.iter().map(|cell| home.binary_search(cell).ok()).collect::<Option<Vec<_>>>()
        };
        (0..images[0].len()).filter_map(ranks).unique().collect()
    }
}

/// `cells`, moved until they touch row 0 and column 0.
fn in_corner(cells: &[Vector]) -> Vec<Vector> {
    let top = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
    let left = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
    cells.iter().map(|&(row, column)| (row - top, column - left)).collect()
}
