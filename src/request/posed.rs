//! Requests about a task that is posed in the request itself, as Python's `Task` poses one.

use std::collections::HashMap;
use std::num::NonZeroIsize;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::limits::{Budget, PLAN_TIMEOUT, Stop};
use pegplan_base::outcome::Ending;
use pegplan_base::text::{quoted, seconds};
use pegplan_pddl::question::{GivenPlan, Wishes};
use pegplan_pddl::{Listed, PlanRecord};
use pegplan_planning as planning;
use pegplan_planning::{
    ActionId, Answer, CnfFile, Condition, Domain, Engine, EngineChoice, Expression, FluentId,
    Instance, Number, Options, Plan, Quality, Relation, Task, Update,
};
use pegplan_question::{Ask, Asker, Method, Puzzle, Question, Reply, json};
use serde::{Deserialize, Serialize};

/// A fact's number from 1, with a minus if it is false.
type Literal = NonZeroIsize;

/// The calls of a [`planning::TaskBuilder`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct TaskKeys {
    name: String,
    /// Each with its value at the start, if it has one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fluents: Vec<(String, Option<String>)>,
    facts: Vec<FactKeys>,
    actions: Vec<ActionKeys>,
    rules: Vec<(Literal, Vec<Literal>)>,
    goal: Vec<Literal>,
    groups: Vec<Vec<Literal>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum FactKeys {
    /// A name, and the value at the start, which a derived fact lacks.
    Named(String, Option<bool>),
    Compared(Postfix, String, Postfix),
}

/// An expression in postfix: a fluent is its number from 0, and a number or an operator is text.
type Postfix = Vec<serde_json::Value>;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct UpdateKeys {
    when: Vec<Literal>,
    fluent: usize,
    assigns: bool,
    value: Postfix,
}

fn expression(postfix: &Postfix) -> Result<Expression, String> {
    let mut stack: Vec<Expression> = Vec::new();
    for item in postfix {
        let mut operands = || stack.pop().zip(stack.pop()).ok_or("an operator lacks its operands");
        let next = match (item.as_str().unwrap_or_default(), item.as_u64()) {
            (_, Some(fluent)) => FluentId::new(fluent as usize).into(),
            ("+", _) => operands().map(|(right, left)| left + right)?,
            ("-", _) => operands().map(|(right, left)| left - right)?,
            ("*", _) => operands().map(|(right, left)| left * right)?,
            ("/", _) => operands().map(|(right, left)| left / right)?,
            (number, _) => number.parse::<Number>()?.into(),
        };
        stack.push(next);
    }
    stack.pop().ok_or_else(|| "an expression is empty".into())
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct ActionKeys {
    name: String,
    needs: Vec<Literal>,
    effects: Vec<Literal>,
    /// Conditions, and the effects that it has where they hold.
    when: Vec<[Vec<Literal>; 2]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    updates: Vec<UpdateKeys>,
    cost: u64,
}

impl TaskKeys {
    fn build(&self) -> Result<Task, String> {
        let mut task = Task::builder(&self.name);
        for (name, at_start) in &self.fluents {
            task.fluent_from(name, at_start.as_deref().map(str::parse).transpose()?);
        }
        let facts = self.facts.iter().map(|keys| match keys {
            FactKeys::Named(name, Some(value)) => Ok(task.fact(name, *value)),
            FactKeys::Named(name, None) => Ok(task.derived_fact(name)),
            FactKeys::Compared(left, sign, right) => {
                let relation = Relation::named(sign).ok_or("no such comparison")?;
                Ok(task.compare(expression(left)?, relation, expression(right)?))
            }
        });
        let facts = facts.collect::<Result<Vec<_>, String>>()?;
        let condition = |literal: &Literal| {
            let fact = facts.get(literal.unsigned_abs().get() - 1).ok_or("no such fact")?;
            Ok::<_, &str>(fact.is(literal.is_positive()))
        };
        let all =
            |literals: &[Literal]| literals.iter().map(condition).try_collect::<_, Vec<_>, _>();
        for keys in &self.actions {
            let mut action = task.action(&keys.name).cost(keys.cost).needs(all(&keys.needs)?);
            action = action.brings_about(all(&keys.effects)?);
            for [conditions, effects] in &keys.when {
                action = action.when(all(conditions)?, all(effects)?);
            }
            for UpdateKeys { when, fluent, assigns, value } in &keys.updates {
                let update = if *assigns { Update::assign } else { Update::increase };
                let update = update(FluentId::new(*fluent), expression(value)?);
                action = action.updates([update.when(all(when)?)]);
            }
        }
        for (fact, conditions) in &self.rules {
            task.rule(condition(fact)?.fact(), all(conditions)?);
        }
        for group in &self.groups {
            task.at_most_one(all(group)?.into_iter().map(Condition::fact));
        }
        task.goal(all(&self.goal)?);
        task.build().map_err(|error| error.to_string())
    }
}

/// A task, with the keys from which a formula's comment makes it again.
#[derive(Clone, Debug)]
pub(super) struct PosedTask(Arc<(TaskKeys, Task)>);

impl PosedTask {
    fn new(keys: TaskKeys) -> Result<Self, String> {
        keys.build().map(|task| Self(Arc::new((keys, task))))
    }

    fn built(&self) -> &Task {
        &self.0.1
    }

    fn listed(&self, plan: &Plan) -> Listed<'_, u64> {
        let names = plan.actions().iter().map(|&action| self.built().action_name(action));
        Listed { plan: names.collect(), cost: plan.cost(), schedule: None }
    }

    fn actions_of(&self, plan: &GivenPlan) -> Result<Vec<ActionId>, String> {
        let GivenPlan::Lines(names) = plan else {
            return Err("from: give a list of the names of actions".into());
        };
        let ids: HashMap<_, _> = self.built().actions().map(|it| (it.name(), it.id())).collect();
        let unknown = |name| format!("from: there is no action {}", quoted(name));
        names.iter().map(|name| ids.get(&**name).copied().ok_or_else(|| unknown(name))).collect()
    }
}

