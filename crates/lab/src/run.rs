//! One run of an experiment, and how it is measured.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use pegplan_base::limits::Budget;
use pegplan_base::system::consumption;
use pegplan_base::text::seconds;
use pegplan_base::{Limits, Outcome, SolverError, Stop};
use pegplan_planning::{Answer, Plan, SatOptions, Statistics};

use crate::limits::duration;
use crate::puzzles::{Found, PlanSize};
use crate::row::{FORMAT, SAT};
use crate::{Case, Measure, Puzzles, Row, RunLimits, RunStatus, horizons, versions};

/// How often the watcher of processor time wakes.
const TICK: Duration = Duration::from_millis(5);

/// How one line of a comparison plans.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "all the runs of a line share one")]
pub enum Method {
    Sat {
        options: SatOptions,
        encoder_version: String,
    },
    /// A search engine, by its name.
    Search(String),
}

/// One instance under one method, once.
pub struct Run {
    pub(crate) case: Arc<Case>,
    pub(crate) method: Arc<Method>,
    /// Counted from 1.
    pub(crate) repeat: u32,
    pub(crate) seed: u64,
}

impl Run {
    pub(crate) fn sat_options(&self) -> Option<&SatOptions> {
        if let Method::Sat { options, .. } = &*self.method { Some(options) } else { None }
    }

    /// The row of this run before it has a result.
    pub fn blank_row(&self, limits: RunLimits) -> Row {
        let row = Row {
            repeat: self.repeat,
            seed: self.seed,
            timeout: limits.timeout.unwrap_or(0.0),
            cpu_timeout: limits.cpu_timeout,
            max_conflicts: limits.max_conflicts,
            format: FORMAT,
            ..self.case.row.clone()
        };
        match &*self.method {
            Method::Search(engine) => Row { engine: engine.clone(), ..row },
            Method::Sat { options, encoder_version } => Row {
                engine: SAT.into(),
                encoding: options.recipe.name.clone(),
                recipe: options.recipe.spec(),
                solver: options.solver.to_string(),
                encoder: options.printer().map(|it| it.name.clone()).unwrap_or_default(),
                encoder_version: encoder_version.clone(),
                ..row
            },
        }
    }

    /// Runs it. If it `is_alone` in its process, all that the process spends is put down to the run.
    /// `machine` holds the memory, the threads and Ctrl-C. `None` if it was cancelled.
    pub fn execute(
        &self,
        limits: RunLimits,
        machine: Limits,
        is_alone: bool,
        puzzles: &Puzzles,
    ) -> Option<Row> {
        is_alone.then(consumption::adopt_orphans);
        let (mut row, untimed, mut claim) = (self.blank_row(limits), machine.clone(), None);
        let machine = limits.timeout.map(duration).into_iter().fold(machine, Limits::timeout);
        let (spent_before, budget) = (consumption::processor_time(), machine.start());
        let spent = || Some(consumption::processor_time()?.saturating_sub(spent_before?));
        let mut attempt = |machine| {
            let outcome = self.attempt(limits, machine, puzzles, &mut row, &mut claim);
            row.seconds = seconds(budget.elapsed());
            outcome
        };
        let (outcome, ran_out) = match limits.cpu_timeout.map(duration) {
            None => (attempt(machine), false),
            Some(limit) => {
                let left = || limit.saturating_sub(spent().unwrap_or_default());
                cancelled_when_spent(left, &budget, |flag| attempt(machine.cancel_on(flag)))
            }
        };
        if is_alone {
            consumption::reap_orphans();
            (row.cpu_seconds, row.peak_bytes) = (spent().map(seconds), consumption::peak_memory());
        }
        // An encoder's UNSAT is confirmed only now, so that the run is not charged for that.
        let outcome = match claim.zip(self.sat_options()) {
            None => outcome,
            Some((answer, options)) => {
                let instance = &self.case.instance;
                let can_beat =
                    |plan: Option<&Plan>, budget: &Budget| instance.can_beat(plan, budget);
                self.found(options.confirmed(answer, can_beat, &untimed.start()))
            }
        };
        (row.max_bytes, row.threads) = (Some(budget.memory()), Some(budget.threads()));
        row.planner_version = versions::PLANNER.into();
        row.solver_version = self.sat_options().map(versions::of_solver).unwrap_or_default();
        // A built-in solver gives up for no other cause, and may reckon a little ahead of its count.
        let is_built_in = self.sat_options().is_some_and(|options| options.solver.is_built_in());
        let has_used_conflicts =
            limits.max_conflicts.is_some_and(|most| is_built_in || row.conflicts >= Some(most));
        Some(match outcome {
            Err(fault) => row.failed(fault),
            Ok(Outcome::Solved(PlanSize { actions, cost, is_best })) => {
                Row { status: RunStatus::Solved, actions, cost, optimal: is_best, ..row }
            }
            Ok(Outcome::Impossible(())) => {
                let untimed = Limits::default().memory(budget.memory()).start();
                match self.case.instance.check_denial(&untimed) {
                    Ok(()) => Row { status: RunStatus::Impossible, ..row },
                    Err(slip) => row.failed(slip.to_string()),
                }
            }
            Ok(Outcome::Unknown { stop, .. }) => row.stopped_by(match stop {
                Stop::Cancelled if ran_out => Measure::CpuSeconds.cause(),
                Stop::Cancelled => return None,
                Stop::Time => Measure::Seconds.cause(),
                Stop::Memory { .. } => "memory",
                Stop::Unconfirmed => "unconfirmed",
                Stop::Overflow => "overflow",
                Stop::Incomplete if has_used_conflicts => Measure::Conflicts.cause(),
                _ => "incomplete",
            }),
        })
    }

