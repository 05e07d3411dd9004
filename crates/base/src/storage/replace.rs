//! Writing that loses nothing: a file is replaced whole or not at all.

use std::fs::{self, File};
use std::io::ErrorKind::BrokenPipe;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::identity::{destination, is_standard_stream};
use crate::system::cleanup::{self, Temporary};

/// Whether `path` names one of this process's open streams.
pub(super) fn is_open_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|stream| path.starts_with(stream))
}

/// Renaming would replace a device or a pipe itself, or cut a redirected stream from its file.
pub fn is_written_in_place(path: &Path) -> bool {
    is_open_stream(path) || fs::metadata(path).is_ok_and(|old| !old.is_file())
}

/// The file that an output of this name would replace, if there is one.
pub fn replaced_file(path: &Path) -> Option<PathBuf> {
    let is_replaced = !is_standard_stream(path) && !is_written_in_place(path);
    is_replaced.then(|| destination(path)).filter(|old| old.is_file())
}

/// Writes beside the target and renames, so that a failure leaves the old file whole.
pub fn replace(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        content(&mut writer).and_then(|()| writer.flush())
    };
    if is_written_in_place(path) {
        return fill(&File::options().append(true).open(path)?);
    }
    let target = destination(path);
    let folder = target.parent().unwrap_or(Path::new("."));
    // Made by `File` so that it gets a new file's usual permissions, not a temporary one's.
    let (draft, _listed) = cleanup::create(
        || tempfile::Builder::new().prefix(".plan-").make_in(folder, |path| File::create_new(path)),
        |draft| Temporary(draft.path().to_owned()),
    )?;
    fill(draft.as_file())?;
    if let Ok(old) = fs::metadata(&target) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&target).map(drop).map_err(|error| error.error)
}

/// Writes `content` to a stream, and tells whether all of it was taken. A closed pipe is seen here
/// and not by its error, which `content` may pass on as one of another kind.
pub fn unless_reader_left(
    stream: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<bool> {
    let mut pipe = Pipe { stream, closed: false };
    match content(&mut pipe).and_then(|()| pipe.flush()) {
        _ if pipe.closed => Ok(false),
        written => written.map(|()| true),
    }
}

struct Pipe<'a> {
    stream: &'a mut dyn Write,
    closed: bool,
}

impl Write for Pipe<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes).inspect_err(|error| self.closed |= error.kind() == BrokenPipe)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush().inspect_err(|error| self.closed |= error.kind() == BrokenPipe)
    }
}
