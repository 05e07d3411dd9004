//! Finds the values of variables that put several atoms in their relations.
//!
//! It is a nested loop over indexes, so nothing in between is stored. The order is chosen from the
//! relations as they are now: each test as soon as its variables are bound, and then the atom with
//! the fewest expected matches among those that share a variable with the ones before.

use std::ops::Range;

use pegplan_base::Stop;
use pegplan_base::meter::Meter;
use rustc_hash::FxHashSet;

use super::relation::Relation;
use crate::model::{Atom, Object, Term};

/// Atoms whose symbols are numbers of relations.
#[derive(Clone, Debug, Default)]
pub(super) struct Query {
    /// These bind every variable that is not bound beforehand.
    pub(super) present: Vec<Atom>,
    pub(super) absent: Vec<Atom>,
}

impl Query {
    pub(super) fn extend(&mut self, other: &Self) {
        self.present.extend_from_slice(&other.present);
        self.absent.extend_from_slice(&other.absent);
    }
}

pub(super) struct Join {
    steps: Vec<Step>,
    /// Later steps bind no variable that is wanted, so one match of them is enough.
    deciding: usize,
}

struct Step {
    relation: usize,
    index: usize,
    key: Vec<Term>,
    /// The columns that give a variable its value, and those that repeat such a variable.
    binds: Vec<(usize, usize)>,
    repeats: Vec<(usize, usize)>,
    /// The rows that may match. `None` asks that no row does.
    rows: Option<Range<u32>>,
    /// Neither it nor a later step reads what an earlier one binds, so if they have no match,
    /// trying others before them is of no use.
    is_independent: bool,
}

/// Where a join has got to. It borrows nothing, so rows can be added between two matches.
#[derive(Default)]
pub(super) struct Cursor {
    /// For each step, the end of the next row to try.
    ends: Vec<u32>,
    has_begun: bool,
}

/// A set, as a query may have few of the thousands that its action has.
type Variables = FxHashSet<usize>;

/// An atom that is yet to get its place.
type Waiting<'a> = (&'a Atom, Option<Range<u32>>);

impl Join {
    /// Over all rows. The variables that `is_given` have their values beforehand, and one match is
    /// found for each way to bind those that `is_wanted`.
    pub(super) fn new(
        query: &Query,
        is_given: impl Fn(usize) -> bool,
        is_wanted: impl Fn(usize) -> bool,
        relations: &mut [Relation],
    ) -> Self {
        let rows: Vec<_> = query.present.iter().map(|it| 0..relations[it.symbol].len()).collect();
        Self::within(query, &rows, is_given, is_wanted, relations)
    }

    /// With a range of `rows` for each atom that must be present.
    pub(super) fn within(
        query: &Query,
        rows: &[Range<u32>],
        is_given: impl Fn(usize) -> bool,
        is_wanted: impl Fn(usize) -> bool,
        relations: &mut [Relation],
    ) -> Self {
        let terms = query.present.iter().chain(&query.absent).flat_map(|atom| &atom.terms);
        let mut free: Variables =
            terms.filter_map(Term::variable).filter(|&it| !is_given(it)).collect();
        let present = query.present.iter().zip(rows.iter().cloned().map(Some));
        let mut waiting: Vec<Waiting> =
            query.absent.iter().map(|atom| (atom, None)).chain(present).collect();
        let mut steps = Vec::with_capacity(waiting.len());
        loop {
            waiting.retain(|(atom, rows)| {
                let is_test = atom.terms.iter().all(|&term| is_known(term, &free));
                if is_test {
                    steps.push(Step::new(atom, rows.clone(), &mut free, relations));
                }
                !is_test
            });
            let ranks = waiting.iter().enumerate().filter_map(|(place, (atom, rows))| {
                let (is_unrelated, matches) = rank(atom, rows.as_ref()?, &free, relations);
                let is_output = |it: &Term| it.variable().is_some_and(&is_wanted);
                // Put last, what only has to exist is matched once and not in every way.
                let can_wait = is_unrelated && !atom.terms.iter().any(is_output);
                Some(((is_unrelated, can_wait, matches), place))
            });
            let Some((_, best)) = ranks.min() else { break };
            let (atom, rows) = waiting.remove(best);
            steps.push(Step::new(atom, rows, &mut free, relations));
        }
        mark_independent(&mut steps, is_given);
        let decides = |step: &Step| step.binds.iter().any(|&(_, variable)| is_wanted(variable));
        Self { deciding: steps.iter().rposition(decides).map_or(0, |last| last + 1), steps }
    }

