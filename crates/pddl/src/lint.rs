//! Lists all that is wrong with a model, or doubtful in it, without solving it.

use itertools::Itertools;
use pegplan_base::limits::Budget;
use pegplan_base::text::quoted;
use pegplan_base::{Error, Limits};
use serde::Serialize;

use super::ground::survey;
use super::model::{EQUALITY, Model, Role, Schema};
use super::parse::{Slips, parse_leniently};
use super::problem::Problem;
use super::source::Source;

/// What [`Problem::lint`] finds. Each message names its place.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Lint {
    /// What keeps the model from being read.
    pub errors: Vec<String>,
    /// What has a meaning, but is more often a mistake.
    pub warnings: Vec<String>,
}

impl Problem {
    /// Checks the text of a domain, alone or with that of a problem.
    pub fn lint(domain: &str, problem: Option<&str>, limits: &Limits) -> Result<Lint, Error> {
        let problem = problem.map(|text| Source::of_text("problem", text)).transpose()?;
        lint(&Source::of_text("domain", domain)?, problem.as_ref(), &limits.start())
    }
}

pub(crate) fn lint(
    domain: &Source,
    problem: Option<&Source>,
    budget: &Budget,
) -> Result<Lint, Error> {
    let (model, Slips { errors, warnings, predicates, actions, .. }) =
        parse_leniently(domain, problem, budget)?;
    let mut found = Lint {
        errors: errors.into_iter().flatten().unique().collect(),
        warnings: warnings.into_iter().unique().collect(),
    };
    // What could not be read would make all that it mentions look unused.
    if !found.errors.is_empty() {
        return Ok(found);
    }
    let mut warn = |place: &std::ops::Range<usize>, text: String| {
        found.warnings.push(domain.point_at(place.clone(), text))
    };
    let (is_read, is_given) = (model.predicates_read(), given(&model, problem.is_some()));
    for (number, place) in predicates.iter().filter(|it| it.0 != EQUALITY).unique_by(|it| it.0) {
        let name = quoted(&model.predicates[*number].name);
        match (is_read[*number], is_given[*number]) {
            (true, false) => warn(
                place,
                format!("{name} is read, but no action and no fact of the :init gives it"),
            ),
            (false, _) if problem.is_some() => {
                warn(place, format!("no condition and no goal reads {name}"))
            }
            (false, _) if model.predicates[*number].role == Role::Static => {
                warn(place, format!("no action reads or changes {name}"))
            }
            _ => {}
        }
    }
    let surveyed = problem.map(|_| survey(&model, budget).map_err(|halt| halt.stop)).transpose()?;
    for (number, (schema, place)) in model.schemas.iter().zip(&actions).enumerate() {
        let why = match &surveyed {
            _ if schema.precondition.contradiction().is_some() => {
                Some("it needs a fact to be both true and false".into())
            }
            Some((obstacles, _)) => obstacles[number].clone(),
            None => None,
        };
        why.into_iter().for_each(|why| {
            warn(place, format!("{} can never be taken: {why}", quoted(&schema.name)))
        });
    }
    let missing = surveyed.iter().flat_map(|it| &it.1).unique().zip(problem.into_iter().cycle());
    found.warnings.extend(missing.map(|(value, source)| {
        source.point_at(
            model.init_span.clone(),
            format_args!("{value} is read, but has no value at the start"),
        )
    }));
    Ok(found)
}

/// For each predicate, whether anything may give it.
fn given(model: &Model, has_problem: bool) -> Vec<bool> {
    let mut is_given = vec![!has_problem; model.predicates.len()];
    let changes = model.schemas.iter().flat_map(Schema::all_effects).flat_map(|it| &it.changes);
    let heads =
        changes.filter(|it| it.1).map(|it| &it.0).chain(model.axioms.iter().map(|it| &it.head));
    heads
        .map(|atom| atom.symbol)
        .chain(model.init.iter().map(|it| it[0] as usize))
        .for_each(|it| is_given[it] = true);
    is_given
}
