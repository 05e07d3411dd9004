//! Functions whose values are objects. Each is read as a predicate with one more argument, which is
//! its value, so the grounder and the validator need to know nothing of them.

use itertools::iproduct;

use super::formulas::Scope;
use super::{Parsed, Parser};
use crate::model::{Atom, EQUALITY, Effect, Formula, Model, Term};
use crate::syntax::Node;

/// The functions that some terms have named, each with a new variable as its value.
#[derive(Default)]
pub(super) struct Lookups {
    pub(super) variables: Vec<usize>,
    pub(super) atoms: Vec<Formula>,
}

impl Lookups {
    /// `formula` about the values. If one is missing, it comes to `if_undefined`.
    pub(super) fn around(self, formula: Formula, if_undefined: bool) -> Formula {
        let Self { variables, mut atoms } = self;
        if atoms.is_empty() {
            return formula;
        }
        if if_undefined {
            let parts = vec![Formula::Not(Formula::And(atoms).into()), formula];
            return Formula::Forall(variables, Formula::Or(parts).into());
        }
        atoms.push(formula);
        Formula::Exists(variables, Formula::And(atoms).into())
    }
}

impl<'a> Parser<'a> {
    pub(super) fn is_object_function(&self, node: Node) -> bool {
        let name = node.head().or(node.word().filter(|word| !self.objects.has(word)));
        name.is_some_and(|name| self.object_functions.contains_key(name))
    }

    /// The fact that the function `node` has `value`, or else the value of a new variable.
    pub(super) fn has_value(
        &mut self,
        node: Node<'a>,
        value: Option<Node<'a>>,
        scope: &mut Scope,
    ) -> Parsed<Atom> {
        let symbol = self.object_functions[node.head().unwrap_or(node.text())];
        let types = self.model.predicates[symbol].types.clone();
        let (&result, arguments) = types.split_last().expect("it has a value");
        let mut items = node.items();
        items.next();
        let mut atom = self.applied(symbol, arguments, items, scope)?;
        let term = match value {
            Some(value) => self.term(value, scope)?,
            None => Term::Variable(scope.fresh(result)),
        };
        if let Some(value) = value {
            self.refuse_misfit_value(term, result, &scope.variables, value)?;
        }
        atom.terms.push(term);
        Ok(atom)
    }

    /// A term for the value of the function `node`.
    pub(super) fn look_up(&mut self, node: Node<'a>, scope: &mut Scope) -> Parsed<Term> {
        let atom = self.has_value(node, None, scope)?;
        let value = *atom.terms.last().expect("it has a value");
        scope.lookups.variables.extend(value.variable());
        scope.lookups.atoms.push(Formula::Atom(atom));
        Ok(value)
    }

    /// `(= (function ...) value)` as one fact, if `list` has that form.
    pub(super) fn stated_value(
        &mut self,
        list: Node<'a>,
        scope: &mut Scope,
    ) -> Parsed<Option<Formula>> {
        let items: Vec<_> = list.items().collect();
        let (function, value) = match items[..] {
            [sign, function, value] | [sign, value, function]
                if sign.text() == "=" && self.is_object_function(function) =>
            {
                (function, value)
            }
            _ => return Ok(None),
        };
        let atom = self.has_value(function, self.defined(value), scope)?;
        Ok(Some(match self.defined(value) {
            Some(_) => Formula::Atom(atom),
            None => {
                let value = atom.terms.last().and_then(Term::variable).into_iter().collect();
                Formula::Not(Formula::Exists(value, Formula::Atom(atom).into()).into())
            }
        }))
    }

    /// `value`, unless it is the word for none.
    pub(super) fn defined(&self, value: Node<'a>) -> Option<Node<'a>> {
        Some(value).filter(|it| it.text() != "undefined" || self.objects.has("undefined"))
    }
}

/// The values that `effects` assign to functions, each with its effect.
pub(super) fn assignments<'e>(
    model: &Model,
    effects: &'e [Effect],
) -> impl Iterator<Item = (&'e Effect, &'e Atom)> + Clone {
    let changes = effects.iter().flat_map(|it| it.changes.iter().map(move |change| (it, change)));
    let assigned =
        changes.filter(|(_, (atom, value))| *value && model.predicates[atom.symbol].is_function);
    assigned.map(|(effect, change)| (effect, &change.0))
}

/// That no function gets two values. `again` has the same effects with variables of their own.
pub(super) fn agreement(model: &Model, effects: &[Effect], again: &[Effect]) -> Vec<Formula> {
    let equal = |(&one, &other): (&Term, &Term)| {
        Formula::Atom(Atom { symbol: EQUALITY, terms: vec![one, other] })
    };
    let pairs =
        iproduct!(assignments(model, effects).enumerate(), assignments(model, again).enumerate());
    let pairs = pairs.filter(|((first, (_, one)), (second, (_, other)))| {
        first <= second && one.symbol == other.symbol && one.terms.last() != other.terms.last()
    });
    let conflicts = pairs.map(|((_, (one, first)), (_, (other, second)))| {
        let mut parts: Vec<_> = first.terms.iter().zip(&second.terms).map(equal).collect();
        let same_value = parts.pop().expect("it has a value");
        parts.extend([
            Formula::Not(same_value.into()),
            one.condition.clone(),
            other.condition.clone(),
        ]);
        Formula::Exists([&one.variables[..], &other.variables].concat(), Formula::And(parts).into())
    });
    conflicts.map(|conflict| Formula::Not(conflict.into())).collect()
}
