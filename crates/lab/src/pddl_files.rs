//! The files of a PDDL instance: the keys that name them, and what they hold.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use pegplan_base::input;
use serde_json::Value;

use crate::{Keys, versions};

/// The keys of an instance that name its files.
pub(crate) const FILE_KEYS: [&str; 2] = ["domain_file", "problem_file"];
/// A file's definition is looked for within so many bytes.
const HEADING_BYTES: u64 = 1 << 20;

/// The names that the start of a file gives. Judging the file is left to the parser.
#[derive(Default)]
pub(crate) struct Heading {
    /// Of the domain that it defines.
    pub(crate) domain: Option<String>,
    /// Of the domain of the problem that it defines.
    pub(crate) needs: Option<String>,
}

impl Heading {
    pub(crate) fn of(path: &Path) -> Self {
        let mut bytes = Vec::new();
        let read = |file| input::decoded(file).take(HEADING_BYTES).read_to_end(&mut bytes);
        if !path.is_file() || File::open(path).and_then(read).is_err() {
            return Self::default();
        }
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        let code = text.lines().filter_map(|line| line.split(';').next());
        let words = code.flat_map(|line| line.split(['(', ')'])).flat_map(str::split_whitespace);
        let mut heading = Self::default();
        for words in words.tuple_windows() {
            let (place, name) = match words {
                ("define", "domain", name) => (&mut heading.domain, name),
                (_, ":domain", name) => (&mut heading.needs, name),
                _ => continue,
            };
            place.get_or_insert_with(|| name.to_owned());
        }
        heading
    }

    pub(crate) fn is_domain_alone(&self) -> bool {
        self.domain.is_some() && self.needs.is_none()
    }
}

/// So that a printed command works in any folder.
pub(crate) fn with_full_paths(mut keys: Keys) -> Keys {
    for key in FILE_KEYS {
        if let Some(Value::String(path)) = keys.get_mut(key)
            && let Ok(full) = std::path::absolute(&*path)
        {
            *path = full.to_string_lossy().into();
        }
    }
    keys
}

pub(crate) fn files_of(problem: &str) -> Option<[PathBuf; 2]> {
    let keys: Keys = serde_json::from_str(problem).ok()?;
    let [domain, problem] = FILE_KEYS.map(|key| Some(PathBuf::from(keys.get(key)?.as_str()?)));
    Some([domain?, problem?])
}

/// For an instance that is read from files: its domain's name, and a checksum of both files.
pub(crate) fn describe(problem: &str) -> Option<(Option<String>, String)> {
    let files = files_of(problem)?;
    let contents = files.iter().filter(|file| file.is_file()).flat_map(fs::read).flatten();
    // A checkout on another system may have other line ends.
    let checksum = versions::checksum(contents.filter(|&byte| byte != b'\r'));
    Some((Heading::of(&files[0]).domain, checksum))
}
