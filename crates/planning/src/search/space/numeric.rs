//! A task with numeric fluents as a search space.
//!
//! It is the classical space of the task's facts, with a value for each fluent beside them. Each
//! comparison is an atom, which is brought up to date whenever one of its fluents changes.

use std::sync::OnceLock;

use pegplan_base::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::{Meter, Reservation};

use super::atoms::{Atom, NONE};
use super::classical::{AtomSet, ClassicalSpace};
use super::cursor::Cursor;
use super::derivation::DerivationScratch;
use super::dominance::Dominance;
use super::values::{ValueTable, Word};
use super::{SearchSpace, SearchState};
use crate::search::bits;
use crate::task::{ActionId, Condition, Target, Update, updated};
use crate::{Expression, FluentId, Number, Relation, work};

/// A sum of floats has the exact sum's sign if it is above this part of the size of its terms.
const SAFE_PART: f64 = 1e-9;
/// Products of floats that are no smaller lose no precision.
const SMALLEST_SAFE: f64 = 1e-100;

pub(crate) struct NumericState {
    pub(crate) atoms: AtomSet,
    pub(crate) values: Vec<Word>,
}

impl Clone for NumericState {
    fn clone(&self) -> Self {
        Self { atoms: self.atoms.clone(), values: self.values.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.atoms.clone_from(&other.atoms);
        self.values.clone_from(&other.values);
    }
}

impl AsRef<AtomSet> for NumericState {
    fn as_ref(&self) -> &AtomSet {
        &self.atoms
    }
}

impl SearchState for NumericState {
    fn atoms(&self) -> &[u64] {
        &self.atoms
    }

    fn values(&self) -> &[u64] {
        &self.values
    }
}

pub(crate) struct NumericSpace<'a> {
    pub(crate) classical: &'a ClassicalSpace<'a>,
    start: NumericState,
    table: ValueTable,
    /// For each comparison its terms in floats, or none if it is not linear, and its constant.
    terms: Lists<(FluentId, f64)>,
    constants: Vec<f64>,
    /// The comparisons that read each fluent.
    readers: Lists<u32>,
    /// For each atom its comparison, if it has one.
    comparison_of: Vec<u32>,
    loss: OnceLock<Stop>,
}

impl<'a> NumericSpace<'a> {
    pub(crate) fn new(classical: &'a ClassicalSpace, memory: Reservation) -> Result<Self, Stop> {
        let (task, table) = (classical.task, ValueTable::new(memory));
        let sums = task.numbers.comparisons.iter().map(|(_, comparison)| &comparison.sum);
        let terms = sums.clone().map(|sum| {
            let is_safe = |it: &Number| *it == Number::ZERO || it.to_f64().abs() > SMALLEST_SAFE;
            let terms = sum.linear().filter(|_| sum.coefficients().all(is_safe));
            terms.into_iter().flat_map(|it| it.0).map(|(fluent, times)| (fluent, times.to_f64()))
        });
        let read = sums.clone().map(|sum| sum.fluents().into_iter().map(|it| it.index() as u32));
        let mut comparison_of = vec![NONE; classical.atoms.len()];
        for (&(fact, _), number) in task.numbers.comparisons.iter().zip(0..) {
            classical
                .atoms
                .of(&[fact.into(), !fact])
                .for_each(|it| comparison_of[it as usize] = number);
        }
        let values = task.start.values.iter().map(|value| table.word(value.as_ref()));
        Ok(Self {
            classical,
            start: NumericState {
                atoms: classical.start.clone(),
                values: values.collect::<Result<_, _>>()?,
            },
            terms: terms.collect(),
            constants: sums.map(|sum| sum.constant.to_f64()).collect(),
            readers: read.collect::<Lists<_>>().inverted(task.fluents().len()),
            comparison_of,
            table,
            loss: OnceLock::new(),
        })
    }

    /// Notes that a state is left out, or may be wrong, for a limit.
    fn unless_lost<T>(&self, result: Result<T, Stop>) -> Option<T> {
        result.inspect_err(|&stop| _ = self.loss.set(stop)).ok()
    }

    /// The comparison of an atom, and the relation to 0 in which its sum is where the atom holds.
    #[inline]
    pub(crate) fn comparison(&self, atom: Atom) -> Option<(usize, Relation)> {
        let number = *self.comparison_of.get(atom as usize).filter(|&&it| it != NONE)? as usize;
        let (fact, comparison) = &self.classical.task.numbers.comparisons[number];
        let is_plain = fact.index() == atom as usize;
        Some((number, if is_plain { comparison.relation } else { comparison.relation.opposite() }))
    }

