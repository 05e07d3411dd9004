//! The keys that state a problem, in a suite, a formula's comment or a request.

use std::path::PathBuf;

use pegplan_base::Error;
use pegplan_base::limits::Budget;
use serde::Deserialize;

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

    pub(crate) fn resolve(self, budget: &Budget) -> Result<Problem, Error> {
        let Self { domain_file, problem_file, domain_text, problem_text } = self;
        if let (None, None, Some(path)) = (&domain_text, &problem_text, &problem_file) {
            return Problem::load(domain_file.as_deref(), path, budget);
        }
        let source = |part: &str, text: Option<String>, path: &Option<PathBuf>| match (text, path) {
            (Some(text), _) => Source::of_text(part, &text),
            (None, Some(path)) => Source::read(path, budget),
            (None, None) => Err(Error::Input(format!(
                "give the {part}'s path as {part}_file, or its text as {part}_text"
            ))),
        };
        let before = budget.elapsed();
        let problem = source("problem", problem_text, &problem_file)?;
        let domain = source("domain", domain_text, &domain_file)?;
        let paths = Paths { domain_file, problem_file };
        Problem::new([domain, problem].map(Into::into), paths, before, budget)
    }
}
