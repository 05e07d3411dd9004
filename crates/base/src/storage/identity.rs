//! Which file a path or a stream stands for, whatever its spelling and links.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// A longer chain of links is taken to be a loop.
const MAX_LINKS: usize = 40;

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether an output of this name is standard output.
pub fn is_standard_output(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].map(Path::new).contains(&path)
}

/// Equal for two names of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Identity {
    /// A device and an inode, which hard links share.
    #[cfg(unix)]
    Inode(u64, u64),
    /// Where the file is or would be made.
    Place(PathBuf),
}

impl Identity {
    /// `None` for a terminal, a pipe or a device, which hold nothing that could be lost.
    pub(super) fn of_path(path: &Path) -> Option<Self> {
        // The destination may exist though the path leads through a folder that is still to be made.
        let place = destination(path);
        match fs::metadata(path).or_else(|_| fs::metadata(&place)) {
            Ok(found) if !found.is_file() && !found.is_dir() => None,
            #[cfg(unix)]
            Ok(found) => Some(Self::inode(&found)),
            _ if cfg!(any(windows, target_os = "macos")) => {
                Some(Self::Place(place.to_string_lossy().to_lowercase().into()))
            }
            _ => Some(Self::Place(place)),
        }
    }

    /// The file to or from which a stream is redirected, if any.
    #[cfg(unix)]
    pub fn of_stream(stream: impl std::os::fd::AsFd) -> Option<Self> {
        let found = fs::File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok()?;
        found.is_file().then(|| Self::inode(&found))
    }

    #[cfg(not(unix))]
    pub fn of_stream<S>(_: S) -> Option<Self> {
        None
    }

    #[cfg(unix)]
    fn inode(file: &fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self::Inode(file.dev(), file.ino())
    }
}

/// The file that writing to `path` makes or replaces. Links are followed, dangling ones too, and
/// the folders on the way need not exist yet.
pub(super) fn destination(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    let mut links_left = MAX_LINKS;
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    follow(&absolute, &mut resolved, &mut links_left);
    resolved
}

fn follow(path: &Path, resolved: &mut PathBuf, links_left: &mut usize) {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(part),
        }
        if *links_left > 0
            && let Ok(linked) = fs::read_link(&resolved)
        {
            *links_left -= 1;
            resolved.pop();
            follow(&linked, resolved, links_left);
        }
    }
}

/// What identifies contents: FNV-1a, which unlike the standard hashers is the same in every build.
#[inline]
pub fn checksum(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix)
}
