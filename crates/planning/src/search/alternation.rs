//! Greedy best-first search that takes its states from several queues in turn.
//!
//! It is lazy: a successor waits under its parent's values, and is made and evaluated only when its
//! turn comes. So one entry stands for all of a state's successors. The queues go by the relaxed
//! plan and by the landmark count, with preferred actions ahead after each progress (Richter and
//! Westphal 2010), and by novelty (Corrêa and Seipp 2025).

use fastrand::Rng;
use pegplan_base::limits::Stop;
use pegplan_sat::Halt;

use super::lookahead::Lookahead;
use super::novelty::NoveltyTable;
use super::queues::OpenList;
use super::relaxed_plan::RelaxedPlanner;
use super::space::Cursor;
use super::spending::Spending;
use super::store::StateStore;
use super::turns::{Finding, Resumable, Work};
use super::{Analysis, exhausted, plan_found};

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
    state: u32,
    left: u32,
    first: usize,
}

pub(super) struct Alternation<'a> {
    analysis: &'a Analysis<'a>,
    spending: Spending<'a>,
    store: StateStore<'a>,
    cursor: Cursor<'a>,
    planner: RelaxedPlanner<'a>,
    novelty: NoveltyTable,
    lookahead: Option<Lookahead<'a>>,
    /// Breaks ties, if they are not to go by the order of the actions.
    random: Option<Rng>,
    queues: [OpenList<(u64, u32), Successors>; QUEUES],
    turns_taken: [i64; QUEUES],
    /// The applicable actions of each expanded state, the preferred ones first.
    actions: Vec<u32>,
    applicable: Vec<u32>,
    /// For each state its depth and landmark count, and the landmarks reached on the way to it.
    marks: Vec<(u32, u32)>,
    all_reached: Vec<u64>,
    reached: Vec<u64>,
    lowest: [u64; 2],
    /// The parent of the state that `cursor` is at, if that is yet to be expanded.
    unexpanded: Option<u32>,
}

impl<'a> Alternation<'a> {
    /// With a `seed` other than 0, ties between actions are broken at random.
    pub(super) fn new(analysis: &'a Analysis<'a>, looks_ahead: bool, seed: u64) -> Self {
        let mut random = (seed != 0).then(|| Rng::with_seed(seed));
        let weight = || random.as_mut().map_or(1, |random| random.u64(2..=3));
        let Analysis { space, relaxation, landmarks, shared, .. } = analysis;
        let spending = shared.spending();
        Self {
            analysis,
            store: StateStore::new(space),
            cursor: Cursor::new(space),
            planner: RelaxedPlanner::new(space, relaxation, weight),
            novelty: NoveltyTable::new(space.atoms.len(), spending.spare_bytes()),
            lookahead: looks_ahead.then(|| Lookahead::new(space, relaxation)),
            random,
            queues: Default::default(),
            turns_taken: [0; QUEUES],
            actions: Vec::new(),
            applicable: Vec::new(),
            marks: Vec::new(),
            all_reached: Vec::new(),
            reached: landmarks.none(),
            lowest: [u64::MAX; 2],
            unexpanded: Some(0),
            spending,
        }
    }

    pub(super) fn work(&self) -> Work {
        self.spending.work
    }

    pub(super) fn states(&self) -> usize {
        self.store.len()
    }

    fn bytes(&self) -> Result<usize, Stop> {
        let queues: usize = self.queues.iter().map(OpenList::bytes).sum();
        let lists = 4 * self.actions.len() + 8 * (self.marks.len() + self.all_reached.len());
        Ok(self.store.bytes()? + self.novelty.bytes() + queues + lists)
    }

    /// The next state and action, from the queue that has had the fewest turns.
    fn pop(&mut self) -> Option<(u32, u32)> {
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
        self.spending.add(120);
        Some((state, self.actions[first]))
    }

    /// Moves the cursor on to its successor by `step`, if that is a new state.
    fn enter(&mut self, step: u32) -> bool {
        let (id, is_new) = self.store.insert_next(&self.cursor, step, &mut self.spending);
        if is_new {
            self.unexpanded = Some(self.cursor.id);
            self.cursor.derive_next(&mut self.spending);
            self.cursor.enter_next(id);
        }
        is_new
    }

    /// Evaluates the new state that the cursor is at, and queues its successors unless it is a dead end.
    fn expand(&mut self, parent: u32) -> bool {
        let Analysis { space, landmarks, .. } = self.analysis;
        let Self { cursor, spending, reached, planner, applicable, .. } = self;
        let state = &cursor.state;
        spending.count_state();
        landmarks.reach(reached, state, spending);
        let count = landmarks.count(reached, state, spending) as u64;
        let (depth, count_before) =
            self.marks.get(parent as usize).copied().unwrap_or((0, u32::MAX));
        self.marks.push((depth + 1, count as u32));
        self.all_reached.extend_from_slice(reached);
        if space.is_dead_end(state, spending) {
            return false;
        }
        let Some(distance) = planner.evaluate(state, spending) else { return false };
        if distance < self.lowest[0] || count < self.lowest[1] {
            self.lowest = [distance.min(self.lowest[0]), count.min(self.lowest[1])];
            self.turns_taken[PREFERRED_BY_RELAXED_PLAN] -= BOOST;
            self.turns_taken[PREFERRED_BY_LANDMARKS] -= BOOST;
        }
        let is_entry = count != u64::from(count_before);
        let novelty = self.novelty.rate(count, state, &cursor.next, is_entry, spending) as u64;

        spending.add(space.applicable(state, applicable) + 15 * applicable.len() + 400);
        if let Some(random) = &mut self.random {
            random.shuffle(applicable);
        }
        let first = self.actions.len();
        let mut take = |test: &dyn Fn(u32) -> bool| {
            self.actions.extend(applicable.extract_if(.., |&mut action| test(action)));
            (self.actions.len() - first) as u32
        };
        take(&|action| planner.is_helpful(action));
        let preferred = take(&|action| {
            space.adds[action as usize]
                .iter()
                .any(|&atom| landmarks.is_wanted(reached, state, atom))
        });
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
        true
    }

    /// Follows the relaxed plan of the state that was just expanded, and goes where it ends.
    fn look_ahead(&mut self) {
        let Self { lookahead: Some(lookahead), spending, .. } = self else { return };
        lookahead.begin(&self.cursor.state, &self.planner, spending);
        while lookahead.step(spending) {
            self.analysis.landmarks.reach(&mut self.reached, &lookahead.cursor.state, spending);
        }
        if lookahead.actions.len() > 1 {
            self.cursor.next.copy_from_slice(&lookahead.cursor.state);
            let step = self.store.run_of(&lookahead.actions);
            self.enter(step);
        }
    }
}

impl Resumable for Alternation<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        while self.spending.work < until {
            if self.spending.check()? {
                self.spending.hold(self.bytes()?)?;
                self.analysis.shared.report("states");
            }
            if let Some(parent) = self.unexpanded.take() {
                self.cursor.id = self.marks.len() as u32;
                if self.analysis.space.is_goal(&self.cursor.state) {
                    return Ok(plan_found(self.store.path_to(self.cursor.id)));
                }
                if self.expand(parent) {
                    self.look_ahead();
                }
                continue;
            }
            let Some((parent, action)) = self.pop() else { return Ok(exhausted(&self.store)) };
            self.store.load(parent, &mut self.cursor, &mut self.spending);
            if self.cursor.apply(action, &mut self.spending) && self.enter(action) {
                let words = self.reached.len();
                self.reached.copy_from_slice(&self.all_reached[parent as usize * words..][..words]);
            }
        }
        Ok(None)
    }
}
