//! Grounds arithmetic: what never changes is folded in, and the rest becomes the task's fluents.

use std::hash::Hash;

use itertools::Itertools;
use pegplan_planning::{
    Comparison, Condition, Expression, FactId, FluentId, Number, Relation, Update,
};
use rustc_hash::FxHashMap;

use super::conditions::Grounder;
use super::database::Database;
use super::operators::Origin;
use crate::model::{self, Atom, Change, Compare, FunctionRole, Object, Operation};

/// More values that are missing would only bury the first.
const MOST_UNDEFINED: usize = 5;

/// A function and its arguments.
pub(super) type Key = (usize, Vec<Object>);

/// Things that are numbered from 0 as they are met.
pub(super) struct Table<T> {
    pub(super) items: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Table<T> {
    pub(super) fn number(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }
}

/// What an operator does to numbers.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Numeric {
    /// By how much it makes the metric worse.
    pub(super) cost: Expression,
    pub(super) updates: Vec<Update>,
}

impl Numeric {
    /// Whether it can matter to a plan, other than by making it dearer.
    pub(super) fn matters(&self) -> bool {
        !self.updates.is_empty() || self.cost.as_constant().is_none_or(|cost| cost.sign().is_lt())
    }
}

/// The numeric part of the ground problem.
#[derive(Default)]
pub(super) struct Numbers {
    pub(super) fluents: Table<Key>,
    pub(super) comparisons: FxHashMap<Comparison, FactId>,
    pub(super) numerics: Table<Numeric>,
    /// The metric, made one to minimise, as its value at the start and what each function adds to
    /// it. `None` if it is no such sum, or if the problem has no metric.
    pub(super) weights: Option<(Number, FxHashMap<Key, Number>)>,
    /// For each function, whether it is a counter that states must keep all the same.
    is_kept: Vec<bool>,
    /// The costs may count an assignment twice.
    pub(super) may_overcharge: bool,
    /// What `?duration` stands for in the action that is being grounded.
    pub(super) duration: Expression,
    /// The first few values that were read and that are missing.
    pub(super) undefined: Vec<Key>,
}

fn folded(
    sum: &model::Expression,
    duration: &Expression,
    function: &mut impl FnMut(&Atom) -> Expression,
) -> Expression {
    match sum {
        model::Expression::Number(number) => number.clone().into(),
        model::Expression::Duration => duration.clone(),
        model::Expression::Function(atom) => function(atom),
        model::Expression::Operation(Operation::Subtract, only) if only.len() == 1 => {
            -folded(&only[0], duration, function)
        }
        model::Expression::Operation(operation, operands) => {
            let operands = operands.iter().map(|operand| folded(operand, duration, function));
            // A tree keeps a long sum from taking quadratic time, and a long product from nesting.
            let all = operands.tree_reduce(|left, right| match operation {
                Operation::Add => left + right,
                Operation::Subtract => left - right,
                Operation::Multiply => left * right,
                Operation::Divide => left / right,
            });
            all.expect("an operation has operands")
        }
    }
}

impl Numbers {
    /// With `is_bounded`, the metric is to be part of the goal.
    pub(super) fn new(database: &Database, is_bounded: bool) -> Self {
        let model = database.model;
        let mut numbers = Self { is_kept: vec![false; model.functions.len()], ..Self::default() };
        numbers.numerics.number(Numeric::default());
        let Some(metric) = &model.metric else { return numbers };
        let mut keys = Table::<Key>::default();
        let sum = folded(&metric.expression, &numbers.duration, &mut |atom| {
            let key = (atom.symbol, atom.objects(&[]).collect_vec());
            match database
                .constant(&key)
                .filter(|_| model.functions[key.0].role != FunctionRole::Counter)
            {
                Some(value) => value.map_or_else(Expression::undefined, Expression::from),
                None => FluentId::new(keys.number(key) as usize).into(),
            }
        });
        let sum = if metric.maximizes { -sum } else { sum };
        let key = |fluent: FluentId| &keys.items[fluent.index()];
        let start = sum.value(&|it| model.functions[key(it).0].at_start(&key(it).1));
        numbers.weights = start.ok().flatten().zip(sum.linear()).map(|(start, (terms, _))| {
            (start, terms.map(|(fluent, weight)| (key(fluent).clone(), weight.clone())).collect())
        });
        if is_bounded || numbers.weights.is_none() {
            keys.items.iter().for_each(|key| numbers.is_kept[key.0] = true);
        }
        numbers
    }

    fn value(&mut self, key: Key, database: &Database) -> Expression {
        let constant = database.constant(&key).filter(|_| !self.is_counter(key.0, database, true));
        let is_missing = database.model.functions[key.0].at_start(&key.1).is_none();
        if is_missing && self.undefined.len() < MOST_UNDEFINED && !self.undefined.contains(&key) {
            self.undefined.push(key.clone());
        }
        match constant {
            Some(value) => value.map_or_else(Expression::undefined, Expression::from),
            None => FluentId::new(self.fluents.number(key) as usize).into(),
        }
    }