    /// Plans, and enters in `row` what the SAT solver did. An encoder's answer is also a `claim`.
    fn attempt(
        &self,
        limits: RunLimits,
        machine: Limits,
        puzzles: &Puzzles,
        row: &mut Row,
        claim: &mut Option<Answer>,
    ) -> Found {
        let options = match &*self.method {
            Method::Search(engine) => {
                return puzzles.search(&self.case, engine, self.seed)?(machine);
            }
            Method::Sat { options, .. } => SatOptions {
                shuffle: (self.seed != 0).then_some(self.seed),
                effort: limits.max_conflicts,
                ..options.clone()
            },
        };
        // Comparing the runs catches a solver's false UNSAT, and at no cost to its time.
        let answer = self.case.instance.search_by_sat(&options, &machine.start());
        answer.iter().for_each(|answer| enter(&answer.statistics, row));
        *claim = answer.clone().ok().filter(|_| options.encoder.is_some());
        self.found(answer)
    }

    fn found(&self, answer: Result<Answer, SolverError>) -> Found {
        let answer = answer.map_err(|error| error.to_string())?;
        Ok(answer.outcome.map(|plan| PlanSize::of(&plan, &*self.case.instance), drop))
    }
}

fn enter(statistics: &Statistics, row: &mut Row) {
    row.horizon = statistics.horizon;
    row.variables = statistics.variables;
    row.clauses = statistics.clauses;
    row.encode_seconds = seconds(statistics.encoding);
    row.solve_seconds = seconds(statistics.solving);
    row.conflicts = statistics.counts.conflicts;
    row.decisions = statistics.counts.decisions;
    row.propagations = statistics.counts.propagations;
    row.partial_counts = statistics.counts.is_partial;
    row.horizons = horizons::pack(statistics);
}

/// Runs `work` with a flag that is set once no processor time is `left`, or `budget` is cancelled.
/// It also tells whether the time ran out.
fn cancelled_when_spent<R>(
    left: impl Fn() -> Duration + Send,
    budget: &Budget,
    work: impl FnOnce(Arc<AtomicBool>) -> R,
) -> (R, bool) {
    let flag = Arc::new(AtomicBool::new(false));
    let (working, finished) = mpsc::channel::<()>();
    let cores = Limits::default().start().threads() as u32;
    let cancel = flag.clone();
    let watch = move || {
        let mut next_look = Instant::now();
        while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            if budget.check() == Err(Stop::Cancelled) {
                cancel.store(true, Ordering::Relaxed);
            }
            if Instant::now() >= next_look {
                let left = left();
                if left.is_zero() {
                    return !cancel.swap(true, Ordering::Relaxed);
                }
                // Looking costs time too, and not even all the cores could use up the rest sooner.
                next_look = Instant::now() + (left / cores).min(Duration::from_secs(60));
            }
        }
        false
    };
    thread::scope(|scope| {
        let watcher = scope.spawn(watch);
        let result = work(flag);
        drop(working);
        (result, watcher.join().expect("the watcher does not panic"))
    })
}
