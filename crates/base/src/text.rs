//! Text as people save it, and values as messages show them.

use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

/// The longest value that a message repeats whole.
const QUOTED_CHARACTERS: usize = 60;

/// A user's value for a message: quoted, shortened, and with control characters made visible.
pub fn quoted(value: &str) -> String {
    let mut shown = String::from("'");
    for character in value.chars().take(QUOTED_CHARACTERS) {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown + if value.chars().nth(QUOTED_CHARACTERS).is_some() { "...'" } else { "'" }
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u128) -> String {
    number.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// `1 peg`, `2 pegs`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number.into()), if number == 1 { "" } else { "s" })
}

/// The place of the item at `index` from 0, as people count: `1st`, `2nd`, `11th`.
pub fn nth(index: usize) -> String {
    let number = index + 1;
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

/// `text` with what a terminal would obey, or XML refuse, spelt out.
pub fn printable(text: &str) -> String {
    let shown = |character: char| {
        let hidden = character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
        if hidden { character.escape_default().to_string() } else { character.to_string() }
    };
    text.chars().map(shown).collect()
}

/// The same for a message of several lines, whose line ends stay.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).join("\n")
}

/// A file's name for a message.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Splits at the commas outside quotes, so that a solver's options may hold one.
pub fn comma_separated(list: &str) -> impl Iterator<Item = &str> {
    let mut open_quote = None;
    let items = list.split(move |character| {
        match character {
            _ if open_quote == Some(character) => open_quote = None,
            '"' | '\'' => open_quote = open_quote.or(Some(character)),
            _ => {}
        }
        character == ',' && open_quote.is_none()
    });
    items.map(str::trim)
}

/// A time for JSON or CSV: to the microsecond, so that the number survives being written and read.
pub fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

/// `text` in lines of at most `width` columns, broken between words where that is possible.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if columns(line.chars().chain(word.chars())) < width => {
                line.extend([" ", word])
            }
            _ => lines.extend(word.chars().chunks(width.max(1)).into_iter().map(String::from_iter)),
        }
    }
    lines
}

/// The columns that `text` takes on a terminal.
pub fn columns(text: impl Iterator<Item = char>) -> usize {
    text.map(|character| 1 + usize::from(is_wide(character))).sum()
}

/// Whether a terminal gives `character` two columns, as it does emoji and East Asian text.
pub fn is_wide(character: char) -> bool {
    matches!(character, '\u{26aa}' | '\u{26ab}' | '\u{2b1b}' | '\u{2b1c}' | '\u{2b55}' | '\u{3000}'..='\u{9fff}' | '\u{ff01}'..='\u{ff60}' | '\u{1f300}'..='\u{1faff}')
}
