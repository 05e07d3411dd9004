//! The files that an argument may name without being a plain path.

use std::env;
use std::path::{Path, PathBuf};

/// For `FILE` or `FILE+key=value`, where the file's own name may hold a plus.
pub fn files_in_name(name: &str) -> Vec<PathBuf> {
    let trimmed = name.trim();
    let bases = trimmed.match_indices('+').map(|(plus, _)| &trimmed[..plus]);
    [name, trimmed].into_iter().chain(bases).map(PathBuf::from).collect()
}

/// For a command line: its program, its words, and the values of its `--key=value` words.
pub fn files_in_command(command: &str) -> Vec<PathBuf> {
    let words = shlex::split(command).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else { return Vec::new() };
    let program = if Path::new(program).components().count() > 1 {
        Some(PathBuf::from(program))
    } else {
        let folders = env::var_os("PATH").unwrap_or_default();
        env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
    };
    let values = arguments.iter().filter_map(|word| Some(word.split_once('=')?.1));
    arguments.iter().map(String::as_str).chain(values).map(PathBuf::from).chain(program).collect()
}
