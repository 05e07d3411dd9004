//! From a model to a ground task.
//!
//! `fixpoint` finds the facts and actions that may be reached, `instantiate` spells them out,
//! `prune` drops what is constant or of no use to the goal, `build` makes the task, and `invariants` proposes groups.

mod build;
mod conditions;
mod database;
mod durative;
mod explain;
mod fixpoint;
mod halt;
mod instantiate;
mod invariants;
mod join;
mod missing_costs;
mod numbers;
mod objective;
mod obstacles;
mod operators;
mod prune;
mod relation;
mod unreachable;

use std::sync::Arc;
use std::time::Duration;

use pegplan_base::limits::Budget;
use pegplan_base::meter::{Meter, Reservation};
use pegplan_base::{Limits, Stop};
use pegplan_planning::temporal::Timeline;
use pegplan_planning::{Condition, Number, Relation, Task};

use self::build::Parts;
use self::conditions::Grounder;
use self::database::Database;
pub(super) use self::durative::Clock;
use self::explain::Explainer;
pub(super) use self::halt::Halt;
use self::halt::Subject;
pub(super) use self::missing_costs::MissingCost;
use self::numbers::Numbers;
pub(super) use self::objective::Objective;
use self::operators::{Operators, Origin};
pub(super) use self::prune::Kept;
use self::prune::{Reachability, Relevance};
pub(super) use self::unreachable::Unreachable;
use super::model::Model;

/// Rows and conditions between two looks at the limits.
const STRIDE: u64 = 1 << 13;
/// More would overflow the numbers by which rows, facts and conditions are known.
const MOST_BYTES: u64 = 16 << 30;
/// That a goal is out of reach is already proved, so explaining it may not take long.
const PATIENCE: Duration = Duration::from_secs(1);

/// What grounding comes to.
pub(super) struct Grounded {
    pub(super) made: Made,
    pub(super) clock: Clock,
    pub(super) objective: Objective,
    /// The first few costs that have no value and that bar an action.
    pub(super) missing: Vec<MissingCost>,
    /// The first few functions that are read and have no value at the start.
    pub(super) undefined: Vec<String>,
}

/// Facts and actions are named as a plan file would: `(stack b a)`.
#[allow(clippy::large_enum_variant, reason = "there is one value for a problem")]
pub(super) enum Made {
    Task(Task),
    Temporal(Arc<Timeline>),
    Unreachable(Unreachable),
}

/// With a `bound`, the goal also asks that the metric is in that relation to that number.
pub(super) fn ground(
    model: &Model,
    kept: Kept,
    bound: Option<&(Relation, Number)>,
    budget: &Budget,
) -> Result<Grounded, Halt> {
    with_operators(model, kept, bound, budget, |grounder, goal| reduce(grounder, goal, kept))
}

/// For each schema, why it can never be taken, if that is so. And the values that are missing.
pub(super) fn survey(
    model: &Model,
    budget: &Budget,
) -> Result<(Vec<Option<String>>, Vec<String>), Halt> {
    with_operators(model, Kept::All, None, budget, |mut grounder, _| {
        let start = grounder.operators.start(grounder.database);
        let reach = Reachability::new(&grounder.operators, &start, grounder.meter)?;
        let stand_in = grounder.operators.stand_in();
        let operators = std::mem::replace(&mut grounder.operators, stand_in);
        let undefined = grounder
            .numbers
            .undefined
            .iter()
            .map(|it| model.applied(&model.functions[it.0].name, &it.1).to_string());
        let mut missing: Vec<_> = undefined.collect();
        missing.extend(grounder.missing_costs(&reach)?.into_iter().map(|it| it.cost));
        let mut is_taken = vec![false; model.schemas.len()];
        for (origin, &is_reached) in operators.origins.iter().zip(&reach.operators) {
            if let Origin::Action { schema, .. } = origin {
                is_taken[*schema as usize] |= is_reached;
            }
        }
        let meter = Meter::new(budget, STRIDE);
        let mut explainer =
            Explainer { database: grounder.database, operators: &operators, reach: &reach, meter };
        let vague = || "its conditions cannot all hold, or else it changes nothing".into();
        let each = model.schemas.iter().zip(is_taken);
        let obstacles = each.map(|(schema, is_taken)| {
            (!is_taken).then(|| explainer.obstacle(schema).unwrap_or_else(vague))
        });
        Ok((obstacles.collect(), missing))
    })
}

