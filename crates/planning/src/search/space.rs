//! A task as a space of states: which actions apply, where they lead, and what is a goal.

use std::cell::OnceCell;

use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;

use super::atoms::{Atom, Atoms, NONE, goal_clauses};
use super::bits;
use super::dead_ends::DeadEnds;
use super::derivation::{Derivation, DerivationScratch};
use super::packing::Packing;
use super::spending::Spending;
use crate::{ActionId, Condition, Goal, Task};

pub(super) struct StateSpace<'a> {
    pub(super) task: &'a Task,
    pub(super) atoms: Atoms,
    pub(super) start: Vec<u64>,
    /// Every goal state has an atom of each of these lists.
    pub(super) goal: Lists<Atom>,
    pub(super) needs: Lists<Atom>,
    /// What each action always makes true, and false.
    pub(super) adds: Lists<Atom>,
    pub(super) deletes: Lists<Atom>,
    pub(super) derivation: Derivation,
    pub(super) packing: Packing,
    /// Filled in while the searches run, if there is anything to say.
    pub(super) dead_ends: OnceCell<DeadEnds>,
    has_conditional_effects: bool,
    /// Each action is listed under the precondition that seems rarest, beside the next rarest.
    candidates: Lists<(u32, Atom)>,
    has_candidates: Vec<u64>,
    always_applicable: Vec<u32>,
    constraints_of: Lists<u32>,
}

impl<'a> StateSpace<'a> {
    pub(super) fn new(task: &'a Task, spending: &mut Spending) -> Result<Self, Stop> {
        let goal = goal_clauses(&task.goal);
        let atoms = Atoms::new(task, &goal);
        let start = atoms.such_that(|condition| task.start.holds(condition));
        // A guess at one in how many states each atom holds.
        let mut rarity: Vec<usize> =
            (0..atoms.len() as Atom).map(|atom| 2 - usize::from(bits::has(&start, atom))).collect();
        for group in &task.groups {
            for fact in &group.facts {
                rarity[fact.index()] = rarity[fact.index()].max(group.facts.len());
            }
        }
        let [mut needs, mut adds, mut deletes] = [(); 3].map(|()| Lists::default());
        let (mut sorted, mut has_conditional_effects) = (Vec::new(), false);
        for action in task.actions() {
            sorted.extend(atoms.of(action.preconditions()));
            sorted.sort_by_key(|&atom| std::cmp::Reverse(rarity[atom as usize]));
            needs.push(sorted.drain(..));
            adds.push(atoms.of(action.effects()));
            deletes.push(action.effects().iter().filter_map(|&effect| atoms.find(!effect)));
            has_conditional_effects |= action.conditional_effects().len() > 0;
            spending.add(100);
            spending.check()?;
        }
        let listed = needs.iter().zip(0..).filter_map(|(needs, action): (&[Atom], u32)| {
            let &rarest = needs.first()?;
            Some((rarest as usize, (action, *needs.get(1).unwrap_or(&rarest))))
        });
        let candidates = Lists::grouped(atoms.len(), listed);
        let firsts = needs.iter().filter_map(|needs| needs.first().copied());
        let free = needs.iter().zip(0..).filter(|(needs, _)| needs.is_empty());
        let constraints =
            task.constraints.iter().map(|facts| facts.iter().map(|fact| fact.index() as Atom));
        Ok(Self {
            task,
            start,
            goal: goal.iter().map(|clause| atoms.of(clause)).collect(),
            derivation: Derivation::new(task, &atoms),
            packing: Packing::new(task, &atoms),
            dead_ends: OnceCell::new(),
            has_conditional_effects,
            has_candidates: bits::of(atoms.len(), firsts),
            always_applicable: free.map(|(_, action)| action).collect(),
            constraints_of: super::inverted(&constraints.collect(), atoms.len()),
            candidates,
            atoms,
            needs,
            adds,
            deletes,
        })
    }

    pub(super) fn cost(&self, action: u32) -> u64 {
        self.task.action(ActionId::new(action as usize)).cost()
    }

    pub(super) fn cost_of(&self, plan: &[u32]) -> u64 {
        plan.iter().map(|&action| self.cost(action)).fold(0, u64::saturating_add)
    }

