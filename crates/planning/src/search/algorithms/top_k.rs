//! Lists the cheapest plans that visit no state twice and that differ as multisets of actions.
//!
//! It grows a graph of states, and walks depth first along the ways in it that can still be cheap
//! enough. If A* grows the graph, no cheaper plan lies outside it. Otherwise the graph is the
//! neighbourhood of some known plans.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use fixedbitset::FixedBitSet;
use pegplan_base::limits::Stop;
use pegplan_base::meter::{Meter, Reservation};
use rustc_hash::FxHashMap;

use super::open_list::OpenList;
use crate::search::heuristics::{Admissible, INFINITE};
use crate::search::shared::Shared;
use crate::search::space::SearchSpace;
use crate::search::space::cursor::StateId;
use crate::search::space::graph::{Distance, Edge, NO_WAY, StateGraph};
use crate::task::{ActionId, Task};
use crate::work::{self, Work};

/// Stands for a multiset of actions: the sum of the hashes of their names, since the copies of an
/// action that the grounder has split are one action to the user.
type Multiset = u128;

/// The cheapest plans so far.
pub(crate) struct PlanList<'a> {
    task: &'a Task,
    count: usize,
    max_cost: u64,
    /// By cost, length and actions.
    plans: BTreeSet<(u64, usize, Vec<ActionId>)>,
    /// The least cost at which each has been offered. Where costs depend on the state, order matters.
    seen: FxHashMap<Multiset, u64>,
    memory: Reservation,
}

impl<'a> PlanList<'a> {
    pub(crate) fn new(
        task: &'a Task,
        count: usize,
        max_cost: Option<u64>,
        shared: &Shared,
    ) -> Self {
        let (plans, seen) = Default::default();
        let max_cost = max_cost.unwrap_or(INFINITE - 1);
        Self { task, count, max_cost, plans, seen, memory: shared.reservation() }
    }

    fn is_full(&self) -> bool {
        self.plans.len() == self.count
    }

    /// Only a plan that costs less than this can join the list.
    fn cutoff(&self) -> u64 {
        let dearest = self.plans.last().filter(|_| self.is_full());
        dearest.map_or(self.max_cost.saturating_add(1), |plan| plan.0)
    }

    fn hash(&self, action: ActionId) -> Multiset {
        let mut hasher = DefaultHasher::new();
        self.task.action_name(action).hash(&mut hasher);
        let low = hasher.finish();
        low.hash(&mut hasher);
        Multiset::from(hasher.finish()) << 64 | Multiset::from(low)
    }

    fn multiset(&self, plan: &[ActionId]) -> Multiset {
        plan.iter().fold(0, |sum: Multiset, &it| sum.wrapping_add(self.hash(it)))
    }

    fn has_seen(&self, multiset: Multiset, cost: u64) -> bool {
        self.seen.get(&multiset).is_some_and(|&least| least <= cost)
    }

    /// Takes a plan that visits no state twice, if it is new and cheap enough.
    pub(crate) fn offer(&mut self, cost: u64, plan: Vec<ActionId>) -> Result<(), Stop> {
        let multiset = self.multiset(&plan);
        if cost >= self.cutoff() || self.has_seen(multiset, cost) {
            return Ok(());
        }
        if self.seen.insert(multiset, cost).is_some() {
            let dearer = self.plans.iter().find(|it| self.multiset(&it.2) == multiset).cloned();
            dearer.inspect(|dearer| _ = self.plans.remove(dearer));
        }
        self.plans.insert((cost, plan.len(), plan));
        if self.plans.len() > self.count {
            self.plans.pop_last();
        }
        // Each step will be written out as text.
        let longest = self.plans.last().map_or(0, |plan| plan.1);
        self.memory.hold(64 * self.seen.len() + self.plans.len() * (200 + 100 * longest))
    }

    pub(crate) fn into_plans(self) -> impl Iterator<Item = Vec<ActionId>> {
        self.plans.into_iter().map(|plan| plan.2)
    }

