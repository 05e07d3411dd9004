//! What can be asked about a PDDL problem, and the replies.

use std::path::PathBuf;

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::limits::{Budget, NO_TIMEOUT};
use pegplan_base::storage::is_standard_stream;
use pegplan_planning::Domain;
use pegplan_question::values::{self, Choice};
use pegplan_question::{Ask, Asker, Method, Puzzle, Question, Reply, excludes, json};
use serde::{Deserialize, Deserializer};

use crate::keys::ProblemKeys;
use crate::source::Source;
use crate::{Answer, Engine, Options, Problem, Validation};

/// The two files, as a command line names them, or the keys of a request.
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Statement {
    /// The domain. Given alone, it is the problem, and the domain is found beside it
    domain: PathBuf,
    /// The problem
    problem: Option<PathBuf>,
    #[cfg_attr(feature = "cli", arg(skip))]
    keys: Option<ProblemKeys>,
}

impl<'de> Deserialize<'de> for Statement {
    fn deserialize<D: Deserializer<'de>>(fields: D) -> Result<Self, D::Error> {
        let keys = ProblemKeys::deserialize(fields)?;
        for (key, path) in keys.files() {
            let refuse = |fault| serde::de::Error::custom(format_args!("{key}: {fault}"));
            values::check_file(path).map_err(refuse)?;
        }
        Ok(Self { domain: PathBuf::new(), problem: None, keys: Some(keys) })
    }
}

impl Statement {
    pub fn problem(&self, asker: &Asker, budget: &Budget) -> Result<Problem, Error> {
        let problem = match (&self.keys, &self.problem) {
            (Some(keys), _) => keys.clone().resolve(budget),
            (None, Some(problem)) => Problem::load(Some(&self.domain), problem, budget),
            (None, None) => Problem::load(None, &self.domain, budget),
        }?;
        problem.warnings().iter().for_each(|doubt| (asker.warn)(format!("warning: {doubt}")));
        Ok(problem)
    }
}

/// A plan that is to be checked: a file, or in a request also a list of its lines.
#[cfg_attr(feature = "cli", derive(clap::Args))]
struct StatedPlan {
    /// Validate this plan, from any planner, instead of solving
    #[cfg_attr(feature = "cli", arg(id = "check", long, value_name = "PLANFILE"))]
    file: Option<PathBuf>,
    #[cfg_attr(feature = "cli", arg(skip))]
    lines: Option<Vec<String>>,
}

impl<'de> Deserialize<'de> for StatedPlan {
    fn deserialize<D: Deserializer<'de>>(key: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "give the path of a plan file, or a list of its lines")]
        enum Stated {
            File(PathBuf),
            Lines(Vec<String>),
        }
        let stated = values::checked(key, |stated| match stated {
            Stated::File(path) => values::check_file(&path).map(|()| (Some(path), None)),
            Stated::Lines(lines) => Ok((None, Some(lines))),
        });
        stated.map(Option::unwrap_or_default).map(|(file, lines)| Self { file, lines })
    }
}

/// The one thing that can be minimized.
#[derive(Clone, Copy)]
pub struct Cost;

impl Choice for Cost {
    const CHOICES: &[Self] = &[Self];
    const NAME: fn(Self) -> &'static str = |_| "cost";
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Solve {
    #[cfg_attr(feature = "cli", command(flatten))]
    pub statement: Statement,
    #[cfg_attr(feature = "cli", command(flatten))]
    check: StatedPlan,
    #[cfg_attr(feature = "cli", command(flatten))]
    method: Method<Engine>,
    /// Find the cheapest plan, and prove it so
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Method", ignore_case = true, value_name = "WHAT", value_parser = Cost::flag()))]
    #[serde(deserialize_with = "values::choice")]
    minimize: Option<Cost>,
}

#[allow(clippy::large_enum_variant, reason = "there is one value for a question")]
pub enum SolveReply {
    Planned(Answer),
    Checked(Validation),
}

impl Solve {
    pub fn options(&self, asker: &Asker) -> Result<Options, Error> {
        let options = self.method.options(asker)?;
        Ok(Options {
            least_cost: self.minimize.is_some() || options.engine == Engine::Exact,
            ..options
        })
    }

    fn check(&self, asker: &Asker) -> Result<Validation, Error> {
        excludes(("--check", true), &self.method.flags())?;
        excludes(("--check", true), &[("--minimize", self.minimize.is_some())])?;
        let mut sources = self.statement.problem.iter().chain([&self.statement.domain]);
        if self.check.file.as_deref().is_some_and(is_standard_stream)
            && sources.any(|path| is_standard_stream(path))
        {
            return Err("only the plan or the PDDL can be standard input".into());
        }
        let budget = asker.budget(NO_TIMEOUT);
        let problem = self.statement.problem(asker, &budget)?;
        if let Some(path) = &self.check.file {
            return problem.check_file(path, &budget);
        }
        let text = self.check.lines.iter().flatten().join("\n");
        problem.check_source(Source::of_text("plan", &text)?, &budget)
    }
}

impl Question for Solve {
    type Reply = SolveReply;

    fn answer(&self, asker: &Asker) -> Result<SolveReply, Error> {
        if self.check.file.is_some() || self.check.lines.is_some() {
            return self.check(asker).map(SolveReply::Checked);
        }
        let options = self.options(asker)?;
        let limits = asker.limits(Problem::usual_timeout(&options));
        let budget = limits.start();
        let answer = match self.statement.problem(asker, &budget) {
            Err(Error::Stopped(stop)) => Answer::unread(stop, options.engine, budget.elapsed()),
            read => read?.solve_within(&options.limits(limits), &budget)?,
        };
        Problem::warnings_of(&answer).into_iter().for_each(asker.warn);
        Ok(SolveReply::Planned(answer))
    }
}

impl Reply for SolveReply {
    fn to_json(&self, _: &Asker) -> Result<String, Error> {
        Ok(match self {
            Self::Planned(answer) => json(&answer.record()),
            Self::Checked(validation) => json(validation),
        })
    }
}

impl Puzzle for Problem {
    const ASKS: &[Ask] = &[Ask::of::<Solve>("solve")];
    type Statement = Statement;

    fn stated(statement: &Statement, asker: &Asker) -> Result<Self, Error> {
        statement.problem(asker, &asker.budget(NO_TIMEOUT))
    }

    fn answer_to_json(self, answer: Answer, asker: &Asker) -> Result<String, Error> {
        SolveReply::Planned(answer).to_json(asker)
    }
}
