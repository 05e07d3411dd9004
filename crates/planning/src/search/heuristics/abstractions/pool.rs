//! The projections that are kept, and the partitions of the costs among them.
//!
//! A *saturated cost partition* (Seipp, Keller and Helmert 2020) goes through the projections in
//! some order. Each finds its distances under the costs that are left, and takes only what those
//! need. No cost is counted twice, so the sum of the distances is admissible. Different orders
//! suit different states, and those that together do best on a sample of states are kept.

use fastrand::Rng;
use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;

use super::projection::{Cost, FAR, Projection};
use crate::search::space::atoms::NONE;
use crate::work;

/// So many partitions are kept.
pub(super) const PARTITIONS: usize = 32;
/// The distances of so many projections can be added without overflow.
pub(super) const MOST_MEMBERS: usize = (Cost::MAX / FAR) as usize;
/// A projection that no partition uses is dropped after so many orders.
const TRIAL: usize = 12;
/// One that does nothing for the target of an order, and helps fewer samples, is not worth a look-up.
const FEW_SAMPLES: usize = 16;

/// A value under each partition. They lie side by side, to be added by vector instructions.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Row(pub(super) [Cost; PARTITIONS]);

impl Row {
    #[inline]
    pub(super) fn combine(&mut self, other: &Self, how: impl Fn(Cost, Cost) -> Cost) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = how(*own, other));
    }

    #[inline]
    pub(super) fn best(&self) -> Cost {
        self.0.iter().copied().fold(0, Cost::max)
    }
}

pub(super) struct Member {
    pub(super) projection: Projection,
    /// For each abstract state. It is empty while no partition uses the projection.
    pub(super) rows: Vec<Row>,
    /// The set of the partitions that use it.
    used_by: u32,
    /// It has shown a sample to be a dead end when no other did.
    finds_dead_ends: bool,
    orders_tried: usize,
    /// Its distances and its saturated costs, if it has the costs to itself.
    alone: Vec<Cost>,
    wanted: Vec<Cost>,
    /// How much of what it wants the others want too.
    stolen: f32,
    /// The abstract state of each sample.
    samples: Vec<u32>,
}

impl Member {
    pub(super) fn is_active(&self) -> bool {
        self.used_by != 0 || self.finds_dead_ends
    }

    /// The most that it adds under any partition to the state with these `values`.
    pub(super) fn estimate(&self, values: &[u32]) -> Cost {
        self.rows.get(self.projection.state_of(values) as usize).map_or(0, Row::best)
    }

    fn wants(&self) -> impl Iterator<Item = (usize, i64)> {
        let labels = self.projection.labels.iter().zip(&self.wanted);
        labels.flat_map(|(actions, &cost)| {
            actions.iter().map(move |it| (it.index(), cost.max(0).into()))
        })
    }
}

pub(super) struct Pool {
    /// The whole cost of each action.
    pub(super) costs: Vec<Cost>,
    pub(super) members: Vec<Member>,
    /// What each sample is worth, unless it is a dead end.
    sums: Vec<Option<Row>>,
    /// What the estimates of the samples have risen by since the last survey, as a part of their sum.
    pub(super) gain: f64,
}

impl Pool {
    pub(super) fn new(costs: Vec<Cost>) -> Self {
        Self { costs, members: Vec::new(), sums: Vec::new(), gain: 0.0 }
    }

    /// What it holds, or may when its members have all been put to use.
    pub(super) fn bytes(&self) -> usize {
        let each = self.members.iter().map(|Member { projection, samples, .. }| {
            projection.bytes() + size_of::<Row>() * projection.state_count() + 4 * samples.len()
        });
        each.sum()
    }

    pub(super) fn add(&mut self, projection: Projection, meter: &mut Meter) -> Result<(), Stop> {
        let alone = projection.distances(&self.costs, NONE, meter)?;
        self.members.push(Member {
            wanted: projection.saturated_costs(&alone, meter),
            projection,
            rows: Vec::new(),
            used_by: 0,
            finds_dead_ends: false,
            orders_tried: 0,
            alone,
            stolen: 0.0,
            samples: Vec::new(),
        });
        Ok(())
    }

    /// Drops the members that have had their chance.
    pub(super) fn evict(&mut self) {
        self.members.retain(|member| member.is_active() || member.orders_tried < TRIAL);
    }

