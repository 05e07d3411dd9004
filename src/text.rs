//! Text as people save it, and values as messages show them.

use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

/// The longest value that a message repeats whole.
const QUOTED_CHARACTERS: usize = 60;

/// A user's value for a message: quoted, shortened, and with control characters made visible.
pub(crate) fn quoted(value: &str) -> String {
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
pub(crate) fn grouped(number: u128) -> String {
    number.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// `1 peg`, `2 pegs`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number.into()), if number == 1 { "" } else { "s" })
}

/// The place of the item at `index` from 0, as people count: `1st`, `2nd`, `11th`.
pub(crate) fn nth(index: usize) -> String {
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
pub(crate) fn printable(text: &str) -> String {
    let shown = |character: char| {
        let hidden = character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
        if hidden { character.escape_default().to_string() } else { character.to_string() }
    };
    text.chars().map(shown).collect()
}

/// The same for a message of several lines, whose line ends stay.
pub(crate) fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).join("\n")
}

/// A file's name for a message.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Splits at the commas outside quotes, so that a solver's options may hold one.
pub(crate) fn comma_separated(list: &str) -> impl Iterator<Item = &str> {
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
pub(crate) fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
