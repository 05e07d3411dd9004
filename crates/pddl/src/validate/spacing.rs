//! Finds the events of a schedule that are closer than epsilon and might interfere.
//!
//! The scheduler orders what matters to the goal. But PDDL also keeps apart events that merely
//! mention the same fact, even one that never changes or that no goal needs.

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_planning::Number;
use rustc_hash::FxHashSet;

use super::Step;
use super::events::{Event, events};
use super::interference::{Access, Footprint, accesses};
use super::numbers::NewValue;
use super::state::{Fact, State};
use crate::model::{Change, Effect, Model, Moment};

/// An event as its step and its side, or else as its fixed time.
type Origin = Result<(usize, usize), Number>;

/// What each event of a plan may touch, whatever the state is.
pub(crate) struct Spacing {
    events: Vec<(Origin, FxHashSet<(Fact, Access)>)>,
    epsilon: Number,
}

impl Spacing {
    pub(crate) fn new(model: &Model, steps: &[Step], budget: &Budget) -> Result<Self, Stop> {
        let mut state = State::start(model, budget);
        let touched = events(model, steps).0.into_iter().map(|event| {
            let place =
                event.step.map(|step| (step, usize::from(event.moment == Some(Moment::End))));
            let touched = accesses(model, &widest_footprint(model, &event), &mut state.meter)?;
            Ok((place.ok_or(event.time), touched.into_iter().collect()))
        });
        let mut events: Vec<_> = touched.try_collect()?;
        events.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(Self { events, epsilon: model.epsilon.clone() })
    }

    /// The starts (0) and ends (1) of steps that must be put off, each with until when, if `time`
    /// gives their times now.
    pub(crate) fn delays(
        &self,
        time: impl Fn(usize, usize) -> Number,
    ) -> Vec<(usize, usize, Number)> {
        let timed = self.events.iter().map(|(place, touched)| {
            (
                place.clone().map_or_else(|fixed| fixed, |(step, side)| time(step, side)),
                place.as_ref().ok(),
                touched,
            )
        });
        let (timed, mut delays) =
            (timed.sorted_by(|one, other| one.0.cmp(&other.0)).collect_vec(), Vec::new());
        for (place, (first_time, first, own)) in timed.iter().enumerate() {
            let clear = first_time + &self.epsilon;
            for (time, second, touched) in timed[place + 1..].iter().take_while(|it| it.0 < clear) {
                let meets = |one: &FxHashSet<(Fact, Access)>, other: &FxHashSet<_>| {
                    one.iter().any(|(fact, access)| {
                        access.rivals().iter().any(|&it| other.contains(&(fact.clone(), it)))
                    })
                };
                if meets(own, touched) || meets(touched, own) {
                    let delayed = second
                        .map(|it| (it, clear.clone()))
                        .or(first.map(|it| (it, time + &self.epsilon)));
                    delays.extend(delayed.map(|(&(step, side), until)| (step, side, until)));
                }
            }
        }
        delays
    }
}

/// The footprint that an event would have if all its effects happened.
fn widest_footprint<'a>(model: &Model, event: &Event<'a>) -> Footprint<'a> {
    let (mut all, mut scope) = (Footprint::of_condition(event), event.scope.clone());
    for Effect { variables, condition, changes, updates } in event.parts().1 {
        let members = variables.iter().map(|&it| &model.types[scope.variables[it].of_type].members);
        for objects in members.multi_cartesian_product() {
            variables.iter().zip(objects).for_each(|(&it, &object)| scope.values[it] = object);
            all.conditions.push((condition, scope.clone()));
            all.changes.extend(changes.iter().map(|(atom, value)| (scope.fact(atom), *value)));
            for update in updates {
                update.amount.visit(&mut |atom| all.inputs.push(scope.fact(atom)));
                let assigns = !matches!(update.change, Change::Increase | Change::Decrease);
                all.updates.push(NewValue {
                    function: scope.fact(&update.function),
                    assigns,
                    value: Number::ZERO,
                });
            }
        }
    }
    all
}
