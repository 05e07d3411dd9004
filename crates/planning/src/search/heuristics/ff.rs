//! The FF heuristic (Hoffmann and Nebel 2001): a plan that ignores deletions, found by taking for
//! each atom the operator that reaches it most cheaply when the costs of preconditions add up,
//! as in the additive heuristic.

use std::borrow::Cow;

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;

use super::bucket_queue::BucketQueue;
use super::relaxation::{Operator, Relaxation};
use super::{Heuristic, INFINITE, RelaxedPlanning};
use crate::search::bits;
use crate::search::space::SearchSpace;
use crate::search::space::atoms::{Atom, NONE};
use crate::search::space::classical::{AtomSet, ClassicalSpace};
use crate::task::ActionId;
use crate::work;

const UNREACHED: u32 = u32::MAX;
/// Sums of costs can grow exponentially, and are cut off here.
const LARGEST_COST: u32 = 1 << 26;

/// What a goal counts for while a focused heuristic leaves it for later.
const POSTPONED_GOAL: u64 = 1 << 24;

/// How the costs of actions become small weights.
#[derive(Clone, Copy)]
pub(crate) struct Prices {
    /// It is added to each cost, so that actions that cost nothing count too.
    pub(crate) step: f32,
    typical: f32,
}

impl Prices {
    /// For actions like those of a plan of this cost and length, with a step of a random size.
    pub(crate) fn drawn(cost: u64, length: usize, random: &mut Rng) -> Self {
        let mean = cost.max(1) as f32 / length.max(1) as f32;
        let step = mean * [0.02, 0.2, 1.0][random.usize(..3)];
        Self { step, typical: mean + step }
    }
}

pub(crate) struct FfHeuristic<'a> {
    relaxation: Cow<'a, Relaxation>,
    /// For each operator, its cost so far in the high half and the atoms that it lacks in the low.
    tallies: Vec<u64>,
    fresh_tallies: Vec<u64>,
    costs: Vec<u32>,
    /// For each atom, its best supporter.
    supporters: Vec<Operator>,
    queue: BucketQueue,
    /// The operators of the last relaxed plan, each with an atom that it is there for.
    plan: Vec<(Operator, Atom)>,
    actions: Vec<ActionId>,
    subgoals: Vec<Atom>,
    is_subgoal: FixedBitSet,
    is_planned: FixedBitSet,
    is_counted: FixedBitSet,
    is_helpful: FixedBitSet,
    /// The goals among which it plans for the nearest alone, while any of them is false.
    agenda: Vec<Atom>,
}

impl<'a> FfHeuristic<'a> {
    /// One to which all actions are alike.
    pub(crate) fn new(space: &ClassicalSpace, relaxation: &'a Relaxation) -> Self {
        Self::weighted(space, Cow::Borrowed(relaxation), |_| 1)
    }

    /// One that prefers cheap actions, each of which seems dearer by up to the part `noise`.
    pub(crate) fn by_cost(
        space: &ClassicalSpace,
        relaxation: Cow<'a, Relaxation>,
        Prices { step, typical }: Prices,
        noise: f32,
        random: &mut Rng,
    ) -> Self {
        Self::weighted(space, relaxation, |action| {
            let price = (space.cost(action) as f32 + step) * (1.0 + noise * random.f32());
            ((4.0 * price / typical) as u64).clamp(1, 1000)
        })
    }