    /// Fills `estimates` with the nearest floats to the values of `state`.
    pub(crate) fn estimate_values(&self, state: &NumericState, estimates: &mut Vec<f64>) {
        estimates.clear();
        estimates.extend(state.values.iter().map(|&word| self.table.estimate(word)));
    }

    /// About the sum of a comparison, where the fluents have these values.
    #[inline]
    pub(crate) fn estimate_sum(&self, comparison: usize, values: &[f64]) -> f64 {
        match &self.terms[comparison] {
            [] => self.classical.task.numbers.comparisons[comparison].1.sum.estimate(values),
            terms => (terms.iter().map(|&(fluent, times)| times * values[fluent.index()]))
                .fold(self.constants[comparison], |sum, term| sum + term),
        }
    }

    /// Gives the comparisons that read `fluent` their values. Floats decide all but the close calls.
    fn compare(&self, fluent: usize, state: &mut NumericState, meter: &mut Meter) -> Option<()> {
        meter.add(work::compare(self.readers[fluent].len()));
        for number in self.readers[fluent].iter().map(|&it| it as usize) {
            let (fact, comparison) = &self.classical.task.numbers.comparisons[number];
            let (mut sum, mut size) = (self.constants[number], self.constants[number].abs());
            for &(fluent, times) in &self.terms[number] {
                let term = times * self.table.estimate(state.values[fluent.index()]);
                (sum, size) = (sum + term, size + term.abs());
            }
            let is_clear = sum.abs() > SAFE_PART * size + SMALLEST_SAFE;
            let holds = if is_clear && !self.terms[number].is_empty() {
                comparison.relation.admits(sum.total_cmp(&0.0))
            } else {
                meter.add(
                    work::update_fluents(1, 0)
                        + if self.terms[number].is_empty() {
                            self.table.effort(&state.values)
                        } else {
                            0
                        },
                );
                self.unless_lost(comparison.holds(&|fluent| self.value(state, fluent)))?
            };
            self.classical.atoms.set(&mut state.atoms, fact.is(holds));
        }
        Some(())
    }

    #[inline]
    fn value(&self, state: &NumericState, fluent: FluentId) -> Option<Number> {
        self.table.number(state.values[fluent.index()])
    }

    /// The value of `sum` in `state`, if it has one.
    pub(crate) fn evaluate(&self, state: &NumericState, sum: &Expression) -> Option<Number> {
        self.unless_lost(sum.value(&|fluent| self.value(state, fluent)))?
    }

    /// What the updates of one target make of it: `None` if they fail, and nothing if none happens.
    #[inline]
    fn outcome(&self, state: &NumericState, run: &[Update]) -> Option<Option<Number>> {
        let holds =
            |is: &Condition| bits::has(&state.atoms, is.fact().index() as Atom) == is.value();
        let mut firing = run.iter().filter(|update| update.when.iter().all(holds)).peekable();
        if firing.peek().is_none() {
            return Some(None);
        }
        let values = |fluent| self.value(state, fluent);
        let old = run[0].fluent().map_or(Some(Number::ZERO), values);
        self.unless_lost(updated(old, firing, &values))?.map(Some)
    }

    fn update(
        &self,
        state: &NumericState,
        action: ActionId,
        next: &mut NumericState,
        meter: &mut Meter,
    ) -> Option<()> {
        let action = self.classical.task.action(action);
        next.values.copy_from_slice(&state.values);
        let updates = action.updates().len();
        meter.add(
            work::update_fluents(updates, state.values.len())
                + updates * self.table.effort(&state.values),
        );
        let changes = action.updates_by_target().try_for_each(|run| {
            if let Some((new, fluent)) = self.outcome(state, run)?.zip(run[0].fluent()) {
                next.values[fluent.index()] = self.unless_lost(self.table.word(Some(&new)))?;
            }
            Some(())
        });
        let mut fluents = action.updates().iter().filter_map(|it| Some(it.fluent()?.index()));
        changes.and_then(|()| {
            fluents.try_for_each(|it| match next.values[it] == state.values[it] {
                true => Some(()),
                false => self.compare(it, next, meter),
            })
        })
    }
}

