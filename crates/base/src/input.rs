//! Reads text as people save it: with a byte order mark or none, in UTF-8 or UTF-16, with any line ends.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::limits::format_size;

/// The bytes read between two looks at the memory.
const PIECE: u64 = 1 << 20;

/// `source` as UTF-8 without a byte order mark. Bytes that are not UTF-8 pass through unchanged,
/// so that the reader above can name their line.
pub fn decoded(source: impl Read) -> impl BufRead {
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    BufReader::with_capacity(1 << 16, decoder)
}

/// All of `source` with its line ends as `\n`, refused once it is longer than `limit` bytes.
pub fn read_text(source: impl Read, limit: u64) -> io::Result<String> {
    String::from_utf8(read_bytes(source, limit)?).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()]
            .split(|&byte| byte == b'\n')
            .count();
        io::Error::other(format!("line {line} is not UTF-8 text; save the file as UTF-8"))
    })
}

/// The same, for a reader that can pass over bytes that are not UTF-8.
pub fn read_bytes(source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut source = decoded(source).take(limit + 1);
    while source.by_ref().take(PIECE).read_to_end(&mut bytes)? as u64 == PIECE {
        #[cfg(feature = "command")]
        crate::system::watchdog::yield_if_over();
    }
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {}",
            format_size(limit)
        )));
    }
    unify_line_ends(&mut bytes);
    Ok(bytes)
}

/// In place, as the text may be most of the memory that there is.
fn unify_line_ends(bytes: &mut Vec<u8>) {
    if bytes.contains(&b'\r') {
        let mut after_return = false;
        bytes.retain_mut(|byte| {
            let is_second_half = after_return && *byte == b'\n';
            after_return = *byte == b'\r';
            if after_return {
                *byte = b'\n';
            }
            !is_second_half
        });
    }
}

/// The lines of a stream, one at a time and in constant memory.
pub struct Lines<R> {
    source: R,
    limit: usize,
    number: usize,
    /// The last line ended in a carriage return, so a line feed that follows belongs to it.
    after_return: bool,
    /// The last line was refused at the limit, and its rest is still to be skipped.
    in_long_line: bool,
}

/// A line's number from 1, and its text or what is wrong with it.
pub type NumberedLine = (usize, Result<String, String>);

impl<R: BufRead> Lines<R> {
    /// A line longer than `limit` bytes is reported, and reading goes on after it.
    pub fn new(source: R, limit: usize) -> Self {
        Self { source, limit, number: 0, after_return: false, in_long_line: false }
    }

    /// Reads to the line's end or past the limit; `None` at the end of the input.
    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        while line.len() <= self.limit {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            if !self.in_long_line {
                line.extend_from_slice(&buffer[..length]);
            }
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() && !std::mem::take(&mut self.in_long_line) {
                return Ok(Some(line));
            }
        }
        self.in_long_line = true;
        Ok(Some(line))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<NumberedLine>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.read_line().transpose()?;
        self.number += 1;
        Some(line.map(|bytes| {
            let text = if bytes.len() > self.limit {
                Err(format!(
                    "the line is longer than the limit of {}",
                    format_size(self.limit as u64)
                ))
            } else {
                String::from_utf8(bytes)
                    .map_err(|_| "the line is not UTF-8 text; save the file as UTF-8".to_owned())
            };
            (self.number, text)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_reads_alike() {
        let utf16 =
            |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
        for bytes in [
            b"a\nb\n".to_vec(),
            "\u{feff}a\r\nb\r\n".into(),
            b"a\rb\r".to_vec(),
            utf16("\u{feff}a\r\nb\r\n"),
        ] {
            assert_eq!(read_text(&bytes[..], 100).unwrap(), "a\nb\n");
            let lines: Vec<_> = Lines::new(decoded(&bytes[..]), 100).map(Result::unwrap).collect();
            assert_eq!(lines, [(1, Ok("a".into())), (2, Ok("b".into()))]);
        }
    }

    #[test]
    fn a_long_or_foreign_line_costs_only_itself() {
        let source = BufReader::with_capacity(3, &b"0123456789\r\n\xff\nok"[..]);
        let lines: Vec<_> = Lines::new(source, 4)
            .map(Result::unwrap)
            .map(|(number, text)| (number, text.ok()))
            .collect();
        assert_eq!(lines, [(1, None), (2, None), (3, Some("ok".into()))]);
    }

    #[test]
    fn endless_input_is_refused_at_the_limit() {
        assert!(read_text(io::repeat(b'x'), 1024).unwrap_err().to_string().contains("limit of 1K"));
    }
}
