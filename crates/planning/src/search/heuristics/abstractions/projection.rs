//! A projection: the task with all but a few variables, its *pattern*, forgotten (Edelkamp 2001).
//!
//! Every plan is also a path through it, so its distances never overestimate, whatever the costs.

use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;

use super::exploration::{Explored, Numbering, SIZE_PER_STATE, explore};
use super::factors::{Factors, Variable};
use crate::search::heuristics::bucket_queue::BucketQueue;
use crate::search::space::atoms::NONE;
use crate::task::ActionId;
use crate::work;

/// A cost or a distance. It is never negative, unless it is a saturated cost.
pub(super) type Cost = i32;

/// Costs and distances are cut off here, so that a thousand of them can be added.
pub(super) const FAR: Cost = (1 << 21) - 1;

/// What a unit of a projection's size takes at the most, while it is built and with its estimates.
pub(super) const BYTES_PER_SIZE: usize = 48;

/// It has only the states that lie on a path from the start to a goal. The start is the first.
pub(super) struct Projection {
    pub(super) pattern: Vec<Variable>,
    pub(super) strides: Vec<u64>,
    pub(super) numbering: Numbering,
    pub(super) labels: Lists<ActionId>,
    loops: Vec<bool>,
    /// For each state, the transitions into it, as their sources and labels.
    incoming: Lists<(u32, u32)>,
    goals: Vec<u32>,
}

impl Projection {
    /// The projection onto `pattern`, unless its size is above `most`.
    pub(super) fn new(
        factors: &Factors,
        pattern: Vec<Variable>,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let Some(explored) = explore(factors, &pattern, most, meter)? else { return Ok(None) };
        let Explored { strides, mut ranks, mut goals, labels, loops, transitions } = explored;
        meter.spend(work::invert_transitions(ranks.len(), transitions.len()))?;
        let reversed = transitions.iter().map(|it| (it.target as usize, (it.source, it.label)));
        let mut incoming = Lists::grouped(ranks.len(), reversed);
        drop(transitions);
        let (mut is_alive, mut open) = (vec![false; ranks.len()], goals.clone());
        goals.iter().for_each(|&goal| is_alive[goal as usize] = true);
        while let Some(state) = open.pop() {
            let sources = incoming[state as usize].iter().map(|transition| transition.0);
            open.extend(sources.filter(|&it| !std::mem::replace(&mut is_alive[it as usize], true)));
        }
        if is_alive.contains(&false) {
            let alive = is_alive.iter().positions(|&is_alive| is_alive).collect_vec();
            let mut numbers = vec![NONE; ranks.len()];
            alive.iter().zip(0..).for_each(|(&state, number)| numbers[state] = number);
            let renumbered = |&(source, label): &(u32, u32)| (numbers[source as usize], label);
            incoming = alive.iter().map(|&state| incoming[state].iter().map(renumbered)).collect();
            goals.iter_mut().for_each(|goal| *goal = numbers[*goal as usize]);
            ranks = alive.iter().map(|&state| ranks[state]).collect();
        }
        let numbering = Numbering::of(&ranks, strides[pattern.len()]);
        Ok(Some(Self { pattern, strides, numbering, labels, loops, incoming, goals }))
    }

    /// It has none just if the projection has no plan.
    pub(super) fn state_count(&self) -> usize {
        self.incoming.len()
    }

    pub(super) fn size(&self) -> usize {
        self.incoming.items().len() + SIZE_PER_STATE * self.state_count()
    }

    pub(super) fn bytes(&self) -> usize {
        let labels = 4 * self.labels.items().len() + 12 * self.labels.len();
        256 + 8 * self.incoming.items().len() + 80 * self.state_count() + labels
    }

    /// The abstract state of the state with these `values`, or [`NONE`] if that is a dead end.
    pub(super) fn state_of(&self, values: &[u32]) -> u32 {
        let digits = self.pattern.iter().zip(&self.strides);
        self.numbering.get(digits.map(|(&it, stride)| u64::from(values[it]) * stride).sum())
    }

    /// The cost of each label, given those of the actions.
    pub(super) fn label_costs(&self, costs: &[Cost], meter: &mut Meter) -> Vec<Cost> {
        meter.add(work::price_labels(self.labels.items().len(), self.labels.len()));
        let cheapest = |actions: &[ActionId]| actions.iter().map(|it| costs[it.index()]).min();
        self.labels.iter().map(|actions| cheapest(actions).unwrap_or(FAR)).collect()
    }

    /// Each state's distance from a goal, but no more than that of `perimeter`, if that is a state.
    /// `on_step` hears of each better way on from a state, as its label and its target.
    pub(super) fn distances_with(
        &self,
        label_costs: &[Cost],
        perimeter: u32,
        meter: &mut Meter,
        mut on_step: impl FnMut(u32, (u32, u32)),
    ) -> Result<Vec<Cost>, Stop> {
        meter.add(work::reset_distances(self.state_count()));
        let (mut distances, mut queue) = (vec![FAR; self.state_count()], BucketQueue::default());
        for &goal in &self.goals {
            distances[goal as usize] = 0;
            queue.push(0, goal);
        }
        while let Some((reached, state)) = queue.pop() {
            let reached = reached as Cost;
            if state == perimeter {
                distances.iter_mut().for_each(|distance| *distance = reached.min(*distance));
                break;
            } else if reached == distances[state as usize] {
                meter.spend(work::settle_abstract_state(self.incoming[state as usize].len()))?;
                for &(source, label) in &self.incoming[state as usize] {
                    let distance = reached + label_costs[label as usize];
                    if distance < distances[source as usize] {
                        distances[source as usize] = distance;
                        queue.push(distance as u64, source);
                        on_step(source, (label, state));
                    }
                }
            }
        }
        Ok(distances)
    }

    /// The same, given the costs of the actions.
    pub(super) fn distances(
        &self,
        costs: &[Cost],
        perimeter: u32,
        meter: &mut Meter,
    ) -> Result<Vec<Cost>, Stop> {
        let label_costs = self.label_costs(costs, meter);
        self.distances_with(&label_costs, perimeter, meter, |_, _| {})
    }

    /// For each label, the least cost that keeps `distances`: their largest drop over its
    /// transitions. It is negative if the label only leads away from the goal.
    pub(super) fn saturated_costs(&self, distances: &[Cost], meter: &mut Meter) -> Vec<Cost> {
        meter.add(work::saturate(self.state_count(), self.incoming.items().len()));
        let mut drops = self.loops.iter().map(|&loops| if loops { 0 } else { -FAR }).collect_vec();
        for (transitions, after) in self.incoming.iter().zip(distances) {
            for &(source, label) in transitions {
                drops[label as usize] =
                    drops[label as usize].max(distances[source as usize] - after);
            }
        }
        drops
    }

    /// Takes from `costs` what `distances` need, and leaves the rest to other projections.
    pub(super) fn consume(&self, distances: &[Cost], costs: &mut [Cost], meter: &mut Meter) {
        meter.add(work::price_labels(self.labels.items().len(), self.labels.len()));
        for (actions, taken) in self.labels.iter().zip(self.saturated_costs(distances, meter)) {
            actions.iter().for_each(|it| costs[it.index()] = (costs[it.index()] - taken).min(FAR));
        }
    }
}
