//! Random tasks with everything that a task can hold, and a plain model of what they mean.
//!
//! The model reads the actions as they were stated, so it checks the builder's normal form too.

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;
use itertools::Itertools;
use pegplan_base::lists::Lists;

use crate::task::Group;
use crate::{ActionId, Condition, FactId, Goal, State, Task};

/// A bit for each fact.
pub(crate) type StateBits = u32;

#[derive(Clone, Debug)]
struct StatedAction {
    needs: Vec<Condition>,
    /// Each effect, after its conditions.
    effects: Vec<(Vec<Condition>, Condition)>,
    cost: u64,
}

#[derive(Debug)]
pub(crate) struct RandomTask {
    pub(crate) task: Task,
    basic_facts: usize,
    actions: Vec<StatedAction>,
    /// A rule needs no derived fact that is later than its own, and its own only to be true.
    rules: Vec<(FactId, Vec<Condition>)>,
    start: StateBits,
}

fn holds(state: StateBits, conditions: &[Condition]) -> bool {
    conditions.iter().all(|is| (state >> is.fact().index() & 1 == 1) == is.value())
}

/// Up to `most` conditions on the first `facts` facts, which may repeat and contradict each other.
fn conditions(random: &mut Rng, facts: usize, most: usize) -> Vec<Condition> {
    let count = random.usize(..=most);
    (0..count).map(|_| FactId::new(random.usize(..facts)).is(random.bool())).collect()
}

fn action(random: &mut Rng, style: u8, basic: usize, facts: usize) -> StatedAction {
    let mut effects = conditions(random, basic, 3);
    let mut needs = conditions(random, facts, 2);
    if style == 0 {
        // Moving a token keeps groups, parities and pagodas.
        let [from, to] = [(); 2].map(|()| FactId::new(random.usize(..basic)));
        effects = vec![!from, to.into()];
    }
    if style <= 1 {
        needs = effects.iter().map(|&effect| !effect).collect();
    }
    let most_conditions = if style == 3 { 2 } else { 0 };
    let effects = effects.into_iter().map(|is| (conditions(random, facts, most_conditions), is));
    StatedAction { needs, effects: effects.collect(), cost: random.u64(0..4) }
}

impl RandomTask {
    pub(crate) fn new(random: &mut Rng) -> Self {
        let (basic, style) = (random.usize(1..=7), random.u8(0..4));
        let is_mirrored = basic >= 2 && random.u8(0..3) == 0;
        let facts = basic + if is_mirrored || random.bool() { 0 } else { random.usize(1..=3) };
        let mut rules = Vec::new();
        for head in (basic..facts).flat_map(|head| [head; 2]) {
            let recurs = (random.u8(0..12) == 0).then(|| FactId::new(head).into());
            let body = conditions(random, head, 3).into_iter().chain(recurs);
            rules.push((FactId::new(head), body.collect()));
        }
        let count = random.usize(2..=5) * if is_mirrored { 1 } else { 2 };
        let mut actions = (0..count).map(|_| action(random, style, basic, facts)).collect_vec();
        let (mut start, mut goal) = (random.u32(..1 << basic), conditions(random, facts, 4));
        if is_mirrored {
            // Swapping the first two facts turns each action into its twin.
            let swap = |&is: &Condition| match is.fact().index() {
                fact @ ..2 => FactId::new(1 - fact).is(is.value()),
                _ => is,
            };
            let swapped = |all: &[Condition]| all.iter().map(swap).collect_vec();
            for action in actions.clone() {
                let effects = action.effects.iter().map(|(when, is)| (swapped(when), swap(is)));
                let (needs, effects) = (swapped(&action.needs), effects.collect());
                actions.push(StatedAction { needs, effects, ..action });
            }
            start = start & !2 | (start & 1) << 1;
            goal.extend(swapped(&goal));
        }

        let mut builder = Task::builder("random");
        (0..basic).for_each(|at| _ = builder.fact(format!("f{at}"), start >> at & 1 == 1));
        (basic..facts).for_each(|fact| _ = builder.derived_fact(format!("d{fact}")));
        rules.iter().rev().for_each(|(head, body): &(_, Vec<_>)| builder.rule(*head, body.clone()));
        for (index, stated) in actions.iter().enumerate() {
            let action = builder.action(format!("a{index}")).needs(stated.needs.clone());
            let effects = stated.effects.iter().cloned();
            effects.fold(action.cost(stated.cost), |action, (when, is)| action.when(when, [is]));
        }
        builder.goal(goal);
        let task = builder.build().unwrap();
        let mut this = Self { task, basic_facts: basic, actions, rules, start };
        this.start = this.derive(start);
        if is_mirrored {
            let shifted = |by| (0..2 * count).map(move |at| ActionId::new((at + by) % (2 * count)));
            this.task.knowledge.symmetries = [0, count].map(shifted).into_iter().collect();
        } else {
            this.vary_goal(random);
        }
        this.add_knowledge(random);
        this
    }

