//! The numeric part of a task: its fluents, the facts that compare them, and what actions do to them.

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::lists::{Lists, Names};
use rustc_hash::FxHashMap;

use super::{Action, Condition, FactId, LARGEST_COST, State, Task};
use crate::numeric::expression::{Comparison, Expression, FluentId};
use crate::numeric::number::Number;

#[derive(Clone, Debug, Default)]
pub(crate) struct Numbers {
    pub(crate) names: Names,
    /// In the order of their facts, which are derived and have no rules.
    pub(crate) comparisons: Vec<(FactId, Comparison)>,
    pub(super) known: FxHashMap<Comparison, FactId>,
    /// For each action, sorted by target. It ends at the last action that has any.
    pub(crate) updates: Lists<Update>,
    /// A fluent that has been found to take too many values for SAT.
    pub(crate) too_wide: Option<FluentId>,
}

/// What an update changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Target {
    Fluent(FluentId),
    /// What the action costs: the sum of these, rounded down, if that is more than its own cost.
    Cost,
}

/// A numeric effect.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Update {
    pub(crate) when: Vec<Condition>,
    pub(crate) target: Target,
    /// If not, the value is added.
    pub(crate) assigns: bool,
    pub(crate) value: Expression,
    /// The facts that it would lower its fluent, and raise it, if that depends on the state.
    pub(crate) signs: Option<[FactId; 2]>,
}

impl Update {
    /// Gives `fluent` this value.
    pub fn assign(fluent: FluentId, value: impl Into<Expression>) -> Self {
        Self { assigns: true, ..Self::increase(fluent, value) }
    }

    /// Adds this amount to `fluent`.
    pub fn increase(fluent: FluentId, amount: impl Into<Expression>) -> Self {
        Self { target: Target::Fluent(fluent), ..Self::charge(amount.into()) }
    }

    /// Takes this amount from `fluent`.
    pub fn decrease(fluent: FluentId, amount: impl Into<Expression>) -> Self {
        Self::increase(fluent, -amount.into())
    }

    /// Adds to a cost that depends on the state.
    #[doc(hidden)]
    pub fn charge(value: Expression) -> Self {
        Self { when: Vec::new(), target: Target::Cost, assigns: false, value, signs: None }
    }

    /// It happens only where all of `conditions` hold.
    pub fn when(mut self, conditions: impl IntoIterator<Item: Into<Condition>>) -> Self {
        self.when.extend(conditions.into_iter().map(Into::into));
        self
    }

    /// The fluent that it changes.
    #[doc(hidden)]
    pub fn fluent(&self) -> Option<FluentId> {
        if let Target::Fluent(fluent) = self.target { Some(fluent) } else { None }
    }

    /// By how much it changes its target.
    #[doc(hidden)]
    pub fn difference(&self) -> Expression {
        let old = self.fluent().filter(|_| self.assigns);
        old.map_or_else(|| self.value.clone(), |old| self.value.clone() - old)
    }

    /// That amount, if it always adds the same one.
    pub(crate) fn step(&self) -> Option<&Number> {
        self.value.as_constant().filter(|_| !self.assigns && self.when.is_empty())
    }

    /// The fluents without whose values it cannot happen.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = FluentId> {
        self.value.fluents().into_iter().chain(self.fluent().filter(|_| !self.assigns))
    }
}

/// The value that `updates`, which have one target and all happen, give it in place of `old`. It is
/// `None` if one has no value, or if an assignment meets an update that disagrees.
#[inline]
pub(crate) fn updated<'a>(
    old: Option<Number>,
    updates: impl Iterator<Item = &'a Update>,
    values: &impl Fn(FluentId) -> Option<Number>,
) -> Result<Option<Number>, Stop> {
    let (mut new, mut was_assigned) = (old, None);
    for update in updates {
        let Some(value) = update.value.value(values)? else { return Ok(None) };
        new = match (update.assigns, was_assigned.replace(update.assigns), new) {
            (true, None, _) => Some(value),
            (true, Some(true), Some(new)) if new == value => Some(value),
            (false, None | Some(false), Some(new)) => Some((&new + &value).within_limit()?),
            _ => return Ok(None),
        };
    }
    Ok(new)
}

