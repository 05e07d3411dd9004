//! Reads a state's estimate off the pool's tables. A successor's comes from its parent's, by
//! looking again only in the projections whose variables have changed.

use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;

use super::factors::Factors;
use super::pool::{Member, Row};
use super::projection::Cost;
use crate::search::bits;
use crate::search::space::atoms::NONE;
use crate::work;

#[derive(Default)]
pub(super) struct Lookup {
    /// For each atom, the members that see it, and what it adds to their ranks.
    weights: Lists<(u32, u64)>,
    active: Vec<u32>,
    /// The parent: its atoms, its rank and abstract state in each member, and its estimates.
    atoms: Vec<u64>,
    ranks: Vec<u64>,
    states: Vec<u32>,
    sum: Row,
    /// How a successor's ranks differ, and in which members they may.
    shifts: Vec<u64>,
    shifted: Vec<u32>,
}

impl Lookup {
    pub(super) fn new(factors: &Factors, members: &[Member]) -> Self {
        let (mut active, mut weights) = (Vec::new(), Vec::new());
        for (member, place) in members.iter().zip(0..).filter(|it| it.0.is_active()) {
            active.push(place);
            let projection = &member.projection;
            for (&variable, stride) in projection.pattern.iter().zip(&projection.strides) {
                let facts = factors.domains[variable].iter().zip(1..);
                weights.extend(facts.map(|(fact, value)| (fact.index(), (place, value * stride))));
            }
        }
        Self {
            weights: Lists::grouped(factors.space.atoms.len(), weights.iter().copied()),
            active,
            ranks: vec![0; members.len()],
            states: vec![NONE; members.len()],
            shifts: vec![0; members.len()],
            ..Self::default()
        }
    }

    /// The estimate of `state`, unless it is a dead end. It becomes the parent.
    pub(super) fn of(
        &mut self,
        members: &[Member],
        state: &[u64],
        meter: &mut Meter,
    ) -> Option<Cost> {
        state.clone_into(&mut self.atoms);
        self.ranks.fill(0);
        for atom in bits::members(state) {
            meter.add(work::rank_atom(self.weights[atom as usize].len()));
            for &(member, weight) in &self.weights[atom as usize] {
                self.ranks[member as usize] += weight;
            }
        }
        meter.add(work::look_up(self.active.len()));
        let mut sum = Row::default();
        for place in self.active.iter().map(|&place| place as usize) {
            let state = members[place].projection.numbering.get(self.ranks[place]);
            self.states[place] = state;
            if state == NONE {
                self.atoms.clear();
                return None;
            } else if let Some(row) = members[place].rows.get(state as usize) {
                sum.combine(row, |sum, own| sum + own);
            }
        }
        self.sum = sum;
        Some(sum.best())
    }

    /// The same for a successor of the parent.
    pub(super) fn of_successor(
        &mut self,
        members: &[Member],
        state: &[u64],
        meter: &mut Meter,
    ) -> Option<Cost> {
        // What follows a dead end is one.
        self.atoms.first()?;
        for atom in bits::members_of(state, &self.atoms, |state, parent| state ^ parent) {
            let sign = if bits::has(state, atom) { 1 } else { u64::MAX };
            for &(member, weight) in &self.weights[atom as usize] {
                let shift = &mut self.shifts[member as usize];
                self.shifted.extend((*shift == 0).then_some(member));
                *shift = shift.wrapping_add(weight.wrapping_mul(sign));
            }
        }
        meter.add(work::look_up(2 * self.shifted.len()));
        let (mut sum, mut is_alive) = (self.sum, true);
        for place in self.shifted.drain(..).map(|place| place as usize) {
            let (Member { projection, rows, .. }, shift) =
                (&members[place], std::mem::take(&mut self.shifts[place]));
            if shift != 0 {
                let state = projection.numbering.get(self.ranks[place].wrapping_add(shift));
                is_alive &= state != NONE;
                if let Some(row) = rows.get(state as usize) {
                    sum.combine(&rows[self.states[place] as usize], |sum, old| sum - old);
                    sum.combine(row, |sum, new| sum + new);
                }
            }
        }
        is_alive.then(|| sum.best())
    }
}
