//! Finds a picture's rows in a text, without its captions, frames, rulers and separators.

use itertools::Itertools;

use super::legend::{Legend, fold, is_cell, is_peg};
use super::{at_line, rulers, tables};
use crate::solitaire::InputError;

/// A line that holds cells.
pub(super) struct Row {
    /// From 1.
    pub(super) line: usize,
    /// Symbols, with spaces and tabs between them.
    pub(super) text: String,
    /// An empty line parts it from the row above.
    pub(super) after_gap: bool,
}

impl Row {
    pub(super) fn symbols(&self) -> impl Iterator<Item = char> {
        self.text.chars().filter(|character| !character.is_whitespace())
    }
}

/// Byte order marks, joiners and the selectors that follow emoji.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{1a}'
    )
}

/// What may surround and part cells, and so can never be one.
pub(super) fn is_punctuation(character: char) -> bool {
    "|[](){}\"'`,;".contains(character) || ('\u{2500}'..='\u{257f}').contains(&character)
}

pub(super) fn is_gap(character: char) -> bool {
    character.is_whitespace() || is_punctuation(character)
}

pub(super) fn rows(picture: &str, legend: Option<Legend>) -> Result<Vec<Row>, InputError> {
    let picture = picture.replace("\r\n", "\n").replace('\r', "\n").replace(is_invisible, "");
    let lines = picture
        .lines()
        .map(without_hole_names)
        .map(|text| {
            if is_caption(text, legend) {
                tables::named_array(text, legend).unwrap_or(text)
            } else {
                text
            }
        })
        .collect_vec();
    let holds_cells = |text: &&&str| {
        !is_caption(text, legend)
            && short_word(text, legend).is_none()
            && !is_frame(text)
            && rulers::column_labels(text).is_none()
    };
    let drawn =
        lines.iter().filter(holds_cells).flat_map(|text| text.chars()).unique().collect_vec();
    let mut rows: Vec<Row> = Vec::new();
    let (mut after_gap, mut caption, mut columns) = (false, None, None);
    for (line, text) in (1..).zip(lines) {
        if rulers::is_long_ruler(text) {
            columns = rulers::column_labels(text).map(|labels| labels.len());
        } else if is_caption(text, legend) || is_short_caption(text, &drawn, legend) {
            caption = caption.or((!rows.is_empty()).then_some(line));
        } else if text
            .chars()
            .all(|character| character.is_whitespace() || ",;\"".contains(character))
        {
            after_gap = !rows.is_empty();
        } else if !is_frame(text) {
            if let Some(caption) = caption {
                return Err(at_line(
                    caption,
                    "there are words between the rows; give one picture, with any words above or below it",
                ));
            }
            rows.push(Row { line, text: text.into(), after_gap: std::mem::take(&mut after_gap) });
        }
    }
    let columns = rulers::drop_short_rulers(&mut rows, legend).or(columns);
    if rows.is_empty() {
        return Err(InputError::new(
            "there is no picture; draw the board with X for a peg and O for an empty hole, as `plan show` does",
        ));
    }
    rulers::blank_row_numbers(&mut rows, columns, legend);
    let mut rows = tables::split_rows(rows, legend)?;
    tables::close_up_fields(&mut rows);
    rows.iter_mut().for_each(|row| row.text = row.text.replace(is_punctuation, " "));
    rows.retain(|row| row.symbols().next().is_some());
    Ok(rows)
}

/// Drops the right half of what `plan show --numbers` prints.
fn without_hole_names(text: &str) -> &str {
    let has_digit = |part: &str| part.contains(|character: char| character.is_ascii_digit());
    match text.split_once('|') {
        Some((cells, names))
            if !cells.trim().is_empty() && !has_digit(cells) && has_digit(names) =>
        {
            cells
        }
        _ => text,
    }
}

/// A row has three different symbols at most, so a line with more and with a word is prose, unless
/// cells come before the word: that is a row with a remark, which must not be dropped.
fn is_caption(text: &str, legend: Option<Legend>) -> bool {
    let is_cell = |symbol| is_cell(symbol, legend);
    let is_word = |letters: &&str| letters.chars().filter(|&letter| !is_cell(letter)).count() >= 2;
    let Some(word) = text.split(|character: char| !character.is_alphabetic()).find(is_word) else {
        return false;
    };
    let before = text.split_once(word).map_or("", |(before, _)| before);
    let symbols = text.chars().filter(|&symbol| !is_gap(symbol));
    symbols.unique().count() > 3
        && before.chars().filter(|&symbol| is_cell(symbol)).count() < 2
        && !tables::is_array_row(text)
}

/// The word that is all of a line but for a number, with those of its letters that are no cells.
fn short_word(text: &str, legend: Option<Legend>) -> Option<(&str, Vec<char>)> {
    let text = text.trim_start_matches(|mark| is_gap(mark) || mark == '#');
    let rest = text.trim_start_matches(char::is_alphabetic);
    let word = &text[..text.len() - rest.len()];
    let strangers = word.chars().filter(|&letter| !is_cell(letter, legend)).map(fold).collect_vec();
    let number = rest.trim_matches(|mark| is_gap(mark) || ".:#!".contains(mark));
    let is_word =
        word.chars().count() > 1 && !strangers.is_empty() && strangers.iter().all_unique();
    (is_word && number.chars().all(|digit| digit.is_ascii_digit())).then_some((word, strangers))
}

/// `End` or `Box` has as few symbols as a row. It is a caption only if it can be neither a row among
/// the symbols `drawn` on the other lines, nor such a row with a slip in it.
fn is_short_caption(text: &str, drawn: &[char], legend: Option<Legend>) -> bool {
    short_word(text, legend).is_some_and(|(word, strangers)| {
        let case_differs = word.starts_with(char::is_uppercase)
            && word.chars().skip(1).all(char::is_lowercase)
            && !drawn.iter().any(|symbol| symbol.is_lowercase());
        drawn.iter().any(|&symbol| is_cell(symbol, legend))
            && drawn.iter().all(|&symbol| !strangers.contains(&fold(symbol)))
            && (case_differs || (strangers.len() > 1 && !word.contains(is_peg)))
    })
}

/// A border such as `+---+`, or a bracket or code fence on a line of its own.
fn is_frame(text: &str) -> bool {
    let is_ruled = text.contains("--") && text.contains(['+', '|']);
    text.trim_start().starts_with("```")
        || text
            .chars()
            .all(|character| is_gap(character) || (is_ruled && "+-:".contains(character)))
}
