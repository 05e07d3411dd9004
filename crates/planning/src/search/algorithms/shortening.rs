//! Makes a plan cheaper (Nakhost and Müller 2010): action elimination leaves out what it can do
//! without, and plan neighbourhood graph search finds the cheapest way through the states around it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;
use pegplan_sat::Halt;

use crate::search::shared::{CostBounds, Shared};
use crate::search::space::SearchSpace;
use crate::search::space::cursor::{Cursor, StateId};
use crate::search::space::registry::StateRegistry;
use crate::search::turns::{Finding, Resumable};
use crate::task::ActionId;
use crate::work::{self, Work};

const FIRST_ROUND: Work = 200_000;

/// Improves the best plan in rounds, which grow while they gain nothing.
pub(crate) struct Shortening<'a, S> {
    space: &'a S,
    shared: &'a Shared<'a>,
    meter: Meter<'a>,
    round: Work,
    /// The cost of the last plan in which no action was spare.
    lean_cost: Option<u64>,
}

impl<'a, S: SearchSpace> Shortening<'a, S> {
    pub(crate) fn new(space: &'a S, shared: &'a Shared<'a>) -> Self {
        Self { space, shared, meter: shared.meter(), round: FIRST_ROUND, lean_cost: None }
    }

    /// Leaves out each action in turn, with all that then cannot be taken, if the goal is still met.
    fn eliminate_actions(&mut self, bounds: &mut CostBounds, until: Work) -> Result<(), Stop> {
        let (space, meter) = (self.space, &mut self.meter);
        let mut plan = bounds.plan().to_vec();
        let (mut before, mut trial) = (Cursor::new(space), Cursor::new(space));
        let (mut place, mut kept) = (0, Vec::new());
        while place < plan.len() && meter.done() < until {
            meter.spend(0)?;
            trial.jump_to(&before.state);
            kept.clear();
            kept.extend(plan[place + 1..].iter().filter(|&&action| trial.take(action, meter)));
            if space.is_goal(&trial.state) {
                plan.splice(place.., kept.iter().copied());
                bounds.offer(space.cost_of(&plan), &plan);
            } else {
                before.take(plan[place], meter);
                place += 1;
            }
        }
        self.lean_cost = (place == plan.len()).then(|| bounds.upper());
        Ok(())
    }

    /// Expands states breadth first from all those of the plan, and offers the best way through
    /// them. Returns whether those were all the states there are.
    fn search_neighbourhood(&mut self, bounds: &mut CostBounds, until: Work) -> Result<bool, Stop> {
        let (space, meter) = (self.space, &mut self.meter);
        let (mut registry, mut cursor) = (StateRegistry::new(space), Cursor::new(space));
        let memory = self.shared.reservation();
        cursor.id = StateId::START;
        for &action in bounds.plan() {
            cursor.apply(action, meter);
            let (id, _) = registry.insert_next(&cursor, action, meter);
            cursor.enter_next(id, meter);
        }
        let (mut edges, mut is_goal, mut applicable) = (Lists::default(), Vec::new(), Vec::new());
        while edges.len() < registry.len() && meter.done() < until {
            if meter.is_due() {
                meter.spend(0)?;
                memory.hold(registry.bytes()? + 8 * edges.items().len() + 64 * edges.len())?;
            }
            registry.load(StateId::new(edges.len()), &mut cursor, meter);
            is_goal.push(space.is_goal(&cursor.state));
            space.applicable(&cursor.state, &mut applicable, meter);
            meter.add(work::neighbourhood_expand(applicable.len()));
            edges.push(applicable.iter().filter_map(|&action| {
                let is_legal = cursor.apply(action, meter);
                is_legal.then(|| (registry.insert_next(&cursor, action, meter).0, action))
            }));
        }
        if let Some(plan) = cheapest_path(space, &edges, &is_goal, meter)? {
            bounds.offer(space.cost_of(&plan), &plan);
        }
        Ok(edges.len() == registry.len())
    }
}

/// Dijkstra's method from the start, among the states that have a list of successors and actions.
fn cheapest_path(
    space: &impl SearchSpace,
    edges: &Lists<(StateId, ActionId)>,
    is_goal: &[bool],
    meter: &mut Meter,
) -> Result<Option<Vec<ActionId>>, Stop> {
    // The cost and length of the best way to each state, and its last state and action.
    let mut best = vec![((u64::MAX, 0), StateId::NONE, ActionId::NONE); edges.len().max(1)];
    best[0].0 = (0, 0);
    let mut open = BinaryHeap::from([Reverse(((0_u64, 0_u32), StateId::START))]);
    while let Some(Reverse(((cost, length), state))) = open.pop() {
        meter.spend(work::dijkstra_pop())?;
        if state.index() >= edges.len() || (cost, length) > best[state.index()].0 {
            continue;
        }
        if is_goal[state.index()] {
            let back = std::iter::successors(Some(best[state.index()]), |way| {
                best.get(way.1.index()).copied()
            });
            let mut plan: Vec<ActionId> =
                back.map(|way| way.2).filter(|&action| action != ActionId::NONE).collect();
            plan.reverse();
            return Ok(Some(plan));
        }
        for &(next, action) in &edges[state.index()] {
            let total = (cost.saturating_add(space.cost(action)), length + 1);
            if let Some(way) = best.get_mut(next.index()).filter(|way| total < way.0) {
                *way = (total, state, action);
                open.push(Reverse((total, next)));
            }
        }
    }
    Ok(None)
}

impl<S: SearchSpace> Resumable for Shortening<'_, S> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        self.shared.tighten(|bounds| {
            while self.meter.done() < until && !bounds.are_tight() {
                if self.lean_cost != Some(bounds.upper()) {
                    self.eliminate_actions(bounds, until.max(self.meter.done() + self.round))?;
                }
                // A round cannot be put aside, so it waits until it has the work that it needs.
                let (before, end) = (bounds.upper(), self.meter.done() + self.round);
                if end > until {
                    break;
                }
                if self.search_neighbourhood(bounds, end)? {
                    bounds.lower = bounds.upper();
                } else if bounds.upper() == before {
                    self.round *= 3;
                }
            }
            Ok(())
        })
    }
}
