//! Pictures as programs and spreadsheets write them: arrays, fields, and several rows on one line.

use itertools::Itertools;

use super::at_line;
use super::legend::{FILLER, Legend, is_cell};
use super::scan::{Row, is_gap, is_punctuation};
use crate::solitaire::InputError;

/// What programs write for a cell off the board.
const OFF_WORDS: [&str; 4] = ["-1", "null", "None", "nil"];

/// What may part the rows on a picture's only line. Later ones may part the cells of those rows.
const ROW_SEPARATORS: [&str; 5] = ["\\n", "/", ";", "|", ","];

const BRACKETS: [(char, char); 3] = [('[', ']'), ('(', ')'), ('{', '}')];
const QUOTES: [(char, char); 2] = [('"', '"'), ('\'', '\'')];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// Whether each word of `text` is one cell.
fn is_list(text: &str) -> bool {
    words(text).all(|word| word.chars().count() == 1 || OFF_WORDS.contains(&word))
}

fn cell_count(text: &str) -> usize {
    words(text).map(|word| if OFF_WORDS.contains(&word) { 1 } else { word.chars().count() }).sum()
}

/// Whether `text` is a row of an array, whose `null` is no caption.
pub(super) fn is_array_row(text: &str) -> bool {
    is_list(text) && words(text).count() > 1
}

/// The array in `board = [[1, 1, 0],`, so that its first row is not skipped with its name.
pub(super) fn named_array(text: &str, legend: Option<Legend>) -> Option<&str> {
    let array = &text[["[[", "[\"", "['"].iter().filter_map(|start| text.find(start)).min()?..];
    let symbols = words(array).filter(|word| !OFF_WORDS.contains(word)).flat_map(str::chars);
    let (cells, others): (Vec<char>, Vec<char>) =
        symbols.partition(|&symbol| is_cell(symbol, legend));
    // A list of holes or jumps is part of the caption.
    let is_drawn = !cells.is_empty()
        && others.iter().all_equal()
        && (others.is_empty() || cell_count(array) > 2);
    (is_drawn && (is_list(array) || !array.starts_with("[["))).then_some(array)
}

/// What the innermost pairs of `marks` enclose, if no cell is outside them.
fn groups<'a>(text: &'a str, marks: &[(char, char)]) -> Option<Vec<&'a str>> {
    let (mut groups, mut open) = (Vec::new(), None);
    for (place, character) in text.char_indices() {
        if let Some((start, _)) = open.take_if(|&mut (_, closer)| closer == character) {
            groups.push(&text[start..place]);
        } else if let Some(&(_, closer)) = marks.iter().find(|&&(opener, _)| opener == character) {
            open = Some((place + 1, closer));
        }
    }
    let enclosed: usize = groups.iter().map(|group| cell_count(group)).sum();
    (enclosed == cell_count(text)).then_some(groups)
}

/// Each line's rows, if the picture is an array whose rows are not lined up one to a line.
fn array_rows(lines: &[Row], marks: &[(char, char)]) -> Option<Vec<Vec<String>>> {
    let groups: Vec<Vec<&str>> =
        lines.iter().map(|line| groups(&line.text, marks)).collect::<Option<_>>()?;
    let rows = || groups.iter().flatten();
    let opening: String = lines[0].text.trim_start().chars().take(2).collect();
    let is_nested = opening.chars().all(|mark| "[({\"'".contains(mark));
    // `[X] [X] [O]` and `["X", "X", "O"]` are one row, but `[[1], [1], [0]]` is a column.
    let is_column =
        is_nested && lines.len() == 1 && marks == BRACKETS && lines[0].text.contains(',');
    let are_rows = is_column || rows().any(|row| cell_count(row) > 1);
    let share_a_line = groups.iter().any(|line| line.len() > 1);
    // The outer bracket pushes the first row to the right.
    let is_shifted =
        is_nested && lines.len() > 1 && rows().map(|row| row.chars().count()).all_equal();
    (are_rows && (share_a_line || is_shifted))
        .then(|| groups.iter().map(|line| line.iter().map(|&row| row.into()).collect()).collect())
}

