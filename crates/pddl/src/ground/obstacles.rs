//! Finds what keeps an action or a rule from being used: a type, a fact or a number.

use itertools::Itertools;
use pegplan_base::text::quoted;

use super::explain::{Achiever, Binding, Explainer, Lack, Wanted, object_of};
use super::join::{Cursor, Join, Query};
use crate::model::{Atom, Formula, Object, Schema, Term, Variable};
use crate::validate::{Scope, State};

impl<'a> Explainer<'a, '_> {
    /// What keeps the action from ever being taken, if one thing does.
    pub(super) fn obstacle(&mut self, schema: &'a Schema) -> Option<String> {
        let achiever = Achiever {
            action: Some(schema),
            variables: &schema.variables,
            conditions: schema.conditions().collect(),
        };
        Some(match self.blocker(&achiever, &vec![None; schema.variables.len()])?.1 {
            Lack::Fact(wanted) => {
                format!("it needs {}, which is out of reach", self.describe(&wanted))
            }
            Lack::Other(lack) => format!("it needs {lack}"),
        })
    }

    /// The first need of `achiever` that nothing meets: alone, or else with those before it.
    pub(super) fn blocker(
        &mut self,
        achiever: &Achiever,
        given: &Binding,
    ) -> Option<(Option<String>, Lack)> {
        let named = |this: &Self, binding: &[_]| {
            achiever.action.map(|it| this.applied(&it.name, &binding[..it.arity]))
        };
        if let Some(misfit) = self.misfit(achiever, given) {
            return Some((named(self, given), Lack::Other(misfit)));
        }
        let mut all = Query::default();
        achiever.conditions.iter().for_each(|it| self.database.require(it, true, &mut all));
        let needs =
            all.present.iter().map(|it| (it, true)).chain(all.absent.iter().map(|it| (it, false)));
        let needs = needs.sorted_by_key(|need| !self.database.is_static(need.0)).collect_vec();
        let alone = (0..needs.len()).map(|last| last..=last);
        let mut witness = given.clone();
        for range in alone.chain((0..needs.len()).map(|last| 0..=last)) {
            let (atom, value) = needs[*range.end()];
            let is_alone = range.start() == range.end();
            if let Some(found) = self.first_match(&needs[range], achiever.variables, given).ok()? {
                witness = found;
                continue;
            }
            let binding = if is_alone { given } else { &witness };
            let objects = atom.terms.iter().map(|&term| object_of(term, binding)).collect();
            return Some((
                named(self, binding),
                Lack::Fact(Wanted { predicate: atom.symbol, objects, value }),
            ));
        }
        // The facts can all be had, so a number may be what falls short.
        let (model, schema) = (self.database.model, achiever.action?);
        let any = |(object, variable): (Option<Object>, &Variable)| {
            object.or(model.types[variable.of_type].members.first().copied())
        };
        let witness = witness.into_iter().zip(achiever.variables).map(any).collect_vec();
        let scope = &mut Scope::new(
            achiever.variables,
            &witness.iter().map(|it| it.unwrap_or(0)).collect_vec(),
        );
        let parts = achiever.conditions.iter().flat_map(|it| it.conjuncts()).collect_vec();
        let lack = self.false_comparison(&parts, scope).map(|it| it.1).or_else(|| {
            let mut state = State::without_facts(model, self.meter.budget());
            let amounts = schema.sure_effects().flat_map(|it| &it.updates).map(|it| &it.amount);
            let mut sums =
                schema.durative.iter().flat_map(|it| &it.bounds).map(|it| &it.1).chain(amounts);
            sums.find_map(|sum| {
                Some(
                    state
                        .demand(sum, scope, "")
                        .err()?
                        .to_string()
                        .strip_prefix(" needs ")?
                        .to_owned(),
                )
            })
        });
        Some((named(self, &witness), Lack::Other(lack?)))
    }

    fn first_match(
        &mut self,
        needs: &[(&Atom, bool)],
        variables: &[Variable],
        given: &Binding,
    ) -> Result<Option<Binding>, pegplan_base::Stop> {
        let is_used = |it| needs.iter().any(|need| need.0.terms.contains(&Term::Variable(it)));
        let mut query = self.database.typed((0..given.len()).filter(|&it| is_used(it)), variables);
        for &(atom, value) in needs {
            if value { &mut query.present } else { &mut query.absent }.push(atom.clone());
        }
        let relations = &mut self.database.relations;
        let join = Join::new(&query, |it| given[it].is_some(), |_| true, relations);
        let mut binding = given.iter().map(|object| object.unwrap_or(0)).collect_vec();
        self.meter.budget().check()?;
        let is_found =
            join.advance(&mut Cursor::default(), relations, &mut binding, &mut self.meter)?;
        let value = |it: usize| given[it].or(is_used(it).then_some(binding[it]));
        Ok(is_found.then(|| (0..given.len()).map(value).collect()))
    }

    /// One of `parts` that compares what never changes, and fails. It comes with its values.
    pub(super) fn false_comparison<'f>(
        &self,
        parts: &[&'f Formula],
        scope: &mut Scope,
    ) -> Option<(&'f Formula, String)> {
        let mut state = State::without_facts(self.database.model, self.meter.budget());
        parts.iter().find_map(|&part| {
            let inner = if let Formula::Not(inner) = part { inner } else { part };
            let mut is_constant = matches!(inner, Formula::Compare(_));
            inner.visit_functions(&mut |it| {
                is_constant &= self
                    .database
                    .constant(&(it.symbol, it.objects(&scope.values).collect()))
                    .is_some()
            });
            (is_constant && !state.holds(part, scope).ok()?)
                .then(|| (part, state.explained(part, scope)))
        })
    }

    /// A variable's type that has no objects, or that lacks the one it is given.
    pub(super) fn misfit(&self, achiever: &Achiever, given: &Binding) -> Option<String> {
        let (model, arity) = (self.database.model, achiever.action.map_or(0, |it| it.arity));
        achiever.variables.iter().zip(given).enumerate().find_map(|(place, (variable, object))| {
            let of_type = &model.types[variable.of_type];
            let name = quoted(&of_type.name);
            match object {
                Some(it) => (!of_type.has(*it)).then(|| {
                    format!(
                        "{} to be of the type {name}, which it is not",
                        model.objects[*it as usize]
                    )
                }),
                None => (place < arity && of_type.members.is_empty())
                    .then(|| format!("an object of the type {name}, and there is none")),
            }
        })
    }
}
