//! Files in gzip or xz: written so if their name ends so, and read so if their bytes begin so.

use std::io::{self, BufReader, BufWriter, Cursor, Read, Write};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use lzma_rust2::{XzOptions, XzReader, XzWriter};

use super::format::ending;
use super::read::{open, unreadable};
use crate::input;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";
/// The higher levels take many times the time and the memory.
const XZ_LEVEL: u32 = 1;
/// Enough to read what `xz -9` writes, in KiB.
const XZ_MEMORY: u32 = 80 << 10;
/// The bytes by which a file is recognised.
const HEAD: u64 = 1 << 20;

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
    match &*ending(path) {
        "gz" => {
            fill(GzEncoder::new(out, flate2::Compression::default()), content)?.finish().map(drop)
        }
        "xz" => {
            fill(XzWriter::new(out, XzOptions::with_preset(XZ_LEVEL))?, content)?.finish().map(drop)
        }
        _ => content(out),
    }
}

/// What a file holds, and the words that say how it is being unpacked.
fn unpacked(path: &Path) -> Result<(Box<dyn Read>, &'static str), String> {
    let (mut source, mut head) = (open(path)?, Vec::new());
    let peeked = source.by_ref().take(XZ_MAGIC.len() as u64).read_to_end(&mut head);
    peeked.map_err(|error| unreadable(path, error))?;
    let whole = BufReader::new(Cursor::new(head.clone()).chain(source));
    Ok(if head.starts_with(GZIP_MAGIC) {
        (Box::new(MultiGzDecoder::new(whole)), "unpacking it as gzip: ")
    } else if head == XZ_MAGIC {
        (Box::new(XzReader::new_mem_limit(whole, true, XZ_MEMORY)), "unpacking it as xz: ")
    } else {
        (Box::new(whole), "")
    })
}

/// Reads a whole text file, compressed or not, whose text is at most `limit` bytes.
pub fn read_maybe_compressed(path: &Path, limit: u64) -> Result<String, String> {
    let (source, how) = unpacked(path)?;
    input::read_text(source, limit).map_err(|error| unreadable(path, format!("{how}{error}")))
}

/// The first lines of a file, compressed or not, or `None` if it is blank.
pub(super) fn head(path: &Path) -> Result<Option<String>, String> {
    let (mut source, mut bytes) = (input::decoded(unpacked(path)?.0).take(HEAD), Vec::new());
    source.read_to_end(&mut bytes).map_err(|error| unreadable(path, error))?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(match source.limit() {
        0 => Some(text.rsplit_once('\n').unwrap_or_default().0.to_owned()),
        _ => (!text.trim().is_empty()).then(|| text.into_owned()),
    })
}
