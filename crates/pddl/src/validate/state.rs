//! A state of the unground problem, and the truth of formulas in it.
//!
//! Derived facts are worked out on demand. Each one that is asked for joins a queue, lowest stratum
//! first, and is looked at again whenever one that it has read turns true.

use std::collections::BTreeSet;

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Meter;
use pegplan_planning::Number;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Atom, Axiom, EQUALITY, Formula, Model, Object, Role, Term, Variable};

/// The value of a variable that has none yet.
pub(super) const UNBOUND: Object = Object::MAX;
/// Formulas between two looks at the limits.
const STRIDE: u64 = 1 << 12;
/// A type with fewer members is tried in full.
const WORTH_NARROWING: usize = 8;

/// A predicate or a function, and then its objects.
pub(super) type Fact = Vec<u32>;

/// The variables of a schema, an axiom or the goal, with their values.
#[derive(Clone)]
pub(crate) struct Scope<'a> {
    pub(crate) variables: &'a [Variable],
    pub(crate) values: Vec<Object>,
    pub(super) duration: Option<Number>,
}

impl<'a> Scope<'a> {
    pub(crate) fn new(variables: &'a [Variable], first: &[Object]) -> Self {
        let mut values = first.to_vec();
        values.resize(variables.len(), UNBOUND);
        Self { variables, values, duration: None }
    }

    pub(crate) fn fact(&self, atom: &Atom) -> Fact {
        [atom.symbol as u32].into_iter().chain(atom.objects(&self.values)).collect()
    }
}

type FactsByObject<'a> = FxHashMap<Object, Vec<&'a [Object]>>;

pub(crate) struct State<'a> {
    pub(super) model: &'a Model,
    pub(super) facts: FxHashSet<Fact>,
    /// The values of the functions that have been changed.
    pub(super) values: FxHashMap<Fact, Number>,
    /// For a static predicate and a column, its facts by the object there. Made when first needed.
    statics: FxHashMap<(usize, usize), FactsByObject<'a>>,
    axioms: Vec<Vec<&'a Axiom>>,
    derived: Derived,
    pub(crate) meter: Meter<'a>,
}

/// The derived facts that have been asked for in this state.
#[derive(Default)]
struct Derived {
    numbers: FxHashMap<Fact, usize>,
    entries: Vec<Entry>,
    /// Strata and numbers.
    queue: BTreeSet<(usize, usize)>,
    /// The one whose rules are being tried.
    current: Option<(usize, usize)>,
    /// It has read one of a lower stratum that is not settled, so the result is void.
    is_premature: bool,
}

struct Entry {
    fact: Fact,
    is_true: bool,
    readers: Vec<(usize, usize)>,
}

impl<'a> State<'a> {
    pub(crate) fn start(model: &'a Model, budget: &'a Budget) -> Self {
        let facts = model.init.iter().map(<[u32]>::to_vec).collect();
        Self { facts, ..Self::without_facts(model, budget) }
    }

    pub(crate) fn without_facts(model: &'a Model, budget: &'a Budget) -> Self {
        let mut axioms = vec![Vec::new(); model.predicates.len()];
        model.axioms.iter().for_each(|rule| axioms[rule.head.symbol].push(rule));
        let (facts, values, statics, derived) = Default::default();
        Self { model, facts, values, statics, axioms, derived, meter: Meter::new(budget, STRIDE) }
    }

    /// Deletes, and then adds.
    pub(super) fn change(&mut self, mut changes: Vec<(Fact, bool)>) {
        changes.sort_by_key(|change| change.1);
        for (fact, value) in changes {
            if value {
                self.facts.insert(fact);
            } else {
                self.facts.remove(&fact);
            }
        }
        self.derived = Derived::default();
    }

