//! From a model to a ground task.
//!
//! `fixpoint` finds the facts and actions that may be reached, `instantiate` spells them out,
//! `prune` drops what is constant or of no use to the goal, and `invariants` proposes groups.

mod conditions;
mod database;
mod effort;
mod explain;
mod fixpoint;
mod instantiate;
mod invariants;
mod join;
mod operators;
mod prune;
mod relation;
mod unreachable;

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_base::text::{counted, quoted};
use pegplan_planning::{Condition, FactId, Task};

use self::conditions::Grounder;
use self::database::Database;
use self::effort::Effort;
use self::operators::{Operators, Origin};
use self::prune::{Reach, Relevance};
pub(super) use self::unreachable::Unreachable;
use super::model::{Model, Role};

/// What grounding comes to.
pub(super) enum Grounded {
    /// Its facts and actions are named as a plan file would: `(stack b a)`.
    Task(Box<Task>),
    Unreachable(Unreachable),
}

/// A limit that stopped the grounder.
#[derive(Debug)]
pub(super) struct Halt {
    pub(super) stop: Stop,
    /// What it was doing, as in "grounding the action 'move'".
    pub(super) during: String,
}

/// The part of the domain that is being grounded.
#[derive(Clone, Copy)]
enum Subject {
    Schema(usize),
    Derivation(usize),
}

impl Halt {
    /// Where no one part is to blame, it names the action with the most instances.
    fn overall(stop: Stop, database: &Database) -> Self {
        let instances = |&schema: &usize| database.relations[database.of_schema(schema)].len();
        match (0..database.model.schemas.len()).max_by_key(instances).filter(|it| instances(it) > 0)
        {
            Some(largest) => Self::within(stop, Subject::Schema(largest), database),
            None => Self { stop, during: "grounding".into() },
        }
    }

    fn within(stop: Stop, subject: Subject, database: &Database) -> Self {
        let model = database.model;
        let (kind, name, relation) = match subject {
            Subject::Schema(it) => ("action", &model.schemas[it].name, database.of_schema(it)),
            Subject::Derivation(number) => {
                let predicate = model.derivations[number].head.symbol;
                ("derived predicate", &model.predicates[predicate].name, predicate)
            }
        };
        let found = counted(database.relations[relation].len().into(), "instance");
        Self { stop, during: format!("grounding the {kind} {}, with {found} found", quoted(name)) }
    }
}

pub(super) fn ground(model: &Model, budget: &Budget) -> Result<Grounded, Halt> {
    let (mut database, mut effort) = (Database::new(model), Effort::new(budget));
    effort.check().map_err(|stop| Halt::overall(stop, &database))?;
    fixpoint::saturate(&mut database, &mut effort)?;
    tracing::debug!(elapsed = ?budget.elapsed(), "reached the fixpoint");
    let (operators, goal) = instantiate(&mut database, &mut effort)?;
    tracing::debug!(elapsed = ?budget.elapsed(), operators = operators.len(), "instantiated");
    let grounded = reduce(&mut database, operators, goal, &mut effort, budget);
    grounded.map_err(|stop| Halt::overall(stop, &database))
}

/// The operators, and the goal unless it can never hold.
fn instantiate<'a>(
    database: &mut Database<'a>,
    effort: &mut Effort<'a>,
) -> Result<(Operators, Option<Vec<Condition>>), Halt> {
    let (model, operators) = (database.model, Operators::new(database));
    let (binding, disjunctions) = Default::default();
    let mut grounder = Grounder { database, effort, operators, binding, disjunctions };
    for (number, schema) in model.schemas.iter().enumerate() {
        let added = grounder.add_actions(number, schema);
        added.map_err(|stop| Halt::within(stop, Subject::Schema(number), grounder.database))?;
    }
    for (number, derivation) in model.derivations.iter().enumerate() {
        let added = grounder.add_rules(derivation);
        added.map_err(|stop| Halt::within(stop, Subject::Derivation(number), grounder.database))?;
    }
    let goal =
        grounder.goal().map_err(|stop| Halt { stop, during: "grounding the goal".into() })?;
    Ok((grounder.operators, goal))
}

