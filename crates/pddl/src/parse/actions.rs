//! Actions, with their effects and costs.

use itertools::Itertools;
use pegplan_base::text::quoted;
use pegplan_planning::LARGEST_COST;

use super::declarations::name;
use super::formulas::Scope;
use super::{Parsed, Parser, unsupported};
use crate::cost::Cost;
use crate::model::{Amount, Atom, CostEffect, EQUALITY, Effect, Formula, Role, Schema};
use crate::spelling::unknown;
use crate::syntax::{Items, Node};

const PARTS: [&str; 3] = [":parameters", ":precondition", ":effect"];

/// What the effects of one action come to.
struct Effects<'a, 'b> {
    effects: Vec<Effect>,
    cost_effects: Vec<CostEffect>,
    uses: &'b mut FunctionUses<'a>,
}

/// No function may be both a counter and an amount, or costs would depend on the state.
#[derive(Default)]
struct FunctionUses<'a> {
    counters: Vec<usize>,
    amounts: Vec<(usize, Node<'a>)>,
    first_increase: Option<Node<'a>>,
}

impl<'a> Parser<'a> {
    pub(super) fn read_actions(&mut self, sections: Vec<Items<'a>>) -> Parsed<()> {
        let mut uses = FunctionUses::default();
        for (done, section) in sections.iter().enumerate() {
            self.budget.check()?;
            self.budget.progress("reading actions", done as u64, sections.len() as u64);
            let schema = self.action(section.clone(), &mut uses)?;
            self.model.schemas.push(schema);
        }
        let is_measured = self.metric.is_some_and(|metric| uses.counters.contains(&metric));
        if let Some(place) = uses.first_increase.filter(|_| !is_measured) {
            let counter = place.items().nth(1).map_or("", Node::text);
            self.slips.warnings.push(place.remark(format_args!(
                "no metric uses the costs, so they are ignored; the problem may need \
                 (:metric minimize {})",
                counter.split_whitespace().format(" ")
            )));
        }
        match uses.amounts.iter().find(|amount| uses.counters.contains(&amount.0)) {
            Some(&(_, place)) => Err(unsupported(place, "numeric fluents")),
            None => Ok(()),
        }
    }

    fn action(&mut self, mut items: Items<'a>, uses: &mut FunctionUses<'a>) -> Parsed<Schema> {
        let title = items.expect("the action's name")?;
        let name = name(title, "the action's name")?;
        if self.actions.declare(name) < self.model.schemas.len() {
            return Err(title.fault(format_args!("this is the second action {}", quoted(name))));
        }
        let mut parts = [None; PARTS.len()];
        while let Some(key) = items.next() {
            let word = key.word().ok_or_else(|| {
                key.fault(
                    "expected :parameters, :precondition or :effect; join lists with (and ...)",
                )
            })?;
            let part = PARTS.iter().position(|&part| part == word).ok_or_else(|| match word {
                ":vars" | ":expansion" => unsupported(key, "the extensions of PDDL 1.2"),
                _ => key.fault(unknown("part of an action", word, PARTS.into_iter())),
            })?;
            if parts[part].replace(items.expect("a list")?).is_some() {
                return Err(key.fault(format_args!("this is the action's second {word}")));
            }
        }
        let [parameters, precondition, effect] = parts;
        let mut scope = Scope::default();
        if let Some(parameters) = parameters {
            self.bind(parameters.expect_list("parameters")?, &mut scope)?;
        }
        let arity = scope.variables.len();
        let precondition = precondition.map(|node| self.formula(node, &mut scope)).transpose()?;
        let mut all = Effects { effects: vec![Effect::default()], cost_effects: Vec::new(), uses };
        effect.map(|node| self.effect(node, 0, &mut all, &mut scope)).transpose()?;
        Ok(Schema {
            name: name.to_owned(),
            variables: scope.variables,
            arity,
            precondition: precondition.unwrap_or_default(),
            effects: all.effects,
            cost_effects: all.cost_effects,
        })
    }