    pub(crate) fn holds(&mut self, formula: &Formula, scope: &mut Scope) -> Result<bool, Stop> {
        self.meter.spend(1)?;
        match formula {
            Formula::Atom(atom) => {
                let fact = scope.fact(atom);
                match self.model.predicates[atom.symbol].role {
                    Role::Derived { stratum } => self.is_derived(fact, stratum),
                    _ if atom.symbol == EQUALITY => Ok(fact[1] == fact[2]),
                    _ => Ok(self.facts.contains(&fact)),
                }
            }
            Formula::Compare(compare) => {
                let [left, right] = &compare.sides;
                let sides = self.evaluate(left, scope)?.zip(self.evaluate(right, scope)?);
                Ok(sides
                    .map_or(compare.if_undefined, |it| compare.relation.admits(it.0.cmp(&it.1))))
            }
            Formula::Not(inner) => Ok(!self.holds(inner, scope)?),
            Formula::And(parts) | Formula::Or(parts) => {
                let decisive = matches!(formula, Formula::Or(_));
                for part in parts {
                    if self.holds(part, scope)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            Formula::Exists(bound, body) => self.find(bound, body, true, scope, &mut |_| true),
            Formula::Forall(bound, body) => {
                Ok(!self.find(bound, body, false, scope, &mut |_| true)?)
            }
        }
    }

    /// Shows `accept` the values of `bound` that give `formula` `value`, until it accepts some.
    pub(super) fn find<'s>(
        &mut self,
        bound: &[usize],
        formula: &Formula,
        value: bool,
        scope: &mut Scope<'s>,
        accept: &mut dyn FnMut(&Scope<'s>) -> bool,
    ) -> Result<bool, Stop> {
        let Some((&variable, others)) = bound.split_first() else {
            return Ok(self.holds(formula, scope)? == value && accept(scope));
        };
        let of_type = &self.model.types[scope.variables[variable].of_type];
        let is_large = of_type.members.len() >= WORTH_NARROWING;
        let mut few = is_large.then(|| self.candidates(variable, formula, value, scope)).flatten();
        if let Some(few) = &mut few {
            few.retain(|&object| of_type.has(object));
            few.sort_unstable();
            few.dedup();
        }
        let mut is_found = false;
        for &object in few.as_ref().unwrap_or(&of_type.members) {
            scope.values[variable] = object;
            is_found = self.find(others, formula, value, scope, accept)?;
            if is_found {
                break;
            }
        }
        scope.values[variable] = UNBOUND;
        Ok(is_found)
    }

    /// Objects among which `variable` must be for `formula` to have `value`, if static facts tell.
    fn candidates(
        &mut self,
        variable: usize,
        formula: &Formula,
        value: bool,
        scope: &Scope,
    ) -> Option<Vec<Object>> {
        match (formula, value) {
            (Formula::Atom(atom), true) => self.static_partners(variable, atom, scope),
            (Formula::Not(inner), _) => self.candidates(variable, inner, !value, scope),
            (Formula::And(parts), true) | (Formula::Or(parts), false) => {
                let each =
                    parts.iter().filter_map(|it| self.candidates(variable, it, value, scope));
                each.min_by_key(Vec::len)
            }
            (Formula::And(parts) | Formula::Or(parts), _) => {
                let each = parts.iter().map(|part| self.candidates(variable, part, value, scope));
                each.collect::<Option<Vec<_>>>().map(|each| each.concat())
            }
            (Formula::Exists(_, body), true) | (Formula::Forall(_, body), false) => {
                self.candidates(variable, body, value, scope)
            }
            _ => None,
        }
    }

    fn static_partners(
        &mut self,
        variable: usize,
        atom: &Atom,
        scope: &Scope,
    ) -> Option<Vec<Object>> {
        let model = self.model;
        if model.predicates[atom.symbol].role != Role::Static || atom.symbol == EQUALITY {
            return None;
        }
        let own = atom.terms.iter().position(|&term| term == Term::Variable(variable))?;
        let known = atom.objects(&scope.values).enumerate().filter(|it| it.1 != UNBOUND);
        let (column, object) =
            known.min_by_key(|it| matches!(atom.terms[it.0], Term::Object(_)))?;
        let by_object = self.statics.entry((atom.symbol, column)).or_insert_with(|| {
            let mut by_object = FactsByObject::default();
            for fact in model.init.iter().filter(|fact| fact[0] as usize == atom.symbol) {
                by_object.entry(fact[1 + column]).or_default().push(&fact[1..]);
            }
            by_object
        });
        Some(by_object.get(&object).into_iter().flatten().map(|objects| objects[own]).collect())
    }

    fn is_derived(&mut self, fact: Fact, stratum: usize) -> Result<bool, Stop> {
        let Derived { numbers, entries, queue, current, is_premature } = &mut self.derived;
        let number = *numbers.entry(fact).or_insert_with_key(|fact| {
            entries.push(Entry { fact: fact.clone(), is_true: false, readers: Vec::new() });
            queue.insert((stratum, entries.len() - 1));
            entries.len() - 1
        });
        match *current {
            Some(reader) if reader.0 == stratum => entries[number].readers.push(reader),
            Some(_) => *is_premature |= queue.contains(&(stratum, number)),
            None => self.settle()?,
        }
        Ok(self.derived.entries[number].is_true)
    }

    fn settle(&mut self) -> Result<(), Stop> {
        while let Some(next @ (_, number)) = self.derived.queue.pop_first() {
            if self.derived.entries[number].is_true {
                continue;
            }
            self.derived.current = Some(next);
            let follows = self.follows(&self.derived.entries[number].fact.clone())?;
            let Derived { entries, queue, is_premature, .. } = &mut self.derived;
            if std::mem::take(is_premature) {
                queue.insert(next);
            } else if follows {
                entries[number].is_true = true;
                queue.extend(entries[number].readers.drain(..));
            }
        }
        self.derived.current = None;
        Ok(())
    }

    fn follows(&mut self, fact: &[u32]) -> Result<bool, Stop> {
        let (objects, types) = (&fact[1..], &self.model.types);
        for rule in self.axioms[fact[0] as usize].clone() {
            let fits =
                objects.iter().zip(&rule.variables).all(|(&it, of)| types[of.of_type].has(it));
            if fits && self.holds(&rule.body, &mut Scope::new(&rule.variables, objects))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
