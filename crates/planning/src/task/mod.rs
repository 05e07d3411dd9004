//! A ground planning task: facts, actions, a start, a goal, and what the puzzle knows that helps.

mod builder;
mod draft;
mod groups;
mod ids;
mod index;
mod rules;
mod state;

use std::sync::OnceLock;

pub use builder::{LARGEST_COST, TaskBuilder, TaskError};
pub use draft::ActionBuilder;
pub(crate) use groups::Group;
pub use ids::{ActionId, Condition, FactId};
pub(crate) use index::Index;
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::lists::{Lists, Names};
pub(crate) use rules::Rules;
pub use state::State;

/// A problem for the planner: true-or-false facts, actions that change them, a start and a goal.
///
/// It is made by a [`TaskBuilder`], which checks it and puts its actions in a normal form: no
/// list names a condition twice, no effect restates a precondition, and an action changes a fact
/// either always or under conditions.
#[derive(Clone, Debug)]
pub struct Task {
    name: String,
    fact_names: Names,
    action_names: Names,
    preconditions: Lists<Condition>,
    effects: Lists<Condition>,
    /// Sorted by fact, with what makes a fact false before what makes it true.
    conditional_effects: Lists<Condition>,
    /// What each item of `conditional_effects` needs.
    effect_conditions: Lists<Condition>,
    costs: Vec<u64>,
    pub(crate) rules: Rules,
    /// With its derived facts.
    pub(crate) start: State,
    pub goal: Goal,
    /// Proved to hold in every state that can be reached, so they rule no plan out.
    pub groups: Vec<Group>,
    /// Part of the puzzle's rules: a plan may make at most one fact of each list true. No action
    /// makes such a fact false, so a state that obeys them vouches for all those before it.
    pub(crate) constraints: Lists<FactId>,
    pub knowledge: Knowledge,
    index: OnceLock<Index>,
}

/// Every action reads the state before it. Where it makes a fact both false and true, true wins.
#[derive(Clone, Copy)]
pub struct Action<'a> {
    task: &'a Task,
    pub(crate) id: ActionId,
}

#[derive(Clone, Debug)]
pub enum Goal {
    /// Every one of these conditions.
    All(Vec<Condition>),
    /// At least one fact of each list.
    OneOfEach(Lists<FactId>),
    /// At most `count` of `facts`.
    AtMost { facts: Vec<FactId>, count: usize },
}

/// What follows from a task's rules but is hard for a solver to find. All of it is optional, and
/// all of it is trusted: a false claim here can turn into a false "impossible", so it is not public.
#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    /// All the actions, in the order in which plans tend to use them; empty for no opinion.
    pub order: Vec<ActionId>,
    /// No plan has fewer actions.
    pub least_actions: usize,
    /// If there is a plan, there is one of at most so many actions. Without this or
    /// `order_is_irrelevant`, SAT searches a task with no plan until a limit stops it.
    pub most_actions: Option<usize>,
    /// Every goal state that can be reached at all is reached by actions of which none changes a
    /// fact that another reads or changes. They fit in one `parallel` or `chained` step.
    pub order_is_irrelevant: bool,
    /// Lists of which an odd number of facts holds if and only if it does at the start.
    pub parities: Lists<FactId>,
    /// A group of permutations of the actions, each of which turns every plan into a plan.
    pub symmetries: Lists<ActionId>,
    pub landmarks: Vec<Landmark>,
}

/// Different actions, of which every plan takes at least one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Landmark {
    pub actions: Vec<ActionId>,
    /// It takes at least two of them, or one twice.
    pub is_twice: bool,
}

