//! The delete relaxation: the task without its deletions, as operators that only add atoms.
//!
//! An action gives one operator for each set of conditions that its effects have, and adds the
//! comparisons whose sums it can move the right way. Rules and the
//! goal give operators that belong to no action and cost nothing. Every plan of the task is a plan
//! here too, so what is out of reach here is out of reach, and what is needed here is needed.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;

use super::INFINITE;
use super::bucket_queue::BucketQueue;
use crate::search::bits;
use crate::search::space::atoms::{Atom, NONE};
use crate::search::space::classical::ClassicalSpace;
use crate::task::{ActionId, FactId};
use crate::work;

/// The number of an operator of the relaxed task.
pub(crate) type Operator = u32;

#[derive(Clone)]
pub(crate) struct Relaxation {
    /// The atoms of states, and after them those that only operators know.
    pub(crate) atom_count: usize,
    /// It holds in every state, and is needed by the operators that need nothing else.
    pub(crate) truth: Atom,
    /// It is added by one operator, which needs what the goal does.
    pub(crate) goal: Atom,
    pub(crate) preconditions: Lists<Atom>,
    pub(crate) effects: Lists<Atom>,
    /// Each operator's action, if it has one.
    pub(crate) actions: Vec<ActionId>,
    pub(crate) precondition_of: Lists<Operator>,
    pub(crate) achievers: Lists<Operator>,
    /// The atoms that the goal asks for outright.
    pub(crate) goal_atoms: Vec<Atom>,
    /// The atoms of states that some operator needs.
    pub(crate) read: Vec<u64>,
}

/// The operators before those that cannot help are dropped.
struct Operators {
    atom_count: Atom,
    truth: Atom,
    needs: Lists<Atom>,
    adds: Lists<Atom>,
    actions: Vec<ActionId>,
}

impl Relaxation {
    pub(crate) fn new(space: &ClassicalSpace, meter: &mut Meter) -> Result<Self, Stop> {
        let truth = space.atoms.len() as Atom;
        let mut all = Operators::new(truth + 1, truth);
        for action in (0..space.needs.len()).map(ActionId::new) {
            meter.spend(work::relax_action(space.conditional_effects(action).len()))?;
            all.add_action(space, action);
        }
        all.add_rules(space);
        let clauses = space.goal.iter().map(|clause| all.any_of(clause)).collect_vec();
        Self::of_relevant(all, clauses, space.goal_atoms().collect(), meter)
    }

    /// The relaxation of a smaller task: from `start` to the atoms of `goal`, for a cost of at most
    /// `most`, by the actions that have a `cost`. The atoms of `frozen` hold throughout.
    pub(crate) fn restricted(
        &self,
        [start, goal, frozen]: [&[u64]; 3],
        most: u64,
        cost: impl Fn(ActionId) -> Option<u64>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut all = Operators::new(self.atom_count as Atom, self.truth);
        let mut lacking = self.preconditions.iter().map(|needs| needs.len() as u32).collect_vec();
        let (mut costs, mut queue) = (vec![INFINITE; self.atom_count], BucketQueue::default());
        for atom in self.given(start) {
            costs[atom as usize] = 0;
            queue.push(0, atom);
        }
        let may_change = |&atom: &Atom| !self.is_of_states(atom) || !bits::has(frozen, atom);
        while let Some((reached, atom)) = queue.pop() {
            if reached > costs[atom as usize] {
                continue;
            }
            for operator in self.precondition_of[atom as usize].iter().map(|&it| it as usize) {
                lacking[operator] -= 1;
                let action = self.actions[operator];
                let own = || if action == ActionId::NONE { Some(0) } else { cost(action) };
                let total = (lacking[operator] == 0).then(own).flatten().map(|own| reached + own);
                let Some(total) = total.filter(|&total| total <= most) else { continue };
                let effects = self.effects[operator].iter().copied();
                all.push(
                    self.preconditions[operator].iter().copied().filter(may_change),
                    effects.clone(),
                    action,
                );
                for added in effects {
                    if total < costs[added as usize] {
                        costs[added as usize] = total;
                        queue.push(total, added);
                    }
                }
            }
        }
        meter.spend(work::restrict(lacking.len(), all.actions.len(), self.atom_count))?;
        let goal = bits::members_of(goal, &self.read, |goal, read| goal & read);
        let goal = goal.filter(may_change).collect_vec();
        Self::of_relevant(all, goal.clone(), goal, meter)
    }

    /// Adds a goal that needs `goal_needs`, and keeps the operators that can help to reach it.
    fn of_relevant(
        mut all: Operators,
        goal_needs: Vec<Atom>,
        goal_atoms: Vec<Atom>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let goal = all.new_atom();
        all.push(goal_needs.into_iter().sorted().dedup(), [goal], ActionId::NONE);
        let (atom_count, truth) = (all.atom_count as usize, all.truth);
        let is_relevant = all.relevant_to(goal);
        meter.spend(work::find_relevant(all.needs.items().len()))?;
        let (mut needs, mut adds, mut actions) = (Lists::default(), Lists::default(), Vec::new());
        for (operator, &action) in all.actions.iter().enumerate() {
            let useful =
                all.adds[operator].iter().copied().filter(|&atom| is_relevant[atom as usize]);
            if useful.clone().next().is_some() {
                needs.push(all.needs[operator].iter().copied());
                adds.push(useful);
                actions.push(action);
            }
        }
        let read = bits::of(truth as usize, (0..truth).filter(|&atom| is_relevant[atom as usize]));
        Ok(Self {
            atom_count,
            truth,
            goal,
            precondition_of: needs.inverted(atom_count),
            achievers: adds.inverted(atom_count),
            preconditions: needs,
            effects: adds,
            actions,
            goal_atoms,
            read,
        })
    }

