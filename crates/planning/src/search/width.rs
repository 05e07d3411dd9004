//! Best-first width search (Lipovetzky and Geffner 2017): the most novel state first, and among
//! those the one with the fewest landmarks left.
//!
//! Novelty is judged among states with as many landmarks left and as many subgoals met, of a relaxed
//! plan that is made only where the count falls. So a state costs a small part of an evaluation.
//! Successors with nothing new are not even stored. Their parent is expanded again, in full, once
//! no novel state is left, which makes the search complete.

use pegplan_base::limits::Stop;
use pegplan_sat::Halt;

use super::atoms::{Atom, NONE};
use super::novelty::{Novelty, NoveltyTable};
use super::queues::OpenList;
use super::relaxed_plan::RelaxedPlanner;
use super::space::Cursor;
use super::spending::Spending;
use super::store::StateStore;
use super::turns::{Finding, Resumable, Work};
use super::{Analysis, bits, exhausted, plan_found};

/// What a state has of the relaxed plan that was made last on the way to it.
#[derive(Clone, Copy)]
struct Subgoals {
    /// The number of that plan, or none if the state is to have its own.
    plan: u32,
    met: u32,
    /// The last of them in the search's list.
    last: u32,
}

const UNPLANNED: Subgoals = Subgoals { plan: NONE, met: 0, last: NONE };

pub(super) struct WidthSearch<'a> {
    analysis: &'a Analysis<'a>,
    spending: Spending<'a>,
    store: StateStore<'a>,
    cursor: Cursor<'a>,
    planner: RelaxedPlanner<'a>,
    novelty: NoveltyTable,
    /// By novelty, landmarks left and depth.
    open: OpenList<(Novelty, u32, u32), u32>,
    subgoals: Vec<Subgoals>,
    /// The atoms that each relaxed plan adds for a purpose, as sets that lie end to end.
    plans: Vec<u64>,
    /// Subgoals that were met, each with the place of the one before it.
    met: Vec<(Atom, u32)>,
    unmet: Vec<u64>,
    applicable: Vec<u32>,
    /// For each state, the landmarks reached on the way to it.
    all_reached: Vec<u64>,
    reached: Vec<u64>,
}

impl<'a> WidthSearch<'a> {
    pub(super) fn new(analysis: &'a Analysis<'a>) -> Self {
        let Analysis { space, relaxation, shared, landmarks, .. } = analysis;
        let mut spending = shared.spending();
        let mut reached = landmarks.none();
        landmarks.reach(&mut reached, &space.start, &mut spending);
        let mut open = OpenList::default();
        let left = landmarks.count(&reached, &space.start, &mut spending) as u32;
        open.push((Novelty::NewAtom, left, 0), 0);
        Self {
            analysis,
            store: StateStore::new(space),
            cursor: Cursor::new(space),
            planner: RelaxedPlanner::new(space, relaxation, || 1),
            novelty: NoveltyTable::new(space.atoms.len(), spending.spare_bytes()),
            open,
            subgoals: vec![UNPLANNED],
            plans: Vec::new(),
            met: Vec::new(),
            unmet: bits::empty(space.atoms.len()),
            applicable: Vec::new(),
            all_reached: reached.clone(),
            reached,
            spending,
        }
    }

    fn bytes(&self) -> Result<usize, Stop> {
        let lists = 12 * self.subgoals.len()
            + 8 * (self.plans.len() + self.met.len() + self.all_reached.len());
        Ok(self.store.bytes()? + self.novelty.bytes() + self.open.bytes() + lists)
    }

    /// The landmark count of the cursor's successor, whose landmarks it leaves in `reached`.
    fn landmarks_left(&mut self) -> u32 {
        let Self { analysis: Analysis { landmarks, .. }, cursor, reached, spending, .. } = self;
        let words = reached.len();
        reached.copy_from_slice(&self.all_reached[cursor.id as usize * words..][..words]);
        landmarks.reach(reached, &cursor.next, spending);
        landmarks.count(reached, &cursor.next, spending) as u32
    }

