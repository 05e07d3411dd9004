//! Replays a plan on the problem as it was written. It shares no code with the grounder, so that it
//! catches the grounder's faults.

mod interference;
mod numbers;
mod state;
mod steps;
mod writing;

use itertools::Itertools;
use pegplan_base::limits::Budget;
use pegplan_base::text::{counted, quoted};
use pegplan_base::{Error, Stop};
use pegplan_planning::Number;
use rustc_hash::FxHashMap;
use serde::Serialize;

use self::interference::{Conflict, Footprint, find_conflict};
use self::state::{Scope, State};
pub(super) use self::steps::{Step, read_steps};
use super::model::{Effect, Formula, Model, Object, Schema};
use super::spelling::unknown;

/// Whether a plan is valid, from [`Problem::check`](super::Problem::check).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Validation {
    valid: bool,
    pub(super) cost: Option<Number>,
    pub(super) length: usize,
    /// The one that cannot be taken, from 1.
    step: Option<usize>,
    message: String,
}

impl Validation {
    /// Whether every step can be taken, and the goal holds after the last.
    pub fn is_valid(&self) -> bool {
        self.valid
    }

    /// The cost of a valid plan, which is its length if the problem has no metric.
    pub fn cost(&self) -> Option<f64> {
        self.cost.as_ref().map(Number::to_f64)
    }

    /// The verdict as a sentence. It names the step and the condition that fails.
    pub fn message(&self) -> &str {
        &self.message
    }
}

pub(super) fn validate(model: &Model, steps: &[Step], budget: &Budget) -> Result<Validation, Stop> {
    let length = steps.len();
    let invalid = |step, message| Validation { valid: false, cost: None, length, step, message };
    let mut replay = Replay {
        model,
        state: State::start(model, budget),
        schemas: model.schemas.iter().map(|schema| (&*schema.name, schema)).collect(),
        objects: model.objects.iter().map(String::as_str).zip(0..).collect(),
    };
    let mut done = 0;
    for happening in steps.chunk_by(|one, next| one.time.is_some() && one.time == next.time) {
        if let Some((place, why)) = replay.take_together(happening)? {
            let (number, step) = (done + place + 1, &happening[place]);
            let stop = if why.ends_with('?') { "" } else { "." };
            return Ok(invalid(Some(number), format!("Step {number}, {step}, fails: {why}{stop}")));
        }
        done += happening.len();
    }
    let steps = counted(length as u64, "step");
    if let Some(unmet) = replay.unmet(&model.goal, &mut Scope::new(&model.goal_variables, &[]))? {
        let message = format!("After {steps} the goal is not reached: it needs {unmet}.");
        return Ok(invalid(None, message));
    }
    let cost = match &model.metric {
        Some(metric) => {
            replay.state.demand(&metric.expression, &Scope::new(&[], &[]), "the metric")
        }
        None => Ok(length.into()),
    };
    let cost = match cost {
        Ok(cost) => cost,
        Err(Error::Stopped(stop)) => return Err(stop),
        Err(why) => return Ok(invalid(None, format!("After {steps} {why}."))),
    };
    let message = format!("The plan is valid: {steps}, cost {}.", cost.to_decimal());
    Ok(Validation { valid: true, cost: Some(cost), length, step: None, message })
}

struct Replay<'a> {
    model: &'a Model,
    state: State<'a>,
    schemas: FxHashMap<&'a str, &'a Schema>,
    objects: FxHashMap<&'a str, Object>,
}

