//! The only way to a task, which checks all that the engines rely on.

use std::fmt::Display;
use std::sync::OnceLock;

use pegplan_base::lists::{Lists, Names};
use pegplan_base::text::quoted;

use super::draft::{ActionBuilder, Draft};
use super::groups::{Breach, Group};
use super::{ActionId, Condition, FactId, Goal, Knowledge, Numbers, Rules, State, Task};
use crate::{Comparison, Expression, FluentId, Number, Relation};

/// The most facts, the most actions, and the most mentions of facts by all of those.
pub(super) const MOST_PARTS: usize = Lists::<()>::MOST_ITEMS / 2;
/// Sixteen million actions of this cost still add up.
pub const LARGEST_COST: u64 = 1 << 40;

/// Why the parts of a task do not make one. The message names the part.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TaskError(String);

/// Collects the parts of a [`Task`]. Faults are reported by [`build`](Self::build).
#[derive(Debug)]
pub struct TaskBuilder {
    task: Task,
    draft: Draft,
    mentions: usize,
    derived: State,
    rule_heads: Vec<FactId>,
    rule_bodies: Lists<Condition>,
    goal: Vec<Condition>,
    groups: Lists<FactId>,
    first_fault: Option<String>,
}

impl TaskBuilder {
    pub(super) fn new(name: String) -> Self {
        let task = Task {
            name,
            fact_names: Names::default(),
            action_names: Names::default(),
            preconditions: Lists::default(),
            effects: Lists::default(),
            conditional_effects: Lists::default(),
            effect_conditions: Lists::default(),
            costs: Vec::new(),
            numbers: Numbers::default(),
            rules: Rules::default(),
            start: State::default(),
            goal: Goal::All(Vec::new()),
            groups: Vec::new(),
            constraints: Lists::default(),
            knowledge: Knowledge::default(),
            timing: None,
            index: OnceLock::new(),
            variables: OnceLock::new(),
        };
        Self {
            task,
            draft: Draft::default(),
            mentions: 0,
            derived: State::default(),
            rule_heads: Vec::new(),
            rule_bodies: Lists::default(),
            goal: Vec::new(),
            groups: Lists::default(),
            first_fault: None,
        }
    }

    /// One that has the fluents, the facts and the rules of `task`, under the same numbers.
    pub(crate) fn with_facts_of(task: &Task) -> Self {
        let mut new = Self::new(task.name.clone());
        for fluent in task.fluents() {
            new.fluent_from(task.fluent_name(fluent), task.start.value(fluent).cloned());
        }
        for fact in task.facts() {
            match task.numbers.comparison(fact) {
                Some(comparison) => new.comparison(comparison.clone()),
                None if task.is_derived(fact) => new.derived_fact(task.fact_name(fact)),
                None => new.fact(task.fact_name(fact), task.start.holds(fact)),
            };
        }
        task.rules().for_each(|(head, body)| new.rule(head, body.iter().copied()));
        new
    }

    /// Makes a fact that actions can change, with its value at the start.
    pub fn fact(&mut self, name: impl Display, at_start: bool) -> FactId {
        let fact = FactId::new(self.task.fact_count());
        self.task.fact_names.push(name);
        self.task.start.grow(self.task.fact_count());
        self.task.start.set(fact.is(at_start));
        fact
    }

    /// Makes a fact that is true in just those states in which a [`rule`](Self::rule) says so.
    pub fn derived_fact(&mut self, name: impl Display) -> FactId {
        let fact = self.fact(name, false);
        self.derived.grow(self.task.fact_count());
        self.derived.set(fact.into());
        fact
    }

    /// Makes a numeric fluent, with its value at the start.
    pub fn fluent(&mut self, name: impl Display, at_start: impl Into<Number>) -> FluentId {
        self.fluent_from(name, Some(at_start.into()))
    }

