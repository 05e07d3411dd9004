//! Tells the rows from the words, frames and counts around them.

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::text::quoted;

use super::rulers::is_long_ruler;
use super::tokens::{ASIDE, characters, chunks, is_gap, is_name, is_word, symbols, value};
use super::{SEVERAL, TextLine};
use crate::picture::at_line;
use crate::picture::legend::{Legend, Role, custom};

/// The lines that are rows or rulers.
pub(super) fn strip(mut lines: Vec<TextLine>, legend: Legend) -> Result<Vec<TextLine>, Error> {
    lines.iter_mut().for_each(|line| drop_hole_names(line, legend));
    let is_name_line =
        |text: &str| matches!(chunks(text).collect_vec()[..], [name, "="] if !legend.knows(name));
    lines.retain(|line| !is_frame(&line.text) && !is_name_line(&line.text));
    // A lone `Peg` is a title, and `X = peg` a key.
    let unkeyed = lines.iter().filter(|line| !line.text.contains('='));
    let has_names =
        unkeyed.flat_map(|line| chunks(&line.text)).filter(|chunk| is_name(chunk)).count() > 2;
    let is_word = |chunk: &str| {
        is_word(chunk, legend)
            || (!has_names && is_name(chunk) && value(chunk).and_then(custom) != Some(Role::Off))
    };
    let plain = lines.iter().map(|line| &line.text);
    let plain = plain.filter(|text| !chunks(text).any(is_word) && !is_long_ruler(text));
    let drawn = plain.flat_map(|text| symbols(text)).unique().collect_vec();
    // `Box` among `x` and `o` is a row with a slip in it.
    let is_slip = |chunk: &str| {
        2 * characters(chunk).filter(|symbol| drawn.contains(symbol)).count() > chunk.len()
    };
    let (mut rows, mut after_gap, mut captions) = (Vec::new(), false, Vec::new());
    for line in &lines {
        let word = chunks(&line.text).find(|chunk| is_word(chunk) && !is_slip(chunk));
        match word.filter(|_| !is_long_ruler(&line.text)) {
            Some(word) if has_cells(&line.text, word, &drawn, legend) => {
                return Err(no_cell(line, word));
            }
            Some(word) => captions.push((rows.len(), line.number, word)),
            None if line.text.contains(ASIDE) => captions.push((rows.len(), line.number, "")),
            None if chunks(&line.text).next().is_none() => after_gap = true,
            None => {
                let after_gap = std::mem::take(&mut after_gap) || line.after_gap;
                rows.push(TextLine { after_gap, ..line.clone() });
            }
        }
    }
    let is_rule = |line: &&TextLine| is_rule(line, &rows);
    let first = usize::from(has_size_line(&rows)?) + rows.iter().take_while(is_rule).count();
    let end = rows.len() - rows[first..].iter().rev().take_while(is_rule).count();
    if let Some((_, line, word)) =
        captions.iter().find(|caption| (first + 1..end).contains(&caption.0))
    {
        let word = if word.is_empty() { "a comment".into() } else { quoted(word) };
        let mend = "give one picture, not several boards, with any words above or below it";
        return Err(at_line(*line, format!("there are words between the rows ({word}); {mend}")));
    }
    Ok(rows[first..end].to_vec())
}

pub(super) fn no_cell(line: &TextLine, word: &str) -> Error {
    let mend = "mend it, or give --glyphs: the symbols for a peg, an empty hole and a cell off the board, with commas between them";
    at_line(line.number, format!("there is a word among the cells, {}; {mend}", quoted(word)))
}