impl<'a> Replay<'a> {
    /// Takes the steps of one time, all from the same state. If one fails, it gives its place
    /// and the cause.
    fn take_together(&mut self, steps: &[Step]) -> Result<Option<(usize, String)>, Stop> {
        let mut footprints = Vec::new();
        for (place, step) in steps.iter().enumerate() {
            match self.prepare(step, steps.len() > 1) {
                Ok(footprint) => footprints.push(footprint),
                Err(Error::Stopped(stop)) => return Err(stop),
                Err(why) => return Ok(Some((place, why.to_string()))),
            }
        }
        if steps.len() > 1
            && let Some(Conflict { place, other, effect }) =
                find_conflict(&footprints, &mut self.state)?
        {
            let why =
                format!("it conflicts with {}, which {effect} at the same time", steps[other]);
            return Ok(Some((place, why)));
        }
        let (changes, updates): (Vec<_>, Vec<_>) =
            footprints.into_iter().map(|it| (it.changes, it.updates)).unzip();
        self.state.change(changes.concat());
        updates.into_iter().flatten().try_for_each(|update| self.state.update(update))?;
        Ok(None)
    }

    /// Checks a step and finds its effects, but leaves the state as it is.
    fn prepare(&mut self, step: &Step, has_company: bool) -> Result<Footprint<'a>, Error> {
        let (schema, arguments) = self.resolve(step)?;
        let mut scope = Scope::new(&schema.variables, &arguments);
        if let Some(unmet) = self.unmet(&schema.precondition, &mut scope)? {
            let when = if has_company { " before any step of the same time" } else { "" };
            return Err(format!("it needs {unmet}{when}").into());
        }
        let (mut conditions, mut changes, mut pending) = (Vec::new(), Vec::new(), Vec::new());
        conditions.extend(has_company.then(|| (&schema.precondition, scope.clone())));
        for Effect { variables, condition, changes: own, updates } in &schema.effects {
            self.state.find(variables, condition, true, &mut scope, &mut |scope| {
                conditions.extend(has_company.then(|| (condition, scope.clone())));
                changes.extend(own.iter().map(|(atom, value)| (scope.fact(atom), *value)));
                pending.extend(updates.iter().map(|update| (update, scope.clone())));
                false
            })?;
        }
        let (mut updates, mut inputs) = (Vec::new(), Vec::new());
        for (update, scope) in pending {
            updates.push(self.state.new_value(update, &scope)?);
            update.amount.visit(&mut |atom| inputs.extend(has_company.then(|| scope.fact(atom))));
        }
        self.state.check_agreement(&mut updates)?;
        Ok(Footprint { conditions, inputs, changes, updates })
    }

    fn resolve(&self, step: &Step) -> Result<(&'a Schema, Vec<Object>), String> {
        let missing = || unknown("action", &step.name, self.schemas.keys().copied());
        let schema = *self.schemas.get(&*step.name).ok_or_else(missing)?;
        if step.arguments.len() != schema.arity {
            let wanted = counted(schema.arity as u64, "argument");
            return Err(format!("the action takes {wanted}, not {}", step.arguments.len()));
        }
        let objects = step.arguments.iter().zip(&schema.variables).map(|(name, parameter)| {
            let missing = || unknown("object", name, self.objects.keys().copied());
            let object = *self.objects.get(&**name).ok_or_else(missing)?;
            let wanted = &self.model.types[parameter.of_type];
            let misfit = || format!("{} is not of the type {}", quoted(name), quoted(&wanted.name));
            wanted.has(object).then_some(object).ok_or_else(misfit)
        });
        Ok((schema, objects.try_collect()?))
    }

    /// The smallest part of `formula` that is to blame, if it is false.
    fn unmet(&mut self, formula: &Formula, scope: &mut Scope) -> Result<Option<String>, Stop> {
        match formula {
            Formula::And(parts) => {
                parts.iter().find_map(|part| self.unmet(part, scope).transpose()).transpose()
            }
            Formula::Forall(bound, body) => {
                let mut counterexample = None;
                self.state.find(bound, body, false, scope, &mut |found| {
                    counterexample = Some(found.values.clone());
                    true
                })?;
                let Some(values) = counterexample else { return Ok(None) };
                self.unmet(body, &mut Scope { variables: scope.variables, values })
            }
            _ if self.state.holds(formula, scope)? => Ok(None),
            _ => Ok(Some(self.state.explained(formula, scope))),
        }
    }
}
