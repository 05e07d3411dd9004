//! A window of a plan: steps that can be put side by side, and so be replaced by another way from
//! the state before them to what the later steps need.

use std::borrow::Cow;

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;

use crate::search::bits;
use crate::search::heuristics::ff::{FfHeuristic, Prices};
use crate::search::heuristics::relaxation::Relaxation;
use crate::search::heuristics::{Heuristic, INFINITE, RelaxedPlanning};
use crate::search::space::atoms::Atom;
use crate::search::space::classical::{AtomSet, ClassicalSpace};
use crate::search::space::cursor::Cursor;
use crate::search::space::moves::Move;
use crate::search::space::{SearchSpace, SearchState};
use crate::task::{Action, ActionId, Condition, Task, Update};
use crate::{Expression, work};

/// The part of the windows that are simply a stretch of the plan.
const CONTIGUOUS: f32 = 0.25;

pub(super) struct Window<State> {
    /// The plan, in an order in which it is still one.
    pub(super) before: Vec<ActionId>,
    pub(super) steps: Vec<ActionId>,
    pub(super) after: Vec<ActionId>,
    /// The state before the window, and what its steps cost from there.
    pub(super) start: State,
    pub(super) cost: u64,
    /// The atoms before each step of the window, and last those after them.
    states: Vec<AtomSet>,
    /// The atoms that the later steps seem to need. Only replaying them can tell for sure.
    goal: AtomSet,
    /// Those of them that hold all through the window, and that no replacement may delete.
    pub(super) frozen: AtomSet,
}

