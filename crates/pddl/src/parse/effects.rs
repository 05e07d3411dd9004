//! What an action does to facts and to functions.

use pegplan_base::text::quoted;

use super::formulas::Scope;
use super::objects::{Lookups, agreement, assignments};
use super::{Parsed, Parser};
use crate::model::{
    Atom, Change, EQUALITY, Effect, Formula, FunctionRole, Moment, Role, Term, Update,
};
use crate::syntax::{Items, Node};

/// What the effect of one action comes to.
pub(super) struct Effects {
    /// The first has no variables and no condition.
    pub(super) effects: Vec<Effect>,
    /// Without these, the effect has no meaning, and the action cannot be taken.
    pub(super) needs: Vec<Formula>,
    /// Of a durative action, only the effects of this moment are read.
    pub(super) moment: Option<Moment>,
}

impl Effects {
    /// Adds an effect that stands under the one at `outer`, and gives its place.
    pub(super) fn nest(&mut self, outer: usize, bound: &[usize], added: Option<Formula>) -> usize {
        let Effect { variables, condition, .. } = &self.effects[outer];
        let condition = match added {
            Some(added) => Formula::And(vec![condition.clone(), added]),
            None => condition.clone(),
        };
        let variables = [variables, bound].concat();
        self.effects.push(Effect { variables, condition, ..Effect::default() });
        self.effects.len() - 1
    }

    /// The place for a change that has named `lookups`, which must have values.
    fn with_values(&mut self, outer: usize, Lookups { variables, atoms }: Lookups) -> usize {
        if atoms.is_empty() {
            return outer;
        }
        let Effect { variables: bound, condition, .. } = &self.effects[outer];
        let exist = Formula::Exists(variables.clone(), Formula::And(atoms.clone()).into());
        let need = Formula::Or(vec![Formula::Not(condition.clone().into()), exist]);
        self.needs.push(Formula::Forall(bound.clone(), need.into()));
        self.nest(outer, &variables, Some(Formula::And(atoms)))
    }
}

impl<'a> Parser<'a> {
    /// The effects of one moment, which are all of `nodes`.
    pub(super) fn effects(
        &mut self,
        nodes: &[Node<'a>],
        moment: Option<Moment>,
        scope: &mut Scope,
    ) -> Parsed<Effects> {
        let mut read = |parser: &mut Self| {
            let mut all = Effects { effects: vec![Effect::default()], needs: Vec::new(), moment };
            let effect = if moment.is_some() { Self::timed_effect } else { Self::effect };
            nodes
                .iter()
                .try_for_each(|&node| effect(parser, node, 0, &mut all, scope))
                .map(|()| all)
        };
        let mut all = read(self)?;
        if assignments(&self.model, &all.effects).next().is_some() {
            let (misfits, again) = (self.misfits.len(), read(self)?);
            self.misfits.truncate(misfits);
            all.needs.extend(agreement(&self.model, &all.effects, &again.effects));
        }
        Ok(all)
    }

    /// Reads an effect that stands under the variables and condition of the one at `outer`.
    pub(super) fn effect(
        &mut self,
        node: Node<'a>,
        outer: usize,
        all: &mut Effects,
        scope: &mut Scope,
    ) -> Parsed<()> {
        let mut items = node.expect_list("an effect")?;
        let Some(head) = items.next() else { return Ok(()) };
        let word = head.expect_word("a predicate, or a word such as 'and'")?;
        let is_term = |item: Node| item.word().is_some() || self.is_object_function(item);
        let is_fact = self.predicates.has(word) && items.clone().all(is_term);
        match (word, Change::named(word)) {
            ("and", _) => self.each(items, |this, part| this.effect(part, outer, all, scope))?,
            ("forall", _) if !is_fact => {
                let bound =
                    self.bind(items.expect("variables")?.expect_list("variables")?, scope)?;
                let inner = all.nest(outer, &bound, None);
                self.effect(items.expect_last("an effect")?, inner, all, scope)?;
                scope.leave(&bound);
            }
            ("when", _) if !is_fact => {
                let condition = self.formula(items.expect("a condition")?, scope)?;
                let inner = all.nest(outer, &[], Some(condition));
                self.effect(items.expect_last("an effect")?, inner, all, scope)?;
            }
            (_, Some(change)) if !is_fact => self.update(change, items, outer, all, scope)?,
            ("=", _) if scope.is_init => self.update(Change::Assign, items, outer, all, scope)?,
            ("=", _) if self.relation(node).is_some() => {
                return Err(head.fault("an effect gives a function its value with 'assign'"));
            }
            _ => {
                let fact = if word == "not" { items.expect_last("a fact")? } else { node };
                let atom = self.atom(fact, scope)?;
                self.refuse_computed(&atom, fact, "no action can change it")?;
                self.model.predicates[atom.symbol].role = Role::Fluent;
                let place = all.with_values(outer, std::mem::take(&mut scope.lookups));
                all.effects[place].changes.push((atom, word != "not"));
            }
        }
        Ok(())
    }

    fn update(
        &mut self,
        change: Change,
        mut items: Items<'a>,
        outer: usize,
        all: &mut Effects,
        scope: &mut Scope,
    ) -> Parsed<()> {
        let (list, target) = (items.list, items.expect("a function")?);
        let value = items.expect_last("a value")?;
        if change == Change::Assign && self.is_object_function(target) {
            let new = self.has_value(target, self.defined(value), scope)?;
            let (predicate, mut old) = (&mut self.model.predicates[new.symbol], new.clone());
            predicate.role = Role::Fluent;
            let any = scope.fresh(predicate.types[old.terms.len() - 1]);
            *old.terms.last_mut().expect("it has a value") = Term::Variable(any);
            let place = all.with_values(outer, std::mem::take(&mut scope.lookups));
            // Adding wins over deleting.
            all.effects[place].changes.extend(self.defined(value).map(|_| (new, true)));
            let each = all.nest(place, &[any], None);
            all.effects[each].changes.push((old, false));
            return Ok(());
        }
        let (function, amount) = (self.function(target, scope)?, self.expression(value, scope)?);
        let is_additive = matches!(change, Change::Increase | Change::Decrease);
        let role = &mut self.model.functions[function.symbol].role;
        *role = if is_additive { FunctionRole::Counter } else { FunctionRole::Fluent }.max(*role);
        self.increases.extend((change == Change::Increase).then_some((function.symbol, list)));
        let place = all.with_values(outer, std::mem::take(&mut scope.lookups));
        all.effects[place].updates.push(Update { change, function, amount });
        Ok(())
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
}
