//! What the planner finds for a PDDL problem, as a plan file and as JSON.

use std::fmt;
use std::time::Duration;

use pegplan_base::text::seconds;
use pegplan_base::{Outcome, Status, Stop};
use pegplan_planning::{Engine, EngineChoice, FormulaSize, Number, Reason};
use serde::Serialize;

use super::model::Model;
use super::problem::Paths;

/// The value of the key `domain`.
pub(super) const DOMAIN: &str = "pddl";
/// The version of the JSON answer.
pub(super) const FORMAT: u64 = 1;

/// A start, and a duration if there is one.
type Span = (Number, Option<Number>);

/// Steps that have been replayed on the problem as it was written. It prints as a plan file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub(super) steps: Vec<String>,
    pub(super) cost: Number,
    /// What makes one plan better than another: the less, the better.
    pub(super) loss: Number,
    /// When each step is, and the makespan.
    pub(super) schedule: Option<(Vec<Span>, Number)>,
    pub(super) has_metric: bool,
    pub(super) maximizes: bool,
    pub(super) is_optimal: bool,
}

impl Plan {
    /// Each as `(name argument ...)`, in small letters.
    pub fn steps(&self) -> &[String] {
        &self.steps
    }

    /// The value of the metric, or the length if the problem has none.
    pub fn cost(&self) -> f64 {
        self.cost.to_f64()
    }

    /// Whether it is proved that no plan costs less, or has a higher metric if that is to be maximised.
    pub fn is_optimal(&self) -> bool {
        self.is_optimal
    }

    pub(super) fn new(model: &Model, steps: Vec<String>, cost: Number) -> Self {
        let (has_metric, maximizes) = (model.metric.is_some(), model.maximizes());
        Self {
            steps,
            loss: model.loss(&cost),
            cost,
            schedule: None,
            has_metric,
            maximizes,
            is_optimal: false,
        }
    }

    pub(super) fn listed(&self) -> Listed<'_, Number> {
        let schedule = self.schedule.as_ref().map(|(times, makespan)| ScheduleRecord {
            times: times.iter().map(|it| it.0.to_f64()).collect(),
            durations: times.iter().map(|it| it.1.as_ref().map_or(0.0, Number::to_f64)).collect(),
            makespan: makespan.to_f64(),
        });
        Listed {
            plan: self.steps.iter().map(String::as_str).collect(),
            cost: self.cost.clone(),
            schedule,
        }
    }

    /// Each step as a line of a plan file.
    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        self.steps.iter().enumerate().map(|(place, step)| {
            match self.schedule.as_ref().map(|it| &it.0[place]) {
                None => step.clone(),
                Some((time, None)) => format!("{}: {step}", thousandths(time)),
                Some((time, Some(length))) => {
                    format!("{}: {step} [{}]", thousandths(time), thousandths(length))
                }
            }
        })
    }

    /// The line by which VS Code's PDDL extension learns the cost.
    #[doc(hidden)]
    pub fn metric_line(&self) -> String {
        format!("; Metric: {}", self.cost.to_decimal())
    }

    /// As POPF prints a plan that took `seconds` to find, which is what ROSPlan reads.
    pub(super) fn as_popf(&self, seconds: f64) -> String {
        let steps = self.steps.iter().enumerate().map(|(place, step)| {
            let (time, duration) =
                self.schedule.as_ref().map_or(((place + 1).into(), None), |it| it.0[place].clone());
            format!(
                "{}: {step}  [{}]\n",
                thousandths(&time),
                duration.as_ref().map_or("0.001".into(), thousandths)
            )
        });
        let cost = self.cost.to_decimal();
        format!(
            ";;;; Solution Found\n; Cost: {cost}\n; Time {seconds:.2}\n{}",
            steps.collect::<String>()
        )
    }
}

/// With three decimals, or more if it has them.
fn thousandths(time: &Number) -> String {
    let text = time.to_decimal();
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    format!("{whole}.{fraction:0<3}")
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines().try_for_each(|line| writeln!(f, "{line}"))?;
        self.schedule
            .iter()
            .try_for_each(|it| writeln!(f, "; Makespan: {}", thousandths(&it.1)))?;
        let kind = if self.has_metric { "general" } else { "unit" };
        writeln!(f, "; cost = {} ({kind} cost)", self.cost.to_decimal())
    }
}

