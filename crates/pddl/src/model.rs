//! A domain and a problem as they were written, with every name resolved to a number.

use std::fmt::{self, Display};
use std::ops::Range;

use pegplan_base::lists::Lists;
use rustc_hash::FxHashMap;

use super::cost::Cost;

/// An object's place in [`Model::objects`].
pub(super) type Object = u32;
/// The type that every object has.
pub(super) const ANY_TYPE: usize = 0;
/// The predicate `=`.
pub(super) const EQUALITY: usize = 0;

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
    /// The cost before the first action, if there is a metric. Without one, every action costs 1.
    pub(super) initial_cost: Option<Cost>,
    /// Every action's cost is a multiple of this.
    pub(super) cost_unit: Cost,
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
    pub(super) values: FxHashMap<Vec<Object>, Cost>,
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

/// A predicate, or in a [`CostEffect`] a function, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Atom {
    pub(super) symbol: usize,
    pub(super) terms: Vec<Term>,
}

#[derive(Clone, Debug)]
pub(super) enum Formula {
    Atom(Atom),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Exists(Vec<usize>, Box<Formula>),
    Forall(Vec<usize>, Box<Formula>),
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
    pub(super) cost_effects: Vec<CostEffect>,
}

/// For all values of `variables` that meet `condition`, each atom gets its value.
#[derive(Debug, Default)]
pub(super) struct Effect {
    pub(super) variables: Vec<usize>,
    pub(super) condition: Formula,
    pub(super) changes: Vec<(Atom, bool)>,
}

/// What an action adds to a counter. It cannot be taken where the amount has no value.
#[derive(Debug)]
pub(super) struct CostEffect {
    pub(super) amount: Amount,
    /// The counter is the one that the metric names.
    pub(super) counts: bool,
}

#[derive(Debug)]
pub(super) enum Amount {
    Number(Cost),
    Function(Atom),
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

impl Schema {
    /// The functions whose values its cost needs.
    pub(super) fn cost_functions(&self) -> impl Iterator<Item = &Atom> {
        self.cost_effects.iter().filter_map(|effect| match &effect.amount {
            Amount::Number(_) => None,
            Amount::Function(atom) => Some(atom),
        })
    }
}

impl Type {
    pub(super) fn has(&self, object: Object) -> bool {
        self.members.binary_search(&object).is_ok()
    }
}

impl Model {
    /// `(name object ...)`.
    pub(super) fn applied<'a>(&'a self, name: &'a str, objects: &'a [Object]) -> impl Display {
        Applied { model: self, name, objects }
    }
}

struct Applied<'a> {
    model: &'a Model,
    name: &'a str,
    objects: &'a [Object],
}

impl Display for Applied<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(")?;
        f.write_str(self.name)?;
        for &object in self.objects {
            f.write_str(" ")?;
            f.write_str(&self.model.objects[object as usize])?;
        }
        f.write_str(")")
    }
}
