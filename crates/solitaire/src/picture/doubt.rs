//! What users are told of a picture that may mean something else, or that cannot be read.

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::text::quoted;

use super::choice::{Interpretation, can_fill, in_corner, legends, with_filler};
use super::grid::CellGrid;
use super::layout::{is_known, lay_out, pegs_as_on};
use super::legend::{Legend, Role, custom, is_off};
use super::stagger::looks_triangular;
use super::{Purpose, Reader, at_line};
use crate::catalog::{CUSTOM, built_in_shapes};
use crate::shape::Shape;
use crate::{Board, Lattice};

/// A start resembles a board of no more holes than this by chance.
const CHANCE_HOLES: usize = 10;

pub(super) fn stray(symbol: &str, legend: Legend, grid: &CellGrid) -> Error {
    let name = |symbol: &str| {
        if symbol.is_empty() { String::new() } else { format!(" ({})", quoted(symbol)) }
    };
    let row = grid.rows.iter().find(|row| row.cells.iter().any(|cell| cell.symbol == symbol));
    let cause = format!(
        "{} is neither a peg{} nor an empty hole{}",
        quoted(symbol),
        name(legend.peg),
        name(legend.hole)
    );
    let mend = "mend it, or give --glyphs: the characters for a peg, an empty hole and a cell off the board";
    at_line(row.map_or(1, |row| row.line), format!("{cause}; {mend}"))
}

/// What else may have been meant by a picture that was read by custom.
pub(super) fn doubt(
    taken: &Interpretation,
    all: &[Interpretation],
    grid: &CellGrid,
    reader: Reader,
    purpose: Purpose,
) -> Option<String> {
    let Legend { peg, hole, off } = taken.legend;
    let others = || all.iter().filter(|other| other.legend != taken.legend);
    let is_cut_out = purpose == Purpose::Board && hole == "0" && in_corner(grid, hole);
    let mask = others()
        .find(|other| other.legend == Legend { peg, hole: "", off: hole })
        .filter(|mask| !taken.is_known && (mask.is_known || is_cut_out))
        .map(|mask| format!("each cell is read as a hole; if it is a mask, give {}", mask.hint()));
    let shape =
        shape_doubt(taken).filter(|_| purpose == Purpose::Start && reader.expected.is_none());
    let rival = others()
        .find(|other| other.is_game || (taken.pegs.is_empty() && other.board == taken.board));
    let lack = match taken.board.complement(taken.pegs).len() {
        _ if taken.is_game || purpose != Purpose::Start => None,
        0 => Some("empty hole"),
        _ => Some(if taken.pegs.is_empty() { "peg" } else { "legal jump" }),
    };
    let no_game = lack.zip(rival).map(|(lack, rival)| {
        format!("as it is read, the start has no {lack}; you may mean {}", rival.hint())
    });
    let is_inside = !["", "#"].contains(&off) && !taken.is_known && !in_corner(grid, off);
    let inside = is_inside
        .then(|| format!("{} is read as off the board, as by {}", quoted(off), taken.hint()));
    joined([no_game, mask, shape, inside])
}

pub(super) fn joined<const N: usize>(doubts: [Option<String>; N]) -> Option<String> {
    doubts.into_iter().flatten().reduce(|first, next| format!("{first}; {next}"))
}

/// Points to the triangular lattice, if a board that was read as square may be meant for it.
pub(super) fn lattice_doubt(board: &Board) -> Option<String> {
    let doubt = "it looks triangular, but is read with jumps along rows and columns only; give --lattice triangular for six directions, or --lattice square";
    let is_open = board.name() == CUSTOM && board.lattice() == Lattice::Square;
    (is_open && looks_triangular(board.shape())).then(|| doubt.into())
}

/// Names the built-in board that a start resembles, if it was read as another.
pub(super) fn shape_doubt(taken: &Interpretation) -> Option<String> {
    let (shape, holes) = (taken.board.shape(), taken.board.holes().len());
    // Only a list, or a picture of as many rows, can be like a board.
    let is_near = |other: &Shape| shape.height == 1 || other.height == shape.height;
    let boards = built_in_shapes().filter(is_near).map(Board::from_shape);
    let boards = boards.filter(|board| board.holes().len() > CHANCE_HOLES && is_known(board, None));
    let is_list_of = |board: &Board| {
        shape.height == 1 && [board.holes().len(), board.shape().width.pow(2)].contains(&holes)
    };
    let is_like = |board: &Board| {
        is_list_of(board)
            || (pegs_as_on(&taken.board, taken.pegs, board).is_some()
                && 2 * taken.pegs.len() > board.holes().len())
    };
    let like = boards
        .filter(is_like)
        .min_by_key(|board| (board.holes().len() != holes, board.holes().len()));
    let is_uniform = [0, holes].contains(&taken.pegs.len()) && !taken.is_known && !shape.is_full();
    let blank = "all its holes are alike, and a blank is off the board; draw each empty hole";
    match (like, is_uniform) {
        (Some(like), true) => Some(format!("{blank}, or give --board {}", like.name())),
        (Some(like), false) => Some(format!(
            "it is read as the board {}; you may mean --board {}",
            taken.board.name(),
            like.name()
        )),
        (None, _) => is_uniform.then(|| blank.into()),
    }
}

/// Names a stray symbol, or else asks for the glyphs, with the likeliest first.
pub(super) fn refusal(
    grid: &CellGrid,
    symbols: &[&str],
    all: &[Interpretation],
    reader: Reader,
) -> Error {
    let commonest = |role| symbols.iter().copied().find(|symbol| custom(symbol) == Some(role));
    if let (Some(peg), Some(hole)) = (commonest(Role::Peg), commonest(Role::Hole))
        && let Some(rarest) = symbols.iter().rfind(|&&it| it != peg && it != hole && !is_off(it))
        && all.iter().all(|candidate| !candidate.is_known || !can_fill(candidate.legend.off, grid))
        && (all.is_empty() || !in_corner(grid, rarest))
    {
        return stray(rarest, Legend { peg, hole, off: "" }, grid);
    }
    let any = legends(symbols).into_iter().next().unwrap_or_default();
    let Some(best) = all.first() else {
        let fault = with_filler(any, grid, symbols)
            .and_then(|legend| lay_out(grid, Reader { legend, expected: None, ..reader }));
        return match symbols {
            [peg, hole, _, .., rarest] => stray(rarest, Legend { peg, hole, off: "" }, grid),
            _ => fault.err().unwrap_or_else(|| Error::input("it is not the board that was given")),
        };
    };
    let hints = all
        .iter()
        .filter(|other| other.is_known == best.is_known)
        .take(2)
        .map(Interpretation::hint);
    at_line(
        grid.rows[0].line,
        format!(
            "a picture in {} can be read in more than one way; give --glyphs with the characters for a peg, an empty hole and any cell off the board, as in {}",
            symbols.iter().map(|symbol| quoted(symbol)).join(" and "),
            hints.format(" or ")
        ),
    )
}
