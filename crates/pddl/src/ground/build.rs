//! Makes a task of the operators and facts that matter.

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::meter::Meter;
use pegplan_planning::temporal::{Activity, TemporalTask};
use pegplan_planning::{ActionId, Condition, FactId, Task, Update};
use rustc_hash::FxHashMap;

use super::database::Database;
use super::durative::Clock;
use super::numbers::Numbers;
use super::objective::Objective;
use super::operators::{Operators, Origin};
use super::prune::Relevance;
use crate::model::Role;

pub(super) struct Parts<'a> {
    pub(super) database: &'a Database<'a>,
    pub(super) operators: &'a Operators,
    pub(super) numbers: &'a Numbers,
    pub(super) relevance: &'a Relevance,
    /// It is there if the problem is temporal.
    pub(super) clock: Option<&'a Clock>,
}

impl Parts<'_> {
    /// The temporal task whose snap actions are those of `snaps`, which was built of these parts.
    pub(super) fn temporal(
        &self,
        snaps: Task,
        likely_groups: Vec<Vec<FactId>>,
        objective: &Objective,
        clock: &Clock,
    ) -> TemporalTask {
        let Self { database: Database { model, .. }, operators, relevance, .. } = self;
        let (mut activities, mut timed, mut ground) =
            (Vec::new(), Vec::new(), operators.activities.iter());
        let actions =
            operators.origins.iter().enumerate().filter_map(|(operator, origin)| match *origin {
                Origin::Action { schema, .. } if relevance.operators[operator] => {
                    Some((operator, &model.schemas[schema as usize]))
                }
                _ => None,
            });
        for ((operator, schema), id) in actions.zip((0..).map(ActionId::new)) {
            timed.extend(schema.time.as_ref().map(|time| (clock.ticks(time), id)));
            if schema.durative.is_some() && operators.whole(operator).next() == Some(operator) {
                let own = ground.find(|it| it.parts[0] == operator).expect("it is a start");
                activities.push(Activity { start: id, bounds: own.bounds.clone() });
            }
        }
        timed.sort_unstable();
        let (epsilon, cost_per_tick) =
            (clock.ticks(&model.epsilon), objective.cost_per_tick(&clock.time(1)));
        TemporalTask {
            snaps,
            activities,
            timed,
            epsilon,
            cost_per_tick,
            is_rounded: clock.is_rounded,
            likely_groups,
        }
    }

    /// The task, what its costs stand for, and the fact that each of its own stands for.
    pub(super) fn build(
        &self,
        start: &[Option<bool>],
        goal: &[Condition],
        meter: &mut Meter,
    ) -> Result<(Task, Objective, Vec<FactId>), Stop> {
        let Self { database, operators, numbers, relevance, clock } = *self;
        let (model, numerics) = (database.model, &numbers.numerics.items);
        let mut task = Task::builder(&model.name);
        for (function, objects) in &numbers.fluents.items {
            let function = &model.functions[*function];
            task.fluent_from(model.applied(&function.name, objects), function.at_start(objects));
        }
        let changing =
            (0..model.predicates.len()).filter(|&it| model.predicates[it].role != Role::Static);
        let atoms = changing.flat_map(|predicate| {
            let rows = database.relations[predicate].sorted();
            rows.into_iter().map(move |row| operators.fact(predicate, row))
        });
        let facts =
            atoms.chain(operators.derived_facts()).filter(|&it| relevance.keeps(it)).collect_vec();
        let comparisons: FxHashMap<_, _> =
            numbers.comparisons.iter().map(|(it, fact)| (fact, it)).collect();
        let mut renamed = vec![None; operators.fact_count];
        for (number, &fact) in facts.iter().enumerate() {
            meter.spend(1)?;
            renamed[fact.index()] =
                Some(match (operators.atom(fact, database), start[fact.index()]) {
                    (Some((it, objects)), Some(value)) => task.fact(model.fact(it, objects), value),
                    (Some((it, objects)), None) => task.derived_fact(model.fact(it, objects)),
                    (None, _) => match comparisons.get(&fact) {
                        Some(&comparison) => task.comparison(comparison.clone()),
                        None => task.derived_fact(format_args!("(or #{number})")),
                    },
                });
        }
        let relevant = (0..operators.len()).filter(|&operator| relevance.operators[operator]);
        let numeric = |operator: usize| operators.origins[operator].numeric();
        let mut is_used = vec![false; numerics.len()];
        relevant.clone().for_each(|operator| is_used[numeric(operator)] = true);
        let used = numerics.iter().zip(&is_used).filter(|it| *it.1).map(|it| it.0);
        let mut objective = Objective::new(model, numbers, used, clock.map(|it| it.time(1)));
        let costs = numerics.iter().map(|it| objective.scaled(&it.cost)).collect_vec();
        // A condition on a fact that is not kept always holds, and a change to one does not matter.
        let kept =
            |it: &Condition| renamed[it.fact().index()].map(|fact: FactId| fact.is(it.value()));
        let conditions = |operator: usize| operators.conditions[operator].iter().filter_map(kept);
        let changes = |operator: usize| operators.changes[operator].iter().filter_map(kept);
        for operator in relevant {
            meter.spend(1)?;
            let Origin::Action { schema, row, .. } = operators.origins[operator] else {
                let heads =
                    changes(operator).filter(|_| operators.origins[operator] == Origin::Rule);
                heads.for_each(|it| task.rule(it.fact(), conditions(operator)));
                continue;
            };
            let objects = database.relations[database.of_schema(schema as usize)].row(row);
            let name = model.applied(&model.schemas[schema as usize].name, objects);
            let mut action =
                task.action(name).needs(conditions(operator)).brings_about(changes(operator));
            let effects = || operators.effects_of(operator).filter(|&it| relevance.operators[it]);
            let is_free = |operator: usize| costs[numeric(operator)] == 0.into();
            let fixed = costs[numeric(operator)].as_constant().filter(|_| effects().all(is_free));
            action = action.cost(fixed.map_or(0, |cost| cost.saturating_u64()));
            objective.is_exact &= fixed.is_some() || model.metric.is_none();
            for part in [operator].into_iter().chain(effects()) {
                let when = || conditions(part).filter(move |_| part != operator);
                let charge = (fixed.is_none() && !is_free(part))
                    .then(|| Update::charge(costs[numeric(part)].clone()));
                let updates = numerics[numeric(part)].updates.iter().cloned().chain(charge);
                action = action.updates(updates.map(|update| update.when(when())));
                if part != operator {
                    action = action.when(when(), changes(part));
                }
            }
        }
        task.goal(goal.iter().filter_map(kept));
        // The parser and the limit on memory have checked all else that a task asks.
        let mut task = task.build().map_err(|_| Stop::Overflow)?;
        objective.is_sound &=
            task.bound_charges(meter.budget())? || model.metric.is_none() && clock.is_none();
        Ok((task, objective, facts))
    }
}