    /// Reads an effect that stands under the variables and condition of the one at `outer`.
    fn effect(
        &mut self,
        node: Node<'a>,
        outer: usize,
        all: &mut Effects<'a, '_>,
        scope: &mut Scope,
    ) -> Parsed<()> {
        let mut items = node.expect_list("an effect")?;
        let Some(head) = items.next() else { return Ok(()) };
        let word = head.expect_word("a predicate, or a word such as 'and'")?;
        let is_fact = self.predicates.has(word) && items.clone().all(|item| item.word().is_some());
        match word {
            "and" => items.try_for_each(|part| self.effect(part, outer, all, scope))?,
            "forall" | "when" if !is_fact => {
                let mut condition = all.effects[outer].condition.clone();
                let mut bound = Vec::new();
                if word == "forall" {
                    bound =
                        self.bind(items.expect("variables")?.expect_list("variables")?, scope)?;
                } else {
                    let added = self.formula(items.expect("a condition")?, scope)?;
                    condition = Formula::And(vec![condition, added]);
                }
                let variables = [&all.effects[outer].variables[..], &bound].concat();
                all.effects.push(Effect { variables, condition, changes: Vec::new() });
                self.effect(items.expect_last("an effect")?, all.effects.len() - 1, all, scope)?;
                scope.leave(&bound);
            }
            "increase" if !is_fact && outer > 0 => {
                return Err(unsupported(head, "costs under 'when' or 'forall'"));
            }
            "increase" if !is_fact => self.increase(items, all, scope)?,
            "decrease" | "assign" | "scale-up" | "scale-down" | "change" if !is_fact => {
                return Err(unsupported(head, "numeric fluents"));
            }
            _ => {
                let fact = if word == "not" { items.expect_last("a fact")? } else { node };
                all.effects[outer].changes.push((self.changed_atom(fact, scope)?, word != "not"));
            }
        }
        Ok(())
    }

    fn changed_atom(&mut self, node: Node<'a>, scope: &Scope) -> Parsed<Atom> {
        let atom = self.atom(node, scope)?;
        self.refuse_computed(&atom, node, "no action can change it")?;
        self.model.predicates[atom.symbol].role = Role::Fluent;
        Ok(atom)
    }

    /// Fails for equality and derived predicates, whose values are not for a file to set.
    pub(super) fn refuse_computed(&self, atom: &Atom, place: Node, so: &str) -> Parsed<()> {
        let predicate = &self.model.predicates[atom.symbol];
        let kind = match predicate.role {
            Role::Derived { .. } => "a derived predicate",
            _ if atom.symbol == EQUALITY => "built in",
            _ => return Ok(()),
        };
        Err(place.fault(format_args!("{} is {kind}, so {so}", quoted(&predicate.name))))
    }

    fn increase(
        &mut self,
        mut items: Items<'a>,
        all: &mut Effects<'a, '_>,
        scope: &Scope,
    ) -> Parsed<()> {
        let counter = self.function(items.expect("(total-cost)")?, scope)?.symbol;
        all.uses.first_increase.get_or_insert(items.list);
        if !all.uses.counters.contains(&counter) {
            all.uses.counters.push(counter);
        }
        let mut terms = vec![items.expect_last("a cost")?];
        while let Some(node) = terms.pop() {
            let amount = match node.word() {
                None if node.head() == Some("+") => {
                    terms.extend(node.items().skip(1));
                    continue;
                }
                Some(word) if !self.functions.has(word) => {
                    Amount::Number(Cost::parse(word).map_err(|fault| node.fault(fault))?)
                }
                _ => {
                    let function = self.function(node, scope)?;
                    all.uses.amounts.push((function.symbol, node));
                    Amount::Function(function)
                }
            };
            all.cost_effects.push(CostEffect { amount, counts: self.metric == Some(counter) });
        }
        Ok(())
    }

    /// Finds the unit in which all costs are whole, and checks that none is too large in it.
    pub(super) fn choose_cost_unit(
        &mut self,
        places: impl Iterator<Item = Items<'a>>,
    ) -> Parsed<()> {
        let extremes = |values: &mut dyn Iterator<Item = Cost>| {
            let neutral = (Cost::ONE, Cost::default());
            values.fold(neutral, |(unit, most), value| (unit.min(value.unit()), most.max(value)))
        };
        let functions = self.model.functions.iter();
        let tables: Vec<_> =
            functions.map(|it| extremes(&mut it.values.values().copied())).collect();
        let mut unit = Cost::ONE;
        let mut costliest = (Cost::default(), None);
        for (schema, place) in self.model.schemas.iter().zip(places) {
            let mut total = Cost::default();
            for effect in schema.cost_effects.iter().filter(|effect| effect.counts) {
                let (own_unit, most) = match &effect.amount {
                    Amount::Number(number) => (number.unit(), *number),
                    Amount::Function(function) => tables[function.symbol],
                };
                (unit, total) = (unit.min(own_unit), total.plus(most));
            }
            if total > costliest.0 {
                costliest = (total, Some(place.list));
            }
        }
        self.model.cost_unit = unit;
        match costliest {
            (cost, Some(place)) if cost.in_units(unit) > LARGEST_COST => Err(place.fault(format!(
                "this action can cost {cost}, but with costs in steps of {unit} the limit is {}",
                unit.times(LARGEST_COST)
            ))),
            _ => Ok(()),
        }
    }
}
