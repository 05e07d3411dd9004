//! Best-first width search (Lipovetzky and Geffner 2017): the most novel state first, and among
//! those the one with the fewest landmarks left.
//!
//! Novelty is judged among states with as many landmarks left and as many subgoals met, of a relaxed
//! plan that is made only where the count falls. So a state costs a small part of an evaluation.
//! Successors with nothing new are not even stored. Their parent is expanded again, in full, once
//! no novel state is left, which makes the search complete.

use fastrand::Rng;
use pegplan_base::limits::Stop;
use pegplan_base::meter::{Meter, Reservation};
use pegplan_sat::Halt;

use super::open_list::OpenList;
use super::restarts::Measured;
use crate::search::bits;
use crate::search::heuristics::landmark_count::LandmarkCount;
use crate::search::heuristics::novelty::{Novelty, NoveltyTable};
use crate::search::heuristics::{Heuristic, INFINITE, RelaxedPlanning};
use crate::search::shared::Shared;
use crate::search::space::atoms::{Atom, NONE};
use crate::search::space::cursor::{Cursor, StateId};
use crate::search::space::registry::StateRegistry;
use crate::search::space::{SearchSpace, SearchState};
use crate::search::turns::{Finding, Resumable};
use crate::task::ActionId;
use crate::work::{self, Work};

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

pub(crate) struct BestFirstWidthSearch<'a, S: SearchSpace, H> {
    space: &'a S,
    shared: &'a Shared<'a>,
    meter: Meter<'a>,
    memory: Reservation,
    registry: StateRegistry<'a, S>,
    cursor: Cursor<'a, S>,
    heuristic: H,
    landmarks: LandmarkCount<'a>,
    novelty: NoveltyTable,
    /// By novelty, landmarks left and depth, which is the cost so far if there is a bound.
    open: OpenList<(Novelty, u32, u64), StateId>,
    /// The cost that a plan must be below, and what breaks ties.
    bound: Option<(u64, Rng)>,
    subgoals: Vec<Subgoals>,
    /// The atoms that each relaxed plan adds for a purpose, as sets that lie end to end.
    plans: Vec<u64>,
    /// Subgoals that were met, each with the place of the one before it.
    met: Vec<(Atom, u32)>,
    unmet: Vec<u64>,
    applicable: Vec<ActionId>,
}

impl<'a, S: SearchSpace, H: RelaxedPlanning<S::State>> BestFirstWidthSearch<'a, S, H> {
    pub(crate) fn new(
        space: &'a S,
        shared: &'a Shared<'a>,
        heuristic: H,
        mut landmarks: LandmarkCount<'a>,
    ) -> Result<Self, Stop> {
        let (mut meter, mut open) = (shared.meter(), OpenList::default());
        let left = landmarks.evaluate(space.start(), INFINITE, &mut meter)? as u32;
        landmarks.keep_path();
        open.push((Novelty::NewAtom, left, 0), StateId::START);
        Ok(Self {
            space,
            shared,
            meter,
            memory: shared.reservation(),
            registry: StateRegistry::new(space),
            cursor: Cursor::new(space),
            heuristic,
            landmarks,
            novelty: NoveltyTable::new(space.atom_count(), shared.spare_bytes()),
            open,
            bound: None,
            subgoals: vec![UNPLANNED],
            plans: Vec::new(),
            met: Vec::new(),
            unmet: bits::empty(space.atom_count()),
            applicable: Vec::new(),
        })
    }

    /// Looks only for a plan that costs less than `bound`. It reopens no state, so where that
    /// rules any out, running out of states proves nothing.
    pub(crate) fn below(self, bound: u64, random: Rng) -> Self {
        Self { bound: Some((bound, random)), ..self }
    }

    fn bytes(&self) -> Result<usize, Stop> {
        let lists = 12 * self.subgoals.len()
            + 8 * (self.plans.len() + self.met.len())
            + self.landmarks.bytes();
        Ok(self.registry.bytes()? + self.novelty.bytes() + self.open.bytes() + lists)
    }

