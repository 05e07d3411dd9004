//! Makes a board of the cells that a legend calls holes, on the lattice that is asked for or drawn.

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::grid::at_line;

use super::cells::{CellRow, Picture};
use super::legend::Legend;
use super::stagger::{self, is_regular};
use crate::catalog::{BOARDS, FAMILIES, NamedBoard};
use crate::shape::Shape;
use crate::{Board, Hole, Lattice, Position};

/// Whether `board` is the one expected or, with none expected, a shape that nobody draws by chance.
pub(super) fn is_known(board: &Board, expected: Option<&Board>) -> bool {
    let is_unmistakable = || board.catalogued().is_some() || is_regular(board.shape());
    expected.map_or_else(is_unmistakable, |expected| board == expected)
}

/// The pegs on `board`, if a picture is of it with its empty holes drawn just like the cells off it.
pub(super) fn pegs_as_on(drawn: &Board, pegs: Position, board: &Board) -> Option<Position> {
    let frame = |board: &Board| (board.shape().width, board.shape().height);
    let is_blank = pegs == drawn.full() && drawn.lattice() == board.lattice();
    let fits = frame(drawn) == frame(board)
        && (drawn.shape().is_full() || is_blank)
        && !is_known(drawn, None);
    let moved = |hole: Hole| board.hole_at(hole.row.into(), hole.column.into());
    fits.then(|| drawn.pegs(pegs).into_iter().map(moved).collect())?
}

pub(super) fn lay_out(
    picture: &Picture,
    legend: Legend,
    lattice: Option<Lattice>,
    expected: Option<&Board>,
) -> Result<(Board, Position), Error> {
    let is_hole = |symbol| legend.peg_at(symbol).is_some();
    let has_holes =
        |row: &CellRow| row.cells.iter().any(|cell| legend.peg_at(cell.symbol).is_some());
    let Some((first, last)) = picture.rows.iter().positions(has_holes).minmax().into_option()
    else {
        return Err(Error::input("the picture has no peg and no empty hole"));
    };
    let (rows, has_filler) = (&picture.rows[first..=last], !picture.symbols().all(is_hole));
    // People line up what they see, and programs line up characters.
    let boards = (0..2 - usize::from(has_filler)).map(|count| {
        let columns = |all: bool| {
            let cells =
                rows.iter().map(|row| row.cells.iter().filter(|cell| all || is_hole(cell.symbol)));
            cells.map(|cells| cells.map(|cell| cell.columns[count]).collect_vec()).collect_vec()
        };
        // One cell too many among spaced ones would put a gap between all the others.
        let gaps = columns(true).iter().flat_map(|row| steps(row)).counts();
        let pitch = gaps.keys().min().copied();
        if pitch == Some(1) && gaps.get(&2).is_some_and(|&spaced| spaced > 3 * gaps[&1]) {
            let row = columns(true).iter().position(|row| steps(row).contains(&1)).unwrap_or(0);
            return Err(at_line(rows[row].line, "two cells touch, unlike the others; part them, or fill the cells off the board with ~"));
        }
        let drawing = Drawing { rows, holes: columns(false), pitch, has_filler };
        let shape = match lattice {
            Some(lattice) if picture.is_array_shown => drawing.array()?.on(lattice),
            _ => drawing.shape(lattice, expected)?,
        };
        Ok(Board::from_shape(shape))
    });
    let boards: Vec<Result<Board, Error>> = boards.dedup().collect();
    // The wrong count can stagger rows by chance, but hardly makes them symmetric.
    let fit = |it: &&Board| {
        (is_known(it, expected), it.lattice() != Lattice::Triangular, it.is_mirrored())
    };
    let board = match boards.iter().flatten().max_set_by_key(fit)[..] {
        [] => boards[0].clone()?,
        [board] => board.clone(),
        _ => {
            return Err(at_line(
                rows[0].line,
                "wide characters leave it open how the rows line up; fill the cells off the board with ~",
            ));
        }
    };
    if let Some(row) = rows[1..].iter().find(|row| row.after_gap)
        && !rows[1..].iter().all(|row| row.after_gap)
        && !is_known(&board, expected)
    {
        let mend = "remove it, or put ~ on it if it is a row without holes; several boards need a file each";
        return Err(at_line(
            row.line - 1,
            format!("there is an empty line inside the picture; {mend}"),
        ));
    }
    // However the rows were lined up, the holes come in canonical order.
    let holes = board.holes().iter().zip(picture.symbols().filter_map(|it| legend.peg_at(it)));
    let pegs = holes.filter_map(|(&hole, peg)| peg.then_some(hole)).collect();
    let expected = expected.filter(|it| it.lattice() == board.lattice());
    Ok(expected
        .and_then(|it| Some((it.clone(), pegs_as_on(&board, pegs, it)?)))
        .unwrap_or((board, pegs)))
}

/// Rows whose holes have their columns in the text.
struct Drawing<'a> {
    rows: &'a [CellRow<'a>],
    holes: Vec<Vec<usize>>,
    /// The distance between the two closest cells of a row.
    pitch: Option<usize>,
    /// Whether the cells off the board are drawn, and not left blank.
    has_filler: bool,
}

