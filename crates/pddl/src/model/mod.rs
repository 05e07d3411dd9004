//! A domain and a problem as they were written, with every name resolved to a number.

mod actions;
mod formulas;

use std::fmt::{self, Display};
use std::ops::Range;

use pegplan_base::lists::Lists;
use pegplan_planning::Number;
use rustc_hash::FxHashMap;

pub(super) use self::actions::{
    Axiom, Change, Constraint, Durative, Effect, Modality, Moment, Schema, Update,
};
pub(super) use self::formulas::{Atom, Compare, Expression, Formula, Operation, Term, Variable};

/// An object's place in [`Model::objects`].
pub(super) type Object = u32;
/// The type that every object has.
pub(super) const ANY_TYPE: usize = 0;
/// The predicate `=`.
pub(super) const EQUALITY: usize = 0;
/// The two functions that need no declaration.
pub(super) const TOTAL_COST: &str = "total-cost";
pub(super) const TOTAL_TIME: &str = "total-time";

#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    pub(super) name: String,
    pub(super) objects: Vec<String>,
    pub(super) types: Vec<Type>,
    pub(super) predicates: Vec<Predicate>,
    pub(super) functions: Vec<Function>,
    pub(super) schemas: Vec<Schema>,
    pub(super) axioms: Vec<Axiom>,
    /// Each fact that is true at the start, as its predicate and then its objects.
    pub(super) init: Lists<u32>,
    /// The place of the `:init` in the problem's text.
    pub(super) init_span: Range<usize>,
    pub(super) goal: Formula,
    pub(super) goal_variables: Vec<Variable>,
    pub(super) constraints: Vec<Constraint>,
    /// The least gap between events that interfere.
    pub(super) epsilon: Number,
    /// Without one, a plan costs its length.
    pub(super) metric: Option<Metric>,
}

/// What a plan costs, as an expression about the state at its end.
#[derive(Clone, Debug)]
pub(super) struct Metric {
    pub(super) expression: Expression,
    pub(super) maximizes: bool,
}

