//! The LM-cut heuristic (Helmert and Domshlak 2009), which never exceeds the cost of a plan.
//!
//! It finds a *cut*, a set of actions of which every relaxed plan has one, counts the least of
//! their costs, takes that off each of them, and repeats.
//!
//! The operators of one action share its cost, which keeps the sum a lower bound under conditional
//! effects. A successor keeps those of its parent's cuts that lack the action taken, and looks only
//! for more (Pommerening and Helmert 2013).

use fixedbitset::FixedBitSet;
use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;

use super::bucket_queue::BucketQueue;
use super::relaxation::{Operator, Relaxation};
use super::{Admissible, Heuristic, INFINITE};
use crate::search::space::atoms::{Atom, NONE};
use crate::search::space::classical::{AtomSet, ClassicalSpace};
use crate::task::ActionId;
use crate::work;

pub(crate) struct LmCut<'a> {
    relaxation: &'a Relaxation,
    operators_of: Lists<Operator>,
    /// The cost of each action: whole, less the parent's cuts, and less those found so far.
    whole_costs: Vec<u64>,
    parent_costs: Vec<u64>,
    costs: Vec<u64>,
    /// The parent's cuts, and what each counts for.
    cuts: Lists<ActionId>,
    cut_costs: Vec<u64>,
    /// For each atom, the least cost of the costliest chain of operators that it takes.
    hmax: Vec<u64>,
    need_counts: Vec<u32>,
    lacking: Vec<u32>,
    /// For each operator that lacks nothing, its precondition of the highest h-max.
    costliest_precondition: Vec<Atom>,
    queue: BucketQueue,
    goal_zone: Vec<Atom>,
    is_in_goal_zone: FixedBitSet,
    /// The operators that may enter the goal zone, and the actions of those that do.
    entries: Vec<Operator>,
    cut: Vec<ActionId>,
}

impl<'a> LmCut<'a> {
    pub(crate) fn new(space: &ClassicalSpace, relaxation: &'a Relaxation) -> Self {
        let whole_costs: Vec<u64> = space.task.actions().map(|action| action.cost()).collect();
        let owned = relaxation.actions.iter().zip(0..).filter(|pair| *pair.0 != ActionId::NONE);
        // The operator of a useless action always lacks one atom more.
        let lacking = |(needs, &action): (&[Atom], &ActionId)| {
            needs.len() as u32 + u32::from(action != ActionId::NONE && !space.is_useful(action))
        };
        let need_counts: Vec<u32> =
            relaxation.preconditions.iter().zip(&relaxation.actions).map(lacking).collect();
        Self {
            relaxation,
            operators_of: Lists::grouped(
                whole_costs.len(),
                owned.map(|(&of, it)| (of.index(), it)),
            ),
            parent_costs: whole_costs.clone(),
            costs: whole_costs.clone(),
            whole_costs,
            cuts: Lists::default(),
            cut_costs: Vec::new(),
            hmax: vec![INFINITE; relaxation.atom_count],
            lacking: need_counts.clone(),
            costliest_precondition: vec![NONE; need_counts.len()],
            need_counts,
            queue: BucketQueue::default(),
            goal_zone: Vec::new(),
            is_in_goal_zone: FixedBitSet::with_capacity(relaxation.atom_count),
            entries: Vec::new(),
            cut: Vec::new(),
        }
    }

    /// What the parent's cuts add up to, which is a lower bound even if a limit cut them short.
    pub(crate) fn sum_of_cuts(&self) -> u64 {
        self.cut_costs.iter().fold(0, |sum, &cost| sum.saturating_add(cost))
    }

    #[inline]
    fn cost(&self, operator: Operator) -> u64 {
        *self.costs.get(self.relaxation.actions[operator as usize].index()).unwrap_or(&0)
    }

    /// Lets `operator` bring nearer what it adds, given its costliest precondition.
    #[inline]
    fn fire(&mut self, operator: Operator, costliest: Atom) {
        self.costliest_precondition[operator as usize] = costliest;
        let distance = self.hmax[costliest as usize].saturating_add(self.cost(operator));
        let distance = distance.min(INFINITE - 1);
        for &atom in &self.relaxation.effects[operator as usize] {
            if distance < self.hmax[atom as usize] {
                self.hmax[atom as usize] = distance;
                self.queue.push(distance, atom);
            }
        }
    }

    #[inline]
    fn fire_again(&mut self, operator: Operator) {
        let needs = self.relaxation.preconditions[operator as usize].iter().copied();
        let further = |best: Atom, need: Atom| {
            if self.hmax[need as usize] > self.hmax[best as usize] { need } else { best }
        };
        self.fire(operator, needs.fold(self.costliest_precondition[operator as usize], further));
    }

    /// The next atom whose h-max is final.
    #[inline]
    fn settle(&mut self) -> Option<Atom> {
        let mut queued = std::iter::from_fn(|| self.queue.pop());
        queued.find(|&(at, atom)| at == self.hmax[atom as usize]).map(|(_, atom)| atom)
    }

