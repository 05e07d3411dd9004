//! Makes a board of the cells that a legend calls holes, on a square or a triangular grid.

use itertools::Itertools;

use super::at_line;
use super::grid::{self, CellRow, SPACINGS, in_column};
use super::legend::{FILLER, Legend, is_off};
use crate::solitaire::board::{Grid, Shape};
use crate::solitaire::catalog::{BOARDS, TRIANGLE_SIDES, triangle};
use crate::solitaire::{Board, InputError, Position};

/// The holes of a row, by their column in the text.
#[derive(PartialEq)]
struct Placed {
    line: usize,
    holes: Vec<usize>,
    /// The columns of the holes and the fillers.
    cells: Vec<usize>,
}

/// Whether `board` is the one expected or, with none expected, a shape that nobody draws by chance.
pub(super) fn is_known(board: &Board, expected: Option<&Board>) -> bool {
    expected.map_or_else(|| board.customary_start().is_some(), |expected| board == expected)
}

/// Breaks a flat list of the holes of `board`, or of its bounding rectangle, into its rows.
pub(super) fn fold_list(grid: &mut grid::CellGrid, board: &Board) -> Result<(), InputError> {
    let Shape { width, height, .. } = board.shape();
    if grid.rows.len() == height
        || (grid.rows.len() > 1 && grid.rows.iter().any(|row| row.cells.len() > 1))
    {
        return Ok(());
    }
    let (line, list, holes) = (grid.rows[0].line, grid.symbols().collect_vec(), board.holes());
    let mut table = vec!["~"; width * height];
    if list.len() == holes.len() {
        holes.iter().zip(list).for_each(|(hole, symbol)| table[usize::from(hole.cell)] = symbol);
    } else if list.len() == table.len() {
        table = list;
    } else {
        let (name, holes, cells) = (board.name(), holes.len(), list.len());
        let cause = format!(
            "a list of {cells} cells has a different shape from the {name} board, which has {holes} holes"
        );
        return Err(at_line(line, cause));
    }
    let cells = |row: &[&str]| row.iter().enumerate().map(|(at, it)| in_column(at, it)).collect();
    let rows = table.chunks(width).map(|row| CellRow { line, cells: cells(row), after_gap: false });
    grid.rows = rows.collect();
    Ok(())
}

/// Whether a picture is of `board`, with its empty holes drawn just like the cells off it.
pub(super) fn lies_on(drawn: &Board, pegs: Position, board: &Board) -> bool {
    let (shape, wanted) = (drawn.shape(), board.shape());
    let is_rectangle = drawn.holes().len() == shape.width * shape.height;
    Shape { holes: wanted.holes, ..shape } == wanted
        && pegs.0 & !wanted.holes == 0
        && (is_rectangle || pegs.0 == shape.holes)
        && !is_known(drawn, None)
}

pub(super) fn lay_out(
    grid: &grid::CellGrid,
    legend: Legend,
    expected: Option<&Board>,
) -> Result<(Board, Position), InputError> {
    let others = || grid.symbols().filter(|symbol| legend.peg_at(symbol).is_none());
    let is_exact = others().any(is_off);
    let filler = if is_exact { Some(FILLER) } else { others().find_map(|it| it.chars().next()) };
    let pegs = |row: &CellRow| {
        row.cells.iter().filter_map(|cell| legend.peg_at(&cell.symbol)).collect_vec()
    };
    let Some((first, last)) =
        grid.rows.iter().positions(|row| !pegs(row).is_empty()).minmax().into_option()
    else {
        return Err(InputError::new("the picture has no peg and no empty hole"));
    };
    let rows = &grid.rows[first..=last];
    // People line up what they see, and programs line up characters.
    let spacings = SPACINGS.iter().positions(|&(wide, _)| wide == 1 || filler.is_none());
    let place = |row: &CellRow, spacing: usize| {
        let holes = row.cells.iter().filter(|cell| legend.peg_at(&cell.symbol).is_some());
        let holes = holes.map(|cell| cell.columns[spacing]).collect();
        Placed {
            line: row.line,
            holes,
            cells: row.cells.iter().map(|cell| cell.columns[spacing]).collect(),
        }
    };
    let placings = spacings.map(|spacing| rows.iter().map(|row| place(row, spacing)).collect_vec());
    let boards = placings.dedup().map(|rows| shape(&rows, filler, expected).map(Board::from_shape));
    let board = choose(boards.collect(), rows, expected)?;
    if let Some(row) = rows[1..].iter().find(|row| row.after_gap)
        && !rows[1..].iter().all(|row| row.after_gap)
        && !is_known(&board, expected)
    {
        let mend = format!(
            "remove it, or put {FILLER} on it if it is a row without holes; several boards need a file each"
        );
        return Err(at_line(
            row.line - 1,
            format!("there is an empty line inside the picture; {mend}"),
        ));
    }
    // However the rows were lined up, the holes come in canonical order.
    let holes = board.holes().iter().zip(rows.iter().flat_map(pegs));
    let pegs = holes.filter_map(|(&hole, peg)| peg.then_some(hole)).collect();
    let meant = expected.filter(|expected| lies_on(&board, pegs, expected));
    Ok((meant.cloned().unwrap_or(board), pegs))
}

