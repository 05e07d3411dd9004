//! Files in gzip or xz: written so if their name ends so, and read so if their bytes begin so.

use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use lzma_rust2::{XzOptions, XzReader, XzWriter};

use super::format::Compression;
use super::{open, unreadable};
use crate::input;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";
/// The higher levels take many times the time and the memory.
const XZ_LEVEL: u32 = 1;
/// Enough to read what `xz -9` writes, in KiB.
const XZ_MEMORY: u32 = 80 << 10;

/// Writes `content` to `out`, compressed as the ending of `path` promises.
pub fn compressed(
    path: &Path,
    out: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    fn fill<W: Write>(
        encoder: W,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<W> {
        let mut buffered = BufWriter::with_capacity(1 << 16, encoder);
        content(&mut buffered)?;
        buffered.into_inner().map_err(io::IntoInnerError::into_error)
    }
    match Compression::of(path) {
        None => content(out),
        Some(Compression::Gzip) => {
            fill(GzEncoder::new(out, flate2::Compression::default()), content)?.finish().map(drop)
        }
        Some(Compression::Xz) => {
            fill(XzWriter::new(out, XzOptions::with_preset(XZ_LEVEL))?, content)?.finish().map(drop)
        }
    }
}

/// Reads a whole text file, compressed or not, whose text is at most `limit` bytes.
pub fn read_maybe_compressed(path: &Path, limit: u64) -> Result<String, String> {
    let (mut source, mut head) = (open(path)?, Vec::new());
    let peeked = source.by_ref().take(XZ_MAGIC.len() as u64).read_to_end(&mut head);
    peeked.map_err(|error| unreadable(path, error))?;
    let whole = head.chain(source);
    let unpack = |name: &str, text: &mut dyn Read| {
        input::read_text(text, limit).map_err(|error| format!("unpacking it as {name}: {error}"))
    };
    let text = if head.starts_with(GZIP_MAGIC) {
        unpack("gzip", &mut MultiGzDecoder::new(whole))
    } else if head == XZ_MAGIC {
        unpack("xz", &mut XzReader::new_mem_limit(io::BufReader::new(whole), true, XZ_MEMORY))
    } else {
        input::read_text(whole, limit).map_err(|error| error.to_string())
    };
    text.map_err(|fault| unreadable(path, fault))
}
