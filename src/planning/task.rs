//! A ground planning task: facts, actions, a start, a goal, and what the puzzle knows that helps.

use crate::limits::{Budget, Stop};

/// An index into [`Task::facts`].
pub(crate) type Fact = usize;

/// A fact and a value: what an action needs or brings about, or the goal asks for.
pub(crate) type Condition = (Fact, bool);

/// Indices into [`Task::actions`], in the order of play.
pub(crate) type Plan = Vec<usize>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Task {
    /// What PDDL calls the domain. This and all other names are lower-case letters, digits and
    /// hyphens, and begin with a letter.
    pub(crate) name: String,
    /// The name of each fact.
    pub(crate) facts: Vec<String>,
    pub(crate) actions: Vec<Action>,
    /// The value of each fact at the start.
    pub(crate) start: Vec<bool>,
    pub(crate) goal: Goal,
    /// Rules of the puzzle: no state may hold two facts of one group. No action may make such a
    /// fact false, so a state that obeys the rules vouches for all those before it.
    pub(crate) exclusive: Vec<Vec<Fact>>,
    pub(crate) knowledge: Knowledge,
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub(crate) name: String,
    /// Each fact at most once.
    pub(crate) preconditions: Vec<Condition>,
    /// Each fact at most once.
    pub(crate) effects: Vec<Condition>,
}

#[derive(Clone, Debug)]
pub(crate) enum Goal {
    /// Every one of these conditions.
    All(Vec<Condition>),
    /// At least one fact of each group.
    OneOfEach(Vec<Vec<Fact>>),
    /// At most `count` of `facts`.
    AtMost { facts: Vec<Fact>, count: usize },
}

impl Default for Goal {
    fn default() -> Self {
        Self::All(Vec::new())
    }
}

/// What follows from a task's rules but is hard for a solver to find. All of it is optional, and
/// all of it is trusted: a false claim here can turn into a false "impossible".
#[derive(Clone, Debug, Default)]
pub(crate) struct Knowledge {
    /// All the actions, in the order in which plans tend to use them; empty for no opinion.
    pub(crate) order: Vec<usize>,
    /// No plan has fewer actions.
    pub(crate) least_actions: usize,
    /// If there is a plan, there is one of at most so many actions. Without this or
    /// `order_is_irrelevant`, a task with no plan is searched until a limit stops it.
    pub(crate) most_actions: Option<usize>,
    /// Every goal state that can be reached at all is reached by actions of which none changes a
    /// fact that another reads or changes. They fit in one `parallel` or `chained` step.
    pub(crate) order_is_irrelevant: bool,
    pub(crate) invariants: Vec<Invariant>,

    /// A group of permutations of the actions, each of which turns every plan into a plan.
    pub(crate) symmetries: Vec<Vec<usize>>,
}

/// Something true of every state that can be reached.
#[derive(Clone, Debug)]
pub(crate) enum Invariant {
    /// Exactly one of these facts holds.
    ExactlyOne(Vec<Fact>),
    /// An odd number of these facts holds if and only if it does at the start.
    Parity(Vec<Fact>),
}

impl Task {
    /// Refuses, before it is built, a task of so many facts and actions, which mention facts
    /// `conditions` times in all.
    pub(crate) fn fits(
        facts: u64,
        actions: u64,
        conditions: u64,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let parts = [(facts, 128), (actions, 192), (conditions, 32)];
        let bytes = parts.map(|(count, each)| count.saturating_mul(each));
        budget.fits(bytes.into_iter().fold(0, u64::saturating_add))
    }
}

impl Action {
    /// The value that the action needs `fact` to have, if it needs one.
    pub(crate) fn needs(&self, fact: Fact) -> Option<bool> {
        self.preconditions.iter().find(|(needed, _)| *needed == fact).map(|&(_, value)| value)
    }

    pub(crate) fn changes(&self, fact: Fact) -> bool {
        self.effects.iter().any(|&(changed, _)| changed == fact)
    }
}