    /// Fills the list from around the plans in `graph`, after at least `work`. It gives whether the
    /// list then has every plan that there is.
    pub(crate) fn fill_from_neighbourhood<S: SearchSpace>(
        &mut self,
        mut graph: StateGraph<S>,
        mut work: Work,
        shared: &Shared,
    ) -> Result<bool, Stop> {
        let meter = &mut shared.meter();
        loop {
            graph.expand_breadth_first(meter.done() + work, meter)?;
            let is_walked = self.walk(&graph, INFINITE, meter.done() + work, shared, meter)?;
            if self.is_full() || is_walked && graph.is_complete() {
                return Ok(!self.is_full());
            }
            work *= 2;
        }
    }

    /// Fills the list with the cheapest plans that there are, and gives whether those are all.
    pub(crate) fn fill_with_cheapest<S: SearchSpace>(
        &mut self,
        mut graph: StateGraph<S>,
        mut heuristic: impl Admissible<S::State>,
        shared: &Shared,
    ) -> Result<bool, Stop> {
        let (meter, mut work) = (&mut shared.meter(), work::MILLISECOND / 10);
        // For each state the cost of the best way to it, and its estimate if that has been made.
        let (mut nodes, mut open) = (vec![(0, Some(0))], OpenList::default());
        open.push((0, 0), StateId::START);
        loop {
            let until = meter.done() + work;
            // Every plan that costs less than this is in the graph.
            let horizon = loop {
                let Some(((f, h), state)) = open.pop() else { break INFINITE };
                if meter.done() >= until || f >= self.cutoff() {
                    open.push_ahead((f, h), state);
                    break f;
                }
                if f - h > nodes[state.index()].0 {
                    continue;
                }
                shared.count_expansion();
                graph.expand(state, meter)?;
                nodes.resize(graph.len(), (INFINITE, None));
                for (action, next) in graph.successors(state).to_vec() {
                    let (g, node) = (
                        (f - h).saturating_add(graph.cost(state, action)),
                        &mut nodes[next.index()],
                    );
                    if g < node.0 {
                        let mut evaluate =
                            || heuristic.evaluate(graph.state(next, meter), INFINITE, meter);
                        let h = node.1.map_or_else(&mut evaluate, Ok)?;
                        *node = (g, Some(h));
                        if g.saturating_add(h) < INFINITE {
                            open.push_ahead((g + h, h), next);
                        }
                    }
                }
            };
            let is_walked = self.walk(&graph, horizon, meter.done() + work, shared, meter)?;
            if is_walked && self.cutoff() <= horizon {
                return Ok(!self.is_full());
            }
            work *= 2;
        }
    }

    /// Offers the plans in `graph` that cost at most `most`, the cheaper ones first. It gives
    /// whether it came to the end of them.
    fn walk<S: SearchSpace>(
        &mut self,
        graph: &StateGraph<S>,
        most: u64,
        until: Work,
        shared: &Shared,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        shared.report();
        let distances = graph.distances(meter)?;
        let (least, mut next) = (distances[0].0, distances[0].0);
        while next <= most && next < self.cutoff() {
            let mut walk = Walk {
                graph,
                distances: &distances,
                costs: next..next.saturating_add(next - least + 1).min(most.saturating_add(1)),
                next: INFINITE,
                is_on_path: FixedBitSet::with_capacity(graph.len()),
                path: Vec::new(),
                finished: FxHashMap::default(),
                memory: shared.reservation(),
            };
            if !walk.run(self, until, meter)? {
                return Ok(false);
            }
            next = walk.next;
        }
        Ok(true)
    }
}

/// A state on the path of a walk.
struct Visit {
    edge: Edge,
    cost: u64,
    multiset: Multiset,
    /// The edges that are yet to be tried, the most promising last, each with its least total.
    left: Vec<(Distance, Edge)>,
    /// The states before it that have stood in the way of the paths from it.
    obstacles: Vec<StateId>,
}

