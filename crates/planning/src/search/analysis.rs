//! What is worked out once about a task, for all the methods.

use std::sync::Mutex;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::meter::Reservation;

use super::heuristics::ff::FfHeuristic;
use super::heuristics::landmarks::LandmarkGraph;
use super::heuristics::relaxation::Relaxation;
use super::heuristics::{Heuristic, INFINITE, RelaxedPlanning};
use super::shared::{Shared, locked};
use super::space::classical::ClassicalSpace;
use super::space::dead_ends::DeadEnds;
use super::unreachable;
use crate::reason::Reason;
use crate::task::Task;

pub(super) struct Analysis<'a> {
    pub(super) space: ClassicalSpace<'a>,
    pub(super) relaxation: Relaxation,
    pub(super) landmarks: LandmarkGraph,
    pub(super) shared: Shared<'a>,
    /// Where the methods' random choices start.
    pub(super) seed: u64,
    /// They wait here for the end of the round in which they were found.
    pub(super) new_dead_ends: Mutex<Option<DeadEnds>>,
    /// Keeps these tables, and those that each method has of the same size, on the budget.
    _memory: Reservation,
}

impl<'a> Analysis<'a> {
    /// The analysis, unless it shows that there is no plan.
    pub(super) fn new(
        task: &'a Task,
        seed: u64,
        budget: &'a Budget,
    ) -> Result<Result<Self, Reason>, Stop> {
        let shared = Shared::new(budget);
        let (meter, memory) = (&mut shared.meter(), shared.reservation());
        let mentions = task.read_count() + task.effect_count();
        memory.hold(160 * task.fact_count() + 96 * task.action_count() + 24 * mentions)?;
        let space = ClassicalSpace::new(task, meter)?;
        let relaxation = Relaxation::new(&space, meter)?;
        let mut ff = FfHeuristic::new(&space, &relaxation, || 1);
        if ff.evaluate(&space.start, INFINITE, meter)? == INFINITE {
            return Ok(Err(unreachable::explain(&space, &relaxation, &ff)));
        }
        let landmarks =
            LandmarkGraph::new(&space, &relaxation, ff.subgoals(), shared.spare_bytes(), meter)?;
        let new_dead_ends = Mutex::default();
        Ok(Ok(Self { space, relaxation, landmarks, shared, seed, new_dead_ends, _memory: memory }))
    }

    /// Lets every method see what the others have found. It is called only between rounds.
    pub(super) fn publish(&self) {
        self.shared.publish();
        if let Some(found) = locked(&self.new_dead_ends).take() {
            self.space.dead_ends.get_or_init(|| found);
        }
    }
}
