//! The second stage: chooses among the readings of a picture's symbols, and names any doubt.
//!
//! Custom comes first: `X` is a peg even where `O` would make the better game, since a game may be
//! over. Without custom, only a known board with one vacancy is sure enough to be guessed at.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};

use super::grid::Grid;
use super::layout::{is_known, lay_out, lies_on};
use super::legend::{Legend, Role, custom};
use super::{Purpose, Reader, Reading, at_line};
use crate::solitaire::catalog::{BOARDS, TRIANGLE_SIDES, triangle};
use crate::solitaire::{Board, InputError, Position};
use crate::text::{counted, quoted};

/// One way to read the symbols.
struct Candidate<'a> {
    legend: Legend<'a>,
    board: Board,
    pegs: Position,
    is_known: bool,
    is_game: bool,
}

impl Candidate<'_> {
    /// The flag that asks for it, and what that gives.
    fn hint(&self) -> String {
        let holes = counted(self.board.holes().len() as u64, "hole");
        let pegs = counted(self.pegs.len() as u64, "peg");
        format!(
            "--glyphs {} ({}, {holes}, {pegs})",
            quoted(&self.legend.glyphs()),
            self.board.name()
        )
    }

    fn reading(&self, doubt: Option<String>) -> Reading {
        Reading { board: self.board.clone(), pegs: self.pegs, doubt, guess: None }
    }
}

pub(super) fn choose(grid: &Grid, reader: Reader, purpose: Purpose) -> Result<Reading, InputError> {
    let read = |legend| {
        let (board, pegs) = lay_out(grid, legend, reader.expected)?;
        let is_game = !board.legal_jumps(pegs).is_empty();
        Ok(Candidate { legend, is_known: is_known(&board, reader.expected), is_game, board, pegs })
    };
    let symbols = census(grid);
    if reader.legend != Legend::default() {
        let told = read(with_filler(reader.legend, grid, &symbols)?)?;
        let is_open = purpose == Purpose::Start && reader.expected.is_none() && !grid.is_shown;
        return Ok(told.reading(shape_doubt(&told).filter(|_| is_open)));
    }
    let legends = legends(&symbols);
    let usual = legends.iter().filter(|legend| is_customary(legend, purpose, grid));
    // `1` goes with `0`, and a circle with a circle.
    let kind = |symbol: &str| (symbol.is_ascii(), symbol.parse::<u8>().is_ok());
    let usual = usual
        .max_set_by_key(|legend| (!legend.hole.is_empty(), kind(legend.peg) == kind(legend.hole)));
    if let ([only], true) = (&usual[..], grid.is_shown) {
        return Ok(read(**only)?.reading(None));
    }
    let mut all: Vec<Candidate> = legends.iter().filter_map(|&legend| read(legend).ok()).collect();
    all.sort_by_key(|candidate| {
        let Legend { peg, off, .. } = candidate.legend;
        let looks_empty = custom(peg) == Some(Role::Faint) || ["", "0"].contains(&peg);
        let is_game = candidate.is_game && purpose != Purpose::Board;
        let fits = (candidate.is_known, is_game, off.is_empty() || in_corner(grid, off));
        Reverse((fits, !looks_empty, custom(peg) == Some(Role::Peg), candidate.pegs.len()))
    });
    let known = all.iter().filter(|it| it.is_known && can_fill(it.legend.off, grid)).collect_vec();
    let is_plain = |legend: &Legend| {
        is_customary(legend, purpose, grid)
            || (custom(legend.peg), custom(legend.hole)) == (Some(Role::Peg), Some(Role::Faint))
    };
    let plain = known.iter().filter(|candidate| is_plain(&candidate.legend)).collect_vec();
    match (&plain[..], &known[..], &usual[..]) {
        ([only], ..) => Ok(only.reading(doubt(only, &all, grid, reader, purpose))),
        (_, [best, ..], _) if purpose == Purpose::Board => {
            let other = usual.first().and_then(|&&legend| read(legend).ok());
            let doubt = other.filter(|other| other.board != best.board).map(|other| {
                format!(
                    "it is read as a mask of the {} board; if each cell is a hole, give {}",
                    best.board.name(),
                    other.hint()
                )
            });
            Ok(best.reading(doubt))
        }
        (_, [best, ..], _)
            if purpose == Purpose::Start
                && best.is_game
                && best.board.complement(best.pegs).len() == 1 =>
        {
            let doubt = format!("its symbols are guessed to be those of {}", best.hint());
            Ok(Reading { guess: Some(best.legend.glyphs()), ..best.reading(Some(doubt)) })
        }
        (.., [only]) if known.is_empty() || symbols.len() < 3 => {
            let only = read(with_filler(Legend { off: "", ..**only }, grid, &symbols)?)?;
            Ok(only.reading(doubt(&only, &all, grid, reader, purpose)))
        }
        _ => Err(refusal(grid, &symbols, &all)),
    }
}

