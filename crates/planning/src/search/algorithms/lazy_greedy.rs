//! Greedy best-first search with alternation: it takes its states from several queues in turn.
//!
//! It is lazy: a successor waits under its parent's values, and is made and evaluated only when its
//! turn comes. So one entry stands for all of a state's successors. The queues go by the relaxed
//! plan and by the landmark count, with preferred actions ahead after each progress (Richter and
//! Westphal 2010), and by novelty (Corrêa and Seipp 2025).

use fastrand::Rng;
use pegplan_base::limits::Stop;
use pegplan_base::meter::{Meter, Reservation};
use pegplan_sat::Halt;

use super::lookahead::Lookahead;
use super::open_list::OpenList;
use super::restarts::Measured;
use crate::search::heuristics::landmark_count::LandmarkCount;
use crate::search::heuristics::novelty::NoveltyTable;
use crate::search::heuristics::{Heuristic, INFINITE, RelaxedPlanning};
use crate::search::shared::Shared;
use crate::search::space::cursor::{Cursor, StateId};
use crate::search::space::dominance::Dominance;
use crate::search::space::registry::{StateRegistry, Step};
use crate::search::space::{SearchSpace, SearchState};
use crate::search::turns::{Finding, Resumable};
use crate::task::ActionId;
use crate::work::{self, Work};

/// It has every successor, so the search is over when it is empty.
const BY_RELAXED_PLAN: usize = 0;
const PREFERRED_BY_RELAXED_PLAN: usize = 1;
const PREFERRED_BY_LANDMARKS: usize = 2;
const BY_NOVELTY: usize = 3;
const QUEUES: usize = 4;
/// The turns that the preferred queues gain when a heuristic reaches a new low.
const BOOST: i64 = 1000;

/// The successors of a state by `left` actions, which begin at `first` in the list of all.
#[derive(Clone, Copy)]
struct Successors {
    state: StateId,
    left: u32,
    first: usize,
}

pub(crate) struct LazyGreedy<'a, S: SearchSpace, H> {
    space: &'a S,
    shared: &'a Shared<'a>,
    meter: Meter<'a>,
    memory: Reservation,
    registry: StateRegistry<'a, S>,
    cursor: Cursor<'a, S>,
    heuristic: H,
    makes_relaxed_plans: bool,
    landmarks: LandmarkCount<'a>,
    novelty: NoveltyTable,
    dominance: Option<Dominance>,
    lookahead: Option<Lookahead<'a, S>>,
    /// Breaks ties, if they are not to go by the order of the actions.
    random: Option<Rng>,
    queues: [OpenList<(u64, u32), Successors>; QUEUES],
    turns_taken: [i64; QUEUES],
    /// The applicable actions of each expanded state, the preferred ones first.
    actions: Vec<ActionId>,
    applicable: Vec<ActionId>,
    /// For each state its depth and landmark count.
    marks: Vec<(u32, u32)>,
    lowest: [u64; 2],
    /// The parent of the state that `cursor` is at, if that is yet to be expanded.
    unexpanded: Option<StateId>,
}

impl<'a, S: SearchSpace, H: RelaxedPlanning<S::State>> LazyGreedy<'a, S, H> {
    pub(crate) fn new(
        space: &'a S,
        shared: &'a Shared<'a>,
        heuristic: H,
        landmarks: LandmarkCount<'a>,
        looks_ahead: bool,
        random: Option<Rng>,
    ) -> Self {
        Self {
            space,
            shared,
            meter: shared.meter(),
            memory: shared.reservation(),
            registry: StateRegistry::new(space),
            cursor: Cursor::new(space),
            novelty: NoveltyTable::new(space.atom_count(), shared.spare_bytes()),
            dominance: space.dominance(shared.spare_bytes()),
            lookahead: looks_ahead.then(|| Lookahead::new(space, heuristic.relaxation())),
            heuristic,
            makes_relaxed_plans: true,
            landmarks,
            random,
            queues: Default::default(),
            turns_taken: [0; QUEUES],
            actions: Vec::new(),
            applicable: Vec::new(),
            marks: Vec::new(),
            lowest: [u64::MAX; 2],
            unexpanded: Some(StateId::START),
        }
    }

    /// Goes by landmarks and novelty alone, which makes a state many times quicker.
    pub(crate) fn without_relaxed_plans(self) -> Self {
        Self { makes_relaxed_plans: false, ..self }
    }

    fn bytes(&self) -> Result<usize, Stop> {
        let queues: usize = self.queues.iter().map(OpenList::bytes).sum();
        let lists = 4 * self.actions.len() + 8 * self.marks.len() + self.landmarks.bytes();
        let tables = self.novelty.bytes() + self.dominance.as_ref().map_or(0, Dominance::bytes);
        Ok(self.registry.bytes()? + tables + queues + lists)
    }

    /// The next state and action, from the queue that has had the fewest turns.
    fn pop(&mut self) -> Option<(StateId, ActionId)> {
        if self.queues[BY_RELAXED_PLAN].is_empty() {
            return None;
        }
        let open = (0..QUEUES).filter(|&queue| !self.queues[queue].is_empty());
        let chosen = open.min_by_key(|&queue| self.turns_taken[queue])?;
        self.turns_taken[chosen] += 1;
        let queue = &mut self.queues[chosen];
        let (key, Successors { state, left, first }) = queue.pop()?;
        if left > 1 {
            queue.push_ahead(key, Successors { state, left: left - 1, first: first + 1 });
        }
        self.meter.add(work::greedy_pop());
        Some((state, self.actions[first]))
    }

