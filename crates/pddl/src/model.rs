//! A domain and a problem as they were written, with every name resolved to a number.

use std::fmt::{self, Display};
use std::ops::Range;

use pegplan_base::lists::Lists;
use pegplan_planning::{Number, Relation};
use rustc_hash::FxHashMap;

/// An object's place in [`Model::objects`].
pub(super) type Object = u32;
/// The type that every object has.
pub(super) const ANY_TYPE: usize = 0;
/// The predicate `=`.
pub(super) const EQUALITY: usize = 0;
/// The two functions that need no declaration.
pub(super) const TOTAL_COST: &str = "total-cost";
pub(super) const TOTAL_TIME: &str = "total-time";

#[derive(Debug, Default)]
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
    /// Without one, a plan costs its length.
    pub(super) metric: Option<Metric>,
}

/// What a plan costs, as an expression about the state at its end.
#[derive(Debug)]
pub(super) struct Metric {
    pub(super) expression: Expression,
    pub(super) maximizes: bool,
}

/// Each `(either ...)` is a type of its own.
#[derive(Debug, Default)]
pub(super) struct Type {
    pub(super) name: String,
    /// Sorted, and with those of its subtypes.
    pub(super) members: Vec<Object>,
    /// Those directly below it.
    pub(super) subtypes: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Predicate {
    pub(super) name: String,
    pub(super) types: Vec<usize>,
    pub(super) role: Role,
    /// It says that a function has its last argument as its value.
    pub(super) is_function: bool,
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

#[derive(Debug)]
pub(super) struct Function {
    pub(super) name: String,
    pub(super) types: Vec<usize>,
    pub(super) values: FxHashMap<Vec<Object>, Number>,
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

#[derive(Debug)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) of_type: usize,
}

/// A variable is known by its place among all those of its schema, axiom or goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Variable(usize),
    Object(Object),
}

/// A predicate, or in an [`Expression`] or an [`Update`] a function, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Atom {
    pub(super) symbol: usize,
    pub(super) terms: Vec<Term>,
}

#[derive(Clone, Debug)]
pub(super) enum Formula {
    Atom(Atom),
    Compare(Box<Compare>),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Exists(Vec<usize>, Box<Formula>),
    Forall(Vec<usize>, Box<Formula>),
}

#[derive(Clone, Debug)]
pub(super) struct Compare {
    pub(super) sides: [Expression; 2],
    pub(super) relation: Relation,
    /// Its truth where a side has no value. It is true under an odd number of negations, so that
    /// neither a comparison nor its negation then holds.
    pub(super) if_undefined: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Number(Number),
    Function(Atom),
    /// `Subtract` with one operand negates it.
    Operation(Operation, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Default for Formula {
    fn default() -> Self {
        Self::And(Vec::new())
    }
}

/// An action with parameters.
#[derive(Debug)]
pub(super) struct Schema {
    pub(super) name: String,
    /// The first `arity` are the parameters.
    pub(super) variables: Vec<Variable>,
    pub(super) arity: usize,
    pub(super) precondition: Formula,
    /// The first has no variables and no condition.
    pub(super) effects: Vec<Effect>,
}

/// For all values of `variables` that meet `condition`, each atom gets its value, and the
/// updates are made.
#[derive(Debug, Default)]
pub(super) struct Effect {
    pub(super) variables: Vec<usize>,
    pub(super) condition: Formula,
    pub(super) changes: Vec<(Atom, bool)>,
    pub(super) updates: Vec<Update>,
}

/// A numeric effect.
#[derive(Clone, Debug)]
pub(super) struct Update {
    pub(super) change: Change,
    pub(super) function: Atom,
    pub(super) amount: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Assign,
    Increase,
    Decrease,
    ScaleUp,
    ScaleDown,
}

/// A rule for a derived predicate.
#[derive(Debug)]
pub(super) struct Axiom {
    /// Its terms are the first variables, in order.
    pub(super) head: Atom,
    pub(super) variables: Vec<Variable>,
    pub(super) body: Formula,
}

impl Term {
    pub(super) fn variable(&self) -> Option<usize> {
        if let Self::Variable(variable) = *self { Some(variable) } else { None }
    }

    pub(super) fn value(self, binding: &[Object]) -> Object {
        match self {
            Self::Variable(variable) => binding[variable],
            Self::Object(object) => object,
        }
    }
}

impl Atom {
    pub(super) fn objects(&self, binding: &[Object]) -> impl Iterator<Item = Object> + Clone {
        self.terms.iter().map(|term| term.value(binding))
    }
}

impl Predicate {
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
        self.values.get(objects).cloned().or(is_counter.then_some(Number::ZERO))
    }
}

impl Operation {
    pub(super) fn sign(self) -> &'static str {
        ["+", "-", "*", "/"][self as usize]
    }
}

impl Change {
    pub(super) fn named(word: &str) -> Option<Self> {
        Some(match word {
            "assign" => Self::Assign,
            "increase" => Self::Increase,
            "decrease" => Self::Decrease,
            "scale-up" => Self::ScaleUp,
            "scale-down" => Self::ScaleDown,
            _ => return None,
        })
    }
}

impl Expression {
    /// Shows `found` each function that it reads.
    pub(super) fn visit<'a>(&'a self, found: &mut impl FnMut(&'a Atom)) {
        match self {
            Self::Number(_) => {}
            Self::Function(atom) => found(atom),
            Self::Operation(_, operands) => operands.iter().for_each(|it| it.visit(found)),
        }
    }
}

impl Formula {
    /// Shows `found` each numeric function that it reads.
    pub(super) fn visit_functions<'a>(&'a self, found: &mut impl FnMut(&'a Atom)) {
        match self {
            Self::Atom(_) => {}
            Self::Compare(compare) => compare.sides.iter().for_each(|side| side.visit(found)),
            Self::Not(inner) | Self::Exists(_, inner) | Self::Forall(_, inner) => {
                inner.visit_functions(found)
            }
            Self::And(parts) | Self::Or(parts) => {
                parts.iter().for_each(|it| it.visit_functions(found))
            }
        }
    }
}

impl Type {
    pub(super) fn has(&self, object: Object) -> bool {
        self.members.binary_search(&object).is_ok()
    }
}

impl Model {
    /// The static functions that `schema` always adds to a counter.
    pub(super) fn cost_functions<'a>(&self, schema: &'a Schema) -> Vec<&'a Atom> {
        let has_role = |atom: &Atom, role| self.functions[atom.symbol].role == role;
        let mut found = Vec::new();
        for update in &schema.effects[0].updates {
            if has_role(&update.function, FunctionRole::Counter) {
                update.amount.visit(&mut |atom| found.push(atom));
            }
        }
        found.retain(|atom| has_role(atom, FunctionRole::Static));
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
