//! Puts rows on the triangular lattice, on which each lies half a hole aside from the one above.
//!
//! A drawing shows those shifts, and so does an array that uses every second column. Any other array
//! leaves them to custom, of which there are several; the most symmetric board tells which was meant.

use std::cmp::Reverse;

use itertools::Itertools;
use pegplan_base::Error;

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
pub(super) fn staggered(rows: &[&[usize]], pitch: usize) -> Option<Vec<Vector>> {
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

/// The cells of unbroken rows of these lengths, centred, if that staggers them.
pub(super) fn centred(lengths: &[usize]) -> Option<Vec<Vector>> {
    let longest = *lengths.iter().max()?;
    let row = |&length: &usize| (0..length).map(|at| longest - length + 2 * at).collect_vec();
    let rows = lengths.iter().map(row).collect_vec();
    staggered(&rows.iter().map(Vec::as_slice).collect_vec(), 2)
}

/// The boards that an array may stand for, the likeliest first.
pub(super) fn readings(array: &Shape) -> Vec<Shape> {
    let shifted = |shift: fn(isize) -> isize| {
        Some(array.cells().iter().map(|&(row, column)| (row, column + shift(row))).collect_vec())
    };
    let shape = |cells: Option<Vec<Vector>>| Shape::of_cells(Lattice::Triangular, &cells?).ok();
    let centred = || unbroken_lengths(array).and_then(|lengths| centred(&lengths));
    // Columns slant to the left, as the lattice's own do, or to the right.
    let usual = [shifted(|_| 0), shifted(|row| row), centred().filter(|_| is_flush_left(array))];
    // Or they zigzag, or the rows have lost their places.
    let rare = [shifted(|row| row / 2), shifted(|row| (row + 1) / 2), centred()];
    let rare = rare.into_iter().filter_map(shape).filter(is_regular);
    let all = usual.into_iter().filter_map(shape).chain(rare).unique();
    all.sorted_by_cached_key(|shape| Reverse(shape.symmetries().len())).collect()
}

/// Whether a board that was read on the square lattice is how people write a triangular one.
pub(super) fn looks_triangular(array: &Shape) -> bool {
    let has_jumps = |shape: &Shape| {
        shape.lattice.axes().iter().any(|&axis| shape.runs::<3>(axis).next().is_some())
    };
    let is_doubled = doubled(array).is_some_and(|shape| shape.is_ok_and(|it| has_jumps(&it)));
    let is_stepped = array.height > 2
        && array.cells().len() >= LEAST_REGULAR_HOLES
        && is_flush_left(array)
        && unbroken_lengths(array)
            .is_some_and(|lengths| lengths.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1));
    is_doubled || is_stepped || readings(array).iter().any(is_regular)
}

/// The board of an array that uses every second column.
fn doubled(array: &Shape) -> Option<Result<Shape, Error>> {
    let is_chequered = array.cells().iter().map(|(row, column)| (row + column) % 2).all_equal();
    let halved = array.cells().iter().map(|&(row, column)| (row, (row + column) / 2));
    is_chequered.then(|| Shape::of_cells(Lattice::Triangular, &halved.collect_vec()))
}

fn rows(array: &Shape) -> impl Iterator<Item = &[Vector]> {
    array.cells().chunk_by(|left, right| left.0 == right.0)
}

fn is_flush_left(array: &Shape) -> bool {
    rows(array).all(|row| row[0].1 == 0)
}

/// The length of each row, unless one is empty or has a gap.
fn unbroken_lengths(array: &Shape) -> Option<Vec<usize>> {
    let is_unbroken = |row: &[Vector]| row.windows(2).all(|pair| pair[0].1 + 1 == pair[1].1);
    let lengths = rows(array).filter(|row| is_unbroken(row)).map(<[_]>::len).collect_vec();
    (lengths.len() == array.height).then_some(lengths)
}
