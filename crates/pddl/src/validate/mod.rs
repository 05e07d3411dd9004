//! Replays a plan on the problem as it was written. It shares no code with the grounder, so that it
//! catches the grounder's faults.

mod constraints;
mod events;
mod interference;
mod numbers;
mod spacing;
mod state;
mod steps;
mod writing;

use pegplan_base::limits::Budget;
use pegplan_base::text::counted;
use pegplan_base::{Error, Stop};
use pegplan_planning::Number;
use rustc_hash::FxHashMap;
use serde::Serialize;

use self::constraints::Watches;
use self::events::{Event, events, happenings};
use self::interference::{Conflict, Footprint, find_conflict};
pub(super) use self::spacing::Spacing;
use self::state::{Fact, Scope, State};
pub(super) use self::steps::{Step, read_steps};
use super::model::{Effect, Formula, FunctionRole, Model, Moment, TOTAL_TIME};

/// Whether a plan is valid, from [`Problem::check`](super::Problem::check).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Validation {
    valid: bool,
    pub(super) cost: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) makespan: Option<Number>,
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
    let mut replay = Replay {
        model,
        steps,
        state: State::start(model, budget),
        running: Vec::new(),
        memos: FxHashMap::default(),
    };
    let (length, verdict) = (steps.len(), replay.run());
    let (cost, makespan, step, message) = match verdict {
        Ok((cost, makespan)) => {
            let time = makespan
                .as_ref()
                .map(|it| format!("makespan {}, ", it.to_decimal()))
                .unwrap_or_default();
            let message = format!(
                "The plan is valid: {}, {time}cost {}.",
                counted(length as u64, "step"),
                cost.to_decimal()
            );
            (Some(cost), makespan, None, message)
        }
        Err(Failure::Stopped(stop)) => return Err(stop),
        Err(Failure::Invalid(step, message)) => (None, None, step.map(|place| place + 1), message),
    };
    Ok(Validation { valid: cost.is_some(), cost, makespan, length, step, message })
}