impl Task {
    /// Begins a task.
    pub fn builder(name: impl Into<String>) -> TaskBuilder {
        TaskBuilder::new(name.into())
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of a fact.
    ///
    /// # Panics
    /// If the task has no such fact.
    pub fn fact_name(&self, fact: FactId) -> &str {
        &self.fact_names[fact.index()]
    }

    /// The name of an action.
    ///
    /// # Panics
    /// If the task has no such action.
    pub fn action_name(&self, action: ActionId) -> &str {
        &self.action_names[action.index()]
    }

    pub fn fact_count(&self) -> usize {
        self.fact_names.len()
    }

    pub fn action_count(&self) -> usize {
        self.costs.len()
    }

    pub fn facts(&self) -> impl ExactSizeIterator<Item = FactId> + Clone + use<> {
        (0..self.fact_count()).map(FactId::new)
    }

    pub(crate) fn action(&self, id: ActionId) -> Action<'_> {
        Action { task: self, id }
    }

    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action<'_>> + Clone {
        (0..self.action_count()).map(|index| self.action(ActionId::new(index)))
    }

    /// Whether it has neither conditional effects nor derived facts.
    pub(crate) fn is_strips(&self) -> bool {
        self.effect_conditions.is_empty() && self.rules.is_empty()
    }

    /// Who reads, adds and deletes each fact. It is made when first asked for.
    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self))
    }

    /// Refuses, before it is built, a task of so many facts and actions, which mention facts
    /// `conditions` times in all.
    pub fn fits(facts: u64, actions: u64, conditions: u64, budget: &Budget) -> Result<(), Stop> {
        let parts = [(facts, 96), (actions, 128), (conditions, 16)];
        let bytes = parts.map(|(count, each)| count.saturating_mul(each));
        let needed = bytes.into_iter().fold(0, u64::saturating_add);
        if facts.max(actions).max(conditions) > builder::MOST_PARTS as u64 {
            return Err(Stop::Memory { needed });
        }
        budget.fits(needed)
    }
}

impl<'a> Action<'a> {
    pub(crate) fn name(self) -> &'a str {
        self.task.action_name(self.id)
    }

    pub fn cost(self) -> u64 {
        self.task.costs[self.id.index()]
    }

    /// They contradict each other only in an action that has no effects.
    pub(crate) fn preconditions(self) -> &'a [Condition] {
        &self.task.preconditions[self.id.index()]
    }

    /// What it always brings about: each fact at most once.
    pub(crate) fn effects(self) -> &'a [Condition] {
        &self.task.effects[self.id.index()]
    }

    /// What it brings about under conditions, as those and the effect. They are sorted by fact,
    /// false first, so that applying them in order lets true win.
    pub(crate) fn conditional_effects(
        self,
    ) -> impl ExactSizeIterator<Item = (&'a [Condition], Condition)> + Clone {
        let Task { conditional_effects, effect_conditions, .. } = self.task;
        let places = conditional_effects.range(self.id.index());
        places.map(move |place| (&effect_conditions[place], conditional_effects.items()[place]))
    }

    /// All its effects, each with its conditions; none for those that it always has.
    pub(crate) fn all_effects(self) -> impl Iterator<Item = (&'a [Condition], Condition)> + Clone {
        self.effects().iter().map(|&effect| (&[][..], effect)).chain(self.conditional_effects())
    }

    /// Its preconditions and the conditions of its effects.
    pub(crate) fn reads(self) -> impl Iterator<Item = Condition> + Clone {
        let of_effects = self.conditional_effects().flat_map(|(conditions, _)| conditions);
        self.preconditions().iter().chain(of_effects).copied()
    }

    /// The value that it needs `fact` to have, if it needs one.
    pub(crate) fn needs(self, fact: FactId) -> Option<bool> {
        self.preconditions().iter().find(|need| need.fact() == fact).map(|need| need.value())
    }

    /// Whether it has an effect on `fact`, if only under conditions.
    pub(crate) fn changes(self, fact: FactId) -> bool {
        self.all_effects().any(|(_, effect)| effect.fact() == fact)
    }
}

impl Goal {
    pub(crate) fn holds(&self, state: &State) -> bool {
        match self {
            Self::All(conditions) => state.holds_all(conditions),
            Self::OneOfEach(lists) => lists.iter().all(|list| state.count(list) > 0),
            Self::AtMost { facts, count } => state.count(facts) <= *count,
        }
    }
}
