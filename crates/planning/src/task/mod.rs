//! A ground planning task: facts, actions, a start, a goal, and what the puzzle knows that helps.

mod builder;
mod draft;
mod groups;
mod ids;
mod index;
mod json;
mod numbers;
mod rules;
mod state;
mod trusted;
pub mod variables;

use std::sync::OnceLock;

pub use builder::{LARGEST_COST, TaskBuilder, TaskError};
pub use draft::ActionBuilder;
pub(crate) use groups::Group;
pub use ids::{ActionId, Condition, FactId};
pub(crate) use index::Index;
pub use numbers::Update;
pub(crate) use numbers::{Numbers, Target, updated};
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::lists::{Lists, Names};
pub(crate) use rules::Rules;
pub use state::State;
pub use trusted::{Knowledge, Landmark, Trusted};
use variables::Variables;

use crate::temporal::Timing;

/// A problem for the planner: true-or-false facts, numeric fluents, actions that change them, a start and a goal.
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
    pub(crate) costs: Vec<u64>,
    pub(crate) numbers: Numbers,
    pub(crate) rules: Rules,
    /// With its derived facts.
    pub(crate) start: State,
    pub(crate) goal: Goal,
    /// Proved to hold in every state that can be reached, so they rule no plan out.
    pub(crate) groups: Vec<Group>,
    /// Part of the puzzle's rules: a plan may make at most one fact of each list true. No action
    /// makes such a fact false, so a state that obeys them vouches for all those before it.
    pub(crate) constraints: Lists<FactId>,
    pub(crate) knowledge: Knowledge,
    /// It is there if the task was made from a temporal one.
    pub(crate) timing: Option<Timing>,
    index: OnceLock<Index>,
    variables: OnceLock<Variables>,
}

/// One of a task's actions, to be read.
///
/// It reads the state before it. Where it makes a fact both false and true, true wins.
#[derive(Clone, Copy)]
pub struct Action<'a> {
    pub(crate) task: &'a Task,
    pub(crate) id: ActionId,
}

