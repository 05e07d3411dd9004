//! Rechecks a saved answer against the files that it names: a plan by the validator, a
//! certificate or weights by their checker, and an optimum or any other denial by searching again.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;
use pegplan_base::limits::Budget;
use pegplan_base::text::{nth, shown};
use pegplan_base::verify::{Rejection, SavedAnswer, Verifiable, keys, require};
use pegplan_base::{Limits, Outcome, Status};
use pegplan_planning::{Engine, Number, Options, Reason};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::answer::FORMAT;
use super::certificate::{Certificate, require_classical};
use super::problem::Problem;
use super::quality::Checked;
use super::source::Source;
use super::validate::{Step, validate};

#[derive(Deserialize)]
struct Saved {
    status: Status,
    domain_file: Option<PathBuf>,
    problem_file: Option<PathBuf>,
    plan: Option<Vec<String>>,
    length: Option<usize>,
    /// As text, since a float cannot tell all costs apart.
    cost: Option<Box<RawValue>>,
    #[serde(default)]
    optimal: bool,
    lower_bound: Option<Box<RawValue>>,
    max_cost: Option<Box<RawValue>>,
    #[serde(default)]
    plans: Vec<SavedPlan>,
    times: Option<Vec<f64>>,
    durations: Option<Vec<f64>>,
    makespan: Option<f64>,
    epsilon: Option<f64>,
    #[serde(default)]
    after: Vec<String>,
    reason: Option<SavedReason>,
    certificate: Option<SavedCertificate>,
}

/// A reply may hold the text of a certificate, which is a file of its own.
#[derive(Deserialize)]
#[serde(untagged, expecting = "its certificate is damaged")]
enum SavedCertificate {
    Own(Certificate),
    Text(#[allow(dead_code, reason = "it is passed over")] String),
}

#[derive(Deserialize)]
struct SavedReason {
    weights: Option<Vec<(String, i64)>>,
}

#[derive(Deserialize)]
struct SavedPlan {
    plan: Vec<String>,
    cost: Box<RawValue>,
    times: Option<Vec<f64>>,
    durations: Option<Vec<f64>>,
}

impl Verifiable for Problem {
    const MARKS: &[&str] = &["problem_file", "ground_seconds"];
    const FORMAT: u64 = FORMAT;

    fn saved(text: &str) -> Result<Box<dyn SavedAnswer>, String> {
        let saved: Saved = keys(text)?;
        let files = [&saved.domain_file, &saved.problem_file];
        let lost = files.into_iter().flatten().find(|path| !path.is_file());
        match lost {
            Some(lost) => Err(format!(
                "it is about {}, which is not a file; verify it in the folder where it was made",
                shown(lost)
            )),
            None => Ok(Box::new(saved)),
        }
    }
}

impl SavedAnswer for Saved {
    fn confirm(&self, limits: &Limits) -> Result<String, Rejection> {
        let budget = limits.start();
        let mut confirmed = Vec::new();
        require(self.plan.is_some() || self.cost.is_none() && self.length.is_none(), || {
            "it has a cost or a length, but no plan".into()
        })?;
        require(self.plans.first().is_none_or(|it| Some(&it.plan) == self.plan.as_ref()), || {
            "its plan is not the first of its plans".into()
        })?;
        let max_cost = self.max_cost.as_ref().map(|it| it.get().parse::<Number>()).transpose();
        let max_cost = max_cost.map_err(|fault| format!("max_cost: {fault}"))?;
        match (self.status, &self.plan) {
            (Status::Impossible, Some(_)) => {
                return Err("it denies any plan, but has one".to_owned().into());
            }
            (Status::Solved, None) => return Err("a solved answer needs a plan".to_owned().into()),
            (Status::Unknown, None) => confirmed.push("the answer claims no result"),
            (Status::Impossible, None) => confirmed.push(self.confirm_denial(max_cost, &budget)?),
            (_, Some(steps)) => {
                let problem = self.problem(&budget)?;
                let cost = self.replay(&problem, steps, &budget)?;
                let dearest = self.replay_list(&problem, &budget)?.unwrap_or(cost.clone());
                require(max_cost.is_none_or(|most| dearest <= most), || {
                    format!("a plan costs {dearest}, which is more than max_cost")
                })?;
                confirmed.push(match self.plans.len() {
                    0 | 1 => "the plan is valid",
                    _ => "the plans are valid, differ and are in order of cost, though cheaper ones may be missing",
                });
                if self.optimal {
                    let least = cost_of_new_plan(&problem, Engine::Exact, None, &budget)?
                        .unwrap_or(cost.clone());
                    require(least == cost, || format!("a plan of cost {least} is cheaper"))?;
                    confirmed.push("a new search confirms that no plan costs less");
                }
            }
        }
        if self.lower_bound.as_ref().is_some_and(|bound| bound.get() != "0") && !self.optimal {
            confirmed.push("its lower bound was not checked");
        }
        Ok(confirmed.join("; "))
    }

    fn subject(&self) -> String {
        self.problem_file.as_deref().map_or("a PDDL problem".into(), shown)
    }

    fn instance(&self) -> String {
        let max_cost = self.max_cost.as_ref().map(|it| it.get());
        format!("{:?} {max_cost:?} {:?}", [&self.domain_file, &self.problem_file], self.after)
    }

