//! Finds the actions that could be taken, but that their cost has no value.
//!
//! The fixpoint leaves them out. If none is found here, taking them in would have changed nothing.

use itertools::Itertools;
use pegplan_base::Stop;

use super::conditions::{Conjunction, Grounder, Nnf, tidy};
use super::join::{Cursor, Join};
use super::prune::Reachability;
use crate::model::{Atom, FunctionRole, Schema, Update};

/// More would only bury the first.
const MOST_MISSING: usize = 5;

/// Both are as PDDL writes them.
pub(crate) struct MissingCost {
    pub(crate) action: String,
    pub(crate) cost: String,
}

impl Grounder<'_, '_> {
    pub(super) fn missing_costs(&mut self, reach: &Reachability) -> Result<Vec<MissingCost>, Stop> {
        let mut found = Vec::new();
        let model = self.database.model;
        for schema in &model.schemas {
            for function in model.cost_functions(schema) {
                self.add_missing_values(schema, function, reach, &mut found)?;
            }
        }
        Ok(found)
    }

    fn add_missing_values(
        &mut self,
        schema: &Schema,
        function: &Atom,
        reach: &Reachability,
        found: &mut Vec<MissingCost>,
    ) -> Result<(), Stop> {
        let (model, Schema { variables, arity, .. }) = (self.database.model, schema);
        let mut queries = vec![self.database.typed(0..*arity, variables)];
        queries[0].absent.push(self.database.has_value(function));
        schema.conditions().for_each(|it| self.database.narrow(it, true, variables, &mut queries));
        let precondition = Nnf::new(&schema.precondition, true, variables, self.database);
        for query in queries {
            let join = Join::new(&query, |_| false, |it| it < *arity, &mut self.database.relations);
            // The precondition's quantifiers have their own values, and must not change the join's.
            let (mut cursor, mut binding) = (Cursor::default(), vec![0; variables.len()]);
            while found.len() < MOST_MISSING
                && join.advance(&mut cursor, &self.database.relations, &mut binding, self.meter)?
            {
                self.binding.clone_from(&binding);
                let mut needs = Conjunction::default();
                let can_hold =
                    self.conjoin(&precondition, &mut needs)? && tidy(&mut needs.conditions);
                if !can_hold || !is_reached(&needs, reach) || self.changes_nothing(schema, &needs) {
                    continue;
                }
                let objects: Vec<_> = function.objects(&binding).collect();
                let cost =
                    model.applied(&model.functions[function.symbol].name, &objects).to_string();
                if found.iter().all(|known| known.cost != cost) {
                    let action = model.applied(&schema.name, &binding[..*arity]).to_string();
                    found.push(MissingCost { action, cost });
                }
            }
        }
        Ok(())
    }

    /// As a journey from a place to itself, whose cost few problems state and no answer depends on.
    fn changes_nothing(&self, schema: &Schema, needs: &Conjunction) -> bool {
        let Ok(only) = schema.all_effects().exactly_one() else { return false };
        let role = |update: &Update| self.database.model.functions[update.function.symbol].role;
        if only.updates.iter().any(|update| role(update) == FunctionRole::Fluent) {
            return false;
        }
        let (mut added, mut deleted) = (Vec::new(), Vec::new());
        for (atom, value) in &only.changes {
            match self.literal(atom, true) {
                Ok(fact) if !value => deleted.push(fact),
                Ok(fact) if needs.conditions.binary_search(&fact).is_ok() => added.push(fact),
                _ if *value => return false,
                _ => {}
            }
        }
        added.sort_unstable();
        deleted.iter().all(|fact| added.binary_search(fact).is_ok())
    }
}

fn is_reached(all: &Conjunction, reach: &Reachability) -> bool {
    all.conditions.iter().all(|&condition| reach.has(condition))
        && all.choices.iter().all(|choice| choice.iter().any(|way| is_reached(way, reach)))
}
