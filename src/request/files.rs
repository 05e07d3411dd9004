//! Every name of a file in a request passes through here, and is refused where there are no files.

use std::path::{Path, PathBuf};

use pegplan_base::Error;
use pegplan_base::storage::is_standard_stream;
use pegplan_base::text::{quoted, shown};
use pegplan_planning::Recipe;
use pegplan_solitaire::setup_files::find_board;
use pegplan_solitaire::{Board, Lattice};

use super::Keys;

const HAS_FILES: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Refuses the file of `key` if it cannot be opened here, or if it is standard input, from which
/// the next request may come.
pub(super) fn check(key: &str, path: Option<&impl AsRef<Path>>) -> Result<(), String> {
    match path.map(AsRef::as_ref) {
        Some(path) if !HAS_FILES => {
            Err(format!("{key}: cannot read {}: there are no files here", shown(path)))
        }
        Some(path) if is_standard_stream(path) => {
            Err(format!("{key}: a request cannot read standard input; name a file"))
        }
        _ => Ok(()),
    }
}

/// Takes a key that names a file.
pub(super) fn take(keys: &mut Keys, key: &'static str) -> Result<Option<PathBuf>, String> {
    let path = keys.take(key)?;
    check(key, path.as_ref()).map(|()| path)
}

/// A built-in board, or the one in a picture file.
pub(super) fn board(
    name: &str,
    lattice: Option<Lattice>,
    warn: &dyn Fn(String),
) -> Result<Board, Error> {
    if HAS_FILES { find_board(name, lattice, warn) } else { Board::named(name) }
}

/// A value of `encoding`, which begins with a built-in name or that of a file.
pub(super) fn recipe(encoding: String) -> Result<String, String> {
    let base = encoding.split('+').next().unwrap_or_default().trim();
    let names = || Recipe::built_in().iter().map(|recipe| recipe.name.as_str());
    if HAS_FILES || names().any(|name| name.eq_ignore_ascii_case(base)) {
        return Ok(encoding);
    }
    let names = names().collect::<Vec<_>>().join(", ");
    Err(format!("encoding: {} is none of {names}, and there are no files here", quoted(base)))
}