    /// It gives each operator of an action a `weight`, which must be small.
    pub(crate) fn weighted(
        space: &ClassicalSpace,
        relaxation: Cow<'a, Relaxation>,
        mut weight: impl FnMut(ActionId) -> u64,
    ) -> Self {
        let tally = |(needs, &action): (&[Atom], &ActionId)| {
            // The operator of a useless action always lacks one atom more.
            let of_action = (action != ActionId::NONE)
                .then(|| weight(action) << 32 | u64::from(!space.is_useful(action)));
            of_action.unwrap_or(0) + needs.len() as u64
        };
        let fresh_tallies: Vec<_> =
            relaxation.preconditions.iter().zip(&relaxation.actions).map(tally).collect();
        Self {
            tallies: fresh_tallies.clone(),
            costs: vec![UNREACHED; relaxation.atom_count],
            supporters: vec![NONE; relaxation.atom_count],
            queue: BucketQueue::default(),
            plan: Vec::new(),
            actions: Vec::new(),
            subgoals: Vec::new(),
            is_subgoal: FixedBitSet::with_capacity(relaxation.atom_count),
            is_planned: FixedBitSet::with_capacity(fresh_tallies.len()),
            is_counted: FixedBitSet::with_capacity(space.needs.len()),
            is_helpful: FixedBitSet::with_capacity(space.needs.len()),
            agenda: Vec::new(),
            fresh_tallies,
            relaxation,
        }
    }

    /// Makes it plan for one goal at a time. Where actions that help one goal lead away from the
    /// others, a plan for them all gives no sign of progress.
    pub(crate) fn focused(self, space: &ClassicalSpace) -> Self {
        let goals = self.relaxation.goal_atoms.iter().copied();
        Self { agenda: goals.filter(|&goal| !bits::has(&space.start, goal)).collect(), ..self }
    }

    /// How far into a relaxed plan an operator would come, if the last exploration reached it.
    pub(super) fn reached_depth(&self, operator: Operator) -> Option<u64> {
        (self.tallies[operator as usize] as u32 == 0).then(|| self.depth(operator))
    }

    pub(super) fn is_subgoal(&self, atom: Atom) -> bool {
        self.is_subgoal[atom as usize]
    }

    /// After an evaluation that failed, whether an atom can be reached at all.
    pub(crate) fn is_reached(&self, atom: Atom) -> bool {
        self.costs[atom as usize] != UNREACHED
    }

    /// How far into the relaxed plan an operator of it comes.
    fn depth(&self, operator: Operator) -> u64 {
        self.tallies[operator as usize] >> 32
    }

    /// The operator by which the last relaxed plan gives one of its subgoals, unless that holds.
    pub(super) fn supporter(&self, atom: Atom) -> Option<usize> {
        Some(self.supporters[atom as usize]).filter(|&it| it != NONE).map(|it| it as usize)
    }

    /// Finds a relaxed plan, if there is one. `uses` says how often an operator is needed for an
    /// effect, which it is given as a place among all effects and as an atom. It returns what the
    /// goals count for that the plan leaves out.
    #[inline]
    pub(super) fn find_plan(
        &mut self,
        state: &[u64],
        uses: impl FnMut(usize, Atom) -> u32,
        meter: &mut Meter,
    ) -> Option<u64> {
        meter.add(self.explore(state, uses));
        self.is_reached(self.relaxation.goal).then(|| {
            let postponed = self.extract();
            meter.add(work::ff_extract(self.subgoals.len()));
            postponed
        })
    }

    fn explore(&mut self, state: &[u64], mut uses: impl FnMut(usize, Atom) -> u32) -> usize {
        let (relaxation, queue) = (&*self.relaxation, &mut self.queue);
        let (tallies, costs) = (&mut self.tallies[..], &mut self.costs[..]);
        let supporters = &mut self.supporters[..];
        tallies.copy_from_slice(&self.fresh_tallies);
        costs.fill(UNREACHED);
        queue.clear();
        for atom in relaxation.given(state) {
            (costs[atom as usize], supporters[atom as usize]) = (0, NONE);
            queue.push(0, atom);
        }
        let mut work = work::ff_reset(tallies.len(), costs.len());
        while let Some((cost, atom)) = queue.pop() {
            if u64::from(costs[atom as usize]) < cost {
                continue;
            }
            let readers = &relaxation.precondition_of[atom as usize];
            work += work::ff_settle_atom(readers.len());
            for &operator in readers {
                let tally = tallies[operator as usize].wrapping_add(cost << 32) - 1;
                tallies[operator as usize] = tally;
                if tally as u32 != 0 {
                    continue;
                }
                let total = ((tally >> 32) as u32).min(LARGEST_COST).max(cost as u32);
                work += work::ff_fire_operator();
                let places = relaxation.effects.range(operator as usize);
                for (&added, place) in relaxation.effects[operator as usize].iter().zip(places) {
                    if total >= costs[added as usize] {
                        continue;
                    }
                    let total = match uses(place, added) {
                        1 => total,
                        uses => {
                            let weight = (self.fresh_tallies[operator as usize] >> 32) as u32;
                            total.saturating_add(weight.saturating_mul(uses - 1)).min(LARGEST_COST)
                        }
                    };
                    if total < costs[added as usize] {
                        (costs[added as usize], supporters[added as usize]) = (total, operator);
                        queue.push(total.into(), added);
                    }
                }
            }
            if costs[relaxation.goal as usize] != UNREACHED {
                break;
            }
        }
        work
    }

