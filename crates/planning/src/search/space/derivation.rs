//! Gives derived atoms their values, in time linear in the rules that the state touches.
//!
//! Each rule counts down the atoms that it lacks. That a derived fact is false is known once all
//! that it depends on has settled, so such negations are released in levels.

use pegplan_base::lists::Lists;

use super::atoms::{Atom, Atoms};
use crate::search::bits;
use crate::task::Task;
use crate::work;

pub(crate) struct Derivation {
    heads: Vec<Atom>,
    body_sizes: Vec<u32>,
    readers: Lists<u32>,
    unconditional: Vec<Atom>,
    /// For each level, its derived facts that have a negation, with that.
    negations: Lists<(Atom, Atom)>,
    /// The atoms that are not derived.
    pub(crate) basic: Vec<u64>,
    /// Those, and the comparisons.
    given: Vec<u64>,
    read: Vec<u64>,
}

/// What a derivation works in.
#[derive(Default)]
pub(crate) struct DerivationScratch {
    lacking: Vec<u32>,
    pending: Vec<Atom>,
}

impl Derivation {
    pub(crate) fn new(task: &Task, atoms: &Atoms) -> Self {
        let is_derived = |fact| task.is_ruled(fact);
        let mut levels = vec![0; task.fact_count()];
        for rules in task.rules.strata() {
            let needs = rules.clone().flat_map(|(_, body)| body);
            let after = needs.map(|need| {
                levels[need.fact().index()] + usize::from(!need.value() && is_derived(need.fact()))
            });
            let level = after.max().unwrap_or(0);
            rules.for_each(|(head, _)| levels[head.index()] = level);
        }
        let negated = task.facts().filter(|&fact| is_derived(fact)).filter_map(|fact| {
            Some((levels[fact.index()], (fact.index() as Atom, atoms.find(!fact)?)))
        });
        let rules = || task.rules();
        let heads: Vec<Atom> = rules().map(|(head, _)| head.index() as Atom).collect();
        let bodies: Lists<Atom> = rules().map(|(_, body)| atoms.of(body)).collect();
        let unconditional = heads.iter().zip(bodies.iter()).filter(|(_, body)| body.is_empty());
        Self {
            body_sizes: bodies.iter().map(|body| body.len() as u32).collect(),
            readers: bodies.inverted(atoms.len()),
            unconditional: unconditional.map(|(&head, _)| head).collect(),
            negations: Lists::grouped(levels.iter().max().map_or(0, |last| last + 1), negated),
            basic: atoms.such_that(|condition| !task.is_derived(condition.fact())),
            given: atoms.such_that(|condition| !is_derived(condition.fact())),
            read: bits::of(atoms.len(), bodies.items().iter().copied()),
            heads,
        }
    }

    /// Whether there is nothing to derive.
    pub(crate) fn is_empty(&self) -> bool {
        self.heads.is_empty() && self.negations.items().is_empty()
    }

    /// Brings the derived atoms of `state` up to date, and returns the work that it took.
    pub(crate) fn derive(&self, state: &mut [u64], scratch: &mut DerivationScratch) -> usize {
        if self.is_empty() {
            return 0;
        }
        bits::combine(state, &self.given, |state, given| state & given);
        scratch.lacking.clone_from(&self.body_sizes);
        scratch.pending.extend(bits::members_of(state, &self.read, |state, read| state & read));
        self.unconditional.iter().for_each(|&head| scratch.establish(state, head));
        let mut work = work::reset_rules(self.heads.len()) + self.propagate(state, scratch);
        for level in self.negations.iter() {
            for &(fact, negation) in level {
                if !bits::has(state, fact) {
                    scratch.establish(state, negation);
                }
            }
            work += work::release_negations(level.len()) + self.propagate(state, scratch);
        }
        work
    }

    fn propagate(&self, state: &mut [u64], scratch: &mut DerivationScratch) -> usize {
        let mut work = 0;
        while let Some(atom) = scratch.pending.pop() {
            let readers = &self.readers[atom as usize];
            work += work::derive_atom(readers.len());
            for &rule in readers {
                scratch.lacking[rule as usize] -= 1;
                if scratch.lacking[rule as usize] == 0 {
                    scratch.establish(state, self.heads[rule as usize]);
                }
            }
        }
        work
    }
}

impl DerivationScratch {
    #[inline]
    fn establish(&mut self, state: &mut [u64], atom: Atom) {
        if !bits::has(state, atom) {
            bits::insert(state, atom);
            self.pending.push(atom);
        }
    }
}
