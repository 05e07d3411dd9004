//! Shows a condition that fails as it was written, with the values of its functions.

use itertools::Itertools;
use pegplan_base::{Limits, Stop};

use super::state::{Scope, State, UNBOUND};
use crate::model::{Atom, Expression, Formula, Model, Role, Term};

/// A condition is cut short after so many characters, and so many of its values are shown.
const LONGEST_CONDITION: usize = 300;
const MOST_VALUES: usize = 6;
/// So many facts are shown in place of one that does not hold.
const MOST_INSTEAD: usize = 3;

fn list(head: &str, items: impl IntoIterator<Item = String>) -> String {
    format!("({})", [head.to_owned()].into_iter().chain(items).format(" "))
}

/// A part of the goal, as PDDL writes it.
pub(crate) fn written(model: &Model, formula: &Formula) -> String {
    let budget = Limits::default().start();
    State::without_facts(model, &budget).written(formula, &Scope::new(&model.goal_variables, &[]))
}

impl State<'_> {
    /// Shows `accept` the smallest parts of `formula` that are false, until it accepts one.
    pub(super) fn blame(
        &mut self,
        formula: &Formula,
        scope: &mut Scope,
        accept: &mut dyn FnMut(&Self, &Formula, &Scope) -> bool,
    ) -> Result<bool, Stop> {
        let mut cases = Vec::new();
        match formula {
            Formula::And(parts) => {
                return parts
                    .iter()
                    .map(|it| self.blame(it, scope, accept))
                    .process_results(|mut all| all.any(|it| it));
            }
            Formula::Forall(bound, body) => self.find(bound, body, false, scope, &mut |found| {
                cases.push((body, found.clone()));
                false
            })?,
            _ => return Ok(!self.holds(formula, scope)? && accept(self, formula, scope)),
        };
        let each = cases.into_iter().map(|(body, mut scope)| self.blame(body, &mut scope, accept));
        each.process_results(|mut all| all.any(|it| it))
    }

    /// The true facts that are most like `wanted`: those that differ from it in one argument, the
    /// later the better, or else those that can change and have its first argument.
    fn instead_of(&self, wanted: &[u32]) -> Vec<String> {
        let can_change =
            |fact: &[u32]| self.model.predicates[fact[0] as usize].role == Role::Fluent;
        let distance = |fact: &[u32]| {
            let (is_alike, length) = (fact[0] == wanted[0], wanted.len());
            match fact.iter().zip(wanted).positions(|(a, b)| a != b).exactly_one() {
                Ok(place) if is_alike && place > 1 => Some(length - place),
                _ if !can_change(fact) || !can_change(wanted) => None,
                _ if fact[1..].contains(wanted.get(1)?) => Some(length + 1),
                _ => (is_alike && length == 2).then_some(length + 2),
            }
        };
        let near = self
            .facts
            .iter()
            .filter_map(|fact| Some((distance(fact)?, fact)))
            .min_set_by_key(|it| it.0);
        near.into_iter()
            .k_smallest(MOST_INSTEAD)
            .map(|(_, it)| self.model.fact(it[0] as usize, &it[1..]).to_string())
            .collect()
    }

    pub(crate) fn explained(&self, formula: &Formula, scope: &Scope) -> String {
        if let Formula::Atom(atom) = formula {
            let (text, others) = (self.written(formula, scope), self.instead_of(&scope.fact(atom)));
            return match others.len() {
                0 => text,
                1 => format!("{text}, but {} holds", others[0]),
                _ => format!("{text}, but {} hold", others.join(" and ")),
            };
        }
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
