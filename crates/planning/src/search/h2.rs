//! Reachability over pairs of atoms, or h² (Haslum and Geffner 2000), from the start and from the
//! goal in turn (Alcázar and Torralba 2015).
//!
//! Going forward, a pair may hold if the start has it, or if an action whose preconditions may hold
//! in pairs adds both, or adds one and spares the other, which may hold with each precondition.
//! Going backward, the goal and what is known after an action take those roles, and whatever the
//! action changes may have held before it. Each pass keeps to the pairs and actions that the last
//! one left, and by induction no plan passes any others. Derived atoms and the conditions of
//! effects are left out, which only lets in more pairs.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::{Meter, Reservation};
use pegplan_sat::Halt;

use super::analysis::Analysis;
use super::bits;
use super::shared::locked;
use super::space::atoms::Atom;
use super::space::classical::ClassicalSpace;
use super::space::dead_ends::{DeadEnds, PairTable};
use super::turns::{Finding, Resumable};
use crate::reason::Reason;
use crate::task::ActionId;
use crate::work::{self, Work};

const MOST_PASSES: usize = 6;

/// It ends with a proof, or else gives up and contributes the dead ends that it has found.
pub(super) struct H2Mutexes<'a> {
    analysis: &'a Analysis<'a>,
    meter: Meter<'a>,
    _memory: Reservation,
    /// The most atoms that one action changes.
    widest: Work,
    /// For each action, the atoms that surely hold before it, and after it.
    known: [Lists<Atom>; 2],
    /// What an action may make true going forward, and going backward.
    made: [Lists<Atom>; 2],
    goals: Vec<Atom>,
    /// The even passes go forward.
    number: usize,
    pass: Pass,
    /// What the passes before have left.
    allowed: PairTable,
    is_useful: FixedBitSet,
    can_be_met: bool,
    beside: Vec<u64>,
    possible: Vec<u64>,
    fresh: Vec<Atom>,
}

struct Pass {
    pairs: PairTable,
    /// The atoms that may hold at all, and the actions that may be taken.
    reached: Vec<u64>,
    taken: FixedBitSet,
    /// Counts the actions that have been tried, in sweeps over them all.
    tried: usize,
    /// That count when each atom's row last grew, and when any did.
    grown_at: Vec<usize>,
    last_growth: usize,
}

impl Pass {
    fn new(space: &ClassicalSpace, reached: Vec<u64>, allowed: &PairTable) -> Self {
        let mut pairs = PairTable::of_all(space.atoms.len(), &reached);
        pairs.intersect(allowed);
        let taken = FixedBitSet::with_capacity(space.needs.len());
        let grown_at = vec![0; space.atoms.len()];
        Self { pairs, reached, taken, tried: 0, grown_at, last_growth: 0 }
    }

    fn forward(space: &ClassicalSpace, allowed: &PairTable) -> Self {
        let start = space.start.iter().zip(&space.derivation.basic);
        Self::new(space, start.map(|(start, basic)| start & basic).collect(), allowed)
    }
}

impl<'a> H2Mutexes<'a> {
    pub(super) fn new(analysis: &'a Analysis<'a>) -> Result<Self, Stop> {
        let Analysis { space, shared, .. } = analysis;
        let (mut meter, basic) = (shared.meter(), &space.derivation.basic);
        let bytes = 16 * space.atoms.len() * basic.len();
        if bytes > shared.spare_bytes() || space.dead_ends.get().is_some() {
            return Err(Stop::Incomplete);
        }
        let memory = shared.reservation();
        memory.hold(bytes)?;
        let [mut before, mut after, mut added, mut changed] = [(); 4].map(|()| Lists::default());
        for action in 0..space.needs.len() {
            let (adds, deletes) = (&space.adds[action], &space.deletes[action]);
            let effects =
                space.conditional_effects(ActionId::new(action)).map(|(_, effect)| effect);
            let may_add = effects.clone().filter_map(|effect| space.atoms.find(effect)).dedup();
            let may_delete = effects.filter_map(|effect| space.atoms.find(!effect)).dedup();
            let lost = deletes.iter().copied().chain(may_delete).sorted_unstable().collect_vec();
            let needs = space.needs[action].iter().copied().filter(|&need| bits::has(basic, need));
            let kept = needs.clone().filter(|need| lost.binary_search(need).is_err());
            before.push(needs);
            after.push(kept.chain(adds.iter().copied()));
            added.push(adds.iter().copied().chain(may_add));
            changed.push(added[action].iter().chain(&lost).copied());
            meter.spend(work::h2_prepare_action())?;
        }
        let allowed = PairTable::of_all(space.atoms.len(), basic);
        let mut is_useful = FixedBitSet::with_capacity(space.needs.len());
        is_useful.insert_range(..);
        Ok(Self {
            analysis,
            meter,
            _memory: memory,
            widest: changed.iter().map(<[_]>::len).max().unwrap_or(0) as Work,
            known: [before, after],
            made: [added, changed],
            goals: space.goal_atoms().filter(|&goal| bits::has(basic, goal)).collect(),
            number: 0,
            pass: Pass::forward(space, &allowed),
            allowed,
            is_useful,
            can_be_met: false,
            beside: basic.clone(),
            possible: basic.clone(),
            fresh: Vec::new(),
        })
    }

