//! Arithmetic, comparisons, and the functions in them.

use pegplan_base::text::quoted;
use pegplan_planning::{Number, Relation};

use super::formulas::Scope;
use super::{Parsed, Parser, unsupported};
use crate::model::{Atom, Compare, Expression, Formula, Operation, TOTAL_COST};
use crate::spelling::unknown;
use crate::syntax::{Items, Node};

impl<'a> Parser<'a> {
    /// The relation that `list` states between two numbers, if it does.
    pub(super) fn relation(&self, list: Node<'a>) -> Option<Relation> {
        let sign = list.head()?;
        let relation = Relation::named(sign).filter(|&it| it != Relation::Unequal)?;
        let is_number = |item: Node| match item.word() {
            Some(word) if self.objects.has(word) => false,
            Some(word) => {
                self.functions.has(word) || word == "?duration" || word.parse::<Number>().is_ok()
            }
            None => !self.is_object_function(item),
        };
        (!self.predicates.has(sign) || list.items().skip(1).any(is_number)).then_some(relation)
    }

    pub(super) fn comparison(
        &mut self,
        relation: Relation,
        mut items: Items<'a>,
        scope: &mut Scope,
    ) -> Parsed<Formula> {
        let left = self.expression(items.expect("a number")?, scope)?;
        let right = self.expression(items.expect_last("a second number")?, scope)?;
        let compare = Compare { sides: [left, right], relation, if_undefined: scope.is_negated };
        Ok(Formula::Compare(compare.into()))
    }

    pub(super) fn expression(&mut self, node: Node<'a>, scope: &mut Scope) -> Parsed<Expression> {
        let (operation, most) = match (node.word(), node.head()) {
            (Some("#t"), _) => return Err(unsupported(node, "continuous effects")),
            (_, Some("is-violated")) => return Err(unsupported(node, "preferences")),
            (Some("?duration"), _) => {
                let mend = "?duration is for the conditions and effects of a durative action";
                return scope
                    .reads_duration
                    .replace(true)
                    .map(|_| Expression::Duration)
                    .ok_or_else(|| node.fault(mend));
            }
            (Some(word), _) if word.starts_with('?') => {
                return Err(node.fault(format_args!("{} is an object, not a number", quoted(word))));
            }
            (Some(word), _)
                if !self.functions.has(word) && !word.starts_with(char::is_alphabetic) =>
            {
                return word.parse().map(Expression::Number).map_err(|fault| node.fault(fault));
            }
            (_, Some("+")) => (Operation::Add, usize::MAX),
            (_, Some("*")) => (Operation::Multiply, usize::MAX),
            (_, Some("-")) => (Operation::Subtract, 2),
            (_, Some("/")) => (Operation::Divide, 2),
            _ => return self.function(node, scope).map(Expression::Function),
        };
        let operands = node.items().skip(1).map(|item| self.expression(item, scope));
        let operands: Vec<_> = operands.collect::<Parsed<_>>()?;
        let least = if operation == Operation::Divide { 2 } else { 1 };
        if !(least..=most).contains(&operands.len()) {
            let (sign, count) = (operation.sign(), operands.len());
            return Err(node.fault(format_args!("'{sign}' takes 2 numbers, not {count}")));
        }
        Ok(Expression::Operation(operation, operands))
    }

    /// A numeric function with its arguments. One that has none may stand without brackets.
    pub(super) fn function(&mut self, node: Node<'a>, scope: &mut Scope) -> Parsed<Atom> {
        let mut items = node.items();
        let head = if node.word().is_some() { node } else { items.expect("a function")? };
        let name = head.expect_word("a function")?;
        if name == TOTAL_COST {
            self.declare_function(name, Vec::new());
        }
        let Some(&symbol) = self.functions.numbers.get(name) else {
            let is_object = self.objects.has(name) || self.object_functions.contains_key(name);
            return Err(head.fault(match name {
                _ if is_object => format!("{} is an object, not a number", quoted(name)),
                _ if self.predicates.has(name) => {
                    format!(
                        "{} is a predicate; a number is declared in (:functions ...)",
                        quoted(name)
                    )
                }
                _ => unknown("function", name, self.functions.numbers.keys().copied()),
            }));
        };
        self.applied(symbol, &self.model.functions[symbol].types.clone(), items, scope)
    }
}