    /// Moves the cursor on to its successor by `step`, if that is a new state.
    fn enter(&mut self, step: Step) -> bool {
        let (id, is_new) = self.registry.insert_next(&self.cursor, step, &mut self.meter);
        if is_new {
            self.unexpanded = Some(self.cursor.id);
            self.cursor.enter_next(id, &mut self.meter);
        }
        is_new
    }

    /// Evaluates the new state that the cursor is at, and queues its successors unless it is a dead end.
    fn expand(&mut self, parent: StateId) -> Result<bool, Stop> {
        let Self { space, cursor, meter, heuristic, landmarks, applicable, .. } = self;
        let state = &cursor.state;
        self.shared.count_expansion();
        let count = landmarks.evaluate(state, INFINITE, meter)?;
        landmarks.keep_path();
        let (depth, count_before) =
            self.marks.get(parent.index()).copied().unwrap_or((0, u32::MAX));
        self.marks.push((depth + 1, count as u32));
        let is_covered = self.dominance.as_mut().is_some_and(|it| it.covers(state, meter));
        if is_covered || space.is_dead_end(state, meter) {
            return Ok(false);
        }
        let distance = if self.makes_relaxed_plans {
            heuristic.evaluate(state, INFINITE, meter)?
        } else {
            count
        };
        if distance == INFINITE {
            return Ok(false);
        }
        if distance < self.lowest[0] || count < self.lowest[1] {
            self.lowest = [distance.min(self.lowest[0]), count.min(self.lowest[1])];
            self.turns_taken[PREFERRED_BY_RELAXED_PLAN] -= BOOST;
            self.turns_taken[PREFERRED_BY_LANDMARKS] -= BOOST;
        }
        let is_entry = count != u64::from(count_before);
        let novelty = self.novelty.rate(count, state, cursor.next.atoms(), is_entry, meter) as u64;

        space.applicable(state, applicable, meter);
        meter.add(work::greedy_push(applicable.len()));
        if let Some(random) = &mut self.random {
            random.shuffle(applicable);
        }
        let first = self.actions.len();
        let mut take = |test: &dyn Fn(ActionId) -> bool| {
            self.actions.extend(applicable.extract_if(.., |&mut action| test(action)));
            (self.actions.len() - first) as u32
        };
        take(&|action| heuristic.is_preferred(state, action));
        let preferred = take(&|action| landmarks.is_preferred(state, action));
        let all = take(&|_| true);
        for (queue, key, left) in [
            (BY_RELAXED_PLAN, (distance, 0), all),
            (PREFERRED_BY_RELAXED_PLAN, (distance, 0), preferred),
            (PREFERRED_BY_LANDMARKS, (count, 0), preferred),
            (BY_NOVELTY, (novelty << 32 | count, depth), all),
        ] {
            if left > 0 {
                self.queues[queue].push(key, Successors { state: cursor.id, left, first });
            }
        }
        Ok(true)
    }

    /// Follows the relaxed plan of the state that was just expanded, and goes where it ends.
    fn look_ahead(&mut self) {
        let Self { lookahead: Some(lookahead), meter, .. } = self else { return };
        lookahead.begin(&self.cursor.state, &self.heuristic, meter);
        while lookahead.step(self.heuristic.relaxation(), meter) {
            self.landmarks.extend_path(lookahead.cursor.state.atoms(), meter);
        }
        if lookahead.actions.len() > 1 {
            self.cursor.next.clone_from(&lookahead.cursor.state);
            let step = self.registry.run_of(&lookahead.actions);
            self.enter(step);
        }
    }
}

impl<S: SearchSpace, H: RelaxedPlanning<S::State>> Measured for LazyGreedy<'_, S, H> {
    fn work(&self) -> Work {
        self.meter.done()
    }

    fn states(&self) -> usize {
        self.registry.len()
    }
}

impl<S: SearchSpace, H: RelaxedPlanning<S::State>> Resumable for LazyGreedy<'_, S, H> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        while self.meter.done() < until {
            if self.meter.is_due() {
                self.meter.spend(0)?;
                self.memory.hold(self.bytes()?)?;
                self.shared.report();
            }
            if let Some(parent) = self.unexpanded.take() {
                self.cursor.id = StateId::new(self.marks.len());
                if self.space.is_goal(&self.cursor.state) {
                    return Ok(Some(Finding::Plan(self.registry.path_to(self.cursor.id))));
                }
                if self.expand(parent)? {
                    self.look_ahead();
                }
                continue;
            }
            let Some((parent, action)) = self.pop() else {
                return Ok(Some(Finding::exhausted(self.registry.len())));
            };
            self.registry.load(parent, &mut self.cursor, &mut self.meter);
            if self.cursor.apply(action, &mut self.meter) && self.enter(action.into()) {
                self.landmarks.resume_path(parent);
            }
        }
        Ok(None)
    }
}