    /// Finds each atom's h-max from `state`, and says whether the goal can be reached.
    fn compute_hmax(&mut self, state: &[u64], meter: &mut Meter) -> bool {
        let relaxation = self.relaxation;
        self.hmax.fill(INFINITE);
        self.costliest_precondition.fill(NONE);
        self.lacking.clone_from(&self.need_counts);
        self.queue.clear();
        for atom in relaxation.given(state) {
            self.hmax[atom as usize] = 0;
            self.queue.push(0, atom);
        }
        while let Some(atom) = self.settle() {
            meter.add(work::hmax_settle_atom(relaxation.precondition_of[atom as usize].len()));
            for &operator in &relaxation.precondition_of[atom as usize] {
                self.lacking[operator as usize] -= 1;
                if self.lacking[operator as usize] == 0 {
                    self.fire(operator, atom);
                }
            }
        }
        meter.add(work::hmax_reset(self.lacking.len()));
        self.hmax[relaxation.goal as usize] != INFINITE
    }

    /// Finds a cut and takes its cost off its actions, unless the goal is already free.
    fn next_cut(&mut self, meter: &mut Meter) -> Result<Option<u64>, Stop> {
        let relaxation = self.relaxation;
        if self.hmax[relaxation.goal as usize] == 0 {
            return Ok(None);
        }
        meter.spend(0)?;
        self.cut_off_goal(meter);
        let cut = std::mem::take(&mut self.cut);
        let cost = cut.iter().map(|&action| self.costs[action.index()]).min();
        for &action in &cut {
            self.costs[action.index()] -= cost.unwrap_or(0);
            for place in self.operators_of.range(action.index()) {
                let operator = self.operators_of.items()[place];
                meter.add(work::hmax_update_operator());
                if self.costliest_precondition[operator as usize] != NONE {
                    self.fire_again(operator);
                }
            }
        }
        self.cut = cut;
        while let Some(atom) = self.settle() {
            meter.add(work::hmax_update_atom(relaxation.precondition_of[atom as usize].len()));
            for &operator in &relaxation.precondition_of[atom as usize] {
                if self.costliest_precondition[operator as usize] == atom {
                    self.fire_again(operator);
                }
            }
        }
        Ok(cost)
    }

    /// The goal zone is what leads to the goal for nothing, by way of costliest preconditions. No
    /// atom of the state is in it, so every relaxed plan enters it: the cut has the ways in.
    fn cut_off_goal(&mut self, meter: &mut Meter) {
        let Relaxation { goal, achievers, actions, .. } = self.relaxation;
        self.goal_zone.drain(..).for_each(|atom| self.is_in_goal_zone.remove(atom as usize));
        self.goal_zone.push(*goal);
        self.is_in_goal_zone.insert(*goal as usize);
        let mut done = 0;
        while let Some(&atom) = self.goal_zone.get(done) {
            done += 1;
            meter.add(work::lm_cut_extend_zone(achievers[atom as usize].len()));
            for &operator in &achievers[atom as usize] {
                let need = self.costliest_precondition[operator as usize];
                if need == NONE || self.is_in_goal_zone[need as usize] {
                    continue;
                }
                if self.cost(operator) == 0 {
                    self.is_in_goal_zone.insert(need as usize);
                    self.goal_zone.push(need);
                } else {
                    self.entries.push(operator);
                }
            }
        }
        self.cut.clear();
        for operator in self.entries.drain(..).map(|operator| operator as usize) {
            if !self.is_in_goal_zone[self.costliest_precondition[operator] as usize] {
                self.cut.push(actions[operator]);
            }
        }
        self.cut.sort_unstable();
        self.cut.dedup();
    }
}

impl Heuristic<AtomSet> for LmCut<'_> {
    /// `state` becomes the parent.
    fn evaluate(&mut self, state: &AtomSet, enough: u64, meter: &mut Meter) -> Result<u64, Stop> {
        self.costs.clone_from(&self.whole_costs);
        self.cuts = Lists::default();
        self.cut_costs.clear();
        if !self.compute_hmax(state, meter) {
            return Ok(INFINITE);
        }
        while self.sum_of_cuts() < enough
            && let Some(cost) = self.next_cut(meter)?
        {
            self.cuts.push(self.cut.iter().copied());
            self.cut_costs.push(cost);
        }
        self.parent_costs.clone_from(&self.costs);
        Ok(self.sum_of_cuts())
    }

    fn evaluate_successor(
        &mut self,
        state: &AtomSet,
        action: ActionId,
        enough: u64,
        meter: &mut Meter,
    ) -> Result<u64, Stop> {
        self.costs.clone_from(&self.parent_costs);
        let mut bound = 0_u64;
        for (cut, &cost) in self.cuts.iter().zip(&self.cut_costs) {
            if cut.binary_search(&action).is_ok() {
                cut.iter().for_each(|&member| self.costs[member.index()] += cost);
            } else {
                bound = bound.saturating_add(cost);
            }
        }
        meter.add(work::lm_cut_inherit(self.costs.len(), self.cuts.len()));
        if bound < enough && !self.compute_hmax(state, meter) {
            return Ok(INFINITE);
        }
        while bound < enough
            && let Some(cost) = self.next_cut(meter)?
        {
            bound = bound.saturating_add(cost);
        }
        Ok(bound)
    }
}

impl Admissible<AtomSet> for LmCut<'_> {}