    pub(super) fn conditional_effects(
        &self,
        action: u32,
    ) -> impl ExactSizeIterator<Item = (&'a [Condition], Condition)> + Clone + use<'a> {
        self.task.action(ActionId::new(action as usize)).conditional_effects()
    }

    /// The atom as a reason names it.
    pub(super) fn name(&self, atom: Atom) -> String {
        let condition = self.atoms.condition(atom);
        let name = self.task.fact_name(condition.fact());
        if condition.value() { name.to_owned() } else { format!("not {name}") }
    }

    /// The atoms that the goal asks for outright.
    pub(super) fn goal_atoms(&self) -> impl Iterator<Item = Atom> {
        self.goal.iter().filter(|clause| clause.len() == 1).map(|clause| clause[0])
    }

    pub(super) fn is_goal(&self, state: &[u64]) -> bool {
        let count = |facts: &[_]| super::count_true(state, facts);
        self.goal.iter().all(|clause| clause.iter().any(|&atom| bits::has(state, atom)))
            && !matches!(&self.task.goal, Goal::AtMost { facts, count: most } if count(facts) > *most)
            && self.task.constraints.iter().all(|facts| count(facts) <= 1)
    }

    #[inline]
    pub(super) fn allows(&self, state: &[u64], action: u32) -> bool {
        bits::has_all(state, &self.needs[action as usize])
    }

    /// Fills `actions` with those whose preconditions hold, and returns the work that it took.
    pub(super) fn applicable(&self, state: &[u64], actions: &mut Vec<u32>) -> usize {
        actions.clone_from(&self.always_applicable);
        let mut work = state.len();
        for atom in bits::members_of(state, &self.has_candidates, |state, listed| state & listed) {
            let candidates = &self.candidates[atom as usize];
            work += 6 + 3 * candidates.len();
            for &(action, second) in candidates {
                if bits::has(state, second) && self.allows(state, action) {
                    actions.push(action);
                }
            }
        }
        work + 10 * actions.len()
    }

    /// Whether a plan may take `action`, for all that is known so far.
    pub(super) fn is_useful(&self, action: u32) -> bool {
        self.dead_ends.get().is_none_or(|known| bits::has(&known.is_useful, action))
    }

    /// Whether it is known that no plan passes `state`.
    pub(super) fn is_dead_end(&self, state: &[u64], spending: &mut Spending) -> bool {
        self.dead_ends.get().is_some_and(|known| known.has(state, bits::members(state), spending))
    }

    /// Whether adding `atom` has given one of the task's constraints two facts for good.
    fn breaks_constraint(&self, state: &[u64], atom: Atom) -> bool {
        self.constraints_of[atom as usize].iter().any(|&list| {
            let facts =
                self.task.constraints[list as usize].iter().map(|fact| fact.index() as Atom);
            let lasting =
                |&fact: &Atom| bits::has(state, fact) && bits::has(&self.derivation.basic, fact);
            facts.filter(lasting).count() > 1
        })
    }
}

/// A state, and the room in which to make its successors.
pub(super) struct Cursor<'a> {
    space: &'a StateSpace<'a>,
    pub(super) state: Vec<u64>,
    /// The successor that was made last.
    pub(super) next: Vec<u64>,
    /// The number under which `state` is stored, if that is known.
    pub(super) id: u32,
    scratch: DerivationScratch,
}

impl<'a> Cursor<'a> {
    /// A cursor at the start.
    pub(super) fn new(space: &'a StateSpace<'a>) -> Self {
        let (state, next) = (space.start.clone(), space.start.clone());
        Self { space, state, next, id: NONE, scratch: DerivationScratch::default() }
    }

    /// Goes to a stored state.
    pub(super) fn load(&mut self, id: u32, packed: &[u64], spending: &mut Spending) {
        if self.id != id {
            self.id = id;
            spending.add(self.space.packing.unpack(packed, &self.space.atoms, &mut self.state));
            spending.add(self.space.derivation.derive(&mut self.state, &mut self.scratch));
        }
    }

    /// Makes `next` the state after an applicable action, but for its derived atoms. False means
    /// that it breaks a constraint, or is a dead end.
    #[inline]
    pub(super) fn apply(&mut self, action: u32, spending: &mut Spending) -> bool {
        let Self { space, state, next, .. } = self;
        next.copy_from_slice(state);
        space.deletes[action as usize].iter().for_each(|&atom| bits::remove(next, atom));
        space.adds[action as usize].iter().for_each(|&atom| bits::insert(next, atom));
        spending.add(25 + state.len() / 2);
        if space.has_conditional_effects {
            let effects = space.conditional_effects(action);
            spending.add(5 * effects.len());
            for (when, effect) in effects {
                if when.iter().all(|is| bits::has(state, is.fact().index() as Atom) == is.value()) {
                    space.atoms.set(next, effect);
                }
            }
        }
        let added = || bits::members_of(next, state, |next, state| next & !state);
        let has_constraints = !space.task.constraints.is_empty();
        !(has_constraints && added().any(|atom| space.breaks_constraint(next, atom))
            || space.dead_ends.get().is_some_and(|known| known.has(next, added(), spending)))
    }

    /// Gives `next` its derived atoms.
    pub(super) fn derive_next(&mut self, spending: &mut Spending) {
        spending.add(self.space.derivation.derive(&mut self.next, &mut self.scratch));
    }

    /// Moves on to `next`, which is stored as `id`, and leaves the state before in its place.
    pub(super) fn enter_next(&mut self, id: u32) {
        std::mem::swap(&mut self.state, &mut self.next);
        self.id = id;
    }

    /// Takes `action` if it is legal, and says whether it was.
    pub(super) fn take(&mut self, action: u32, spending: &mut Spending) -> bool {
        spending.add(8);
        let is_legal = self.space.allows(&self.state, action) && self.apply(action, spending);
        if is_legal {
            self.derive_next(spending);
            self.enter_next(NONE);
        }
        is_legal
    }

    /// Goes to a state that is not stored.
    pub(super) fn jump_to(&mut self, state: &[u64]) {
        self.state.copy_from_slice(state);
        self.id = NONE;
    }
}
