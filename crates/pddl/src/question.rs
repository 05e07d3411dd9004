//! What can be asked about a PDDL problem, and the replies.

use std::path::PathBuf;

use pegplan_base::Error;
use pegplan_base::limits::{Budget, NO_TIMEOUT};
use pegplan_base::storage::is_standard_stream;
use pegplan_planning::{Domain, Heuristic, Number, QualityOf};
use pegplan_question::values::{self, Choice};
use pegplan_question::{Ask, Asker, Flag, Method, Puzzle, Question, Reply, excludes, json, needs};
use serde::{Deserialize, Deserializer};

use crate::keys::ProblemKeys;
use crate::source::Source;
use crate::{Answer, Engine, Options, Plan, Problem, Validation};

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
}

#[allow(clippy::large_enum_variant, reason = "there is one value for a question")]
pub enum SolveReply {
    Planned(Answer),
    Checked(Validation),
}

impl Solve {
    pub fn options(&self, asker: &Asker) -> Result<Options, Error> {
        self.wishes.options(&self.method, asker)
    }

    pub fn problem(&self, asker: &Asker, budget: &Budget) -> Result<Problem, Error> {
        self.epsilon
            .into_iter()
            .try_fold(self.statement.problem(asker, budget)?, Problem::with_epsilon)
    }

    fn check(&self, plan: &GivenPlan, asker: &Asker) -> Result<Validation, Error> {
        excludes(("--check", true), &self.method.flags())?;
        excludes(("--check", true), &self.wishes.flags())?;
        let budget = asker.budget(NO_TIMEOUT);
        let problem = self.problem(asker, &budget)?;
        match plan {
            GivenPlan::File(path) => problem.check_file(path, &budget),
            GivenPlan::Lines(_) => problem.check_source(plan.source(&budget)?, &budget),
        }
    }

    fn solve(&self, options: &Options, asker: &Asker, budget: &Budget) -> Result<Answer, Error> {
        let problem = self.problem(asker, budget)?;
        let read = |plan: &GivenPlan| problem.plan_in(plan.source(budget)?, budget);
        let first_plan = self.wishes.from.as_ref().map(read).transpose()?;
        let tell = |plan: &Plan| asker.tell_of_plan(plan, &plan.listed());
        let on_plan = asker.on_plan.and(Some(&tell as &dyn Fn(&_)));
        let quality = QualityOf { first_plan, on_plan, ..self.wishes.quality() };
        problem.solve_within(&quality, options, budget)
    }
}

impl Question for Solve {
    type Reply = SolveReply;

    fn answer(&self, asker: &Asker) -> Result<SolveReply, Error> {
        let plan = self.check.as_ref().or(self.wishes.from.as_ref());
        let mut sources = self.statement.problem.iter().chain([&self.statement.domain]);
        if matches!(plan, Some(GivenPlan::File(path)) if is_standard_stream(path))
            && sources.any(|path| is_standard_stream(path))
        {
            return Err("only the plan or the PDDL can be standard input".into());
        }
        if let Some(plan) = &self.check {
            return self.check(plan, asker).map(SolveReply::Checked);
        }
        let options = self.options(asker)?;
        let limits = asker.limits(Problem::usual_timeout(&options));
        let (budget, options) = (limits.start(), options.limits(limits));
        let answer = match self.solve(&options, asker, &budget) {
            Err(Error::Stopped(stop)) => Answer::unread(stop, options.engine, budget.elapsed()),
            answer => answer?,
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
