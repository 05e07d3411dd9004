//! Makes a plan cheaper (Nakhost and Müller 2010): by leaving out actions that it can do without,
//! and by finding the cheapest way through the states that lie around it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_sat::Halt;

use super::Analysis;
use super::atoms::NONE;
use super::cheapest::CostBounds;
use super::space::{Cursor, StateSpace};
use super::spending::Spending;
use super::store::StateStore;
use super::turns::{Finding, Resumable, Work};

const FIRST_ROUND: Work = 200_000;

/// Improves the best plan in rounds, which grow while they gain nothing.
pub(super) struct Shortening<'a> {
    space: &'a StateSpace<'a>,
    bounds: &'a CostBounds,
    spending: Spending<'a>,
    round: Work,
    /// The cost of the last plan in which no action was spare.
    lean_cost: Option<u64>,
}

impl<'a> Shortening<'a> {
    pub(super) fn new(analysis: &'a Analysis<'a>, bounds: &'a CostBounds) -> Self {
        let spending = analysis.shared.spending();
        Self { space: &analysis.space, bounds, spending, round: FIRST_ROUND, lean_cost: None }
    }

    /// Leaves out each action in turn, with all that then cannot be taken, if the goal is still met.
    fn drop_spare_actions(&mut self, until: Work) -> Result<(), Stop> {
        let Self { space, spending, .. } = self;
        let mut plan = self.bounds.plan.borrow().clone();
        let (mut before, mut trial) = (Cursor::new(space), Cursor::new(space));
        let (mut place, mut kept) = (0, Vec::new());
        while place < plan.len() && spending.work < until {
            spending.check()?;
            trial.jump_to(&before.state);
            kept.clear();
            kept.extend(plan[place + 1..].iter().filter(|&&action| trial.take(action, spending)));
            if space.is_goal(&trial.state) {
                plan.splice(place.., kept.iter().copied());
                self.bounds.offer(space, plan.clone());
            } else {
                before.take(plan[place], spending);
                place += 1;
            }
        }
        self.lean_cost = (place == plan.len()).then(|| self.bounds.upper());
        Ok(())
    }

    /// Expands states breadth first from all those of the plan, and offers the best way through
    /// them. Returns whether those were all the states there are.
    fn search_around(&mut self, until: Work) -> Result<bool, Stop> {
        let Self { space, spending, .. } = self;
        let (mut store, mut cursor) = (StateStore::new(space), Cursor::new(space));
        cursor.id = 0;
        for &action in self.bounds.plan.borrow().iter() {
            cursor.apply(action, spending);
            let (id, _) = store.insert_next(&cursor, action, spending);
            cursor.derive_next(spending);
            cursor.enter_next(id);
        }
        let (mut edges, mut is_goal, mut applicable) = (Lists::default(), Vec::new(), Vec::new());
        while edges.len() < store.len() && spending.work < until {
            if spending.check()? {
                spending.hold(store.bytes()? + 8 * edges.items().len() + 64 * edges.len())?;
            }
            store.load(edges.len() as u32, &mut cursor, spending);
            is_goal.push(space.is_goal(&cursor.state));
            spending.add(
                space.applicable(&cursor.state, &mut applicable) + 10 * applicable.len() + 100,
            );
            edges.push(applicable.iter().filter_map(|&action| {
                let is_legal = cursor.apply(action, spending);
                is_legal.then(|| (store.insert_next(&cursor, action, spending).0, action))
            }));
        }
        if let Some(plan) = cheapest_path(space, &edges, &is_goal, spending)? {
            self.bounds.offer(space, plan);
        }
        spending.hold(0)?;
        Ok(edges.len() == store.len())
    }
}

/// Dijkstra's method from state 0, among the states that have a list of successors and actions.
fn cheapest_path(
    space: &StateSpace,
    edges: &Lists<(u32, u32)>,
    is_goal: &[bool],
    spending: &mut Spending,
) -> Result<Option<Vec<u32>>, Stop> {
    // The cost and length of the best way to each state, and its last state and action.
    let mut best = vec![((u64::MAX, 0), NONE, NONE); edges.len().max(1)];
    best[0].0 = (0, 0);
    let mut open = BinaryHeap::from([Reverse(((0_u64, 0_u32), 0_u32))]);
    while let Some(Reverse(((cost, length), state))) = open.pop() {
        spending.add(50);
        spending.check()?;
        if state as usize >= edges.len() || (cost, length) > best[state as usize].0 {
            continue;
        }
        if is_goal[state as usize] {
            let back = std::iter::successors(Some(best[state as usize]), |way| {
                best.get(way.1 as usize).copied()
            });
            let mut plan: Vec<u32> =
                back.map(|way| way.2).filter(|&action| action != NONE).collect();
            plan.reverse();
            return Ok(Some(plan));
        }
        for &(next, action) in &edges[state as usize] {
            let total = (cost.saturating_add(space.cost(action)), length + 1);
            if let Some(way) = best.get_mut(next as usize).filter(|way| total < way.0) {
                *way = (total, state, action);
                open.push(Reverse((total, next)));
            }
        }
    }
    Ok(None)
}

impl Resumable for Shortening<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        while self.spending.work < until && self.bounds.finding().is_none() {
            if self.lean_cost != Some(self.bounds.upper()) {
                self.drop_spare_actions(until.max(self.spending.work + self.round))?;
            }
            // A round cannot be put aside, so it waits until it has the work that it needs.
            let (before, end) = (self.bounds.upper(), self.spending.work + self.round);
            if end > until {
                break;
            }
            if self.search_around(end)? {
                self.bounds.lower.set(self.bounds.upper());
            } else if self.bounds.upper() == before {
                self.round *= 3;
            }
        }
        Ok(self.bounds.finding())
    }
}
