//! Durative actions: their durations, and the moments of their conditions and effects.

use pegplan_planning::{Number, Relation};

use super::effects::Effects;
use super::formulas::Scope;
use super::{Parsed, Parser, unsupported};
use crate::model::{
    Atom, Compare, Durative, Expression, Formula, FunctionRole, Moment, Predicate, Role, Term,
};
use crate::syntax::{Items, Node};

/// The moment of `(at start ...)`, `(over all ...)` or `(at end ...)`, and what it applies to.
pub(super) fn moment(node: Node<'_>) -> Option<(Moment, Items<'_>)> {
    let mut items = node.items();
    let moment = match (items.next()?.text(), items.next()?.text()) {
        ("at", "start") => Moment::Start,
        ("over", "all") => Moment::During,
        ("at", "end") => Moment::End,
        _ => return None,
    };
    // An object may be named `start`.
    items.clone().next()?.word().is_none().then_some((moment, items))
}

fn has_moment(node: Node, wanted: Moment) -> bool {
    moment(node).map_or_else(|| node.items().any(|it| has_moment(it, wanted)), |it| it.0 == wanted)
}

impl<'a> Parser<'a> {
    /// The start's condition and effects, and the rest of the action.
    pub(super) fn durative(
        &mut self,
        [duration, condition, effect]: [Option<Node<'a>>; 3],
        scope: &mut Scope,
    ) -> Parsed<(Formula, Effects, Durative)> {
        let (mut bounds, mut conditions) = (Vec::new(), [const { Vec::new() }; 3]);
        scope.reads_duration = Some(false);
        let parameters: Vec<_> = scope.variables.iter().map(|it| it.of_type).collect();
        duration.map(|it| self.bounds(it, &mut bounds, &mut conditions[2], scope)).transpose()?;
        condition.map(|it| self.timed_formula(it, &mut conditions, scope)).transpose()?;
        let start = self.effects(effect.as_slice(), Some(Moment::Start), scope)?;
        let Effects { effects: end_effects, needs, .. } =
            self.effects(effect.as_slice(), Some(Moment::End), scope)?;
        conditions[2].extend(needs);
        let [at_start, invariant, end_condition] = conditions.map(Formula::And);
        let kept_in = (scope.reads_duration == Some(true)).then(|| {
            let name = format!("duration-{}", self.model.schemas.len() + 1);
            self.model.add_function(name, parameters, FunctionRole::Fluent, Some(Number::ZERO))
        });
        Ok((at_start, start, Durative { bounds, invariant, end_condition, end_effects, kept_in }))
    }

    fn bounds(
        &mut self,
        node: Node<'a>,
        bounds: &mut Vec<(Relation, Expression)>,
        at_end: &mut Vec<Formula>,
        scope: &mut Scope,
    ) -> Parsed<()> {
        let mut items = node.expect_list("a duration, such as (= ?duration 5),")?;
        match (items.next().map(Node::text), moment(node)) {
            (None, _) => Ok(()),
            (Some("and"), _) => items.try_for_each(|part| self.bounds(part, bounds, at_end, scope)),
            (_, Some((Moment::Start, inner))) => {
                self.bounds(inner.expect_last("a duration")?, bounds, at_end, scope)
            }
            (_, Some((Moment::End, inner))) => {
                let mut own = Vec::new();
                self.bounds(inner.expect_last("a duration")?, &mut own, at_end, scope)?;
                scope.reads_duration = Some(true);
                at_end.extend(own.into_iter().map(|(relation, bound)| {
                    Formula::Compare(
                        Compare {
                            sides: [Expression::Duration, bound],
                            relation,
                            if_undefined: false,
                        }
                        .into(),
                    )
                }));
                Ok(())
            }
            (Some(sign), _) => {
                let relation = Relation::named(sign).filter(|&it| it != Relation::Unequal);
                let relation =
                    relation.filter(|_| items.next().is_some_and(|it| it.text() == "?duration"));
                let relation = relation.ok_or_else(|| {
                    node.fault("expected (= ?duration ...), or the same with <= or >=")
                })?;
                let outer = scope.reads_duration.take();
                let value = items.expect_last("a number")?;
                bounds.push((relation, self.expression(value, scope)?));
                scope.reads_duration = outer;
                if scope.lookups.atoms.is_empty() {
                    Ok(())
                } else {
                    Err(value.fault("a function in a duration takes objects and parameters, not other functions"))
                }
            }
        }
    }

    /// Adds the conditions of each moment.
    fn timed_formula(
        &mut self,
        node: Node<'a>,
        all: &mut [Vec<Formula>; 3],
        scope: &mut Scope,
    ) -> Parsed<()> {
        let mut items = node.expect_list("a condition")?;
        match (items.next().map(Node::text), moment(node)) {
            (None, _) => {}
            (_, Some((moment, inner))) => all[moment as usize].push(self.formula(inner.expect_last("a condition")?, scope)?),
            (Some("and"), _) => self.each(items, |this, part| this.timed_formula(part, all, scope))?,
            (Some("forall"), _) => {
                let bound = self.bind(items.expect("variables")?.expect_list("variables")?, scope)?;
                let mut inner = Default::default();
                self.timed_formula(items.expect_last("a condition")?, &mut inner, scope)?;
                scope.leave(&bound);
                for (all, inner) in all.iter_mut().zip(inner).filter(|it| !it.1.is_empty()) {
                    all.push(Formula::Forall(bound.clone(), Formula::And(inner).into()));
                }
            }
            (Some("preference"), _) => return Err(unsupported(node, "preferences")),
            _ => return Err(node.fault("in a durative action, put this inside (at start ...), (over all ...) or (at end ...)")),
        }
        Ok(())
    }

    /// Reads those effects of `node` that happen at the moment of `all`. It is inside no moment yet.
    pub(super) fn timed_effect(
        &mut self,
        node: Node<'a>,
        outer: usize,
        all: &mut Effects,
        scope: &mut Scope,
    ) -> Parsed<()> {
        let mut items = node.expect_list("an effect")?;
        match (items.next().map(Node::text), moment(node)) {
            (None, _) => Ok(()),
            (_, Some((Moment::During, _))) => {
                Err(node.fault("an effect happens (at start ...) or (at end ...)"))
            }
            (_, Some((own, _))) if Some(own) != all.moment => Ok(()),
            (_, Some((_, inner))) => {
                self.effect(inner.expect_last("an effect")?, outer, all, scope)
            }
            (Some("and"), _) => {
                self.each(items, |this, part| this.timed_effect(part, outer, all, scope))
            }
            (Some("forall"), _) => {
                let bound =
                    self.bind(items.expect("variables")?.expect_list("variables")?, scope)?;
                let inner = all.nest(outer, &bound, None);
                self.timed_effect(items.expect_last("an effect")?, inner, all, scope)?;
                scope.leave(&bound);
                Ok(())
            }
            (Some("when"), _) => self.timed_when(items, outer, all, scope),
            _ if node.text().contains("#t") => Err(unsupported(node, "continuous effects")),
            _ => {
                Err(node
                    .fault("in a durative action, put this inside (at start ...) or (at end ...)"))
            }
        }
    }

    /// An effect at the end that depends on the start reads a fact that the start leaves for it.
    fn timed_when(
        &mut self,
        mut items: Items<'a>,
        outer: usize,
        all: &mut Effects,
        scope: &mut Scope,
    ) -> Parsed<()> {
        let (list, test) = (items.list, items.expect("a condition")?);
        let (body, mut conditions) = (items.expect_last("an effect")?, Default::default());
        self.timed_formula(test, &mut conditions, scope)?;
        let [at_start, during, mut at_end] = conditions;
        if !during.is_empty() {
            return Err(test.fault("the condition of an effect is (at start ...) or (at end ...)"));
        } else if !at_end.is_empty() && has_moment(body, Moment::Start) {
            return Err(test.fault("an effect at the start cannot depend on the end"));
        }
        let memo = (!at_start.is_empty() && has_moment(body, Moment::End)).then(|| {
            let symbol = *self.memos.entry(list.range().start).or_insert_with(|| {
                let types = scope.visible().iter().map(|&it| scope.variables[it].of_type).collect();
                let name = format!("condition-on-line-{}", list.line());
                self.model
                    .predicates
                    .push(Predicate { is_memo: true, ..Predicate::new(name, types, Role::Fluent) });
                self.model.predicates.len() - 1
            });
            Atom { symbol, terms: scope.visible().iter().copied().map(Term::Variable).collect() }
        });
        let is_start = all.moment == Some(Moment::Start);
        at_end.extend(memo.clone().map(Formula::Atom));
        let inner =
            all.nest(outer, &[], Some(Formula::And(if is_start { at_start } else { at_end })));
        all.effects[if is_start { inner } else { outer }]
            .changes
            .extend(memo.map(|it| (it, is_start)));
        self.timed_effect(body, inner, all, scope)
    }
}
