//! The jumps: one solution, the best one, or all of them.

use pegplan_base::Error;
use pegplan_base::limits::{NO_TIMEOUT, PLAN_TIMEOUT};
use pegplan_planning::Domain;
#[cfg(feature = "cli")]
use pegplan_question::values::Choice;
use pegplan_question::{Asker, Defaults, Method, Question, Reply, json, needs, values};
use serde::Deserialize;

use super::{Minimize, StatedProblem, StatedRules};
use crate::json::AnswerRecord;
use crate::setup::Stated;
use crate::{Answer, Engine, Maximize, Options, Status, options, task};

/// The fields that say how to solve, which a batch takes as its defaults.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Method"))]
pub struct SolvingMethod {
    #[cfg_attr(feature = "cli", command(flatten))]
    method: Method<Engine>,
    /// Find the solution with the fewest moves, a move being a run of jumps by one peg; this has no default timeout
    #[cfg_attr(feature = "cli", arg(long, value_name = "WHAT", ignore_case = true, value_parser = Minimize::flag()))]
    #[serde(deserialize_with = "values::choice")]
    minimize: Option<Minimize>,
}

impl SolvingMethod {
    pub fn options(&self, asker: &Asker) -> Result<Options, Error> {
        let options =
            self.method.options(asker)?.fewest_moves(Minimize::is_moves(self.minimize, asker));
        options::check(&options).map(|()| options)
    }

    pub fn to_defaults(&self) -> Defaults {
        self.method.to_defaults(self.minimize == Some(Minimize::Moves))
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Solve {
    #[cfg_attr(feature = "cli", command(flatten))]
    pub position: StatedProblem,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub rules: StatedRules,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub solving: SolvingMethod,
    /// pegs: strand the most pegs with no jump left. sweep: end on the longest move
    #[cfg_attr(feature = "cli", arg(long, value_name = "WHAT", ignore_case = true, value_parser = Maximize::flag()))]
    #[serde(deserialize_with = "values::choice")]
    pub maximize: Option<Maximize>,
    /// Print every solution, one a line, as it is found
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Every solution"))]
    pub all: bool,
    /// With --all, stop after so many
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", value_parser = pegplan_base::units::positive, allow_negative_numbers = true, help_heading = "Every solution"))]
    #[serde(deserialize_with = "values::positive")]
    limit: Option<usize>,
    /// With --all, print one solution for each multiset of jumps, so that reorderings count once
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Every solution"))]
    distinct: bool,
}

#[allow(clippy::large_enum_variant, reason = "there is one value for a question")]
pub enum SolveReply {
    One(Answered),
    All(Listing),
}

pub struct Answered {
    pub answer: Answer,
    /// The default that was taken for the start, if one was.
    pub note: Option<String>,
}

/// The solutions, which are found as they are read.
pub struct Listing {
    pub stated: Stated,
    pub limit: Option<usize>,
    pub distinct: bool,
}

impl Solve {
    /// The options, once the fields are known to go together.
    pub fn options(&self, asker: &Asker) -> Result<Options, Error> {
        needs(("--limit", self.limit.is_some()), ("--all", self.all))?;
        needs(("--distinct", self.distinct), ("--all, or the question count", self.all))?;
        if self.maximize.is_some() && self.solving.minimize.is_some() {
            return Err(Maximize::ONE_MEASURE.into());
        }
        // A request's own measure overrides the one that is a batch's default.
        let options = match self.maximize {
            Some(_) => self.solving.method.options(asker)?,
            None => self.solving.options(asker)?,
        };
        let fault = match options.engine {
            _ if !self.all => return Ok(options),
            _ if options.least_cost || self.maximize.is_some() => {
                let choice = if options.least_cost { "minimize" } else { "maximize" };
                format!("--all lists every solution, and --{choice} finds only the best; give one")
            }
            Engine::Auto | Engine::Exact => return Ok(options),
            engine => {
                format!("all the solutions are listed by exact search, not by the {engine} engine")
            }
        };
        Err(fault.into())
    }
}

impl Question for Solve {
    type Reply = SolveReply;

    fn answer(&self, asker: &Asker) -> Result<SolveReply, Error> {
        let options = self.options(asker)?;
        let setup = self.position.setup(&self.rules.holes(), asker.warn)?;
        let has_own_goal = setup.goal.is_some();
        let Stated { mut problem, note } = self.rules.resolve(setup)?;
        let answer = if self.all {
            problem.check_plain("--all")?;
            let (stated, limit, distinct) = (Stated { problem, note }, self.limit, self.distinct);
            return Ok(SolveReply::All(Listing { stated, limit, distinct }));
        } else if let Some(what) = self.maximize {
            // To strand pegs, a named puzzle's own goal is set aside.
            problem.goal = problem.goal.filter(|_| what != Maximize::Pegs || has_own_goal);
            problem.maximize(what, &options.limits(asker.limits(PLAN_TIMEOUT)))?
        } else {
            let limits = asker.limits(task::Question::usual_timeout(&options));
            problem.solve(&options.limits(limits))?
        };
        Ok(SolveReply::One(Answered { answer, note }))
    }
}

impl Listing {
    /// The solved answers, and after them any that says why there is none, or why there may be more.
    pub fn answers(&self, asker: &Asker) -> impl Iterator<Item = Result<Answered, Error>> {
        let answers = self.stated.problem.answers(self.distinct, asker.budget(NO_TIMEOUT));
        let noted = |answer| Answered { answer, note: self.stated.note.clone() };
        answers.take(self.limit.unwrap_or(usize::MAX)).map(move |answer| answer.map(noted))
    }
}

impl Reply for Answered {
    fn to_json(&self, _: &Asker) -> Result<String, Error> {
        Ok(json(&AnswerRecord::new(&self.answer, self.note.clone())))
    }
}

impl Reply for SolveReply {
    /// A list is one answer, with all the solved ones under `answers`. It is the first of those, or
    /// else the one that is not solved.
    fn to_json(&self, asker: &Asker) -> Result<String, Error> {
        let listing = match self {
            Self::One(answered) => return answered.to_json(asker),
            Self::All(listing) => listing,
        };
        let (mut verdict, mut listed) = (None, String::new());
        for answered in listing.answers(asker) {
            let answered = answered?;
            if answered.answer.status() != Status::Solved {
                verdict = Some(answered);
                break;
            }
            listed.extend(verdict.as_ref().map(|_| ','));
            listed += &answered.answer.to_json();
            asker.can_hold(listed.len())?;
            verdict.get_or_insert(answered);
        }
        let mut head = verdict.expect("there is a first answer").to_json(asker)?;
        head.pop();
        listed.insert_str(0, &(head + r#","answers":["#));
        Ok(listed + "]}")
    }
}
