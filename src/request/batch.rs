//! A batch: requests as JSON Lines or as an array.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use pegplan_base::input::{Lines, NumberedLine};
use pegplan_base::limits::format_size;
use pegplan_question::json;
use serde::Serialize;

use super::with_id_of;

const MAX_REQUEST_BYTES: usize = 1 << 20;
/// Programs write a whole array on one line.
const MAX_ARRAY_LINE_BYTES: usize = 64 << 20;

/// The line that stands in for the reply to a bad request.
pub(crate) fn refusal((line, text): &NumberedLine, message: Option<String>) -> String {
    #[derive(Serialize)]
    struct Refusal {
        status: &'static str,
        line: usize,
        message: Option<String>,
    }
    let refusal = json(&Refusal { status: "error", line: *line, message });
    with_id_of(text.as_deref().unwrap_or_default(), refusal)
}

/// The text of each request with the line on which it begins, as soon as it has been read.
pub(crate) struct Requests<R> {
    lines: Lines<R>,
    array: Option<OpenArray>,
    ready: VecDeque<NumberedLine>,
}

impl<R: BufRead> Requests<R> {
    pub(crate) fn new(mut source: R) -> io::Result<Self> {
        let is_array = source.fill_buf()?.trim_ascii_start().starts_with(b"[");
        let limit = if is_array { MAX_ARRAY_LINE_BYTES } else { MAX_REQUEST_BYTES };
        Ok(Self { lines: Lines::new(source, limit), array: None, ready: VecDeque::new() })
    }

    fn split(&mut self, number: usize, line: &str) {
        // Files joined end to end have byte order marks in the middle.
        let mut rest = line.trim_start_matches('\u{feff}').trim();
        while !rest.is_empty() {
            // `[35, 45]` is a bad request, not an array of two.
            let opens =
                |inside: &&str| matches!(inside.trim().chars().next(), None | Some('{' | ']'));
            if let Some(array) = &mut self.array {
                let Some(after) = array.read(number, rest, &mut self.ready) else { return };
                (self.array, rest) = (None, after.trim());
            } else if let Some(inside) = rest.strip_prefix('[').filter(opens) {
                (self.array, rest) =
                    (Some(OpenArray { line: number, ..OpenArray::default() }), inside);
            } else {
                return self.ready.push_back((number, Ok(rest.into())));
            }
        }
    }
}

impl<R: BufRead> Iterator for Requests<R> {
    type Item = io::Result<NumberedLine>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.lines.next() {
                Some(Ok((number, Ok(line)))) => self.split(number, &line),
                None => {
                    let fault = "the array is not closed, from here to the end of the input";
                    return self.array.take().map(|array| Ok((array.line, Err(fault.into()))));
                }
                unreadable => return unreadable,
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

/// An array whose end is still to come. It is split by its brackets alone, so that a bad element
/// costs only itself.
#[derive(Default)]
struct OpenArray {
    /// Where the latest element began.
    line: usize,
    element: String,
    depth: usize,
}

impl OpenArray {
    /// Adds the elements that end in `text` to `ready`, and returns what follows the array's end.
    fn read<'a>(
        &mut self,
        number: usize,
        text: &'a str,
        ready: &mut VecDeque<NumberedLine>,
    ) -> Option<&'a str> {
        let (mut is_in_string, mut is_escaped) = (false, false);
        for (place, character) in text.char_indices().chain([(text.len(), '\n')]) {
            match character {
                _ if is_escaped => is_escaped = false,
                '\\' if is_in_string => is_escaped = true,
                '"' => is_in_string = !is_in_string,
                _ if is_in_string => {}
                ',' | ']' if self.depth == 0 => {
                    ready.extend(self.finish());
                    if character == ']' {
                        return Some(&text[place + 1..]);
                    }
                    continue;
                }
                '{' | '[' => self.depth += 1,
                '}' | ']' => self.depth = self.depth.saturating_sub(1),
                _ if character.is_whitespace() && self.element.is_empty() => continue,
                _ => {}
            }
            if self.element.is_empty() {
                self.line = number;
            }
            if self.element.len() <= MAX_REQUEST_BYTES {
                self.element.push(character);
            }
            if character == '}' && self.depth == 0 && !is_in_string {
                ready.extend(self.finish());
            }
        }
        None
    }

    fn finish(&mut self) -> Option<NumberedLine> {
        let element = std::mem::take(&mut self.element);
        let limit = || format_size(MAX_REQUEST_BYTES as u64);
        match element.len() {
            0 => None,
            1..=MAX_REQUEST_BYTES => Some((self.line, Ok(element))),
            _ => Some((
                self.line,
                Err(format!("the request is longer than the limit of {}", limit())),
            )),
        }
    }
}
