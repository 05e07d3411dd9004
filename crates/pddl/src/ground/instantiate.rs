//! Makes the operators of every action and derived fact that the fixpoint has found.

use std::hash::BuildHasher;

use pegplan_base::Stop;
use pegplan_planning::{Condition, Number, Relation};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::conditions::{Conjunction, Grounder, MOST_CONJUNCTIONS, Nnf, candidates, tidy};
use super::join::{Cursor, Join};
use super::numbers::Numeric;
use super::operators::Origin;
use super::prune::Kept;
use crate::model::{Atom, Axiom, Effect, Formula, Schema};

/// What a condition or a change takes, here and in the task with its indexes.
const BYTES_PER_MENTION: usize = 20;
const BYTES_PER_UPDATE: usize = 400;

/// Where an action has more instances, only one is kept of those that need, do and cost the same.
/// They come from parameters that play the same part, in all their orders.
const MOST_WITH_TWINS: u32 = 100_000;

/// An effect with variables or a condition.
struct PreparedEffect<'a> {
    join: Join,
    condition: Nnf<'a>,
    effect: &'a Effect,
}

/// The conditions and the changes of a ground effect, and the number of what it does to numbers.
type GroundEffect = (Vec<Condition>, Vec<Condition>, u32);

/// A condition and the effects that go with it: an action, or one moment of a durative one.
pub(super) struct Prepared<'a> {
    condition: Nnf<'a>,
    always: &'a Effect,
    effects: Vec<PreparedEffect<'a>>,
}

/// One of those, under a binding.
#[derive(Default)]
pub(super) struct Snap {
    pub(super) needs: Conjunction,
    pub(super) changes: Vec<Condition>,
    pub(super) conditional: Vec<GroundEffect>,
    pub(super) numeric: Numeric,
}

