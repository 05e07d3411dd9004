//! Conditions, atoms and the variables in them.

use pegplan_base::text::{counted, quoted};

use super::declarations::{typed_list, variable_name};
use super::objects::Lookups;
use super::{Parsed, Parser, unsupported};
use crate::model::{Atom, Formula, Modality, Object, Term, Variable};
use crate::spelling::unknown;
use crate::syntax::{Items, Node};

/// At most so many variables are in scope at once, which bounds every recursion over them.
const MOST_VARIABLES: usize = 500;

/// The variables of one action, axiom or goal.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) variables: Vec<Variable>,
    /// Those that can be named here, innermost last.
    visible: Vec<usize>,
    /// What is being read stands under an odd number of negations.
    pub(super) is_negated: bool,
    /// In a durative action, whether `?duration` has been read.
    pub(super) reads_duration: Option<bool>,
    /// Timed facts are being read, among which `=` gives a value.
    pub(super) is_init: bool,
    /// Those of the fact or the comparison that is being read.
    pub(super) lookups: Lookups,
}

impl Scope {
    pub(super) fn visible(&self) -> &[usize] {
        &self.visible
    }

    /// A variable that no file can name.
    pub(super) fn fresh(&mut self, of_type: usize) -> usize {
        self.variables.push(Variable { name: format!("?{}", self.variables.len()), of_type });
        self.variables.len() - 1
    }

    /// Ends the scope of the innermost variables.
    pub(super) fn leave(&mut self, variables: &[usize]) {
        self.visible.truncate(self.visible.len() - variables.len());
    }
}

impl<'a> Parser<'a> {
    /// Brings a typed list of variables into scope.
    pub(super) fn bind(&mut self, list: Items<'a>, scope: &mut Scope) -> Parsed<Vec<usize>> {
        let first = scope.variables.len();
        for (nodes, type_names) in typed_list(list)? {
            let of_type = self.union_of(&type_names)?;
            for node in nodes {
                let name = variable_name(node)?;
                if scope.variables[first..].iter().any(|earlier| earlier.name == name) {
                    return Err(node.fault(format_args!("{} is in this list twice", quoted(name))));
                }
                if scope.visible.len() == MOST_VARIABLES {
                    let fault = format!("this passes the limit of {MOST_VARIABLES} variables");
                    return Err(node.fault(fault));
                }
                scope.visible.push(scope.variables.len());
                scope.variables.push(Variable { name: name.to_owned(), of_type });
            }
        }
        Ok((first..scope.variables.len()).collect())
    }

    pub(super) fn formula(&mut self, node: Node<'a>, scope: &mut Scope) -> Parsed<Formula> {
        let formula = self.formula_or_fault(node, scope);
        self.recover(formula)
    }

    fn formula_or_fault(&mut self, node: Node<'a>, scope: &mut Scope) -> Parsed<Formula> {
        let mut items = node.expect_list("a condition")?;
        let Some(head) = items.next() else { return Ok(Formula::default()) };
        Ok(match head.expect_word("a predicate, or a word such as 'and'")? {
            word @ ("and" | "or") => {
                let parts = items.map(|part| self.formula(part, scope)).collect::<Parsed<_>>()?;
                if word == "and" { Formula::And(parts) } else { Formula::Or(parts) }
            }
            "not" => self.negation(items.expect_last("a condition")?, scope)?,
            "imply" => {
                let unless = self.negation(items.expect("a condition")?, scope)?;
                let conclusion = self.formula(items.expect_last("what is implied")?, scope)?;
                Formula::Or(vec![unless, conclusion])
            }
            word @ ("exists" | "forall") => {
                let variables = items.expect("variables")?.expect_list("variables")?;
                let variables = self.bind(variables, scope)?;
                let body = self.formula(items.expect_last("a condition")?, scope)?.into();
                scope.leave(&variables);
                let quantifier = if word == "exists" { Formula::Exists } else { Formula::Forall };
                quantifier(variables, body)
            }
            "when" if !self.predicates.has("when") => {
                return Err(head.fault("'when' is for effects; a condition has 'imply'"));
            }
            _ => {
                let formula = match (self.relation(node), self.stated_value(node, scope)?) {
                    (_, Some(fact)) => fact,
                    (Some(relation), _) => self.comparison(relation, items, scope)?,
                    _ => Formula::Atom(self.atom(node, scope)?),
                };
                std::mem::take(&mut scope.lookups).around(formula, scope.is_negated)
            }
        })
    }