    /// Finds the subgoals that are yet to be met in the cursor's state, unless it is a dead end.
    fn recall_subgoals(&mut self) -> Option<Subgoals> {
        let (words, own) = (self.unmet.len(), &mut self.subgoals[self.cursor.id as usize]);
        if own.plan == NONE {
            self.planner.evaluate(&self.cursor.state, &mut self.spending)?;
            own.plan = (self.plans.len() / words) as u32;
            let atoms = self.planner.subgoals.iter().copied();
            let atoms = atoms.filter(|&atom| self.analysis.relaxation.is_of_states(atom));
            let atoms = atoms.filter(|&atom| !bits::has(&self.cursor.state, atom));
            self.plans.extend(bits::of(self.analysis.space.atoms.len(), atoms));
        }
        self.unmet.copy_from_slice(&self.plans[own.plan as usize * words..][..words]);
        let mut place = own.last;
        while let Some(&(atom, before)) = self.met.get(place as usize) {
            bits::remove(&mut self.unmet, atom);
            place = before;
        }
        self.spending.add(words + 5 * own.met as usize);
        Some(*own)
    }

    /// Queues the successors of the cursor's state: the novel ones, or else all.
    fn expand(&mut self, takes_all: bool, left: u32, depth: u32) -> Result<(), Stop> {
        if self.analysis.space.is_dead_end(&self.cursor.state, &mut self.spending) {
            return Ok(());
        }
        let Some(own) = self.recall_subgoals() else { return Ok(()) };
        let class = |left: u32, met: u32| u64::from(left) << 32 | u64::from(met);
        self.spending.add(self.analysis.space.applicable(&self.cursor.state, &mut self.applicable));
        let mut has_skipped = false;
        for place in 0..self.applicable.len() {
            self.keep_to_budget()?;
            let action = self.applicable[place];
            if !self.cursor.apply(action, &mut self.spending) {
                continue;
            }
            if takes_all && !self.store.insert_next(&self.cursor, action, &mut self.spending).1 {
                continue;
            }
            self.cursor.derive_next(&mut self.spending);
            let next_left = self.landmarks_left();
            let Cursor { state, next, .. } = &self.cursor;
            let (mut subgoals, listed) = (UNPLANNED, self.met.len());
            if next_left >= left {
                subgoals = own;
                for atom in bits::members_of(next, &self.unmet, |next, unmet| next & unmet) {
                    self.met.push((atom, subgoals.last));
                    subgoals.last = self.met.len() as u32 - 1;
                    subgoals.met += 1;
                }
            }
            let next_class = class(next_left, subgoals.met);
            let is_entry = next_class != class(left, own.met);
            let novelty = self.novelty.rate(next_class, next, state, is_entry, &mut self.spending);
            let is_skipped = !takes_all && novelty == Novelty::Nothing;
            has_skipped |= is_skipped;
            if takes_all
                || !is_skipped && self.store.insert_next(&self.cursor, action, &mut self.spending).1
            {
                self.open.push((novelty, next_left, depth + 1), self.subgoals.len() as u32);
                self.subgoals.push(subgoals);
                self.all_reached.extend_from_slice(&self.reached);
                self.spending.add(100);
            } else {
                self.met.truncate(listed);
            }
        }
        if has_skipped {
            self.open.push((Novelty::Nothing, left, depth), self.cursor.id);
        }
        Ok(())
    }

    fn keep_to_budget(&mut self) -> Result<(), Stop> {
        if self.spending.check()? {
            self.spending.hold(self.bytes()?)?;
            self.analysis.shared.report("states");
        }
        Ok(())
    }
}

impl Resumable for WidthSearch<'_> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        while self.spending.work < until {
            self.keep_to_budget()?;
            let Some(((novelty, left, depth), id)) = self.open.pop() else {
                return Ok(exhausted(&self.store));
            };
            self.spending.add(150);
            self.spending.count_state();
            self.store.load(id, &mut self.cursor, &mut self.spending);
            if self.analysis.space.is_goal(&self.cursor.state) {
                return Ok(plan_found(self.store.path_to(id)));
            }
            self.expand(novelty == Novelty::Nothing, left, depth)?;
        }
        Ok(None)
    }
}
