//! A part of a search space, kept with all the actions between its states.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::{Meter, Reservation};
use rustc_hash::FxHashMap;

use super::SearchSpace;
use super::atoms::NONE;
use super::cursor::{Cursor, StateId};
use super::registry::StateRegistry;
use crate::task::ActionId;
use crate::work::{self, Work};

/// An action, and the state at its other end.
pub(crate) type Edge = (ActionId, StateId);

/// The cost and then the length of a way.
pub(crate) type Distance = (u64, u32);
pub(crate) const NO_WAY: Distance = (u64::MAX, 0);

/// The states that have been met. Those that are expanded have their edges, and may be goals.
pub(crate) struct StateGraph<'a, S: SearchSpace> {
    pub(crate) space: &'a S,
    memory: Reservation,
    registry: StateRegistry<'a, S>,
    cursor: Cursor<'a, S>,
    /// For each state that is expanded, the number of its list of edges.
    rows: Vec<u32>,
    edges: Lists<Edge>,
    /// For each list of edges, its state and whether that is a goal.
    expanded: Vec<(StateId, bool)>,
    /// The cost of each edge that is dearer than its action is at least, by the state it leaves.
    dear: FxHashMap<(usize, ActionId), u64>,
    /// The states before this one are all expanded.
    first_open: usize,
    applicable: Vec<ActionId>,
}

impl<'a, S: SearchSpace> StateGraph<'a, S> {
    pub(crate) fn new(space: &'a S, memory: Reservation) -> Self {
        let (registry, cursor) = (StateRegistry::new(space), Cursor::new(space));
        let (rows, edges, expanded, dear, first_open, applicable) = Default::default();
        Self {
            space,
            memory,
            registry,
            cursor,
            rows,
            edges,
            expanded,
            dear,
            first_open,
            applicable,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.registry.len()
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.expanded.len() == self.len()
    }

    fn row(&self, state: StateId) -> Option<usize> {
        self.rows.get(state.index()).filter(|&&row| row != NONE).map(|&row| row as usize)
    }

    pub(crate) fn successors(&self, state: StateId) -> &[Edge] {
        self.row(state).map_or(&[], |row| &self.edges[row])
    }

    /// The cost of an edge from `state`.
    pub(crate) fn cost(&self, state: StateId, action: ActionId) -> u64 {
        self.dear.get(&(state.index(), action)).copied().unwrap_or_else(|| self.space.cost(action))
    }

    pub(crate) fn is_goal(&self, state: StateId) -> bool {
        self.row(state).is_some_and(|row| self.expanded[row].1)
    }

    pub(crate) fn state(&mut self, state: StateId, meter: &mut Meter) -> &S::State {
        self.registry.load(state, &mut self.cursor, meter);
        &self.cursor.state
    }

    /// Adds the states of a plan, and gives the plan without its returns to an earlier state.
    pub(crate) fn add_path(&mut self, plan: &[ActionId], meter: &mut Meter) -> Vec<ActionId> {
        self.state(StateId::START, meter);
        let mut states = vec![StateId::START];
        for &action in plan {
            self.cursor.apply(action, meter);
            let (id, _) = self.registry.insert_next(&self.cursor, action, meter);
            self.cursor.enter_next(id, meter);
            states.push(id);
        }
        let last: FxHashMap<_, _> = states.iter().map(|it| it.index()).zip(0..).collect();
        let leaving = |place: usize| Some(last[&states.get(place)?.index()]);
        let places = std::iter::successors(leaving(0), |&place: &usize| leaving(place + 1));
        places.filter_map(|place| plan.get(place).copied()).collect()
    }

    /// Finds the edges from `state`, unless they are known.
    pub(crate) fn expand(&mut self, state: StateId, meter: &mut Meter) -> Result<(), Stop> {
        if meter.is_due() {
            meter.spend(0)?;
            // This includes what the distances will take, and what their callers keep for a state.
            let lists = 16 * self.edges.items().len() + 64 * self.expanded.len() + 48 * self.len();
            self.memory.hold(self.registry.bytes()? + lists + 48 * self.dear.len())?;
        }
        if self.row(state).is_some() {
            return Ok(());
        }
        self.state(state, meter);
        let Self { space, registry, cursor, applicable, .. } = self;
        self.rows.resize(registry.len(), NONE);
        self.rows[state.index()] = self.expanded.len() as u32;
        self.expanded.push((state, space.is_goal(&cursor.state)));
        space.applicable(&cursor.state, applicable, meter);
        meter.add(work::neighbourhood_expand(applicable.len()));
        self.edges.push(applicable.iter().filter_map(|&action| {
            let cost = space.cost_in(&cursor.state, action);
            self.dear
                .extend((cost > space.cost(action)).then_some(((state.index(), action), cost)));
            let is_legal = cursor.apply(action, meter);
            is_legal.then(|| (action, registry.insert_next(cursor, action, meter).0))
        }));
        Ok(())
    }

    /// Expands states in the order in which they were met.
    pub(crate) fn expand_breadth_first(
        &mut self,
        until: Work,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        while self.first_open < self.len() && meter.done() < until {
            self.expand(StateId::new(self.first_open), meter)?;
            self.first_open += 1;
        }
        Ok(())
    }

    /// The distance from each state to a goal within the graph, by Dijkstra's method.
    pub(crate) fn distances(&self, meter: &mut Meter) -> Result<Vec<Distance>, Stop> {
        let all = self.edges.iter().zip(&self.expanded).flat_map(|(edges, &(from, _))| {
            let from = from.index() as u32;
            edges
                .iter()
                .filter_map(move |&(by, to)| Some((self.row(to)?, (by.index() as u32, from))))
        });
        let predecessors = Lists::grouped(self.expanded.len(), all);
        let goals = self.expanded.iter().filter(|it| it.1).map(|it| Reverse(((0, 0), it.0)));
        let (mut open, mut distances) = (BinaryHeap::from_iter(goals), vec![NO_WAY; self.len()]);
        open.iter().for_each(|Reverse((zero, goal))| distances[goal.index()] = *zero);
        while let Some(Reverse(((cost, length), state))) = open.pop() {
            let is_best = |_: &usize| (cost, length) == distances[state.index()];
            let edges = self.row(state).filter(is_best).map_or(&[][..], |row| &predecessors[row]);
            meter.spend(work::dijkstra_pop(edges.len()))?;
            for &(action, from) in edges {
                let own = self.cost(StateId::new(from as usize), ActionId::new(action as usize));
                let total = (cost.saturating_add(own), length + 1);
                if total < distances[from as usize] {
                    distances[from as usize] = total;
                    open.push(Reverse((total, StateId::new(from as usize))));
                }
            }
        }
        Ok(distances)
    }

    /// The cheapest plan within the graph, and of those the shortest.
    pub(crate) fn cheapest_plan(&self, meter: &mut Meter) -> Result<Option<Vec<ActionId>>, Stop> {
        let distances = self.distances(meter)?;
        let step_from = |state: StateId| {
            let through = |&&(action, next): &&Edge| {
                let (cost, length) = distances[next.index()];
                (cost.saturating_add(self.cost(state, action)), length)
            };
            self.successors(state).iter().min_by_key(through).filter(|_| !self.is_goal(state))
        };
        let steps = || std::iter::successors(step_from(StateId::START), |step| step_from(step.1));
        Ok((distances[0] != NO_WAY).then(|| steps().map(|step| step.0).collect()))
    }
}