    /// The same for one that may have no value until an action assigns it one.
    pub fn fluent_from(&mut self, name: impl Display, at_start: Option<Number>) -> FluentId {
        self.task.numbers.names.push(name);
        self.task.start.values.push(at_start);
        FluentId::new(self.task.numbers.names.len() - 1)
    }

    /// The fact that both sides have a value, and that these are in this relation.
    pub fn compare(
        &mut self,
        left: impl Into<Expression>,
        relation: Relation,
        right: impl Into<Expression>,
    ) -> FactId {
        self.comparison(Comparison::new(left.into(), relation, right.into()))
    }

    #[doc(hidden)]
    pub fn comparison(&mut self, comparison: Comparison) -> FactId {
        if let Some(&fact) = self.task.numbers.known.get(&comparison) {
            return fact;
        }
        if self.is_foreign(comparison.sum.fluents()) {
            self.first_fault.get_or_insert(format!("a comparison {FOREIGN_FLUENT}"));
            return self.derived_fact("");
        }
        let name = comparison.written(&|fluent| self.task.fluent_name(fluent).into());
        let fact = self.derived_fact(name);
        self.task.numbers.known.insert(comparison.clone(), fact);
        self.task.numbers.comparisons.push((fact, comparison));
        fact
    }

    fn is_foreign(&self, fluents: impl IntoIterator<Item = FluentId>) -> bool {
        fluents.into_iter().any(|fluent| fluent.index() >= self.task.fluents().len())
    }

    pub(crate) fn fact_count(&self) -> usize {
        self.task.fact_count()
    }

    /// Says that a derived fact is true where all of `conditions` hold.
    ///
    /// Rules may be recursive, but no fact may depend on its own negation.
    pub fn rule(&mut self, fact: FactId, conditions: impl IntoIterator<Item: Into<Condition>>) {
        self.rule_heads.push(fact);
        self.rule_bodies.push(conditions.into_iter().map(Into::into));
    }