    /// Gets ready to judge orders by `samples`, which are the values of some states.
    pub(super) fn survey(&mut self, samples: &[Vec<u32>], meter: &mut Meter) -> Result<(), Stop> {
        (self.sums, self.gain) = (vec![Some(Row::default()); samples.len()], 0.0);
        let mut surplus = self.costs.iter().map(|&cost| i64::from(cost)).collect_vec();
        for member in &mut self.members {
            let Projection { pattern, labels, .. } = &member.projection;
            meter.spend(work::survey(samples.len(), pattern.len(), labels.items().len()))?;
            member.samples = samples.iter().map(|it| member.projection.state_of(it)).collect();
            member.wants().for_each(|(action, wanted)| surplus[action] -= wanted);
        }
        for member in self.members.iter_mut().sorted_by_key(|member| !member.is_active()) {
            let was_active = member.is_active();
            for (sum, &state) in self.sums.iter_mut().zip(&member.samples) {
                if state == NONE && sum.take().is_some() && !was_active {
                    member.finds_dead_ends = true;
                    self.gain += 0.1 / samples.len() as f64;
                } else if let Some((sum, row)) = sum.as_mut().zip(member.rows.get(state as usize)) {
                    sum.combine(row, |sum, own| sum + own);
                }
            }
            let stolen = member.wants().map(|(action, wanted)| (-surplus[action]).clamp(0, wanted));
            member.stolen = stolen.sum::<i64>() as f32;
        }
        Ok(())
    }

    /// Tries an order that suits the sample `target`, with the member `first` ahead of the others.
    pub(super) fn try_order(
        &mut self,
        target: usize,
        first: Option<usize>,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.spend(work::order_projections(self.members.len(), self.costs.len()))?;
        self.members.iter_mut().for_each(|member| member.orders_tried += 1);
        // Those go first that promise the most for the least that they take from others.
        let noise = random.f32() * 2.0;
        let scores = self.members.iter().enumerate().map(|(place, member)| {
            let estimate = member.alone.get(member.samples[target] as usize).map_or(0, |&it| it);
            let luck = 1.0 + noise * random.f32();
            let score = estimate as f32 / member.stolen.max(1.0) * luck * luck;
            (if first == Some(place) { f32::INFINITY } else { score }, place)
        });
        let order = scores.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|it| it.1).collect_vec();
        let mut costs = self.costs.clone();
        let mut tables = vec![Vec::new(); self.members.len()];
        let mut values = vec![0; self.sums.len()];
        // Mostly there is a first pass, in which each takes only what states as near as the
        // target need (Seipp and Helmert 2019).
        let passes = if random.u8(..4) > 0 { &[true, false][..] } else { &[false] };
        for (&is_narrow, &place) in passes.iter().cartesian_product(&order) {
            let Member { projection, samples, .. } = &self.members[place];
            let perimeter = if is_narrow { samples[target] } else { NONE };
            let distances = projection.distances(&costs, perimeter, meter)?;
            let estimates =
                samples.iter().map(|&it| distances.get(it as usize).map_or(0, |&it| it));
            meter.add(work::read_samples(samples.len()));
            let is_idle = distances.get(samples[target] as usize).is_none_or(|&it| it == 0);
            if is_idle && estimates.clone().filter(|&estimate| estimate > 0).count() < FEW_SAMPLES {
                continue;
            }
            values
                .iter_mut()
                .zip(estimates)
                .for_each(|(value, own)| *value = own.saturating_add(*value));
            projection.consume(&distances, &mut costs, meter);
            tables[place].resize(distances.len(), 0);
            tables[place].iter_mut().zip(distances).for_each(|(sum, it)| *sum = FAR.min(*sum + it));
        }
        self.offer(&tables, &values, meter);
        Ok(())
    }

    /// Lets a partition replace the one that is least missed, if that raises the samples' `values`.
    fn offer(&mut self, tables: &[Vec<Cost>], values: &[Cost], meter: &mut Meter) {
        meter.add(work::judge_partition(values.len()));
        let (mut gain, mut total, mut losses) = (0, 1, [0; PARTITIONS]);
        for (sum, &value) in self.sums.iter().zip(values) {
            let Some(sum) = sum else { continue };
            let (best, leader) = (sum.best(), sum.0.iter().position_max().unwrap_or(0));
            let mut others = *sum;
            others.0[leader] = value;
            gain += i64::from((value - best).max(0));
            losses[leader] += i64::from((best - others.best()).max(0));
            total += i64::from(best);
        }
        // Of those that no sample would miss, the one with the lowest estimates goes.
        let worth =
            |it: usize| self.sums.iter().flatten().map(|sum| i64::from(sum.0[it])).sum::<i64>();
        let place = (0..PARTITIONS).min_by_key(|&it| (losses[it], worth(it))).unwrap_or(0);
        if gain <= losses[place] {
            return;
        }
        self.gain += (gain - losses[place]) as f64 / total as f64;
        for (sum, &value) in self.sums.iter_mut().zip(values) {
            sum.iter_mut().for_each(|sum| sum.0[place] = value);
        }
        for (member, table) in self.members.iter_mut().zip(tables) {
            let was_used = member.used_by >> place & 1 == 1;
            member.used_by = member.used_by & !(1 << place) | u32::from(!table.is_empty()) << place;
            if member.used_by == 0 {
                member.rows = Vec::new();
            } else if was_used || !table.is_empty() {
                meter.add(work::store_distances(member.alone.len()));
                member.rows.resize(member.alone.len(), Row::default());
                let distances = table.iter().copied().chain(std::iter::repeat(0));
                member.rows.iter_mut().zip(distances).for_each(|(row, it)| row.0[place] = it);
            }
        }
    }
}