    fn try_action(&mut self, action: usize) -> Result<(), Stop> {
        let space = &self.analysis.space;
        let Self { pass, allowed, beside, possible, fresh, meter, .. } = self;
        let (side, words) = (self.number % 2, beside.len());
        let (from, to) = (&self.known[side][action], &self.known[1 - side][action]);
        meter.add(work::h2_visit_action());
        let changed_at = from.iter().map(|&atom| pass.grown_at[atom as usize]).max();
        let is_unchanged = changed_at.unwrap_or(pass.last_growth) + space.needs.len() < pass.tried;
        if is_unchanged || !self.is_useful[action] || !bits::has_all(&pass.reached, from) {
            return Ok(());
        }
        meter.add(work::h2_test_action(from.len() + to.len(), words));
        beside.copy_from_slice(&pass.reached);
        possible.copy_from_slice(&space.derivation.basic);
        if !pass.pairs.narrow(beside, from) || !allowed.narrow(possible, to) {
            return Ok(());
        }
        pass.taken.insert(action);
        if side == 0 {
            space.deletes[action].iter().for_each(|&atom| bits::remove(beside, atom));
        }
        let made = &self.made[side][action];
        made.iter().for_each(|&atom| bits::insert(beside, atom));
        bits::combine(beside, possible, |beside, possible| beside & possible);
        for &atom in made.iter().filter(|&&atom| bits::has(beside, atom)) {
            possible.copy_from_slice(allowed.row(atom));
            bits::combine(possible, beside, |allowed, beside| allowed & beside);
            fresh.extend(bits::members_of(possible, pass.pairs.row(atom), |new, old| new & !old));
            meter.spend(work::h2_extend_row(words, fresh.len()))?;
            for other in fresh.drain(..) {
                for (first, second) in [(atom, other), (other, atom)] {
                    bits::insert(pass.pairs.row_mut(first), second);
                    pass.grown_at[first as usize] = pass.tried;
                }
                bits::insert(&mut pass.reached, atom);
                pass.last_growth = pass.tried;
            }
        }
        Ok(())
    }

    /// Two of `atoms` that the pass has reached, and has not brought together.
    fn apart(&self, atoms: &[Atom]) -> Option<[Atom; 2]> {
        let Pass { pairs, reached, .. } = &self.pass;
        let atoms = atoms.iter().copied().filter(|&atom| bits::has(reached, atom));
        let all = bits::of(self.analysis.space.atoms.len(), atoms.clone());
        atoms.into_iter().find_map(|atom| {
            Some([atom, bits::members_of(&all, pairs.row(atom), |all, row| all & !row).next()?])
        })
    }

    /// Two goals that the pass has not brought together, or two atoms on the way to one goal.
    fn clash(&self) -> Option<Reason> {
        let (space, is_missing) =
            (&self.analysis.space, |&atom: &Atom| !bits::has(&self.pass.reached, atom));
        let named = |pair: [Atom; 2]| pair.map(|atom| space.name(atom));
        let Some(never) = self.goals.iter().copied().find(is_missing) else {
            return self
                .apart(&self.goals)
                .map(|pair| Reason::Mutex { goals: named(pair), goal: None });
        };
        let makers = self.made[0].inverted(space.atoms.len());
        let (mut open, mut seen) =
            (VecDeque::from([never]), FixedBitSet::with_capacity(space.atoms.len()));
        while let Some(atom) = open.pop_front() {
            for needs in makers[atom as usize].iter().map(|&action| &self.known[0][action as usize])
            {
                if let Some(pair) = self.apart(needs) {
                    return Some(Reason::Mutex {
                        goals: named(pair),
                        goal: Some(space.name(never)),
                    });
                }
                open.extend(
                    needs
                        .iter()
                        .copied()
                        .filter(|need| is_missing(need) && !seen.put(*need as usize)),
                );
            }
        }
        Some(Reason::Mutex { goals: named([never; 2]), goal: None })
    }

    /// Contributes what the passes that are complete have found.
    pub(super) fn contribute(&self) {
        let Analysis { space, new_dead_ends, .. } = self.analysis;
        *locked(new_dead_ends) = (self.number > 0).then(|| DeadEnds {
            pairs: self.allowed.clone(),
            is_useful: self.is_useful.clone(),
            basic: space.derivation.basic.clone(),
            can_be_met: self.can_be_met,
        });
    }

    /// Begins the next pass, unless that could gain nothing or too little.
    fn turn_round(&mut self) -> Result<(), Stop> {
        let Self { analysis: Analysis { space, .. }, pass, allowed, is_useful, .. } = self;
        let has_gained = pass.pairs != *allowed || pass.taken != *is_useful;
        std::mem::swap(allowed, &mut pass.pairs);
        std::mem::swap(is_useful, &mut pass.taken);
        self.meter.add(work::h2_turn_round(space.atoms.len(), self.beside.len()));
        self.number += 1;
        let basic = space.derivation.basic.clone();
        // What the first pass alone rules out, a search from the start never meets.
        self.can_be_met |= self.number > 1 && has_gained;
        if self.number > 1 && !has_gained || self.number == MOST_PASSES {
            self.contribute();
            return Err(Stop::Incomplete);
        }
        *pass = if self.number.is_multiple_of(2) {
            Pass::forward(space, allowed)
        } else {
            let mut at_goal = basic;
            allowed.narrow(&mut at_goal, &self.goals);
            Pass::new(space, at_goal, allowed)
        };
        Ok(())
    }
}

impl Resumable for H2Mutexes<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        let actions = self.analysis.space.needs.len();
        // An action is tried in one go, so it waits until the pairs of its effects are paid for.
        while self.meter.done().max(self.widest.pow(2)) < until {
            self.meter.spend(0)?;
            if self.pass.tried < self.pass.last_growth + actions {
                self.pass.tried += 1;
                self.try_action((self.pass.tried - 1) % actions)?;
            } else if let Some(reason) = (self.number == 0).then(|| self.clash()).flatten() {
                return Ok(Some(Finding::NoPlan(reason)));
            } else {
                self.turn_round()?;
            }
        }
        Ok(None)
    }
}
