//! The keys that state a problem, in a suite, a formula's comment or a request.

use std::path::{Path, PathBuf};

use pegplan_base::Error;
use pegplan_base::limits::Budget;
use pegplan_base::storage::is_standard_stream;
use serde::Deserialize;

use super::files::{defines, domain_beside};
use super::parse::Kind;
use super::problem::{Paths, Problem};
use super::source::Source;

/// Where a part has both a text and a path, the path only names it in the answer.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProblemKeys {
    domain_file: Option<PathBuf>,
    problem_file: Option<PathBuf>,
    domain_text: Option<String>,
    problem_text: Option<String>,
}

impl ProblemKeys {
    /// The files that would be opened, each with its key.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let parts = [
            ("domain_file", &self.domain_file, &self.domain_text),
            ("problem_file", &self.problem_file, &self.problem_text),
        ];
        let unread = parts.into_iter().filter(|(_, _, text)| text.is_none());
        unread.filter_map(|(key, path, _)| Some((key, path.as_ref()?)))
    }

    /// `first` is the domain, unless it is given alone and has a problem.
    pub(crate) fn of_files(
        first: &Path,
        second: Option<&Path>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let (mut domain_file, mut problem_file) =
            (Some(first.to_owned()), second.map(Path::to_owned));
        if second.is_none() && !is_standard_stream(first) {
            let source = Source::read(first, budget)?;
            if defines(&source, Kind::Problem, budget).unwrap_or(false) {
                problem_file = domain_file.replace(domain_beside(first, &source, budget)?);
            }
        }
        Ok(Self { domain_file, problem_file, domain_text: None, problem_text: None })
    }

    /// The domain, and the problem if there is one.
    pub(crate) fn sources(&self, budget: &Budget) -> Result<(Source, Option<Source>), Error> {
        let source = |part, text: &Option<String>, path: &Option<PathBuf>| match text {
            Some(text) => Source::of_text(part, text).map(Some),
            None => path.as_ref().map(|path| Source::read(path, budget)).transpose(),
        };
        let problem = source("problem", &self.problem_text, &self.problem_file)?;
        let domain = source("domain", &self.domain_text, &self.domain_file)?;
        Ok((
            domain.ok_or_else(|| missing(if problem.is_some() { "domain" } else { "problem" }))?,
            problem,
        ))
    }

    pub(crate) fn resolve(self, budget: &Budget) -> Result<Problem, Error> {
        if let (None, None, Some(path)) =
            (&self.domain_text, &self.problem_text, &self.problem_file)
        {
            return Problem::load(self.domain_file.as_deref(), path, budget);
        }
        let (before, (domain, problem)) = (budget.elapsed(), self.sources(budget)?);
        let sources = [domain, problem.ok_or_else(|| missing("problem"))?].map(Into::into);
        let paths = Paths { domain_file: self.domain_file, problem_file: self.problem_file };
        Problem::new(sources, paths, before, budget)
    }
}

fn missing(part: &str) -> Error {
    format!("give the {part}'s path as {part}_file, or its text as {part}_text").into()
}