    /// Puts the next match in `binding`. It must not be asked again once it has found none.
    pub(super) fn advance(
        &self,
        cursor: &mut Cursor,
        relations: &[Relation],
        binding: &mut [Object],
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let is_first = !std::mem::replace(&mut cursor.has_begun, true);
        let mut is_entering = is_first;
        cursor.ends.resize(self.steps.len(), 0);
        let mut next = if is_entering { Some(0) } else { self.deciding.checked_sub(1) };
        while let Some(depth) = next {
            let Some(step) = self.steps.get(depth) else { return Ok(true) };
            meter.add(1);
            if meter.is_due() {
                meter.budget().progress("grounding", 0, 0);
                meter.spend(0)?;
            }
            let (relation, end) = (&relations[step.relation], &mut cursor.ends[depth]);
            if is_entering {
                *end = relation.newest(step.index, step.key.iter().map(|term| term.value(binding)));
            }
            is_entering = match &step.rows {
                Some(rows) => step.match_next(relation, rows, end, binding),
                None => is_entering && *end == 0,
            };
            next = match is_entering {
                true => Some(depth + 1),
                false if is_first && step.is_independent => None,
                false => depth.checked_sub(1),
            };
        }
        Ok(false)
    }
}

fn mark_independent(steps: &mut [Step], is_given: impl Fn(usize) -> bool) {
    // The variables that the steps from here on read and do not bind.
    let mut read = Variables::default();
    for step in steps.iter_mut().rev() {
        read.extend(step.key.iter().filter_map(Term::variable).filter(|&it| !is_given(it)));
        step.binds.iter().for_each(|bind| _ = read.remove(&bind.1));
        step.is_independent = read.is_empty();
    }
}

fn is_known(term: Term, free: &Variables) -> bool {
    term.variable().is_none_or(|variable| !free.contains(&variable))
}

/// Lower is better: whether it starts a product of unrelated atoms, and its expected matches.
fn rank(
    atom: &Atom,
    rows: &Range<u32>,
    free: &Variables,
    relations: &mut [Relation],
) -> (bool, u64) {
    let (mut matches, mut is_linked) = (rows.len() as f64, false);
    for (column, &term) in atom.terms.iter().enumerate() {
        if is_known(term, free) {
            matches /= relations[atom.symbol].variety(column).max(1) as f64;
            is_linked |= matches!(term, Term::Variable(_));
        }
    }
    // The bits of numbers that are not negative sort as the numbers do.
    (!is_linked && matches > 1.0, matches.to_bits())
}

impl Step {
    fn new(
        atom: &Atom,
        rows: Option<Range<u32>>,
        free: &mut Variables,
        relations: &mut [Relation],
    ) -> Self {
        let known = (0..atom.terms.len()).filter(|&column| is_known(atom.terms[column], free));
        let index = relations[atom.symbol].index(known.clone());
        let key = known.map(|column| atom.terms[column]).collect();
        let (mut binds, mut repeats) = (Vec::<(usize, usize)>::new(), Vec::new());
        for (column, &term) in atom.terms.iter().enumerate() {
            match term {
                Term::Variable(variable) if free.contains(&variable) => {
                    let is_repeat = binds.iter().any(|bind| bind.1 == variable);
                    if is_repeat { &mut repeats } else { &mut binds }.push((column, variable));
                }
                _ => {}
            }
        }
        binds.iter().for_each(|(_, variable)| _ = free.remove(variable));
        Self { relation: atom.symbol, index, key, binds, repeats, rows, is_independent: false }
    }

    fn match_next(
        &self,
        relation: &Relation,
        rows: &Range<u32>,
        end: &mut u32,
        binding: &mut [Object],
    ) -> bool {
        if self.key.is_empty() {
            *end = rows.end.min(*end);
        }
        while *end > rows.start {
            let row = *end - 1;
            *end = relation.older(self.index, row);
            if row < rows.end {
                let row = relation.row(row);
                self.binds.iter().for_each(|&(column, variable)| binding[variable] = row[column]);
                if self.repeats.iter().all(|&(column, variable)| binding[variable] == row[column]) {
                    return true;
                }
            }
        }
        false
    }
}