    fn vary_goal(&mut self, random: &mut Rng) {
        let (kind, count) = (random.u8(0..6), random.usize(0..2));
        let mut some_facts = || self.task.facts().filter(|_| random.bool()).collect_vec();
        self.task.goal = match kind {
            0 => Goal::OneOfEach([some_facts(), some_facts()].into_iter().collect()),
            1 => Goal::AtMost { facts: some_facts(), count },
            _ => return,
        };
    }

    /// States what the plain search shows to be true, and tries groups at random.
    fn add_knowledge(&mut self, random: &mut Rng) {
        let reachable = self.distances(|_| 1);
        let facts_of =
            |set: StateBits| (0..32).filter(move |at| set >> at & 1 == 1).map(FactId::new);
        let mut parities = Lists::default();
        for set in (0..12).map(|_| random.u32(1..1 << self.basic_facts)) {
            let counts = reachable.keys().map(|state| (state & set).count_ones()).collect_vec();
            if counts.iter().map(|count| count % 2).all_equal() {
                parities.push(facts_of(set));
            }
            if let Ok(group) = Group::proved(&self.task, facts_of(set).collect()) {
                let allowed = u32::from(group.is_exact)..=1;
                assert!(counts.iter().all(|count| allowed.contains(count)), "{group:?} {self:?}");
                self.task.groups.push(group);
            }
        }
        let least = self.goal_states(|_| 1).into_values().min().unwrap_or(0) as usize;
        let mut order = self.task.actions().map(|action| action.id).collect_vec();
        random.shuffle(&mut order);
        let knowledge = &mut self.task.knowledge;
        (knowledge.order, knowledge.parities) = (order, parities);
        knowledge.least_actions = random.usize(..=least);
        knowledge.most_actions = reachable.into_values().max().map(|depth| depth as usize);
    }

    fn derive(&self, state: StateBits) -> StateBits {
        let fire = |state: StateBits, (head, body): &(FactId, Vec<Condition>)| {
            state | StateBits::from(holds(state, body)) << head.index()
        };
        self.rules.iter().fold(state & ((1 << self.basic_facts) - 1), fire)
    }

    pub(crate) fn successor(&self, state: StateBits, action: ActionId) -> Option<StateBits> {
        let action = &self.actions[action.index()];
        let changed = |value: bool| {
            let fired = action.effects.iter().filter(|(when, _)| holds(state, when));
            let facts = fired.filter(|(_, is)| is.value() == value).map(|(_, is)| is.fact());
            facts.fold(0, |all, fact| all | 1 << fact.index())
        };
        holds(state, &action.needs).then(|| self.derive(state & !changed(false) | changed(true)))
    }

    /// The cheapest way to each state that can be reached, where `weight` is given each action's cost.
    pub(crate) fn distances(&self, weight: impl Fn(u64) -> u64) -> BTreeMap<StateBits, u64> {
        let mut known = BTreeMap::from([(self.start, 0)]);
        let mut queue = VecDeque::from([self.start]);
        while let Some(state) = queue.pop_front() {
            for (index, action) in self.actions.iter().enumerate() {
                let distance = known[&state] + weight(action.cost);
                if let Some(next) = self.successor(state, ActionId::new(index))
                    && known.get(&next).is_none_or(|&before| distance < before)
                {
                    known.insert(next, distance);
                    queue.push_back(next);
                }
            }
        }
        known
    }

    pub(crate) fn goal_states(&self, weight: impl Fn(u64) -> u64) -> BTreeMap<StateBits, u64> {
        let count = |state: StateBits, facts: &[FactId]| {
            facts.iter().filter(|&&fact| holds(state, &[fact.into()])).count()
        };
        let mut states = self.distances(weight);
        states.retain(|&state, _| match &self.task.goal {
            Goal::All(conditions) => holds(state, conditions),
            Goal::OneOfEach(lists) => lists.iter().all(|facts| count(state, facts) > 0),
            Goal::AtMost { facts, count: most } => count(state, facts) <= *most,
        });
        states
    }

    /// Where `actions` end, if they are legal.
    pub(crate) fn play(&self, actions: &[ActionId]) -> Option<StateBits> {
        actions.iter().try_fold(self.start, |state, &action| self.successor(state, action))
    }

    pub(crate) fn bits(&self, state: &State) -> StateBits {
        self.task.facts().map(|fact| StateBits::from(state.holds(fact)) << fact.index()).sum()
    }
}
