//! The refusal of a picture that has no single reading, with the glyphs that would settle it.

use itertools::Itertools;

use super::legend::{FAINT, FILLER, Legend, Tally, census, fold, is_hole, is_peg};
use super::scan::Row;
use super::{at_line, is_known, layout};
use crate::solitaire::{Board, InputError};
use crate::text::{counted, quoted};

/// Names a stray symbol, or else asks for the glyphs and tells which board each example gives.
pub(super) fn refusal(rows: &[Row], expected: Option<&Board>) -> InputError {
    let mut symbols =
        rows.iter().flat_map(Row::symbols).filter(|&symbol| symbol != FILLER).collect_vec();
    let is_cased = symbols.iter().unique().count() <= 3;
    symbols = symbols
        .into_iter()
        .unique_by(|&symbol| if is_cased { symbol } else { fold(symbol) })
        .take(6)
        .collect();
    let board = |glyphs: &str| {
        layout::lay_out(rows, Legend::parse(glyphs).ok()?, expected).ok().map(|(board, _)| board)
    };
    let gives_known =
        |glyphs: &String| board(glyphs).is_some_and(|board| is_known(&board, expected));
    let with_off =
        symbols.iter().filter_map(|&off| Some((off, glyphs(&symbols, Some(off))?))).collect_vec();
    let without_off = glyphs(&symbols, None);
    let all = || without_off.iter().chain(with_off.iter().map(|(_, glyphs)| glyphs));
    let known = all().find(|glyphs| gives_known(glyphs));
    if known.is_none()
        && let Some(error) = stray(rows)
    {
        return error;
    }
    // Of two symbols, the one in the corners is as likely a hole, unless it looks like a ground.
    let is_ground = |off| symbols.len() > 2 || off == '#' || FAINT.contains(off);
    let cornered = with_off
        .iter()
        .filter(|&&(off, _)| is_ground(off) && corners(rows).contains(&off))
        .max_by_key(|(off, _)| corners(rows).iter().filter(|&corner| corner == off).count())
        .map(|(_, glyphs)| glyphs);
    let examples = match known {
        Some(known) => vec![known],
        None if corners(rows).iter().all_equal() => {
            cornered.into_iter().chain(&without_off).collect()
        }
        None => without_off.iter().chain(cornered).collect(),
    };
    let example = |glyphs: &String| {
        let gives = board(glyphs).map_or(String::new(), |board| {
            format!(" ({}, {})", board.name(), counted(board.holes().len() as u64, "hole"))
        });
        format!("--glyphs {}{gives}", quoted(glyphs))
    };
    let examples = if examples.is_empty() {
        "--glyphs 'o.'".into()
    } else {
        examples.into_iter().map(example).join(" or ")
    };
    at_line(
        rows.first().map_or(1, |row| row.line),
        format!(
            "a picture in {} can be read in more than one way; give --glyphs with the characters for a peg, an empty hole and any cell off the board, as in {examples}",
            symbols.iter().map(|symbol| quoted(&symbol.to_string())).join(" and "),
        ),
    )
}

/// The first and last symbols of the first and last rows.
fn corners(rows: &[Row]) -> Vec<char> {
    let ends = rows.first().into_iter().chain(rows.last());
    ends.flat_map(|row| [row.symbols().next(), row.symbols().last()]).flatten().collect()
}

/// The likeliest value of `--glyphs` with `off` off the board, if a peg and a hole are all the rest.
fn glyphs(symbols: &[char], off: Option<char>) -> Option<String> {
    let emptiness = |&symbol: &char| (FAINT.contains(symbol), is_hole(symbol), !is_peg(symbol));
    let cells = symbols.iter().copied().filter(|&symbol| Some(symbol) != off);
    let unused = |spares: &str| {
        spares.chars().find(|&spare| symbols.iter().all(|&symbol| fold(symbol) != spare))
    };
    let (peg, hole) = match cells.sorted_by_key(emptiness).collect_vec()[..] {
        [peg, hole] => (peg, hole),
        [hole] if is_hole(hole) || FAINT.contains(hole) => (unused("x1*")?, hole),
        [peg] => (peg, unused("o0_")?),
        _ => return None,
    };
    Some([peg, hole].into_iter().chain(off).collect())
}

/// A second symbol for a peg or for a hole is a slip, unless it fills corners.
fn stray(rows: &[Row]) -> Option<InputError> {
    let census = census(rows);
    let of_kind =
        |is_kind: fn(char) -> bool| census.iter().filter(move |tally| is_kind(tally.symbol));
    let (peg, hole) = (of_kind(is_peg).next()?, of_kind(is_hole).next()?);
    let fills = |tally: &Tally| {
        tally.count > 1 && tally.can_fill(rows) && corners(rows).contains(&tally.symbol)
    };
    let stray =
        of_kind(is_peg).skip(1).chain(of_kind(is_hole).skip(1)).find(|&tally| !fills(tally))?;
    Some(Legend::pair((peg.symbol, hole.symbol)).refuse(stray, rows))
}
