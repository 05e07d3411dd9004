//! Text as chunks, which gaps part. A chunk is one cell, cells that touch, or a word of prose.

use itertools::{Either, Itertools};

/// `text` without what cannot be seen, and with a word processor's signs as they were typed.
pub(super) fn plain(text: &str) -> String {
    let typed = |character| match character {
        '\u{feff}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{200b}'..='\u{200f}' | '\u{1a}' => {
            None
        }
        '−' | '–' => Some('-'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '│' | '┃' | '║' => Some('|'),
        _ => Some(character),
    };
    text.chars().filter_map(typed).collect()
}

/// What may surround and part cells, and so can never be one.
pub fn is_gap(character: char) -> bool {
    character.is_whitespace()
        || "|[](){}\"'`,;".contains(character)
        || ('\u{2500}'..='\u{257f}').contains(&character)
}

pub(super) fn chunks(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_gap).filter(|chunk| !chunk.is_empty())
}

pub fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.matches(|character| character != '\u{fe0f}')
}

/// Where `part`, a slice of `text`, begins.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Tells the symbols that a puzzle draws its boards in.
#[derive(Clone, Copy)]
pub struct Alphabet<'a>(pub &'a dyn Fn(&str) -> bool);

impl Alphabet<'_> {
    pub(super) fn knows(self, symbol: &str) -> bool {
        self.0(symbol)
    }

    /// The symbol of a chunk that is one cell: `X`, `-1`, `1.0e+00`, `Cell::Peg`.
    pub(super) fn value(self, chunk: &str) -> Option<&str> {
        if chunk.chars().nth(1).is_none() || self.knows(chunk) {
            return Some(chunk);
        }
        let name = chunk.rsplit(['.', ':']).next()?;
        if name.chars().nth(1).is_some_and(char::is_alphabetic) && self.knows(name) {
            return Some(name);
        }
        let whole = chunk.get(..1 + usize::from(chunk.starts_with('-')))?;
        let is_whole =
            whole.parse() == Ok(chunk.trim_end_matches(['L', 'f']).parse::<f64>().ok()?);
        (is_whole && !chunk.bytes().all(|byte| byte.is_ascii_digit())).then_some(whole)
    }

    /// Spreadsheets may write a decimal comma, and a negative number in brackets.
    pub(super) fn field(self, field: &str) -> &str {
        let bare = if field.trim() == "(1)" { "-1" } else { field.trim_matches(is_gap) };
        let bare = bare.strip_suffix(",0").unwrap_or(bare);
        self.value(bare).unwrap_or(bare)
    }

    /// The cells of `text`, if it is a row.
    pub(super) fn symbols(self, text: &str) -> impl Iterator<Item = &str> {
        chunks(text).flat_map(move |chunk| match self.value(chunk) {
            Some(value) => Either::Left(std::iter::once(value)),
            None => Either::Right(characters(chunk)),
        })
    }

    /// A row has three different symbols at most, and repeats them; a word does not.
    pub(super) fn is_word(self, chunk: &str) -> bool {
        let is_strange =
            |letter: &&str| letter.contains(char::is_alphabetic) && !self.knows(letter);
        let strangers = characters(chunk).filter(is_strange).collect_vec();
        let reads_as_word = match strangers.len() {
            0 => false,
            1 => chunk.starts_with(char::is_uppercase) && chunk.ends_with(char::is_lowercase),
            _ => strangers.iter().all_unique() || chunk.chars().unique().count() > 3,
        };
        (reads_as_word && self.value(chunk).is_none()) || (chunk == "=" && !self.knows(chunk))
    }

    pub(super) fn has_word(self, text: &str) -> bool {
        chunks(text).any(|chunk| self.is_word(chunk))
    }
}
