//! Steps at the same time must not interfere, as Fox and Long (2003) define it: none changes what
//! another reads, none adds a fact that another deletes, and none assigns a function that another
//! changes.

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::meter::Meter;
use rustc_hash::{FxHashMap, FxHashSet};

use super::events::Event;
use super::numbers::NewValue;
use super::state::{Fact, Scope, State};
use crate::model::{Formula, Model, Moment, Role};

/// What one step reads and changes.
pub(super) struct Footprint<'a> {
    /// Its precondition, and the conditions of the effects that it has.
    pub(super) conditions: Vec<(&'a Formula, Scope<'a>)>,
    /// The functions that its updates read.
    pub(super) inputs: Vec<Fact>,
    pub(super) changes: Vec<(Fact, bool)>,
    pub(super) updates: Vec<NewValue>,
}

/// The step at `place` clashes with the `effect` of the step at `other`, as in "adds (lit)".
pub(super) struct Conflict {
    pub(super) place: usize,
    pub(super) other: usize,
    pub(super) effect: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Access {
    Add,
    Delete,
    Test,
    Increase,
    Assign,
    Read,
}

impl Access {
    /// The changes that may not come at the same time.
    pub(super) fn rivals(self) -> &'static [Self] {
        match self {
            Self::Add => &[Self::Delete],
            Self::Delete => &[Self::Add],
            Self::Test => &[Self::Delete, Self::Add],
            Self::Increase => &[Self::Assign],
            Self::Assign | Self::Read => &[Self::Assign, Self::Increase],
        }
    }
}

impl<'a> Footprint<'a> {
    /// What `event` reads whatever its effects are: its condition, and the bounds on its duration.
    pub(super) fn of_condition(event: &Event<'a>) -> Self {
        let (mut inputs, scope) = (Vec::new(), &event.scope);
        let durative = event.schema.durative.iter().filter(|_| event.moment == Some(Moment::Start));
        durative
            .flat_map(|it| &it.bounds)
            .for_each(|it| it.1.visit(&mut |atom| inputs.push(scope.fact(atom))));
        Self {
            conditions: vec![(event.parts().0, scope.clone())],
            inputs,
            changes: Vec::new(),
            updates: Vec::new(),
        }
    }

    fn writes(&self) -> impl Iterator<Item = (&Fact, Access)> {
        let facts =
            self.changes.iter().map(|it| (&it.0, if it.1 { Access::Add } else { Access::Delete }));
        let access =
            |update: &NewValue| if update.assigns { Access::Assign } else { Access::Increase };
        facts.chain(self.updates.iter().map(move |it| (&it.function, access(it))))
    }
}

pub(super) fn find_conflict(
    steps: &[Footprint],
    state: &mut State,
) -> Result<Option<Conflict>, Stop> {
    let mut writers = FxHashMap::<_, Vec<usize>>::default();
    for (place, step) in steps.iter().enumerate() {
        step.writes().unique().for_each(|write| writers.entry(write).or_default().push(place));
    }
    for (place, step) in steps.iter().enumerate() {
        let all = accesses(state.model, step, &mut state.meter)?;
        for (fact, access) in &all {
            for &rival in access.rivals() {
                let mut others = writers.get(&(fact, rival)).into_iter().flatten();
                let Some(&other) = others.find(|&&other| other != place) else { continue };
                let name = || state.model.fact(fact[0] as usize, &fact[1..]);
                let effect = match rival {
                    Access::Add => format!("adds {}", name()),
                    Access::Delete => format!("deletes {}", name()),
                    _ => format!("changes {}", state.function_name(fact)),
                };
                return Ok(Some(Conflict { place, other, effect }));
            }
        }
    }
    Ok(None)
}

/// Every function, and every fact that can change, that the step changes or mentions, if only
/// through a rule.
pub(super) fn accesses(
    model: &Model,
    step: &Footprint,
    meter: &mut Meter,
) -> Result<Vec<(Fact, Access)>, Stop> {
    let mut read =
        step.inputs.iter().map(|function| (function.clone(), Access::Read)).collect_vec();
    let mut seen = FxHashSet::default();
    let mut note =
        |it: (Fact, Access), read: &mut Vec<_>| read.extend(seen.insert(it.clone()).then_some(it));
    for (formula, scope) in &step.conditions {
        mention(model, formula, &mut scope.clone(), &mut |it| note(it, &mut read), meter)?;
    }
    let mut next = 0;
    while let Some((fact, access)) = read.get(next).cloned() {
        next += 1;
        let rules = model.axioms.iter().filter(|_| access == Access::Test);
        for rule in rules.filter(|rule| rule.head.symbol == fact[0] as usize) {
            let scope = &mut Scope::new(&rule.variables, &fact[1..]);
            mention(model, &rule.body, scope, &mut |it| note(it, &mut read), meter)?;
        }
    }
    read.extend(step.writes().map(|(fact, access)| (fact.clone(), access)));
    Ok(read)
}

fn mention(
    model: &Model,
    formula: &Formula,
    scope: &mut Scope,
    found: &mut dyn FnMut((Fact, Access)),
    meter: &mut Meter,
) -> Result<(), Stop> {
    meter.spend(1)?;
    match formula {
        Formula::Atom(atom) if model.predicates[atom.symbol].role == Role::Static => {}
        Formula::Atom(atom) => found((scope.fact(atom), Access::Test)),
        Formula::Compare(_) => {
            formula.visit_functions(&mut |it| found((scope.fact(it), Access::Read)))
        }
        Formula::Not(inner) => mention(model, inner, scope, found, meter)?,
        Formula::And(parts) | Formula::Or(parts) => {
            parts.iter().try_for_each(|part| mention(model, part, scope, found, meter))?;
        }
        Formula::Exists(bound, body) | Formula::Forall(bound, body) => {
            let variables = scope.variables;
            let members = bound.iter().map(|&it| &model.types[variables[it].of_type].members);
            for objects in members.multi_cartesian_product() {
                bound.iter().zip(objects).for_each(|(&it, &object)| scope.values[it] = object);
                mention(model, body, scope, found, meter)?;
            }
        }
    }
    Ok(())
}