impl Numbers {
    pub(crate) fn is_empty(&self) -> bool {
        self.names.is_empty() && self.comparisons.is_empty() && self.updates.items().is_empty()
    }

    pub(crate) fn comparison(&self, fact: FactId) -> Option<&Comparison> {
        let place = self.comparisons.binary_search_by_key(&fact, |it| it.0);
        place.ok().map(|place| &self.comparisons[place].1)
    }

    pub(crate) fn has_charges(&self) -> bool {
        self.updates.items().iter().any(|update| update.target == Target::Cost)
    }

    /// Gives the comparisons of `state` their values.
    pub(crate) fn compare(&self, state: &mut State) -> Result<(), Stop> {
        for (fact, comparison) in &self.comparisons {
            let holds = comparison.holds(&|fluent| state.value(fluent).cloned())?;
            state.set(fact.is(holds));
        }
        Ok(())
    }
}

impl Task {
    /// Its numeric fluents, in the order in which they were made.
    pub fn fluents(&self) -> impl ExactSizeIterator<Item = FluentId> + Clone + use<> {
        (0..self.numbers.names.len()).map(FluentId::new)
    }

    /// The name of a fluent.
    ///
    /// # Panics
    /// If the task has no such fluent.
    pub fn fluent_name(&self, fluent: FluentId) -> &str {
        &self.numbers.names[fluent.index()]
    }

    /// The comparisons that matter to a plan, with each value that something asks of them.
    pub(crate) fn comparisons_read(&self) -> impl Iterator<Item = (Condition, &Comparison)> {
        let read = self.conditions_read().filter(|is| self.is_derived(is.fact()));
        let read = read.sorted_unstable().dedup();
        read.filter_map(|is| Some((is, self.numbers.comparison(is.fact())?)))
    }

    /// Whether `expression` has a value in every state.
    pub(crate) fn is_total(&self, expression: &Expression) -> bool {
        let is_defined = |&fluent: &FluentId| self.start.value(fluent).is_some();
        !expression.has_quotient() && expression.fluents().iter().all(is_defined)
    }
}

impl<'a> Action<'a> {
    pub(crate) fn updates(self) -> &'a [Update] {
        self.task.numbers.updates.get(self.id.index()).unwrap_or_default()
    }

    /// Its updates, in a run for each target.
    pub(crate) fn updates_by_target(self) -> impl Iterator<Item = &'a [Update]> {
        self.updates().chunk_by(|one, next| one.target == next.target)
    }

    /// What it costs if its charges come to `sum`.
    pub(crate) fn charged(self, sum: &Number) -> u64 {
        sum.saturating_u64().clamp(self.cost(), LARGEST_COST)
    }

    /// Gives `after` the values that the action makes of `before`. It returns what the action
    /// costs there, or else the target that would be left with no value.
    pub(crate) fn update(
        self,
        before: &State,
        after: &mut State,
    ) -> Result<Result<u64, Target>, Stop> {
        let (values, mut cost) = (|fluent| before.value(fluent).cloned(), self.cost());
        for run in self.updates_by_target() {
            let mut firing = run.iter().filter(|update| before.holds_all(&update.when)).peekable();
            if firing.peek().is_some() {
                let old = run[0].fluent().map_or(Some(Number::ZERO), values);
                match (updated(old, firing, &values)?, run[0].target) {
                    (None, target) => return Ok(Err(target)),
                    (Some(sum), Target::Cost) => cost = self.charged(&sum),
                    (new, Target::Fluent(fluent)) => after.values[fluent.index()] = new,
                }
            }
        }
        Ok(Ok(cost))
    }
}
