//! Steps at the same time must not interfere, as Fox and Long (2003) define it: none changes a fact
//! that another's conditions mention, and none adds a fact that another deletes.

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::meter::Meter;
use rustc_hash::{FxHashMap, FxHashSet};

use super::state::{Fact, Scope};
use crate::model::{Formula, Model, Role};

/// What one step reads and changes.
pub(super) struct Footprint<'a> {
    /// Its precondition, and the conditions of the effects that it has.
    pub(super) conditions: Vec<(&'a Formula, Scope<'a>)>,
    pub(super) changes: Vec<(Fact, bool)>,
}

/// The step at `place` reads `fact` or gives it the opposite of `value`, which is what the step at
/// `other` gives it.
pub(super) struct Conflict {
    pub(super) place: usize,
    pub(super) other: usize,
    pub(super) fact: Fact,
    pub(super) value: bool,
}

pub(super) fn find_conflict(
    model: &Model,
    steps: &[Footprint],
    meter: &mut Meter,
) -> Result<Option<Conflict>, Stop> {
    let mut setters = FxHashMap::<_, Vec<usize>>::default();
    for (place, step) in steps.iter().enumerate() {
        for (fact, value) in step.changes.iter().unique() {
            setters.entry((fact, *value)).or_default().push(place);
        }
    }
    for (place, step) in steps.iter().enumerate() {
        let read = facts_read(model, step, meter)?;
        let undone = step.changes.iter().map(|(fact, value)| (fact, !value));
        for (fact, value) in read.iter().cartesian_product([false, true]).chain(undone) {
            let mut others = setters.get(&(fact, value)).into_iter().flatten();
            if let Some(&other) = others.find(|&&other| other != place) {
                return Ok(Some(Conflict { place, other, fact: fact.clone(), value }));
            }
        }
    }
    Ok(None)
}

/// Every fact that can change and that the step's conditions mention, if only through a rule.
fn facts_read(model: &Model, step: &Footprint, meter: &mut Meter) -> Result<Vec<Fact>, Stop> {
    let (mut read, mut seen) = (Vec::new(), FxHashSet::default());
    let mut note =
        |fact: Fact, read: &mut Vec<Fact>| read.extend(seen.insert(fact.clone()).then_some(fact));
    for (formula, scope) in &step.conditions {
        mention(model, formula, &mut scope.clone(), &mut |fact| note(fact, &mut read), meter)?;
    }
    let mut next = 0;
    while let Some(fact) = read.get(next).cloned() {
        next += 1;
        for rule in model.axioms.iter().filter(|rule| rule.head.symbol == fact[0] as usize) {
            let scope = &mut Scope::new(&rule.variables, &fact[1..]);
            mention(model, &rule.body, scope, &mut |fact| note(fact, &mut read), meter)?;
        }
    }
    Ok(read)
}

fn mention(
    model: &Model,
    formula: &Formula,
    scope: &mut Scope,
    found: &mut dyn FnMut(Fact),
    meter: &mut Meter,
) -> Result<(), Stop> {
    meter.spend(1)?;
    match formula {
        Formula::Atom(atom) if model.predicates[atom.symbol].role == Role::Static => {}
        Formula::Atom(atom) => found(scope.fact(atom)),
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
