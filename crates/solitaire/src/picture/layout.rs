//! Makes a board of the cells that a legend calls holes, on the lattice that is asked for or drawn.

use itertools::Itertools;
use pegplan_base::Error;

use super::grid::{self, CellRow, SPACINGS, in_column};
use super::legend::{FILLER, is_off};
use super::rows::{DrawnRow, DrawnRows};
use super::stagger::is_regular;
use super::{Reader, Reading, at_line};
use crate::shape::Shape;
use crate::{Board, Hole, Lattice, Position};

/// Whether `board` is the one expected or, with none expected, a shape that nobody draws by chance.
pub(super) fn is_known(board: &Board, expected: Option<&Board>) -> bool {
    let is_unmistakable = || board.catalogued().is_some() || is_regular(board.shape());
    expected.map_or_else(is_unmistakable, |expected| board == expected)
}

/// Breaks a flat list of the holes of `board`, or of its bounding rectangle, into its rows.
pub(super) fn fold_list(grid: &mut grid::CellGrid, board: &Board) -> Result<(), Error> {
    let Shape { width, height, .. } = *board.shape();
    if grid.rows.len() == height
        || (grid.rows.len() > 1 && grid.rows.iter().any(|row| row.cells.len() > 1))
    {
        return Ok(());
    }
    let (line, list, holes) = (grid.rows[0].line, grid.symbols().collect_vec(), board.holes());
    let mut table = vec!["~"; width * height];
    if list.len() == holes.len() {
        for (hole, symbol) in holes.iter().zip(list) {
            table[usize::from(hole.row) * width + usize::from(hole.column)] = symbol;
        }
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

/// The pegs on `board`, if a picture is of it with its empty holes drawn just like the cells off it.
pub(super) fn pegs_as_on(drawn: &Board, pegs: Position, board: &Board) -> Option<Position> {
    let frame = |board: &Board| (board.lattice(), board.shape().width, board.shape().height);
    let fits = frame(drawn) == frame(board)
        && (drawn.shape().is_full() || pegs == drawn.full())
        && !is_known(drawn, None);
    let moved = |hole: Hole| board.hole_at(hole.row.into(), hole.column.into());
    fits.then(|| drawn.pegs(pegs).into_iter().map(moved).collect())?
}

pub(super) fn lay_out(grid: &grid::CellGrid, reader: Reader) -> Result<Reading, Error> {
    let Reader { legend, expected, .. } = reader;
    let others = || grid.symbols().filter(|symbol| legend.peg_at(symbol).is_none());
    let is_exact = others().any(is_off);
    let filler = if is_exact { Some(FILLER) } else { others().find_map(|it| it.chars().next()) };
    let pegs = |row: &CellRow| {
        row.cells.iter().filter_map(|cell| legend.peg_at(&cell.symbol)).collect_vec()
    };
    let Some((first, last)) =
        grid.rows.iter().positions(|row| !pegs(row).is_empty()).minmax().into_option()
    else {
        return Err(Error::input("the picture has no peg and no empty hole"));
    };
    let rows = &grid.rows[first..=last];
    // People line up what they see, and programs line up characters.
    let spacings = SPACINGS.iter().positions(|&(wide, _)| wide == 1 || filler.is_none());
    let place = |row: &CellRow, spacing: usize| {
        let holes = row.cells.iter().filter(|cell| legend.peg_at(&cell.symbol).is_some());
        let holes = holes.map(|cell| cell.columns[spacing]).collect();
        DrawnRow {
            line: row.line,
            holes,
            cells: row.cells.iter().map(|cell| cell.columns[spacing]).collect(),
        }
    };
    let placings = spacings.map(|spacing| rows.iter().map(|row| place(row, spacing)).collect_vec());
    let boards = placings.dedup().map(|rows| {
        let drawn = DrawnRows { rows: &rows, filler, reader };
        if grid.is_array_shown { drawn.exact_board() } else { drawn.board() }
    });
    let (board, doubt) = choose(boards.collect(), rows, expected)?;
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
    let meant = expected.and_then(|it| Some((it.clone(), pegs_as_on(&board, pegs, it)?, None)));
    let (board, pegs, doubt) = meant.unwrap_or((board, pegs, doubt.filter(|_| !grid.is_shown)));
    Ok(Reading { board, pegs, doubt, guess: None })
}

/// The board meant, of those that different widths of tabs and wide characters give, with its doubt.
fn choose(
    boards: Vec<Result<(Board, Option<String>), Error>>,
    rows: &[CellRow],
    expected: Option<&Board>,
) -> Result<(Board, Option<String>), Error> {
    let mut distinct = boards.iter().flatten().unique_by(|(board, _)| board.shape()).collect_vec();
    // A wrong width can stagger rows by chance.
    let is_level = |board: &Board| board.lattice() != Lattice::Triangular;
    if distinct.iter().any(|(board, _)| is_level(board)) {
        distinct.retain(|(board, _)| is_level(board) || is_known(board, expected));
    }
    let only = |is_meant: &dyn Fn(&Board) -> bool| {
        distinct.iter().copied().filter(|(board, _)| is_meant(board)).exactly_one().ok()
    };
    match only(&|board| is_known(board, expected))
        .or_else(|| only(&|_| true))
        .or_else(|| only(&Board::is_mirrored))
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
