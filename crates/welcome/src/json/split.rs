//! Cuts text that arrives in pieces into JSON values, in constant memory.

use pegplan_base::limits::format_size;
use pegplan_base::text::quoted;
use serde::de::IgnoredAny;

use super::tree::MOST_DEPTH;
use super::{InputError, ParsedJson};

/// A move written with wide indents takes about 20 KiB.
const MOST_BYTES: usize = 1 << 20;

/// How much of the text at a syntax error its message repeats.
const SHOWN_CHARACTERS: usize = 12;

/// A place in the whole text.
#[derive(Clone, Copy)]
struct Place {
    line: u64,
    column: u64,
    after_return: bool,
}

impl Default for Place {
    fn default() -> Self {
        Self { line: 1, column: 1, after_return: false }
    }
}

impl Place {
    fn after(mut self, text: &[u8]) -> Self {
        // `contains` and `is_ascii` go by whole words, and most values are one line of ASCII.
        let has_lines = text.contains(&b'\n') || text.contains(&b'\r');
        let last_end = has_lines
            .then(|| text.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')))
            .flatten();
        let (lines, last_line) = text.split_at(last_end.map_or(0, |end| end + 1));
        for &byte in lines {
            self.line += u64::from(byte == b'\r' || byte == b'\n' && !self.after_return);
            (self.column, self.after_return) = (1, byte == b'\r');
        }
        self.after_return &= last_line.is_empty();
        let characters = || last_line.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        self.column += if last_line.is_ascii() { last_line.len() } else { characters() } as u64;
        self
    }

    fn error(self, cause: impl Into<String>) -> InputError {
        InputError::Unreadable { line: self.line, column: self.column, cause: cause.into() }
    }
}

#[derive(Default)]
pub struct Splitter {
    /// The text that has arrived, of which `done` bytes have been answered.
    text: String,
    done: usize,
    /// Where the rest starts.
    start: Place,
    /// What follows the text: part of a character, or bytes that are not UTF-8.
    undecoded: Vec<u8>,
    is_ended: bool,
}

impl Splitter {
    /// Adds a piece of the text, or with `None` ends it.
    pub fn feed(&mut self, piece: Option<&[u8]>) {
        self.text.drain(..std::mem::take(&mut self.done));
        self.undecoded.extend_from_slice(piece.unwrap_or_default());
        let valid = str::from_utf8(&self.undecoded)
            .or_else(|it| str::from_utf8(&self.undecoded[..it.valid_up_to()]));
        self.text += valid.unwrap_or_default();
        self.undecoded.drain(..valid.map_or(0, str::len));
        self.is_ended = piece.is_none() || self.undecoded.len() >= size_of::<char>();
    }

    /// The next value with the line that it starts on; `None` until it is whole.
    pub fn next_value(&mut self) -> Result<Option<(u64, ParsedJson<'_>)>, InputError> {
        let (start, done) = self.skip_space();
        let rest = &self.text[done..];
        // A number or a word may go on in the next piece.
        let is_end = |byte: &u8| b"\"[]{},: \t\r\n".contains(byte);
        let ready = match &rest.as_bytes()[..rest.len().min(MOST_BYTES)] {
            all if self.is_ended && all.len() == rest.len() => rest,
            some => &rest[..some.iter().rposition(is_end).map_or(0, |last| last + 1)],
        };
        let mut trees = serde_json::Deserializer::from_str(ready).into_iter();
        let mut values = serde_json::Deserializer::from_str(ready).into_iter::<IgnoredAny>();
        let (tree, length) = match trees.next().and_then(Result::ok).ok_or_else(|| values.next()) {
            Ok(tree) => (tree, trees.byte_offset()),
            Err(Some(Ok(_))) => {
                let too_deep =
                    format!("the JSON here is nested deeper than the limit of {MOST_DEPTH} levels");
                let tree = ParsedJson::carefully(&ready[..values.byte_offset()]);
                (tree.map_err(|_| start.error(too_deep))?, values.byte_offset())
            }
            Err(Some(Err(error))) if !error.is_eof() => {
                return Err(broken(start, rest.as_bytes(), &error));
            }
            _ if rest.len() > MOST_BYTES => {
                let limit = format_size(MOST_BYTES as u64);
                return Err(
                    start.error(format!("the JSON value here is larger than the limit of {limit}"))
                );
            }
            _ if self.is_ended && !self.undecoded.is_empty() => {
                return Err(start
                    .after(rest.as_bytes())
                    .error("this is not UTF-8 text; save the file as UTF-8"));
            }
            Err(Some(_)) if self.is_ended => {
                let cause =
                    format!("broken JSON: the value from line {} is not finished", start.line);
                return Err(start.after(rest.trim_end().as_bytes()).error(cause));
            }
            _ => return Ok(None),
        };
        (self.start, self.done) = (start.after(&rest.as_bytes()[..length]), done + length);
        Ok(Some((start.line, tree)))
    }

    /// Passes over white space, and the byte order marks of files that were joined end to end.
    fn skip_space(&mut self) -> (Place, usize) {
        let rest = &self.text[self.done..];
        let value = rest.trim_start_matches(|it| " \t\r\n\u{feff}".contains(it));
        let space = &rest[..rest.len() - value.len()];
        self.start = space.split('\u{feff}').map(str::as_bytes).fold(self.start, Place::after);
        self.done += space.len();
        (self.start, self.done)
    }
}

/// The parser's error, with its line and byte within `text` as a place in the whole text.
fn broken(start: Place, text: &[u8], error: &serde_json::Error) -> InputError {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let line_start: usize = lines.take(error.line().saturating_sub(1)).map(<[u8]>::len).sum();
    let (read, rest) =
        text.split_at((line_start + error.column()).saturating_sub(1).min(text.len()));
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let near = String::from_utf8_lossy(rest).chars().take(SHOWN_CHARACTERS).collect::<String>();
    start.after(read).error(format!("broken JSON: {cause}, at {}", quoted(near.trim_end())))
}

/// Hands `read` the one value that `text` must be.
pub(super) fn only_value<T>(
    text: &str,
    read: impl Fn(&ParsedJson) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let mut splitter = Splitter { text: text.into(), is_ended: true, ..Splitter::default() };
    let result = splitter.next_value()?.map(|(_, tree)| read(&tree));
    match (result, splitter.skip_space()) {
        (None, (end, _)) => Err(end.error("there is no JSON value")),
        (_, (end, done)) if done < text.len() => Err(end.error("more text follows the JSON value")),
        (Some(result), _) => result,
    }
}

#[cfg(test)]
mod tests;