impl Drawing<'_> {
    fn shape(&self, lattice: Option<Lattice>, expected: Option<&Board>) -> Result<Shape, Error> {
        let lengths = self.holes.iter().map(Vec::len).collect_vec();
        // With only blanks to place them, rows are known by their lengths.
        let is_loose = !self.has_filler && self.holes.iter().flat_map(|row| steps(row)).all_equal();
        let centred = stagger::centred(&lengths).filter(|it| is_loose && is_regular(it));
        let is_triangle = is_loose
            && lengths.len() >= *FAMILIES[0].sides.start()
            && lengths.iter().copied().eq(1..=lengths.len());
        let fits = |it: &Shape| {
            it.cells().chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).eq(lengths.iter().copied())
        };
        let named = BOARDS.iter().filter(|_| is_loose).map(NamedBoard::shape).find(fits);
        let level = || match &named {
            Some(named) if self.holes.iter().map(|row| row[0]).all_equal() => Ok(named.clone()),
            Some(named) => self.in_place(named).unwrap_or_else(|| self.array()),
            None => self.array(),
        };
        let staggered =
            || centred.as_ref().and_then(|it| self.in_place(it)).or_else(|| self.staggered());
        match lattice {
            None | Some(Lattice::Triangular) if is_triangle => {
                Shape::new(Lattice::Triangular, lengths.len(), lengths.len(), |row, at| at <= row)
            }
            None if named.is_some() => level(),
            None => level().or_else(|fault| staggered().unwrap_or(Err(fault))),
            Some(Lattice::Triangular) => {
                let drawn = staggered();
                let arrays = self.array().map(|array| stagger::readings(&array));
                let is_known = |it: &&Shape| is_known(&Board::from_shape((*it).clone()), expected);
                let known = drawn.iter().flatten().chain(arrays.iter().flatten()).find(is_known);
                match (known, &drawn) {
                    (Some(known), None) => Ok(known.clone()),
                    (Some(known), _) if expected.is_some() => Ok(known.clone()),
                    (_, Some(drawn)) => drawn.clone(),
                    _ => arrays?.into_iter().find(Shape::is_full).ok_or_else(|| {
                        self.fault(0, "an array of this shape does not tell how its rows are staggered; shift each by half a hole, as `plan show` does, or give --board")
                    }),
                }
            }
            Some(lattice) => level().map(|shape| shape.on(lattice)),
        }
    }

    /// `known` if its rows are all in place, or all but a first one that was pasted flush left. An
    /// error if that looks like a slip, and `None` if it looks like another board.
    fn in_place(&self, known: &Shape) -> Option<Result<Shape, Error>> {
        let (board, pitch) = (Board::from_shape(known.clone()), self.pitch?);
        let firsts =
            board.holes().chunk_by(|a, b| a.row == b.row).map(|row| board.half_columns(row[0]));
        let lefts = self
            .holes
            .iter()
            .zip(firsts)
            .map(|(row, half)| row[0] as isize - (half * pitch / 2) as isize);
        let lefts = lefts.collect_vec();
        let left = lefts[self.holes.iter().position_max_by_key(|row| row.len())?];
        let astray = lefts.iter().positions(|&other| other != left).collect_vec();
        // The asymmetric board's mirror image is as good a board as itself.
        let is_slip =
            astray.len() == 1 || (known.lattice == Lattice::Square && board.is_mirrored());
        if astray.is_empty() || (astray == [0] && self.holes[0][0] == 0) {
            return Some(Ok(known.clone()));
        }
        let mend = "line it up or, for a board of your own, fill the cells off the board with ~";
        is_slip.then(|| {
            Err(self.fault(
                astray[0],
                &format!("this row is out of place for the {} board; {mend}", board.name()),
            ))
        })
    }

    /// The shape, if each row is drawn half a hole aside from the one above.
    fn staggered(&self) -> Option<Result<Shape, Error>> {
        // Fillers may stand in the columns between holes.
        let pitches =
            [self.pitch?, 2 * self.pitch?].into_iter().take(1 + usize::from(self.has_filler));
        let cells = pitches.filter_map(|pitch| stagger::staggered(&self.holes, pitch)).next()?;
        Some(match stagger::is_on_its_side(&cells) {
            true => Err(self.fault(0, "its holes are in line down the columns, not along the rows; turn the board so that its rows are level")),
            false => Shape::of_cells(Lattice::Triangular, &cells),
        })
    }

    /// The shape whose rows and columns are those of the text.
    fn array(&self) -> Result<Shape, Error> {
        let (&left, &right) =
            self.holes.iter().flatten().minmax().into_option().unwrap_or((&0, &0));
        let pitch = self.pitch.unwrap_or(1);
        let longest = self.holes.iter().max_by_key(|row| row.len()).map_or(0, |row| row[0]);
        if let Some(row) =
            self.holes.iter().position(|row| row.iter().any(|at| at % pitch != longest % pitch))
        {
            return Err(self.fault(row, "its holes do not line up with the other rows; line all rows up or, for --lattice triangular, shift each by half a hole"));
        }
        Shape::new(Lattice::Square, (right - left) / pitch + 1, self.rows.len(), |row, column| {
            self.holes[row].binary_search(&(left + column * pitch)).is_ok()
        })
    }

    fn fault(&self, row: usize, cause: &str) -> Error {
        at_line(self.rows[row].line, cause)
    }
}

fn steps(columns: &[usize]) -> impl Iterator<Item = usize> {
    columns.iter().tuple_windows().map(|(left, right)| right - left)
}
