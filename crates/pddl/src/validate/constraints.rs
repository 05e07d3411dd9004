//! Watches the states of a plan for its constraints.

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_planning::Number;

use super::state::{Scope, State};
use crate::model::{Constraint, Modality, Model};

/// One constraint, for one value of each of its variables.
struct Watch<'a> {
    constraint: &'a Constraint,
    scope: Scope<'a>,
    /// Its last formula has held in an earlier state.
    has_held: bool,
    held_last: bool,
    /// Since when its last formula has been waited for.
    owed_since: Option<Number>,
}

pub(super) struct Watches<'a>(Vec<Watch<'a>>);

impl<'a> Watches<'a> {
    pub(super) fn new(model: &'a Model, state: &mut State) -> Result<Self, Stop> {
        let mut all = Vec::new();
        for constraint in &model.constraints {
            let Constraint { variables, bound, .. } = constraint;
            let members = bound.iter().map(|&it| &model.types[variables[it].of_type].members);
            for objects in members.multi_cartesian_product() {
                state.meter.spend(1)?;
                state.meter.budget().fits(200 * all.len() as u64)?;
                let mut scope = Scope::new(variables, &[]);
                bound.iter().zip(objects).for_each(|(&it, &object)| scope.values[it] = object);
                all.push(Watch {
                    constraint,
                    scope,
                    has_held: false,
                    held_last: false,
                    owed_since: None,
                });
            }
        }
        Ok(Self(all))
    }

    /// Takes note of a state that lasts from `from` until `until`, or for ever. It gives a
    /// constraint that is broken by then, as it was written.
    pub(super) fn observe(
        &mut self,
        state: &mut State,
        from: &Number,
        until: Option<&Number>,
    ) -> Result<Option<String>, Stop> {
        for Watch { constraint, scope, has_held, held_last, owed_since } in &mut self.0 {
            let Constraint { modality, times, formulas, .. } = constraint;
            let first = state.holds(&formulas[0], scope)?;
            let last = if formulas.len() > 1 { state.holds(&formulas[1], scope)? } else { first };
            let lasts_past = |time: &Number| until.is_none_or(|until| until > time);
            *owed_since = owed_since.take().or(first.then(|| from.clone())).filter(|_| !last);
            let is_kept = match modality {
                Modality::Always => first,
                Modality::AtEnd => first || until.is_some(),
                Modality::Sometime => *has_held || first || until.is_some(),
                Modality::Within => *has_held || first || !lasts_past(&times[0]),
                Modality::AtMostOnce => !first || *held_last || !*has_held,
                Modality::SometimeBefore => !first || *has_held,
                Modality::SometimeAfter => owed_since.is_none() || until.is_some(),
                Modality::AlwaysWithin => {
                    owed_since.as_ref().is_none_or(|it| !lasts_past(&(it + &times[0])))
                }
                Modality::HoldDuring => first || !lasts_past(&times[0]) || *from >= times[1],
                Modality::HoldAfter => first || !lasts_past(&times[0]),
            };
            if !is_kept {
                let parts = times
                    .iter()
                    .map(Number::to_string)
                    .chain(formulas.iter().map(|it| state.written(it, scope)));
                return Ok(Some(format!("({} {})", modality.keyword(), parts.format(" "))));
            }
            (*has_held, *held_last) = (*has_held || last, last);
        }
        Ok(None)
    }
}
