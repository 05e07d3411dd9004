//! What a problem states: its start and its goal.

use std::collections::BTreeMap;

use pegplan_base::text::quoted;
use pegplan_planning::Number;
use rustc_hash::FxHashMap;

use super::effects::Effects;
use super::formulas::Scope;
use super::{Parsed, Parser};
use crate::model::{Atom, Expression, Formula, Operation, Schema, TOTAL_COST};
use crate::spelling::nearest;
use crate::syntax::{Items, Node};

const NESTED: &str = "in the :init, a function is not the argument or the value of another";
/// Facts between two looks at the limits.
const STRIDE: usize = 1 << 12;

impl<'a> Parser<'a> {
    pub(super) fn read_init(&mut self, facts: impl Iterator<Item = Node<'a>>) -> Parsed<()> {
        let (mut denied, mut values) = (Vec::new(), FxHashMap::default());
        let mut timed = BTreeMap::<_, Vec<_>>::new();
        self.each(facts.enumerate(), |this, (count, fact)| {
            if count % STRIDE == 0 {
                this.budget.check()?;
            }
            this.initial_fact(fact, &mut denied, &mut values, &mut timed)
        })?;
        for (time, facts) in timed {
            let mut scope = Scope::default();
            scope.is_init = true;
            let Effects { effects, needs, .. } = self.effects(&facts, None, &mut scope)?;
            let schema = Schema::hidden(
                format!("timed-facts#{time}"),
                scope.variables,
                Formula::And(needs),
                effects,
            );
            self.model.schemas.push(Schema { arity: 0, time: Some(time), ..schema });
        }
        if !denied.is_empty() {
            let stated: rustc_hash::FxHashSet<_> = self.model.init.iter().collect();
            if let Some((_, place)) = denied.iter().find(|it| stated.contains(&it.0[..])) {
                return Err(place.fault("the :init also says that this fact is true"));
            }
        }
        Ok(())
    }

    fn initial_fact(
        &mut self,
        node: Node<'a>,
        denied: &mut Vec<(Vec<u32>, Node<'a>)>,
        values: &mut FxHashMap<Vec<u32>, u32>,
        timed: &mut BTreeMap<Number, Vec<Node<'a>>>,
    ) -> Parsed<()> {
        let (scope, mut items) = (&mut Scope::default(), node.expect_list("a fact")?);
        match items.next().map(Node::text) {
            Some("and") => {
                items.try_for_each(|part| self.initial_fact(part, denied, values, timed))?
            }
            Some("at") if items.clone().nth(1).is_some_and(|it| it.word().is_none()) => {
                let time = self.time(items.expect("a time")?)?;
                timed.entry(time).or_default().push(items.expect_last("a fact")?);
            }
            Some("not") => {
                let atom = self.atom(items.expect_last("a fact")?, scope)?;
                denied.push((numbers(ground(&atom, scope, node)?).collect(), node));
            }
            Some("=") => match self.stated_value(node, scope)? {
                Some(Formula::Atom(atom)) if scope.variables.is_empty() => {
                    let mut key: Vec<_> = numbers(&atom).collect();
                    let value = key.pop().expect("it has a value");
                    match values.insert(key, value).filter(|&earlier| earlier != value) {
                        Some(it) => return Err(repeated(node, &self.model.objects[it as usize])),
                        None => self.model.init.push(numbers(&atom)),
                    }
                }
                Some(Formula::Not(_)) => return Ok(()),
                Some(_) => return Err(node.fault(NESTED)),
                None => self.initial_value(node, items, scope)?,
            },
            _ => {
                let atom = self.atom(node, scope)?;
                self.refuse_computed(&atom, node, "the :init cannot state it")?;
                self.model.init.push(numbers(ground(&atom, scope, node)?));
            }
        }
        Ok(())
    }

    fn initial_value(
        &mut self,
        node: Node<'a>,
        mut items: Items<'a>,
        scope: &mut Scope,
    ) -> Parsed<()> {
        let target = items.expect("a function")?;
        // Competition files give values to functions that their domains have since dropped.
        if let Some(name) = target.head().filter(|&it| it != TOTAL_COST && !self.functions.has(it))
            && nearest(name, self.functions.numbers.keys().copied()).is_none()
            && !self.predicates.has(name)
        {
            if self.slips.warnings.len() < self.most_warnings() && self.dropped.insert(name) {
                let remark =
                    format!("the domain has no function {}, so this is ignored", quoted(name));
                self.slips.warnings.push(target.remark(remark));
            }
            return Ok(());
        }
        // With variables for all its arguments, it gives the value of those that have none of their own.
        let mut arguments = target.items();
        arguments.next();
        let is_default = arguments.clone().next().is_some()
            && arguments.clone().all(|it| it.text().starts_with('?'));
        is_default.then(|| self.bind(arguments, scope)).transpose()?;
        let function = self.function(target, scope)?;
        let number = items.expect_last("a number")?;
        let value = match number.word() {
            Some(word) => word.parse(),
            None => constant(&self.expression(number, scope)?).ok_or("expected a number".into()),
        };
        let value: Number = value.map_err(|fault| number.fault(fault))?;
        let own = &mut self.model.functions[function.symbol];
        let earlier = match is_default {
            true => own.default.replace(value.clone()),
            false => own
                .values
                .insert(ground(&function, scope, node)?.objects(&[]).collect(), value.clone()),
        };
        earlier.filter(|earlier| *earlier != value).map_or(Ok(()), |it| Err(repeated(node, it)))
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

fn ground<'x>(atom: &'x Atom, scope: &Scope, place: Node) -> Parsed<&'x Atom> {
    if scope.variables.is_empty() { Ok(atom) } else { Err(place.fault(NESTED)) }
}

fn repeated(place: Node, earlier: impl std::fmt::Display) -> pegplan_base::Error {
    place.fault(format_args!("this already has the value {earlier}"))
}

/// The number that `(- 2)` or `(/ 1 3)` stands for.
fn constant(sum: &Expression) -> Option<Number> {
    match sum {
        Expression::Number(number) => Some(number.clone()),
        Expression::Operation(operation, operands) => match (operation, &operands[..]) {
            (Operation::Subtract, [only]) => Some(-&constant(only)?),
            (Operation::Divide, [above, below]) => constant(above)?.checked_div(&constant(below)?),
            _ => None,
        },
        Expression::Function(_) | Expression::Duration => None,
    }
}
