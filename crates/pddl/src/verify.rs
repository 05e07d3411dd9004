//! Rechecks a saved answer against the files that it names: a plan by the validator, and an optimum
//! or a denial by searching again.

use std::path::PathBuf;

use pegplan_base::limits::Budget;
use pegplan_base::text::shown;
use pegplan_base::verify::{Rejection, SavedAnswer, Verifiable, keys, require};
use pegplan_base::{Error, Limits, Outcome, Status};
use serde::Deserialize;

use super::answer::FORMAT;
use super::{Engine, Options, Problem};

#[derive(Deserialize)]
struct Saved {
    status: Status,
    domain_file: Option<PathBuf>,
    problem_file: Option<PathBuf>,
    plan: Option<Vec<String>>,
    length: Option<usize>,
    cost: Option<f64>,
    #[serde(default)]
    optimal: bool,
    lower_bound: Option<f64>,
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
        match (self.status, &self.plan) {
            (Status::Impossible, Some(_)) => {
                return Err("it denies any plan, but has one".to_owned().into());
            }
            (Status::Solved, None) => return Err("a solved answer needs a plan".to_owned().into()),
            (Status::Unknown, None) => confirmed.push("the answer claims no result"),
            (Status::Impossible, None) => {
                let least = cost_of_new_plan(&self.problem(&budget)?, Engine::Auto, &budget)?;
                require(least.is_none(), || "a new search finds a plan".into())?;
                confirmed.push("a new search proves that there is no plan");
            }
            (_, Some(steps)) => {
                let problem = self.problem(&budget)?;
                let cost = self.replay(&problem, steps, limits)?;
                confirmed.push("the plan is valid");
                if self.optimal {
                    let least = cost_of_new_plan(&problem, Engine::Exact, &budget)?.unwrap_or(cost);
                    require(least == cost, || format!("a plan of cost {least} is cheaper"))?;
                    confirmed.push("a new search confirms that no plan costs less");
                }
            }
        }
        if self.lower_bound.is_some_and(|bound| bound > 0.0) && !self.optimal {
            confirmed.push("its lower bound was not checked");
        }
        Ok(confirmed.join("; "))
    }

    fn subject(&self) -> String {
        self.problem_file.as_deref().map_or("a PDDL problem".into(), shown)
    }

    fn is_untimed(&self) -> bool {
        self.optimal
    }
}

impl Saved {
    fn problem(&self, budget: &Budget) -> Result<Problem, Rejection> {
        let unnamed = || Rejection::Undecidable("it does not name its problem_file".into());
        let path = self.problem_file.as_deref().ok_or_else(unnamed)?;
        Ok(Problem::load(self.domain_file.as_deref(), path, budget)?)
    }

    /// Validates the plan, compares what the answer says of it, and gives its cost.
    fn replay(
        &self,
        problem: &Problem,
        steps: &[String],
        limits: &Limits,
    ) -> Result<f64, Rejection> {
        let validation = problem.check(&steps.join("\n"), limits).map_err(|error| match error {
            Error::Input(fault) => Rejection::False(fault),
            other => other.into(),
        })?;
        let invalid =
            || format!("the plan is not valid. {}", validation.message().trim_end_matches('.'));
        let cost = validation.cost().ok_or_else(invalid)?;
        // Reading a decimal from JSON may be off in its last bit.
        let is_cost = |claimed: f64| (claimed - cost).abs() <= 2.0 * f64::EPSILON * cost;
        require(self.cost.is_none_or(is_cost), || format!("by the plan, cost is {cost}"))?;
        require(self.length.is_none_or(|length| length == validation.length), || {
            format!("by the plan, length is {}", validation.length)
        })?;
        require(self.lower_bound.is_none_or(|bound| bound <= cost || is_cost(bound)), || {
            "the plan costs less than lower_bound".into()
        })?;
        Ok(cost)
    }
}

/// `None` if it is proved that there is none.
fn cost_of_new_plan(
    problem: &Problem,
    engine: Engine,
    budget: &Budget,
) -> Result<Option<f64>, Rejection> {
    match problem.solve_within(&Options::default().engine(engine), budget)?.outcome {
        Outcome::Solved(plan) => Ok(Some(plan.cost())),
        Outcome::Impossible(_) => Ok(None),
        Outcome::Unknown { stop, .. } => Err(stop.into()),
    }
}
