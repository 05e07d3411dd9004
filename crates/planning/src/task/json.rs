//! The ground task as a file, from which an encoding can start. `docs/reference/encoders.md` has its keys.

use itertools::Itertools;
use pegplan_base::storage::TASK_MARK;
use serde::Serialize;
use serde_json::json;

use super::{Action, Condition, FactId, Goal, Task};

const FORMAT: u32 = 1;

/// A fact's number from 1, with a minus if it is false, as in DIMACS.
fn literal(condition: impl Into<Condition>) -> i64 {
    let condition = condition.into();
    (condition.fact().index() as i64 + 1) * if condition.value() { 1 } else { -1 }
}

fn literals(conditions: &[impl Into<Condition> + Copy]) -> Vec<i64> {
    conditions.iter().copied().map(literal).collect()
}

#[derive(Serialize)]
struct ActionRecord<'a> {
    name: &'a str,
    needs: Vec<i64>,
    adds: Vec<i64>,
    deletes: Vec<i64>,
    when: Vec<(Vec<i64>, i64)>,
    cost: u64,
}

fn action_line(action: Action) -> String {
    let made = |value| {
        let effects = action.effects().iter().filter(|effect| effect.value() == value);
        effects.map(|effect| literal(effect.fact())).collect()
    };
    let when = action.conditional_effects().map(|(when, effect)| (literals(when), literal(effect)));
    let record = ActionRecord {
        name: action.name(),
        needs: literals(action.preconditions()),
        adds: made(true),
        deletes: made(false),
        when: when.collect(),
        cost: action.cost(),
    };
    serde_json::to_string(&record).expect("an action is plain data")
}

impl Task {
    /// What `--task` writes: a key on each line, and then an action on each.
    #[doc(hidden)]
    pub fn to_json(&self) -> String {
        self.to_json_with(&self.goal)
    }

    /// The same, with another goal.
    pub(crate) fn to_json_with(&self, goal: &Goal) -> String {
        let (all, one_of, at_most) = match goal {
            Goal::All(conditions) => (literals(conditions), Vec::new(), None),
            Goal::OneOfEach(lists) => (Vec::new(), lists.iter().map(literals).collect(), None),
            Goal::AtMost { facts, count } => {
                (Vec::new(), Vec::new(), Some(json!({ "facts": literals(facts), "count": count })))
            }
        };
        let those = |is_so: &dyn Fn(FactId) -> bool| {
            self.facts().filter(|&fact| is_so(fact)).map(literal).collect()
        };
        let advised = self.knowledge.order.iter().map(|action| action.index());
        let listed = (0..self.action_count()).filter(|_| self.knowledge.order.is_empty());
        let keys: [(&str, serde_json::Value); 11] = [
            ("name", self.name().into()),
            ("facts", self.facts().map(|fact| self.fact_name(fact)).collect()),
            ("start", those(&|fact| self.start.holds(fact))),
            ("goal", all.into()),
            ("goal_one_of", one_of.into()),
            ("goal_at_most", at_most.into()),
            ("derived", those(&|fact| self.is_derived(fact))),
            (
                "rules",
                self.rules().map(|(head, body)| json!([literals(body), literal(head)])).collect(),
            ),
            ("constraints", self.constraints().map(literals).collect()),
            ("groups", self.groups().map(literals).collect()),
            ("order", advised.chain(listed).collect()),
        ];
        let keys = keys.iter().map(|(key, value)| format!("\"{key}\":{value},\n")).join("");
        let actions = self.actions().map(action_line).join(",\n");
        format!("{TASK_MARK}\"format\":{FORMAT},\n{keys}\"actions\":[\n{actions}\n]}}\n")
    }
}
