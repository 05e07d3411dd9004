//! Reachability over pairs of atoms, or h² (Haslum and Geffner 2000).
//!
//! A pair may hold if the start has it, or if an action whose preconditions may hold in pairs adds
//! both, or adds one and spares the other, which may hold with each precondition. By induction no
//! state that can be reached has any other pair. Derived atoms and the conditions of effects are
//! left out, and conditional deletions too, which only lets in more pairs.

use itertools::Itertools;

use super::atoms::Atom;
use super::space::StateSpace;
use super::spending::Spending;
use super::turns::{Finding, Resumable, Work};
use super::{Analysis, bits};
use crate::limits::Stop;
use crate::planning::Reason;
use crate::sat::Halt;

pub(super) struct PairReachability<'a> {
    space: &'a StateSpace<'a>,
    spending: Spending<'a>,
    /// For each atom, the set of those that may hold with it.
    rows: Vec<u64>,
    /// The atoms that may hold at all.
    reached: Vec<u64>,
    /// Counts the actions that have been tried, in passes over them all.
    tried: usize,
    /// That count when each row last grew, and when any did.
    grown_at: Vec<usize>,
    last_growth: usize,
    beside: Vec<u64>,
    added: Vec<Atom>,
    fresh: Vec<Atom>,
}

impl<'a> PairReachability<'a> {
    pub(super) fn new(analysis: &'a Analysis<'a>) -> Result<Self, Stop> {
        let Analysis { space, shared, .. } = analysis;
        let (mut spending, mut reached) = (shared.spending(), space.start.clone());
        let size = space.atoms.len() * reached.len();
        if 8 * size > spending.spare_bytes() {
            return Err(Stop::Incomplete);
        }
        spending.hold(8 * size)?;
        bits::combine(&mut reached, &space.derivation.basic, |start, basic| start & basic);
        let mut rows = vec![0; size];
        for atom in bits::members(&reached) {
            rows[atom as usize * reached.len()..][..reached.len()].copy_from_slice(&reached);
        }
        let (beside, grown_at) = (reached.clone(), vec![0; space.atoms.len()]);
        let (added, fresh) = Default::default();
        Ok(Self {
            space,
            spending,
            rows,
            reached,
            tried: 0,
            grown_at,
            last_growth: 0,
            beside,
            added,
            fresh,
        })
    }

    fn try_action(&mut self, action: usize) {
        let Self { space, rows, beside, added, grown_at, .. } = self;
        let words = beside.len();
        let needs =
            space.needs[action].iter().filter(|&&need| bits::has(&space.derivation.basic, need));
        self.spending.add(15);
        let changed_at = needs.clone().map(|&need| grown_at[need as usize]).max();
        if changed_at.unwrap_or(self.last_growth) + space.needs.len() < self.tried {
            return;
        }
        beside.copy_from_slice(&self.reached);
        for &need in needs.clone() {
            bits::combine(beside, &rows[need as usize * words..], |beside, row| beside & row);
            self.spending.add(10 + words);
        }
        if !needs.clone().all(|&need| bits::has(beside, need)) {
            return;
        }
        let conditional = space.conditional_effects(action as u32);
        added.clear();
        added.extend(&space.adds[action]);
        added.extend(conditional.filter_map(|(_, effect)| space.atoms.find(effect)));
        space.deletes[action].iter().for_each(|&atom| bits::remove(beside, atom));
        added.iter().for_each(|&atom| bits::insert(beside, atom));
        for &atom in added.iter() {
            let row = &rows[atom as usize * words..];
            self.fresh.extend(bits::members_of(beside, row, |beside, row| beside & !row));
            self.spending.add(10 + words + 10 * self.fresh.len());
            bits::insert(&mut self.reached, atom);
            for other in self.fresh.drain(..) {
                for (first, second) in [(atom, other), (other, atom)] {
                    bits::insert(&mut rows[first as usize * words..], second);
                    grown_at[first as usize] = self.tried;
                }
                self.last_growth = self.tried;
            }
        }
    }

    /// Two goals that are not known to hold together.
    fn clash(&self) -> Option<[Atom; 2]> {
        let goals =
            self.space.goal_atoms().filter(|&goal| bits::has(&self.space.derivation.basic, goal));
        let goals = goals.sorted().dedup().collect_vec();
        if let Some(&never) = goals.iter().find(|&&goal| !bits::has(&self.reached, goal)) {
            return Some([never; 2]);
        }
        let all = bits::of(self.space.atoms.len(), goals.iter().copied());
        goals.into_iter().find_map(|goal| {
            let row = &self.rows[goal as usize * all.len()..];
            Some([goal, bits::members_of(&all, row, |all, row| all & !row).next()?])
        })
    }
}

impl Resumable for PairReachability<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        let actions = self.space.needs.len();
        while self.spending.work < until && self.tried < self.last_growth + actions {
            self.spending.check()?;
            self.tried += 1;
            self.try_action((self.tried - 1) % actions);
        }
        let goals = self.clash().ok_or(Stop::Incomplete)?;
        let reason = || Reason::Mutex { goals: goals.map(|goal| self.space.name(goal)) };
        Ok((self.tried >= self.last_growth + actions).then(|| Finding::NoPlan(reason())))
    }
}