    fn is_counter(&self, function: usize, database: &Database, is_kept: bool) -> bool {
        let role = database.model.functions[function].role;
        role == FunctionRole::Counter && self.is_kept[function] == is_kept
    }

    /// Whether `sum` has a value in every state.
    fn is_total(&self, sum: &Expression, database: &Database) -> bool {
        let has_value = |fluent: &FluentId| {
            let (function, objects) = &self.fluents.items[fluent.index()];
            database.model.functions[*function].at_start(objects).is_some()
        };
        !sum.has_quotient() && sum.fluents().iter().all(has_value)
    }
}

pub(super) fn is_never_defined(sum: &Expression) -> bool {
    sum.as_constant().is_none()
        && sum.value(&|_| Some(Number::ONE)) == Ok(None)
        && sum.fluents().is_empty()
}

impl Grounder<'_, '_> {
    pub(super) fn expression(&mut self, sum: &model::Expression) -> Expression {
        let Self { numbers, database, binding, meter, .. } = self;
        folded(sum, &numbers.duration.clone(), &mut |atom| {
            meter.add(2);
            numbers.value((atom.symbol, atom.objects(binding).collect()), database)
        })
    }

    /// The condition that `compare` has `value`, or whether it has if that never changes.
    pub(super) fn comparison(&mut self, compare: &Compare, value: bool) -> Result<Condition, bool> {
        let [left, right] = compare.sides.each_ref().map(|side| self.expression(side));
        let relation =
            if compare.if_undefined { compare.relation.opposite() } else { compare.relation };
        self.compared(left, relation, right, value != compare.if_undefined)
    }

    fn compared(
        &mut self,
        left: Expression,
        relation: Relation,
        right: Expression,
        value: bool,
    ) -> Result<Condition, bool> {
        if is_never_defined(&left) || is_never_defined(&right) {
            return Err(!value);
        }
        let comparison = Comparison::new(left, relation, right);
        if let Some(holds) = comparison.as_constant() {
            return Err(holds == value);
        }
        let fact = self.numbers.comparisons.entry(comparison).or_insert_with(|| {
            let fact = self.operators.new_derived_fact();
            self.operators.push(Origin::Comparison, &[], &[fact.into()]);
            fact
        });
        Ok(fact.is(value))
    }

    /// What the goal must ask of the metric: that it is within `bound`, or else has a value.
    pub(super) fn metric_condition(
        &mut self,
        bound: Option<&(Relation, Number)>,
    ) -> Result<Condition, bool> {
        let metric = self.database.model.metric.as_ref();
        let metric = metric
            .filter(|_| bound.is_some() || self.numbers.weights.is_none() && !self.is_temporal);
        let sum = self.expression(&metric.ok_or(true)?.expression);
        match bound {
            Some((relation, limit)) => self.compared(sum, *relation, limit.clone().into(), true),
            None if self.numbers.is_total(&sum, self.database) => Err(true),
            // The product has a value just where the metric does.
            None => self.compared(sum * Number::ZERO, Relation::Equal, 0.into(), true),
        }
    }

    /// Adds `updates` to `all`, and gives whether they can ever have values.
    pub(super) fn add_updates(&mut self, updates: &[model::Update], all: &mut Numeric) -> bool {
        let mut can_happen = true;
        for model::Update { change, function, amount } in updates {
            let key = (function.symbol, function.objects(&self.binding).collect_vec());
            let amount = self.expression(amount);
            can_happen &= !is_never_defined(&amount);
            let (numbers, database) = (&mut self.numbers, &*self.database);
            let weight = numbers.weights.as_ref().and_then(|it| it.1.get(&key)).cloned();
            if numbers.is_counter(key.0, database, false) {
                let amount = if *change == Change::Decrease { -amount } else { amount };
                // An amount that counts for nothing must still have a value.
                if weight.is_some() || !numbers.is_total(&amount, database) {
                    all.cost = std::mem::take(&mut all.cost) + amount * weight.unwrap_or_default();
                }
                continue;
            }
            let fluent = FluentId::new(numbers.fluents.number(key) as usize);
            let update = match change {
                Change::Assign => Update::assign(fluent, amount),
                Change::Increase => Update::increase(fluent, amount),
                Change::Decrease => Update::decrease(fluent, amount),
                Change::ScaleUp => Update::assign(fluent, fluent * amount),
                Change::ScaleDown => Update::assign(fluent, fluent / amount),
            };
            if let Some(weight) = weight {
                numbers.may_overcharge |= !matches!(change, Change::Increase | Change::Decrease);
                all.cost = std::mem::take(&mut all.cost) + update.difference() * weight;
            }
            all.updates.push(update);
        }
        can_happen
    }
}
