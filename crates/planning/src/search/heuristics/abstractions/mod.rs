//! The abstraction heuristic: projections, added up under saturated cost partitions.
//!
//! It begins with nothing and improves as the search goes on, in steps that grow with the work
//! done so far. So an easy task pays for little, and each step is aimed at states that the search
//! has really met (Seipp 2021). A kind of step is taken the more often the more it has lately raised
//! their estimates.

mod exploration;
mod factors;
mod lookup;
mod patterns;
mod pool;
mod projection;
pub(crate) mod refutation;

use factors::{Factors, Variable};
use fastrand::Rng;
use lookup::Lookup;
use patterns::{Refinement, Systematic};
use pegplan_base::limits::Stop;
use pegplan_base::meter::{Meter, Reservation};
use pool::{MOST_MEMBERS, Pool};
use projection::{BYTES_PER_SIZE, Cost, FAR, Projection};
use rustc_hash::FxHashSet;

use super::{Admissible, Heuristic, INFINITE};
use crate::search::shared::Shared;
use crate::search::space::atoms::NONE;
use crate::search::space::classical::{AtomSet, ClassicalSpace};
use crate::task::ActionId;
use crate::work::{self, MILLISECOND, Work};

/// So many states are kept to judge partitions by: by turns one expanded and one generated.
const SAMPLES: usize = 256;
const SHORTEST_STEP: Work = MILLISECOND / 4;
const STEPS_PER_DOUBLING: Work = 16;
/// To raise the estimates by this part is taken to be worth doubling the work.
const FAIR_RATE: f64 = 0.2;
/// After a step that gained nothing, the search does so many times its work before the next of its kind.
const LONGEST_WAIT: f64 = 16.0;
/// The least limit on the size of a projection that is grown, and the limit on that of a small pattern.
const LEAST_SIZE: usize = 256;
const LARGEST_SYSTEMATIC: usize = 100_000;
/// The tables take at most so much, and at most a quarter of the memory.
const MOST_BYTES: u64 = 1 << 30;

/// The size of the largest projection that can be grown with this much `work`.
fn size_for(work: Work) -> usize {
    (work / work::grow_pattern(1) as Work).clamp(LEAST_SIZE as Work, MOST_BYTES) as usize
}

#[derive(Clone, Copy)]
enum Step {
    SmallPatterns,
    Orders,
    LargePattern,
}

pub(crate) struct Abstractions<'a> {
    factors: Factors<'a>,
    pool: Pool,
    lookup: Lookup,
    /// What a unit of the pool's costs stands for.
    unit: u64,
    systematic: Systematic,
    /// The small patterns that have been in the pool, or are too large for it.
    tried: FxHashSet<Vec<Variable>>,
    samples: Vec<AtomSet>,
    /// How many states of each kind have been met.
    met: [u64; 2],
    /// For each kind of step, how much the search is to have done before the next.
    due: [(Work, Step); 3],
    /// The work of the steps so far.
    built: Work,
    random: Rng,
    memory: Reservation,
    most_bytes: usize,
}

impl<'a> Abstractions<'a> {
    pub(crate) fn new(
        space: &'a ClassicalSpace<'a>,
        shared: &Shared,
        random: Rng,
    ) -> Result<Self, Stop> {
        let meter = &mut shared.meter();
        let factors = Factors::new(space, space.dead_ends.get(), shared.reservation(), meter)?;
        let upper = Some(shared.bounds().cutoff()).filter(|&upper| upper < INFINITE);
        let unit = upper.unwrap_or(0) / FAR as u64 + 1;
        let costs = space.task.actions().map(|it| (it.cost() / unit).min(FAR as u64) as Cost);
        Ok(Self {
            pool: Pool::new(costs.collect()),
            lookup: Lookup::new(&factors, &[]),
            unit,
            systematic: Systematic::new(&factors),
            factors,
            tried: FxHashSet::default(),
            samples: vec![space.start.clone(); SAMPLES],
            met: [0; 2],
            due: [Step::SmallPatterns, Step::Orders, Step::LargePattern].map(|step| (0, step)),
            built: 0,
            random,
            memory: shared.reservation(),
            most_bytes: (shared.budget.memory() / 4).min(MOST_BYTES) as usize,
        })
    }

    /// Keeps `state` by chance, so that most samples are from the later half of the search.
    #[inline]
    fn sample(&mut self, kind: usize, state: &AtomSet) {
        self.met[kind] += 1;
        let place = 2 * self.random.u64(..(self.met[kind] / 2).max(SAMPLES as u64 / 2)) as usize;
        if let Some(sample) = self.samples.get_mut(place + kind) {
            sample.clone_from(state);
        }
    }

    /// Reserves room for a projection of the size `wanted`, or for as large a one as still fits.
    fn make_room(&self, wanted: usize) -> usize {
        let held = self.pool.bytes() + self.systematic.bytes();
        let size = wanted.min(self.most_bytes.saturating_sub(held) / BYTES_PER_SIZE);
        if self.pool.members.len() < MOST_MEMBERS
            && self.memory.hold(held + size * BYTES_PER_SIZE).is_ok()
        {
            return size;
        }
        // The search itself finds out if even this is too much.
        let _ = self.memory.hold(held);
        0
    }

