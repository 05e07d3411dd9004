//! What an experiment needs of the puzzles, and search engines as lines of a comparison.

use std::sync::Arc;

use itertools::Itertools;
use pegplan_base::text::quoted;
use pegplan_base::{Limits, Outcome};
use pegplan_planning as planning;
use pegplan_planning::options::Options;
use pegplan_planning::{EngineChoice, Heuristic, Instance};

use crate::row::puzzle_of;
use crate::{Case, Keys};

/// The table of puzzles.
pub struct Puzzles {
    /// Reads an instance, and refuses any key that it does not know.
    pub read: fn(Keys) -> Result<Arc<dyn Instance>, String>,
    /// The search by the puzzle's own engine of a name, under a seed, if it has engines of its own.
    pub own_search: fn(Keys, &str, u64) -> Option<Result<Search, String>>,
    /// For an instance that asks for the least of something, which a formula cannot: the one that
    /// asks for as little as a plan of so many actions reaches.
    pub bounded: fn(Keys, usize) -> Option<Keys>,
}

impl Puzzles {
    /// The search of `case` by the puzzle's engine of this name, or else by the planner's.
    pub(crate) fn search(&self, case: &Case, engine: &str, seed: u64) -> Result<Search, String> {
        let Some(own) = (self.own_search)(case.keys(), engine, seed) else {
            return on_task(case, engine, seed);
        };
        let puzzle = puzzle_of(&case.row.problem);
        own.or_else(|fault| on_task(case, engine, seed).or(Err(format!("for {puzzle}, {fault}"))))
    }
}

/// What a row says of a plan.
#[derive(Default)]
pub struct PlanSize {
    pub actions: Option<usize>,
    pub cost: Option<f64>,
    /// It is proved best, so every other such plan has the same length.
    pub is_best: bool,
}

impl PlanSize {
    pub(crate) fn of(plan: &planning::Plan, instance: &dyn Instance) -> Self {
        let cost = Some(instance.stated_cost(plan));
        Self { actions: Some(plan.actions.len()), cost, is_best: plan.is_best }
    }

    pub fn of_length(actions: usize, is_best: bool) -> Self {
        Self { actions: Some(actions), cost: Some(actions as f64), is_best }
    }
}

pub type Found = Result<Outcome<PlanSize, ()>, String>;
pub type Search = Box<dyn FnOnce(Limits) -> Found>;

/// The name of a line that searches with one heuristic is this, and then the heuristic's.
const EXACT_WITH: &str = "exact+";

fn heuristic_named(name: &str) -> Result<Heuristic, String> {
    let all = || Heuristic::ALL.iter().copied();
    all().find(|it| it.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names = all().map(Heuristic::name).join(", ");
        format!("there is no heuristic named {}; use one of {names}", quoted(name))
    })
}

/// The name of the engine that proves the cheapest plan with `heuristic` alone.
pub(crate) fn exact_with(heuristic: &str) -> Result<String, String> {
    Ok(format!("{EXACT_WITH}{}", heuristic_named(heuristic)?.name()))
}

fn on_task(case: &Case, engine: &str, seed: u64) -> Result<Search, String> {
    let options = Options::default().seed(seed);
    let options = match engine.strip_prefix(EXACT_WITH) {
        Some(heuristic) => options.heuristic(heuristic_named(heuristic)?),
        None => options.engine(planning::Engine::named(engine)?),
    };
    let instance = case.instance.clone();
    Ok(Box::new(move |limits| {
        let budget = limits.start();
        let task = match instance.numeric_task(&budget) {
            Ok(task) => task,
            Err(stop) => return Ok(stop.into()),
        };
        options.check_heuristic(&task)?;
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