    /// Finds the subgoals that are yet to be met in the cursor's state, unless it is a dead end.
    fn recall_subgoals(&mut self) -> Result<Option<Subgoals>, Stop> {
        let (words, own) = (self.unmet.len(), &mut self.subgoals[self.cursor.id.index()]);
        if own.plan == NONE {
            if self.heuristic.evaluate(&self.cursor.state, INFINITE, &mut self.meter)? == INFINITE {
                return Ok(None);
            }
            own.plan = (self.plans.len() / words) as u32;
            let atoms = self.heuristic.subgoals().iter().copied();
            let atoms = atoms.filter(|&atom| self.heuristic.relaxation().is_of_states(atom));
            let atoms = atoms.filter(|&atom| !bits::has(self.cursor.state.atoms(), atom));
            self.plans.extend(bits::of(self.space.atom_count(), atoms));
        }
        self.unmet.copy_from_slice(&self.plans[own.plan as usize * words..][..words]);
        let mut place = own.last;
        while let Some(&(atom, before)) = self.met.get(place as usize) {
            bits::remove(&mut self.unmet, atom);
            place = before;
        }
        self.meter.add(work::bfws_recall_subgoals(words, own.met as usize));
        Ok(Some(*own))
    }

    /// Queues the successors of the cursor's state: the novel ones, or else all.
    fn expand(&mut self, takes_all: bool, left: u32, depth: u64) -> Result<(), Stop> {
        if self.space.is_dead_end(&self.cursor.state, &mut self.meter) {
            return Ok(());
        }
        let Some(own) = self.recall_subgoals()? else { return Ok(()) };
        let class = |left: u32, met: u32| u64::from(left) << 32 | u64::from(met);
        self.space.applicable(&self.cursor.state, &mut self.applicable, &mut self.meter);
        self.bound.iter_mut().for_each(|(_, random)| random.shuffle(&mut self.applicable));
        let mut has_skipped = false;
        for place in 0..self.applicable.len() {
            self.keep_to_budget()?;
            let action = self.applicable[place];
            let cost = |_| self.space.cost_in(&self.cursor.state, action);
            let next_depth = depth + self.bound.as_ref().map_or(1, cost);
            let is_too_dear = self.bound.as_ref().is_some_and(|bound| next_depth >= bound.0);
            if is_too_dear || !self.cursor.apply(action, &mut self.meter) {
                continue;
            }
            if takes_all && !self.registry.insert_next(&self.cursor, action, &mut self.meter).1 {
                continue;
            }
            self.cursor.derive_next(&mut self.meter);
            self.landmarks.resume_path(self.cursor.id);
            let next_left =
                self.landmarks.evaluate(&self.cursor.next, INFINITE, &mut self.meter)? as u32;
            let (state, next) = (self.cursor.state.atoms(), self.cursor.next.atoms());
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
            let novelty =
                self.novelty.rate(next_class, &self.cursor.next, state, is_entry, &mut self.meter);
            let is_skipped = !takes_all && novelty == Novelty::Nothing;
            has_skipped |= is_skipped;
            if takes_all
                || !is_skipped && self.registry.insert_next(&self.cursor, action, &mut self.meter).1
            {
                self.open.push((novelty, next_left, next_depth), StateId::new(self.subgoals.len()));
                self.subgoals.push(subgoals);
                self.landmarks.keep_path();
                self.meter.add(work::bfws_push());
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
        if self.meter.is_due() {
            self.meter.spend(0)?;
            self.memory.hold(self.bytes()?)?;
            self.shared.report();
        }
        Ok(())
    }
}

impl<S: SearchSpace, H: RelaxedPlanning<S::State>> Measured for BestFirstWidthSearch<'_, S, H> {
    fn work(&self) -> Work {
        self.meter.done()
    }

    fn states(&self) -> usize {
        self.registry.len()
    }
}

impl<S: SearchSpace, H: RelaxedPlanning<S::State>> Resumable for BestFirstWidthSearch<'_, S, H> {
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt> {
        while self.meter.done() < until {
            self.keep_to_budget()?;
            let Some(((novelty, left, depth), id)) = self.open.pop() else {
                return Ok(Some(Finding::exhausted(self.registry.len())));
            };
            self.meter.add(work::bfws_pop());
            self.shared.count_expansion();
            self.registry.load(id, &mut self.cursor, &mut self.meter);
            if self.space.is_goal(&self.cursor.state) {
                return Ok(Some(Finding::Plan(self.registry.path_to(id))));
            }
            self.expand(novelty == Novelty::Nothing, left, depth)?;
        }
        Ok(None)
    }
}
