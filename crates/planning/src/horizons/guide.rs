//! Decisions that work back from the goal (Rintanen's heuristic for planning as SAT).
//!
//! A *subgoal* is a condition that is wanted after some step. Going back from there, either an
//! action that is already taken brings it about, or it holds from the start, or there is a last
//! moment at which it is known to be false. An action that would mend it just then is a candidate.
//! What the actions of either kind need are further subgoals. The solver takes the candidate that
//! was most active in recent conflicts, and when none is left the plan is whole: all else stays as
//! it was. This reads only the solver's values, and visits no state of the task.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pegplan_base::lists::Lists;
use pegplan_sat::{Assignment, Guide, Lit};

use crate::encode::Encoder;
use crate::task::{ActionId, Condition, Task};

/// The most candidates among which one decision is made.
const MOST_CANDIDATES: usize = 40;

/// How candidates are gathered. Neither way suits every task, so each turn draws one.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// Only for the first subgoal that lacks support and those before it, each by the achiever
    /// that was most active in recent conflicts.
    Narrow,
    /// For any subgoal, by the achiever that needs the fewest further changes.
    Broad,
}

/// An action with some effect, and the conditions of that effect.
type Achiever<'a> = (ActionId, &'a [Condition]);

/// What the guides of all horizons share.
pub(super) struct Subgoals<'a> {
    task: &'a Task,
    /// For each condition.
    achievers: Lists<Achiever<'a>>,
    /// The bodies of each fact's rules.
    rules: Lists<&'a [Condition]>,
    /// For each condition and moment, the last round in which it was a subgoal.
    visits: Vec<u32>,
    round: u32,
    unvisited: Vec<(Condition, usize)>,
    /// Each change that a subgoal calls for, most urgent first.
    changes: BinaryHeap<Change>,
    random: fastrand::Rng,
    ticks: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    /// First those whose effect is known to hold from the earliest moment, then the newest.
    urgency: (Reverse<usize>, u64),
    effect: Condition,
    /// The step that brings it about, from 0.
    step: usize,
    wanted_at: usize,
    /// The place of the achiever that is already taken.
    taken: Option<usize>,
}

impl<'a> Subgoals<'a> {
    pub(super) fn new(task: &'a Task) -> Self {
        let achievers = task.actions().flat_map(|action| {
            action.all_effects().map(move |(when, effect)| (effect.index(), (action.id, when)))
        });
        let rules: Vec<_> = task.rules().collect();
        let rules = rules.iter().map(|&(head, body)| (head.index(), body));
        Self {
            task,
            achievers: Lists::grouped(2 * task.fact_count(), achievers),
            rules: Lists::grouped(task.fact_count(), rules),
            visits: Vec::new(),
            round: 0,
            unvisited: Vec::new(),
            changes: BinaryHeap::new(),
            random: fastrand::Rng::with_seed(0),
            ticks: 0,
        }
    }
}

/// The guide to one horizon of a formula whose actions all read the state before their step.
pub(super) struct GoalGuide<'g, 'a> {
    shared: &'g mut Subgoals<'a>,
    goal: &'g [Condition],
    states: Vec<&'g [Lit]>,
    steps: &'g [Vec<Lit>],
    manner: Manner,
    /// Once the plan is whole, the step and the place in it up to which all has a value.
    filled: Option<(usize, usize)>,
}

impl<'g, 'a> GoalGuide<'g, 'a> {
    pub(super) fn new(
        shared: &'g mut Subgoals<'a>,
        encoder: &'g Encoder,
        goal: &'g [Condition],
        horizon: usize,
    ) -> Self {
        let manner = if shared.random.f64() < 0.5 { Manner::Broad } else { Manner::Narrow };
        let moments = shared.achievers.len() * (horizon + 1);
        shared.visits.resize(moments.max(shared.visits.len()), 0);
        let states = encoder.states().take(horizon + 1).map(Vec::as_slice).collect();
        Self { shared, goal, states, steps: &encoder.steps()[..horizon], manner, filled: None }
    }

    fn lit(&self, condition: Condition, moment: usize) -> Lit {
        self.states[moment][condition.fact().index()].is(condition.value())
    }

    /// Notes that this round has come to `condition` at `moment`, and says if that is news.
    fn visit(&mut self, condition: Condition, moment: usize) -> bool {
        self.shared.ticks += 2;
        let visit = &mut self.shared.visits[condition.index() * self.states.len() + moment];
        std::mem::replace(visit, self.shared.round) != self.shared.round
    }

    /// Makes subgoals of `conditions`.
    fn want(&mut self, conditions: &[Condition], moment: usize, values: &Assignment) {
        self.shared.unvisited.extend(conditions.iter().map(|&condition| (condition, moment)));
        while let Some((condition, moment)) = self.shared.unvisited.pop() {
            if !self.shared.task.is_derived(condition.fact()) {
                let change = self.change_for(condition, moment, values);
                self.shared.changes.extend(change);
            } else if self.visit(condition, moment) {
                self.unfold(condition, moment, values);
            }
        }
    }

    /// Replaces a derived subgoal by the body of one rule, or by one breach of each rule.
    fn unfold(&mut self, derived: Condition, moment: usize, values: &Assignment) {
        let doubt = |is: Condition| match values.value(self.lit(is, moment)) {
            Some(true) => 0,
            None => 1,
            Some(false) => u64::from(u32::MAX),
        };
        let bodies = self.shared.rules[derived.fact().index()].iter();
        let wanted: Vec<Condition> = if derived.value() {
            let best = bodies.min_by_key(|body| body.iter().map(|&is| doubt(is)).sum::<u64>());
            best.map_or(Vec::new(), |body| body.to_vec())
        } else {
            bodies
                .filter_map(|body| body.iter().map(|&is| !is).min_by_key(|&is| doubt(is)))
                .collect()
        };
        self.shared.ticks += 8;
        self.shared.unvisited.extend(wanted.into_iter().map(|condition| (condition, moment)));
    }

