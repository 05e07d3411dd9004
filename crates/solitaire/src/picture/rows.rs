//! Makes a board of rows whose holes have their columns in the text.

use itertools::Itertools;
use pegplan_base::Error;

use super::layout::is_known;
use super::legend::FILLER;
use super::{Reader, at_line, stagger};
use crate::catalog::{BOARDS, CUSTOM, FAMILIES, NamedBoard};
use crate::shape::Shape;
use crate::{Board, Lattice};

/// The holes of a row, by their column in the text.
#[derive(PartialEq)]
pub(super) struct DrawnRow {
    pub(super) line: usize,
    pub(super) holes: Vec<usize>,
    /// The columns of the holes and the fillers.
    pub(super) cells: Vec<usize>,
}

pub(super) struct DrawnRows<'a> {
    pub(super) rows: &'a [DrawnRow],
    /// What stands for the cells off the board, if not blanks.
    pub(super) filler: Option<char>,
    pub(super) reader: Reader<'a>,
}

/// A board, and what else may have been meant.
type Doubted = (Board, Option<String>);

impl DrawnRows<'_> {
    /// The board whose rows and columns are those of the text.
    pub(super) fn exact_board(&self) -> Result<Doubted, Error> {
        let lattice = self.reader.lattice.unwrap_or_default();
        Ok((Board::from_shape(self.array()?.on(lattice)), None))
    }

    pub(super) fn board(&self) -> Result<Doubted, Error> {
        match self.reader.lattice {
            Some(Lattice::Triangular) => self.triangular(),
            Some(lattice) => match (self.level(), self.staggered()) {
                (Err(_), Some(Ok(_))) => Err(at_line(
                    self.rows[0].line,
                    format!(
                        "its rows are staggered, which is a different shape from any on the {lattice} lattice; line them up, or give --lattice triangular"
                    ),
                )),
                (shape, _) => Ok((Board::from_shape(shape?.on(lattice)), None)),
            },
            None => Ok((Board::from_shape(self.on_any_lattice()?), None)),
        }
    }

    /// Square, unless the rows are a triangle's or are staggered.
    fn on_any_lattice(&self) -> Result<Shape, Error> {
        let Some(triangle) = self.triangle() else {
            // Rows that line up, or should, are not staggered.
            return self.level().or_else(|fault| match self.named_by_lengths() {
                Some(_) => Err(fault),
                None => self.staggered().unwrap_or(Err(fault)),
            });
        };
        // Holes side by side among fillers are how a staircase on a square grid is drawn, too.
        let is_staircase =
            self.filler.is_some() && steps(&self.rows[1].holes).next() == self.cell_pitch();
        match self.array() {
            Ok(staircase) if is_staircase && self.filler == Some(FILLER) => Ok(staircase),
            Ok(_) if is_staircase => Err(at_line(
                self.rows[0].line,
                "this may be a triangle or a staircase; give --lattice triangular or --lattice square",
            )),
            _ => triangle,
        }
    }

    /// The rows on the triangular lattice, however they are written.
    fn triangular(&self) -> Result<Doubted, Error> {
        let known =
            |shape: &Shape| is_known(&Board::from_shape(shape.clone()), self.reader.expected);
        let arrays = self.array().map(|array| stagger::readings(&array));
        let drawn = self.triangle().or_else(|| self.staggered());
        let mut all = drawn.iter().flatten().chain(arrays.iter().flatten());
        if let Some(shape) = all.find(|shape| self.reader.expected.is_some() && known(shape)) {
            return Ok((Board::from_shape(shape.clone()), None));
        }
        if let Some(shape) = drawn {
            return Ok((Board::from_shape(shape?), None));
        }
        let arrays = arrays?;
        let doubt = "its rows are not staggered, so their places on the triangular lattice are a guess; `plan show` draws them";
        let is_in_doubt = arrays.len() > 1 && !known(&arrays[0]) && !arrays[0].is_full();
        Ok((Board::from_shape(arrays[0].clone()), is_in_doubt.then(|| doubt.into())))
    }

    /// Rows of 1, 2, 3... evenly spaced holes, however they are indented.
    fn triangle(&self) -> Option<Result<Shape, Error>> {
        let side = self.rows.len();
        let is_triangle = side >= *FAMILIES[0].sides.start()
            && self.lengths().into_iter().eq(1..=side)
            && self.rows.iter().flat_map(|row| steps(&row.holes)).all_equal();
        is_triangle.then(|| Shape::new(Lattice::Triangular, side, side, |row, at| at <= row))
    }

    /// The shape, if each row is drawn half a hole aside from the one above.
    fn staggered(&self) -> Option<Result<Shape, Error>> {
        let pitch = self.pitch()?;
        if let Some(regular) = self.regular_by_lengths()
            && let [row] = self.astray(&regular)[..]
        {
            return Some(self.but_for_row(row, &regular));
        }
        // Fillers may stand in the columns between holes.
        let pitches = [pitch].into_iter().chain(self.filler.map(|_| 2 * pitch));
        let rows = self.rows.iter().map(|row| &row.holes[..]).collect_vec();
        let cells = pitches.filter_map(|pitch| stagger::staggered(&rows, pitch)).next()?;
        if stagger::is_on_its_side(&cells) {
            let cause = "its holes are in line down the columns, not along the rows; turn the board so that its rows are level";
            return Some(Err(at_line(self.rows[0].line, cause)));
        }
        Some(Shape::of_cells(Lattice::Triangular, &cells))
    }

    /// The rows on a square grid. With nothing but blanks to place them, rows as long as a built-in
    /// board's are that board if they lost their indentation, and else more likely a slip than a
    /// new board.
    fn level(&self) -> Result<Shape, Error> {
        let drawn = self.array();
        let Some(named) = self.named_by_lengths() else { return drawn };
        if drawn.as_ref() == Ok(&named) || self.rows.iter().map(|row| row.holes[0]).all_equal() {
            return Ok(named);
        }
        let board = Board::from_shape(named);
        match self.astray(&board)[..] {
            [row] => self.but_for_row(row, &board),
            // The asymmetric board's mirror image is as good a board as itself.
            [row, ..] if board.is_mirrored() => Err(self.out_of_place(row, &board)),
            _ => drawn,
        }
    }

    /// `board`, if the one row that is astray is the first and flush left, as in pasted text.
    fn but_for_row(&self, row: usize, board: &Board) -> Result<Shape, Error> {
        match (row, self.rows[0].holes[0]) {
            (0, 0) => Ok(board.shape().clone()),
            _ => Err(self.out_of_place(row, board)),
        }
    }

    fn out_of_place(&self, row: usize, board: &Board) -> Error {
        let name = if board.name() == CUSTOM { "symmetric" } else { board.name() };
        let mend = format!("for a board of your own, fill the cells off the board with {FILLER}");
        let cause = format!("this row is out of place for the {name} board; line it up or, {mend}");
        at_line(self.rows[row].line, cause)
    }

    /// The triangle, hexagon or star whose rows are as long as these, if only blanks place them.
    fn regular_by_lengths(&self) -> Option<Board> {
        let cells = stagger::centred(&self.lengths()).filter(|_| self.filler.is_none())?;
        let shape = Shape::of_cells(Lattice::Triangular, &cells).ok()?;
        stagger::is_regular(&shape).then(|| Board::from_shape(shape))
    }

    /// The built-in square board whose rows are as long as these, if only blanks place them.
    fn named_by_lengths(&self) -> Option<Shape> {
        let fits = |shape: &Shape| {
            let rows = shape.cells().chunk_by(|left, right| left.0 == right.0);
            rows.map(<[_]>::len).eq(self.lengths())
        };
        BOARDS.iter().filter(|_| self.filler.is_none()).map(NamedBoard::shape).find(fits)
    }

    /// The rows that are not where `board` has them, counting from the last of its longest.
    fn astray(&self, board: &Board) -> Vec<usize> {
        let pitch = self.pitch().unwrap_or(1);
        let longest = self.rows.iter().max_by_key(|row| row.holes.len());
        let left = longest.map_or(0, |row| row.holes[0]);
        let wanted = board.holes().chunk_by(|left, right| left.row == right.row);
        let rows = self.rows.iter().zip(wanted).positions(|(row, wanted)| {
            let columns = wanted.iter().map(|&hole| left + board.half_columns(hole) * pitch / 2);
            !columns.eq(row.holes.iter().copied())
        });
        rows.collect()
    }

    /// A square grid whose columns are [`DrawnRows::pitch`] apart.
    fn array(&self) -> Result<Shape, Error> {
        let (rows, pitch) = (self.rows, self.pitch().unwrap_or(1));
        let columns = || rows.iter().flat_map(|row| row.holes.iter().copied());
        let (left, right) = columns().minmax().into_option().unwrap_or_default();
        // The odd row out is the one to blame, wherever it is.
        let phases = columns().counts_by(|column| column % pitch);
        let phase = phases.iter().max_by_key(|&(phase, count)| (count, phase)).map(|most| *most.0);
        let is_astray = |row: &&DrawnRow| row.holes.iter().any(|at| Some(at % pitch) != phase);
        if let Some(row) = rows.iter().find(is_astray) {
            return Err(at_line(
                row.line,
                "its holes do not line up with the other rows'; line all rows up or, for the triangular lattice, shift each by half a hole",
            ));
        }
        Shape::new(Lattice::Square, (right - left) / pitch + 1, rows.len(), |row, column| {
            rows[row].holes.binary_search(&(left + column * pitch)).is_ok()
        })
    }

    /// The distance between the two closest cells of a row.
    fn pitch(&self) -> Option<usize> {
        // Some fillers may stand between neighbours too, as the dash does in `X-X-X`.
        if self.filler.is_none_or(|filler| "-._/:+=".contains(filler)) {
            self.rows.iter().flat_map(|row| steps(&row.holes)).min()
        } else {
            self.cell_pitch()
        }
    }

    fn cell_pitch(&self) -> Option<usize> {
        self.rows.iter().flat_map(|row| steps(&row.cells)).min()
    }

    fn lengths(&self) -> Vec<usize> {
        self.rows.iter().map(|row| row.holes.len()).collect()
    }
}

fn steps(columns: &[usize]) -> impl Iterator<Item = usize> {
    columns.iter().tuple_windows().map(|(left, right)| right - left)
}
