//! Large neighbourhood search: makes a plan cheaper by planning one window of it anew, and then
//! another (Siddiqui and Haslum 2015).
//!
//! A window's task is narrowed to a small part of the actions, so its states are far quicker to
//! evaluate than the whole task's. A replacement that is merely as cheap is taken too, which leads
//! to other windows. Windows of every size and searches of every length get equal work, and more
//! while they gain.

use std::borrow::Cow;

use fastrand::Rng;
use itertools::iproduct;
use pegplan_base::limits::Stop;
use pegplan_base::meter::{Meter, Reservation};

use super::column::{ColumnSearch, Ranking};
use super::window::Window;
use crate::search::analysis::Analysis;
use crate::search::bounds::{CostBounds, Tightening};
use crate::search::guided::Guided;
use crate::search::heuristics::ff::{FfHeuristic, Prices};
use crate::task::ActionId;
use crate::work::{self, Work};

const SMALLEST_WINDOW: usize = 8;
/// Each attempt draws one of each, since no one value suits every domain.
const WEIGHTS: [f32; 3] = [1.0, 1.5, 3.0];
const TRUSTS: [f32; 2] = [0.8, 1.0];
/// The part of the attempts that may undo for a while what the window leaves alone.
const THAWED: f32 = 0.25;
/// The part of the attempts that keep to the atoms near the window's own.
const NARROWED: f32 = 0.9;
/// Memory is reserved after so many states.
const STATES_PER_RESERVATION: usize = 256;

/// A size of window, and the states that its search may evaluate for each step.
struct Setting {
    size: usize,
    effort: usize,
    /// About the work that it will have had after its next attempt. The least goes next.
    due: Work,
}

/// The search in one window.
struct Attempt<'a, S: Guided<'a>> {
    setting: usize,
    began: Work,
    window: Window<S::State>,
    search: ColumnSearch<'a, S, S::Ff>,
    memory: Reservation,
    has_gained: bool,
}

pub(crate) struct Replanning<'a, S: Guided<'a>> {
    space: &'a S,
    analysis: &'a Analysis<'a>,
    meter: Meter<'a>,
    random: Rng,
    /// The plan that it works on, and its cost.
    plan: Vec<ActionId>,
    cost: u64,
    settings: Vec<Setting>,
    attempt: Option<Attempt<'a, S>>,
}

impl<'a, S: Guided<'a>> Replanning<'a, S> {
    /// Those of different `number` make different choices.
    pub(crate) fn new(analysis: &'a Analysis<'a>, space: &'a S, number: u64) -> Self {
        let length = analysis.shared.bounds().plan().len();
        let per_state = work::typical_evaluation(analysis.relaxation.actions.len()) as Work;
        let settings = iproduct!(0..16, 0..7).map(|(size, effort)| {
            let (size, effort) = (SMALLEST_WINDOW << size, 2 << (2 * effort));
            let states = size.min(length) as Work * effort as Work;
            Setting { size, effort, due: states.saturating_mul(per_state) }
        });
        Self {
            space,
            analysis,
            meter: analysis.shared.meter(),
            random: analysis.random(number),
            plan: Vec::new(),
            cost: u64::MAX,
            settings: settings.collect(),
            attempt: None,
        }
    }

    fn begin(&mut self) -> Result<Attempt<'a, S>, Stop> {
        let Self { analysis, meter, random, plan, .. } = self;
        let (space, Analysis { space: facts, relaxation, shared, .. }) = (self.space, *analysis);
        let fits = |size: usize| size == SMALLEST_WINDOW || size < 2 * plan.len();
        let fitting = self.settings.iter().enumerate().filter(|(_, it)| fits(it.size));
        let (setting, chosen) = fitting.min_by_key(|(_, it)| it.due).expect("the smallest fits");
        let began = meter.done();
        let mut window = Window::new(space, facts, plan, chosen.size, random, meter);
        if random.f32() < THAWED {
            window.frozen.fill(0);
        }
        let prices = Prices::drawn(self.cost, plan.len(), random);
        let mut relaxation = window.relaxation(facts, relaxation, meter)?;
        if random.f32() < NARROWED {
            relaxation = window.narrowed(facts, &relaxation, prices, random, meter)?;
        }
        let ff = space.ff(FfHeuristic::by_cost(facts, Cow::Owned(relaxation), prices, 0.3, random));
        let weight = WEIGHTS[random.usize(..WEIGHTS.len())];
        let ranking =
            Ranking { weight, step: prices.step, trust: TRUSTS[random.usize(..TRUSTS.len())] };
        let bound = window.cost.saturating_add(1);
        let search = ColumnSearch::new(space, &window.start, ff, bound, ranking, random.fork());
        let memory = shared.reservation();
        Ok(Attempt { setting, began, window, search, memory, has_gained: false })
    }

    /// Looks at one state, and says whether the attempt goes on.
    fn step(
        &mut self,
        attempt: &mut Attempt<'a, S>,
        bounds: &mut CostBounds,
    ) -> Result<bool, Stop> {
        let (space, shared, meter) = (self.space, &self.analysis.shared, &mut self.meter);
        let Attempt { window, search, memory, .. } = attempt;
        if meter.is_due() {
            meter.spend(0)?;
            shared.report();
        }
        // A search that finds no room ends, and leaves its turn to smaller ones.
        if (search.evaluations + 1).is_multiple_of(STATES_PER_RESERVATION)
            && search.bytes().and_then(|bytes| memory.hold(bytes)).is_err()
        {
            return Ok(false);
        }
        shared.count_expansion();
        if let Some(after) = window.finish(space, search.state(), meter) {
            let path = search.path();
            search.bound = space.cost_from(&window.start, &path, meter);
            let plan = [&window.before[..], &path, &after].concat();
            let cost = space.cost_from(space.start(), &plan, meter);
            bounds.offer(cost, &plan);
            if cost <= self.cost {
                attempt.has_gained |= cost < self.cost;
                (self.plan, self.cost) = (plan, cost);
            }
        } else {
            search.expand(meter)?;
        }
        let allowed = self.settings[attempt.setting].effort.saturating_mul(window.steps.len());
        Ok(search.evaluations < allowed && search.step(meter)?)
    }
}

impl<'a, S: Guided<'a>> Tightening for Replanning<'a, S> {
    fn tighten(&mut self, bounds: &mut CostBounds, until: Work) -> Result<(), Stop> {
        if bounds.upper() < self.cost {
            (self.plan, self.cost) = (bounds.plan().to_vec(), bounds.upper());
        }
        while self.meter.done() < until && !bounds.are_settled() {
            let mut attempt = self.attempt.take().map_or_else(|| self.begin(), Ok)?;
            while self.step(&mut attempt, bounds)? {
                if self.meter.done() >= until {
                    self.attempt = Some(attempt);
                    return Ok(());
                }
            }
            let due = &mut self.settings[attempt.setting].due;
            match attempt.has_gained {
                true => *due -= *due / 5,
                false => *due += self.meter.done() - attempt.began,
            }
        }
        Ok(())
    }
}
