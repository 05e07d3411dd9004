//! Groups of facts of which at most one is ever true, proved by induction over the actions.

use itertools::Itertools;
use pegplan_base::Stop;
use rustc_hash::FxHashSet;

use super::{Action, ActionId, Condition, FactId, Task};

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
        let setters = |effect| task.index().setters(effect).iter().map(|&it| task.action(it));
        for &fact in &facts {
            if let Some(action) = setters(fact.into()).find(|&it| !members.stay_single(it, fact)) {
                return Err(Breach::Action(action.id));
            }
        }
        let deleters = facts.iter().flat_map(|&fact| task.index().setters(!fact));
        let is_exact = held == 1
            && deleters.sorted_unstable().dedup().all(|&it| members.stay_present(task.action(it)));
        Ok(Self { facts, is_exact })
    }
}

impl Task {
    /// Adds those of `candidates` that can be proved and are not within another, largest first.
    /// `check` is asked often whether to go on.
    #[doc(hidden)]
    pub fn add_provable_groups(
        &mut self,
        mut candidates: Vec<Vec<FactId>>,
        mut check: impl FnMut() -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.variables.take();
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
    /// Whether `condition` says that a member is true.
    fn has(&self, condition: Condition) -> bool {
        condition.value() && self.0.binary_search(&condition.fact()).is_ok()
    }

    /// Whether no state with at most one member meets `known`.
    fn rule_out<'a>(&self, known: impl Iterator<Item = &'a Condition> + Clone) -> bool {
        !known.clone().filter(|&&is| self.has(is)).all_equal()
            || known.sorted_unstable().tuple_windows().any(|(&first, &second)| first == !second)
    }

    /// Whether `fact` is the only true member wherever `action` has added it.
    fn stay_single(&self, action: Action, fact: FactId) -> bool {
        conditions_for(action, fact.into()).all(|when| {
            let known = action.preconditions().iter().chain(when);
            let is_known = |condition: &Condition| known.clone().contains(condition);
            let goes = |other: FactId| {
                other == fact
                    || conditions_for(action, !other).any(|when| when.iter().all(is_known))
            };
            let makes_room = match known.clone().find(|&&is| self.has(is)) {
                Some(held) => goes(held.fact()),
                None => {
                    let known: FxHashSet<Condition> = known.clone().copied().collect();
                    let sure = action
                        .all_effects()
                        .filter(|(when, _)| when.iter().all(|is| known.contains(is)));
                    let sure: FxHashSet<Condition> = sure.map(|(_, effect)| effect).collect();
                    let is_gone = |other: FactId| sure.contains(&!other) || known.contains(&!other);
                    self.0.iter().all(|&other| other == fact || is_gone(other))
                }
            };
            let is_harmless = |(also, other): (&[Condition], Condition)| {
                other.fact() == fact || !self.has(other) || self.rule_out(known.clone().chain(also))
            };
            makes_room && action.all_effects().all(is_harmless) || self.rule_out(known.clone())
        })
    }

    /// Whether `action` adds a member wherever it deletes one.
    fn stay_present(&self, action: Action) -> bool {
        let adds = action.all_effects().filter(|&(_, effect)| self.has(effect)).collect_vec();
        action.all_effects().filter(|&(_, effect)| self.has(!effect)).all(|(when, _)| {
            adds.iter().any(|(needs, _)| needs.iter().all(|need| when.contains(need)))
        })
    }
}

/// Each set of conditions under which `action` has `effect`.
fn conditions_for(action: Action<'_>, effect: Condition) -> impl Iterator<Item = &[Condition]> {
    action.all_effects().filter(move |pair| pair.1 == effect).map(|pair| pair.0)
}