impl<'a> Grounder<'a, '_> {
    pub(super) fn add_actions(
        &mut self,
        number: usize,
        schema: &'a Schema,
        kept: Kept,
    ) -> Result<(), Stop> {
        let relation = self.database.of_schema(number);
        if self.database.relations[relation].len() == 0 {
            return Ok(());
        }
        if let Some(durative) = &schema.durative {
            return self.add_activities(number, schema, durative);
        }
        let prepared = self.prepare(&schema.precondition, &schema.effects, schema);
        self.binding.resize(schema.variables.len(), 0);
        let is_many = self.database.relations[relation].len() > MOST_WITH_TWINS;
        let mut twins = (is_many && kept == Kept::Needed).then(FxHashMap::default);
        let mut snap = Snap::default();
        for row in self.database.relations[relation].sorted() {
            self.meter.spend(1)?;
            self.binding[..schema.arity]
                .copy_from_slice(self.database.relations[relation].row(row));
            if !self.fill(&prepared, &mut snap)? {
                continue;
            }
            let numeric = self.number_of(std::mem::take(&mut snap.numeric))?;
            let Snap { needs, changes, conditional, .. } = &mut snap;
            let origin = Origin::Action { schema: number as u32, row, numeric };
            if let Some(twins) = &mut twins
                && needs.choices.is_empty()
                && conditional.is_empty()
            {
                let (operators, lists) = (&self.operators, [&needs.conditions[..], changes]);
                let twin = *twins
                    .entry((FxBuildHasher.hash_one(lists), numeric))
                    .or_insert(operators.len());
                if [operators.conditions.get(twin), operators.changes.get(twin)] == lists.map(Some)
                    && matches!(operators.origins[twin], Origin::Action { numeric: its, .. } if its == numeric)
                    && operators.effects_of(twin).count() == 0
                {
                    continue;
                }
            }
            let matters =
                !conditional.is_empty() || self.numbers.numerics.items[numeric as usize].matters();
            let is_idle = |needs: &[Condition]| {
                !matters && changes.iter().all(|it| needs.binary_search(it).is_ok())
            };
            // Each way to meet the precondition repeats all the effects.
            let is_one = conditional.len() > MOST_CONJUNCTIONS || schema.time.is_some();
            let ways = (!needs.choices.is_empty()).then(|| {
                self.flatten(std::mem::take(needs), if is_one { 1 } else { MOST_CONJUNCTIONS })
            });
            for way in ways.as_deref().unwrap_or(std::slice::from_ref(&needs.conditions)) {
                if !is_idle(way) {
                    self.add_action(origin, way, changes, conditional)?;
                }
            }
        }
        Ok(())
    }

    /// The fixpoint must have checked the static facts that `condition` requires.
    pub(super) fn prepare(
        &mut self,
        condition: &'a Formula,
        effects: &'a [Effect],
        schema: &Schema,
    ) -> Prepared<'a> {
        let (variables, database) = (&schema.variables, &mut *self.database);
        let others =
            effects[1..].iter().filter(|it| !it.changes.is_empty() || !it.updates.is_empty());
        let others = others.map(|effect| PreparedEffect {
            join: candidates(&effect.variables, &effect.condition, true, variables, database),
            condition: Nnf::new(&effect.condition, true, variables, database)
                .without_required_statics(database),
            effect,
        });
        let others = others.collect();
        let condition =
            Nnf::new(condition, true, variables, database).without_required_statics(database);
        Prepared { condition, always: &effects[0], effects: others }
    }

    /// Makes `snap` what `prepared` is under the binding, and says whether that can ever happen.
    pub(super) fn fill(&mut self, prepared: &Prepared, snap: &mut Snap) -> Result<bool, Stop> {
        let Snap { needs, changes, conditional, numeric } = snap;
        needs.conditions.clear();
        needs.choices.clear();
        changes.clear();
        let counts_steps = self.numbers.weights.is_none() && !self.is_temporal;
        *numeric = Numeric { cost: u32::from(counts_steps).into(), updates: Vec::new() };
        if !(self.conjoin(&prepared.condition, needs)?
            && tidy(&mut needs.conditions)
            && self.add_updates(&prepared.always.updates, numeric))
        {
            return Ok(false);
        }
        self.add_changes(&prepared.always.changes, changes);
        *conditional = self.ground_effects(&prepared.effects, changes, numeric)?;
        self.meter.add(changes.len());
        changes.sort_unstable();
        // Where a fact is both deleted and added, the deletion comes first and is overruled.
        changes.dedup_by(|later, earlier| {
            let is_same_fact = later.fact() == earlier.fact();
            *earlier = if is_same_fact { *later } else { *earlier };
            is_same_fact
        });
        Ok(true)
    }

    /// A fact that cannot be reached needs no deleting, and is added by no effect that can fire.
    fn add_changes(&self, atoms: &[(Atom, bool)], changes: &mut Vec<Condition>) {
        changes.extend(atoms.iter().filter_map(|(atom, value)| self.literal(atom, *value).ok()));
    }

    /// The effects that still have conditions. The changes of the others go to `always`, and
    /// their updates to `numeric`.
    fn ground_effects(
        &mut self,
        effects: &[PreparedEffect],
        always: &mut Vec<Condition>,
        numeric: &mut Numeric,
    ) -> Result<Vec<GroundEffect>, Stop> {
        let mut conditional = Vec::new();
        for PreparedEffect { join, condition, effect } in effects {
            let mut cursor = Cursor::default();
            while self.advance(join, &mut cursor)? {
                let (mut when, mut changes) = (Conjunction::default(), Vec::new());
                self.add_changes(&effect.changes, &mut changes);
                let has_updates = !effect.updates.is_empty();
                if changes.is_empty() && !has_updates || !self.conjoin(condition, &mut when)? {
                    continue;
                }
                self.memory.charge(BYTES_PER_MENTION * changes.len())?;
                // An update must happen only once, however many ways its condition holds in.
                for way in self.flatten(when, if has_updates { 1 } else { MOST_CONJUNCTIONS }) {
                    if way.is_empty() {
                        always.extend(&changes);
                        self.add_updates(&effect.updates, numeric);
                    } else {
                        let mut own = Numeric::default();
                        self.add_updates(&effect.updates, &mut own);
                        conditional.push((way, changes.clone(), self.number_of(own)?));
                    }
                }
            }
        }
        Ok(conditional)
    }

    pub(super) fn number_of(&mut self, numeric: Numeric) -> Result<u32, Stop> {
        self.memory.charge(BYTES_PER_UPDATE * numeric.updates.len())?;
        Ok(self.numbers.numerics.number(numeric))
    }

    pub(super) fn add_action(
        &mut self,
        origin: Origin,
        needs: &[Condition],
        changes: &[Condition],
        conditional: &[GroundEffect],
    ) -> Result<(), Stop> {
        let action = self.operators.len() as u32;
        self.add_operator(origin, needs, changes)?;
        let mut effects = conditional.iter();
        effects.try_for_each(|&(ref when, ref what, numeric)| {
            self.add_operator(Origin::Effect { action, numeric }, when, what)
        })
    }

    fn add_operator(
        &mut self,
        origin: Origin,
        conditions: &[Condition],
        changes: &[Condition],
    ) -> Result<(), Stop> {
        let mentions = conditions.len() + changes.len();
        self.memory.charge(size_of::<Origin>() + BYTES_PER_MENTION * mentions)?;
        self.operators.push(origin, conditions, changes);
        self.meter.spend(1 + mentions)
    }

    pub(super) fn add_rules(&mut self, axiom: &Axiom) -> Result<(), Stop> {
        let Axiom { head, variables, body } = axiom;
        let test = Nnf::new(body, true, variables, self.database);
        let types = &self.database.model.types;
        self.binding.resize(variables.len(), 0);
        for row in self.database.relations[head.symbol].sorted() {
            self.meter.spend(1)?;
            let objects = self.database.relations[head.symbol].row(row);
            self.binding[..objects.len()].copy_from_slice(objects);
            // Another rule for the predicate may have other types.
            let fits = objects.iter().zip(variables).all(|(&it, of)| types[of.of_type].has(it));
            let mut all = Conjunction::default();
            if fits && self.conjoin(&test, &mut all)? {
                let fact = self.operators.fact(head.symbol, row).into();
                for way in self.flatten(all, 4 * MOST_CONJUNCTIONS) {
                    self.add_operator(Origin::Rule, &way, &[fact])?;
                }
            }
        }
        Ok(())
    }

    /// The goal as one conjunction, unless it can never hold.
    pub(super) fn goal(
        &mut self,
        bound: Option<&(Relation, Number)>,
    ) -> Result<Option<Vec<Condition>>, Stop> {
        let model = self.database.model;
        let test = Nnf::new(&model.goal, true, &model.goal_variables, self.database);
        self.binding.resize(model.goal_variables.len(), 0);
        let mut all = Conjunction::default();
        match self.metric_condition(bound) {
            Ok(condition) => all.conditions.push(condition),
            Err(true) => {}
            Err(false) => return Ok(None),
        }
        Ok(if self.conjoin(&test, &mut all)? { self.flatten(all, 1).pop() } else { None })
    }
}
