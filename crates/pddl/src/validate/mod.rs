//! Replays a plan on the problem as it was written. It shares no code with the grounder, so that it
//! catches the grounder's faults.

mod interference;
mod state;
mod steps;

use itertools::Itertools;
use pegplan_base::limits::Budget;
use pegplan_base::text::{counted, quoted};
use pegplan_base::{Error, Stop};
use rustc_hash::FxHashMap;
use serde::Serialize;

use self::interference::{Conflict, Footprint, find_conflict};
use self::state::{Scope, State, UNBOUND};
pub(super) use self::steps::{Step, read_steps};
use super::cost::Cost;
use super::model::{Amount, Atom, Effect, Formula, Model, Object, Schema, Term};
use super::spelling::unknown;

/// A condition that fails is cut short after so many characters.
const LONGEST_CONDITION: usize = 300;

/// Whether a plan is valid, from [`Problem::check`](super::Problem::check).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Validation {
    valid: bool,
    pub(super) cost: Option<Cost>,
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
        self.cost.map(Cost::to_f64)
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
        cost: model.initial_cost.unwrap_or_default(),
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
    let message = format!("The plan is valid: {steps}, cost {}.", replay.cost);
    Ok(Validation { valid: true, cost: Some(replay.cost), length, step: None, message })
}

struct Replay<'a> {
    model: &'a Model,
    state: State<'a>,
    schemas: FxHashMap<&'a str, &'a Schema>,
    objects: FxHashMap<&'a str, Object>,
    cost: Cost,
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
            && let Some(Conflict { place, other, fact, value }) =
                find_conflict(self.model, &footprints, &mut self.state.meter)?
        {
            let fact =
                self.model.applied(&self.model.predicates[fact[0] as usize].name, &fact[1..]);
            let (other, verb) = (&steps[other], if value { "adds" } else { "deletes" });
            let why = format!("it conflicts with {other}, which {verb} {fact} at the same time");
            return Ok(Some((place, why)));
        }
        self.state.change(footprints.into_iter().flat_map(|step| step.changes).collect());
        Ok(None)
    }

    /// Checks and pays for a step, but leaves the state as it is.
    fn prepare(&mut self, step: &Step, has_company: bool) -> Result<Footprint<'a>, Error> {
        let (schema, arguments) = self.resolve(step)?;
        let mut scope = Scope::new(&schema.variables, &arguments);
        if let Some(unmet) = self.unmet(&schema.precondition, &mut scope)? {
            let when = if has_company { " before any step of the same time" } else { "" };
            return Err(format!("it needs {unmet}{when}").into());
        }
        self.pay(schema, &scope)?;
        let (mut conditions, mut changes) = (Vec::new(), Vec::new());
        conditions.extend(has_company.then(|| (&schema.precondition, scope.clone())));
        for Effect { variables, condition, changes: own } in &schema.effects {
            self.state.find(variables, condition, true, &mut scope, &mut |scope| {
                conditions.extend(has_company.then(|| (condition, scope.clone())));
                changes.extend(own.iter().map(|(atom, value)| (scope.fact(atom), *value)));
                false
            })?;
        }
        Ok(Footprint { conditions, changes })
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

    fn pay(&mut self, schema: &Schema, scope: &Scope) -> Result<(), String> {
        if self.model.initial_cost.is_none() {
            self.cost = self.cost.plus(Cost::ONE);
        }
        for effect in &schema.cost_effects {
            let amount = match &effect.amount {
                Amount::Number(number) => *number,
                Amount::Function(atom) => {
                    let function = &self.model.functions[atom.symbol];
                    let objects = atom.objects(&scope.values).collect_vec();
                    let cost = self.model.applied(&function.name, &objects);
                    let missing = || format!("its cost {cost} has no value");
                    *function.values.get(&objects).ok_or_else(missing)?
                }
            };
            if effect.counts {
                self.cost = self.cost.plus(amount);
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
                self.unmet(body, &mut Scope { variables: scope.variables, values })
            }
            _ if self.state.holds(formula, scope)? => Ok(None),
            _ => {
                let mut text = self.written(formula, scope);
                if let Some((end, _)) = text.char_indices().nth(LONGEST_CONDITION) {
                    text.replace_range(end.., "...");
                }
                Ok(Some(text))
            }
        }
    }

    fn written(&self, formula: &Formula, scope: &Scope) -> String {
        let list = |head: &str, items: Vec<String>| {
            format!("({})", [head].into_iter().chain(items.iter().map(String::as_str)).format(" "))
        };
        let all = |parts: &[Formula]| parts.iter().map(|it| self.written(it, scope)).collect();
        let term = |&term: &Term| match (term, term.value(&scope.values)) {
            (Term::Variable(variable), UNBOUND) => scope.variables[variable].name.clone(),
            (_, object) => self.model.objects[object as usize].clone(),
        };
        match formula {
            Formula::Atom(Atom { symbol, terms }) => {
                list(&self.model.predicates[*symbol].name, terms.iter().map(term).collect())
            }
            Formula::Not(inner) => list("not", vec![self.written(inner, scope)]),
            Formula::And(parts) => list("and", all(parts)),
            Formula::Or(parts) => list("or", all(parts)),
            Formula::Exists(bound, body) | Formula::Forall(bound, body) => {
                let head = if matches!(formula, Formula::Exists(..)) { "exists" } else { "forall" };
                let names = bound.iter().map(|&it| &scope.variables[it].name).join(" ");
                list(head, vec![format!("({names})"), self.written(body, scope)])
            }
        }
    }
}