/// What [`Problem::solve`](crate::Problem::solve) found.
#[derive(Clone, Debug)]
pub struct Answer {
    pub(super) outcome: Outcome<Plan, Reason>,
    pub(super) engine: Engine,
    pub(super) lower_bound: Option<Number>,
    pub(super) max_cost: Option<Number>,
    /// That of a temporal problem.
    pub(super) epsilon: Option<Number>,
    pub(super) plans: Vec<Plan>,
    /// The search's costs for these plans are their true ones, so its proofs about them hold.
    pub(super) is_ranked: bool,
    pub(super) has_every_plan: bool,
    pub(super) is_unconfirmed: bool,
    /// What the grounder has to say of an unreachable goal, or of where a limit stopped it; or
    /// why a method is incomplete.
    pub(super) detail: Option<String>,
    pub(super) warnings: Vec<String>,
    /// The facts and the actions of the ground task, if it came to one.
    pub(super) size: Option<(usize, usize)>,
    pub(super) formula: Option<FormulaSize>,
    pub(super) paths: Paths,
    pub(super) after: Vec<String>,
    /// Both include reading.
    pub(super) grounding_time: Duration,
    pub(super) elapsed: Duration,
}

/// The keys that an answer shares with one about any other task, where a cost is a `C`.
#[derive(Serialize)]
pub struct PlanRecord<'a, C> {
    pub status: Status,
    pub plan: Option<Vec<&'a str>>,
    pub length: Option<usize>,
    pub cost: Option<C>,
    pub optimal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<C>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_cost: Option<C>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub plans: Vec<Listed<'a, C>>,
    pub reason: Option<&'a Reason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unconfirmed: bool,
    pub engine: &'static str,
    #[serde(flatten)]
    pub formula: Option<FormulaSize>,
}

/// One of several plans, or a better one that was found on the way.
#[derive(Serialize)]
pub struct Listed<'a, C> {
    pub plan: Vec<&'a str>,
    pub cost: C,
    #[serde(flatten)]
    pub schedule: Option<ScheduleRecord>,
}

/// The keys that a temporal plan has too.
#[derive(Serialize)]
pub struct ScheduleRecord {
    times: Vec<f64>,
    durations: Vec<f64>,
    makespan: f64,
}

#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    found: PlanRecord<'a, Number>,
    #[serde(flatten)]
    schedule: Option<ScheduleRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    epsilon: Option<&'a Number>,
    facts: Option<usize>,
    actions: Option<usize>,
    ground_seconds: f64,
    seconds: f64,
    domain: &'static str,
    #[serde(flatten)]
    paths: &'a Paths,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    after: &'a [String],
    format: u64,
}

impl Answer {
    /// With nothing known but the outcome.
    pub(super) fn new(outcome: Outcome<Plan, Reason>, engine: Engine, elapsed: Duration) -> Self {
        Self {
            outcome,
            engine,
            lower_bound: None,
            max_cost: None,
            epsilon: None,
            plans: Vec::new(),
            is_ranked: true,
            has_every_plan: false,
            is_unconfirmed: false,
            detail: None,
            warnings: Vec::new(),
            size: None,
            formula: None,
            paths: Paths::default(),
            after: Vec::new(),
            grounding_time: elapsed,
            elapsed,
        }
    }

    /// For files that could not be read within the limits.
    pub(super) fn unread(stop: Stop, engine: Engine, elapsed: Duration) -> Self {
        Self { detail: Some("reading".into()), ..Self::new(stop.into(), engine, elapsed) }
    }

    /// The plan, the proof that there is none, or the limit that was reached.
    pub fn outcome(&self) -> &Outcome<Plan, Reason> {
        &self.outcome
    }

    /// No plan costs less than this. It is given where a cheaper or the cheapest plan was asked for.
    pub fn lower_bound(&self) -> Option<f64> {
        self.lower_bound.as_ref().map(Number::to_f64)
    }