impl SearchSpace for NumericSpace<'_> {
    type State = NumericState;
    type Scratch = DerivationScratch;

    fn start(&self) -> &NumericState {
        &self.start
    }

    fn is_goal(&self, state: &NumericState) -> bool {
        self.classical.is_goal(&state.atoms)
    }

    fn is_dead_end(&self, state: &NumericState, meter: &mut Meter) -> bool {
        self.classical.is_dead_end(&state.atoms, meter)
    }

    fn loss(&self) -> Option<Stop> {
        self.loss.get().copied()
    }

    fn dominance(&self, most_bytes: usize) -> Option<Dominance> {
        Dominance::new(self.classical.task, &self.classical.derivation.basic, most_bytes)
    }

    fn atom_count(&self) -> usize {
        self.classical.atom_count()
    }

    fn cost(&self, action: ActionId) -> u64 {
        self.classical.cost(action)
    }

    fn cost_in(&self, state: &NumericState, action: ActionId) -> u64 {
        let action = self.classical.task.action(action);
        let charges = action.updates_by_target().last().filter(|it| it[0].target == Target::Cost);
        let sum = charges.and_then(|run| self.outcome(state, run)).flatten();
        sum.map_or(action.cost(), |sum| action.charged(&sum))
    }

    fn cost_from(&self, state: &NumericState, steps: &[ActionId], meter: &mut Meter) -> u64 {
        if !self.classical.has_charges {
            return self.classical.cost_from(&state.atoms, steps, meter);
        }
        let mut cursor = Cursor::new(self);
        cursor.jump_to(state);
        steps.iter().fold(0, |sum, &action| {
            let cost = self.cost_in(&cursor.state, action);
            cursor.take(action, meter);
            cost.saturating_add(sum)
        })
    }

    fn shortfall(&self, state: &NumericState, atom: Atom) -> f64 {
        let unmet = self.comparison(atom).filter(|_| !bits::has(&state.atoms, atom));
        let Some((number, _)) = unmet else { return 0.0 };
        let sum = &self.classical.task.numbers.comparisons[number].1.sum;
        self.evaluate(state, sum).map_or(f64::MAX, |sum| sum.to_f64().abs() + f64::MIN_POSITIVE)
    }

    fn deletes(&self, action: ActionId) -> &[Atom] {
        self.classical.deletes(action)
    }

    #[inline]
    fn is_applicable(&self, state: &NumericState, action: ActionId) -> bool {
        self.classical.is_applicable(&state.atoms, action)
    }

    fn applicable(&self, state: &NumericState, actions: &mut Vec<ActionId>, meter: &mut Meter) {
        self.classical.applicable(&state.atoms, actions, meter);
    }

    fn apply(
        &self,
        state: &NumericState,
        action: ActionId,
        next: &mut NumericState,
        meter: &mut Meter,
    ) -> bool {
        let is_legal = self.classical.apply(&state.atoms, action, &mut next.atoms, meter)
            && self.update(state, action, next, meter).is_some();
        if !is_legal {
            // A cursor may go on to unpack into it, which relies on its comparisons.
            next.atoms.copy_from_slice(&state.atoms);
            next.values.copy_from_slice(&state.values);
        }
        is_legal
    }

    fn derive(&self, state: &mut NumericState, scratch: &mut Self::Scratch, meter: &mut Meter) {
        self.classical.derive(&mut state.atoms, scratch, meter);
    }

    fn packed_start(&self) -> Vec<u64> {
        [self.classical.packed_start(), self.start.values.clone()].concat()
    }

    #[inline]
    fn repack(&self, state: &NumericState, next: &NumericState, packed: &mut [u64]) {
        let (facts, values) = packed.split_at_mut(packed.len() - next.values.len());
        self.classical.repack(&state.atoms, &next.atoms, facts);
        values.copy_from_slice(&next.values);
    }

    /// Only the comparisons of the fluents in which `state` differed are made anew.
    fn unpack(&self, packed: &[u64], state: &mut NumericState, meter: &mut Meter) {
        let (facts, values) = packed.split_at(packed.len() - state.values.len());
        self.classical.unpack(facts, &mut state.atoms, meter);
        let changed: Vec<_> =
            (0..values.len()).filter(|&it| values[it] != state.values[it]).collect();
        state.values.copy_from_slice(values);
        changed.into_iter().for_each(|fluent| _ = self.compare(fluent, state, meter));
    }
}
