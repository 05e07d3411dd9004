//! What is worked out once about a task, for all the methods.

use std::sync::{Mutex, OnceLock};

use fastrand::Rng;
use pegplan_base::limits::Stop;
use pegplan_base::meter::Reservation;

use super::heuristics::ff::FfHeuristic;
use super::heuristics::landmarks::LandmarkGraph;
use super::heuristics::relaxation::Relaxation;
use super::heuristics::{Heuristic, INFINITE, RelaxedPlanning};
use super::pruning::symmetries::Generators;
use super::shared::{Shared, locked};
use super::space::classical::ClassicalSpace;
use super::space::dead_ends::DeadEnds;
use super::unreachable;
use crate::reason::Reason;
use crate::task::Task;
use crate::work::Work;

pub(crate) struct Analysis<'a> {
    pub(super) space: ClassicalSpace<'a>,
    pub(super) relaxation: Relaxation,
    pub(super) landmarks: LandmarkGraph,
    pub(super) shared: Shared<'a>,
    /// Where the methods' random choices start.
    pub(super) seed: u64,
    /// What the first plan took on the clock of the turns, if it had to be found.
    pub(super) first_work: OnceLock<Work>,
    /// They wait here for the end of the round in which they were found.
    pub(super) new_dead_ends: Mutex<Option<DeadEnds>>,
    /// They are looked for when an exact search first wants them.
    pub(super) symmetries: OnceLock<Generators>,
    /// Keeps these tables, and those that each method has of the same size, on the budget.
    _memory: Reservation,
}

impl<'a> Analysis<'a> {
    /// The analysis, unless it shows that there is no plan.
    pub(super) fn new(
        task: &'a Task,
        seed: u64,
        shared: Shared<'a>,
    ) -> Result<Result<Self, Reason>, Stop> {
        let (meter, memory) = (&mut shared.meter(), shared.reservation());
        let mentions = task.read_count() + task.effect_count();
        memory.hold(160 * task.fact_count() + 96 * task.action_count() + 24 * mentions)?;
        let space = ClassicalSpace::new(task, meter)?;
        let relaxation = Relaxation::new(&space, meter)?;
        let mut ff = FfHeuristic::new(&space, &relaxation);
        if ff.evaluate(&space.start, INFINITE, meter)? == INFINITE {
            return Ok(Err(unreachable::explain(&space, &relaxation, &ff)));
        }
        let landmarks =
            LandmarkGraph::new(&space, &relaxation, ff.subgoals(), shared.spare_bytes(), meter)?;
        let (new_dead_ends, first_work) = Default::default();
        Ok(Ok(Self {
            space,
            relaxation,
            landmarks,
            shared,
            seed,
            first_work,
            new_dead_ends,
            symmetries: OnceLock::new(),
            _memory: memory,
        }))
    }

    /// Random choices that are the same for the same seed and `number`.
    pub(super) fn random(&self, number: u64) -> Rng {
        Rng::with_seed(self.seed ^ number.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    pub(super) fn first_work(&self) -> Work {
        self.first_work.get().copied().unwrap_or(0)
    }

    /// Lets every method see what the others have found. It is called only between rounds.
    pub(super) fn publish(&self) {
        self.shared.publish();
        if let Some(found) = locked(&self.new_dead_ends).take() {
            self.space.dead_ends.get_or_init(|| found);
        }
    }
}
