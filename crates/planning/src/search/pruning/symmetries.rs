//! Orbit search (Domshlak, Katz and Shleyfman 2015): of the states that symmetries of the task turn
//! into each other, the search keeps to one, or to a few.
//!
//! A symmetry is a permutation of the facts that keeps the goal, the rules, and the actions with their
//! costs. It must keep the start too, so that it leads only to states that can be reached: mutexes,
//! projections and the packing of states know no others.

use itertools::Itertools;
use pegplan_base::lists::Lists;
use pegplan_base::meter::{Meter, Reservation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::automorphisms::{Permutation, guess};
use super::{ActionPruning, StatePruning};
use crate::search::bits;
use crate::search::shared::Shared;
use crate::search::space::atoms::Atom;
use crate::search::space::classical::{AtomSet, ClassicalSpace};
use crate::search::space::cursor::Cursor;
use crate::task::{Action, ActionId, Condition, FactId, Goal, Task};
use crate::work::{self, MILLISECOND, Work};

/// The search for symmetries ends after this, and those found so far are used.
const MOST_WORK: Work = 250 * MILLISECOND;

struct Symmetry {
    facts: Permutation,
    /// For each action that moves, its image.
    actions: FxHashMap<ActionId, ActionId>,
}

/// Symmetries, from which others follow by taking one after another.
pub(crate) struct Generators {
    all: Vec<Symmetry>,
    /// For each action, the generators that turn it into an earlier one, each with that.
    earlier: Lists<(u32, ActionId)>,
    _memory: Reservation,
}

pub(crate) struct Symmetries<'a> {
    space: &'a ClassicalSpace<'a>,
    generators: &'a Generators,
    /// Whether each generator keeps the state that is being expanded.
    keeps_state: Vec<bool>,
}

/// All that there is to an action: its cost, its preconditions and its effects.
type Signature = (u64, Vec<Condition>, Vec<(Condition, Vec<Condition>)>);

/// The image of a condition under a permutation.
fn image(facts: &[(FactId, FactId)], condition: Condition) -> Condition {
    let place = facts.binary_search_by_key(&condition.fact(), |pair| pair.0);
    place.map_or(condition, |place| facts[place].1.is(condition.value()))
}

fn images(facts: &[(FactId, FactId)], conditions: &[Condition]) -> Vec<Condition> {
    conditions.iter().map(|&it| image(facts, it)).sorted_unstable().collect()
}

fn signature(facts: &[(FactId, FactId)], action: Action) -> Signature {
    let effects = action.all_effects().map(|(when, it)| (image(facts, it), images(facts, when)));
    (action.cost(), images(facts, action.preconditions()), effects.sorted_unstable().collect())
}

#[inline]
fn holds(state: &[u64], fact: FactId) -> bool {
    bits::has(state, fact.index() as Atom)
}

impl Symmetry {
    /// The first fact whose value in `state` is not that of its image.
    #[inline]
    fn first_change(&self, state: &[u64], meter: &mut Meter) -> Option<FactId> {
        let differs = |&(own, other): &(_, _)| holds(state, own) != holds(state, other);
        let first = self.facts.iter().position(differs);
        meter.add(work::test_symmetry(first.unwrap_or(self.facts.len())));
        first.map(|first| self.facts[first].0)
    }

    /// The permutation `facts`, if it is a symmetry of the task.
    fn checked(
        task: &Task,
        goal: &[Condition],
        facts: Permutation,
        meter: &mut Meter,
    ) -> Option<Self> {
        let is_permutation =
            facts.iter().map(|pair| pair.1).sorted().eq(facts.iter().map(|pair| pair.0));
        let kind = |fact: FactId| (task.start.holds(fact), task.is_derived(fact));
        let rules = |facts: &[_]| -> FxHashSet<_> {
            task.rules()
                .map(|(head, body)| (image(facts, head.into()), images(facts, body)))
                .collect()
        };
        let index = task.index();
        let touching = |fact| index.readers(fact).iter().copied().chain(index.changers(fact));
        let moved =
            facts.iter().flat_map(|pair| touching(pair.0)).sorted_unstable().dedup().collect_vec();
        meter.add(work::check_symmetry(moved.len() + task.rules().count()));
        let known: FxHashMap<_, _> =
            moved.iter().map(|&it| (signature(&[], task.action(it)), it)).collect();
        let actions =
            moved.iter().map(|&it| Some((it, *known.get(&signature(&facts, task.action(it)))?)));
        let actions = actions.collect::<Option<_>>()?;
        let keeps_all = is_permutation
            && facts.iter().all(|&(from, to)| kind(from) == kind(to))
            && images(&facts, goal) == images(&[], goal)
            && rules(&facts) == rules(&[]);
        // Derived facts follow from the others, and are out of date in a successor.
        let facts = facts.into_iter().filter(|pair| !task.is_derived(pair.0)).collect();
        keeps_all.then_some(Self { facts, actions })
    }
}