    /// Goes through the small patterns, and adds those that can make use of the costs which the
    /// ones before have left (Seipp 2019).
    fn add_small_patterns(&mut self, until: Work, meter: &mut Meter) -> Result<(), Stop> {
        let mut costs = self.pool.costs.clone();
        let mut most = self.make_room(LARGEST_SYSTEMATIC);
        for place in 0.. {
            let next = self.systematic.get(place, &self.factors, meter);
            let Some(pattern) = next.filter(|_| meter.done() < until && most > 0) else { break };
            meter.add(work::list_pattern());
            if self.tried.contains(pattern) {
                continue;
            }
            let Some(projection) = Projection::new(&self.factors, pattern.clone(), most, meter)?
            else {
                self.tried.insert(pattern.clone());
                continue;
            };
            let distances = projection.distances(&costs, NONE, meter)?;
            if distances.is_empty() || distances.iter().any(|&distance| distance > 0) {
                self.tried.insert(pattern.clone());
                projection.consume(&distances, &mut costs, meter);
                self.pool.add(projection, meter)?;
                most = self.make_room(LARGEST_SYSTEMATIC);
            }
        }
        Ok(())
    }

    /// Grows a pattern for `state`, and gives its place in the pool.
    fn add_large_pattern(
        &mut self,
        state: &AtomSet,
        work: Work,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Stop> {
        let wanted = size_for(work >> self.random.u32(..3));
        let most = self.make_room(wanted);
        let Self { factors, pool, random, .. } = self;
        let refinement = Refinement { factors, costs: &pool.costs, state, most };
        // Now and then it builds on a pattern that has proved itself.
        let fitting =
            pool.members.iter().filter(|it| it.is_active() && 3 * it.projection.size() < most);
        let values = factors.values(state);
        let leader = fitting.max_by_key(|it| i64::from(it.estimate(&values)) * random.i64(2..=4));
        let leader = leader.filter(|_| random.u8(..3) == 0).map(|it| it.projection.pattern.clone());
        let Some(seed) = leader.or_else(|| refinement.seed(random)).filter(|_| most > 0) else {
            return Ok(None);
        };
        let Some((projection, _)) = refinement.grow(seed, random, meter)? else { return Ok(None) };
        let known = pool.members.iter().position(|it| it.projection.pattern == projection.pattern);
        if known.is_none() {
            pool.add(projection, meter)?;
        }
        Ok(known.or(Some(pool.members.len() - 1)))
    }

    /// Takes the step that is due first. `state` is being expanded.
    pub(crate) fn improve(&mut self, state: &AtomSet, meter: &mut Meter) -> Result<(), Stop> {
        let (began, (_, step)) = (meter.done(), self.due[0]);
        let work = SHORTEST_STEP + began / STEPS_PER_DOUBLING;
        let mut first = None;
        match step {
            Step::SmallPatterns => self.add_small_patterns(began + work, meter)?,
            Step::Orders => {}
            Step::LargePattern => first = self.add_large_pattern(state, 4 * work, meter)?,
        }
        self.samples[0].clone_from(state);
        meter.add(work::read_values(SAMPLES, self.factors.space.atoms.len()));
        let samples: Vec<_> = self.samples.iter().map(|it| self.factors.values(it)).collect();
        self.pool.survey(&samples, meter)?;
        let until = meter.done() + if matches!(step, Step::Orders) { work } else { work / 4 };
        let mut target = 0;
        while meter.done() < until {
            self.pool.try_order(target, first, &mut self.random, meter)?;
            target = 2 * self.random.usize(..SAMPLES / 2);
        }
        self.pool.evict();
        self.make_room(0);
        self.lookup = Lookup::new(&self.factors, &self.pool.members);
        // The less a step has gained for its share of all the work, the longer its kind waits.
        let spent = meter.done() - began;
        let rate = self.pool.gain * meter.done() as f64 / spent as f64;
        let wait = (FAIR_RATE / rate).clamp(1.0, LONGEST_WAIT);
        self.due[0].0 = began - self.built + (spent as f64 * wait) as Work;
        self.due.sort_by_key(|due| due.0);
        self.built += spent;
        Ok(())
    }

    #[cfg(test)]
    pub(crate) fn projections_in_use(&self) -> usize {
        self.pool.members.iter().filter(|member| member.is_active()).count()
    }

    fn in_full(&self, estimate: Option<Cost>) -> u64 {
        estimate
            .map_or(INFINITE, |units| (units as u64).saturating_mul(self.unit).min(INFINITE - 1))
    }
}

impl Heuristic<AtomSet> for Abstractions<'_> {
    const READS_DERIVED_ATOMS: bool = false;
    const IMPROVES: bool = true;

    fn evaluate(&mut self, state: &AtomSet, _: u64, meter: &mut Meter) -> Result<u64, Stop> {
        self.sample(0, state);
        if meter.done() >= self.built + self.due[0].0 {
            self.improve(state, meter)?;
        }
        let estimate = self.lookup.of(&self.pool.members, state, meter);
        Ok(self.in_full(estimate))
    }

    fn evaluate_successor(
        &mut self,
        state: &AtomSet,
        _: ActionId,
        _: u64,
        meter: &mut Meter,
    ) -> Result<u64, Stop> {
        self.sample(1, state);
        let estimate = self.lookup.of_successor(&self.pool.members, state, meter);
        Ok(self.in_full(estimate))
    }
}

impl Admissible<AtomSet> for Abstractions<'_> {}
