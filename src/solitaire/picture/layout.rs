//! Puts a picture's symbols on a square or a triangular grid.

use itertools::{Itertools, iproduct};

use super::legend::{FILLER, Legend};
use super::scan::Row;
use super::{Reading, at_line, is_known};
use crate::solitaire::board::{Grid, Shape};
use crate::solitaire::catalog::{BOARDS, TRIANGLE_SIDES, triangle};
use crate::solitaire::drawing::is_wide;
use crate::solitaire::{Board, InputError};

/// The columns that a tab may have been given in the writer's editor.
const TAB_WIDTHS: [usize; 3] = [8, 4, 2];

/// The holes of a row, by their column in the text.
struct Placed {
    line: usize,
    holes: Vec<usize>,
    /// The columns of the holes and the fillers.
    cells: Vec<usize>,
}

pub(super) fn lay_out(
    rows: &[Row],
    legend: Legend,
    expected: Option<&Board>,
) -> Result<Reading, InputError> {
    let filler = legend.filler(rows)?;
    let pegs = |row: &Row| row.symbols().filter_map(|symbol| legend.peg_at(symbol)).collect_vec();
    let (Some(first), Some(last)) = (
        rows.iter().position(|row| !pegs(row).is_empty()),
        rows.iter().rposition(|row| !pegs(row).is_empty()),
    ) else {
        return Err(InputError::new("the picture has no peg and no empty hole"));
    };
    let rows = &rows[first..=last];
    // People line up what they see, and programs line up characters.
    let wide_widths = if filler.is_some() { 1..=1 } else { 1..=2 };
    let shapes = iproduct!(wide_widths, TAB_WIDTHS).map(|(wide, tab)| {
        let placed = rows.iter().map(|row| place(row, legend, wide, tab)).collect_vec();
        shape(&placed, filler, expected).map(Board::from_shape)
    });
    let board = choose(shapes.collect(), rows, expected)?;
    if let Some(row) = rows[1..].iter().find(|row| row.after_gap)
        && !rows[1..].iter().all(|row| row.after_gap)
        && !is_known(&board, expected)
    {
        return Err(at_line(
            row.line - 1,
            format!(
                "there is an empty line inside the picture; remove it, or put {FILLER} on it if it is a row without holes"
            ),
        ));
    }
    // However the rows were lined up, the holes come in canonical order.
    let holes = board.holes().iter().zip(rows.iter().flat_map(pegs));
    let position = holes.filter_map(|(&hole, peg)| peg.then_some(hole)).collect();
    Ok((board, position))
}

fn place(row: &Row, legend: Legend, wide: usize, tab: usize) -> Placed {
    let mut placed = Placed { line: row.line, holes: Vec::new(), cells: Vec::new() };
    let mut column = 0;
    for character in row.text.chars() {
        if !character.is_whitespace() {
            placed.cells.push(column);
            placed.holes.extend(legend.peg_at(character).map(|_| column));
        }
        column += match character {
            '\t' => tab - column % tab,
            _ if is_wide(character) => wide,
            _ => 1,
        };
    }
    placed
}

/// The board meant, of those that different widths of tabs and wide characters give.
fn choose(
    boards: Vec<Result<Board, InputError>>,
    rows: &[Row],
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
            rows.iter()
                .find(|row| row.text.starts_with(char::is_whitespace))
                .unwrap_or(&rows[0])
                .line,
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
    // Another filler may stand between neighbours too, as the dash does in `X-X-X`.
    let spaced =
        rows.iter().map(|row| if filler == Some(FILLER) { &row.cells } else { &row.holes });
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
            "its holes do not line up with the other rows'; only a whole triangle with its apex on top may have shifted rows",
        ));
    }
    Shape::new(Grid::Square, (right - left) / pitch + 1, rows.len(), |row, column| {
        rows[row].holes.contains(&(left + column * pitch))
    })
}