/// A depth-first search for the plans in a range of costs.
struct Walk<'w, 'a, S: SearchSpace> {
    graph: &'w StateGraph<'a, S>,
    distances: &'w [Distance],
    /// The cheaper plans have been offered before.
    costs: std::ops::Range<u64>,
    /// The least that a plan past that range can cost.
    next: u64,
    is_on_path: FixedBitSet,
    path: Vec<Visit>,
    /// The obstacles of each finished visit. A reordering of its path that has them all as well
    /// leads to nothing new.
    finished: FxHashMap<(usize, Multiset, u64), Vec<StateId>>,
    memory: Reservation,
}

impl<S: SearchSpace> Walk<'_, '_, S> {
    fn run(&mut self, list: &mut PlanList, until: Work, meter: &mut Meter) -> Result<bool, Stop> {
        self.enter((ActionId::NONE, StateId::START), 0, 0, list, meter)?;
        while let Some(visit) = self.path.last_mut().filter(|_| list.cutoff() > self.costs.start) {
            if meter.done() >= until {
                return Ok(false);
            }
            let Some(((total, _), (action, state))) = visit.left.pop() else {
                self.leave()?;
                continue;
            };
            let multiset = visit.multiset.wrapping_add(list.hash(action));
            let cost = visit.cost + self.graph.cost(visit.edge.1, action);
            let is_in_the_way = |state: &StateId| self.is_on_path[state.index()];
            let known = self.finished.get(&(state.index(), multiset, cost));
            meter.spend(work::list_step(known.map_or(0, Vec::len)))?;
            if is_in_the_way(&state) {
                visit.obstacles.push(state);
            } else if let Some(obstacles) = known.filter(|all| all.iter().all(is_in_the_way)) {
                visit.obstacles.extend(obstacles);
            } else if total < list.cutoff() {
                self.enter((action, state), cost, multiset, list, meter)?;
            }
        }
        Ok(true)
    }

    fn enter(
        &mut self,
        edge: Edge,
        cost: u64,
        multiset: Multiset,
        list: &mut PlanList,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (edges, mut left) = (self.graph.successors(edge.1), Vec::new());
        for &(action, state) in edges.iter().filter(|it| self.distances[it.1.index()] != NO_WAY) {
            let (rest, length) = self.distances[state.index()];
            match cost.saturating_add(self.graph.cost(edge.1, action)).saturating_add(rest) {
                total if total < self.costs.end => left.push(((total, length), (action, state))),
                total => self.next = self.next.min(total),
            }
        }
        left.sort_unstable_by(|one, other| other.cmp(one));
        self.is_on_path.insert(edge.1.index());
        self.path.push(Visit { edge, cost, multiset, left, obstacles: Vec::new() });
        meter.add(work::list_step(edges.len()));
        if self.graph.is_goal(edge.1) && !list.has_seen(multiset, cost) {
            meter.add(work::list_step(3 * self.path.len()));
            list.offer(cost, self.path[1..].iter().map(|visit| visit.edge.0).collect())?;
        }
        Ok(())
    }

    fn leave(&mut self) -> Result<(), Stop> {
        let Some(Visit { edge: (_, state), cost, multiset, mut obstacles, .. }) = self.path.pop()
        else {
            return Ok(());
        };
        self.is_on_path.remove(state.index());
        obstacles.retain(|&obstacle| obstacle != state);
        obstacles.sort_unstable();
        obstacles.dedup();
        self.path.last_mut().into_iter().for_each(|parent| parent.obstacles.extend(&obstacles));
        let bytes = |obstacles: &Vec<StateId>| 200 + 4 * obstacles.capacity();
        self.memory.charge(bytes(&obstacles))?;
        let old = self.finished.insert((state.index(), multiset, cost), obstacles);
        self.memory.refund(old.as_ref().map_or(0, bytes));
        Ok(())
    }
}