/// What must hold at the end of a plan. A [`TaskBuilder`] makes only the first kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Goal {
    /// Every one of these conditions.
    All(Vec<Condition>),
    /// At least one fact of each list.
    OneOfEach(Lists<FactId>),
    /// At most `count` of `facts`.
    AtMost {
        /// The facts that are counted.
        facts: Vec<FactId>,
        /// The most that may be true.
        count: usize,
    },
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

    /// A condition as a reason names it.
    pub(crate) fn condition_name(&self, condition: Condition) -> String {
        let name = self.fact_name(condition.fact());
        if condition.value() { name.to_owned() } else { format!("not {name}") }
    }

    /// The name of an action.
    ///
    /// # Panics
    /// If the task has no such action.
    pub fn action_name(&self, action: ActionId) -> &str {
        &self.action_names[action.index()]
    }

    /// The number of its facts, derived ones included.
    pub fn fact_count(&self) -> usize {
        self.fact_names.len()
    }

    /// The number of its actions.
    pub fn action_count(&self) -> usize {
        self.costs.len()
    }

    /// Its facts, in the order in which they were made.
    pub fn facts(&self) -> impl ExactSizeIterator<Item = FactId> + Clone + use<> {
        (0..self.fact_count()).map(FactId::new)
    }

    /// One of its actions. Reading one that the task does not have panics.
    pub fn action(&self, id: ActionId) -> Action<'_> {
        Action { task: self, id }
    }

    /// Its actions, in the order in which they were made.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action<'_>> + Clone {
        (0..self.action_count()).map(|index| self.action(ActionId::new(index)))
    }

    /// The state at the start, with its derived facts.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// What must hold at the end.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// Whether `fact` gets its value from the [rules](Self::rules), or is a comparison.
    pub fn is_derived(&self, fact: FactId) -> bool {
        self.rules.is_derived(fact)
    }

    /// Whether it is derived, and is no comparison.
    pub(crate) fn is_ruled(&self, fact: FactId) -> bool {
        self.is_derived(fact) && self.numbers.comparison(fact).is_none()
    }

    /// Each rule, as its derived fact and its conditions. It comes after the rules that it depends
    /// on, unless they depend on it too.
    pub fn rules(&self) -> impl Iterator<Item = (FactId, &[Condition])> {
        self.rules.strata().flatten()
    }

    /// Lists of facts of which it is proved that no state that can be reached has two.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = &[FactId]> {
        self.groups.iter().map(|group| &group.facts[..])
    }

    /// Lists of facts of which a plan may make at most one true. Only built-in puzzles have any.
    pub fn constraints(&self) -> impl ExactSizeIterator<Item = &[FactId]> {
        self.constraints.iter()
    }

    /// Its finite-domain variables. They are made when first asked for.
    #[doc(hidden)]
    pub fn variables(&self) -> &Variables {
        self.variables.get_or_init(|| Variables::new(self))
    }

    /// All that its actions, its rules and a plain goal ask for.
    pub(crate) fn conditions_read(&self) -> impl Iterator<Item = Condition> {
        let bodies = self.rules().flat_map(|(_, body)| body);
        self.actions().flat_map(Action::reads).chain(bodies.chain(self.goal_conditions()).copied())
    }

    /// The conditions of a plain goal.
    pub(crate) fn goal_conditions(&self) -> &[Condition] {
        if let Goal::All(goal) = &self.goal { goal } else { &[] }
    }

    /// The preconditions of all actions, and the conditions of their effects.
    pub(crate) fn read_count(&self) -> usize {
        self.preconditions.items().len() + self.effect_conditions.items().len()
    }

    /// The effects of all actions.
    pub(crate) fn effect_count(&self) -> usize {
        self.effects.items().len() + self.conditional_effects.items().len()
    }

    /// Whether it has no conditional effects, derived facts or fluents.
    pub(crate) fn is_strips(&self) -> bool {
        self.effect_conditions.is_empty() && self.rules.is_empty() && self.numbers.is_empty()
    }

    /// Who reads, adds and deletes each fact. It is made when first asked for.
    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self))
    }

    /// Refuses, before it is built, a task of so many facts and actions, which mention facts
    /// `conditions` times in all.
    #[doc(hidden)]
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
    /// How plans name it.
    pub fn id(self) -> ActionId {
        self.id
    }

    /// The name that it was given.
    pub fn name(self) -> &'a str {
        self.task.action_name(self.id)
    }

    /// What it adds to the cost of a plan.
    pub fn cost(self) -> u64 {
        self.task.costs[self.id.index()]
    }

    /// What it needs. These contradict each other only in an action that has no effects.
    pub fn preconditions(self) -> &'a [Condition] {
        &self.task.preconditions[self.id.index()]
    }

    /// What it always brings about: each fact at most once.
    pub fn effects(self) -> &'a [Condition] {
        &self.task.effects[self.id.index()]
    }

    /// What it brings about under conditions, as those and the effect. They are sorted by fact,
    /// false first, so that applying them in order lets true win.
    pub fn conditional_effects(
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
        let of_updates = self.updates().iter().flat_map(|update| &update.when);
        self.preconditions().iter().chain(of_effects).chain(of_updates).copied()
    }

    /// The value that it needs `fact` to have, if it needs one.
    pub(crate) fn needs(self, fact: FactId) -> Option<bool> {
        self.preconditions().iter().find(|need| need.fact() == fact).map(|need| need.value())
    }

    /// Whether it has an effect on `fact`, if only under conditions.
    pub(crate) fn changes(self, fact: FactId) -> bool {
        let sets = |effect| self.task.index().setters(effect).binary_search(&self.id).is_ok();
        sets(fact.into()) || sets(!fact)
    }
}

impl Goal {
    /// Whether `state` meets it.
    pub fn holds(&self, state: &State) -> bool {
        match self {
            Self::All(conditions) => state.holds_all(conditions),
            Self::OneOfEach(lists) => lists.iter().all(|list| state.count(list) > 0),
            Self::AtMost { facts, count } => state.count(facts) <= *count,
        }
    }
}
