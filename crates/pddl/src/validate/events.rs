//! Turns the steps of a plan into events, and those into happenings: the events of one moment.

use itertools::Itertools;
use pegplan_base::text::{counted, quoted};
use pegplan_planning::Number;
use rustc_hash::FxHashMap;

use super::Step;
use super::state::Scope;
use crate::model::{Effect, Formula, Model, Moment, Object, Schema};
use crate::spelling::unknown;

/// A step that takes no time, the start or the end of one that does, or the timed facts of one time.
pub(super) struct Event<'a> {
    pub(super) time: Number,
    /// The place of its step in the plan.
    pub(super) step: Option<usize>,
    pub(super) moment: Option<Moment>,
    pub(super) schema: &'a Schema,
    pub(super) scope: Scope<'a>,
}

impl<'a> Event<'a> {
    pub(super) fn parts(&self) -> (&'a Formula, &'a [Effect]) {
        match (&self.schema.durative, self.moment) {
            (Some(durative), Some(Moment::End)) => (&durative.end_condition, &durative.end_effects),
            _ => (&self.schema.precondition, &self.schema.effects),
        }
    }

    /// What a message calls it.
    pub(super) fn name(&self, steps: &[Step]) -> String {
        match (self.step.map(|it| &steps[it]), self.moment) {
            (None, _) => "a timed fact".into(),
            (Some(step), None) => step.to_string(),
            (Some(step), Some(Moment::End)) => format!("the end of {step}"),
            (Some(step), Some(_)) => format!("the start of {step}"),
        }
    }
}

/// The events in the order of their times, up to the first step that is none of the domain's. That
/// step comes with its place and its fault.
pub(super) fn events<'a>(
    model: &'a Model,
    steps: &[Step],
) -> (Vec<Event<'a>>, Option<(usize, String)>) {
    let actions = model.schemas.iter().filter(|schema| schema.time.is_none());
    let schemas: FxHashMap<_, _> = actions.map(|schema| (&*schema.name, schema)).collect();
    let objects: FxHashMap<_, _> = model.objects.iter().map(String::as_str).zip(0..).collect();
    let (mut events, mut fault, is_temporal) = (Vec::new(), None, model.is_temporal());
    for (place, step) in steps.iter().enumerate() {
        let (schema, arguments) = match resolve(model, &schemas, &objects, step, is_temporal) {
            Ok(resolved) => resolved,
            Err(why) => {
                fault = Some((place, why));
                break;
            }
        };
        let time = step.time.clone().unwrap_or_else(|| (place + 1).into());
        let duration = step.duration.clone().filter(|_| schema.durative.is_some());
        let scope =
            Scope { duration: duration.clone(), ..Scope::new(&schema.variables, &arguments) };
        let end = duration.as_ref().map(|duration| (&time + duration, Some(Moment::End)));
        for (time, moment) in [(time, duration.and(Some(Moment::Start)))].into_iter().chain(end) {
            events.push(Event { time, step: Some(place), moment, schema, scope: scope.clone() });
        }
    }
    events.extend(model.schemas.iter().filter_map(|schema| {
        let scope = Scope::new(&schema.variables, &[]);
        Some(Event { time: schema.time.clone()?, step: None, moment: None, schema, scope })
    }));
    events.sort_by(|one, other| one.time.cmp(&other.time));
    (events, fault)
}

fn resolve<'a>(
    model: &Model,
    schemas: &FxHashMap<&str, &'a Schema>,
    objects: &FxHashMap<&str, Object>,
    step: &Step,
    is_temporal: bool,
) -> Result<(&'a Schema, Vec<Object>), String> {
    let missing = || unknown("action", &step.name, schemas.keys().copied());
    let schema = *schemas.get(&*step.name).ok_or_else(missing)?;
    if step.arguments.len() != schema.arity {
        let wanted = counted(schema.arity as u64, "argument");
        return Err(format!("the action takes {wanted}, not {}", step.arguments.len()));
    }
    if is_temporal && step.time.is_none() || schema.durative.is_some() && step.duration.is_none() {
        return Err(format!(
            "it needs a time, and a duration if it has one, as in 0.000: {step} [5.000]"
        ));
    }
    if is_temporal && step.time.iter().chain(&step.duration).any(|it| it.sign().is_lt()) {
        return Err("its time and its duration cannot be negative".into());
    }
    let arguments = step.arguments.iter().zip(&schema.variables).map(|(name, parameter)| {
        let missing = || unknown("object", name, objects.keys().copied());
        let object = *objects.get(&**name).ok_or_else(missing)?;
        let wanted = &model.types[parameter.of_type];
        let misfit = || format!("{} is not of the type {}", quoted(name), quoted(&wanted.name));
        wanted.has(object).then_some(object).ok_or_else(misfit)
    });
    Ok((schema, arguments.try_collect()?))
}

/// As in VAL, the events of a temporal plan count as simultaneous within a tenth of epsilon.
pub(super) fn happenings<'e, 'a>(
    model: &Model,
    mut events: &'e [Event<'a>],
) -> Vec<&'e [Event<'a>]> {
    let tenth =
        model.epsilon.checked_div(&10.into()).filter(|_| model.is_temporal()).unwrap_or_default();
    let mut all = Vec::new();
    while let Some(first) = events.first() {
        let (last, happening) = (&first.time + &tenth, events);
        let count = events.iter().take_while(|event| event.time <= last).count();
        all.push(&happening[..count]);
        events = &events[count..];
    }
    all
}
