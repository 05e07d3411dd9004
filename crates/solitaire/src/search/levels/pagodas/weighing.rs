//! Weighs in 16-bit lanes: many positions by one pagoda, or one position by many.

use pegplan_base::cpu::accelerated;
use rustc_hash::FxHashMap;

use super::super::patterns::Patterns;
use super::pagoda::Pagoda;
use crate::search::bitboard::set_bits;

pub(super) const LANES: usize = 64;
pub(super) type Totals = [i16; LANES];

#[inline(always)]
fn add(totals: &mut Totals, terms: &Totals) {
    for lane in 0..LANES {
        totals[lane] = totals[lane].wrapping_add(terms[lane]);
    }
}

/// Positions, one to a lane.
pub(super) struct PositionLanes {
    holes: usize,
    count: usize,
    /// For each [`LANES`] positions and each hole, 1 where it has a peg.
    pegs: Vec<Totals>,
}

impl PositionLanes {
    pub(super) fn new(holes: usize, positions: &[u128]) -> Self {
        let mut pegs = vec![[0; LANES]; holes * positions.len().div_ceil(LANES)];
        for (index, &position) in positions.iter().enumerate() {
            set_bits(position)
                .for_each(|hole| pegs[index / LANES * holes + hole][index % LANES] = 1);
        }
        Self { holes, count: positions.len(), pegs }
    }

    pub(super) fn totals(&self, pagoda: &Pagoda) -> Vec<i16> {
        let mut all = Vec::with_capacity(self.count.next_multiple_of(LANES));
        accelerated(
            #[inline(always)]
            || {
                for holes in self.pegs.chunks(self.holes) {
                    all.extend(Self::weigh(holes, pagoda));
                }
            },
        );
        all.truncate(self.count);
        all
    }

    #[inline(always)]
    fn weigh(holes: &[Totals], pagoda: &Pagoda) -> Totals {
        let mut totals = [0i16; LANES];
        for (pegs, &weight) in holes.iter().zip(pagoda.weights()) {
            for lane in 0..LANES {
                totals[lane] += pegs[lane] * weight;
            }
        }
        for &(region, weight) in pagoda.regions() {
            let (mut pegs, size) = ([0; LANES], region.count_ones() as i16);
            for hole in set_bits(region) {
                add(&mut pegs, &holes[hole]);
            }
            for lane in 0..LANES {
                totals[lane] +=
                    weight * (i16::from(pegs[lane] == 0) - i16::from(pegs[lane] == size));
            }
        }
        totals
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Terms(Totals);

/// Up to [`LANES`] pagodas, one to a lane. The other lanes weigh nothing.
pub(super) struct PagodaLanes {
    /// For each four holes, the weight of each way to fill them.
    by_pegs: Vec<[Terms; 16]>,
    /// Each region full, and each empty.
    states: Patterns,
    by_state: Vec<Terms>,
}

impl PagodaLanes {
    pub(super) fn new(holes: usize, pagodas: &[&Pagoda]) -> Self {
        let mut by_pegs = vec![[Terms([0; LANES]); 16]; holes.div_ceil(4)];
        let mut by_region = FxHashMap::<u128, Totals>::default();
        for (lane, pagoda) in pagodas.iter().enumerate() {
            for (hole, &weight) in pagoda.weights().iter().enumerate() {
                by_pegs[hole / 4][1 << (hole % 4)].0[lane] = weight;
            }
            for &(region, weight) in pagoda.regions() {
                by_region.entry(region).or_insert([0; LANES])[lane] += weight;
            }
        }
        for table in &mut by_pegs {
            for pegs in (1..16usize).filter(|pegs| !pegs.is_power_of_two()) {
                let (mut sum, rest) = (table[pegs & (pegs - 1)], pegs & pegs.wrapping_neg());
                add(&mut sum.0, &table[rest].0);
                table[pegs] = sum;
            }
        }
        let (mut states, mut by_state) = (Vec::new(), Vec::new());
        for (&region, &weights) in &by_region {
            states.extend([(region, 0), (0, region)]);
            by_state.extend([Terms(weights.map(|weight| -weight)), Terms(weights)]);
        }
        Self { by_pegs, states: Patterns::new(holes, &states), by_state }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.by_pegs[..]) + self.states.bytes() + size_of_val(&self.by_state[..])
    }

    #[inline(always)]
    pub(super) fn totals(&self, pegs: u128) -> Totals {
        let (mut totals, mut rest) = ([0; LANES], pegs);
        for table in &self.by_pegs {
            add(&mut totals, &table[rest as usize % 16].0);
            rest >>= 4;
        }
        self.states.for_each_match(
            pegs,
            #[inline(always)]
            |state| add(&mut totals, &self.by_state[state].0),
        );
        totals
    }
}