    /// Makes an action, which costs 1 unless it is given a cost.
    pub fn action(&mut self, name: impl Display) -> ActionBuilder<'_> {
        self.finish_action();
        self.task.action_names.push(name);
        self.draft.cost = 1;
        ActionBuilder { id: ActionId::new(self.task.action_count()), draft: &mut self.draft }
    }

    /// Adds to what must hold at the end.
    pub fn goal(&mut self, conditions: impl IntoIterator<Item: Into<Condition>>) {
        self.goal.extend(conditions.into_iter().map(Into::into));
    }

    /// Points out that no two of `facts` are ever true together, which can speed solving up a lot.
    ///
    /// The claim is checked, so it cannot change an answer. An action that adds one of the facts
    /// must need and delete another, or else delete all the others or need them to be false.
    pub fn at_most_one(&mut self, facts: impl IntoIterator<Item = FactId>) {
        self.groups.push(facts);
    }

    /// Adds one of [`Task::constraints`].
    #[doc(hidden)]
    pub fn constrain(&mut self, facts: impl IntoIterator<Item = FactId>) {
        self.task.constraints.push(facts);
    }

    /// Checks the parts, and makes the task.
    ///
    /// It refuses an action that changes a derived fact, a fact that depends on its own negation, a
    /// group that it cannot prove, and 2<sup>31</sup> or more facts, actions or conditions.
    pub fn build(mut self) -> Result<Task, TaskError> {
        self.finish_action();
        self.first_fault.take().map_or(Ok(()), Err).and_then(|()| self.finish()).map_err(TaskError)
    }

    /// Gives each update whose direction depends on the state the facts that tell it. Heuristics
    /// then see that a rate must be raised before it can raise anything else.
    fn add_signs(&mut self) {
        for place in 0..self.draft.updates.len() {
            let update = &self.draft.updates[place];
            let Some(fluent) = update.fluent() else { continue };
            let difference = update.difference();
            if difference.as_constant().is_none() && self.task.start.value(fluent).is_some() {
                let sign = |relation| self.compare(difference.clone(), relation, 0);
                self.draft.updates[place].signs =
                    Some([Relation::Below, Relation::Above].map(sign));
            }
        }
    }

    fn finish_action(&mut self) {
        if self.task.action_names.len() == self.task.action_count() {
            return;
        }
        let updates = self.draft.updates.iter();
        let has_foreign = self.is_foreign(updates.flat_map(|it| it.inputs().chain(it.fluent())));
        if !has_foreign {
            self.add_signs();
        }
        let (task, draft) = (&mut self.task, &mut self.draft);
        let mentioned = || draft.reads().chain(draft.writes());
        self.mentions += mentioned().count();
        let fault = if self.mentions.max(task.action_count()).max(task.fact_count()) > MOST_PARTS {
            Some(format!("takes the task past {MOST_PARTS} facts, actions or conditions"))
        } else if mentioned().any(|condition| condition.fact().index() >= task.fact_count()) {
            Some(FOREIGN.to_owned())
        } else if has_foreign {
            Some(FOREIGN_FLUENT.to_owned())
        } else if let Some(effect) = draft.writes().find(|is| self.derived.holds(is.fact())) {
            Some(format!("changes the derived fact {}", quoted(task.fact_name(effect.fact()))))
        } else {
            (draft.cost > LARGEST_COST).then(|| format!("costs more than {LARGEST_COST}"))
        };
        if let Some(fault) = fault {
            let name = quoted(&task.action_names[task.action_count()]);
            self.first_fault.get_or_insert(format!("the action {name} {fault}"));
            draft.clear();
        }
        draft.move_into(task);
    }

    fn finish(self) -> Result<Task, String> {
        let Self { mut task, derived, rule_heads, rule_bodies, goal, groups, .. } = self;
        let facts = task.fact_count();
        let is_foreign = |fact: &FactId| fact.index() >= facts;
        let has_foreign = |all: &[Condition]| all.iter().any(|is| is_foreign(&is.fact()));
        for (part, is_wrong) in [
            ("the goal", has_foreign(&goal)),
            ("a rule", rule_heads.iter().any(is_foreign) || has_foreign(rule_bodies.items())),
            ("an at-most-one group", groups.items().iter().any(is_foreign)),
        ] {
            if is_wrong {
                return Err(format!("{part} {FOREIGN}"));
            }
        }
        let name = |task: &Task, fact| quoted(task.fact_name(fact));
        let takes_rules = |head| derived.holds(head) && task.numbers.comparison(head).is_none();
        if let Some(&head) = rule_heads.iter().find(|&&head| !takes_rules(head)) {
            return Err(format!("{} has a rule, but is not a derived fact", name(&task, head)));
        }
        task.rules = Rules::new(facts, derived, &rule_heads, &rule_bodies)
            .map_err(|fact| format!("{} depends on its own negation", name(&task, fact)))?;
        task.numbers.known = Default::default();
        task.numbers.compare(&mut task.start).map_err(|stop| format!("at the start, {stop}"))?;
        task.rules.derive(&mut task.start);
        task.goal = Goal::All(goal);
        for facts in groups.iter().filter(|facts| !facts.is_empty()) {
            let group = Group::proved(&task, facts.to_vec()).map_err(|breach| {
                let cause = match breach {
                    Breach::Derived(fact) => format!("{} is derived", name(&task, fact)),
                    Breach::Start => "two of its facts are true at the start".into(),
                    Breach::Action(action) => format!(
                        "the action {} may make a second fact true",
                        quoted(task.action_name(action))
                    ),
                };
                format!("the at-most-one group of {} fails: {cause}", name(&task, facts[0]))
            })?;
            task.groups.push(group);
        }
        let mut constrained = task.constraints.items().iter();
        match constrained.find(|&&fact| !task.index().setters(!fact).is_empty()) {
            Some(&fact) => Err(format!("{} is in a constraint, but is deleted", name(&task, fact))),
            None => Ok(task),
        }
    }
}

const FOREIGN: &str = "names a fact of another task";
const FOREIGN_FLUENT: &str = "names a fluent of another task";
