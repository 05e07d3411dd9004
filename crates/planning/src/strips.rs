//! A task as ground PDDL, in plain STRIPS so that any planner reads it.
//!
//! STRIPS has no negation, disjunction or state constraint. A fact that must sometimes be false gets
//! a twin, `not-FACT`, and a constraint gets one more fact that says that one of its facts holds.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Write};

use itertools::Itertools;
use pegplan_base::lists::Lists;

use super::task::{Action, Condition, FactId, Goal, Task};

/// After the task's own facts come one for each constraint, and then one that never changes.
pub struct StripsExport<'a> {
    task: &'a Task,
    /// For each of the task's facts, the facts of the constraints that it is in.
    constraints_of: Lists<FactId>,
    /// The fact that never changes, with its value, if the goal needs it.
    constant: Option<Condition>,
    goal: Vec<Condition>,
    has_twin: Vec<bool>,
    has_costs: bool,
}

impl<'a> StripsExport<'a> {
    /// `None` if the task has conditional effects or derived facts, or a goal that is a count or
    /// asks for one of some facts that are not a constraint.
    pub fn new(task: &'a Task) -> Option<Self> {
        let extra = |index: usize| FactId::new(task.fact_count() + index);
        let constraints = || task.constraints.iter().zip((0..).map(extra));
        let memberships = constraints()
            .flat_map(|(facts, taken)| facts.iter().map(move |fact| (fact.index(), taken)));
        let mut is_hopeless = task.play(&[]).is_err();
        let mut goal: Vec<Condition> = match &task.goal {
            _ if !task.is_strips() => return None,
            Goal::All(conditions) => conditions.clone(),
            Goal::OneOfEach(lists) => {
                is_hopeless |= lists.iter().any(<[FactId]>::is_empty);
                let taken: HashMap<&[FactId], FactId> = constraints().collect();
                let one_of = |facts: &[FactId]| match *facts {
                    [fact] => Some(fact.into()),
                    _ => taken.get(facts).map(|&taken| taken.into()),
                };
                lists.iter().filter(|facts| !facts.is_empty()).map(one_of).collect::<Option<_>>()?
            }
            Goal::AtMost { .. } => return None,
        };
        // Some planners refuse an empty goal, and a domain with no predicate.
        let constant = (is_hopeless || goal.is_empty())
            .then(|| extra(task.constraints.len()).is(!is_hopeless));
        goal.extend(constant.map(|constant| constant.fact().is(true)));

        let facts = task.fact_count() + task.constraints.len() + usize::from(constant.is_some());
        let constraints_of = Lists::grouped(task.fact_count(), memberships);
        let has_costs = task.actions().any(|action| action.cost() != 1);
        let mut export =
            Self { task, constraints_of, constant, goal, has_twin: Vec::new(), has_costs };
        let mut has_twin = vec![false; facts];
        let needs = task.actions().flat_map(|action| export.preconditions(action));
        for need in needs.chain(export.goal.iter().copied()) {
            has_twin[need.fact().index()] |= !need.value();
        }
        export.has_twin = has_twin;
        Some(export)
    }

    pub fn write_domain(&self, out: &mut dyn Write) -> io::Result<()> {
        let name = self.task.name();
        let costs = if self.has_costs { " :action-costs" } else { "" };
        writeln!(out, "(define (domain {name})\n  (:requirements :strips{costs})\n  (:predicates")?;
        for fact in (0..self.has_twin.len()).map(FactId::new) {
            writeln!(out, "    {}", self.atoms([fact.into(), !fact]).format(" "))?;
        }
        writeln!(out, "  )")?;
        if self.has_costs {
            writeln!(out, "  (:functions (total-cost) - number)")?;
        }
        for action in self.task.actions() {
            let taken = self.taken_by(action).map(Condition::from);
            let effects = action.effects().iter().copied().chain(taken);
            let deleted = self.atoms(effects.clone().map(|effect| !effect));
            let changes = self.atoms(effects).chain(deleted.map(|atom| format!("(not {atom})")));
            let cost = self.has_costs.then(|| format!("(increase (total-cost) {})", action.cost()));
            let name = identifier(action.name(), action.id.index());
            let needs = self.atoms(self.preconditions(action));
            writeln!(out, "  (:action {name}\n    :parameters ()")?;
            writeln!(out, "    :precondition (and {})", needs.format(" "))?;
            writeln!(out, "    :effect (and {}))", changes.chain(cost).format(" "))?;
        }
        writeln!(out, ")")
    }

    pub fn write_problem(&self, out: &mut dyn Write) -> io::Result<()> {
        let (name, start) = (self.task.name(), &self.task.start);
        let taken = self.task.constraints.iter().map(|facts| start.count(facts) > 0);
        let values = self.task.facts().map(|fact| start.holds(fact)).chain(taken);
        let values = values.enumerate().map(|(fact, value)| FactId::new(fact).is(value));
        let (start, goal) = (values.chain(self.constant), self.goal.iter().copied());
        writeln!(out, "(define (problem {name}-problem)\n  (:domain {name})")?;
        let zero = self.has_costs.then(|| "(= (total-cost) 0)".to_owned());
        let metric = if self.has_costs { "\n  (:metric minimize (total-cost))" } else { "" };
        writeln!(out, "  (:init\n    {})", self.atoms(start).chain(zero).format("\n    "))?;
        writeln!(out, "  (:goal (and\n    {})){metric})", self.atoms(goal).format("\n    "))
    }

    /// The facts of the constraints that `action` uses up.
    fn taken_by(&self, action: Action<'a>) -> impl Iterator<Item = FactId> + Clone {
        let added = action.effects().iter().filter(|effect| effect.value());
        added.flat_map(|effect| &self.constraints_of[effect.fact().index()]).copied()
    }

    fn preconditions(&self, action: Action<'a>) -> impl Iterator<Item = Condition> {
        action.preconditions().iter().copied().chain(self.taken_by(action).map(|taken| !taken))
    }

    /// The atoms that stand for conditions; a false fact with no twin has none.
    fn atoms(
        &self,
        conditions: impl IntoIterator<Item = Condition>,
    ) -> impl Iterator<Item = String> {
        let is_stated = |is: &Condition| is.value() || self.has_twin[is.fact().index()];
        conditions.into_iter().filter(is_stated).map(|condition| {
            let (fact, sign) = (condition.fact(), if condition.value() { "" } else { "not-" });
            match (fact.index().checked_sub(self.task.fact_count()), self.constant) {
                (None, _) => {
                    format!("({sign}{})", identifier(self.task.fact_name(fact), fact.index()))
                }
                (_, Some(constant)) if constant == fact.is(true) => "(always)".into(),
                (_, Some(constant)) if constant == !fact => "(never)".into(),
                (Some(index), _) => format!("({sign}group-{index}-taken)"),
            }
        })
    }
}

/// A name such as `(on a b)` as one word, which its `number` keeps apart from all others.
fn identifier(name: &str, number: usize) -> Cow<'_, str> {
    match name.strip_prefix('(') {
        None => name.into(),
        Some(_) => {
            let words = name.split(['(', ')', ' ']).filter(|word| !word.is_empty());
            format!("{}-{number}", words.format("_")).into()
        }
    }
}
