//! A* (Hart, Nilsson and Raphael 1968), which looks for a plan that is cheaper than the best known.
//!
//! Its heuristics never overestimate, and it reopens a state to which it finds a cheaper way. So no
//! plan is cheaper than both the best known and the least f-value in its open list.

use pegplan_base::limits::Stop;
use pegplan_base::meter::{Meter, Reservation};

use super::open_list::OpenList;
use crate::search::bounds::{CostBounds, Tightening};
use crate::search::heuristics::{Admissible, INFINITE};
use crate::search::shared::Shared;
use crate::search::space::SearchSpace;
use crate::search::space::cursor::{Cursor, StateId};
use crate::search::space::registry::StateRegistry;
use crate::task::ActionId;
use crate::work::{self, Work};

/// While another search has proved a higher bound, this one's work counts so many times over.
const HANDICAP: Work = 4;
/// Memory is reserved in steps of so many bytes, since all the methods count it in one place.
const PAGE: usize = 4096;

/// The cost of the best way to a state, and the estimate of the rest.
#[derive(Clone, Copy)]
struct Node {
    g: u64,
    h: u64,
}

pub(crate) struct AStar<'a, S: SearchSpace, Q, H> {
    space: &'a S,
    shared: &'a Shared<'a>,
    meter: Meter<'a>,
    memory: Reservation,
    reserved: usize,
    registry: StateRegistry<'a, S>,
    cursor: Cursor<'a, S>,
    /// It is asked about every successor, and spares many a look in the registry.
    quick: Q,
    /// It is asked about a state when that is new, and again when it is expanded.
    heuristic: H,
    /// The highest bound that this search has proved.
    proved: u64,
    nodes: Vec<Node>,
    /// By g + h, and then by h.
    open: OpenList<(u64, u64), StateId>,
    applicable: Vec<ActionId>,
}

impl<'a, S: SearchSpace, Q: Admissible<S::State>, H: Admissible<S::State>> AStar<'a, S, Q, H> {
    pub(crate) fn new(space: &'a S, shared: &'a Shared<'a>, quick: Q, heuristic: H) -> Self {
        let mut open = OpenList::default();
        open.push((0, 0), StateId::START);
        Self {
            space,
            shared,
            meter: shared.meter(),
            memory: shared.reservation(),
            reserved: 0,
            registry: StateRegistry::new(space),
            cursor: Cursor::new(space),
            quick,
            heuristic,
            proved: 0,
            nodes: vec![Node { g: 0, h: 0 }],
            open,
            applicable: Vec::new(),
        }
    }

    /// Queues the successors of the cursor's state that may lead to a plan cheaper than `upper`.
    fn expand(&mut self, g: u64, upper: u64) -> Result<(), Stop> {
        let Self { space, cursor, meter, heuristic, .. } = self;
        let parent = &mut self.nodes[cursor.id.index()];
        parent.h = parent.h.max(heuristic.evaluate(&cursor.state, upper - g, meter)?);
        let parent_h = parent.h;
        if parent_h >= upper - g {
            return Ok(());
        }
        space.applicable(&cursor.state, &mut self.applicable, meter);
        for &action in &self.applicable {
            let cost = space.cost_in(&cursor.state, action);
            let g = g.saturating_add(cost);
            if g >= upper || !cursor.apply(action, meter) {
                continue;
            }
            if Q::READS_DERIVED_ATOMS {
                cursor.derive_next(meter);
            }
            let (enough, pathmax) = (upper - g, parent_h.saturating_sub(cost));
            let mut h = pathmax.max(self.quick.evaluate(&cursor.next, enough, meter)?);
            if h >= enough {
                continue;
            }
            let (id, is_new) = self.registry.insert_next(cursor, action, meter);
            if is_new {
                if H::READS_DERIVED_ATOMS && !Q::READS_DERIVED_ATOMS {
                    cursor.derive_next(meter);
                }
                h = h.max(heuristic.evaluate_successor(&cursor.next, action, enough, meter)?);
                self.nodes.push(Node { g, h });
            } else if g < self.nodes[id.index()].g {
                self.registry.reroute(id, cursor.id, action);
                h = h.max(self.nodes[id.index()].h);
                self.nodes[id.index()] = Node { g, h };
            } else {
                continue;
            }
            if h < enough {
                self.open.push_ahead((g + h, h), id);
                meter.add(work::astar_push());
            }
            meter.spend(0)?;
        }
        Ok(())
    }
}

impl<S: SearchSpace, Q: Admissible<S::State>, H: Admissible<S::State>> Tightening
    for AStar<'_, S, Q, H>
{
    fn tighten(&mut self, bounds: &mut CostBounds, until: Work) -> Result<(), Stop> {
        self.shared.report();
        while self.meter.done() < until {
            self.meter.spend(0)?;
            let nodes = size_of_val(&self.nodes[..]);
            let bytes = self.registry.bytes()? + nodes + self.open.bytes();
            if bytes > self.reserved {
                self.reserved = bytes.next_multiple_of(PAGE);
                self.memory.hold(self.reserved)?;
            }
            let ((f, h), id) = self.open.pop().unwrap_or(((INFINITE, 0), StateId::START));
            self.proved = self.proved.max(f);
            bounds.lower = bounds.lower.max(f).min(bounds.cutoff());
            if bounds.are_settled() {
                break;
            }
            let (work_before, g) = (self.meter.done(), f - h);
            self.meter.add(work::astar_pop());
            if g > self.nodes[id.index()].g {
                continue;
            }
            self.shared.count_expansion();
            self.registry.load(id, &mut self.cursor, &mut self.meter);
            if self.space.is_goal(&self.cursor.state) {
                let plan = self.registry.path_to(id);
                bounds.offer(self.space.cost_of(&plan), &plan);
            } else {
                self.expand(g, bounds.cutoff())?;
            }
            if self.proved < bounds.lower {
                self.meter.add(((HANDICAP - 1) * (self.meter.done() - work_before)) as usize);
            }
        }
        Ok(())
    }
}
