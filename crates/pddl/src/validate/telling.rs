//! Writes down what a replay does, for `--show` and the drawings.

use itertools::Itertools;
use pegplan_base::Stop;
use rustc_hash::FxHashMap;

use super::Step;
use super::events::Event;
use super::interference::{Access, Footprint, accesses};
use super::state::{Fact, State};
use crate::model::{FunctionRole, Model, Role, Schema, TOTAL_TIME};
use crate::story::{Scene, Story, Told};

pub(super) struct Teller {
    pub(super) story: Story,
    /// The step that last changed each fact, and each function (true).
    changers: FxHashMap<(Fact, bool), usize>,
    /// The steps that have read each since then.
    readers: FxHashMap<(Fact, bool), Vec<usize>>,
}

/// The parameter that says who takes an action: of those whose type no action takes twice, as it
/// would a place, the one whose type the most actions have.
fn actor(model: &Model, schema: &Schema) -> Option<usize> {
    let rank = |&parameter: &usize| {
        let of_type = schema.variables[parameter].of_type;
        let counts = model
            .schemas
            .iter()
            .map(|it| it.variables[..it.arity].iter().filter(|it| it.of_type == of_type).count());
        (counts.clone().any(|count| count > 1), counts.filter(|&count| count == 0).count())
    };
    (0..schema.arity).min_by_key(rank)
}

impl Teller {
    pub(super) fn new(state: &State, steps: &[Step], events: &[Event]) -> Self {
        let model = state.model;
        let facts = model
            .init
            .iter()
            .filter(|fact| model.predicates[fact[0] as usize].role == Role::Fluent);
        let facts = facts.map(|fact| model.fact(fact[0] as usize, &fact[1..]).to_string());
        let functions = (0..).zip(&model.functions).filter(|it| it.1.role != FunctionRole::Static);
        let values = functions.flat_map(|(number, it)| {
            it.values.keys().map(move |key| [&[number], &key[..]].concat())
        });
        let start =
            facts.chain(values.filter_map(|it| value(state, &it))).sorted().dedup().collect();
        let actors = model.schemas.iter().map(|schema| actor(model, schema)).collect_vec();
        let mut told = steps
            .iter()
            .map(|step| Told {
                name: step.to_string(),
                actor: step.name.clone(),
                ..Told::default()
            })
            .collect_vec();
        for (Event { time, moment, schema, .. }, step) in
            events.iter().filter_map(|it| Some((it, it.step?)))
        {
            let own = &mut told[step];
            own.action = model.schemas.iter().position(|it| it.name == schema.name).unwrap_or(0);
            own.actor =
                actors[own.action].map_or(&schema.name, |it| &steps[step].arguments[it]).clone();
            own.times[usize::from(*moment == Some(crate::model::Moment::End))..]
                .fill(time.to_f64());
        }
        let story = Story {
            title: model.name.clone(),
            start,
            steps: told,
            is_temporal: model.is_temporal(),
            ..Story::default()
        };
        Self { story, changers: FxHashMap::default(), readers: FxHashMap::default() }
    }

    /// Takes note of an event, before any of its happening has changed the state.
    pub(super) fn link(
        &mut self,
        event: &Event,
        footprint: &Footprint,
        state: &mut State,
    ) -> Result<(), Stop> {
        let Some(step) = event.step.filter(|_| !self.story.is_temporal) else { return Ok(()) };
        let read = accesses(state.model, footprint, &mut state.meter)?.into_iter();
        let read = read.filter(|it| matches!(it.1, Access::Test | Access::Read));
        for key in read.map(|(fact, access)| (fact, access == Access::Read)) {
            self.story.steps[step].predecessors.extend(self.changers.get(&key));
            self.readers.entry(key).or_default().push(step);
        }
        Ok(())
    }

    /// The facts and values that `footprint` touches, each with what is so of it now.
    pub(super) fn look(
        footprint: &Footprint,
        state: &State,
    ) -> Vec<((Fact, bool), Option<String>)> {
        let facts = footprint.changes.iter().map(|it| (it.0.clone(), false));
        let touched =
            facts.chain(footprint.updates.iter().map(|it| (it.function.clone(), true))).unique();
        touched.map(|key| (key.clone(), text(state, &key))).collect()
    }

    /// Takes note of what an event has changed, of what was seen `before` it.
    pub(super) fn tell(
        &mut self,
        event: &Event,
        steps: &[Step],
        before: Vec<((Fact, bool), Option<String>)>,
        state: &State,
    ) {
        let name = match self.story.is_temporal {
            true => format!("At {}, {}", event.time.to_decimal(), event.name(steps)),
            false => event.name(steps),
        };
        let mut scene = Scene { step: event.step, name, lost: Vec::new(), gained: Vec::new() };
        for (key, old) in before {
            let new = text(state, &key);
            if new != old {
                scene.lost.extend(old);
                scene.gained.extend(new);
                let Some(step) = event.step else { continue };
                let readers = self.readers.remove(&key).into_iter().flatten();
                let is_counter =
                    key.1 && state.model.functions[key.0[0] as usize].role == FunctionRole::Counter;
                let changer = self.changers.insert(key, step).filter(|_| !is_counter);
                self.story.steps[step]
                    .predecessors
                    .extend(readers.chain(changer).filter(|&it| it < step));
            }
        }
        self.story.scenes.push(scene);
    }
}

fn text(state: &State, (key, is_function): &(Fact, bool)) -> Option<String> {
    match is_function {
        true => value(state, key),
        false => state
            .facts
            .contains(key)
            .then(|| state.model.fact(key[0] as usize, &key[1..]).to_string()),
    }
}

fn value(state: &State, function: &[u32]) -> Option<String> {
    let value = state
        .value_of(function)
        .filter(|_| state.model.functions[function[0] as usize].name != TOTAL_TIME)?;
    Some(format!("(= {} {value})", state.function_name(function)))
}
