//! Which horizons are tried, and how they share the work.
//!
//! Refuting the horizons just below the least that holds a plan is usually far harder than finding
//! a plan a little above it. So `interleaved` keeps several open at once, as Rintanen's planners
//! do: their lengths grow geometrically, and each gets a fixed part of the conflicts of the one
//! before. The other schedules finish each horizon before they open the next.

use pegplan_sat::{Halt, TurnEnd};

use super::unrolling::{Inquiry, PlanAndEnd, Unrolling};
use crate::SatOptions;
use crate::recipe::{Recipe, Schedule};
use crate::task::{Goal, Task};

/// Each interleaved horizon is so much longer than the one before, and gets this part of its work.
const GROWTH: f64 = 1.42;
const RATE: f64 = 0.9;
const MOST_OPEN: usize = 20;
/// Opening a horizon counts as a few conflicts, and as one more for so many clauses.
const LEAST_PRICE: f64 = 30.0;
const CLAUSES_PER_CONFLICT: f64 = 5000.0;

/// The longest horizon to try, where there is one, and whether it covers every plan.
#[derive(Clone, Copy)]
pub(super) struct LastHorizon {
    pub(super) steps: Option<usize>,
    pub(super) is_complete: bool,
}

impl LastHorizon {
    pub(super) fn new(complete: Option<usize>, options: &SatOptions) -> Self {
        let steps = complete.into_iter().chain(options.steps).min();
        Self { steps, is_complete: complete.is_some() && steps == complete }
    }
}

struct OpenHorizon {
    inquiry: Inquiry,
    /// The conflicts that it has had, with the price of its clauses.
    spent: u64,
}

/// How the search for one goal stands after a turn.
pub(super) enum Standing {
    Reached(PlanAndEnd),
    /// The last horizon is refuted.
    Exhausted,
    Open,
}

/// The search for one goal over the horizons of a schedule.
pub(super) struct Agenda<'a> {
    options: &'a SatOptions,
    goal: Goal,
    last: usize,
    /// Shortest first.
    open: Vec<OpenHorizon>,
    /// The next horizon to open, if one is left.
    next: Option<usize>,
    /// The longest horizon that is refuted.
    pub(super) refuted: Option<usize>,
}

impl<'a> Agenda<'a> {
    /// No plan has fewer than `least_actions`, and the formula already has `horizon` steps.
    pub(super) fn new(
        goal: Goal,
        least_actions: usize,
        horizon: usize,
        last: LastHorizon,
        options: &'a SatOptions,
    ) -> Self {
        let first = first_horizon(&options.recipe, least_actions, last.steps).max(horizon);
        let last = last.steps.unwrap_or(usize::MAX);
        Self { options, goal, last, open: Vec::new(), next: Some(first), refuted: None }
    }

    /// The horizon that the next turn will open, if it opens one.
    pub(super) fn due_to_open(&self, unrolling: &Unrolling) -> Option<usize> {
        let next = self.next?;
        let Some((_, least)) = self.neediest() else { return Some(next) };
        let is_due = self.options.recipe.schedule == Schedule::Interleaved
            && self.open.len() < MOST_OPEN
            && weighed(self.price(next, unrolling), self.open.len()) < least
            && self.has_room_for(next, unrolling);
        is_due.then_some(next)
    }

    pub(super) fn take_turn(&mut self, unrolling: &mut Unrolling) -> Result<Standing, Halt> {
        let place = match self.due_to_open(unrolling) {
            Some(horizon) => self.open(horizon, unrolling)?,
            None => self.neediest().map_or(0, |(place, _)| place),
        };
        let takes_turns = self.options.recipe.schedule == Schedule::Interleaved;
        let OpenHorizon { inquiry, spent } = &mut self.open[place];
        let turn = self.options.solver.worthwhile_turn(*spent);
        let end = unrolling.take_turn(inquiry, &self.goal, takes_turns.then_some(turn))?;
        *spent += turn;
        Ok(match end {
            TurnEnd::Paused => Standing::Open,
            TurnEnd::Found(found) => {
                unrolling.close(self.open.remove(place).inquiry, true);
                Standing::Reached(found)
            }
            TurnEnd::Refuted => {
                // A plan of fewer steps would have fitted as well.
                self.refuted = Some(inquiry.horizon);
                self.open.drain(..=place).for_each(|open| unrolling.close(open.inquiry, false));
                if self.refuted >= Some(self.last) { Standing::Exhausted } else { Standing::Open }
            }
        })
    }

