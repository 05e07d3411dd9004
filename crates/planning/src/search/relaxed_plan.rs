//! The FF heuristic (Hoffmann and Nebel 2001): a plan that ignores deletions, found by taking for
//! each atom the operator that reaches it most cheaply when the costs of preconditions add up.

use super::atoms::{Atom, NONE};
use super::bits;
use super::queues::AtomQueue;
use super::relaxation::Relaxation;
use super::space::StateSpace;
use super::spending::Spending;

const UNREACHED: u32 = u32::MAX;
/// Sums of costs can grow exponentially, and are cut off here.
const LARGEST_COST: u32 = 1 << 26;

pub(super) struct RelaxedPlanner<'a> {
    relaxation: &'a Relaxation,
    /// For each operator, its cost so far in the high half and the atoms that it lacks in the low.
    tallies: Vec<u64>,
    fresh_tallies: Vec<u64>,
    costs: Vec<u32>,
    supporters: Vec<u32>,
    queue: AtomQueue,
    /// The operators of the last relaxed plan, each with an atom that it is there for.
    pub(super) plan: Vec<(u32, Atom)>,
    /// The atoms that it needs, whether they hold or not.
    pub(super) subgoals: Vec<Atom>,
    is_subgoal: Vec<u64>,
    is_planned: Vec<u64>,
    is_counted: Vec<u64>,
    is_helpful: Vec<u64>,
}

impl<'a> RelaxedPlanner<'a> {
    /// A planner that gives each operator of an action a `weight`, which must be small.
    pub(super) fn new(
        space: &StateSpace,
        relaxation: &'a Relaxation,
        mut weight: impl FnMut() -> u64,
    ) -> Self {
        let tally = |(needs, &action): (&[Atom], &u32)| {
            // The operator of a useless action always lacks one atom more.
            let of_action =
                (action != NONE).then(|| weight() << 32 | u64::from(!space.is_useful(action)));
            of_action.unwrap_or(0) + needs.len() as u64
        };
        let fresh_tallies: Vec<_> =
            relaxation.needs.iter().zip(&relaxation.actions).map(tally).collect();
        Self {
            relaxation,
            tallies: fresh_tallies.clone(),
            costs: vec![UNREACHED; relaxation.atom_count],
            supporters: vec![NONE; relaxation.atom_count],
            queue: AtomQueue::default(),
            plan: Vec::new(),
            subgoals: Vec::new(),
            is_subgoal: bits::empty(relaxation.atom_count),
            is_planned: bits::empty(fresh_tallies.len()),
            is_counted: bits::empty(space.needs.len()),
            is_helpful: bits::empty(space.needs.len()),
            fresh_tallies,
        }
    }

    /// The length of a relaxed plan from `state`. If there is none, there is no plan either.
    pub(super) fn evaluate(&mut self, state: &[u64], spending: &mut Spending) -> Option<u64> {
        spending.add(self.explore(state));
        self.is_reached(self.relaxation.goal).then(|| {
            let length = self.extract();
            spending.add(20 * self.subgoals.len());
            length
        })
    }

    /// After an evaluation that failed, whether an atom can be reached at all.
    pub(super) fn is_reached(&self, atom: Atom) -> bool {
        self.costs[atom as usize] != UNREACHED
    }

    /// Whether the relaxed plan has an effect of `action` that needs nothing more.
    pub(super) fn is_helpful(&self, action: u32) -> bool {
        bits::has(&self.is_helpful, action)
    }

    /// How far into the relaxed plan an operator of it comes.
    pub(super) fn depth(&self, operator: u32) -> u64 {
        self.tallies[operator as usize] >> 32
    }

    fn explore(&mut self, state: &[u64]) -> usize {
        let Self { relaxation, queue, .. } = self;
        let (tallies, costs) = (&mut self.tallies[..], &mut self.costs[..]);
        let supporters = &mut self.supporters[..];
        tallies.copy_from_slice(&self.fresh_tallies);
        costs.fill(UNREACHED);
        queue.clear();
        for atom in relaxation.given(state) {
            (costs[atom as usize], supporters[atom as usize]) = (0, NONE);
            queue.push(0, atom);
        }
        let mut work = 100 + (2 * tallies.len() + costs.len()) / 4;
        while let Some((cost, atom)) = queue.pop() {
            if u64::from(costs[atom as usize]) < cost {
                continue;
            }
            let readers = &relaxation.readers[atom as usize];
            work += 20 + 2 * readers.len();
            for &operator in readers {
                let tally = tallies[operator as usize].wrapping_add(cost << 32) - 1;
                tallies[operator as usize] = tally;
                if tally as u32 != 0 {
                    continue;
                }
                let total = ((tally >> 32) as u32).min(LARGEST_COST).max(cost as u32);
                work += 8;
                for &added in &relaxation.adds[operator as usize] {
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
        let Relaxation { goal, needs, actions, .. } = self.relaxation;
        for set in
            [&mut self.is_subgoal, &mut self.is_planned, &mut self.is_counted, &mut self.is_helpful]
        {
            set.fill(0);
        }
        self.plan.clear();
        self.subgoals.clear();
        self.subgoals.push(*goal);
        let (mut length, mut done) = (0, 0);
        while let Some(&atom) = self.subgoals.get(done) {
            done += 1;
            let operator = self.supporters[atom as usize];
            if operator == NONE || bits::has(&self.is_planned, operator) {
                continue;
            }
            bits::insert(&mut self.is_planned, operator);
            for &need in &needs[operator as usize] {
                if !bits::has(&self.is_subgoal, need) {
                    bits::insert(&mut self.is_subgoal, need);
                    self.subgoals.push(need);
                }
            }
            let action = actions[operator as usize];
            if action == NONE {
                continue;
            }
            self.plan.push((operator, atom));
            if self.depth(operator) == self.fresh_tallies[operator as usize] >> 32 {
                bits::insert(&mut self.is_helpful, action);
            }
            if !bits::has(&self.is_counted, action) {
                bits::insert(&mut self.is_counted, action);
                length += 1;
            }
        }
        length
    }
}