struct SolveReply {
    task: PosedTask,
    answer: Answer,
    elapsed: Duration,
}

impl Reply for SolveReply {
    /// It has those keys of a PDDL answer that apply.
    fn to_json(&self, _: &Asker) -> Result<String, Error> {
        #[derive(Serialize)]
        struct TaskRecord<'a> {
            #[serde(flatten)]
            found: PlanRecord<'a, u64>,
            seconds: f64,
        }
        let answer = &self.answer;
        let (plan, stopped) = (answer.outcome().plan(), answer.outcome().stop());
        let reason = answer.outcome().reason();
        let found = PlanRecord {
            status: answer.outcome().status(),
            plan: plan.map(|plan| self.task.listed(plan).plan),
            length: plan.map(|plan| plan.actions().len()),
            cost: plan.map(Plan::cost),
            optimal: plan.is_some_and(Plan::is_optimal),
            lower_bound: answer.lower_bound(),
            max_cost: None,
            plans: answer.plans().iter().map(|plan| self.task.listed(plan)).collect(),
            reason,
            stopped,
            message: (reason.map(|reason| format!("No plan. {reason}")))
                .or(answer.obstacle.as_ref().map(|why| format!("Gave up: {why}.")))
                .or(stopped.map(|stop| format!("Gave up: {stop}."))),
            unconfirmed: answer.is_unconfirmed(),
            engine: answer.engine().name(),
            formula: answer.statistics.formula_size(),
        };
        Ok(json(&TaskRecord { found, seconds: seconds(self.elapsed) }))
    }
}

impl Instance for PosedTask {
    fn to_json(&self) -> String {
        planning::tagged(Self::NAME, serde_json::json!({ "task": self.0.0 }))
    }

    fn task(&self, budget: &Budget) -> Result<Task, Stop> {
        budget.check().and_then(|()| self.built().clone().into_finite(budget))
    }

    fn can_beat(&self, plan: Option<&Plan>, budget: &Budget) -> Result<bool, Stop> {
        self.built().can_beat(plan, budget)
    }
}

impl Domain for PosedTask {
    const NAME: &str = "task";
    type Engine = Engine;
    type Answer = Answer;

    fn from_json(mut keys: crate::domains::Keys) -> Result<Self, String> {
        let task = serde_json::from_value(keys.remove("task").unwrap_or_default());
        Self::new(task.map_err(|error| error.to_string())?)
    }

    fn answer(&self, options: &Options) -> Result<Answer, Error> {
        Ok(self.built().solve(options)?)
    }

    fn decoded(&self, found: Answer, _: &CnfFile, _: &Budget) -> Result<Answer, Error> {
        Ok(found)
    }

    fn ending(answer: &Answer) -> Ending {
        answer.outcome().ending()
    }
}

#[derive(Deserialize)]
pub(super) struct Statement {
    task: Option<TaskKeys>,
}

#[derive(Deserialize)]
struct Solve {
    statement: Statement,
    method: Method<Engine>,
    wishes: Wishes,
}

impl Question for Solve {
    type Reply = SolveReply;

    fn answer(&self, asker: &Asker) -> Result<SolveReply, Error> {
        let (task, budget) =
            (PosedTask::stated(&self.statement, asker)?, asker.budget(PLAN_TIMEOUT));
        let options = self.wishes.options(&self.method, asker)?.limits(asker.limits(PLAN_TIMEOUT));
        let first_plan = self.wishes.from.as_ref().map(|plan| task.actions_of(plan)).transpose()?;
        let tell = |plan: &Plan| asker.tell_of_plan("", &task.listed(plan));
        let (first_plan, on_plan) = (first_plan.as_deref(), asker.on_plan.and(Some(&tell as _)));
        let quality = Quality { first_plan, on_plan, ..self.wishes.quality_of_task()? };
        let answer = task.built().solve_for(&quality, &options)?;
        Ok(SolveReply { task, answer, elapsed: budget.elapsed() })
    }
}

impl Puzzle for PosedTask {
    const ASKS: &[Ask] = &[Ask::of::<Solve>("solve")];
    type Statement = Statement;

    fn stated(statement: &Statement, _: &Asker) -> Result<Self, Error> {
        Ok(Self::new(statement.task.clone().ok_or("there is no task")?)?)
    }

    fn answer_to_json(self, answer: Answer, asker: &Asker) -> Result<String, Error> {
        SolveReply { task: self, answer, elapsed: Duration::ZERO }.to_json(asker)
    }
}