/// Makes the operators and the goal, for `finish`.
fn with_operators<'a, T>(
    model: &'a Model,
    kept: Kept,
    bound: Option<&(Relation, Number)>,
    budget: &'a Budget,
    finish: impl FnOnce(Grounder<'a, '_>, Option<Vec<Condition>>) -> Result<T, Stop>,
) -> Result<T, Halt> {
    let (database, meter) = (&mut Database::new(model), &mut Meter::new(budget, STRIDE));
    // An estimate of what the task will take, from what has been found so far.
    let memory =
        &Reservation::new(&Limits::default().memory(budget.memory().min(MOST_BYTES)).start());
    meter.spend(0).map_err(|stop| Halt::overall(stop, database))?;
    fixpoint::saturate(database, meter, memory)?;
    tracing::debug!(elapsed = ?budget.elapsed(), "reached the fixpoint");
    let (operators, numbers) = (Operators::new(database), Numbers::new(database, bound.is_some()));
    let (is_temporal, clock) = (model.is_temporal(), Clock::new(model));
    let (binding, disjunctions) = Default::default();
    let mut grounder = Grounder {
        database,
        meter,
        memory,
        operators,
        numbers,
        is_temporal,
        clock,
        binding,
        disjunctions,
    };
    instantiate(&mut grounder, kept)?;
    let goal =
        grounder.goal(bound).map_err(|stop| Halt { stop, during: "grounding the goal".into() })?;
    tracing::debug!(elapsed = ?budget.elapsed(), operators = grounder.operators.len(), "instantiated");
    finish(grounder, goal).map_err(|stop| Halt::overall(stop, database))
}

/// Makes the operators.
fn instantiate(grounder: &mut Grounder, kept: Kept) -> Result<(), Halt> {
    let model = grounder.database.model;
    for (number, schema) in model.schemas.iter().enumerate() {
        let added = grounder.add_actions(number, schema, kept);
        added.map_err(|stop| Halt::within(stop, Subject::Schema(number), grounder.database))?;
    }
    for (number, axiom) in model.axioms.iter().enumerate() {
        let added = grounder.add_rules(axiom);
        added.map_err(|stop| Halt::within(stop, Subject::Axiom(number), grounder.database))?;
    }
    Ok(())
}

/// Prunes the operators, and makes of them a task with its groups.
fn reduce(
    mut grounder: Grounder,
    goal: Option<Vec<Condition>>,
    kept: Kept,
) -> Result<Grounded, Stop> {
    grounder.disjunctions = Default::default();
    let model = grounder.database.model;
    let start = grounder.operators.start(grounder.database);
    let reach = Reachability::new(&grounder.operators, &start, grounder.meter)?;
    let undefined = grounder.numbers.undefined.iter();
    let undefined =
        undefined.map(|it| model.applied(&model.functions[it.0].name, &it.1).to_string());
    let undefined = undefined.collect();
    // The search for these adds comparisons of its own, which are no part of the task.
    let (operators, numbers) =
        (grounder.operators.stand_in(), Numbers::new(grounder.database, false));
    let operators = std::mem::replace(&mut grounder.operators, operators);
    let numbers = std::mem::replace(&mut grounder.numbers, numbers);
    let missing = grounder.missing_costs(&reach)?;
    let Grounder { database, meter, is_temporal, clock, .. } = grounder;
    let budget = meter.budget();
    let Some(goal) = goal.filter(|goal| goal.iter().all(|&condition| reach.has(condition))) else {
        let patience = budget.for_at_most(PATIENCE);
        let meter = Meter::new(&patience, STRIDE);
        let why = Explainer { database, operators: &operators, reach: &reach, meter }.explain();
        return Ok(Grounded {
            made: Made::Unreachable(why),
            clock,
            objective: Objective::default(),
            missing,
            undefined,
        });
    };
    let is_timed = |origin| matches!(origin, Origin::Action { schema, .. } if model.schemas[schema as usize].time.is_some());
    let relevance = match kept {
        Kept::Needed | Kept::Relevant => {
            Relevance::new(&operators, &reach, &goal, &numbers.numerics.items, is_timed, meter)?
        }
        Kept::All => Relevance::of_all(&operators, &reach),
    };
    tracing::debug!(elapsed = ?budget.elapsed(), "pruned");
    let parts = Parts {
        database,
        operators: &operators,
        numbers: &numbers,
        relevance: &relevance,
        clock: is_temporal.then_some(&clock),
    };
    let (mut task, objective, facts) = parts.build(&start, &goal, meter)?;
    tracing::debug!(elapsed = ?budget.elapsed(), "built the task");
    let atoms: Vec<_> = facts.iter().map(|&fact| operators.atom(fact, database)).collect();
    let groups = invariants::likely_groups(&task, &atoms, database, meter)?;
    if is_temporal {
        let made = Made::Temporal(Timeline::new(parts.temporal(task, groups, &objective, &clock)));
        return Ok(Grounded { made, objective, clock, missing, undefined });
    }
    drop(operators);
    task.add_provable_groups(groups, || budget.check())?;
    tracing::info!(
        elapsed = ?budget.elapsed(),
        facts = task.fact_count(),
        actions = task.action_count(),
        groups = task.groups().len(),
        "grounded"
    );
    Ok(Grounded { made: Made::Task(task), clock, objective, missing, undefined })
}
