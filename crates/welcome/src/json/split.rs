//! Cuts text that arrives in pieces into JSON values, in constant memory.
//!
//! It only counts brackets outside strings. That finds where a value ends without reading past it,
//! and enforces the limits before a parser sees anything; the grammar is left to `serde_json`.

use pegplan_base::limits::format_size;
use pegplan_base::text::quoted;
use serde::de::IgnoredAny;

use super::{InputError, ParsedJson};

/// A move written with wide indents takes about 20 KiB.
const MOST_BYTES: usize = 1 << 20;
/// A move is seven levels deep.
const MOST_DEPTH: usize = 100;

/// How much of the text at a syntax error its message repeats.
const SHOWN_CHARACTERS: usize = 12;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A place in the whole text.
#[derive(Clone, Copy)]
struct Place {
    line: u64,
    column: u64,
    after_return: bool,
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

#[derive(Clone, Copy, PartialEq)]
enum ScanState {
    /// Between values, or after a whole one that is still in the buffer.
    Between,
    InBrackets,
    InString,
    AfterBackslash,
    /// In a number, a word or rubbish that has no brackets around it.
    InWord,
}

pub struct Splitter {
    /// The value so far.
    value: Vec<u8>,
    /// Where the value starts.
    start: Place,
    state: ScanState,
    depth: usize,
}

impl Splitter {
    pub fn new() -> Self {
        let start = Place { line: 1, column: 1, after_return: false };
        Self { value: Vec::new(), start, state: ScanState::Between, depth: 0 }
    }

    /// Takes bytes from the front of `text` until a value is whole, and returns it with the line
    /// that it starts on; `None` when `text` runs out first.
    pub fn next(&mut self, text: &mut &[u8]) -> Result<Option<(u64, ParsedJson<'_>)>, InputError> {
        loop {
            if self.state == ScanState::Between {
                let spaces = text.iter().take_while(|byte| is_space(**byte)).count();
                self.start = self.start.after(&self.value).after(&text[..spaces]);
                self.value.clear();
                *text = &text[spaces..];
            }
            if text.is_empty() {
                return Ok(None);
            }
            // A byte order mark is taken apart from whatever follows it.
            let may_be_mark = BYTE_ORDER_MARK.get(self.value.len()) == text.first()
                && BYTE_ORDER_MARK.starts_with(&self.value);
            let room = if may_be_mark { 1 } else { MOST_BYTES + 1 - self.value.len() };
            let (taken, rest) = text.split_at(self.scan(&text[..text.len().min(room)]));
            self.value.extend_from_slice(taken);
            *text = rest;
            self.check_limits()?;
            // Files joined end to end have byte order marks in the middle.
            if self.value == BYTE_ORDER_MARK {
                self.value.clear();
                self.state = ScanState::Between;
            } else if self.state == ScanState::Between {
                return self.parse().map(Some);
            }
        }
    }

    /// Ends the text, which completes a bare number or word and breaks off anything else.
    pub fn finish(&mut self) -> Result<Option<(u64, ParsedJson<'_>)>, InputError> {
        if self.state == ScanState::Between { Ok(None) } else { self.parse().map(Some) }
    }

    /// How many bytes of `text` belong to the value. It stops early where nesting is too deep.
    fn scan(&mut self, text: &[u8]) -> usize {
        let mut taken = 0;
        while taken < text.len() {
            let rest = &text[taken..];
            let next = match self.state {
                ScanState::Between | ScanState::AfterBackslash => Some(0),
                ScanState::InBrackets => rest.iter().position(|&byte| is_structure(byte)),
                ScanState::InString => rest.iter().position(|byte| matches!(byte, b'"' | b'\\')),
                ScanState::InWord => {
                    rest.iter().position(|&byte| is_space(byte) || is_structure(byte))
                }
            };
            let Some(next) = next else { return text.len() };
            if self.state == ScanState::InWord {
                self.state = ScanState::Between;
                return taken + next;
            }
            taken += next + 1;
            self.step(rest[next]);
            if self.state == ScanState::Between || self.depth > MOST_DEPTH {
                break;
            }
        }
        taken
    }

