//! Follows a relaxed plan in the real task as far as it goes (Vidal 2004), which often gains many
//! steps for one evaluation.

use super::atoms::{Atom, NONE};
use super::bits;
use super::relaxation::Relaxation;
use super::relaxed_plan::RelaxedPlanner;
use super::space::{Cursor, StateSpace};
use super::spending::Spending;

/// One look ahead ends after this much work.
const MOST_WORK: u64 = 20_000_000;

pub(super) struct Lookahead<'a> {
    space: &'a StateSpace<'a>,
    relaxation: &'a Relaxation,
    pub(super) cursor: Cursor<'a>,
    /// The actions that it has taken.
    pub(super) actions: Vec<u32>,
    /// The operators that are left, each with the atom that it is there for.
    pending: Vec<(u32, Atom)>,
    /// For each atom, how many of those need it, and one more if the goal does.
    demand: Vec<u32>,
    most_work: u64,
}

impl<'a> Lookahead<'a> {
    pub(super) fn new(space: &'a StateSpace<'a>, relaxation: &'a Relaxation) -> Self {
        let mut demand = vec![0; relaxation.atom_count];
        space.goal_atoms().for_each(|atom| demand[atom as usize] = 1);
        let (actions, pending) = Default::default();
        Self {
            space,
            relaxation,
            cursor: Cursor::new(space),
            actions,
            pending,
            demand,
            most_work: 0,
        }
    }

    /// Begins at `state`, for which `planner` has just made its plan.
    pub(super) fn begin(
        &mut self,
        state: &[u64],
        planner: &RelaxedPlanner,
        spending: &mut Spending,
    ) {
        while !self.pending.is_empty() {
            self.drop_pending(self.pending.len() - 1);
        }
        self.cursor.jump_to(state);
        self.actions.clear();
        self.pending.clone_from(&planner.plan);
        self.pending.sort_by_key(|&(operator, _)| planner.depth(operator));
        for &(operator, _) in &self.pending {
            self.relaxation.needs[operator as usize]
                .iter()
                .for_each(|&it| self.demand[it as usize] += 1);
        }
        spending.add(50 * self.pending.len());
        self.most_work = spending.work + MOST_WORK;
    }

    /// Takes one more action, if any serves.
    pub(super) fn step(&mut self, spending: &mut Spending) -> bool {
        while spending.work < self.most_work {
            let Some((place, action)) =
                self.planned(spending).or_else(|| self.substitute(spending))
            else {
                return false;
            };
            self.drop_pending(place);
            if self.cursor.take(action, spending) {
                self.actions.push(action);
                return true;
            }
        }
        false
    }

    fn drop_pending(&mut self, place: usize) {
        let (operator, _) = self.pending.remove(place);
        self.relaxation.needs[operator as usize]
            .iter()
            .for_each(|&it| self.demand[it as usize] -= 1);
    }

    /// The operator's action, if that can be taken and would have the operator's effects.
    fn ready(&self, operator: u32) -> Option<u32> {
        let (state, action) = (&self.cursor.state, self.relaxation.actions[operator as usize]);
        let holds = |&atom: &Atom| !self.relaxation.is_of_states(atom) || bits::has(state, atom);
        let is_ready = action != NONE && self.relaxation.needs[operator as usize].iter().all(holds);
        (is_ready && self.space.allows(state, action)).then_some(action)
    }

    /// The pending operators whose atoms do not hold, with their places.
    fn unmet(&self) -> impl Iterator<Item = (usize, (u32, Atom))> {
        let all = self.pending.iter().copied().enumerate();
        all.filter(|&(_, (_, atom))| !bits::has(&self.cursor.state, atom))
    }

    /// The first action that is ready and deletes nothing that another needs, or else just ready.
    fn planned(&self, spending: &mut Spending) -> Option<(usize, u32)> {
        let mut first = None;
        for (place, (operator, _)) in self.unmet() {
            spending.add(10);
            let Some(action) = self.ready(operator) else { continue };
            let needs = &self.relaxation.needs[operator as usize];
            let is_spare =
                |atom: &Atom| self.demand[*atom as usize] <= u32::from(needs.contains(atom));
            if self.space.deletes[action as usize].iter().all(is_spare) {
                return Some((place, action));
            }
            first = first.or(Some((place, action)));
        }
        first
    }

    /// Another action that adds what a pending operator was to add.
    fn substitute(&self, spending: &mut Spending) -> Option<(usize, u32)> {
        self.unmet().filter(|&(_, (_, atom))| self.demand[atom as usize] > 0).find_map(
            |(place, (_, atom))| {
                let adders = &self.relaxation.adders[atom as usize];
                spending.add(8 * adders.len());
                Some((place, adders.iter().find_map(|&operator| self.ready(operator))?))
            },
        )
    }
}