    fn is_untimed(&self) -> bool {
        self.optimal
    }
}

impl Saved {
    fn problem(&self, budget: &Budget) -> Result<Problem, Rejection> {
        let unnamed = || Rejection::Undecidable("it does not name its problem_file".into());
        let path = self.problem_file.as_deref().ok_or_else(unnamed)?;
        let problem = Problem::load(self.domain_file.as_deref(), path, budget)?;
        let problem = self.epsilon.into_iter().try_fold(problem, Problem::with_epsilon)?;
        match self.after.is_empty() {
            true => Ok(problem),
            false => {
                Ok(problem
                    .after_source(Source::of_text("after", &self.after.join("\n"))?, budget)?)
            }
        }
    }

    fn confirm_denial(
        &self,
        max_cost: Option<Number>,
        budget: &Budget,
    ) -> Result<&'static str, Rejection> {
        let problem = self.problem(budget)?;
        if let Some(SavedCertificate::Own(certificate)) = &self.certificate {
            return problem.check_certificate(certificate, max_cost.as_ref(), budget);
        }
        let weights = self.reason.as_ref().and_then(|reason| reason.weights.as_ref());
        if let Some(weights) = weights.filter(|_| require_classical(&problem.model).is_ok()) {
            let checked = problem.check_weights(weights, budget);
            // The grounder may know more than the checker of which actions can be taken.
            let is_found_again = || {
                let options = Options::default();
                let answer = problem.solve_within(&Checked::default(), &options, budget);
                matches!(answer.map(|it| it.outcome), Ok(Outcome::Impossible(Reason::StateEquation { weights: own, .. })) if own == *weights)
            };
            return match checked {
                Err(Rejection::False(_)) if is_found_again() => {
                    Ok("a new search finds the same weights")
                }
                checked => checked,
            };
        }
        let least = cost_of_new_plan(&problem, Engine::Auto, max_cost.clone(), budget)?;
        require(least.is_none(), || "a new search finds a plan".into())?;
        Ok(match max_cost {
            Some(_) => "a new search proves that there is no plan within max_cost",
            None => "a new search proves that there is no plan",
        })
    }

    /// Validates the plan, compares what the answer says of it, and gives its cost.
    fn replay(
        &self,
        problem: &Problem,
        steps: &[String],
        budget: &Budget,
    ) -> Result<Number, Rejection> {
        let validation =
            validate(&problem.model, &Step::list(steps, [&self.times, &self.durations])?, budget)?;
        let invalid =
            || format!("the plan is not valid. {}", validation.message().trim_end_matches('.'));
        let cost = validation.cost.clone().ok_or_else(invalid)?;
        let [claimed, bound] = [&self.cost, &self.lower_bound]
            .map(|it| it.as_ref().map(|it| as_saved(&cost, it.get())));
        require(claimed.is_none_or(|it| it.as_ref() == Some(&cost)), || {
            format!("by the plan, cost is {cost}")
        })?;
        let makespan = validation.makespan.as_ref().map(Number::to_f64);
        require(self.makespan.is_none() || self.makespan == makespan, || {
            format!("by the plan, makespan is {}", makespan.unwrap_or_default())
        })?;
        require(self.length.is_none_or(|length| length == validation.length), || {
            format!("by the plan, length is {}", validation.length)
        })?;
        require(bound.is_none_or(|bound| bound.is_some_and(|bound| bound <= cost)), || {
            format!("lower_bound is not a number up to the plan's own cost of {cost}")
        })?;
        Ok(cost)
    }

    /// Validates each of `plans`, and gives the cost of the last.
    fn replay_list(&self, problem: &Problem, budget: &Budget) -> Result<Option<Number>, Rejection> {
        let (mut last, mut multisets) = (None, HashSet::new());
        for (place, SavedPlan { plan, cost: claimed, times, durations }) in
            self.plans.iter().enumerate()
        {
            let (steps, which) =
                (Step::list(plan, [times, durations])?, format!("the {} of its plans", nth(place)));
            let validation = validate(&problem.model, &steps, budget)?;
            let why = validation.message().trim_end_matches('.');
            let cost =
                validation.cost.clone().ok_or_else(|| format!("{which} is not valid. {why}"))?;
            require(as_saved(&cost, claimed.get()).as_ref() == Some(&cost), || {
                format!("{which} costs {cost}")
            })?;
            // Without a metric, temporal plans are in the order of their makespans.
            let is_ranked = problem.model.metric.is_some() || validation.makespan.is_none();
            let loss = problem.model.loss(&cost);
            let is_in_order =
                last.replace(cost).is_none_or(|last| problem.model.loss(&last) <= loss);
            require(is_in_order || !is_ranked, || format!("{which} is out of order"))?;
            let multiset = steps.iter().map(Step::to_string).sorted().collect_vec();
            require(multisets.insert(multiset), || format!("{which} only reorders another"))?;
        }
        Ok(last)
    }
}

/// `None` if it is proved that there is none.
fn cost_of_new_plan(
    problem: &Problem,
    engine: Engine,
    max_cost: Option<Number>,
    budget: &Budget,
) -> Result<Option<Number>, Rejection> {
    let quality = Checked { max_cost, ..Checked::default() };
    match problem.solve_within(&quality, &Options::default().engine(engine), budget)?.outcome {
        Outcome::Solved(plan) => Ok(Some(plan.cost)),
        Outcome::Impossible(_) => Ok(None),
        Outcome::Unknown { stop, .. } => Err(stop.into()),
    }
}

/// What a number in a saved answer stands for, where it may be `cost` as JSON has rounded it.
fn as_saved(cost: &Number, number: &str) -> Option<Number> {
    let is_own = serde_json::to_string(cost).is_ok_and(|own| own == number);
    if is_own { Some(cost.clone()) } else { number.parse().ok() }
}