    fn step(&mut self, byte: u8) {
        let outside = |depth| if depth == 0 { ScanState::Between } else { ScanState::InBrackets };
        self.state = match (self.state, byte) {
            (ScanState::AfterBackslash, _) => ScanState::InString,
            (ScanState::InString, b'\\') => ScanState::AfterBackslash,
            (ScanState::InString, _) => outside(self.depth),
            (_, b'"') => ScanState::InString,
            (_, b'[' | b'{') => {
                self.depth += 1;
                ScanState::InBrackets
            }
            (_, b']' | b'}') => {
                self.depth = self.depth.saturating_sub(1);
                outside(self.depth)
            }
            _ => ScanState::InWord,
        };
    }

    fn check_limits(&self) -> Result<(), InputError> {
        let passed = if self.depth > MOST_DEPTH {
            let last = self.start.after(&self.value[..self.value.len() - 1]);
            last.error(format!("the JSON is nested deeper than the limit of {MOST_DEPTH} levels"))
        } else if self.value.len() > MOST_BYTES {
            let limit = format_size(MOST_BYTES as u64);
            self.start.error(format!("the JSON value here is larger than the limit of {limit}"))
        } else {
            return Ok(());
        };
        // A missing bracket makes a value swallow all that follow; then that is the thing to mend.
        match serde_json::from_slice::<IgnoredAny>(&self.value) {
            Err(error) if !error.is_eof() => Err(self.broken(&error)),
            _ => Err(passed),
        }
    }

    fn parse(&self) -> Result<(u64, ParsedJson<'_>), InputError> {
        let text = str::from_utf8(&self.value).map_err(|error| {
            let place = self.start.after(&self.value[..error.valid_up_to()]);
            place.error("this is not UTF-8 text; save the file as UTF-8")
        })?;
        Ok((self.start.line, ParsedJson::parse(text).map_err(|error| self.broken(&error))?))
    }

    /// The parser's error, with its line and byte within the value as a place in the whole text.
    fn broken(&self, error: &serde_json::Error) -> InputError {
        let lines = self.value.split_inclusive(|&byte| byte == b'\n');
        let line_start: usize = lines.take(error.line().saturating_sub(1)).map(<[u8]>::len).sum();
        if error.is_eof() {
            let end = self.start.after(self.value.trim_ascii_end());
            let line = self.start.line;
            return end.error(format!("broken JSON: the value from line {line} is not finished"));
        }
        let offset = (line_start + error.column()).saturating_sub(1).min(self.value.len());
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let (read, rest) = self.value.split_at(offset);
        let near = String::from_utf8_lossy(rest).chars().take(SHOWN_CHARACTERS).collect::<String>();
        self.start.after(read).error(format!("broken JSON: {cause}, at {}", quoted(&near)))
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

fn is_structure(byte: u8) -> bool {
    matches!(byte, b'"' | b'[' | b']' | b'{' | b'}')
}

/// Hands `read` the one value that `text` must be.
pub(super) fn only_value<T>(
    text: &str,
    read: impl Fn(&ParsedJson) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let (mut splitter, mut rest) = (Splitter::new(), text.as_bytes());
    let whole = splitter.next(&mut rest)?.map(|(_, tree)| read(&tree));
    let result = match whole {
        Some(result) => Some(result),
        None => splitter.finish()?.map(|(_, tree)| read(&tree)),
    };
    let extra = rest.iter().position(|&byte| !is_space(byte));
    match (result, extra) {
        (None, _) => Err(splitter.start.error("there is no JSON value")),
        (Some(result), None) => result,
        (Some(_), Some(extra)) => {
            let place = splitter.start.after(&splitter.value).after(&rest[..extra]);
            Err(place.error("more text follows the JSON value"))
        }
    }
}

#[cfg(test)]
mod tests;
