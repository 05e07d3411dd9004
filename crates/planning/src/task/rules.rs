//! Derived facts: true exactly where a rule makes them so.
//!
//! Facts that depend on each other form one stratum. Within it no rule may need a fact to be
//! false, so applying its rules until nothing changes gives one result whatever their order.

use std::ops::Range;

use pegplan_base::lists::Lists;

use super::{Condition, FactId, State};
use crate::graph::components;

#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    /// Those of one fact lie together, after those of the strata that they depend on.
    heads: Vec<FactId>,
    bodies: Lists<Condition>,
    strata: Vec<Range<usize>>,
    is_recursive: bool,
    derived: State,
    inputs: State,
}

impl Rules {
    /// Sorts rules into strata. The error is a fact that depends on its own negation.
    pub(super) fn new(
        facts: usize,
        derived: State,
        heads: &[FactId],
        bodies: &Lists<Condition>,
    ) -> Result<Self, FactId> {
        let mut rules = Self { derived, ..Self::default() };
        if heads.is_empty() {
            return Ok(rules);
        }
        rules.inputs.grow(facts);
        bodies.items().iter().for_each(|need| rules.inputs.set(need.fact().into()));
        let rules_of = Lists::grouped(facts, heads.iter().map(|head| head.index()).zip(0..));
        let needs = |fact: usize| rules_of[fact].iter().flat_map(|&rule: &usize| &bodies[rule]);
        let edges = (0..facts).map(|fact| needs(fact).map(|need| need.fact().index() as u32));

        let mut stratum_of = vec![usize::MAX; facts];
        for (stratum, members) in components(&edges.collect()).iter().enumerate() {
            members.iter().for_each(|&fact| stratum_of[fact as usize] = stratum);
            let first = rules.heads.len();
            for &rule in members.iter().flat_map(|&fact| &rules_of[fact as usize]) {
                for need in &bodies[rule] {
                    let is_within = stratum_of[need.fact().index()] == stratum;
                    if is_within && !need.value() {
                        return Err(need.fact());
                    }
                    rules.is_recursive |= is_within;
                }
                rules.heads.push(heads[rule]);
                rules.bodies.push(bodies[rule].iter().copied());
            }
            rules.strata.extend((rules.heads.len() > first).then_some(first..rules.heads.len()));
        }
        Ok(rules)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.heads.is_empty()
    }

    pub(crate) fn is_derived(&self, fact: FactId) -> bool {
        self.derived.holds(fact)
    }

    /// Whether some rule reads `fact`.
    pub(crate) fn read(&self, fact: FactId) -> bool {
        self.inputs.holds(fact)
    }

    /// Whether some fact depends on itself.
    pub(crate) fn is_recursive(&self) -> bool {
        self.is_recursive
    }

    /// The rules of each stratum, as the fact and what it takes. Without recursion, a stratum has
    /// the rules of one fact.
    pub(crate) fn strata(
        &self,
    ) -> impl Iterator<Item = impl Iterator<Item = (FactId, &[Condition])> + Clone> {
        let rule = |rule: usize| (self.heads[rule], &self.bodies[rule]);
        self.strata.iter().map(move |rules| rules.clone().map(rule))
    }

    /// Gives the derived facts of `state` their values.
    pub(crate) fn derive(&self, state: &mut State) {
        self.heads.iter().for_each(|&head| state.set(!head));
        for rules in self.strata() {
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for (head, body) in rules.clone() {
                    if !state.holds(head) && state.holds_all(body) {
                        state.set(head.into());
                        has_grown = true;
                    }
                }
            }
        }
    }
}
