//! A classical task as a search space: which actions apply, where they lead, and what is a goal.
//!
//! Of a task with fluents it knows only the facts. Comparisons are derived atoms that it leaves alone.

use std::sync::OnceLock;

use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;

use super::atoms::{Atom, Atoms, goal_clauses};
use super::dead_ends::DeadEnds;
use super::derivation::{Derivation, DerivationScratch};
use super::moves::{Move, moves};
use super::packing::Packing;
use super::{SearchSpace, SearchState};
use crate::search::bits;
use crate::task::{ActionId, Condition, FactId, Goal, Task};
use crate::work;

/// A state of a classical task is no more than its atoms.
pub(crate) type AtomSet = Vec<u64>;

impl SearchState for AtomSet {
    fn atoms(&self) -> &[u64] {
        self
    }
}

pub(crate) struct ClassicalSpace<'a> {
    pub(crate) task: &'a Task,
    pub(crate) atoms: Atoms,
    pub(crate) start: AtomSet,
    /// Every goal state has an atom of each of these lists.
    pub(crate) goal: Lists<Atom>,
    pub(crate) needs: Lists<Atom>,
    /// What each action always makes true, and false.
    pub(crate) adds: Lists<Atom>,
    pub(crate) deletes: Lists<Atom>,
    /// The comparisons that each action may make true, if the task has fluents.
    pub(crate) moves: Lists<Move>,
    pub(crate) has_charges: bool,
    pub(crate) derivation: Derivation,
    packing: Packing,
    /// Filled in between two rounds of the searches, if there is anything to say.
    pub(crate) dead_ends: OnceLock<DeadEnds>,
    has_conditional_effects: bool,
    /// Each action is listed under the precondition that seems rarest, beside the next rarest.
    candidates: Lists<(ActionId, Atom)>,
    has_candidates: Vec<u64>,
    always_applicable: Vec<ActionId>,
    constraints_of: Lists<u32>,
}

