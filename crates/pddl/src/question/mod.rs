//! What can be asked about a PDDL problem, and the replies.

mod insights;

use std::path::PathBuf;

use pegplan_base::Error;
use pegplan_base::limits::{Budget, NO_TIMEOUT};
use pegplan_base::storage::is_standard_stream;
use pegplan_planning::{Domain, Heuristic, Number, QualityOf};
use pegplan_question::values::{self, Choice};
use pegplan_question::{Ask, Asker, Flag, Method, Puzzle, Question, Reply, excludes, json, needs};
use serde::{Deserialize, Deserializer, Serialize};

use self::insights::Insights;
pub use self::insights::{Documents, Extras};
use crate::certificate::require_classical;
use crate::keys::ProblemKeys;
use crate::source::Source;
use crate::{Answer, Engine, Lint, Options, Plan, Problem, Validation};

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

    /// A file that is given alone may be a domain.
    fn lint(&self, budget: &Budget) -> Result<Lint, Error> {
        let keys = self.keys.clone().map_or_else(
            || ProblemKeys::of_files(&self.domain, self.problem.as_deref(), budget),
            Ok,
        )?;
        let (domain, problem) = keys.sources(budget)?;
        crate::lint::lint(&domain, problem.as_ref(), budget)
    }
}

/// A plan that the user has: a file, or in a request also a list of its lines.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "give the path of a plan file, or a list of its lines")]
pub enum GivenPlan {
    File(PathBuf),
    Lines(Vec<String>),
}

impl GivenPlan {
    fn of_key<'de, D: Deserializer<'de>>(key: D) -> values::Read<'de, Self, D> {
        values::checked(key, |given| match &given {
            Self::File(path) => values::check_file(path).map(|()| given),
            Self::Lines(_) => Ok(given),
        })
    }

    fn source(&self, budget: &Budget) -> Result<Source, Error> {
        match self {
            Self::File(path) => Source::read(path, budget),
            Self::Lines(lines) => Source::of_text("plan", &lines.join("\n")),
        }
    }
}

impl From<std::ffi::OsString> for GivenPlan {
    fn from(path: std::ffi::OsString) -> Self {
        Self::File(path.into())
    }
}

/// The one thing that can be minimized.
#[derive(Clone, Copy)]
pub struct Cost;

impl Choice for Cost {
    const CHOICES: &[Self] = &[Self];
    const NAME: fn(Self) -> &'static str = |_| "cost";
}

/// The fields that ask for a better plan, or for more than one.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Wishes {
    /// Find the best plan by the problem's metric, and prove it so
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Better plans", ignore_case = true, value_name = "WHAT", value_parser = Cost::flag()))]
    #[serde(deserialize_with = "values::choice")]
    minimize: Option<Cost>,
    /// Prove it by A* with this heuristic alone; implies --minimize cost
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Better plans", ignore_case = true, value_name = "NAME", value_parser = Heuristic::flag()))]
    #[serde(deserialize_with = "values::choice")]
    heuristic: Option<Heuristic>,
    /// Go on to cheaper plans, until the timeout or a proof
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Better plans"))]
    improve: bool,
    /// With --improve or --minimize cost, start from this plan
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Better plans", value_name = "PLANFILE"))]
    #[serde(deserialize_with = "GivenPlan::of_key")]
    pub from: Option<GivenPlan>,
    /// Take only a plan that costs at most this, or prove that there is none
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Better plans", value_name = "COST", value_parser = str::parse::<Number>, allow_negative_numbers = true))]
    #[serde(deserialize_with = "cost_of_key")]
    max_cost: Option<Number>,
    /// List up to so many plans, none a reordering of another; they go to PLANFILE.1, PLANFILE.2...
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Better plans", value_name = "K", value_parser = pegplan_base::units::positive, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::positive")]
    plans: Option<usize>,
}

fn cost_of_key<'de, D: Deserializer<'de>>(key: D) -> values::Read<'de, Number, D> {
    values::parsed(key, str::parse::<Number>)
}

