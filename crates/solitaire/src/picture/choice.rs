//! The second stage: chooses among the readings of a picture's symbols.
//!
//! Custom comes first: `X` is a peg even where `O` would make the better game, since a game may be
//! over. Without custom, only a known board with one vacancy is sure enough to be guessed at.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use pegplan_base::Error;
use pegplan_base::text::{counted, quoted};

use super::doubt::{doubt, joined, refusal, shape_doubt, stray};
use super::grid::CellGrid;
use super::layout::{is_known, lay_out};
use super::legend::{Legend, Role, custom, is_off};
use super::{Purpose, Reader, Reading};
use crate::{Board, Position};

/// One way to read the symbols.
pub(super) struct Interpretation<'a> {
    pub(super) legend: Legend<'a>,
    pub(super) board: Board,
    pub(super) pegs: Position,
    pub(super) is_known: bool,
    pub(super) is_game: bool,
    /// A doubt about how the rows lie on a lattice.
    layout_doubt: Option<String>,
}

impl Interpretation<'_> {
    /// The flag that asks for it, and what that gives.
    pub(super) fn hint(&self) -> String {
        let holes = counted(self.board.holes().len() as u64, "hole");
        let pegs = counted(self.pegs.len() as u64, "peg");
        format!(
            "--glyphs {} ({}, {holes}, {pegs})",
            quoted(&self.legend.glyphs()),
            self.board.name()
        )
    }

    fn reading(&self, doubt: Option<String>) -> Reading {
        let doubt = joined([doubt, self.layout_doubt.clone()]);
        Reading { board: self.board.clone(), pegs: self.pegs, doubt, guess: None }
    }
}

pub(super) fn choose(grid: &CellGrid, reader: Reader, purpose: Purpose) -> Result<Reading, Error> {
    let read = |legend| -> Result<_, Error> {
        let Reading { board, pegs, doubt, .. } = lay_out(grid, Reader { legend, ..reader })?;
        let is_game = !board.legal_jumps(pegs).is_empty();
        Ok(Interpretation {
            legend,
            is_known: is_known(&board, reader.expected),
            is_game,
            layout_doubt: doubt,
            board,
            pegs,
        })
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
    let mut all: Vec<Interpretation> =
        legends.iter().filter_map(|&legend| read(legend).ok()).collect();
    // The likeliest comes first, for guesses and hints.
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
        _ => Err(refusal(grid, &symbols, &all, reader)),
    }
}

/// The symbols, commonest first. `O` and `o` are two only where one of them must be the peg.
fn census(grid: &CellGrid) -> Vec<&str> {
    let counts = grid.symbols().counts();
    let symbols = grid.symbols().unique().filter(|&symbol| symbol != "~");
    let symbols = symbols.sorted_by_key(|symbol| Reverse(counts[symbol])).collect_vec();
    let has = |role| symbols.iter().any(|symbol| custom(symbol) == Some(role));
    let folds = symbols.len() > 3 || (has(Role::Peg) && has(Role::Hole));
    let key = |symbol: &&str| if folds { symbol.to_lowercase() } else { symbol.to_string() };
    symbols.into_iter().unique_by(key).collect()
}

/// Every legend that accounts for all the `symbols`.
pub(super) fn legends<'a>(symbols: &[&'a str]) -> Vec<Legend<'a>> {
    let choices = || symbols.iter().copied().take(4).chain([""]);
    let legend = |(peg, hole): (&'a str, &'a str)| {
        let rest = symbols.iter().copied().filter(|&it| it != peg && it != hole && !is_off(it));
        let off = rest.at_most_one().ok()?.unwrap_or_default();
        (peg != hole && !is_off(peg)).then_some(Legend { peg, hole, off })
    };
    iproduct!(choices(), choices()).filter_map(legend).collect()
}

fn is_customary(legend: &Legend, purpose: Purpose, grid: &CellGrid) -> bool {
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

pub(super) fn in_corner(grid: &CellGrid, symbol: &str) -> bool {
    let rows = grid.rows.first().into_iter().chain(grid.rows.last());
    rows.flat_map(|row| [row.cells.first(), row.cells.last()])
        .flatten()
        .any(|cell| cell.symbol == symbol)
}

/// A word, a letter that appears once, or a filler in a picture that also leaves cells out, is more
/// likely a hole that was mistyped.
pub(super) fn can_fill(symbol: &str, grid: &CellGrid) -> bool {
    let is_repeated = grid.symbols().filter(|other| other.eq_ignore_ascii_case(symbol)).count() > 1;
    let is_mark = symbol.starts_with(|mark: char| mark.is_ascii_punctuation());
    let is_flush = grid.rows.iter().map(|row| row.cells[0].columns[0]).all_equal();
    ["", "#"].contains(&symbol)
        || ((is_repeated || is_mark) && is_flush && symbol.chars().count() == 1)
}

/// `legend` with the one other symbol, if any, off the board.
pub(super) fn with_filler<'a>(
    mut legend: Legend<'a>,
    grid: &CellGrid,
    symbols: &[&'a str],
) -> Result<Legend<'a>, Error> {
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
