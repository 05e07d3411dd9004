//! The fields that help to understand a model or a plan, and what they add to a reply.

use pegplan_base::limits::{Budget, NO_TIMEOUT};
use pegplan_base::{Error, Outcome};
use pegplan_question::values::{self, Choice};
use pegplan_question::{Asker, Flag};
use serde::{Deserialize, Serialize};

use super::GivenPlan;
use crate::source::Source;
use crate::{Answer, Problem, Story, Validation, Why};

/// The one other way to print a plan.
#[derive(Clone, Copy)]
pub struct Popf;

impl Choice for Popf {
    const CHOICES: &[Self] = &[Self];
    const NAME: fn(Self) -> &'static str = |_| "popf";
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Insights {
    /// List every error and warning of a domain, alone or with a problem
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Understanding a model"))]
    lint: bool,
    /// If there is no plan, find the goals that conflict and the least change to the start that gives one
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Understanding a model"))]
    why: bool,
    /// Print the plan as POPF does, which is what ROSPlan reads
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Time", ignore_case = true, value_name = "NAME", value_parser = Popf::flag()))]
    #[serde(deserialize_with = "values::choice")]
    format: Option<Popf>,
    /// Go on from the state that these steps reach
    #[cfg_attr(
        feature = "cli",
        arg(long, help_heading = "Understanding a model", value_name = "PLANFILE")
    )]
    #[serde(deserialize_with = "GivenPlan::of_key")]
    pub(super) after: Option<GivenPlan>,
    /// Print what each step changes
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Understanding a model"))]
    show: bool,
}

/// The files whose texts the reply is to have.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Documents {
    pub certificate: bool,
    pub svg: bool,
    pub html: bool,
}

impl Documents {
    pub fn flags(self) -> [Flag; 3] {
        [("--certificate", self.certificate), ("--svg", self.svg), ("--html", self.html)]
    }
}

#[derive(Default, Serialize)]
pub struct Extras {
    #[serde(flatten)]
    pub why: Option<Why>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<Event>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub popf: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub svg: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub html: Option<String>,
    /// Why there is no certificate for a no. The answer stands all the same.
    #[serde(skip)]
    pub fault: Option<Error>,
}

#[derive(Serialize)]
pub struct Event {
    pub event: String,
    pub changes: Vec<String>,
}

impl Insights {
    pub fn flags(&self) -> [Flag; 5] {
        [
            ("--lint", self.lint),
            ("--why", self.why),
            ("--format", self.format.is_some()),
            ("--after", self.after.is_some()),
            ("--show", self.show),
        ]
    }

    fn tells(&self, documents: Documents) -> bool {
        self.show || documents.svg || documents.html
    }

    fn of_story(&self, story: &Story, documents: Documents) -> Extras {
        let events = story.changes().map(|(event, changes)| Event { event: event.into(), changes });
        let (svg, html) =
            (documents.svg.then(|| story.svg()), documents.html.then(|| story.html()));
        Extras { events: self.show.then(|| events.collect()), svg, html, ..Extras::default() }
    }

    pub(super) fn checked(
        &self,
        problem: &Problem,
        plan: Source,
        documents: Documents,
        budget: &Budget,
    ) -> Result<(Validation, Extras), Error> {
        if !self.tells(documents) {
            return Ok((problem.check_source(plan, budget)?, Extras::default()));
        }
        let (found, story) = problem.tell_source(plan, budget)?;
        Ok((found, self.of_story(&story, documents)))
    }

    pub(super) fn about(
        &self,
        problem: &Problem,
        answer: &Answer,
        documents: Documents,
        asker: &Asker,
        budget: &Budget,
    ) -> Result<Extras, Error> {
        let mut extras = Extras::default();
        if let Some(plan) = answer.outcome.plan() {
            if self.tells(documents) {
                // The search may have used all of the time.
                let story = problem.story(&plan.to_string(), &asker.limits(NO_TIMEOUT))?;
                extras = self.of_story(&story, documents);
            }
            extras.popf = self.format.map(|_| plan.as_popf(answer.seconds()));
        }
        if let Outcome::Impossible(_) = answer.outcome {
            match documents
                .certificate
                .then(|| problem.certificate_within(answer, budget))
                .transpose()
            {
                Ok(text) => extras.certificate = text,
                Err(fault) => extras.fault = Some(fault),
            }
            extras.why = self.why.then(|| problem.why_within(budget)).transpose()?;
        }
        Ok(extras)
    }
}