impl<State: SearchState> Window<State> {
    /// About `size` steps of `plan`, most of which have to do with each other.
    pub(super) fn new(
        space: &impl SearchSpace<State = State>,
        facts: &ClassicalSpace,
        plan: &[ActionId],
        size: usize,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Self {
        let [before, steps, after] = split(facts.task, plan, size, random, meter);
        let mut cursor = Cursor::new(space);
        before.iter().for_each(|&action| _ = cursor.take(action, meter));
        let (start, mut states) = (cursor.state.clone(), vec![cursor.state.atoms().to_vec()]);
        for &action in steps.iter().chain(&after) {
            cursor.take(action, meter);
            states.push(cursor.state.atoms().to_vec());
        }
        let goal = regress(facts, &after, &states[steps.len()..], meter);
        states.truncate(steps.len() + 1);
        let mut frozen = goal.clone();
        for kept in states.iter().chain([&facts.derivation.basic]) {
            bits::combine(&mut frozen, kept, |frozen, kept| frozen & kept);
        }
        let cost = space.cost_from(&start, &steps, meter);
        Self { before, steps, after, start, cost, states, goal, frozen }
    }

    /// The part of `whole` that can serve to replace the window at no greater cost.
    pub(super) fn relaxation(
        &self,
        space: &ClassicalSpace,
        whole: &Relaxation,
        meter: &mut Meter,
    ) -> Result<Relaxation, Stop> {
        let thaws =
            |action| space.deletes(action).iter().any(|&atom| bits::has(&self.frozen, atom));
        self.restrict(space, whole, |action| !thaws(action), meter)
    }

    /// The part of that which keeps to the atoms of the window's states, and of a few relaxed plans
    /// from them. It still has other orders and other pairings, and the direct ways.
    pub(super) fn narrowed(
        &self,
        space: &ClassicalSpace,
        own: &Relaxation,
        prices: Prices,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Relaxation, Stop> {
        let mut near = self.states[0].clone();
        self.states
            .iter()
            .for_each(|state| bits::combine(&mut near, state, |near, held| near | held));
        for _ in 0..random.usize(1..=4) {
            let mut ff = FfHeuristic::by_cost(space, Cow::Borrowed(own), prices, 1.0, random);
            meter.add(work::make_ff(own.actions.len()));
            for state in [&self.states[0], &self.states[random.usize(..self.states.len())]] {
                if ff.evaluate(state, INFINITE, meter)? < INFINITE {
                    let adds = ff.actions().iter().flat_map(|action| &space.adds[action.index()]);
                    let subgoals = ff.subgoals().iter().filter(|&&atom| own.is_of_states(atom));
                    adds.chain(subgoals).for_each(|&atom| bits::insert(&mut near, atom));
                }
            }
        }
        let is_near = |action: ActionId| {
            [&space.needs, &space.adds]
                .iter()
                .all(|atoms| bits::has_all(&near, &atoms[action.index()]))
        };
        self.restrict(space, own, is_near, meter)
    }

    fn restrict(
        &self,
        space: &ClassicalSpace,
        relaxation: &Relaxation,
        is_allowed: impl Fn(ActionId) -> bool,
        meter: &mut Meter,
    ) -> Result<Relaxation, Stop> {
        let sets = [&self.states[0][..], &self.goal, &self.frozen];
        relaxation.restricted(sets, self.cost, |it| is_allowed(it).then(|| space.cost(it)), meter)
    }

    /// The later steps that are legal from `state`, if they lead to the goal.
    pub(super) fn finish(
        &self,
        space: &impl SearchSpace<State = State>,
        state: &State,
        meter: &mut Meter,
    ) -> Option<Vec<ActionId>> {
        if bits::members_of(&self.goal, state.atoms(), |goal, state| goal & !state).next().is_some()
        {
            return None;
        }
        let mut cursor = Cursor::new(space);
        cursor.jump_to(state);
        let taken = self.after.iter().copied().filter(|&it| cursor.take(it, meter)).collect();
        space.is_goal(&cursor.state).then_some(taken)
    }
}

/// The facts that some steps read, and those that they change. Fluents come after the facts.
#[derive(Default)]
struct Footprint {
    read: FixedBitSet,
    changed: FixedBitSet,
}

fn read_by(action: Action) -> impl Iterator<Item = usize> {
    let task = action.task;
    let compared = action.reads().filter_map(|is| task.numbers.comparison(is.fact()));
    let sums = compared.map(|it| &it.sum).chain(action.updates().iter().map(|it| &it.value));
    let fluents = sums.flat_map(Expression::fluents).map(|it| task.fact_count() + it.index());
    action.reads().map(|it| it.fact().index()).chain(fluents)
}

fn changed_by(action: Action) -> impl Iterator<Item = usize> {
    let fluents = action.updates().iter().filter_map(Update::fluent);
    let fluents = fluents.map(move |it| action.task.fact_count() + it.index());
    action.all_effects().map(|(_, effect)| effect.fact().index()).chain(fluents)
}

impl Footprint {
    fn add(&mut self, action: Action) {
        read_by(action).for_each(|it| self.read.grow_and_insert(it));
        changed_by(action).for_each(|it| self.changed.grow_and_insert(it));
    }

    /// Whether it matters if `action` comes before these steps or after them.
    fn meets(&self, action: Action) -> bool {
        read_by(action).chain(changed_by(action)).any(|it| self.changed.contains(it))
            || changed_by(action).any(|it| self.read.contains(it))
    }
}

/// Reorders `plan` into three parts, of which the second is the window. From a random step, forwards
/// or backwards, it gathers those that depend on the window so far, and now and then another.
fn split(
    task: &Task,
    plan: &[ActionId],
    size: usize,
    random: &mut Rng,
    meter: &mut Meter,
) -> [Vec<ActionId>; 3] {
    let (mut plan, is_backwards) = (plan.to_vec(), random.bool());
    if is_backwards {
        plan.reverse();
    }
    // Footprints do not show what a derived fact depends on, so then the order is kept.
    let gathers_all = !task.rules.is_empty() || size >= plan.len() || random.f32() < CONTIGUOUS;
    let last = plan.len().saturating_sub(size);
    let first = random.usize(..=last + size / 2).saturating_sub(size / 4).min(last);
    // About so many strands that have nothing to do with it join it, and so many of its own end.
    let (joins, leaves) = (random.usize(1..=4), random.usize(..3));
    let (mut near, mut window, mut far) = (plan[..first].to_vec(), Vec::new(), Vec::new());
    let (mut of_window, mut of_far) = (Footprint::default(), Footprint::default());
    for &id in &plan[first..] {
        let action = task.action(id);
        if window.len() >= size {
            far.push(id);
            continue;
        }
        meter.add(work::split_step(action.reads().count() + action.all_effects().count()));
        if gathers_all {
            window.push(id);
        } else if of_far.meets(action) || window.len() > 1 && random.usize(..size) < leaves {
            of_far.add(action);
            far.push(id);
        } else if window.is_empty() || of_window.meets(action) || random.usize(..size) < joins {
            of_window.add(action);
            window.push(id);
        } else {
            near.push(id);
        }
    }
    let mut parts = [near, window, far];
    if is_backwards {
        parts.reverse();
        parts.iter_mut().for_each(|part| part.reverse());
    }
    parts
}

/// The atoms of the first of `states` on which `steps` rely to reach the goal by way of the others.
fn regress(
    space: &ClassicalSpace,
    steps: &[ActionId],
    states: &[AtomSet],
    meter: &mut Meter,
) -> AtomSet {
    let last = &states[steps.len()];
    let goals = space.goal.iter().filter_map(|any| any.iter().find(|&&it| bits::has(last, it)));
    let mut needed = bits::of(space.atoms.len(), goals.copied());
    for (&action, state) in steps.iter().zip(states).rev() {
        let holds = |is: &Condition| bits::has(state, is.fact().index() as Atom) == is.value();
        let is_needed = |is| space.atoms.find(is).is_some_and(|atom| bits::has(&needed, atom));
        let (mut made, mut relied_on) = (Vec::new(), Vec::new());
        let effects = space.conditional_effects(action);
        meter.add(work::regress_step(state.len(), effects.len()));
        for (when, effect) in effects {
            match when.iter().find(|&is| !holds(is)) {
                None if is_needed(effect) => {
                    made.extend(space.atoms.find(effect));
                    relied_on.extend(space.atoms.of(when));
                }
                Some(&unmet) if is_needed(!effect) => relied_on.extend(space.atoms.find(!unmet)),
                _ => {}
            }
        }
        let (adds, needs) = (&space.adds[action.index()], &space.needs[action.index()]);
        made.iter().chain(adds).for_each(|&atom| bits::remove(&mut needed, atom));
        relied_on.iter().chain(needs).for_each(|&atom| bits::insert(&mut needed, atom));
        // A comparison that does not hold here is brought about by this step.
        for &Move { atom, .. } in space.moves.get(action.index()).unwrap_or_default() {
            if !bits::has(state, atom) {
                bits::remove(&mut needed, atom);
            }
        }
        // What is left over was derived, from atoms that are not known here.
        if bits::members_of(&needed, state, |needed, state| needed & !state).next().is_some() {
            needed.clone_from(state);
        }
    }
    needed
}
