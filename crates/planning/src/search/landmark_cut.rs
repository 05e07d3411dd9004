//! The LM-cut heuristic (Helmert and Domshlak 2009), which never exceeds the cost of a plan.
//!
//! It finds a set of actions of which every relaxed plan has one, counts the least of their costs,
//! takes that off each of them, and repeats. The operators of one action share its cost, which
//! keeps the sum a lower bound under conditional effects. A successor keeps those of its parent's
//! sets that lack the action taken, and looks only for more (Pommerening and Helmert 2013).

use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;

use super::atoms::{Atom, NONE};
use super::bits;
use super::queues::AtomQueue;
use super::relaxation::Relaxation;
use super::space::StateSpace;
use super::spending::Spending;

/// The cost of what cannot be reached.
pub(super) const INFINITE: u64 = u64::MAX;

pub(super) struct LandmarkCut<'a> {
    relaxation: &'a Relaxation,
    operators_of: Lists<u32>,
    /// The cost of each action: whole, less the parent's cuts, and less those found so far.
    whole_costs: Vec<u64>,
    parent_costs: Vec<u64>,
    costs: Vec<u64>,
    /// The parent's cuts, and what each counts for.
    cuts: Lists<u32>,
    cut_costs: Vec<u64>,
    /// For each atom, the least cost of the dearest chain of operators that it takes.
    distances: Vec<u64>,
    need_counts: Vec<u32>,
    lacking: Vec<u32>,
    /// For each operator that lacks nothing, its most distant need.
    dearest: Vec<Atom>,
    queue: AtomQueue,
    zone: Vec<Atom>,
    is_in_zone: Vec<u64>,
    cut: Vec<u32>,
}

impl<'a> LandmarkCut<'a> {
    pub(super) fn new(space: &StateSpace, relaxation: &'a Relaxation) -> Self {
        let whole_costs: Vec<u64> = space.task.actions().map(|action| action.cost()).collect();
        let owned = relaxation.actions.iter().zip(0..).filter(|pair| *pair.0 != NONE);
        // The operator of a useless action always lacks one atom more.
        let lacking = |(needs, &action): (&[Atom], &u32)| {
            needs.len() as u32 + u32::from(action != NONE && !space.is_useful(action))
        };
        let need_counts: Vec<u32> =
            relaxation.needs.iter().zip(&relaxation.actions).map(lacking).collect();
        Self {
            relaxation,
            operators_of: Lists::grouped(
                whole_costs.len(),
                owned.map(|(&of, it)| (of as usize, it)),
            ),
            parent_costs: whole_costs.clone(),
            costs: whole_costs.clone(),
            whole_costs,
            cuts: Lists::default(),
            cut_costs: Vec::new(),
            distances: vec![INFINITE; relaxation.atom_count],
            lacking: need_counts.clone(),
            dearest: vec![NONE; need_counts.len()],
            need_counts,
            queue: AtomQueue::default(),
            zone: Vec::new(),
            is_in_zone: bits::empty(relaxation.atom_count),
            cut: Vec::new(),
        }
    }

    /// A lower bound for `state`, which becomes the parent. It stops counting at `enough`.
    pub(super) fn of_parent(
        &mut self,
        state: &[u64],
        enough: u64,
        spending: &mut Spending,
    ) -> Result<u64, Stop> {
        self.costs.clone_from(&self.whole_costs);
        self.cuts = Lists::default();
        self.cut_costs.clear();
        if !self.explore(state, spending) {
            return Ok(INFINITE);
        }
        while self.counted() < enough
            && let Some(cost) = self.next_cut(spending)?
        {
            self.cuts.push(self.cut.iter().copied());
            self.cut_costs.push(cost);
        }
        self.parent_costs.clone_from(&self.costs);
        Ok(self.counted())
    }

    /// What the parent's cuts add up to, which is a lower bound even if a limit cut them short.
    pub(super) fn counted(&self) -> u64 {
        self.cut_costs.iter().fold(0, |sum, &cost| sum.saturating_add(cost))
    }

    /// A lower bound for `state`, to which `action` leads from the parent.
    pub(super) fn of_successor(
        &mut self,
        state: &[u64],
        action: u32,
        enough: u64,
        spending: &mut Spending,
    ) -> Result<u64, Stop> {
        self.costs.clone_from(&self.parent_costs);
        let mut bound = 0_u64;
        for (cut, &cost) in self.cuts.iter().zip(&self.cut_costs) {
            if cut.binary_search(&action).is_ok() {
                cut.iter().for_each(|&member| self.costs[member as usize] += cost);
            } else {
                bound = bound.saturating_add(cost);
            }
        }
        spending.add(self.costs.len() / 4 + 10 * self.cuts.len());
        if bound < enough && !self.explore(state, spending) {
            return Ok(INFINITE);
        }
        while bound < enough
            && let Some(cost) = self.next_cut(spending)?
        {
            bound = bound.saturating_add(cost);
        }
        Ok(bound)
    }