    /// The atoms from which the relaxed task starts in `state`.
    pub(crate) fn given(&self, state: &[u64]) -> impl Iterator<Item = Atom> {
        bits::members_of(state, &self.read, |state, read| state & read).chain([self.truth])
    }

    pub(crate) fn is_of_states(&self, atom: Atom) -> bool {
        atom < self.truth
    }
}

impl Operators {
    fn new(atom_count: Atom, truth: Atom) -> Self {
        let (needs, adds, actions) = Default::default();
        Self { atom_count, truth, needs, adds, actions }
    }

    fn new_atom(&mut self) -> Atom {
        self.atom_count += 1;
        self.atom_count - 1
    }

    fn push(
        &mut self,
        needs: impl IntoIterator<Item = Atom>,
        adds: impl IntoIterator<Item = Atom>,
        action: ActionId,
    ) {
        let truth = self.truth;
        self.needs.push(needs.into_iter().pad_using(1, |_| truth));
        self.adds.push(adds);
        self.actions.push(action);
    }

    /// An atom that any of `atoms` gives.
    fn any_of(&mut self, atoms: &[Atom]) -> Atom {
        if let &[only] = atoms {
            return only;
        }
        let any = self.new_atom();
        atoms.iter().for_each(|&atom| self.push([atom], [any], ActionId::NONE));
        any
    }

    fn add_action(&mut self, space: &ClassicalSpace, action: ActionId) {
        let needs = &space.needs[action.index()];
        let moves = space.moves.get(action.index()).unwrap_or_default();
        let moved = moves.iter().filter(|it| it.needs.is_empty()).map(|it| it.atom);
        self.push(
            needs.iter().copied(),
            space.adds[action.index()].iter().copied().chain(moved),
            action,
        );
        let guarded = moves.iter().filter(|it| !it.needs.is_empty()).sorted_by_key(|it| &it.needs);
        for alike in guarded.as_slice().chunk_by(|first, second| first.needs == second.needs) {
            let needs = needs.iter().chain(&alike[0].needs).copied().unique();
            self.push(needs, alike.iter().map(|it| it.atom), action);
        }
        let effects = space.conditional_effects(action);
        if effects.len() == 0 {
            return;
        }
        let effects = effects.filter_map(|(when, is)| Some((when, space.atoms.find(is)?)));
        let effects = effects.sorted_unstable().collect_vec();
        let mut needs = needs.to_vec();
        // One atom stands for many preconditions, which would be repeated for each effect.
        if needs.len() > 2 && effects.len() > 2 {
            let is_applicable = self.new_atom();
            self.push(needs, [is_applicable], ActionId::NONE);
            needs = vec![is_applicable];
        }
        for alike in effects.chunk_by(|first, second| first.0 == second.0) {
            let needs = needs.iter().copied().chain(space.atoms.of(alike[0].0));
            self.push(needs, alike.iter().map(|effect| effect.1), action);
        }
    }

    /// A derived fact is false only if each of its rules fails. A rule that needs a fact of its own
    /// stratum may fail by a cycle with nothing to start it, so it is taken to fail for nothing.
    fn add_rules(&mut self, space: &ClassicalSpace) {
        let ClassicalSpace { task, atoms, .. } = space;
        let mut stratum_of = vec![NONE; task.fact_count()];
        let mut failures = Vec::new();
        for (rules, stratum) in task.rules.strata().zip(0..) {
            rules.clone().for_each(|(head, _)| stratum_of[head.index()] = stratum);
            for (head, body) in rules {
                self.push(atoms.of(body).sorted().dedup(), [head.index() as Atom], ActionId::NONE);
                let is_recursive = body.iter().any(|is| stratum_of[is.fact().index()] == stratum);
                if is_recursive || atoms.find(!head).is_none() {
                    continue;
                }
                // Where the opposite of a condition has no atom, nothing is known against it.
                let opposites: Option<Vec<_>> = body.iter().map(|&is| atoms.find(!is)).collect();
                failures.extend(opposites.map(|any| (head.index(), self.any_of(&any))));
            }
        }
        let failures = Lists::grouped(task.fact_count(), failures.into_iter());
        let negation = |fact: FactId| Some((fact, atoms.find(!fact)?));
        for (fact, negation) in
            task.facts().filter(|&fact| task.is_ruled(fact)).filter_map(negation)
        {
            self.push(
                failures[fact.index()].iter().copied().sorted().dedup(),
                [negation],
                ActionId::NONE,
            );
        }
    }

    /// The atoms from which some chain of operators leads to `goal`.
    fn relevant_to(&self, goal: Atom) -> FixedBitSet {
        let achievers = self.adds.inverted(self.atom_count as usize);
        let (mut relevant, mut pending) = (FixedBitSet::with_capacity(achievers.len()), vec![goal]);
        relevant.insert(goal as usize);
        while let Some(atom) = pending.pop() {
            let needs = achievers[atom as usize].iter().flat_map(|&by| &self.needs[by as usize]);
            pending.extend(needs.filter(|&&need| !relevant.put(need as usize)));
        }
        relevant
    }
}
