//! Replays a plan on the problem as it was written. It shares no code with the grounder, so that it
//! catches the grounder's faults.

mod constraints;
mod events;
mod interference;
mod numbers;
mod spacing;
mod state;
mod steps;
mod telling;
mod writing;

use pegplan_base::limits::Budget;
use pegplan_base::text::counted;
use pegplan_base::{Error, Stop};
use pegplan_planning::Number;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use self::constraints::Watches;
use self::events::{Event, events, happenings};
use self::interference::{Conflict, Footprint, find_conflict};
pub(super) use self::spacing::Spacing;
use self::state::Fact;
pub(super) use self::state::{Scope, State};
pub(super) use self::steps::{Step, read_steps};
use self::telling::Teller;
pub(super) use self::writing::written;
use super::model::{Effect, Formula, FunctionRole, Model, Moment, TOTAL_TIME};
use super::story::Story;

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
    /// The parts of the goal that do not hold at the end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unmet: Vec<String>,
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

/// A message names at most so many parts of the goal.
const MOST_NAMED: usize = 20;

pub(super) fn validate(model: &Model, steps: &[Step], budget: &Budget) -> Result<Validation, Stop> {
    Replay::new(model, steps, budget).verdict()
}

/// The same, with what each step changes.
pub(super) fn tell(
    model: &Model,
    steps: &[Step],
    budget: &Budget,
) -> Result<(Validation, Story), Stop> {
    let mut replay = Replay::new(model, steps, budget);
    replay.teller = Some(Teller::new(&replay.state, steps, &events(model, steps).0));
    let found = replay.verdict()?;
    let story = replay.teller.map(|teller| teller.story).unwrap_or_default();
    let story =
        Story { summary: found.message.clone(), failed: found.step.map(|it| it - 1), ..story };
    Ok((found, story))
}

/// The state after the last event of some steps.
pub(super) struct Reached {
    pub(super) facts: FxHashSet<Fact>,
    /// Those that have changed.
    pub(super) values: FxHashMap<Fact, Number>,
    pub(super) time: Number,
}

/// Takes steps that need not reach the goal. It is an [`Error::Input`] if one cannot be taken.
pub(super) fn play(model: &Model, steps: &[Step], budget: &Budget) -> Result<Reached, Error> {
    let mut replay = Replay::new(model, steps, budget);
    match replay.take_all(false) {
        Ok((_, time, _)) => {
            Ok(Reached { facts: replay.state.facts, values: replay.state.values, time })
        }
        Err(Failure::Stopped(stop)) => Err(stop.into()),
        Err(Failure::Invalid(_, message)) => Err(message.trim_end_matches('.').into()),
    }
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
    teller: Option<Teller>,
    unmet_goals: Vec<String>,
}

impl<'a, 'e> Replay<'a, 'e> {
    fn new(model: &'a Model, steps: &'e [Step], budget: &'a Budget) -> Self {
        let (running, memos, teller, unmet_goals) = Default::default();
        Self {
            model,
            steps,
            state: State::start(model, budget),
            running,
            memos,
            teller,
            unmet_goals,
        }
    }

    fn verdict(&mut self) -> Result<Validation, Stop> {
        let length = self.steps.len();
        let (cost, makespan, step, message) = match self.run() {
            Ok((cost, makespan)) => {
                let time = makespan.as_ref().map(|it| format!("makespan {}, ", it.to_decimal()));
                let (steps, time) = (counted(length as u64, "step"), time.unwrap_or_default());
                let message =
                    format!("The plan is valid: {steps}, {time}cost {}.", cost.to_decimal());
                (Some(cost), makespan, None, message)
            }
            Err(Failure::Stopped(stop)) => return Err(stop),
            Err(Failure::Invalid(step, message)) => {
                (None, None, step.map(|place| place + 1), message)
            }
        };
        let unmet = std::mem::take(&mut self.unmet_goals);
        Ok(Validation { valid: cost.is_some(), cost, makespan, length, step, unmet, message })
    }

    /// Takes the steps, and the timed facts after them too if it goes `to_the_end`. It gives the
    /// times of the last step's last event, and of the last happening.
    fn take_all(&mut self, to_the_end: bool) -> Result<(Watches<'a>, Number, Number), Failure> {
        let (model, (mut events, fault)) = (self.model, events(self.model, self.steps));
        let fault = fault.map(|(place, why)| self.failure(Some(place), "", why.into()));
        // The steps before it may fail first. With time, they could do so for want of it.
        let fault = match fault {
            Some(fault) if model.is_temporal() => return Err(fault),
            fault => fault,
        };
        let last = events.iter().rfind(|event| event.step.is_some());
        let last = last.map(|event| event.time.clone()).unwrap_or_default();
        events.retain(|event| to_the_end || event.time <= last);
        let (mut watches, mut now) = (Watches::new(model, &mut self.state)?, Number::ZERO);
        for happening in happenings(model, &events) {
            self.watch(&mut watches, &now, Some(&happening[0].time))?;
            now = happening[0].time.clone();
            self.take_together(happening)?;
            self.check_invariants(&now)?;
        }
        fault.map_or(Ok((watches, last, now)), Err)
    }

    /// The cost of the plan, and its makespan if it is temporal.
    fn run(&mut self) -> Result<(Number, Option<Number>), Failure> {
        let (model, (mut watches, last, now)) = (self.model, self.take_all(true)?);
        let steps = counted(self.steps.len() as u64, "step");
        let mut unmet = Vec::new();
        self.state.blame(
            &model.goal,
            &mut Scope::new(&model.goal_variables, &[]),
            &mut |state, part, scope| {
                self.unmet_goals.push(state.written(part, scope));
                unmet.extend((unmet.len() < MOST_NAMED).then(|| state.explained(part, scope)));
                false
            },
        )?;
        if !unmet.is_empty() {
            let more = self.unmet_goals.len() - unmet.len();
            unmet.extend((more > 0).then(|| format!("{more} more, which --json lists")));
            let unmet = unmet.join("; and ");
            return Err(Failure::Invalid(
                None,
                format!("After {steps} the goal is not reached: it needs {unmet}."),
            ));
        }
        self.watch(&mut watches, &now, None)?;
        let makespan = model.is_temporal().then_some(last);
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
        let mut before = Vec::new();
        if let Some(teller) = &mut self.teller {
            for (event, footprint) in events.iter().zip(&footprints) {
                teller.link(event, footprint, &mut self.state)?;
                before.push(Teller::look(footprint, &self.state));
            }
        }
        let (changes, updates): (Vec<_>, Vec<_>) =
            footprints.into_iter().map(|it| (it.changes, it.updates)).unzip();
        self.state.change(changes.concat());
        updates.into_iter().flatten().try_for_each(|update| self.state.update(update))?;
        if let Some(teller) = &mut self.teller {
            events
                .iter()
                .zip(before)
                .for_each(|(event, before)| teller.tell(event, self.steps, before, &self.state));
        }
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
        let is_read = has_company || self.teller.is_some();
        recall(&mut self.state, true);
        for Effect { variables, condition, changes, updates } in effects {
            self.state.find(variables, condition, true, &mut scope, &mut |scope| {
                all.conditions.extend(is_read.then(|| (condition, scope.clone())));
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

    /// The first part of `formula` that is to blame, if it is false.
    fn unmet(&mut self, formula: &Formula, scope: &mut Scope) -> Result<Option<String>, Stop> {
        let mut unmet = None;
        self.state.blame(formula, scope, &mut |state, part, scope| {
            unmet = Some(state.explained(part, scope));
            true
        })?;
        Ok(unmet)
    }
}