    /// The change that makes `effect` hold at `wanted_at`, unless it needs none or is known.
    fn change_for(
        &mut self,
        effect: Condition,
        wanted_at: usize,
        values: &Assignment,
    ) -> Option<Change> {
        let (mut after, mut true_from) = (values.value(self.lit(effect, wanted_at)), wanted_at);
        for step in (0..wanted_at).rev() {
            if !self.visit(effect, step + 1) {
                return None;
            }
            let before = values.value(self.lit(effect, step));
            if before == Some(true) {
                true_from -= usize::from(true_from == step + 1);
            } else {
                let taken = after.and_then(|_| self.taken_achiever(effect, step, values));
                if taken.is_some() || before.is_some() {
                    let urgency = (Reverse(true_from), self.shared.ticks);
                    return Some(Change { urgency, effect, step, wanted_at, taken });
                }
            }
            after = before;
        }
        None
    }

    /// The literals that must all be true for `achiever` to have its effect in `step`.
    fn causes(&self, (action, when): Achiever<'a>, step: usize) -> impl Iterator<Item = Lit> {
        let taken = std::iter::once(self.steps[step][action.index()]);
        taken.chain(when.iter().map(move |&is| self.lit(is, step)))
    }

    fn taken_achiever(
        &mut self,
        effect: Condition,
        step: usize,
        values: &Assignment,
    ) -> Option<usize> {
        let achievers = &self.shared.achievers[effect.index()];
        self.shared.ticks += achievers.len() as u64 / 2;
        let is_true = |lit| values.value(lit) == Some(true);
        achievers.iter().position(|&achiever| self.causes(achiever, step).all(is_true))
    }

    /// The place of an achiever that may yet be taken.
    fn open_achiever(
        &mut self,
        effect: Condition,
        step: usize,
        values: &Assignment,
    ) -> Option<usize> {
        let achievers = &self.shared.achievers[effect.index()];
        self.shared.ticks += achievers.len() as u64;
        let may_hold = |lit| values.value(lit) != Some(false);
        let open =
            (0..achievers.len()).filter(|&at| self.causes(achievers[at], step).all(may_hold));
        let activity = |at: usize| values.activity(self.steps[step][achievers[at].0.index()]);
        let was_false = |need: &&Condition| {
            (0..=step).rev().find_map(|moment| values.value(self.lit(**need, moment)))
                == Some(false)
        };
        let needs = |at: usize| self.shared.task.action(achievers[at].0).preconditions();
        match self.manner {
            Manner::Narrow => open.min_by(|&a, &b| activity(b).total_cmp(&activity(a))),
            Manner::Broad => open.min_by_key(|&at| needs(at).iter().filter(was_false).count()),
        }
    }

    fn best_candidate(&mut self, values: &Assignment) -> Option<Lit> {
        if self.shared.round == u32::MAX {
            self.shared.visits.fill(0);
            self.shared.round = 0;
        }
        self.shared.round += 1;
        self.shared.changes.clear();
        self.want(self.goal, self.steps.len(), values);
        let (mut best, mut candidates, mut bound) = (None, 0, usize::MAX);
        while let Some(Change { effect, step, wanted_at, taken, .. }) = self.shared.changes.pop() {
            self.shared.ticks += 8;
            let Some(place) = taken.or_else(|| self.open_achiever(effect, step, values)) else {
                continue;
            };
            let achiever @ (action, when) = self.shared.achievers[effect.index()][place];
            let undecided = self.causes(achiever, step).find(|&lit| values.value(lit).is_none());
            if let Some(lit) = undecided {
                if wanted_at >= bound || candidates == MOST_CANDIDATES {
                    break;
                }
                if candidates == 0 && self.manner == Manner::Narrow {
                    bound = wanted_at;
                }
                candidates += 1;
                let weight = (values.activity(lit), self.shared.random.u32(..));
                if best.is_none_or(|(most, _)| weight > most) {
                    best = Some((weight, lit));
                }
            }
            self.want(self.shared.task.action(action).preconditions(), step, values);
            self.want(when, step, values);
        }
        best.map(|(_, lit)| lit)
    }

    /// The next literal that says that a fact stays as it was, or that an action is not taken.
    fn idle_lit(&mut self, values: &Assignment) -> Option<Lit> {
        let (step, place) = self.filled.get_or_insert((0, 0));
        while let Some(actions) = self.steps.get(*step) {
            let (before, after) = (self.states[*step], self.states[*step + 1]);
            while *place < after.len() + actions.len() {
                let lit = match place.checked_sub(after.len()) {
                    None => after[*place].is(values.value(before[*place]) == Some(true)),
                    Some(action) => !actions[action],
                };
                *place += 1;
                self.shared.ticks += 1;
                if values.value(lit).is_none() {
                    return Some(lit);
                }
            }
            (*step, *place) = (*step + 1, 0);
        }
        None
    }
}

impl Guide for GoalGuide<'_, '_> {
    fn decide(&mut self, values: &Assignment, is_continued: bool) -> Option<Lit> {
        self.filled = self.filled.filter(|_| is_continued);
        let candidate = if self.filled.is_none() { self.best_candidate(values) } else { None };
        candidate.or_else(|| self.idle_lit(values))
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.shared.ticks)
    }
}