enum Failure {
    /// With the place of the step that is to blame, if one is.
    Invalid(Option<usize>, String),
    Stopped(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

struct Replay<'a, 'e> {
    model: &'a Model,
    steps: &'e [Step],
    state: State<'a>,
    /// The durative steps that have started and not ended, each with its invariant.
    running: Vec<(usize, &'a Formula, Scope<'a>)>,
    /// The facts that the start of each has left for its end.
    memos: FxHashMap<usize, Vec<Fact>>,
}

impl<'a> Replay<'a, '_> {
    /// The cost of the plan, and its makespan if it is temporal.
    fn run(&mut self) -> Result<(Number, Option<Number>), Failure> {
        let (model, (events, fault)) = (self.model, events(self.model, self.steps));
        let fault = fault.map(|(place, why)| self.failure(Some(place), "", why.into()));
        // The steps before it may fail first. With time, they could do so for want of it.
        let fault = match fault {
            Some(fault) if model.is_temporal() => return Err(fault),
            fault => fault,
        };
        let (mut watches, mut now) = (Watches::new(model, &mut self.state)?, Number::ZERO);
        for happening in happenings(model, &events) {
            self.watch(&mut watches, &now, Some(&happening[0].time))?;
            now = happening[0].time.clone();
            self.take_together(happening)?;
            self.check_invariants(&now)?;
        }
        fault.map_or(Ok(()), Err)?;
        let steps = counted(self.steps.len() as u64, "step");
        if let Some(unmet) = self.unmet(&model.goal, &mut Scope::new(&model.goal_variables, &[]))? {
            return Err(Failure::Invalid(
                None,
                format!("After {steps} the goal is not reached: it needs {unmet}."),
            ));
        }
        self.watch(&mut watches, &now, None)?;
        let last =
            events.iter().rfind(|event| event.step.is_some()).map(|event| event.time.clone());
        let makespan = model.is_temporal().then(|| last.unwrap_or_default());
        let clock = model
            .functions
            .iter()
            .position(|it| it.name == TOTAL_TIME && it.role == FunctionRole::Counter);
        self.state.values.extend(clock.map(|it| vec![it as u32]).zip(makespan.clone()));
        let Some(metric) = &model.metric else { return Ok((self.steps.len().into(), makespan)) };
        match self.state.demand(&metric.expression, &Scope::new(&[], &[]), "the metric") {
            Ok(cost) => Ok((cost, makespan)),
            Err(Error::Stopped(stop)) => Err(stop.into()),
            Err(why) => Err(Failure::Invalid(None, format!("After {steps} {why}."))),
        }
    }

    /// That the step at `place`, or else a timed fact, fails. `when` is empty, or begins with a space.
    fn failure(&self, place: Option<usize>, when: &str, why: Error) -> Failure {
        let (why, subject) = match (why, place) {
            (Error::Stopped(stop), _) => return stop.into(),
            (why, Some(place)) => {
                (why.to_string(), format!("Step {}, {},", place + 1, self.steps[place]))
            }
            (why, None) => (why.to_string(), "A timed fact".into()),
        };
        let stop = if why.ends_with('?') { "" } else { "." };
        Failure::Invalid(place, format!("{subject} fails{when}: {why}{stop}"))
    }

    fn failure_of(&self, event: &Event, why: Error) -> Failure {
        let moment = match event.moment {
            None => "",
            Some(Moment::End) => "its end, ",
            Some(_) => "its start, ",
        };
        let when = format!(" at {moment}time {}", event.time.to_decimal());
        self.failure(event.step, if self.model.is_temporal() { &when } else { "" }, why)
    }

    fn watch(
        &mut self,
        watches: &mut Watches,
        from: &Number,
        until: Option<&Number>,
    ) -> Result<(), Failure> {
        let Some(broken) = watches.observe(&mut self.state, from, until)? else { return Ok(()) };
        let has_times = self.steps.first().is_some_and(|step| step.time.is_some());
        let when = if has_times {
            format!("At time {}", from.to_decimal())
        } else {
            format!("After {}", counted(from.saturating_u64(), "step"))
        };
        Err(Failure::Invalid(None, format!("{when} the plan breaks the constraint {broken}.")))
    }

    fn check_invariants(&mut self, now: &Number) -> Result<(), Failure> {
        for (place, invariant, mut scope) in self.running.clone() {
            if let Some(unmet) = self.unmet(invariant, &mut scope)? {
                let when = format!(" while it runs, at time {}", now.to_decimal());
                return Err(self.failure(Some(place), &when, format!("it needs {unmet}").into()));
            }
        }
        Ok(())
    }

    /// Takes the events of one happening, all from the same state.
    fn take_together(&mut self, events: &[Event<'a>]) -> Result<(), Failure> {
        let mut footprints = Vec::new();
        for event in events {
            footprints.push(
                self.prepare(event, events.len() > 1).map_err(|why| self.failure_of(event, why))?,
            );
        }
        if events.len() > 1
            && let Some(Conflict { place, other, effect }) =
                find_conflict(&footprints, &mut self.state)?
        {
            let why = format!(
                "it conflicts with {}, which {effect} at the same time",
                events[other].name(self.steps)
            );
            return Err(self.failure_of(&events[place], why.into()));
        }
        let (changes, updates): (Vec<_>, Vec<_>) =
            footprints.into_iter().map(|it| (it.changes, it.updates)).unzip();
        self.state.change(changes.concat());
        updates.into_iter().flatten().try_for_each(|update| self.state.update(update))?;
        for Event { step, moment, schema, scope, .. } in events {
            match (step.zip(schema.durative.as_ref()), moment) {
                (Some((step, _)), Some(Moment::End)) => self.running.retain(|it| it.0 != step),
                (Some((step, durative)), _) => {
                    self.running.push((step, &durative.invariant, scope.clone()))
                }
                (None, _) => {}
            }
        }
        Ok(())
    }

    /// Checks an event and finds its effects, but leaves the state as it is.
    fn prepare(&mut self, event: &Event<'a>, has_company: bool) -> Result<Footprint<'a>, Error> {
        let ((condition, effects), mut scope) = (event.parts(), event.scope.clone());
        if let Some(unmet) = self.unmet(condition, &mut scope)? {
            let when = if has_company { " before any step of the same time" } else { "" };
            return Err(format!("it needs {unmet}{when}").into());
        }
        self.check_duration(event)?;
        let memos = event.step.and_then(|step| self.memos.remove(&step)).unwrap_or_default();
        let recall = |state: &mut State, value| {
            (!memos.is_empty())
                .then(|| state.change(memos.iter().map(|it| (it.clone(), value)).collect()))
        };
        let (mut all, mut pending) = (Footprint::of_condition(event), Vec::new());
        recall(&mut self.state, true);
        for Effect { variables, condition, changes, updates } in effects {
            self.state.find(variables, condition, true, &mut scope, &mut |scope| {
                all.conditions.extend(has_company.then(|| (condition, scope.clone())));
                all.changes.extend(changes.iter().map(|(atom, value)| (scope.fact(atom), *value)));
                pending.extend(updates.iter().map(|update| (update, scope.clone())));
                false
            })?;
        }
        recall(&mut self.state, false);
        let left = all.changes.extract_if(.., |it| self.model.predicates[it.0[0] as usize].is_memo);
        let left: Vec<_> = left.filter(|change| change.1).map(|change| change.0).collect();
        self.memos.extend(event.step.filter(|_| !left.is_empty()).map(|step| (step, left)));
        for (update, scope) in pending {
            all.updates.push(self.state.new_value(update, &scope)?);
            update.amount.visit(&mut |atom| all.inputs.push(scope.fact(atom)));
        }
        self.state.check_agreement(&mut all.updates)?;
        Ok(all)
    }

    /// A duration is printed with few digits, so it may miss its bounds by epsilon.
    fn check_duration(&mut self, Event { schema, scope, moment, .. }: &Event) -> Result<(), Error> {
        let durative = schema.durative.iter().filter(|_| *moment == Some(Moment::Start));
        for (relation, bound) in durative.flat_map(|it| &it.bounds) {
            let (value, duration) = (
                self.state.demand(bound, scope, "its duration")?,
                scope.duration.clone().unwrap_or_default(),
            );
            let miss = (&duration - &value).max(&value - &duration);
            if !relation.admits(duration.cmp(&value)) && miss > self.model.epsilon {
                return Err(format!(
                    "it lasts {duration}, but needs {}",
                    relation.written("?duration", &value.to_decimal())
                )
                .into());
            }
        }
        Ok(())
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
                self.unmet(body, &mut Scope { values, ..scope.clone() })
            }
            _ if self.state.holds(formula, scope)? => Ok(None),
            _ => Ok(Some(self.state.explained(formula, scope))),
        }
    }
}