    /// Takes turns until the goal is reached, or the last horizon is refuted.
    pub(super) fn finish(&mut self, unrolling: &mut Unrolling) -> Result<Option<PlanAndEnd>, Halt> {
        loop {
            match self.take_turn(unrolling)? {
                Standing::Reached(found) => return Ok(Some(found)),
                Standing::Exhausted => return Ok(None),
                Standing::Open => {}
            }
        }
    }

    /// Opens a horizon, and returns its place.
    fn open(&mut self, horizon: usize, unrolling: &mut Unrolling) -> Result<usize, Halt> {
        let spent = self.price(horizon, unrolling);
        self.open.push(OpenHorizon { inquiry: unrolling.open(horizon, &self.goal)?, spent });
        self.next = next_horizon(&self.options.recipe, horizon, self.last);
        Ok(self.open.len() - 1)
    }

    /// The place of the open horizon that is furthest behind its share, and its weighed work.
    fn neediest(&self) -> Option<(usize, f64)> {
        let all = self.open.iter().enumerate().map(|(at, open)| (at, weighed(open.spent, at)));
        all.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// What opening `horizon` counts for, in conflicts.
    fn price(&self, horizon: usize, unrolling: &Unrolling) -> u64 {
        let clauses = unrolling.encoder.foresee(horizon).clauses;
        (LEAST_PRICE + clauses / CLAUSES_PER_CONFLICT) as u64
    }

    /// A horizon beside others is a luxury, so it must leave half of the memory for learning.
    fn has_room_for(&self, horizon: usize, unrolling: &Unrolling) -> bool {
        let solvers = if self.options.recipe.incremental { 1 } else { self.open.len() + 1 };
        unrolling.encoder.afford(unrolling.encoder.foresee(horizon) * (2 * solvers)).is_ok()
    }
}

/// Work done at a place among the open horizons, as if it were done at the first.
fn weighed(conflicts: u64, place: usize) -> f64 {
    (0..place).fold(conflicts as f64, |work, _| work / RATE)
}

/// The horizons in the order in which the search for a plan opens them. An iCNF has these, and a
/// shuffled export goes through them to be the formula that a solver is given.
pub(crate) fn in_order(task: &Task, recipe: &Recipe) -> impl Iterator<Item = usize> {
    let complete = recipe.steps.complete_horizon(task);
    let first = first_horizon(recipe, task.knowledge.least_actions, complete);
    let last = complete.unwrap_or(usize::MAX);
    std::iter::successors(Some(first), move |&horizon| next_horizon(recipe, horizon, last))
}

fn first_horizon(recipe: &Recipe, least_actions: usize, last: Option<usize>) -> usize {
    let least = if recipe.steps.hold_one_action() { least_actions } else { least_actions.min(1) };
    match last {
        Some(last) if recipe.schedule == Schedule::Complete => last,
        _ => least.min(last.unwrap_or(usize::MAX)),
    }
}

fn next_horizon(recipe: &Recipe, horizon: usize, last: usize) -> Option<usize> {
    let next = match recipe.schedule {
        Schedule::Linear => horizon,
        Schedule::Interleaved => (horizon as f64 * GROWTH) as usize,
        Schedule::Doubling | Schedule::Complete => horizon.saturating_mul(2),
    };
    (horizon < last).then(|| next.clamp(horizon + 1, last))
}