/// The symbols, commonest first. `O` and `o` are two only where one of them must be the peg.
fn census(grid: &Grid) -> Vec<&str> {
    let counts = grid.symbols().counts();
    let symbols = grid.symbols().unique().filter(|&symbol| symbol != "~");
    let symbols = symbols.sorted_by_key(|symbol| Reverse(counts[symbol])).collect_vec();
    let has = |role| symbols.iter().any(|symbol| custom(symbol) == Some(role));
    let folds = symbols.len() > 3 || (has(Role::Peg) && has(Role::Hole));
    let key = |symbol: &&str| if folds { symbol.to_lowercase() } else { symbol.to_string() };
    symbols.into_iter().unique_by(key).collect()
}

/// Every legend that accounts for all the `symbols`.
fn legends<'a>(symbols: &[&'a str]) -> Vec<Legend<'a>> {
    let choices = || symbols.iter().copied().take(4).chain([""]);
    let is_off = |symbol| custom(symbol) == Some(Role::Off);
    let legend = |(peg, hole): (&'a str, &'a str)| {
        let rest = symbols.iter().copied().filter(|&it| it != peg && it != hole && !is_off(it));
        let off = rest.at_most_one().ok()?.unwrap_or_default();
        (peg != hole && !is_off(peg)).then_some(Legend { peg, hole, off })
    };
    iproduct!(choices(), choices()).filter_map(legend).collect()
}

fn is_customary(legend: &Legend, purpose: Purpose, grid: &Grid) -> bool {
    let is_bare = legend.off.is_empty();
    let is_outline = purpose == Purpose::Board
        && (legend.off == "#"
            || (custom(legend.off) == Some(Role::Faint) && in_corner(grid, legend.off)));
    match (custom(legend.peg), custom(legend.hole)) {
        (Some(Role::Peg), Some(Role::Hole)) => true,
        (Some(Role::Peg), _) => {
            legend.hole.is_empty() && (is_bare || legend.off == "#" || is_outline)
        }
        (_, Some(Role::Hole)) => legend.peg.is_empty() && (is_bare || is_outline),
        (role, _) => {
            purpose == Purpose::Board
                && role != Some(Role::Hole)
                && legend.hole.is_empty()
                && is_bare
        }
    }
}

fn in_corner(grid: &Grid, symbol: &str) -> bool {
    let rows = grid.rows.first().into_iter().chain(grid.rows.last());
    rows.flat_map(|row| [row.cells.first(), row.cells.last()])
        .flatten()
        .any(|cell| cell.symbol == symbol)
}

/// A word, a letter that appears once, or a filler in a picture that also leaves cells out, is more
/// likely a hole that was mistyped.
fn can_fill(symbol: &str, grid: &Grid) -> bool {
    let is_repeated = grid.symbols().filter(|other| other.eq_ignore_ascii_case(symbol)).count() > 1;
    let is_mark = symbol.starts_with(|mark: char| mark.is_ascii_punctuation());
    let is_flush = grid.rows.iter().map(|row| row.cells[0].columns[0]).all_equal();
    ["", "#"].contains(&symbol)
        || ((is_repeated || is_mark) && is_flush && symbol.chars().count() == 1)
}

/// `legend` with the one other symbol, if any, off the board.
fn with_filler<'a>(
    mut legend: Legend<'a>,
    grid: &Grid,
    symbols: &[&'a str],
) -> Result<Legend<'a>, InputError> {
    let is_off = |symbol| custom(symbol) == Some(Role::Off);
    for &symbol in symbols.iter().filter(|symbol| !is_off(symbol)) {
        if legend.named(symbol).is_some() {
            continue;
        }
        if !legend.off.is_empty() || grid.symbols().any(is_off) || !can_fill(symbol, grid) {
            return Err(stray(symbol, legend, grid));
        }
        legend.off = symbol;
    }
    Ok(legend)
}