impl<'a> ClassicalSpace<'a> {
    pub(crate) fn new(task: &'a Task, meter: &mut Meter) -> Result<Self, Stop> {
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
            meter.spend(work::compile_action())?;
        }
        let numbered = needs.iter().zip((0..).map(ActionId::new));
        let listed = numbered.clone().filter_map(|(needs, action)| {
            let &rarest = needs.first()?;
            Some((rarest as usize, (action, *needs.get(1).unwrap_or(&rarest))))
        });
        let candidates = Lists::grouped(atoms.len(), listed);
        let firsts = needs.iter().filter_map(|needs| needs.first().copied());
        let free = numbered.filter(|(needs, _)| needs.is_empty());
        let constraints =
            task.constraints.iter().map(|facts| facts.iter().map(|fact| fact.index() as Atom));
        Ok(Self {
            task,
            start,
            goal: goal.iter().map(|clause| atoms.of(clause)).collect(),
            moves: moves(task, &atoms, meter)?,
            has_charges: task.numbers.has_charges(),
            derivation: Derivation::new(task, &atoms),
            packing: Packing::new(task, &atoms),
            dead_ends: OnceLock::new(),
            has_conditional_effects,
            has_candidates: bits::of(atoms.len(), firsts),
            always_applicable: free.map(|(_, action)| action).collect(),
            constraints_of: constraints.collect::<Lists<_>>().inverted(atoms.len()),
            candidates,
            atoms,
            needs,
            adds,
            deletes,
        })
    }

    pub(crate) fn conditional_effects(
        &self,
        action: ActionId,
    ) -> impl ExactSizeIterator<Item = (&'a [Condition], Condition)> + Clone + use<'a> {
        self.task.action(action).conditional_effects()
    }

    /// The atom as a reason names it.
    pub(crate) fn name(&self, atom: Atom) -> String {
        self.task.condition_name(self.atoms.condition(atom))
    }

    /// The atoms that the goal asks for outright.
    pub(crate) fn goal_atoms(&self) -> impl Iterator<Item = Atom> {
        self.goal.iter().filter(|clause| clause.len() == 1).map(|clause| clause[0])
    }

    /// Whether a plan may take `action`, for all that is known so far.
    pub(crate) fn is_useful(&self, action: ActionId) -> bool {
        self.dead_ends.get().is_none_or(|known| known.is_useful[action.index()])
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

impl SearchSpace for ClassicalSpace<'_> {
    type State = AtomSet;
    type Scratch = DerivationScratch;

    fn start(&self) -> &AtomSet {
        &self.start
    }

    fn is_goal(&self, state: &AtomSet) -> bool {
        let holds = |fact: &&FactId| bits::has(state, fact.index() as Atom);
        let count = |facts: &[FactId]| facts.iter().filter(holds).count();
        self.goal.iter().all(|clause| clause.iter().any(|&atom| bits::has(state, atom)))
            && !matches!(&self.task.goal, Goal::AtMost { facts, count: most } if count(facts) > *most)
            && self.task.constraints.iter().all(|facts| count(facts) <= 1)
    }

    fn is_dead_end(&self, state: &AtomSet, meter: &mut Meter) -> bool {
        self.dead_ends.get().is_some_and(|known| known.has(state, bits::members(state), meter))
    }

    fn atom_count(&self) -> usize {
        self.atoms.len()
    }

    fn cost(&self, action: ActionId) -> u64 {
        self.task.action(action).cost()
    }

    fn deletes(&self, action: ActionId) -> &[Atom] {
        &self.deletes[action.index()]
    }

    #[inline]
    fn is_applicable(&self, state: &AtomSet, action: ActionId) -> bool {
        bits::has_all(state, &self.needs[action.index()])
    }

    fn applicable(&self, state: &AtomSet, actions: &mut Vec<ActionId>, meter: &mut Meter) {
        actions.clone_from(&self.always_applicable);
        for atom in bits::members_of(state, &self.has_candidates, |state, listed| state & listed) {
            let candidates = &self.candidates[atom as usize];
            meter.add(work::scan_candidates(candidates.len()));
            for &(action, second) in candidates {
                if bits::has(state, second) && self.is_applicable(state, action) {
                    actions.push(action);
                }
            }
        }
        meter.add(work::list_applicable(state.len(), actions.len()));
    }

    #[inline]
    fn apply(
        &self,
        state: &AtomSet,
        action: ActionId,
        next: &mut AtomSet,
        meter: &mut Meter,
    ) -> bool {
        next.copy_from_slice(state);
        self.deletes[action.index()].iter().for_each(|&atom| bits::remove(next, atom));
        self.adds[action.index()].iter().for_each(|&atom| bits::insert(next, atom));
        meter.add(work::apply_action(state.len()));
        if self.has_conditional_effects {
            let effects = self.conditional_effects(action);
            meter.add(work::apply_conditional_effects(effects.len()));
            for (when, effect) in effects {
                if when.iter().all(|is| bits::has(state, is.fact().index() as Atom) == is.value()) {
                    self.atoms.set(next, effect);
                }
            }
        }
        let added = || bits::members_of(next, state, |next, state| next & !state);
        let has_constraints = !self.task.constraints.is_empty();
        !(has_constraints && added().any(|atom| self.breaks_constraint(next, atom))
            || self.dead_ends.get().is_some_and(|known| known.has(next, added(), meter)))
    }

    fn derive(&self, state: &mut AtomSet, scratch: &mut DerivationScratch, meter: &mut Meter) {
        meter.add(self.derivation.derive(state, scratch));
    }

    fn packed_start(&self) -> Vec<u64> {
        let mut packed = vec![0; self.packing.words];
        self.packing.toggle(&mut packed, bits::members(&self.start));
        packed
    }

    #[inline]
    fn repack(&self, state: &AtomSet, next: &AtomSet, packed: &mut [u64]) {
        self.packing.toggle(packed, bits::members_of(state, next, |state, next| state ^ next));
    }

    fn unpack(&self, packed: &[u64], state: &mut AtomSet, meter: &mut Meter) {
        meter.add(self.packing.unpack(packed, &self.atoms, state));
    }
}