/// Whether a line with a `word` is a row all the same, which must not be dropped.
fn has_cells(text: &str, word: &str, drawn: &[&str], legend: Legend) -> bool {
    let is_digit = |symbol: &str| symbol.ends_with(|digit: char| digit.is_ascii_digit());
    let digits_count = drawn.is_empty() || drawn.iter().any(|symbol| is_digit(symbol));
    let is_cell = |symbol| {
        drawn.contains(&symbol)
            || (legend.knows(symbol) && !is_name(symbol) && (digits_count || !is_digit(symbol)))
    };
    let is_ornament = |chunk: &str| {
        chunk == "=" || chunk.len() > 1 && chunk.chars().all(|mark| "#*-=".contains(mark))
    };
    let (cells, others): (Vec<_>, Vec<_>) = chunks(text)
        .filter(|chunk| !is_ornament(chunk))
        .partition(|&chunk| symbols(chunk).all(is_cell));
    let before = cells.iter().filter(|chunk| chunk.as_ptr() < word.as_ptr());
    let is_tight_row = |chunk: &&str| symbols(chunk).count() > 2 && !is_digit(chunk);
    let is_record = !text.trim().contains(' ') && !cells.is_empty();
    let words = others.iter().unique().count();
    before.flat_map(|chunk| symbols(chunk)).filter(|symbol| *symbol != "#").count() > 1
        || cells.len() > words
        || is_record
        || (words == 1 && (others.len() > 1 || cells.iter().any(is_tight_row)))
}

/// Drops the right half of what `plan show --numbers` prints.
fn drop_hole_names(line: &mut TextLine, legend: Legend) {
    let has_digit = |part: &str| part.contains(|character: char| character.is_ascii_digit());
    if let Some((cells, names)) = line.text.split_once('|')
        && symbols(cells).any(|symbol| legend.knows(symbol))
        && !has_digit(cells)
        && has_digit(names)
    {
        line.text.truncate(cells.len());
    }
}

/// A border such as `+---+`, or a bracket on a line of its own.
fn is_frame(text: &str) -> bool {
    let is_ruled = (text.contains("--") || text.contains(":-")) && text.contains(['+', '|']);
    text.contains(|mark: char| !mark.is_whitespace() && !",;\"".contains(mark) && mark != ASIDE)
        && text.chars().all(|mark| is_gap(mark) || (is_ruled && "+-:".contains(mark)))
}

/// A line of dashes or the like, beside rows that have none and need no other symbol.
fn is_rule(line: &TextLine, rows: &[TextLine]) -> bool {
    let Some(mark) = line.text.trim().chars().all_equal_value().ok().filter(|&m| "-=_".contains(m))
    else {
        return false;
    };
    let others = || rows.iter().filter(|row| !row.text.trim().chars().all(|other| other == mark));
    let has = |role| others().flat_map(|row| symbols(&row.text)).any(|s| custom(s) == Some(role));
    has(Role::Peg) && has(Role::Hole) && others().all(|row| !row.text.contains(mark))
}

/// Whether the first row gives the board's size or, as in contest files, a count of one board.
fn has_size_line(rows: &[TextLine]) -> Result<bool, Error> {
    let [first, rest @ ..] = rows else { return Ok(false) };
    let numbers = first.text.trim().split([' ', 'x']).map(|number| number.parse().ok());
    let Some(numbers): Option<Vec<usize>> = numbers.collect() else { return Ok(false) };
    let widths = || rest.iter().map(|row| symbols(&row.text).count());
    let (height, width) = (rest.len(), widths().max().unwrap_or(0));
    let is_binary = symbols(&first.text).all(|digit| "01".contains(digit));
    let has_digits =
        rest.iter().any(|row| chunks(&row.text).count() != 2 && row.text.contains(['0', '1', '2']));
    let is_short = widths().all(|width| width > symbols(&first.text).count());
    let is_apart = height > 0 && if has_digits { !is_binary && is_short } else { width > 2 };
    match numbers[..] {
        [side] if is_apart && (side == 1 || [side; 2] == [height, width]) => Ok(true),
        [count] if is_apart && (2..=height).contains(&count) => {
            Err(at_line(first.number, format!("by this count of {count}, {SEVERAL}")))
        }
        [one, other] => Ok(is_apart && [(one, other), (other, one)].contains(&(height, width))),
        _ => Ok(false),
    }
}