/// Prunes the operators, and makes of them a task with its groups.
fn reduce(
    database: &mut Database,
    operators: Operators,
    goal: Option<Vec<Condition>>,
    effort: &mut Effort,
    budget: &Budget,
) -> Result<Grounded, Stop> {
    let start = operators.start(database);
    let reach = Reach::new(&operators, &start, effort)?;
    let Some(goal) = goal.filter(|goal| goal.iter().all(|&condition| reach.has(condition))) else {
        return Ok(Grounded::Unreachable(explain::explain(database, &operators, &reach, budget)));
    };
    let relevance = Relevance::new(&operators, &reach, &goal, effort)?;
    tracing::debug!(elapsed = ?budget.elapsed(), "pruned");
    let (mut task, facts) = build(database, &operators, &relevance, &start, &goal, effort)?;
    tracing::debug!(elapsed = ?budget.elapsed(), "built the task");
    let atoms: Vec<_> = facts.iter().map(|&fact| operators.atom(fact, database)).collect();
    drop(operators);
    invariants::add_groups(&mut task, &atoms, database, effort)?;
    tracing::info!(
        elapsed = ?budget.elapsed(),
        facts = task.fact_count(),
        actions = task.action_count(),
        groups = task.groups().len(),
        "grounded"
    );
    Ok(Grounded::Task(task.into()))
}

/// The task of what is relevant, and for each of its facts the one that it stands for.
fn build(
    database: &Database,
    operators: &Operators,
    relevance: &Relevance,
    start: &[Option<bool>],
    goal: &[Condition],
    effort: &mut Effort,
) -> Result<(Task, Vec<FactId>), Stop> {
    let model = database.model;
    let mut task = Task::builder(&model.name);
    let changing =
        (0..model.predicates.len()).filter(|&it| model.predicates[it].role != Role::Static);
    let atoms = changing.flat_map(|predicate| {
        let rows = database.relations[predicate].sorted();
        rows.into_iter().map(move |row| operators.fact(predicate, row))
    });
    let facts: Vec<_> =
        atoms.chain(operators.disjunctions()).filter(|&it| relevance.keeps(it)).collect();
    let mut renamed = vec![None; operators.fact_count];
    for (number, &fact) in facts.iter().enumerate() {
        effort.tick()?;
        renamed[fact.index()] = Some(match operators.atom(fact, database) {
            None => task.derived_fact(format_args!("(or #{number})")),
            Some((predicate, objects)) => {
                let name = model.applied(&model.predicates[predicate].name, objects);
                match start[fact.index()] {
                    Some(value) => task.fact(name, value),
                    None => task.derived_fact(name),
                }
            }
        });
    }
    // A condition on a fact that is not kept always holds, and a change to one does not matter.
    let kept = |it: &Condition| renamed[it.fact().index()].map(|fact: FactId| fact.is(it.value()));
    let conditions = |operator: usize| operators.conditions[operator].iter().filter_map(kept);
    let changes = |operator: usize| operators.changes[operator].iter().filter_map(kept);
    for operator in (0..operators.len()).filter(|&operator| relevance.operators[operator]) {
        effort.tick()?;
        match operators.origins[operator] {
            Origin::Action { schema, row, cost } => {
                let objects = database.relations[database.of_schema(schema as usize)].row(row);
                let name = model.applied(&model.schemas[schema as usize].name, objects);
                let action = task.action(name).cost(cost);
                let action = action.needs(conditions(operator)).brings_about(changes(operator));
                let effects = operators.effects_of(operator).filter(|&it| relevance.operators[it]);
                effects.fold(action, |action, it| action.when(conditions(it), changes(it)));
            }
            Origin::Rule => {
                changes(operator).for_each(|it| task.rule(it.fact(), conditions(operator)))
            }
            Origin::Effect { .. } => {}
        }
    }
    task.goal(goal.iter().filter_map(kept));
    Ok((task.build().expect("the parser and the effort have checked what a task asks"), facts))
}