/// The board meant, of those that different widths of tabs and wide characters give.
fn choose(
    boards: Vec<Result<Board, InputError>>,
    rows: &[CellRow],
    expected: Option<&Board>,
) -> Result<Board, InputError> {
    let distinct = boards
        .iter()
        .flatten()
        .unique_by(|board| (board.shape().width, board.shape().holes))
        .collect_vec();
    let only = |is_meant: &dyn Fn(&Board) -> bool| {
        distinct.iter().copied().filter(|board| is_meant(board)).exactly_one().ok()
    };
    match only(&|board| is_known(board, expected))
        .or_else(|| only(&|_| true))
        .or_else(|| only(&is_mirrored))
    {
        Some(board) => Ok(board.clone()),
        None if distinct.is_empty() => boards[0].clone(),
        None => Err(at_line(
            rows.iter().find(|row| row.cells[0].columns[0] > 0).unwrap_or(&rows[0]).line,
            format!(
                "tabs or wide characters leave it open how the rows line up; fill the cells off the board with {FILLER}"
            ),
        )),
    }
}

fn is_mirrored(board: &Board) -> bool {
    let last = board.shape().width - 1;
    board
        .holes()
        .iter()
        .all(|hole| board.hole_at(hole.row.into(), last - usize::from(hole.column)).is_some())
}

fn steps(columns: &[usize]) -> impl Iterator<Item = usize> {
    columns.iter().tuple_windows().map(|(left, right)| right - left)
}

fn shape(
    rows: &[Placed],
    filler: Option<char>,
    expected: Option<&Board>,
) -> Result<Shape, InputError> {
    let side = rows.len();
    let is_triangle = side >= *TRIANGLE_SIDES.start()
        && (1..).zip(rows).all(|(length, row)| row.holes.len() == length)
        && rows.iter().flat_map(|row| steps(&row.holes)).all_equal();
    if !is_triangle {
        return if filler.is_some() { as_drawn(rows, filler) } else { unfilled(rows) };
    }
    // Holes side by side among fillers are how a staircase on a square grid is drawn, too.
    let cell = rows.iter().flat_map(|row| steps(&row.cells)).min();
    let is_staircase = filler.is_some() && steps(&rows[1].holes).next() == cell;
    match as_drawn(rows, filler) {
        Ok(staircase)
            if is_staircase && expected.is_none_or(|board| board.shape().grid == Grid::Square) =>
        {
            if filler == Some(FILLER) || expected.is_some() {
                return Ok(staircase);
            }
            Err(at_line(
                rows[0].line,
                format!(
                    "this may be a triangle or a staircase; give --board triangle{side}, or fill the cells off a staircase with {FILLER}"
                ),
            ))
        }
        _ => triangle(side),
    }
}

/// With nothing but blanks to place them, rows as long as a built-in board's are that board if they
/// lost their indentation (all of them, or the first, as in pasted text), and else more likely
/// a slip than a new board.
fn unfilled(rows: &[Placed]) -> Result<Shape, InputError> {
    let drawn = as_drawn(rows, None);
    let lengths_fit = |shape: &Shape| {
        (0..shape.height)
            .map(|row| row_of(*shape, row).count_ones() as usize)
            .eq(rows.iter().map(|row| row.holes.len()))
    };
    let Some(named) = BOARDS.iter().map(|board| board.shape()).find(lengths_fit) else {
        return drawn;
    };
    if drawn == Ok(named) || rows.iter().map(|row| row.holes[0]).all_equal() {
        return Ok(named);
    }
    let Some(widest) = rows.iter().max_by_key(|row| row.holes.len()) else { return drawn };
    let (left, pitch) = (widest.holes[0], widest.holes[1] - widest.holes[0]);
    let is_astray = |&(index, row): &(usize, &Placed)| {
        let columns = (0..named.width).filter(|column| row_of(named, index) >> column & 1 == 1);
        !columns.map(|column| left + column * pitch).eq(row.holes.iter().copied())
    };
    match rows.iter().enumerate().filter(is_astray).collect_vec()[..] {
        [(0, first)] if first.holes[0] == 0 => Ok(named),
        // The asymmetric board's mirror image is as good a board as itself.
        [(_, row), ref more @ ..] if more.is_empty() || is_mirrored(&Board::from_shape(named)) => {
            Err(at_line(
                row.line,
                format!(
                    "this row is out of place for the {} board; line it up or, for a board of your own, fill the cells off the board with {FILLER}",
                    Board::from_shape(named).name()
                ),
            ))
        }
        _ => drawn,
    }
}

/// The holes of one row, from bit 0.
fn row_of(shape: Shape, row: usize) -> u128 {
    shape.holes >> (row * shape.width) & ((1 << shape.width) - 1)
}

/// A square grid whose columns are as far apart as the two closest cells of a row.
fn as_drawn(rows: &[Placed], filler: Option<char>) -> Result<Shape, InputError> {
    // Some fillers may stand between neighbours too, as the dash does in `X-X-X`.
    let links = filler.is_none_or(|filler| "-._/:+=".contains(filler));
    let spaced = rows.iter().map(|row| if links { &row.holes } else { &row.cells });
    let columns = || rows.iter().flat_map(|row| row.holes.iter().copied());
    let (left, right) = columns().minmax().into_option().unwrap_or_default();
    let pitch = spaced.flat_map(|columns| steps(columns)).min().unwrap_or(1);
    // The odd row out is the one to blame, wherever it is.
    let phases = columns().counts_by(|column| column % pitch);
    let phase = phases.iter().max_by_key(|&(phase, count)| (count, phase)).map(|(&phase, _)| phase);
    if let Some(row) =
        rows.iter().find(|row| row.holes.iter().any(|column| Some(column % pitch) != phase))
    {
        return Err(at_line(
            row.line,
            "its holes do not line up with the other rows'; only a whole triangle, apex on top and with no hole left blank, may have shifted rows",
        ));
    }
    Shape::new(Grid::Square, (right - left) / pitch + 1, rows.len(), |row, column| {
        rows[row].holes.contains(&(left + column * pitch))
    })
}
