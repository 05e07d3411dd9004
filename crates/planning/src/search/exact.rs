//! A* for a classical task, with stubborn sets and with symmetries.

use pegplan_base::limits::Stop;

use super::algorithms::astar::AStar;
use super::analysis::Analysis;
use super::bounds::{CostBounds, Tightening};
use super::heuristics::Admissible;
use super::pruning::stubborn_sets::StubbornSets;
use super::pruning::symmetries::{Generators, Symmetries};
use super::space::classical::{AtomSet, ClassicalSpace};
use crate::work::Work;

/// It begins without symmetries, so that an easy task does not pay for finding them.
pub(super) struct PrunedAStar<'a, Q, H> {
    analysis: &'a Analysis<'a>,
    search: AStar<'a, ClassicalSpace<'a>, Q, H>,
    symmetries_at: Work,
}

impl<'a, Q: Admissible<AtomSet>, H: Admissible<AtomSet>> PrunedAStar<'a, Q, H> {
    pub(super) fn new(analysis: &'a Analysis<'a>, quick: Q, heuristic: H) -> Self {
        let Analysis { space, shared, .. } = analysis;
        let search =
            AStar::new(space, shared, quick, heuristic).pruning_actions(StubbornSets::new(space));
        Self { analysis, search, symmetries_at: Generators::due(space.task) }
    }
}

impl<Q: Admissible<AtomSet>, H: Admissible<AtomSet>> Tightening for PrunedAStar<'_, Q, H> {
    fn tighten(&mut self, bounds: &mut CostBounds, until: Work) -> Result<(), Stop> {
        if self.search.work_done() >= self.symmetries_at {
            self.symmetries_at = Work::MAX;
            let Analysis { space, shared, symmetries, .. } = self.analysis;
            let generators = symmetries.get_or_init(|| Generators::new(space.task, shared));
            Symmetries::new(space, generators)
                .into_iter()
                .for_each(|it| self.search.restart_with(it));
        }
        self.search.tighten(bounds, until)
    }
}
