//! Follows a relaxed plan in the real task as far as it goes (Vidal 2004), which often gains many
//! steps for one evaluation.

use pegplan_base::meter::Meter;

use crate::search::bits;
use crate::search::heuristics::RelaxedPlanning;
use crate::search::heuristics::relaxation::{Operator, Relaxation};
use crate::search::space::atoms::Atom;
use crate::search::space::cursor::Cursor;
use crate::search::space::{SearchSpace, SearchState};
use crate::task::ActionId;
use crate::work::{self, MILLISECOND, Work};

/// One look ahead ends after this much work.
const MOST_WORK: Work = 20 * MILLISECOND;

pub(super) struct Lookahead<'a, S: SearchSpace> {
    space: &'a S,
    pub(super) cursor: Cursor<'a, S>,
    /// The actions that it has taken.
    pub(super) actions: Vec<ActionId>,
    /// The operators that are left, each with the atom that it is there for.
    pending: Vec<(Operator, Atom)>,
    /// For each of those, the uses that the relaxed plan has left for it.
    uses: Vec<u64>,
    /// For each atom, how many of those need it, and one more if the goal does.
    demand: Vec<i32>,
    most_work: Work,
}

impl<'a, S: SearchSpace> Lookahead<'a, S> {
    pub(super) fn new(space: &'a S, relaxation: &Relaxation) -> Self {
        let mut demand = vec![0; relaxation.atom_count];
        relaxation.goal_atoms.iter().for_each(|&atom| demand[atom as usize] = 1);
        let (actions, pending, uses) = Default::default();
        Self { space, cursor: Cursor::new(space), actions, pending, uses, demand, most_work: 0 }
    }

    /// Begins at `state`, which `heuristic` has just evaluated.
    pub(super) fn begin(
        &mut self,
        state: &S::State,
        heuristic: &impl RelaxedPlanning<S::State>,
        meter: &mut Meter,
    ) {
        let relaxation = heuristic.relaxation();
        self.pending.iter().for_each(|it| change_demand(&mut self.demand, relaxation, it.0, -1));
        heuristic.relaxed_plan(&mut self.pending);
        self.pending.iter().for_each(|it| change_demand(&mut self.demand, relaxation, it.0, 1));
        let actions = self.pending.iter().map(|it| relaxation.actions[it.0 as usize]);
        self.uses = actions.map(|action| heuristic.uses(action)).collect();
        self.cursor.jump_to(state);
        self.actions.clear();
        meter.add(work::lookahead_begin(self.pending.len()));
        self.most_work = meter.done() + MOST_WORK;
    }

    /// Takes one more action, if any serves.
    pub(super) fn step(&mut self, relaxation: &Relaxation, meter: &mut Meter) -> bool {
        while meter.done() < self.most_work {
            let next = self.planned(relaxation, meter);
            let Some((place, action)) = next.or_else(|| self.substitute(relaxation, meter)) else {
                return false;
            };
            let before = self.space.shortfall(&self.cursor.state, self.pending[place].1);
            let is_taken = self.cursor.take(action, meter);
            // An operator stays while it has uses left, or brings its comparison nearer.
            let after = self.space.shortfall(&self.cursor.state, self.pending[place].1);
            self.uses[place] = self.uses[place].saturating_sub(1);
            if !(is_taken && (self.uses[place] > 0 || 0.0 < after && after < before)) {
                self.uses.remove(place);
                change_demand(&mut self.demand, relaxation, self.pending.remove(place).0, -1);
            }
            if is_taken {
                self.actions.push(action);
                return true;
            }
        }
        false
    }

    /// The operator's action, if that can be taken and would have the operator's effects.
    fn ready(&self, relaxation: &Relaxation, operator: Operator) -> Option<ActionId> {
        let (state, action) = (&self.cursor.state, relaxation.actions[operator as usize]);
        let holds = |&atom: &Atom| !relaxation.is_of_states(atom) || bits::has(state.atoms(), atom);
        let needs = &relaxation.preconditions[operator as usize];
        let is_ready = action != ActionId::NONE && needs.iter().all(holds);
        (is_ready && self.space.is_applicable(state, action)).then_some(action)
    }

    /// The first action that is ready and deletes nothing that another needs, or else just ready.
    fn planned(&mut self, relaxation: &Relaxation, meter: &mut Meter) -> Option<(usize, ActionId)> {
        let mut first = None;
        for (place, &(operator, atom)) in self.pending.iter().enumerate() {
            if bits::has(self.cursor.state.atoms(), atom) {
                continue;
            }
            meter.add(work::lookahead_test_operator());
            let Some(action) = self.ready(relaxation, operator) else { continue };
            change_demand(&mut self.demand, relaxation, operator, -1);
            let is_spare = |&atom: &Atom| self.demand[atom as usize] == 0;
            let is_harmless = self.space.deletes(action).iter().all(is_spare);
            change_demand(&mut self.demand, relaxation, operator, 1);
            if is_harmless {
                return Some((place, action));
            }
            first = first.or(Some((place, action)));
        }
        first
    }

    /// Another action that adds what a pending operator was to add.
    fn substitute(&self, relaxation: &Relaxation, meter: &mut Meter) -> Option<(usize, ActionId)> {
        let mut unmet = self.pending.iter().enumerate().filter(|(_, (_, atom))| {
            !bits::has(self.cursor.state.atoms(), *atom) && self.demand[*atom as usize] > 0
        });
        unmet.find_map(|(place, &(_, atom))| {
            let achievers = &relaxation.achievers[atom as usize];
            meter.add(work::lookahead_substitute(achievers.len()));
            Some((place, achievers.iter().find_map(|&it| self.ready(relaxation, it))?))
        })
    }
}

fn change_demand(demand: &mut [i32], relaxation: &Relaxation, operator: Operator, by: i32) {
    let needs = &relaxation.preconditions[operator as usize];
    needs.iter().for_each(|&need| demand[need as usize] += by);
}
