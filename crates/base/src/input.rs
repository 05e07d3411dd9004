//! Reads text as people save it: with a byte order mark or none, in UTF-8 or UTF-16, with any line ends.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::limits::format_size;

/// `source` as UTF-8 without a byte order mark, and with its line ends as `\n`. Bytes that are not
/// UTF-8 pass through unchanged, so that the reader above can name their line.
pub fn decoded(source: impl Read) -> impl BufRead {
    let source = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    BufReader::with_capacity(1 << 16, LineFeeds { source, after_return: false })
}

/// Turns `\r\n` and `\r` into `\n`.
struct LineFeeds<R> {
    source: R,
    after_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        if length == 0 || !self.after_return && !buffer[..length].contains(&b'\r') {
            return Ok(length);
        }
        let mut kept = 0;
        for place in 0..length {
            let byte = buffer[place];
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(byte != b'\n' || !self.after_return);
            self.after_return = byte == b'\r';
        }
        if kept == 0 { self.read(buffer) } else { Ok(kept) }
    }
}

/// All of `source` [`decoded`], refused once it is longer than `limit` bytes.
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
    if decoded(source).take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        let limit = format_size(limit);
        return Err(io::Error::other(format!("it is larger than the limit of {limit}")));
    }
    Ok(bytes)
}

/// The lines of a [`decoded`] stream, one at a time and in constant memory.
pub struct Lines<R> {
    source: R,
    limit: u64,
    number: usize,
    /// The last line was refused at the limit, and its rest is still to be skipped.
    in_long_line: bool,
}

/// A line's number from 1, and its text or what is wrong with it.
pub type NumberedLine = (usize, Result<String, String>);

impl<R: BufRead> Lines<R> {
    /// A line longer than `limit` bytes is reported, and reading goes on after it.
    pub fn new(source: R, limit: usize) -> Self {
        Self { source, limit: limit as u64, number: 0, in_long_line: false }
    }

    fn read_line(&mut self) -> io::Result<Option<NumberedLine>> {
        if self.in_long_line {
            self.source.skip_until(b'\n')?;
        }
        let mut line = Vec::new();
        let length = self.source.by_ref().take(self.limit + 1).read_until(b'\n', &mut line)?;
        line.pop_if(|end| *end == b'\n');
        (self.number, self.in_long_line) = (self.number + 1, line.len() as u64 > self.limit);
        let text = if self.in_long_line {
            Err(format!("the line is longer than the limit of {}", format_size(self.limit)))
        } else {
            String::from_utf8(line)
                .map_err(|_| "the line is not UTF-8 text; save the file as UTF-8".into())
        };
        Ok((length > 0).then_some((self.number, text)))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<NumberedLine>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_line().transpose()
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
    fn a_line_end_may_come_in_two_pieces() {
        let pieces = b"first\r".chain(&b"\n"[..]).chain(&b"\nlast"[..]);
        assert_eq!(read_text(pieces, 100).unwrap(), "first\n\nlast");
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
