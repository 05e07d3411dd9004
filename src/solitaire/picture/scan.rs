//! Finds a picture's rows in a text, without its captions, frames, rulers and separators.

use itertools::Itertools;

use super::at_line;
use super::legend::{FILLER, Legend, is_glyph};
use crate::solitaire::InputError;

/// A ruler is this long at least, so that no row of digits is taken for one.
const SHORTEST_RULER: usize = 4;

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

pub(super) fn rows(picture: &str, legend: Option<Legend>) -> Result<Vec<Row>, InputError> {
    let picture = picture.replace("\r\n", "\n").replace('\r', "\n").replace(is_invisible, "");
    let mut rows: Vec<Row> = Vec::new();
    let (mut after_gap, mut caption) = (false, None);
    for (line, text) in (1..).zip(picture.lines()) {
        let text = without_hole_names(text);
        if is_caption(text, legend) {
            caption = caption.or((!rows.is_empty()).then_some(line));
        } else if text
            .chars()
            .all(|character| character.is_whitespace() || ",;\"".contains(character))
        {
            after_gap = !rows.is_empty();
        } else if !is_frame(text) && !is_column_ruler(text) {
            if let Some(caption) = caption {
                return Err(at_line(
                    caption,
                    "there are words between the rows; give one picture, with any words above or below it",
                ));
            }
            rows.push(Row { line, text: text.into(), after_gap: std::mem::take(&mut after_gap) });
        }
    }
    if rows.is_empty() {
        return Err(InputError::new(
            "there is no picture; draw the board with X for a peg and O for an empty hole, as `plan show` does",
        ));
    }
    blank_row_numbers(&mut rows);
    if let Some(fields) =
        [',', ';', '\t'].into_iter().find_map(|separator| fields(&rows, separator))
    {
        rows.iter_mut().zip(fields).for_each(|(row, text)| row.text = text);
    }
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
    let is_cell =
        |symbol: char| is_glyph(symbol) || legend.is_some_and(|legend| legend.names(symbol));
    let is_word = |letters: &&str| letters.chars().filter(|&letter| !is_cell(letter)).count() >= 2;
    let Some(word) = text.split(|character: char| !character.is_alphabetic()).find(is_word) else {
        return false;
    };
    let before = text.split_once(word).map_or("", |(before, _)| before);
    let symbols = text.chars().filter(|&symbol| !symbol.is_whitespace() && !is_punctuation(symbol));
    symbols.unique().count() > 3 && before.chars().filter(|&symbol| is_cell(symbol)).count() < 2
}

/// A border such as `+---+`, or a bracket or code fence on a line of its own.
fn is_frame(text: &str) -> bool {
    let is_ruled = text.contains("--") && text.contains(['+', '|']);
    text.trim_start().starts_with("```")
        || text.chars().all(|character| {
            character.is_whitespace()
                || is_punctuation(character)
                || (is_ruled && "+-:".contains(character))
        })
}

/// `a b c d` or `1 2 3 4`.
fn is_column_ruler(text: &str) -> bool {
    let labels: Vec<char> =
        text.chars().filter(|&label| !label.is_whitespace() && !is_punctuation(label)).collect();
    labels.len() >= SHORTEST_RULER
        && "aA01".contains(labels[0])
        && labels.iter().tuple_windows().all(|(&left, &right)| left as u32 + 1 == right as u32)
}

/// Puts spaces over numbers that count up or down the left edge.
fn blank_row_numbers(rows: &mut [Row]) {
    let number = |row: &Row| {
        let start = row
            .text
            .find(|character: char| !character.is_whitespace() && !is_punctuation(character))?;
        let digits = row.text[start..].bytes().take_while(u8::is_ascii_digit).count();
        let value: u8 = row.text[start..start + digits].parse().ok()?;
        Some((i32::from(value), start..start + digits))
    };
    let Some(numbers) = rows.iter().map(number).collect::<Option<Vec<_>>>() else { return };
    let steps = numbers.iter().tuple_windows().map(|(above, below)| below.0 - above.0);
    if rows.len() >= SHORTEST_RULER && matches!(steps.dedup().collect_vec()[..], [1 | -1]) {
        for (row, (_, digits)) in rows.iter_mut().zip(numbers) {
            row.text.replace_range(digits.clone(), &" ".repeat(digits.len()));
        }
    }
}

/// The rows with one character a field, if they are a spreadsheet's or an array's: there the count
/// of separators places a cell, not its column in the text.
fn fields(rows: &[Row], separator: char) -> Option<Vec<String>> {
    let cell = |field: &str| match field
        .trim_matches(|edge: char| edge.is_whitespace() || is_punctuation(edge))
    {
        "" => Some(' '),
        "-1" => Some(FILLER),
        symbol => symbol.chars().exactly_one().ok(),
    };
    let table: Vec<String> = rows
        .iter()
        .map(|row| row.text.split(separator).map(cell).collect())
        .collect::<Option<_>>()?;
    let lengths = || table.iter().map(|row| row.trim_end().chars().count());
    let places_cells =
        lengths().all_equal() || table.iter().any(|row| row.trim_end().contains(' '));
    (places_cells && lengths().any(|length| length > 1)).then_some(table)
}
