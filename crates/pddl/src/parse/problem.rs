//! What a problem states: its start, its goal and its metric.

use super::formulas::Scope;
use super::{Parsed, Parser, unsupported};
use crate::cost::Cost;
use crate::model::Atom;
use crate::syntax::{Items, Node};

/// Facts between two looks at the limits.
const STRIDE: usize = 1 << 12;

impl<'a> Parser<'a> {
    pub(super) fn read_metric(&mut self, mut section: Items<'a>) -> Parsed<()> {
        let direction = section.expect("'minimize'")?;
        match direction.text() {
            "minimize" => {}
            "maximize" => return Err(unsupported(direction, "rewards")),
            _ => return Err(direction.fault("expected 'minimize'")),
        }
        let measure = section.expect_last("(total-cost)")?;
        // With no durative actions, a plan's time is its length.
        if measure.head().or(measure.word()) == Some("total-time") {
            return Ok(());
        }
        let counter = self.function(measure, &Scope::default())?;
        if !counter.terms.is_empty() {
            return Err(unsupported(measure, "numeric fluents"));
        }
        self.metric = Some(counter.symbol);
        self.model.initial_cost = Some(Cost::default());
        Ok(())
    }

    pub(super) fn read_init(&mut self, facts: impl Iterator<Item = Node<'a>>) -> Parsed<()> {
        let mut denied = Vec::new();
        for (count, fact) in facts.enumerate() {
            if count % STRIDE == 0 {
                self.budget.check()?;
            }
            self.initial_fact(fact, &mut denied)?;
        }
        if !denied.is_empty() {
            let stated: rustc_hash::FxHashSet<_> = self.model.init.iter().collect();
            if let Some((_, place)) = denied.iter().find(|it| stated.contains(&it.0[..])) {
                return Err(place.fault("the :init also says that this fact is true"));
            }
        }
        if let Some(counter) = self.metric {
            let stated = self.model.functions[counter].values.get(&[][..]);
            self.model.initial_cost = Some(stated.copied().unwrap_or_default());
        }
        Ok(())
    }

    fn initial_fact(
        &mut self,
        node: Node<'a>,
        denied: &mut Vec<(Vec<u32>, Node<'a>)>,
    ) -> Parsed<()> {
        let (scope, mut items) = (Scope::default(), node.expect_list("a fact")?);
        match items.next().map(Node::text) {
            Some("and") => items.try_for_each(|part| self.initial_fact(part, denied))?,
            Some("not") => {
                let atom = self.atom(items.expect_last("a fact")?, &scope)?;
                denied.push((numbers(&atom).collect(), node));
            }
            Some("=") => {
                let function = self.function(items.expect("a function")?, &scope)?;
                let number = items.expect_last("a number")?;
                let value = Cost::parse(number.text()).map_err(|fault| number.fault(fault))?;
                let values = &mut self.model.functions[function.symbol].values;
                let earlier = values.insert(function.objects(&[]).collect(), value);
                if let Some(earlier) = earlier.filter(|&earlier| earlier != value) {
                    return Err(node.fault(format_args!("this already has the value {earlier}")));
                }
            }
            _ => {
                let atom = self.atom(node, &scope)?;
                self.refuse_computed(&atom, node, "the :init cannot state it")?;
                self.model.init.push(numbers(&atom));
            }
        }
        Ok(())
    }

    pub(super) fn read_goal(&mut self, section: Items<'a>) -> Parsed<()> {
        let (mut scope, earlier_misfits) = (Scope::default(), self.misfits.len());
        self.model.goal = self.formula(section.expect_last("the goal")?, &mut scope)?;
        self.model.goal_variables = scope.variables;
        self.refuse_unmatched_goals(earlier_misfits)
    }
}

fn numbers(atom: &Atom) -> impl Iterator<Item = u32> {
    [atom.symbol as u32].into_iter().chain(atom.objects(&[]))
}