impl Wishes {
    /// Its flags. All but the first rule out an export.
    pub fn flags(&self) -> [Flag; 6] {
        [
            ("--minimize", self.minimize.is_some()),
            ("--improve", self.improve),
            ("--from", self.from.is_some()),
            ("--max-cost", self.max_cost.is_some()),
            ("--plans", self.plans.is_some()),
            ("--heuristic", self.heuristic.is_some()),
        ]
    }

    pub fn options(&self, method: &Method<Engine>, asker: &Asker) -> Result<Options, Error> {
        let options = method.options(asker)?;
        let options = self.heuristic.into_iter().fold(options, Options::heuristic);
        let [minimize, .., heuristic] = self.flags();
        let least_cost = minimize.1 || options.proves_least_cost();
        excludes(
            ("--improve", self.improve),
            &[minimize, heuristic, ("--engine exact", least_cost)],
        )?;
        excludes(
            ("--from", self.from.is_some()),
            &[("solving by SAT", options.engine == Engine::Sat)],
        )?;
        let goes_on = ("--improve or --minimize cost", self.improve || least_cost);
        needs(("--from", self.from.is_some()), goes_on)?;
        self.quality::<(), ()>().check_count().map_err(|fault| format!("--plans: {fault}"))?;
        Ok(options.least_cost(least_cost))
    }

    /// What it asks for, but for the plan to start from.
    fn quality<'a, S, P>(&self) -> QualityOf<'a, Number, S, P> {
        let (improves, max_cost, plans) = (self.improve, self.max_cost.clone(), self.plans);
        QualityOf { improves, max_cost, plans, ..QualityOf::default() }
    }

    /// The same for a task whose costs are whole numbers.
    pub fn quality_of_task<'a>(&self) -> Result<pegplan_planning::Quality<'a>, Error> {
        if self.max_cost.as_ref().is_some_and(|most| most.sign().is_lt()) {
            return Err("max_cost: the costs of a task are not negative".into());
        }
        let max_cost = self.max_cost.as_ref().map(Number::saturating_u64);
        Ok(self.quality::<(), ()>().in_other_terms(max_cost, None, None))
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Solve {
    #[cfg_attr(feature = "cli", command(flatten))]
    pub statement: Statement,
    /// Validate this plan, from any planner, instead of solving
    #[cfg_attr(feature = "cli", arg(long, value_name = "PLANFILE"))]
    #[serde(deserialize_with = "GivenPlan::of_key")]
    check: Option<GivenPlan>,
    /// The least gap between events that interfere [default: 0.001]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "GAP", help_heading = "Time", allow_negative_numbers = true)
    )]
    epsilon: Option<f64>,
    #[cfg_attr(feature = "cli", command(flatten))]
    method: Method<Engine>,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub wishes: Wishes,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub insights: Insights,
    /// The command has flags of its own for these, which name files.
    #[cfg_attr(feature = "cli", arg(skip))]
    documents: Documents,
}

pub struct SolveReply {
    pub found: Found,
    pub extras: Extras,
}

#[allow(clippy::large_enum_variant, reason = "there is one value for a question")]
pub enum Found {
    Planned(Answer),
    Checked(Validation),
    Linted(Lint),
}

impl Solve {
    pub fn options(&self, asker: &Asker) -> Result<Options, Error> {
        self.wishes.options(&self.method, asker)
    }

    fn problem(&self, asker: &Asker, budget: &Budget) -> Result<Problem, Error> {
        let problem = self.statement.problem(asker, budget)?;
        let problem = self.epsilon.into_iter().try_fold(problem, Problem::with_epsilon)?;
        self.insights
            .after
            .iter()
            .try_fold(problem, |it, steps| it.after_source(steps.source(budget)?, budget))
    }

    fn check(
        &self,
        plan: &GivenPlan,
        documents: Documents,
        asker: &Asker,
    ) -> Result<SolveReply, Error> {
        let budget = asker.budget(NO_TIMEOUT);
        let (problem, plan) = (self.problem(asker, &budget)?, plan.source(&budget)?);
        let (found, extras) = self.insights.checked(&problem, plan, documents, &budget)?;
        Ok(SolveReply { found: Found::Checked(found), extras })
    }

