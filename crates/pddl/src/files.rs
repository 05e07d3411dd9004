//! Reads PDDL files, and finds the domain that belongs to a problem.

use std::path::{Path, PathBuf};

use pegplan_base::limits::{Budget, format_size};
use pegplan_base::text::shown;
use pegplan_base::{Error, input, storage};

use super::error::Source;
use super::parse::{Kind, definition};
use super::syntax::Tree;

/// The most bytes in a domain, a problem or a plan.
const LARGEST_FILE: u64 = 256 << 20;

impl Source {
    /// Comments may be in any encoding, as those of old competition files are.
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let name = storage::source_name(path);
        if !storage::is_standard_stream(path) {
            refuse_if_large(&name, path.metadata().map_or(0, |file| file.len()))?;
        }
        let bytes = input::read_bytes(storage::open(path).map_err(Error::Input)?, LARGEST_FILE)
            .map_err(|cause| Error::Input(storage::unreadable(path, cause)))?;
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Ok(Self { name, text })
    }

    pub(crate) fn of_text(name: &str, text: &str) -> Result<Self, Error> {
        refuse_if_large(name, text.len() as u64)?;
        let text = input::read_text(text.as_bytes(), LARGEST_FILE);
        let text = text.map_err(|cause| Error::Input(format!("cannot read {name}: {cause}")))?;
        Ok(Self { name: name.to_owned(), text })
    }

    fn defines(&self, kind: Kind, budget: &Budget) -> Result<bool, Error> {
        Ok(definition(&Tree::new(self, budget)?, kind).is_some())
    }
}

fn refuse_if_large(name: &str, bytes: u64) -> Result<(), Error> {
    if bytes <= LARGEST_FILE {
        return Ok(());
    }
    let limit = format_size(LARGEST_FILE);
    Err(Error::Input(format!("cannot read {name}: it is larger than the limit of {limit}")))
}

/// Whether the file holds a domain or a problem, and so is no place for a plan.
pub fn holds_pddl(path: &Path) -> bool {
    let is_definition = |line: &str| {
        let line = line.trim_start().strip_prefix('(').unwrap_or_default();
        line.split(['(', ' ', '\t']).find(|word| !word.is_empty()) == Some("define")
    };
    path.is_file()
        && Source::read(path).is_ok_and(|file| file.text.to_lowercase().lines().any(is_definition))
}

/// The domain's file by the names that competitions use, or the problem's own if it holds both.
pub(crate) fn domain_beside(
    path: &Path,
    problem: &Source,
    budget: &Budget,
) -> Result<PathBuf, Error> {
    let fault = |text: String| Err(Error::Input(text));
    if problem.defines(Kind::Domain, budget)? {
        if problem.defines(Kind::Problem, budget)? {
            return Ok(path.to_owned());
        }
        return fault(format!("{} is a domain; give a problem after it", problem.name));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let prefix = stem.split(['-', '_']).next().unwrap_or_default();
    let stems = [
        format!("{stem}-domain"),
        format!("{prefix}-domain"),
        format!("domain_{stem}"),
        format!("domain-{stem}"),
        stem.replacen("problem", "domain", 1),
        format!("../domains/{}", stem.replacen("instance", "domain", 1)),
        "domain".to_owned(),
        "../domain".to_owned(),
    ];
    let places = stems.iter().map(|stem| path.with_file_name(format!("{stem}.pddl")));
    match places.into_iter().find(|place| place != path && place.is_file()) {
        Some(found) if !storage::is_standard_stream(path) => Ok(found),
        _ => fault(format!(
            "there is no domain for {}, such as {}; give the domain's file before the problem's",
            problem.name,
            shown(&path.with_file_name("domain.pddl")),
        )),
    }
}
