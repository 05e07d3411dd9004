//! What a puzzle may tell the planner without proof.

use pegplan_base::lists::Lists;

use super::{ActionId, FactId, Goal, Task};

/// The one door to the parts of a task that no builder checks. A false claim here can turn into a
/// false "impossible", so the crate `pegplan` does not export it.
pub trait Trusted {
    fn set_goal(&mut self, goal: Goal);

    fn knowledge_mut(&mut self) -> &mut Knowledge;
}

impl Trusted for Task {
    fn set_goal(&mut self, goal: Goal) {
        self.goal = goal;
    }

    fn knowledge_mut(&mut self) -> &mut Knowledge {
        &mut self.knowledge
    }
}

/// What follows from a task's rules but is hard for a solver to find. All of it is optional, and
/// all of it is trusted.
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
