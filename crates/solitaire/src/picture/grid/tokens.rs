//! Text as chunks, which gaps part. A chunk is a value, a word of prose, or cells that touch.

use itertools::{Either, Itertools};

use crate::picture::legend::{Legend, custom};

/// What is left of a line that was all comment.
pub(super) const ASIDE: char = '\u{fffc}';

/// Byte order marks, joiners and the selectors that follow emoji.
pub(super) fn is_invisible(character: char) -> bool {
    "\u{feff}\u{2060}\u{fe0e}\u{fe0f}\u{1a}".contains(character)
        || ('\u{200b}'..='\u{200f}').contains(&character)
}

/// What may surround and part cells, and so can never be one.
pub(crate) fn is_gap(character: char) -> bool {
    character.is_whitespace()
        || "|[](){}\"'`,;".contains(character)
        || matches!(character, '\u{2500}'..='\u{257f}' | ASIDE)
}

pub(super) fn chunks(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_gap).filter(|chunk| !chunk.is_empty())
}

/// Where `part`, a slice of `text`, begins.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

pub(crate) fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.matches(|character| !is_invisible(character))
}

/// The symbol of a cell that programs write in several characters: `-1`, `1.0e+00`, `Cell.PEG`.
pub(crate) fn value(chunk: &str) -> Option<&str> {
    let name = chunk.rsplit(['.', ':']).next()?;
    if name.chars().nth(1).is_some_and(char::is_alphabetic) && custom(name).is_some() {
        return Some(name);
    }
    let number = chunk.trim_start_matches('+').trim_end_matches(['L', 'f']);
    let whole = number.get(..1 + usize::from(number.starts_with('-')))?;
    let is_whole = whole.parse() == Ok(number.parse::<f64>().ok()?);
    (is_whole && !chunk.bytes().all(|byte| byte.is_ascii_digit())).then_some(whole)
}

pub(super) fn is_single(chunk: &str) -> bool {
    chunk.chars().count() <= 1 || value(chunk).is_some()
}

/// The cells of `text`, if it is a row.
pub(super) fn symbols(text: &str) -> impl Iterator<Item = &str> {
    chunks(text).flat_map(|chunk| match value(chunk) {
        Some(value) => Either::Left(std::iter::once(value)),
        None => Either::Right(characters(chunk)),
    })
}

/// A row has three different symbols at most, and repeats them; a word does not.
pub(super) fn is_word(chunk: &str, legend: Legend) -> bool {
    let is_stranger = |letter: &&str| letter.contains(char::is_alphabetic) && !legend.knows(letter);
    let strangers = characters(chunk).filter(is_stranger).collect_vec();
    let reads_as_word = match strangers.len() {
        0 => false,
        1 => chunk.starts_with(char::is_uppercase) && chunk.ends_with(char::is_lowercase),
        _ if strangers.iter().all_unique() => true,
        _ => chunk.chars().unique().count() > 3 || strangers.iter().unique().count() > 2,
    };
    reads_as_word && value(chunk).is_none() && !legend.knows(chunk) && !chunk.contains("\\n")
}

/// Whether `chunk` is a word such as `peg`, which is a cell in an array and prose elsewhere.
pub(super) fn is_name(chunk: &str) -> bool {
    value(chunk).is_some_and(|value| value.starts_with(char::is_alphabetic))
}
