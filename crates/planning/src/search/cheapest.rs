//! A* (Hart, Nilsson and Raphael 1968), which looks for a plan that is cheaper than the best known.
//!
//! Its heuristic never overestimates, and it reopens a state to which it finds a cheaper way. So no
//! plan is cheaper than both the best known and the least estimate in its queue.

use std::cell::{Cell, RefCell};

use pegplan_base::limits::Stop;
use pegplan_sat::Halt;

use super::goal_costs::GoalCosts;
use super::landmark_cut::{INFINITE, LandmarkCut};
use super::queues::OpenList;
use super::space::{Cursor, StateSpace};
use super::spending::Spending;
use super::store::StateStore;
use super::turns::{Finding, Resumable, Work};
use super::{Analysis, plan_found};

/// While another search has proved a higher bound, this one's work counts so many times over.
const HANDICAP: Work = 4;

/// The best plan so far, and what is proved of the cheapest. Several methods share it.
pub(super) struct CostBounds {
    pub(super) plan: RefCell<Vec<u32>>,
    upper: Cell<u64>,
    pub(super) lower: Cell<u64>,
}

impl CostBounds {
    pub(super) fn new(space: &StateSpace, plan: Vec<u32>, lower: u64) -> Self {
        Self { upper: space.cost_of(&plan).into(), plan: plan.into(), lower: lower.into() }
    }

    pub(super) fn upper(&self) -> u64 {
        self.upper.get()
    }

    pub(super) fn offer(&self, space: &StateSpace, plan: Vec<u32>) {
        if (space.cost_of(&plan), plan.len()) < (self.upper(), self.plan.borrow().len()) {
            self.upper.set(space.cost_of(&plan));
            self.plan.replace(plan);
        }
    }

    /// The best plan, if it is proved cheapest.
    pub(super) fn finding(&self) -> Option<Finding> {
        (self.lower.get() >= self.upper()).then(|| plan_found(self.plan.borrow().clone()))?
    }
}

pub(super) struct CheapestSearch<'a> {
    analysis: &'a Analysis<'a>,
    bounds: &'a CostBounds,
    spending: Spending<'a>,
    store: StateStore<'a>,
    cursor: Cursor<'a>,
    /// Without it, only the cheap estimate is used.
    heuristic: Option<LandmarkCut<'a>>,
    goal_costs: GoalCosts,
    /// The highest bound that this search has proved.
    proved: u64,
    /// For each state, the cost of the best way to it, and the estimate of the rest.
    costs: Vec<(u64, u64)>,
    /// By the sum of the two, and then by the estimate.
    open: OpenList<(u64, u64), u32>,
    applicable: Vec<u32>,
}

impl<'a> CheapestSearch<'a> {
    pub(super) fn new(analysis: &'a Analysis<'a>, bounds: &'a CostBounds, uses_cuts: bool) -> Self {
        let Analysis { space, relaxation, shared, .. } = analysis;
        let mut open = OpenList::default();
        open.push((0, 0), 0);
        Self {
            analysis,
            bounds,
            spending: shared.spending(),
            store: StateStore::new(space),
            cursor: Cursor::new(space),
            heuristic: uses_cuts.then(|| LandmarkCut::new(space, relaxation)),
            goal_costs: GoalCosts::new(space, relaxation),
            proved: 0,
            costs: vec![(0, 0)],
            open,
            applicable: Vec::new(),
        }
    }

    /// Queues the successors of the cursor's state that may lead to a better plan.
    fn expand(&mut self, cost: u64) -> Result<(), Stop> {
        let Self { analysis: Analysis { space, .. }, cursor, spending, .. } = self;
        let upper = self.bounds.upper();
        let mut known = self.costs[cursor.id as usize].1;
        if let Some(heuristic) = &mut self.heuristic {
            known = known.max(heuristic.of_parent(&cursor.state, upper - cost, spending)?);
            self.costs[cursor.id as usize].1 = known;
        }
        if known >= upper - cost {
            return Ok(());
        }
        spending.add(space.applicable(&cursor.state, &mut self.applicable));
        for &action in &self.applicable {
            let next_cost = cost.saturating_add(space.cost(action));
            if next_cost >= upper || !cursor.apply(action, spending) {
                continue;
            }
            let least = self.goal_costs.estimate(space, &cursor.next, spending);
            let mut estimate = least.max(known.saturating_sub(space.cost(action)));
            let enough = upper - next_cost;
            if estimate >= enough {
                continue;
            }
            let (id, is_new) = self.store.insert_next(cursor, action, spending);
            if is_new {
                if let Some(heuristic) = &mut self.heuristic {
                    cursor.derive_next(spending);
                    estimate = estimate.max(heuristic.of_successor(
                        &cursor.next,
                        action,
                        enough,
                        spending,
                    )?);
                }
                self.costs.push((next_cost, estimate));
            } else if next_cost < self.costs[id as usize].0 {
                self.store.reroute(id, cursor.id, action);
                estimate = estimate.max(self.costs[id as usize].1);
                self.costs[id as usize] = (next_cost, estimate);
            } else {
                continue;
            }
            if estimate < enough {
                self.open.push_ahead((next_cost + estimate, estimate), id);
                spending.add(30);
            }
            spending.check()?;
        }
        Ok(())
    }
}

impl Resumable for CheapestSearch<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        let Self { analysis: Analysis { space, shared, .. }, bounds, .. } = *self;
        shared.report(&format!(
            "states, for a cost of {} to {}",
            bounds.lower.get(),
            bounds.upper()
        ));
        while self.spending.work < until {
            self.spending.check()?;
            self.spending.hold(self.store.bytes()? + 16 * self.costs.len() + self.open.bytes())?;
            let ((total, estimate), id) = self.open.pop().unwrap_or(((INFINITE, 0), 0));
            self.proved = self.proved.max(total);
            bounds.lower.update(|lower| lower.max(total).min(bounds.upper()));
            if bounds.lower.get() == bounds.upper() {
                break;
            }
            let work_before = self.spending.work;
            self.spending.add(80);
            let cost = total - estimate;
            if cost > self.costs[id as usize].0 {
                continue;
            }
            self.spending.count_state();
            self.store.load(id, &mut self.cursor, &mut self.spending);
            if space.is_goal(&self.cursor.state) {
                bounds.offer(space, self.store.path_to(id));
            } else {
                self.expand(cost)?;
            }
            if self.proved < bounds.lower.get() {
                self.spending.work += (HANDICAP - 1) * (self.spending.work - work_before);
            }
        }
        Ok(bounds.finding())
    }
}
