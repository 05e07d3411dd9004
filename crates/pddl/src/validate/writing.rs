//! Shows a condition that fails as it was written, with the values of its functions.

use itertools::Itertools;

use super::state::{Scope, State, UNBOUND};
use crate::model::{Atom, Expression, Formula, Term};

/// A condition is cut short after so many characters, and so many of its values are shown.
const LONGEST_CONDITION: usize = 300;
const MOST_VALUES: usize = 6;

fn list(head: &str, items: impl IntoIterator<Item = String>) -> String {
    format!("({})", [head.to_owned()].into_iter().chain(items).format(" "))
}

impl State<'_> {
    pub(super) fn explained(&self, formula: &Formula, scope: &Scope) -> String {
        let mut functions = Vec::new();
        formula.visit_functions(&mut |atom| functions.push(scope.fact(atom)));
        self.with_values(self.written(formula, scope), functions)
    }

    pub(super) fn explained_sum(&self, sum: &Expression, scope: &Scope) -> String {
        let mut functions = Vec::new();
        sum.visit(&mut |atom| functions.push(scope.fact(atom)));
        self.with_values(self.written_sum(sum, scope), functions)
    }

    fn with_values(&self, mut text: String, functions: Vec<Vec<u32>>) -> String {
        if let Some((end, _)) = text.char_indices().nth(LONGEST_CONDITION) {
            text.replace_range(end.., "...");
        }
        let ground =
            functions.iter().filter(|it| !it.contains(&UNBOUND)).unique().take(MOST_VALUES);
        let mut values = ground.map(|function| match self.value_of(function) {
            Some(value) => format!("{} is {value}", self.function_name(function)),
            None => format!("{} has no value", self.function_name(function)),
        });
        match values.join(" and ") {
            values if values.is_empty() => text,
            values => format!("{text}, where {values}"),
        }
    }

    fn terms(&self, atom: &Atom, scope: &Scope) -> Vec<String> {
        let name = |&term: &Term| match (term, term.value(&scope.values)) {
            (Term::Variable(variable), UNBOUND) => scope.variables[variable].name.clone(),
            (_, object) => self.model.objects[object as usize].clone(),
        };
        atom.terms.iter().map(name).collect()
    }

    fn written_sum(&self, sum: &Expression, scope: &Scope) -> String {
        match sum {
            Expression::Number(number) => number.to_string(),
            Expression::Duration => "?duration".into(),
            Expression::Function(atom) => {
                list(&self.model.functions[atom.symbol].name, self.terms(atom, scope))
            }
            Expression::Operation(operation, operands) => {
                list(operation.sign(), operands.iter().map(|it| self.written_sum(it, scope)))
            }
        }
    }

    pub(super) fn written(&self, formula: &Formula, scope: &Scope) -> String {
        let all = |parts: &[Formula]| parts.iter().map(|it| self.written(it, scope)).collect_vec();
        match formula {
            Formula::Atom(atom) => {
                self.model.predicates[atom.symbol].written(self.terms(atom, scope))
            }
            Formula::Compare(compare) => {
                let [left, right] = compare.sides.each_ref().map(|it| self.written_sum(it, scope));
                compare.relation.written(&left, &right)
            }
            Formula::Not(inner) => list("not", [self.written(inner, scope)]),
            Formula::And(parts) => list("and", all(parts)),
            Formula::Or(parts) => list("or", all(parts)),
            Formula::Exists(bound, body) | Formula::Forall(bound, body) => {
                let head = if matches!(formula, Formula::Exists(..)) { "exists" } else { "forall" };
                let names = bound.iter().map(|&it| &scope.variables[it].name).join(" ");
                list(head, [format!("({names})"), self.written(body, scope)])
            }
        }
    }
}
