//! Anytime column search (Vadlamudi and others 2012): it keeps a queue for each depth, and sweeps
//! over the depths, taking the best state of each. So it is a beam search that widens as it runs.
//!
//! It is lazy: a successor waits under its parent's relaxed plan, less its own action if that is a
//! helpful one. It prunes by an estimate that may be too high, so its failure proves nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;

use crate::search::heuristics::{INFINITE, RelaxedPlanning};
use crate::search::space::SearchSpace;
use crate::search::space::cursor::{Cursor, StateId};
use crate::search::space::registry::StateRegistry;
use crate::task::ActionId;
use crate::work;

/// How a search weighs what it knows.
pub(super) struct Ranking {
    /// The estimate counts so many times as much as the cost so far.
    pub(super) weight: f32,
    /// It is added to the cost of each action, so that those that cost nothing count too.
    pub(super) step: f32,
    /// A state is pruned if this part of its estimate would take it past the bound.
    pub(super) trust: f32,
}

/// A rank, a random number for ties, and the state and action that give a successor.
type Waiting = Reverse<(u32, u32, StateId, ActionId)>;

/// The cost of the best way to a state, and the least that a plan through it is taken to cost.
#[derive(Clone, Copy)]
struct Node {
    g: u64,
    least: u64,
}

pub(super) struct ColumnSearch<'a, S: SearchSpace, H> {
    space: &'a S,
    registry: StateRegistry<'a, S>,
    cursor: Cursor<'a, S>,
    heuristic: H,
    /// The only ones that it takes.
    actions: Vec<ActionId>,
    ranking: Ranking,
    random: Rng,
    nodes: Vec<Node>,
    columns: Vec<BinaryHeap<Waiting>>,
    waiting: usize,
    /// The column whose turn it is.
    depth: usize,
    /// It looks for plans that cost less than this.
    pub(super) bound: u64,
    pub(super) evaluations: usize,
}

impl<'a, S: SearchSpace, H: RelaxedPlanning<S::State>> ColumnSearch<'a, S, H> {
    /// It stands at `start`, and takes only the actions that `heuristic` knows.
    pub(super) fn new(
        space: &'a S,
        start: &S::State,
        heuristic: H,
        bound: u64,
        ranking: Ranking,
        random: Rng,
    ) -> Self {
        let mut actions = heuristic.relaxation().actions.clone();
        actions.retain(|&action| action != ActionId::NONE);
        actions.sort_unstable();
        actions.dedup();
        let mut cursor = Cursor::new(space);
        cursor.jump_to(start);
        cursor.id = StateId::START;
        Self {
            space,
            registry: StateRegistry::starting_at(space, start),
            cursor,
            heuristic,
            actions,
            ranking,
            random,
            nodes: vec![Node { g: 0, least: 0 }],
            columns: Vec::new(),
            waiting: 0,
            depth: 0,
            bound,
            evaluations: 0,
        }
    }

    pub(super) fn bytes(&self) -> Result<usize, Stop> {
        let lists = size_of_val(&self.nodes[..]) + 2 * self.waiting * size_of::<Waiting>();
        Ok(self.registry.bytes()? + lists + 100 * self.heuristic.relaxation().actions.len())
    }

    /// The state at which it stands.
    pub(super) fn state(&self) -> &S::State {
        &self.cursor.state
    }

    pub(super) fn path(&self) -> Vec<ActionId> {
        self.registry.path_to(self.cursor.id)
    }

    /// Queues the successors of the state at which it stands.
    pub(super) fn expand(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let Self { space, cursor: Cursor { state, id, .. }, heuristic, .. } = self;
        self.evaluations += 1;
        let length = heuristic.evaluate(state, INFINITE, meter)?;
        if length == INFINITE {
            return Ok(());
        }
        let Ranking { weight, step, trust } = self.ranking;
        let costs =
            heuristic.actions().iter().map(|&it| space.cost(it).saturating_mul(heuristic.uses(it)));
        let (node, h) = (&mut self.nodes[id.index()], costs.fold(0, u64::saturating_add) as f32);
        if self.evaluations == 1 {
            // An estimate that is too high at the start is likely to stay so.
            self.ranking.trust = trust * (self.bound as f32 / h).min(1.0);
        }
        node.least = node.g.saturating_add((self.ranking.trust * h) as u64);
        if node.least >= self.bound {
            return Ok(());
        }
        self.columns.resize_with(self.columns.len().max(self.depth + 1), BinaryHeap::new);
        let column = &mut self.columns[self.depth];
        let (rank, before) = (node.g as f32 + weight * (h + step * length as f32), column.len());
        for &action in self.actions.iter().filter(|&&action| space.is_applicable(state, action)) {
            let cost = space.cost_in(state, action) as f32 + step;
            let gain = if heuristic.is_preferred(state, action) { weight * cost } else { 0.0 };
            // The bits of numbers that are not negative are in their order.
            let rank = (rank + cost - gain).max(0.0).to_bits();
            column.push(Reverse((rank, self.random.u32(..), *id, action)));
        }
        self.waiting += column.len() - before;
        meter.add(work::column_push(self.actions.len(), column.len() - before));
        Ok(())
    }

    /// Goes to the next state that is new, or cheaper than it was. False means that none is left.
    pub(super) fn step(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        while self.waiting > 0 {
            self.depth %= self.columns.len();
            let Some(Reverse((_, _, parent, action))) = self.columns[self.depth].pop() else {
                self.depth += 1;
                meter.add(work::test_action());
                continue;
            };
            self.waiting -= 1;
            meter.spend(work::column_pop())?;
            let Node { g, least } = self.nodes[parent.index()];
            if g.saturating_add(self.space.cost(action)).max(least) >= self.bound {
                continue;
            }
            self.registry.load(parent, &mut self.cursor, meter);
            let g = g.saturating_add(self.space.cost_in(&self.cursor.state, action));
            if g >= self.bound || !self.cursor.apply(action, meter) {
                continue;
            }
            match self.registry.insert_next(&self.cursor, action, meter) {
                (id, true) => {
                    self.nodes.push(Node { g, least: g });
                    self.cursor.enter_next(id, meter);
                }
                (id, false) if g < self.nodes[id.index()].g => {
                    self.registry.reroute(id, parent, action);
                    self.nodes[id.index()] = Node { g, least: g };
                    self.cursor.enter_next(id, meter);
                }
                _ => continue,
            }
            self.depth += 1;
            return Ok(true);
        }
        Ok(false)
    }
}
