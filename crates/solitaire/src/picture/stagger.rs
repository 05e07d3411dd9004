//! Puts rows on the triangular lattice, on which each lies half a hole aside from the one above.
//!
//! A drawing shows those shifts, and so does an array that uses every second column. Any other array
//! leaves them to custom, of which there are several; only a known board tells which was meant.

use itertools::Itertools;

use crate::Lattice;
use crate::lattice::Vector;
use crate::shape::Shape;

/// Fewer holes than the smallest built-in triangle has are symmetric by chance.
const LEAST_REGULAR_HOLES: usize = 10;
const TRIANGLE_SYMMETRIES: usize = 6;

/// Whether `shape` is a triangle, a hexagon, a star or the like, which nobody draws by chance.
pub(super) fn is_regular(shape: &Shape) -> bool {
    shape.lattice == Lattice::Triangular
        && shape.cells().len() >= LEAST_REGULAR_HOLES
        && shape.symmetries().len() >= TRIANGLE_SYMMETRIES
}

/// The cells of rows that are drawn half of `pitch` aside from each other, if they are. An odd pitch
/// may have its half rounded either way.
pub(super) fn staggered(rows: &[Vec<usize>], pitch: usize) -> Option<Vec<Vector>> {
    let (pitch, mut cells) = (pitch as isize, Vec::new());
    // The first hole of the last row that had one: its row, its place in the text and its column.
    let mut above: Option<(isize, isize, isize)> = None;
    for (row, places) in (0..).zip(rows).filter(|(_, places)| !places.is_empty()) {
        let first = places[0] as isize;
        let (top, place, column) = above.unwrap_or((row, first, 0));
        let (whole, rest) = ((first - place).div_euclid(pitch), (first - place).rem_euclid(pitch));
        let is_half = rest > 0 && (2 * rest - pitch).abs() <= 1;
        if !(if (row - top) % 2 == 1 { is_half } else { rest == 0 }) {
            return None;
        }
        let column = column + whole + (row - top + 1) / 2;
        for offset in places.iter().map(|&place| place as isize - first) {
            cells.push((offset % pitch == 0).then_some((row, column + offset / pitch))?);
        }
        above = Some((row, first, column));
    }
    (above?.0 > 0).then_some(cells)
}

/// Whether staggered `cells` make a regular board only if the lines are the picture's columns.
pub(super) fn is_on_its_side(cells: &[Vector]) -> bool {
    let turned = |&cell: &Vector| {
        let half_column = Lattice::Triangular.half_columns(cell);
        (half_column, (cell.0 + half_column) / 2)
    };
    let is_regular = |cells: &[Vector]| {
        Shape::of_cells(Lattice::Triangular, cells).is_ok_and(|it| is_regular(&it))
    };
    !is_regular(cells) && is_regular(&cells.iter().map(turned).sorted().collect_vec())
}

/// The shape of unbroken rows of these lengths, centred, if that staggers them.
pub(super) fn centred(lengths: &[usize]) -> Option<Shape> {
    let longest = *lengths.iter().max()?;
    let row = |&length: &usize| (0..length).map(|at| longest - length + 2 * at).collect_vec();
    Shape::of_cells(Lattice::Triangular, &staggered(&lengths.iter().map(row).collect_vec(), 2)?)
        .ok()
}

/// The boards that an array may stand for: its columns slant to the left, as the lattice's own do,
/// or to the right, or they zigzag, or the rows have lost their places.
pub(super) fn readings(array: &Shape) -> Vec<Shape> {
    let shifts: [fn(isize) -> isize; 4] = [|_| 0, |row| row, |row| row / 2, |row| (row + 1) / 2];
    let shifted = shifts.into_iter().filter_map(|shift| {
        let cells = array.cells().iter().map(|&(row, column)| (row, column + shift(row)));
        Shape::of_cells(Lattice::Triangular, &cells.collect_vec()).ok()
    });
    shifted.chain(unbroken_lengths(array).and_then(|lengths| centred(&lengths))).collect()
}

/// Whether a board that was read on the square lattice is how people write a triangular one.
pub(super) fn looks_triangular(array: &Shape) -> bool {
    let is_doubled = array.cells().iter().map(|(row, column)| (row + column) % 2).all_equal();
    let is_stepped = rows(array).all(|row| row[0].1 == 0)
        && unbroken_lengths(array)
            .is_some_and(|it| it.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1));
    array.lattice == Lattice::Square
        && ((is_doubled && array.height > 1 && array.width > 4)
            || (is_stepped && array.height > 2 && array.cells().len() >= LEAST_REGULAR_HOLES)
            || readings(array).iter().any(is_regular))
}

/// Whether the rows are flush left, with 1, 2, 3... holes.
pub(super) fn is_staircase(array: &Shape) -> bool {
    array
        .cells()
        .iter()
        .copied()
        .eq((0..array.height as isize).flat_map(|row| (0..=row).map(move |at| (row, at))))
}

fn rows(array: &Shape) -> impl Iterator<Item = &[Vector]> {
    array.cells().chunk_by(|left, right| left.0 == right.0)
}

/// The length of each row, unless one is empty or has a gap.
fn unbroken_lengths(array: &Shape) -> Option<Vec<usize>> {
    let is_unbroken = |row: &[Vector]| row.windows(2).all(|pair| pair[0].1 + 1 == pair[1].1);
    let lengths = rows(array).filter(|row| is_unbroken(row)).map(<[_]>::len).collect_vec();
    (lengths.len() == array.height).then_some(lengths)
}