    fn extract(&mut self) -> u64 {
        for set in
            [&mut self.is_subgoal, &mut self.is_planned, &mut self.is_counted, &mut self.is_helpful]
        {
            set.clear();
        }
        self.plan.clear();
        self.actions.clear();
        self.subgoals.clear();
        let unmet = self.agenda.iter().copied().filter(|&goal| self.costs[goal as usize] > 0);
        let postponed = POSTPONED_GOAL * unmet.clone().count() as u64;
        let goal =
            unmet.min_by_key(|&goal| self.costs[goal as usize]).unwrap_or(self.relaxation.goal);
        self.is_subgoal.insert(goal as usize);
        self.subgoals.push(goal);
        self.extend_plan(self.supporters[goal as usize], goal);
        postponed
    }

    /// Adds an operator that is there for `atom` to the relaxed plan, with all that it needs.
    pub(super) fn extend_plan(&mut self, operator: Operator, atom: Atom) {
        let mut done = self.subgoals.len();
        self.add_operator(operator, atom);
        while let Some(&atom) = self.subgoals.get(done) {
            done += 1;
            self.add_operator(self.supporters[atom as usize], atom);
        }
    }

    #[inline]
    fn add_operator(&mut self, operator: Operator, atom: Atom) {
        if operator == NONE || self.is_planned.put(operator as usize) {
            return;
        }
        for &need in &self.relaxation.preconditions[operator as usize] {
            if !self.is_subgoal.put(need as usize) {
                self.subgoals.push(need);
            }
        }
        let action = self.relaxation.actions[operator as usize];
        if action == ActionId::NONE {
            return;
        }
        self.plan.push((operator, atom));
        if self.depth(operator) == self.fresh_tallies[operator as usize] >> 32 {
            self.is_helpful.insert(action.index());
        }
        if !self.is_counted.put(action.index()) {
            self.actions.push(action);
        }
    }
}

impl Heuristic<AtomSet> for FfHeuristic<'_> {
    /// The length of a relaxed plan, whatever its actions cost.
    fn evaluate(&mut self, state: &AtomSet, _: u64, meter: &mut Meter) -> Result<u64, Stop> {
        let postponed = self.find_plan(state, |_, _| 1, meter);
        Ok(postponed.map_or(INFINITE, |postponed| postponed + self.actions.len() as u64))
    }

    /// Whether it is a helpful action: the relaxed plan has an effect of it that needs nothing more.
    fn is_preferred(&self, _: &AtomSet, action: ActionId) -> bool {
        self.is_helpful[action.index()]
    }
}

impl RelaxedPlanning<AtomSet> for FfHeuristic<'_> {
    fn relaxation(&self) -> &Relaxation {
        &self.relaxation
    }

    fn actions(&self) -> &[ActionId] {
        &self.actions
    }

    fn relaxed_plan(&self, plan: &mut Vec<(Operator, Atom)>) {
        plan.clone_from(&self.plan);
        plan.sort_by_key(|&(operator, _)| self.depth(operator));
    }

    fn subgoals(&self) -> &[Atom] {
        &self.subgoals
    }
}