    /// The plans, cheapest first, if several were asked for.
    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }

    /// What is proved about the plans of a solved answer, in words for people.
    #[doc(hidden)]
    pub fn assurances(&self) -> Vec<String> {
        let Outcome::Solved(plan) = &self.outcome else { return Vec::new() };
        let bound = self.lower_bound.as_ref().filter(|bound| bound.sign().is_ne());
        let least = match (plan.is_optimal, self.plans.len()) {
            (true, _) if plan.maximizes => Some("No plan has a higher metric.".into()),
            (true, 0 | 1) => Some("No plan costs less.".into()),
            (true, _) => Some("No plan costs less than the first.".into()),
            _ => bound.map(|bound| format!("No plan costs less than {bound}.")),
        };
        let within =
            self.max_cost.as_ref().map(|most| format!(" for at most {most}")).unwrap_or_default();
        let all =
            format!("Any other plan{within} only reorders one of these, or adds needless steps.");
        least.into_iter().chain(self.has_every_plan.then_some(all)).collect()
    }

    /// Whether "impossible" rests on an outside SAT solver's word alone.
    pub fn is_unconfirmed(&self) -> bool {
        self.is_unconfirmed
    }

    /// The slips that only grounding shows: costs that have no value. The others are in
    /// [`Problem::warnings`](crate::Problem::warnings).
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Why there is no plan or why the planner gave up, in words for people.
    pub fn message(&self) -> Option<String> {
        self.message_with(|stop| stop.to_string())
    }

    /// The same, with `advice` as the words for a limit.
    #[doc(hidden)]
    pub fn message_with(&self, advice: fn(Stop) -> String) -> Option<String> {
        Some(match (&self.outcome, &self.detail) {
            (Outcome::Solved(_), _) => return None,
            (Outcome::Impossible(_), Some(detail)) => format!("No plan. {detail}"),
            (Outcome::Impossible(Reason::MaxCost { .. }), _) => {
                format!("No plan costs {} or less.", self.max_cost.clone().unwrap_or_default())
            }
            (Outcome::Impossible(reason), None) => format!("No plan. {reason}"),
            (Outcome::Unknown { stop: Stop::Incomplete, .. }, Some(why)) => {
                format!("Gave up: {why}.")
            }
            (Outcome::Unknown { stop, .. }, detail) => {
                let during = detail.as_ref().map(|it| format!(" while {it}")).unwrap_or_default();
                let bound = self.lower_bound.as_ref().filter(|bound| bound.sign().is_ne());
                let bound = bound.map(|it| format!(" No plan costs less than {it}."));
                format!("Gave up{during}: {}.{}", advice(*stop), bound.unwrap_or_default())
            }
        })
    }

    pub(super) fn seconds(&self) -> f64 {
        seconds(self.elapsed)
    }

    /// What `--json` prints.
    #[doc(hidden)]
    pub fn record(&self) -> impl Serialize {
        let plan = self.outcome.plan();
        let found = PlanRecord {
            status: self.outcome.status(),
            plan: plan.map(|plan| plan.listed().plan),
            length: plan.map(|plan| plan.steps.len()),
            cost: plan.map(|plan| plan.cost.clone()),
            optimal: matches!(&self.outcome, Outcome::Solved(plan) if plan.is_optimal),
            lower_bound: self.lower_bound.clone(),
            max_cost: self.max_cost.clone(),
            plans: self.plans.iter().map(Plan::listed).collect(),
            reason: self.outcome.reason(),
            stopped: self.outcome.stop(),
            message: self.message(),
            unconfirmed: self.is_unconfirmed,
            engine: self.engine.name(),
            formula: self.formula,
        };
        Record {
            found,
            schedule: plan.and_then(|plan| plan.listed().schedule),
            epsilon: self.epsilon.as_ref(),
            facts: self.size.map(|size| size.0),
            actions: self.size.map(|size| size.1),
            ground_seconds: seconds(self.grounding_time),
            seconds: seconds(self.elapsed),
            domain: DOMAIN,
            paths: &self.paths,
            after: &self.after,
            format: FORMAT,
        }
    }
}
