//! Search engines as lines of a comparison: a puzzle's own, or else the planner's on its task.

use pegplan_base::{Limits, Outcome};
use pegplan_hanoi as hanoi;
use pegplan_planning as planning;
use pegplan_planning::options::Options;
use pegplan_planning::{Domain, EngineChoice, Instance};
use pegplan_queens as queens;
use pegplan_solitaire::task::Question;

use super::Case;
use super::row::puzzle_of;
use crate::domains::Keys;

/// What a row says of a plan.
#[derive(Default)]
pub(super) struct PlanSize {
    pub(super) actions: Option<usize>,
    pub(super) cost: Option<f64>,
    /// It is proved best, so every other such plan has the same length.
    pub(super) is_best: bool,
}

impl PlanSize {
    pub(super) fn of(plan: &planning::Plan, instance: &dyn Instance) -> Self {
        let cost = Some(instance.stated_cost(plan));
        Self { actions: Some(plan.actions.len()), cost, is_best: plan.is_best }
    }

    fn of_length(actions: usize, is_best: bool) -> Self {
        Self { actions: Some(actions), cost: Some(actions as f64), is_best }
    }
}

pub(super) type Found = Result<Outcome<PlanSize, ()>, String>;
type Search = Box<dyn FnOnce(Limits) -> Found>;

/// The search of `case` by the engine of this name, ready to start.
pub(super) fn prepare(case: &Case, engine: &str, seed: u64) -> Result<Search, String> {
    let puzzle = puzzle_of(&case.problem);
    let own = match puzzle {
        Question::NAME => own(case, engine, seed, of_solitaire),
        queens::Problem::NAME => own::<queens::Problem>(case, engine, seed, |_, answer| {
            queens::Problem::ending(&answer).map(|()| PlanSize::default(), drop)
        }),
        hanoi::solve::Problem::NAME => {
            own::<hanoi::solve::Problem>(case, engine, seed, |_, answer| {
                let size = |route: hanoi::Route| {
                    let length = route.length().to_u64().and_then(|length| length.try_into().ok());
                    length.map(|length| PlanSize::of_length(length, route.is_optimal()))
                };
                answer.outcome.map(|route| size(route).unwrap_or_default(), drop)
            })
        }
        _ => return on_task(case, engine, seed),
    };
    own.or_else(|fault| on_task(case, engine, seed).or(Err(format!("for {puzzle}, {fault}"))))
}

fn own<D: Domain>(
    case: &Case,
    engine: &str,
    seed: u64,
    size: fn(&D, D::Answer) -> Outcome<PlanSize, ()>,
) -> Result<Search, String> {
    let options = Options::default().engine(D::Engine::named(engine)?).seed(seed);
    let mut keys: Keys = serde_json::from_str(&case.problem).expect("an instance is a JSON object");
    keys.remove("domain");
    let instance = D::from_json(keys)?;
    Ok(Box::new(move |limits| {
        let answer = instance.answer(&options.limits(limits)).map_err(|error| error.to_string())?;
        Ok(size(&instance, answer))
    }))
}

/// The engines look for the fewest pegs, which settles any bound on them.
fn of_solitaire(
    question: &Question,
    answer: <Question as Domain>::Answer,
) -> Outcome<PlanSize, ()> {
    let size = PlanSize::of_length(answer.jumps().len(), question.pegs.is_none());
    match (question.pegs, Question::ending(&answer)) {
        (Some(most), _) if answer.final_position().len() <= most => Outcome::Solved(size),
        (Some(_), Outcome::Solved(())) | (_, Outcome::Impossible(())) => Outcome::Impossible(()),
        (None, Outcome::Solved(())) => Outcome::Solved(size),
        (_, Outcome::Unknown { stop, .. }) => stop.into(),
    }
}

fn on_task(case: &Case, engine: &str, seed: u64) -> Result<Search, String> {
    let options = Options::default().engine(planning::Engine::named(engine)?).seed(seed);
    let instance = case.instance.clone();
    Ok(Box::new(move |limits| {
        let budget = limits.start();
        let task = match instance.task(&budget) {
            Ok(task) => task,
            Err(stop) => return Ok(stop.into()),
        };
        let answer = task.solve_within(&options, &budget).map_err(|error| error.to_string())?;
        // The cheapest plan is a shortest one only where every action costs the same.
        let has_unit_costs = task.actions().all(|action| action.cost() == 1);
        let size = |plan: planning::Plan| PlanSize {
            is_best: plan.is_optimal() && has_unit_costs,
            ..PlanSize::of(&plan, &*instance)
        };
        Ok(answer.outcome.map(size, drop))
    }))
}
