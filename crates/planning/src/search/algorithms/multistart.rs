//! Plans anew from the start, again and again, to leave the best plan's early choices behind.
//!
//! Each search is a width search below a cost, with its own ties. That cost may be a little above
//! the best plan's, since what is found is then polished by itself.

use std::borrow::Cow;

use fastrand::Rng;
use pegplan_base::limits::Stop;
use pegplan_sat::{Halt, luby};

use super::bfws::BestFirstWidthSearch;
use super::replanning::Replanning;
use super::shortening::Shortening;
use crate::search::analysis::Analysis;
use crate::search::bounds::{CostBounds, Tightening};
use crate::search::guided::Guided;
use crate::search::heuristics::ff::{FfHeuristic, Prices};
use crate::search::heuristics::landmark_count::LandmarkCount;
use crate::search::turns::{Finding, Resumable};
use crate::work::{self, MILLISECOND, Work};

/// How far above the best plan's cost a search may go, in hundredths.
const SLACKS: [u64; 3] = [0, 10, 25];
/// So many searches in a row have the same length.
const SEARCHES_PER_LENGTH: u64 = 6;
const SLICE: Work = MILLISECOND / 5;

#[allow(clippy::large_enum_variant, reason = "there is one value for a search")]
enum Phase<'a, S: Guided<'a>> {
    Searching(BestFirstWidthSearch<'a, S, S::Ff>),
    Polishing {
        first_cost: u64,
        own: CostBounds,
        shortening: Shortening<'a, S>,
        replanning: Replanning<'a, S>,
    },
}

pub(crate) struct Multistart<'a, S: Guided<'a>> {
    space: &'a S,
    analysis: &'a Analysis<'a>,
    random: Rng,
    phase: Option<Phase<'a, S>>,
    /// The searches that have been begun.
    searches: u64,
    /// The work of this phase, and of all.
    phase_work: Work,
    work: Work,
}

impl<'a, S: Guided<'a>> Multistart<'a, S> {
    pub(crate) fn new(analysis: &'a Analysis<'a>, space: &'a S) -> Self {
        let random = analysis.random(0);
        Self { space, analysis, random, phase: None, searches: 0, phase_work: 0, work: 0 }
    }

    fn begin(&mut self, bounds: &CostBounds) -> Result<Phase<'a, S>, Stop> {
        let Analysis { space: facts, relaxation, landmarks, shared, .. } = self.analysis;
        let random = &mut self.random;
        let prices = Prices::drawn(bounds.upper(), bounds.plan().len(), random);
        let noise = if random.bool() { 0.5 } else { 0.0 };
        let ff = FfHeuristic::by_cost(facts, Cow::Borrowed(relaxation), prices, noise, random);
        let slack = bounds.upper().saturating_mul(SLACKS[random.usize(..SLACKS.len())]) / 100;
        let landmarks = LandmarkCount::new(landmarks, &facts.adds);
        let search = BestFirstWidthSearch::new(self.space, shared, self.space.ff(ff), landmarks)?;
        (self.searches, self.phase_work) = (self.searches + 1, 0);
        self.work += work::make_ff(relaxation.actions.len()) as Work;
        Ok(Phase::Searching(search.below(bounds.upper().saturating_add(slack), random.fork())))
    }

    /// Gives `phase` one more slice of work, and returns the phase that follows.
    fn advance(
        &mut self,
        mut phase: Phase<'a, S>,
        bounds: &mut CostBounds,
    ) -> Result<Option<Phase<'a, S>>, Stop> {
        let (space, shared) = (self.space, &self.analysis.shared);
        let shortest = 3 * MILLISECOND + self.analysis.first_work() / 6;
        let allowed = shortest * luby(self.searches.div_ceil(SEARCHES_PER_LENGTH));
        let work = self.phase_work + SLICE;
        (self.phase_work, self.work) = (work, self.work + SLICE);
        match &mut phase {
            Phase::Searching(search) => match search.advance(work) {
                Ok(None) => Ok((work < allowed).then_some(phase)),
                Ok(Some(Finding::Plan(plan))) => {
                    let (first_cost, mut own) =
                        (space.cost_of(&plan), CostBounds::new(None).aimed_at(0));
                    own.offer(first_cost, &plan);
                    bounds.offer(first_cost, &plan);
                    let shortening = Shortening::new(space, shared);
                    let replanning = Replanning::new(self.analysis, space, self.random.u64(..));
                    self.phase_work = 0;
                    Ok(Some(Phase::Polishing { first_cost, own, shortening, replanning }))
                }
                Err(Halt::Stopped(stop)) => Err(stop),
                _ => Ok(None),
            },
            Phase::Polishing { first_cost, own, shortening, replanning } => {
                let ended = shortening.tighten(own, work / 4);
                let ended = ended.and_then(|()| replanning.tighten(own, work - work / 4));
                bounds.offer(own.upper(), own.plan());
                let gain = 1.0 - own.upper() as f64 / *first_cost as f64;
                let goes_on =
                    !own.are_settled() && (work as f64) < allowed as f64 * (0.3 + 5.0 * gain);
                ended.map(|()| goes_on.then_some(phase))
            }
        }
    }
}

impl<'a, S: Guided<'a>> Tightening for Multistart<'a, S> {
    fn tighten(&mut self, bounds: &mut CostBounds, until: Work) -> Result<(), Stop> {
        while self.work < until && !bounds.are_settled() {
            let phase = self.phase.take().map_or_else(|| self.begin(bounds), Ok)?;
            self.phase = match self.advance(phase, bounds) {
                // The next search starts small again.
                Err(Stop::Memory { .. }) => self.analysis.shared.budget.check().map(|()| None),
                next => next,
            }?;
        }
        Ok(())
    }
}