fn stray(symbol: &str, legend: Legend, grid: &Grid) -> InputError {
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
fn doubt(
    taken: &Candidate,
    all: &[Candidate],
    grid: &Grid,
    reader: Reader,
    purpose: Purpose,
) -> Option<String> {
    let Legend { peg, hole, off } = taken.legend;
    let others = || all.iter().filter(|other| other.legend != taken.legend);
    if purpose == Purpose::Board
        && matches!(&*hole.to_lowercase(), "0" | "false")
        && in_corner(grid, hole)
    {
        let mask = others().find(|other| other.legend == Legend { peg, hole: "", off: hole })?;
        return Some(format!("each cell is read as a hole; if it is a mask, give {}", mask.hint()));
    }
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
    [no_game, shape, inside].into_iter().flatten().reduce(|first, next| format!("{first}; {next}"))
}

/// Names the built-in board that a start resembles, if it was read as another.
fn shape_doubt(taken: &Candidate) -> Option<String> {
    let (shape, holes) = (taken.board.shape(), taken.board.holes().len());
    let triangles = TRIANGLE_SIDES.skip(1).filter_map(|side| triangle(side).ok());
    let boards = BOARDS.iter().map(|board| board.shape()).chain(triangles).map(Board::from_shape);
    let is_list_of = |board: &Board| {
        shape.height == 1 && [board.holes().len(), board.shape().width.pow(2)].contains(&holes)
    };
    let is_like = |board: &Board| {
        is_list_of(board)
            || (lies_on(&taken.board, taken.pegs, board)
                && 2 * taken.pegs.len() > board.holes().len())
    };
    let like = boards
        .filter(is_like)
        .min_by_key(|board| (board.holes().len() != holes, board.holes().len()));
    let is_full =
        taken.pegs.len() == holes && !taken.is_known && holes < shape.width * shape.height;
    let blank = "the start has no empty hole, since a blank is off the board; draw each empty hole";
    match (like, is_full) {
        (Some(like), true) => Some(format!("{blank}, or give --board {}", like.name())),
        (Some(like), false) => Some(format!(
            "it is read as the board {}; you may mean --board {}",
            taken.board.name(),
            like.name()
        )),
        (None, _) => is_full.then(|| blank.into()),
    }
}

/// Names a stray symbol, or else asks for the glyphs, with the likeliest first.
fn refusal(grid: &Grid, symbols: &[&str], all: &[Candidate]) -> InputError {
    let commonest = |role| symbols.iter().copied().find(|symbol| custom(symbol) == Some(role));
    if let (Some(peg), Some(hole)) = (commonest(Role::Peg), commonest(Role::Hole))
        && let Some(rarest) =
            symbols.iter().rfind(|&&it| it != peg && it != hole && custom(it) != Some(Role::Off))
        && all.iter().all(|candidate| !candidate.is_known || !can_fill(candidate.legend.off, grid))
        && (all.is_empty() || !in_corner(grid, rarest))
    {
        return stray(rarest, Legend { peg, hole, off: "" }, grid);
    }
    let any = legends(symbols).into_iter().next().unwrap_or_default();
    let Some(best) = all.first() else {
        let fault = with_filler(any, grid, symbols).and_then(|any| lay_out(grid, any, None));
        return match symbols {
            [peg, hole, _, .., rarest] => stray(rarest, Legend { peg, hole, off: "" }, grid),
            _ => {
                fault.err().unwrap_or_else(|| InputError::new("it is not the board that was given"))
            }
        };
    };
    let hints =
        all.iter().filter(|other| other.is_known == best.is_known).take(2).map(Candidate::hint);
    at_line(
        grid.rows[0].line,
        format!(
            "a picture in {} can be read in more than one way; give --glyphs with the characters for a peg, an empty hole and any cell off the board, as in {}",
            symbols.iter().map(|symbol| quoted(symbol)).join(" and "),
            hints.format(" or ")
        ),
    )
}
