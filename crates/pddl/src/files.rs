//! Tells PDDL files from others, and finds the domain that belongs to a problem.

use std::path::{Path, PathBuf};

use pegplan_base::limits::Budget;
use pegplan_base::text::shown;
use pegplan_base::{Error, storage};

use super::brackets::balanced;
use super::parse::{Kind, definition};
use super::source::Source;

pub(crate) fn defines(source: &Source, kind: Kind, budget: &Budget) -> Result<bool, Error> {
    Ok(definition(&balanced(source, budget)?, kind).is_some())
}

/// The domain's file by the names that competitions use, or the problem's own if it holds both.
pub(crate) fn domain_beside(
    path: &Path,
    problem: &Source,
    budget: &Budget,
) -> Result<PathBuf, Error> {
    let fault = |text: String| Err(Error::Input(text));
    if defines(problem, Kind::Domain, budget)? {
        if defines(problem, Kind::Problem, budget)? {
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
