//! Rechecks a saved answer: placements directly, and counts and denials by searching again.

use itertools::Itertools;
use pegplan_base::text::counted;
use pegplan_base::verify::{Rejection, SavedAnswer, Verifiable, keys, require};
use pegplan_base::{Limits, Status};
use pegplan_planning::Instance;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::records::FORMAT;
use super::{Options, Outcome, Placement, Problem, json};

#[derive(Deserialize)]
struct Claims {
    status: Status,
    /// An answer without it does not say which squares were given or blocked.
    format: Option<u64>,
    columns: Option<Vec<u32>>,
    placements: Option<Vec<Vec<u32>>>,
    count: Option<u64>,
    distinct: Option<u64>,
    at_least: Option<u64>,
}

struct Saved {
    problem: Problem,
    claims: Claims,
}

impl Verifiable for Problem {
    const MARKS: &[&str] = &["n"];
    const FORMAT: u64 = FORMAT;

    fn saved(text: &str) -> Result<Box<dyn SavedAnswer>, String> {
        let claims = keys(text)?;
        let mut stated: Map<String, Value> = keys(text)?;
        stated.retain(|key, _| ["n", "place", "block", "diagonals"].contains(&&**key));
        Ok(Box::new(Saved { problem: json::read(stated).map_err(|it| it.to_string())?, claims }))
    }
}

impl SavedAnswer for Saved {
    fn confirm(&self, limits: &Limits) -> Result<String, Rejection> {
        let Claims { status, columns, placements, count, distinct, at_least, .. } = &self.claims;
        let shown = columns.iter().chain(placements.iter().flatten()).collect_vec();
        for &columns in &shown {
            let checked = Placement::new(columns.clone()).and_then(|it| self.problem.check(&it));
            if let Some(fault) = checked.map_err(|error| Rejection::False(error.to_string()))? {
                return Err(fault.to_string().into());
            }
        }
        require(shown.iter().all_unique(), || "a placement is listed twice".into())?;
        let has_count = *status == Status::Solved && count.is_some();
        let is_zero =
            |number: &Option<u64>| number.is_none_or(|it| it == 0 && *status == Status::Impossible);
        require(has_count || is_zero(count) && is_zero(distinct), || {
            "its count or distinct does not go with its status".into()
        })?;
        let options = Options::default().limits(limits.clone());
        match (status, count) {
            (Status::Unknown, _) if at_least.is_some_and(|bound| bound > shown.len() as u64) => {
                Ok("the answer claims no result; its at_least was not checked".into())
            }
            (Status::Unknown, _) => Ok("the answer claims no result".into()),
            (Status::Impossible, _) => {
                require(shown.is_empty(), || "it shows a placement, so there is one".into())?;
                match self.problem.solve(&options)?.outcome() {
                    Outcome::Impossible(_) => Ok("a new search finds no placement".into()),
                    Outcome::Solved(_) => Err(self.contradicted("a new search finds a placement")),
                    Outcome::Unknown(stop) => Err((*stop).into()),
                }
            }
            (Status::Solved, Some(count)) => self.recount(*count, &options),
            (Status::Solved, None) => {
                require(!shown.is_empty(), || "a solved answer needs columns or a count".into())?;
                Ok("no queen attacks another or breaks the board's conditions".into())
            }
        }
    }

    fn subject(&self) -> String {
        let board = if self.problem.is_plain() { "an empty" } else { "a partly fixed" };
        format!("{} on {board} board", counted(self.problem.size() as u64, "queen"))
    }

    fn instance(&self) -> String {
        Instance::to_json(&self.problem)
    }

    fn is_untimed(&self) -> bool {
        self.claims.count.is_some()
    }
}

impl Saved {
    fn recount(&self, count: u64, options: &Options) -> Result<String, Rejection> {
        let Claims { placements, distinct, .. } = &self.claims;
        let listed = placements.as_ref().map(|all| all.len() as u64);
        require(listed.is_none_or(|listed| listed == count || Some(listed) == *distinct), || {
            "the list is not as long as its count says".into()
        })?;
        let tally = match distinct {
            Some(_) => self.problem.count_distinct(options)?,
            None => self.problem.count(options)?,
        };
        tally.stop().map_or(Ok(()), Err)?;
        let classes = tally.distinct().filter(|_| distinct.is_some());
        let symmetric = classes.map(|it| format!(", {it} up to symmetry")).unwrap_or_default();
        let found =
            format!("a new count finds {}{symmetric}", counted(tally.at_least(), "placement"));
        if (tally.count(), classes) == (Some(count), *distinct) {
            return Ok(found);
        }
        // Given and blocked squares can only lower a count.
        Err(if count > tally.at_least() { found.into() } else { self.contradicted(&found) })
    }

    fn contradicted(&self, finding: &str) -> Rejection {
        match self.claims.format {
            Some(_) => Rejection::False(finding.into()),
            None => Rejection::Undecidable(format!(
                "{finding}, but an answer with no format does not record given or blocked squares"
            )),
        }
    }
}