/// The rows of `XXO/XOX/XXX` or `[1 1 0; 1 0 1]`.
fn separated_rows(text: &str, separator: &str) -> Option<Vec<String>> {
    let framed = text.trim_start().strip_prefix(is_punctuation);
    let text = framed.map_or(text, str::trim_start).trim_end_matches(is_punctuation);
    let mut rows = text.split(separator).collect_vec();
    rows.pop_if(|last| cell_count(last) == 0);
    // In `X/X/O` it parts cells, and in `XX//OX` it stands for them.
    let counts = || rows.iter().map(|row| cell_count(row));
    if rows.len() < 2 || counts().any(|count| count == 0) || counts().all(|count| count == 1) {
        return None;
    }
    let indents = || rows[1..].iter().map(|row| row.len() - row.trim_start_matches(' ').len());
    let is_block = rows.len() > 2 && rows.iter().map(|row| row.chars().count()).all_equal();
    if !is_block && rows.len() > 2 && counts().all_equal() && indents().all_equal() {
        rows.iter_mut().for_each(|row| *row = row.trim_start());
    } else if !is_block && indents().all(|indent| indent > 0) {
        rows[1..].iter_mut().for_each(|row| *row = &row[1..]);
    }
    Some(rows.into_iter().map(String::from).collect())
}

/// One row for each that the `lines` hold.
pub(super) fn split_rows(lines: Vec<Row>, legend: Option<Legend>) -> Result<Vec<Row>, InputError> {
    let is_broken = |line: &&Row| {
        line.text.replace(' ', "").contains("],[") && groups(&line.text, &BRACKETS).is_none()
    };
    if let Some(line) = lines.iter().find(is_broken) {
        return Err(at_line(
            line.line,
            "there are cells outside the brackets of a row; close each row on the line that opens it",
        ));
    }

    let is_free = |separator: &&str| {
        !legend.is_some_and(|legend| separator.chars().any(|symbol| legend.names(symbol)))
    };
    let separated = || {
        let [line] = &lines[..] else { return None };
        let mut separators = ROW_SEPARATORS.into_iter().filter(is_free);
        separators
            .find_map(|separator| separated_rows(&line.text, separator))
            .map(|rows| vec![rows])
    };
    let Some(split) =
        array_rows(&lines, &BRACKETS).or_else(|| array_rows(&lines, &QUOTES)).or_else(separated)
    else {
        return Ok(lines);
    };
    let rows = lines.iter().zip(split).flat_map(|(line, texts)| {
        texts.into_iter().enumerate().map(|(index, text)| Row {
            line: line.line,
            // An empty string is a row without holes, and keeps its neighbours apart.
            text: if cell_count(&text) == 0 { FILLER.into() } else { text },
            after_gap: line.after_gap && index == 0,
        })
    });
    Ok(rows.collect())
}

/// Leaves one character a field, if the rows are a spreadsheet's or an array's: there the count of
/// separators places a cell, not its column in the text.
pub(super) fn close_up_fields(rows: &mut [Row]) {
    let cell = |field: &str| match field.trim_matches(is_gap) {
        "" => Some(' '),
        word if OFF_WORDS.contains(&word) => Some(FILLER),
        symbol => symbol.chars().exactly_one().ok(),
    };
    let parted_by = |separator: char| {
        let table: Vec<String> = rows
            .iter()
            .map(|row| row.text.split(separator).map(cell).collect())
            .collect::<Option<_>>()?;
        let lengths = || table.iter().map(|row| row.trim_end().chars().count());
        let places_cells =
            lengths().all_equal() || table.iter().any(|row| row.trim_end().contains([' ', FILLER]));
        (places_cells && lengths().any(|length| length > 1)).then_some(table)
    };
    let parted_by_spaces = || {
        let has_off_word = |row: &Row| {
            is_array_row(&row.text) && words(&row.text).any(|word| OFF_WORDS.contains(&word))
        };
        let table = rows.iter().map(|row| words(&row.text).map(cell).collect());
        rows.iter().any(has_off_word).then(|| table.collect::<Option<Vec<String>>>())?
    };
    if let Some(table) = [',', ';', '\t'].into_iter().find_map(parted_by).or_else(parted_by_spaces)
    {
        rows.iter_mut().zip(table).for_each(|(row, text)| row.text = text);
    }
}
