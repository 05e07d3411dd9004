//! A problem that has been read together with its domain.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pegplan_base::limits::Budget;
use pegplan_base::{Error, Limits};
use pegplan_planning::Number;
use serde::{Deserialize, Serialize};

use super::files;
use super::ground::{Clock, Objective};
use super::model::Model;
use super::parse::{Slips, parse};
use super::source::Source;
use super::story::Story;
use super::validate::{Validation, read_steps, tell, validate};

/// A PDDL problem with its domain. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(super) model: Arc<Model>,
    pub(super) slips: Arc<Slips>,
    /// Empty for a problem that was given as text.
    #[doc(hidden)]
    pub paths: Paths,
    /// The domain and the problem.
    pub(super) sources: [Arc<Source>; 2],
    /// The steps that have been taken since the start that the files state.
    pub(super) after: Vec<String>,
    pub(super) reading_time: Duration,
    /// What the costs and the times of its exported task stand for, once that has been made.
    pub(super) scales: Arc<OnceLock<(Objective, Clock)>>,
}

/// The keys by which answers, suites and formulas name a problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paths {
    #[serde(serialize_with = "lossy")]
    pub domain_file: Option<PathBuf>,
    #[serde(serialize_with = "lossy")]
    pub(crate) problem_file: Option<PathBuf>,
}

fn lossy<S: serde::Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(serializer)
}

impl Problem {
    /// Reads the texts of a domain and a problem.
    pub fn parse(domain: &str, problem: &str, limits: &Limits) -> Result<Self, Error> {
        let budget = limits.start();
        let (domain, problem) =
            (Source::of_text("domain", domain)?, Source::of_text("problem", problem)?);
        Self::new([domain, problem].map(Arc::new), Paths::default(), Duration::ZERO, &budget)
    }

    /// Reads the files of a domain and a problem.
    pub fn read(
        domain: impl AsRef<Path>,
        problem: impl AsRef<Path>,
        limits: &Limits,
    ) -> Result<Self, Error> {
        Self::load(Some(domain.as_ref()), problem.as_ref(), &limits.start())
    }

    /// With no `domain`, that is found beside the problem.
    #[doc(hidden)]
    pub fn load(domain: Option<&Path>, path: &Path, budget: &Budget) -> Result<Self, Error> {
        let before = budget.elapsed();
        let problem = Arc::new(Source::read(path, budget)?);
        let beside = || files::domain_beside(path, &problem, budget);
        let domain_file = domain.map_or_else(beside, |given| Ok(given.to_owned()))?;
        let domain = if domain_file == path {
            problem.clone()
        } else {
            Source::read(&domain_file, budget)?.into()
        };
        let paths = Paths { domain_file: Some(domain_file), problem_file: Some(path.to_owned()) };
        Self::new([domain, problem], paths, before, budget)
    }

    /// Reading began when `budget` had run for `before`.
    pub(super) fn new(
        sources: [Arc<Source>; 2],
        paths: Paths,
        before: Duration,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let (model, slips) = parse(&sources[0], &sources[1], budget)?;
        let reading_time = budget.elapsed() - before;
        let (model, slips, scales) = (model.into(), slips.into(), Arc::default());
        Ok(Self { model, slips, paths, sources, after: Vec::new(), reading_time, scales })
    }

    /// Sets the least gap between events that interfere, which is 0.001 unless it is set. It must be
    /// from 0.000001 to 1000, with at most six decimals.
    pub fn with_epsilon(mut self, epsilon: f64) -> Result<Self, Error> {
        let exact = epsilon.to_string().parse::<Number>().ok();
        let exact = exact
            .filter(|it| (1e-6..=1e3).contains(&epsilon) && (it * &1_000_000.into()).is_whole());
        let fault = || {
            format!("epsilon is from 0.000001 to 1000, with at most six decimals, not {epsilon}")
        };
        Arc::make_mut(&mut self.model).epsilon = exact.ok_or_else(fault)?;
        Ok(Self { scales: Arc::default(), ..self })
    }

    /// What was accepted but may be a slip, each with its place. What only grounding shows is in
    /// [`Answer::warnings`](crate::Answer::warnings).
    pub fn warnings(&self) -> &[String] {
        &self.slips.warnings
    }

    /// Validates the text of a plan file from any planner.
    pub fn check(&self, plan: &str, limits: &Limits) -> Result<Validation, Error> {
        self.check_source(Source::of_text("plan", plan)?, &limits.start())
    }

    /// Replays the text of a plan file as far as it is legal, and tells what each step changes.
    pub fn story(&self, plan: &str, limits: &Limits) -> Result<Story, Error> {
        Ok(self.tell_source(Source::of_text("plan", plan)?, &limits.start())?.1)
    }

    pub(crate) fn tell_source(
        &self,
        plan: Source,
        budget: &Budget,
    ) -> Result<(Validation, Story), Error> {
        Ok(tell(&self.model, &read_steps(plan, &self.model, budget)?, budget)?)
    }

    #[doc(hidden)]
    pub fn check_file(&self, plan: &Path, budget: &Budget) -> Result<Validation, Error> {
        self.check_source(Source::read(plan, budget)?, budget)
    }

    pub(crate) fn check_source(&self, plan: Source, budget: &Budget) -> Result<Validation, Error> {
        Ok(validate(&self.model, &read_steps(plan, &self.model, budget)?, budget)?)
    }
}
