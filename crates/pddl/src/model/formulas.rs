//! Conditions and arithmetic, with variables.

use pegplan_planning::{Number, Relation};

use super::Object;

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) of_type: usize,
}

/// A variable is known by its place among all those of its schema, axiom or goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Variable(usize),
    Object(Object),
}

/// A predicate, or in an expression or an update a function, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atom {
    pub(crate) symbol: usize,
    pub(crate) terms: Vec<Term>,
}

#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Atom(Atom),
    Compare(Box<Compare>),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Exists(Vec<usize>, Box<Formula>),
    Forall(Vec<usize>, Box<Formula>),
}

#[derive(Clone, Debug)]
pub(crate) struct Compare {
    pub(crate) sides: [Expression; 2],
    pub(crate) relation: Relation,
    /// Its truth where a side has no value. It is true under an odd number of negations, so that
    /// neither a comparison nor its negation then holds.
    pub(crate) if_undefined: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Number(Number),
    Function(Atom),
    /// `?duration`
    Duration,
    /// `Subtract` with one operand negates it.
    Operation(Operation, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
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

impl Term {
    pub(crate) fn variable(&self) -> Option<usize> {
        if let Self::Variable(variable) = *self { Some(variable) } else { None }
    }

    pub(crate) fn value(self, binding: &[Object]) -> Object {
        match self {
            Self::Variable(variable) => binding[variable],
            Self::Object(object) => object,
        }
    }
}

impl Atom {
    fn substituted(&self, term: &dyn Fn(usize) -> Term) -> Self {
        let terms = self.terms.iter().map(|old| old.variable().map_or(*old, term));
        Self { symbol: self.symbol, terms: terms.collect() }
    }

    pub(crate) fn objects(&self, binding: &[Object]) -> impl Iterator<Item = Object> + Clone {
        self.terms.iter().map(|term| term.value(binding))
    }
}

impl Operation {
    pub(crate) fn sign(self) -> &'static str {
        ["+", "-", "*", "/"][self as usize]
    }
}

impl Expression {
    fn substituted(&self, term: &dyn Fn(usize) -> Term) -> Self {
        match self {
            Self::Function(atom) => Self::Function(atom.substituted(term)),
            Self::Operation(it, all) => {
                Self::Operation(*it, all.iter().map(|it| it.substituted(term)).collect())
            }
            Self::Number(_) | Self::Duration => self.clone(),
        }
    }

    /// Shows `found` each function that it reads.
    pub(crate) fn visit<'a>(&'a self, found: &mut impl FnMut(&'a Atom)) {
        match self {
            Self::Number(_) | Self::Duration => {}
            Self::Function(atom) => found(atom),
            Self::Operation(_, operands) => operands.iter().for_each(|it| it.visit(found)),
        }
    }
}

impl Formula {
    /// The same formula, with another term for each variable.
    pub(crate) fn substituted(&self, term: &dyn Fn(usize) -> Term) -> Self {
        let all = |parts: &[Self]| parts.iter().map(|part| part.substituted(term)).collect();
        let variables =
            |bound: &[usize]| bound.iter().filter_map(|&it| term(it).variable()).collect();
        match self {
            Self::Atom(atom) => Self::Atom(atom.substituted(term)),
            Self::Compare(it) => Self::Compare(
                Compare { sides: it.sides.each_ref().map(|it| it.substituted(term)), ..**it }
                    .into(),
            ),
            Self::Not(inner) => Self::Not(inner.substituted(term).into()),
            Self::And(parts) => Self::And(all(parts)),
            Self::Or(parts) => Self::Or(all(parts)),
            Self::Exists(bound, body) => {
                Self::Exists(variables(bound), body.substituted(term).into())
            }
            Self::Forall(bound, body) => {
                Self::Forall(variables(bound), body.substituted(term).into())
            }
        }
    }

    /// The parts that must all hold, of which none is a conjunction.
    pub(crate) fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::And(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// An atom that it needs to be both true and false.
    pub(crate) fn contradiction(&self) -> Option<&Self> {
        let needs = self.conjuncts();
        let atom =
            |formula: &Self| if let Self::Atom(atom) = formula { Some(atom.clone()) } else { None };
        let needed: rustc_hash::FxHashSet<_> = needs.iter().filter_map(|it| atom(it)).collect();
        let mut denied = needs
            .iter()
            .filter_map(|it| if let Self::Not(inner) = it { Some(&**inner) } else { None });
        denied.find(|it| atom(it).is_some_and(|it| needed.contains(&it)))
    }

    /// Tells `found` of each of its predicates, and of the value that helps it to have `value`.
    pub(crate) fn visit_predicates(&self, value: bool, found: &mut impl FnMut(usize, bool)) {
        match self {
            Self::Atom(atom) => found(atom.symbol, value),
            Self::Compare(_) => {}
            Self::Not(inner) => inner.visit_predicates(!value, found),
            Self::And(parts) | Self::Or(parts) => {
                parts.iter().for_each(|it| it.visit_predicates(value, found))
            }
            Self::Exists(_, body) | Self::Forall(_, body) => body.visit_predicates(value, found),
        }
    }

    /// Shows `found` each numeric function that it reads.
    pub(crate) fn visit_functions<'a>(&'a self, found: &mut impl FnMut(&'a Atom)) {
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
