//! Groups of facts of which at most one is ever true, proved by induction over the actions.

use itertools::Itertools;

use super::{Action, ActionId, Condition, FactId, Task};
use crate::Stop;

/// In every state that can be reached, at most one of the facts is true.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub(crate) facts: Vec<FactId>,
    /// One of them always is.
    pub(crate) is_exact: bool,
}

/// Where the proof of a group fails.
#[derive(Debug)]
pub(crate) enum Breach {
    Derived(FactId),
    Start,
    Action(ActionId),
}

impl Group {
    /// The group of `facts`, if the start has at most one and no action can make that two.
    pub(crate) fn proved(task: &Task, facts: Vec<FactId>) -> Result<Self, Breach> {
        let facts = facts.into_iter().unique().collect_vec();
        if let Some(&fact) = facts.iter().find(|&&fact| task.rules.is_derived(fact)) {
            return Err(Breach::Derived(fact));
        }
        let held = task.start.count(&facts);
        if held > 1 {
            return Err(Breach::Start);
        }
        let members = Members(facts.iter().copied().sorted().collect());
        let setters = |value| {
            let all = facts.iter().flat_map(move |fact| task.index().setters(fact.is(value)));
            all.sorted().dedup().map(|&action| task.action(action))
        };
        if let Some(action) = setters(true).find(|&action| !members.stay_single(action)) {
            return Err(Breach::Action(action.id));
        }
        let is_exact = held == 1 && setters(false).all(|action| members.stay_present(action));
        Ok(Self { facts, is_exact })
    }
}

impl Task {
    /// Adds those of `candidates` that can be proved and are not within another, largest first.
    /// `check` is asked often whether to go on.
    pub(crate) fn add_provable_groups(
        &mut self,
        mut candidates: Vec<Vec<FactId>>,
        mut check: impl FnMut() -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        candidates.sort_by_key(|facts| std::cmp::Reverse(facts.len()));
        let mut groups_of = vec![Vec::new(); self.fact_count()];
        for facts in candidates {
            check()?;
            let has_all = |group| facts.iter().all(|fact| groups_of[fact.index()].contains(group));
            if facts.first().is_none_or(|first| groups_of[first.index()].iter().any(has_all)) {
                continue;
            }
            if let Ok(group) = Group::proved(self, facts) {
                group.facts.iter().for_each(|fact| groups_of[fact.index()].push(self.groups.len()));
                self.groups.push(group);
            }
        }
        Ok(())
    }
}

/// A group's facts, sorted.
struct Members(Vec<FactId>);

impl Members {
    fn has(&self, fact: FactId) -> bool {
        self.0.binary_search(&fact).is_ok()
    }

    /// The effects of `action` that give a member `value`.
    fn effects<'a>(&self, action: Action<'a>, value: bool) -> Vec<(&'a [Condition], FactId)> {
        let all = action.all_effects().filter(|(_, effect)| effect.value() == value);
        all.map(|(when, effect)| (when, effect.fact()))
            .filter(|&(_, fact)| self.has(fact))
            .collect()
    }

    /// The members that `known` says are true.
    fn held(&self, known: &[Condition]) -> impl Iterator<Item = FactId> {
        known.iter().filter(|is| is.value()).map(|is| is.fact()).filter(|&fact| self.has(fact))
    }

    /// Whether no state with at most one member meets `known`.
    fn rule_out(&self, known: &[Condition]) -> bool {
        !self.held(known).all_equal() || known.iter().any(|&is| known.contains(&!is))
    }

    fn stay_single(&self, action: Action) -> bool {
        let (added, deleted) = (self.effects(action, true), self.effects(action, false));
        added.iter().all(|&(when, fact)| {
            let known = [action.preconditions(), when].concat();
            let goes = |other: FactId| {
                let fires = |when: &[Condition]| when.iter().all(|is| known.contains(is));
                other == fact || deleted.iter().any(|&(when, gone)| gone == other && fires(when))
            };
            let makes_room = match self.held(&known).next() {
                Some(held) => goes(held),
                None => self.0.iter().all(|&other| goes(other) || known.contains(&!other)),
            };
            let comes_alone = added
                .iter()
                .all(|&(also, other)| other == fact || self.rule_out(&[&known[..], also].concat()));
            makes_room && comes_alone || self.rule_out(&known)
        })
    }

    fn stay_present(&self, action: Action) -> bool {
        let added = self.effects(action, true);
        self.effects(action, false).iter().all(|(when, _)| {
            added.iter().any(|(needs, _)| needs.iter().all(|need| when.contains(need)))
        })
    }
}
