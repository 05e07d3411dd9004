//! A* (Hart, Nilsson and Raphael 1968), which looks for a plan that is cheaper than the best known.
//!
//! Its heuristics never overestimate, and it reopens a state to which it finds a cheaper way. So no
//! plan is cheaper than both the best known and the least f-value in its open list. That still holds
//! where it prunes, since a cheapest plan is always left.

use pegplan_base::limits::Stop;
use pegplan_base::meter::{Meter, Reservation};

use super::open_list::OpenList;
use super::pace::Pace;
use crate::search::bounds::{CostBounds, Tightening};
use crate::search::heuristics::{Admissible, INFINITE};
use crate::search::pruning::{ActionPruning, StatePruning};
use crate::search::shared::Shared;
use crate::search::space::SearchSpace;
use crate::search::space::cursor::{Cursor, StateId};
use crate::search::space::registry::StateRegistry;
use crate::task::ActionId;
use crate::work::{self, Work};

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
    action_pruning: Option<Box<dyn ActionPruning<S::State> + 'a>>,
    state_pruning: Option<Box<dyn StatePruning<S::State> + 'a>>,
    /// The successor as it was before another state took its place.
    successor: S::State,
    pace: Pace,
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
            action_pruning: None,
            state_pruning: None,
            successor: space.start().clone(),
            pace: Pace::default(),
            nodes: vec![Node { g: 0, h: 0 }],
            open,
            applicable: Vec::new(),
        }
    }

    /// The same search, which leaves out the actions that `pruning` allows.
    pub(crate) fn pruning_actions(
        self,
        pruning: Option<impl ActionPruning<S::State> + 'a>,
    ) -> Self {
        Self { action_pruning: pruning.map(|it| Box::new(it) as _), ..self }
    }

    /// Begins anew, with one state standing for many. Its heuristic and its bound stay.
    pub(crate) fn restart_with(&mut self, pruning: impl StatePruning<S::State> + 'a) {
        self.state_pruning = Some(Box::new(pruning));
        (self.registry, self.cursor) = (StateRegistry::new(self.space), Cursor::new(self.space));
        (self.nodes, self.open) = (vec![Node { g: 0, h: 0 }], OpenList::default());
        self.open.push((0, 0), StateId::START);
    }

    pub(crate) fn work_done(&self) -> Work {
        self.meter.done()
    }

    /// Queues the successors of the cursor's state that may lead to a plan cheaper than `upper`.
    fn expand(&mut self, Node { g, h: queued_h }: Node, upper: u64) -> Result<(), Stop> {
        let Self { space, cursor, meter, heuristic, .. } = self;
        let parent = &mut self.nodes[cursor.id.index()];
        parent.h = parent.h.max(heuristic.evaluate(&cursor.state, upper - g, meter)?);
        let parent_h = parent.h;
        if parent_h >= upper - g {
            return Ok(());
        }
        if H::IMPROVES && parent_h > queued_h {
            self.open.push_ahead((g + parent_h, parent_h), cursor.id);
            return Ok(());
        }
        space.applicable(&cursor.state, &mut self.applicable, meter);
        if let Some(pruning) = &mut self.action_pruning {
            pruning.prune(&cursor.state, &mut self.applicable, meter);
        }
        if let Some(pruning) = &mut self.state_pruning {
            pruning.prune(&cursor.state, &mut self.applicable, meter);
        }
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
            if let Some(pruning) = &self.state_pruning {
                self.successor.clone_from(&cursor.next);
                pruning.canonicalize(&mut cursor.next, meter);
            }
            let (id, is_new) = self.registry.insert_next(cursor, action, meter);
            if is_new {
                // An incremental heuristic needs the state that the action really leads to.
                if self.state_pruning.is_some() {
                    std::mem::swap(&mut cursor.next, &mut self.successor);
                }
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
        let until = self.pace.allowance(until, self.meter.done(), bounds);
        while self.meter.done() < until {
            self.meter.spend(0)?;
            let nodes = size_of_val(&self.nodes[..]);
            let bytes = self.registry.bytes()? + nodes + self.open.bytes();
            if bytes > self.reserved {
                self.reserved = bytes.next_multiple_of(PAGE);
                self.memory.hold(self.reserved)?;
            }
            let ((f, h), id) = self.open.pop().unwrap_or(((INFINITE, 0), StateId::START));
            // That there is no plan at all is for other methods to say, with their reasons.
            if f.min(bounds.cutoff()) == INFINITE {
                return Err(Stop::Incomplete);
            }
            self.pace.note(f, self.meter.done());
            bounds.lower = bounds.lower.max(f).min(bounds.cutoff());
            if bounds.are_settled() {
                break;
            }
            let g = f - h;
            self.meter.add(work::astar_pop());
            if g > self.nodes[id.index()].g {
                continue;
            }
            self.shared.count_expansion();
            self.registry.load(id, &mut self.cursor, &mut self.meter);
            if self.space.is_goal(&self.cursor.state) {
                let mut plan = self.registry.path_to(id);
                if let Some(pruning) = &self.state_pruning {
                    plan = pruning.unfold(&plan, &mut self.meter);
                }
                bounds.offer(self.space.cost_of(&plan), &plan);
            } else {
                self.expand(Node { g, h }, bounds.cutoff())?;
            }
        }
        Ok(())
    }
}
