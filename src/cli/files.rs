//! Files named on the command line, where `-` is standard input or output.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use super::exit::{Exit, Failure};
use crate::input;

/// A longer chain of links is taken to be a loop.
const MAX_LINKS: usize = 40;

pub(super) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// A file that is read, as messages call it.
pub(super) fn source_name(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

pub(super) fn unreadable(path: &Path, cause: impl Display) -> Failure {
    Failure::bad_input(format!("cannot read {}: {cause}", source_name(path)))
}

fn open_raw(path: &Path) -> Result<Box<dyn Read>, Failure> {
    if is_standard_stream(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|error| unreadable(path, error))?))
}

/// Opens a text file for streaming, as UTF-8 whatever it was saved as.
pub(super) fn open(path: &Path) -> Result<impl BufRead + use<>, Failure> {
    open_raw(path).map(input::decoded)
}

/// Reads a whole text file of at most `limit` bytes.
pub(super) fn read_text(path: &Path, limit: u64) -> Result<String, Failure> {
    input::read_text(open_raw(path)?, limit).map_err(|error| unreadable(path, error))
}

/// Writes a file, or to `out` if it is `-`.
pub(super) fn write(
    path: &Path,
    out: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    if is_standard_stream(path) {
        return Ok(content(out)?);
    }
    replace(path, content).map_err(|error| {
        Failure::new(Exit::Broken, format!("cannot write {}: {error}", path.display()))
    })
}

/// Whether two outputs were both asked for and would land in one file.
pub(super) fn are_same(one: &Option<PathBuf>, other: &Option<PathBuf>) -> bool {
    one.as_ref()
        .zip(other.as_ref())
        .is_some_and(|(one, other)| destination(one) == destination(other))
}

/// The file that writing to `path` makes or replaces: links are followed, dangling ones too.
fn destination(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for _ in 0..MAX_LINKS {
        let Ok(linked) = fs::read_link(&path) else { break };
        path = path.with_file_name(linked);
    }
    let folder = path.parent().and_then(|folder| fs::canonicalize(folder).ok());
    folder.zip(path.file_name()).map_or_else(|| path.clone(), |(folder, name)| folder.join(name))
}

/// Writes beside the target and renames, so that a failure leaves the old file whole.
fn replace(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        content(&mut writer).and_then(|()| writer.flush())
    };
    let old = fs::metadata(path).ok();
    // Renaming would replace a device or a pipe itself, or cut a redirected stream from its file.
    if old.as_ref().is_some_and(|old| !old.is_file())
        || ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
            .iter()
            .any(|stream| path.starts_with(stream))
    {
        return fill(&File::options().append(true).open(path)?);
    }
    let target = destination(path);
    let folder = target.parent().unwrap_or(Path::new("."));
    // Made by `File` so that it gets a new file's usual permissions, not a temporary one's.
    let draft =
        tempfile::Builder::new().prefix(".plan-").make_in(folder, |path| File::create_new(path))?;
    fill(draft.as_file())?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&target).map(drop).map_err(|error| error.error)
}