impl Generators {
    /// Those that can be found within the limits, which whoever asks will notice in any case.
    pub(crate) fn new(task: &Task, shared: &Shared) -> Self {
        let (mut all, memory) = (Vec::new(), shared.reservation());
        let bytes = 96 * (task.read_count() + task.effect_count() + task.fact_count());
        if let Goal::All(goal) = &task.goal
            && task.constraints.is_empty()
            && bytes <= shared.spare_bytes()
        {
            let _ = guess(task, goal, &mut shared.meter().up_to(MOST_WORK), |facts, meter| {
                all.extend(Symmetry::checked(task, goal, facts, meter));
            });
        }
        let earlier = all.iter().zip(0..).flat_map(|(symmetry, number)| {
            let lowered = symmetry.actions.iter().filter(|(action, image)| image < action);
            lowered.map(move |(action, &image)| (action.index(), (number, image)))
        });
        let earlier = Lists::grouped(task.action_count(), earlier);
        let _ = memory.hold(48 * earlier.items().len());
        Self { all, earlier, _memory: memory }
    }

    /// The work after which a search of `task` does well to ask for them: about what that takes.
    pub(crate) fn due(task: &Task) -> Work {
        let edges = task.read_count() + task.effect_count();
        (4 * MILLISECOND + 100 * work::refine_colours(0, edges) as Work).min(MOST_WORK / 2)
    }
}

impl<'a> Symmetries<'a> {
    /// `None` if there are none.
    pub(crate) fn new(space: &'a ClassicalSpace<'a>, generators: &'a Generators) -> Option<Self> {
        (!generators.all.is_empty()).then_some(Self { space, generators, keeps_state: Vec::new() })
    }

    /// Applies the inverse of a generator for as long as one makes `state` come earlier, as a word
    /// comes earlier in a dictionary, and tells of each.
    #[inline]
    fn descend<'s>(
        &'s self,
        state: &mut AtomSet,
        meter: &mut Meter,
        mut tell: impl FnMut(&'s Symmetry),
    ) {
        let (mut idle, mut before) = (0, Vec::new());
        for symmetry in self.generators.all.iter().cycle() {
            if symmetry.first_change(state, meter).is_some_and(|fact| !holds(state, fact)) {
                meter.add(work::apply_symmetry(symmetry.facts.len()));
                before.clone_from(state);
                for &(own, other) in &symmetry.facts {
                    if holds(&before, own) != holds(&before, other) {
                        self.space.atoms.set(state, own.is(holds(&before, other)));
                    }
                }
                tell(symmetry);
                idle = 0;
            } else {
                idle += 1;
                if idle == self.generators.all.len() {
                    return;
                }
            }
        }
    }
}

impl ActionPruning<AtomSet> for Symmetries<'_> {
    /// Of two actions that a symmetry of `state` itself turns into each other, one is enough.
    fn prune(&mut self, state: &AtomSet, applicable: &mut Vec<ActionId>, meter: &mut Meter) {
        self.keeps_state.clear();
        self.keeps_state
            .extend(self.generators.all.iter().map(|it| it.first_change(state, meter).is_none()));
        if self.keeps_state.contains(&true) {
            meter.add(work::compare_actions(applicable.len()));
            let all = applicable.iter().copied().sorted_unstable().collect_vec();
            let stands_in = |(number, image): &(u32, ActionId)| {
                self.keeps_state[*number as usize] && all.binary_search(image).is_ok()
            };
            applicable
                .retain(|action| !self.generators.earlier[action.index()].iter().any(stands_in));
        }
    }
}

impl StatePruning<AtomSet> for Symmetries<'_> {
    fn canonicalize(&self, state: &mut AtomSet, meter: &mut Meter) {
        self.descend(state, meter, |_| {});
    }

    fn unfold(&self, path: &[ActionId], meter: &mut Meter) -> Vec<ActionId> {
        let (mut cursor, mut undone) = (Cursor::new(self.space), Vec::<&Symmetry>::new());
        let real = path.iter().map(|&action| {
            let image = |action, by: &&Symmetry| *by.actions.get(&action).unwrap_or(&action);
            let real = undone.iter().rev().fold(action, image);
            cursor.apply(action, meter);
            self.descend(&mut cursor.next, meter, |symmetry| undone.push(symmetry));
            cursor.derive_next(meter);
            std::mem::swap(&mut cursor.state, &mut cursor.next);
            real
        });
        real.collect()
    }
}