/// Each `(either ...)` is a type of its own.
#[derive(Clone, Debug, Default)]
pub(super) struct Type {
    pub(super) name: String,
    /// Sorted, and with those of its subtypes.
    pub(super) members: Vec<Object>,
    /// Those directly below it.
    pub(super) subtypes: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Predicate {
    pub(super) name: String,
    pub(super) types: Vec<usize>,
    pub(super) role: Role,
    /// It says that a function has its last argument as its value.
    pub(super) is_function: bool,
    /// The start of a durative action leaves it for the end, if a condition of an effect held.
    pub(super) is_memo: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// No action changes it.
    Static,
    Fluent,
    /// It depends on no later stratum, and on its own only without negation.
    Derived {
        stratum: usize,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Function {
    pub(super) name: String,
    pub(super) types: Vec<usize>,
    pub(super) values: FxHashMap<Vec<Object>, Number>,
    /// The value for the arguments that have none of their own.
    pub(super) default: Option<Number>,
    pub(super) role: FunctionRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FunctionRole {
    /// No action changes it.
    Static,
    /// Actions only add to it, and nothing but the metric reads it. So it is no part of a state.
    Counter,
    Fluent,
}

impl Predicate {
    pub(super) fn new(name: String, types: Vec<usize>, role: Role) -> Self {
        Self { name, types, role, is_function: false, is_memo: false }
    }

    /// A fact of it, as PDDL writes that.
    pub(super) fn written(&self, mut arguments: Vec<String>) -> String {
        let value = self.is_function.then(|| arguments.pop()).flatten();
        arguments.insert(0, self.name.clone());
        let fact = format!("({})", arguments.join(" "));
        value.map(|value| format!("(= {fact} {value})")).unwrap_or(fact)
    }
}

impl Function {
    /// A counter that is given no value starts from 0, and so does a `total-cost` that is left alone.
    pub(super) fn at_start(&self, objects: &[Object]) -> Option<Number> {
        let is_counter = self.role == FunctionRole::Counter || self.name == TOTAL_COST;
        self.values
            .get(objects)
            .or(self.default.as_ref())
            .cloned()
            .or(is_counter.then_some(Number::ZERO))
    }
}

impl Type {
    pub(super) fn has(&self, object: Object) -> bool {
        self.members.binary_search(&object).is_ok()
    }
}

impl Model {
    /// Whether it has durative actions or timed facts.
    pub(super) fn is_temporal(&self) -> bool {
        self.schemas.iter().any(|schema| schema.durative.is_some() || schema.time.is_some())
    }

    /// Every condition: of actions, effects, rules and constraints, and the goal.
    pub(super) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let effects = self.schemas.iter().flat_map(Schema::all_effects);
        (self.schemas.iter().flat_map(Schema::conditions))
            .chain(self.constraints.iter().flat_map(|it| &it.formulas))
            .chain(effects.map(|effect| &effect.condition))
            .chain(self.axioms.iter().map(|axiom| &axiom.body))
            .chain([&self.goal])
    }

    /// For each predicate, whether a condition reads it.
    pub(super) fn predicates_read(&self) -> Vec<bool> {
        let mut is_read = vec![false; self.predicates.len()];
        self.formulas()
            .for_each(|it| it.visit_predicates(true, &mut |read, _| is_read[read] = true));
        is_read
    }

    /// For each function, whether anything but the metric reads it.
    pub(super) fn functions_read(&self) -> Vec<bool> {
        let mut is_read = vec![false; self.functions.len()];
        let mut note = |atom: &Atom| is_read[atom.symbol] = true;
        self.formulas().for_each(|formula| formula.visit_functions(&mut note));
        let effects = self.schemas.iter().flat_map(Schema::all_effects);
        effects.flat_map(|effect| &effect.updates).for_each(|it| it.amount.visit(&mut note));
        let bounds = self.schemas.iter().flat_map(|it| &it.durative).flat_map(|it| &it.bounds);
        bounds.for_each(|bound| bound.1.visit(&mut note));
        is_read
    }

    pub(super) fn add_function(
        &mut self,
        name: String,
        types: Vec<usize>,
        role: FunctionRole,
        default: Option<Number>,
    ) -> usize {
        self.functions.push(Function { name, types, values: FxHashMap::default(), default, role });
        self.functions.len() - 1
    }

    /// The static functions that `schema` always adds to a counter.
    pub(super) fn cost_functions<'a>(&self, schema: &'a Schema) -> Vec<&'a Atom> {
        let has_role = |atom: &Atom, role| self.functions[atom.symbol].role == role;
        let mut found = Vec::new();
        for update in schema.sure_effects().flat_map(|effect| &effect.updates) {
            if has_role(&update.function, FunctionRole::Counter) {
                update.amount.visit(&mut |atom| found.push(atom));
            }
        }
        found.retain(|atom| {
            has_role(atom, FunctionRole::Static) && self.functions[atom.symbol].default.is_none()
        });
        found
    }

    /// A cost as something to minimise. It also turns that back into the cost.
    pub(super) fn loss(&self, cost: &Number) -> Number {
        if self.maximizes() { -cost } else { cost.clone() }
    }

    pub(super) fn maximizes(&self) -> bool {
        self.metric.as_ref().is_some_and(|metric| metric.maximizes)
    }

    /// A fact, as PDDL writes it.
    pub(super) fn fact<'a>(&'a self, predicate: usize, objects: &'a [Object]) -> impl Display {
        let Predicate { name, is_function, .. } = &self.predicates[predicate];
        let (objects, value) = objects.split_at(objects.len() - usize::from(*is_function));
        Applied { model: self, name, objects, value: value.first().copied() }
    }

    /// Reads what [`Self::fact`] writes, as a predicate and then its objects.
    pub(super) fn fact_reader(&self) -> impl Fn(&str) -> Option<Vec<u32>> {
        let objects: FxHashMap<_, _> = self.objects.iter().map(String::as_str).zip(0..).collect();
        let predicates: FxHashMap<_, _> =
            self.predicates.iter().map(|it| (&*it.name, it.is_function)).zip(0..).collect();
        move |text| {
            let function = text.strip_prefix("(= (");
            let mut words =
                function.unwrap_or(text).split(['(', ')', ' ']).filter(|it| !it.is_empty());
            let predicate = *predicates.get(&(words.next()?, function.is_some()))?;
            let fact: Vec<u32> = [Some(predicate)]
                .into_iter()
                .chain(words.map(|it| objects.get(it).copied()))
                .collect::<Option<_>>()?;
            (fact.len() == 1 + self.predicates[predicate as usize].types.len()).then_some(fact)
        }
    }

    /// `(name object ...)`.
    pub(super) fn applied<'a>(&'a self, name: &'a str, objects: &'a [Object]) -> impl Display {
        Applied { model: self, name, objects, value: None }
    }
}

struct Applied<'a> {
    model: &'a Model,
    name: &'a str,
    objects: &'a [Object],
    value: Option<Object>,
}

impl Display for Applied<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.value.is_some() { "(= (" } else { "(" })?;
        f.write_str(self.name)?;
        for &object in self.objects {
            f.write_str(" ")?;
            f.write_str(&self.model.objects[object as usize])?;
        }
        if let Some(value) = self.value {
            write!(f, ") {}", self.model.objects[value as usize])?;
        }
        f.write_str(")")
    }
}
