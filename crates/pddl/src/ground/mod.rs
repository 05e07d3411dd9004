//! From a model to a ground task.
//!
//! `fixpoint` finds the facts and actions that may be reached, `instantiate` spells them out,
//! `prune` drops what is constant or of no use to the goal, and `invariants` proposes groups.

mod conditions;
mod database;
mod explain;
mod fixpoint;
mod halt;
mod instantiate;
mod invariants;
mod join;
mod missing_costs;
mod operators;
mod prune;
mod relation;
mod unreachable;

use std::time::Duration;

use pegplan_base::limits::Budget;
use pegplan_base::meter::{Meter, Reservation};
use pegplan_base::{Limits, Stop};
use pegplan_planning::{Condition, FactId, Task};

use self::conditions::Grounder;
use self::database::Database;
pub(super) use self::halt::Halt;
use self::halt::Subject;
pub(super) use self::missing_costs::MissingCost;
use self::operators::{Operators, Origin};
pub(super) use self::prune::Kept;
use self::prune::{Reachability, Relevance};
pub(super) use self::unreachable::Unreachable;
use super::model::{Model, Role};

/// Rows and conditions between two looks at the limits.
const STRIDE: u64 = 1 << 13;
/// More would overflow the numbers by which rows, facts and conditions are known.
const MOST_BYTES: u64 = 16 << 30;
/// That a goal is out of reach is already proved, so explaining it may not take long.
const PATIENCE: Duration = Duration::from_secs(1);

/// What grounding comes to.
pub(super) enum Grounded {
    /// Its facts and actions are named as a plan file would: `(stack b a)`.
    Task(Box<Task>),
    Unreachable(Unreachable),
}

/// Also gives the first few costs that have no value and that bar an action.
pub(super) fn ground(
    model: &Model,
    kept: Kept,
    budget: &Budget,
) -> Result<(Grounded, Vec<MissingCost>), Halt> {
    let (database, meter) = (&mut Database::new(model), &mut Meter::new(budget, STRIDE));
    // An estimate of what the task will take, from what has been found so far.
    let memory =
        &Reservation::new(&Limits::default().memory(budget.memory().min(MOST_BYTES)).start());
    meter.spend(0).map_err(|stop| Halt::overall(stop, database))?;
    fixpoint::saturate(database, meter, memory)?;
    tracing::debug!(elapsed = ?budget.elapsed(), "reached the fixpoint");
    let (operators, binding, disjunctions) =
        (Operators::new(database), Vec::new(), Default::default());
    let mut grounder = Grounder { database, meter, memory, operators, binding, disjunctions };
    let goal = instantiate(&mut grounder, kept)?;
    tracing::debug!(elapsed = ?budget.elapsed(), operators = grounder.operators.len(), "instantiated");
    reduce(grounder, goal, kept).map_err(|stop| Halt::overall(stop, database))
}

/// Makes the operators, and gives the goal unless it can never hold.
fn instantiate(grounder: &mut Grounder, kept: Kept) -> Result<Option<Vec<Condition>>, Halt> {
    let model = grounder.database.model;
    for (number, schema) in model.schemas.iter().enumerate() {
        let added = grounder.add_actions(number, schema, kept);
        added.map_err(|stop| Halt::within(stop, Subject::Schema(number), grounder.database))?;
    }
    for (number, axiom) in model.axioms.iter().enumerate() {
        let added = grounder.add_rules(axiom);
        added.map_err(|stop| Halt::within(stop, Subject::Axiom(number), grounder.database))?;
    }
    grounder.goal().map_err(|stop| Halt { stop, during: "grounding the goal".into() })
}

/// Prunes the operators, and makes of them a task with its groups.
fn reduce(
    mut grounder: Grounder,
    goal: Option<Vec<Condition>>,
    kept: Kept,
) -> Result<(Grounded, Vec<MissingCost>), Stop> {
    grounder.disjunctions = Default::default();
    let start = grounder.operators.start(grounder.database);
    let reach = Reachability::new(&grounder.operators, &start, grounder.meter)?;
    let missing_costs = grounder.missing_costs(&reach)?;
    let Grounder { database, meter, operators, .. } = grounder;
    let budget = meter.budget();
    let Some(goal) = goal.filter(|goal| goal.iter().all(|&condition| reach.has(condition))) else {
        let patience = budget.for_at_most(PATIENCE);
        let why = explain::explain(database, &operators, &reach, Meter::new(&patience, STRIDE));
        return Ok((Grounded::Unreachable(why), missing_costs));
    };
    let relevance = match kept {
        Kept::Needed | Kept::Relevant => Relevance::new(&operators, &reach, &goal, meter)?,
        Kept::All => Relevance::of_all(&operators, &reach),
    };
    tracing::debug!(elapsed = ?budget.elapsed(), "pruned");
    let (mut task, facts) = build(database, &operators, &relevance, &start, &goal, meter)?;
    tracing::debug!(elapsed = ?budget.elapsed(), "built the task");
    let atoms: Vec<_> = facts.iter().map(|&fact| operators.atom(fact, database)).collect();
    drop(operators);
    invariants::add_groups(&mut task, &atoms, database, meter)?;
    tracing::info!(
        elapsed = ?budget.elapsed(),
        facts = task.fact_count(),
        actions = task.action_count(),
        groups = task.groups().len(),
        "grounded"
    );
    Ok((Grounded::Task(task.into()), missing_costs))
}

/// The task of what is relevant, and for each of its facts the one that it stands for.
fn build(
    database: &Database,
    operators: &Operators,
    relevance: &Relevance,
    start: &[Option<bool>],
    goal: &[Condition],
    meter: &mut Meter,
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
        meter.spend(1)?;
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
        meter.spend(1)?;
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
    let checked = "the parser and the limit on memory have checked what a task asks";
    Ok((task.build().expect(checked), facts))
}