    fn negation(&mut self, node: Node<'a>, scope: &mut Scope) -> Parsed<Formula> {
        scope.is_negated = !scope.is_negated;
        let inner = self.formula(node, scope)?;
        scope.is_negated = !scope.is_negated;
        Ok(Formula::Not(inner.into()))
    }

    pub(super) fn atom(&mut self, node: Node<'a>, scope: &mut Scope) -> Parsed<Atom> {
        let mut items = node.expect_list("a fact")?;
        let head = items.expect("a predicate")?;
        let name = head.expect_word("a predicate")?;
        let is_nested = items.clone().any(|item| item.word().is_none());
        if is_nested || !self.predicates.has(name) {
            match name {
                _ if self.relation(node).is_some() => {
                    return Err(head.fault("expected a fact, not a comparison"));
                }
                _ if self.functions.has(name) && !self.predicates.has(name) => {
                    let mend = format!("a condition compares it, as in (> ({name} ...) 0)");
                    return Err(head.fault(format_args!("{} is a number; {mend}", quoted(name))));
                }
                "preference" => return Err(unsupported(head, "preferences")),
                "at" | "over" if is_nested && is_timed(items.clone()) => {
                    let place = "a durative action's :condition or :effect, or in the :init, and not inside another";
                    return Err(head.fault(format_args!("a time can be given only in {place}")));
                }
                _ if Modality::ALL.iter().any(|it| it.1 == name) && is_nested => {
                    return Err(head.fault(
                        "this is a constraint; put it in (:constraints ...), inside no other",
                    ));
                }
                "oneof" | "probabilistic" | "unknown" if is_nested => {
                    return Err(unsupported(head, "uncertain facts"));
                }
                "and" | "or" | "not" | "imply" | "exists" | "forall" | "when" => {
                    return Err(head.fault(format_args!("expected a single fact, not '{name}'")));
                }
                _ => {}
            }
        }
        // The only predicate that needs no declaration is '='.
        if self.model.predicates.len() == 1 && name != "=" {
            let mend = "declare it in the domain's (:predicates ...)";
            return Err(head.fault(format_args!("unknown predicate {}; {mend}", quoted(name))));
        }
        let symbol = self.predicates.look_up(name, head)?;
        self.applied(symbol, &self.model.predicates[symbol].types.clone(), items, scope)
    }

    /// A predicate or a function that takes arguments of these `types`, applied to `items`.
    pub(super) fn applied(
        &mut self,
        symbol: usize,
        types: &[usize],
        items: Items<'a>,
        scope: &mut Scope,
    ) -> Parsed<Atom> {
        let (list, arity) = (items.list, types.len());
        let terms: Vec<Term> = items.map(|item| self.term(item, scope)).collect::<Parsed<_>>()?;
        if terms.len() == arity {
            let atom = Atom { symbol, terms };
            self.check_types(&atom, types, &scope.variables, list);
            return Ok(atom);
        }
        let (name, wanted) =
            (list.head().unwrap_or(list.text()), counted(arity as u64, "argument"));
        Err(list.fault(format_args!("{} takes {wanted}, not {}", quoted(name), terms.len())))
    }

    pub(super) fn term(&mut self, node: Node<'a>, scope: &mut Scope) -> Parsed<Term> {
        if !self.object_functions.is_empty() && self.is_object_function(node) {
            return self.look_up(node, scope);
        }
        let word = node.expect_word("an object or a variable")?;
        let name_of = |&variable: &usize| &*scope.variables[variable].name;
        if word.starts_with('?') {
            let found = scope.visible.iter().rfind(|variable| name_of(variable) == word);
            let missing =
                || node.fault(unknown("variable", word, scope.visible.iter().map(name_of)));
            return found.map(|&variable| Term::Variable(variable)).ok_or_else(missing);
        }
        self.objects.look_up(word, node).map(|it| Term::Object(it as Object)).map_err(|fault| {
            match scope.visible.iter().map(name_of).find(|name| name[1..] == *word) {
                Some(meant) => node.fault(unknown("object", word, [meant].into_iter())),
                None => fault,
            }
        })
    }
}

fn is_timed(mut items: Items) -> bool {
    let time = items.next().and_then(Node::word);
    time.is_some_and(|time| matches!(time, "start" | "end" | "all") || time.parse::<f64>().is_ok())
}