    fn solve(
        &self,
        options: &Options,
        documents: Documents,
        asker: &Asker,
        budget: &Budget,
    ) -> Result<SolveReply, Error> {
        let problem = self.problem(asker, budget)?;
        documents
            .certificate
            .then(|| require_classical(&problem.model.compiled(false)))
            .transpose()?;
        let read = |plan: &GivenPlan| problem.plan_in(plan.source(budget)?, budget);
        let first_plan = self.wishes.from.as_ref().map(read).transpose()?;
        let tell = |plan: &Plan| asker.tell_of_plan(plan, &plan.listed());
        let on_plan = asker.on_plan.and(Some(&tell as &dyn Fn(&_)));
        let quality = QualityOf { first_plan, on_plan, ..self.wishes.quality() };
        let answer = problem.solve_within(&quality, options, budget)?;
        Problem::warnings_of(&answer).into_iter().for_each(asker.warn);
        let extras = self.insights.about(&problem, &answer, documents, asker, budget)?;
        Ok(SolveReply { found: Found::Planned(answer), extras })
    }

    pub fn answer_with(&self, documents: Documents, asker: &Asker) -> Result<SolveReply, Error> {
        let plans = [&self.check, &self.wishes.from, &self.insights.after].into_iter().flatten();
        let plans =
            plans.filter(|it| matches!(it, GivenPlan::File(path) if is_standard_stream(path)));
        let mut sources = self.statement.problem.iter().chain([&self.statement.domain]);
        if plans.count() + usize::from(sources.any(|path| is_standard_stream(path))) > 1 {
            return Err("only the plan or the PDDL can be standard input".into());
        }
        let [lint, why, format, after, show] = self.insights.flags();
        let ([certificate, svg, html], check) =
            (documents.flags(), ("--check", self.check.is_some()));
        let solving =
            [&self.method.flags()[..], &self.wishes.flags(), &[why, format, certificate]].concat();
        excludes(check, &solving)?;
        excludes(lint, &[&solving[..], &[check, after, show, svg, html]].concat())?;
        excludes(format, &[("--plans", self.wishes.plans.is_some()), show])?;
        excludes(why, &[("--max-cost", self.wishes.max_cost.is_some())])?;
        if lint.1 {
            return Ok(Found::Linted(self.statement.lint(&asker.budget(NO_TIMEOUT))?).into());
        } else if let Some(plan) = &self.check {
            return self.check(plan, documents, asker);
        }
        let options = self.options(asker)?;
        let limits = asker.limits(Problem::usual_timeout(&options));
        let (budget, options) = (limits.start(), options.limits(limits));
        match self.solve(&options, documents, asker, &budget) {
            Err(Error::Stopped(stop)) => {
                Ok(Found::Planned(Answer::unread(stop, options.engine, budget.elapsed())).into())
            }
            reply => reply,
        }
    }
}

impl Question for Solve {
    type Reply = SolveReply;

    fn answer(&self, asker: &Asker) -> Result<SolveReply, Error> {
        let mut reply = self.answer_with(self.documents, asker)?;
        reply.extras.fault.take().map_or(Ok(reply), Err)
    }
}

impl From<Found> for SolveReply {
    fn from(found: Found) -> Self {
        Self { found, extras: Extras::default() }
    }
}

impl Reply for SolveReply {
    fn to_json(&self, _: &Asker) -> Result<String, Error> {
        let extras = &self.extras;
        Ok(match &self.found {
            Found::Planned(answer) => json(&Record { found: answer.record(), extras }),
            Found::Checked(found) => json(&Record { found, extras }),
            Found::Linted(found) => json(found),
        })
    }
}

#[derive(Serialize)]
struct Record<'a, T> {
    #[serde(flatten)]
    found: T,
    #[serde(flatten)]
    extras: &'a Extras,
}

impl Puzzle for Problem {
    const ASKS: &[Ask] = &[Ask::of::<Solve>("solve")];
    type Statement = Statement;

    fn stated(statement: &Statement, asker: &Asker) -> Result<Self, Error> {
        statement.problem(asker, &asker.budget(NO_TIMEOUT))
    }

    fn answer_to_json(self, answer: Answer, asker: &Asker) -> Result<String, Error> {
        SolveReply::from(Found::Planned(answer)).to_json(asker)
    }
}
