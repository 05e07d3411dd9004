//! A task as ground PDDL, in plain STRIPS so that any planner reads it.
//!
//! STRIPS has no negation, disjunction or state constraint. A fact that must sometimes be false gets
//! a twin, `not-FACT`, and a group of facts gets one more fact that says that one of them holds.

use std::collections::HashMap;
use std::io::{self, Write};

use itertools::Itertools;

use super::task::{Action, Condition, Fact, Goal, Task};

pub(crate) struct Pddl {
    /// The task with its groups compiled into facts.
    task: Task,
    goal: Vec<Condition>,
    has_twin: Vec<bool>,
}

impl Pddl {
    /// `None` if the goal is a count, or asks for one of some facts that are not an exclusive group.
    pub(crate) fn new(original: &Task) -> Option<Self> {
        let mut task = original.clone();
        let mut groups_of = vec![Vec::new(); task.facts.len()];
        let mut group_facts: HashMap<&[Fact], Fact> = HashMap::new();
        for (index, group) in original.exclusive.iter().enumerate() {
            let taken = task.facts.len();
            task.facts.push(format!("group-{index}-taken"));
            task.start.push(group.iter().any(|&fact| original.start[fact]));
            group.iter().for_each(|&fact| groups_of[fact].push(taken));
            group_facts.insert(group, taken);
        }
        for action in &mut task.actions {
            let made_true = action.effects.iter().filter(|effect| effect.1);
            let taken: Vec<Fact> =
                made_true.flat_map(|effect| &groups_of[effect.0]).copied().collect();
            action.preconditions.extend(taken.iter().map(|&group| (group, false)));
            action.effects.extend(taken.iter().map(|&group| (group, true)));
        }
        let mut goal = match &original.goal {
            Goal::All(conditions) => conditions.clone(),
            Goal::OneOfEach(groups) => groups
                .iter()
                .filter(|group| !group.is_empty())
                .map(|group| match group[..] {
                    [fact] => Some((fact, true)),

                    _ => group_facts.get(&group[..]).map(|&taken| (taken, true)),
                })
                .collect::<Option<_>>()?,
            Goal::AtMost { .. } => return None,
        };
        let empty_group =
            matches!(&original.goal, Goal::OneOfEach(groups) if groups.iter().any(Vec::is_empty));
        if empty_group || original.play(&[]).is_err() {
            goal.push((task.facts.len(), true));
            task.facts.push("never".into());
            task.start.push(false);
        }
        let mut has_twin = vec![false; task.facts.len()];
        for &(fact, value) in
            task.actions.iter().flat_map(|action| &action.preconditions).chain(&goal)
        {
            has_twin[fact] |= !value;
        }
        Some(Self { task, goal, has_twin })
    }

    pub(crate) fn write_domain(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "(define (domain {})\n  (:requirements :strips)\n  (:predicates",
            self.task.name
        )?;
        for fact in 0..self.task.facts.len() {
            writeln!(out, "    {}", self.atoms([(fact, true), (fact, false)]).join(" "))?;
        }
        writeln!(out, "  )")?;
        for Action { name, preconditions, effects } in &self.task.actions {
            let added = self.atoms(effects.iter().copied());
            let deleted = self.atoms(effects.iter().map(|&(fact, value)| (fact, !value)));
            writeln!(out, "  (:action {name}\n    :parameters ()")?;
            writeln!(
                out,
                "    :precondition (and {})",
                self.atoms(preconditions.iter().copied()).join(" ")
            )?;
            writeln!(
                out,
                "    :effect (and {}))",
                added.chain(deleted.map(|atom| format!("(not {atom})"))).join(" ")
            )?;
        }
        writeln!(out, ")")
    }

    pub(crate) fn write_problem(&self, out: &mut dyn Write) -> io::Result<()> {
        let name = &self.task.name;
        writeln!(out, "(define (problem {name}-problem)\n  (:domain {name})")?;
        writeln!(
            out,
            "  (:init\n    {})",
            self.atoms(self.task.start.iter().copied().enumerate()).join("\n    ")
        )?;
        writeln!(
            out,
            "  (:goal (and\n    {})))",
            self.atoms(self.goal.iter().copied()).join("\n    ")
        )
    }

    /// The atoms that stand for conditions; a false fact with no twin has none.
    fn atoms(
        &self,
        conditions: impl IntoIterator<Item = Condition>,
    ) -> impl Iterator<Item = String> {
        let stated = conditions.into_iter().filter(|&(fact, value)| value || self.has_twin[fact]);
        stated.map(|(fact, value)| {
            format!("({}{})", if value { "" } else { "not-" }, self.task.facts[fact])
        })
    }
}
