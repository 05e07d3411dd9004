//! Looks for a projection that has no plan, which proves that the task has none.

use fastrand::Rng;
use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;
use pegplan_sat::Halt;

use super::factors::Factors;
use super::patterns::Refinement;
use super::projection::BYTES_PER_SIZE;
use super::{LEAST_SIZE, size_for};
use crate::reason::Reason;
use crate::search::shared::Shared;
use crate::search::space::classical::ClassicalSpace;
use crate::search::turns::{Finding, Resumable};
use crate::work::{self, Work};

/// It uses no mutexes, so that the facts which its reason names are the whole of the proof.
pub(crate) struct Refutation<'a> {
    factors: Factors<'a>,
    shared: &'a Shared<'a>,
    random: Rng,
    meter: Meter<'a>,
}

impl<'a> Refutation<'a> {
    pub(crate) fn new(
        space: &'a ClassicalSpace<'a>,
        shared: &'a Shared<'a>,
        random: Rng,
    ) -> Result<Self, Stop> {
        let mut meter = shared.meter();
        let factors = Factors::new(space, None, shared.reservation(), &mut meter)?;
        Ok(Self { factors, shared, random, meter })
    }
}

impl Resumable for Refutation<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        let Self { factors, shared, random, meter } = self;
        let space = factors.space;
        while meter.done() < until {
            let room = (shared.spare_bytes() / BYTES_PER_SIZE).max(LEAST_SIZE);
            let most = size_for(meter.done() / 2).min(room);
            let memory = shared.reservation();
            memory.hold(most * BYTES_PER_SIZE)?;
            meter.spend(work::price_labels(space.needs.len(), 0))?;
            let costs = vec![1; space.needs.len()];
            let refinement = Refinement { factors, costs: &costs, state: &space.start, most };
            let seed = refinement.seed(random).ok_or(Stop::Incomplete)?;
            match refinement.grow(seed, random, meter)? {
                Some((projection, _)) if projection.state_count() == 0 => {
                    let facts = projection.pattern.iter().flat_map(|&it| factors.domains[it]);
                    let facts = facts.map(|&fact| space.task.fact_name(fact).to_owned()).collect();
                    return Ok(Some(Finding::NoPlan(Reason::Abstraction { facts })));
                }
                // A plan of the projection has worked, so there is nothing to refute.
                Some((_, true)) => return Err(Stop::Incomplete.into()),
                _ if most == room && random.u8(..8) == 0 => return Err(Stop::Incomplete.into()),
                _ => {}
            }
        }
        Ok(None)
    }
}