    #[inline]
    fn cost(&self, operator: u32) -> u64 {
        *self.costs.get(self.relaxation.actions[operator as usize] as usize).unwrap_or(&0)
    }

    /// Lets `operator` bring nearer what it adds, if `dearest` is its most distant need.
    #[inline]
    fn fire(&mut self, operator: u32, dearest: Atom) {
        self.dearest[operator as usize] = dearest;
        let distance = self.distances[dearest as usize].saturating_add(self.cost(operator));
        let distance = distance.min(INFINITE - 1);
        for &atom in &self.relaxation.adds[operator as usize] {
            if distance < self.distances[atom as usize] {
                self.distances[atom as usize] = distance;
                self.queue.push(distance, atom);
            }
        }
    }

    #[inline]
    fn fire_again(&mut self, operator: u32) {
        let needs = self.relaxation.needs[operator as usize].iter().copied();
        let further = |best: Atom, need: Atom| {
            if self.distances[need as usize] > self.distances[best as usize] { need } else { best }
        };
        self.fire(operator, needs.fold(self.dearest[operator as usize], further));
    }

    /// The next atom whose distance is final.
    #[inline]
    fn settle(&mut self) -> Option<Atom> {
        let mut queued = std::iter::from_fn(|| self.queue.pop());
        queued.find(|&(at, atom)| at == self.distances[atom as usize]).map(|(_, atom)| atom)
    }

    /// Finds all the distances from `state`, and says whether the goal has one.
    fn explore(&mut self, state: &[u64], spending: &mut Spending) -> bool {
        let relaxation = self.relaxation;
        self.distances.fill(INFINITE);
        self.dearest.fill(NONE);
        self.lacking.clone_from(&self.need_counts);
        self.queue.clear();
        for atom in relaxation.given(state) {
            self.distances[atom as usize] = 0;
            self.queue.push(0, atom);
        }
        while let Some(atom) = self.settle() {
            spending.add(20 + 4 * relaxation.readers[atom as usize].len());
            for &operator in &relaxation.readers[atom as usize] {
                self.lacking[operator as usize] -= 1;
                if self.lacking[operator as usize] == 0 {
                    self.fire(operator, atom);
                }
            }
        }
        spending.add(100 + self.lacking.len() / 2);
        self.distances[relaxation.goal as usize] != INFINITE
    }

    /// Finds a cut and takes its cost off its actions, unless the goal is already free.
    fn next_cut(&mut self, spending: &mut Spending) -> Result<Option<u64>, Stop> {
        let relaxation = self.relaxation;
        if self.distances[relaxation.goal as usize] == 0 {
            return Ok(None);
        }
        spending.check()?;
        self.cut_off_goal(spending);
        let cut = std::mem::take(&mut self.cut);
        let cost = cut.iter().map(|&action| self.costs[action as usize]).min();
        for &action in &cut {
            self.costs[action as usize] -= cost.unwrap_or(0);
            for place in self.operators_of.range(action as usize) {
                let operator = self.operators_of.items()[place];
                spending.add(25);
                if self.dearest[operator as usize] != NONE {
                    self.fire_again(operator);
                }
            }
        }
        self.cut = cut;
        while let Some(atom) = self.settle() {
            spending.add(20 + 5 * relaxation.readers[atom as usize].len());
            for &operator in &relaxation.readers[atom as usize] {
                if self.dearest[operator as usize] == atom {
                    self.fire_again(operator);
                }
            }
        }
        Ok(cost)
    }

    /// The zone is what leads to the goal for nothing, by way of dearest needs. No atom of the
    /// state is in it, so every relaxed plan enters it from outside: the cut has the ways in.
    fn cut_off_goal(&mut self, spending: &mut Spending) {
        let Relaxation { goal, adders, actions, .. } = self.relaxation;
        self.zone.drain(..).for_each(|atom| bits::remove(&mut self.is_in_zone, atom));
        self.zone.push(*goal);
        bits::insert(&mut self.is_in_zone, *goal);
        self.cut.clear();
        let mut done = 0;
        while let Some(&atom) = self.zone.get(done) {
            done += 1;
            spending.add(20 + 8 * adders[atom as usize].len());
            for &operator in &adders[atom as usize] {
                let need = self.dearest[operator as usize];
                if need == NONE || bits::has(&self.is_in_zone, need) {
                    continue;
                }
                if self.cost(operator) == 0 {
                    bits::insert(&mut self.is_in_zone, need);
                    self.zone.push(need);
                } else {
                    self.cut.push(operator);
                }
            }
        }
        self.cut.retain(|&operator| !bits::has(&self.is_in_zone, self.dearest[operator as usize]));
        self.cut.iter_mut().for_each(|operator| *operator = actions[*operator as usize]);
        self.cut.sort_unstable();
        self.cut.dedup();
    }
}
