//! From instances, encodings, encoders, solvers and engines to the list of runs.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use pegplan_base::system::consumption;
use pegplan_base::text::{comma_separated, quoted};
use pegplan_planning::{Printer, Recipe, SatOptions, UserEncoder};
use pegplan_sat::SolverKind;

use crate::row::SAT;
use crate::suite::SUITES;
use crate::{Case, Method, Puzzles, Run, RunLimits, grid, puzzles, versions};

const MOST_RUNS: usize = 1_000_000;

/// Whether `name` is a recipe or a suite, either of which hides a file of that name.
pub fn is_built_in_name(name: &str) -> bool {
    let recipes = Recipe::built_in().iter().map(|recipe| recipe.name.as_str());
    let mut names = recipes.chain(SUITES.iter().map(|suite| suite.name));
    names.any(|known| known.eq_ignore_ascii_case(name))
}

/// Each encoding through each encoder on each solver, then each search engine, and then exact
/// search with each heuristic. The values are lists.
pub fn methods(
    encodings: &[String],
    encoders: &[Option<Printer>],
    solver_lists: &[String],
    engines: &[String],
    heuristics: &[String],
) -> Result<Vec<Method>, String> {
    let engines = list("--engines", engines)?.into_iter().map(str::to_ascii_lowercase);
    let heuristics = list("--heuristics", heuristics)?.into_iter().map(puzzles::exact_with);
    let engines = engines.chain(heuristics.collect::<Result<Vec<_>, _>>()?).unique();
    let (sat, searches): (Vec<_>, Vec<_>) = engines.partition(|engine| engine == SAT);
    let is_sat_asked = sat.len() + encodings.len() + encoders.len() + solver_lists.len() > 0;
    let recipes: Vec<Recipe> = match list("--encodings", encodings)? {
        _ if !is_sat_asked && !searches.is_empty() => Vec::new(),
        specs if specs.is_empty() => Recipe::built_in().to_vec(),
        specs => specs.into_iter().map(grid::expand).flatten_ok().try_collect()?,
    };
    let recipes = recipes.into_iter().unique_by(|recipe| recipe.name.clone());
    let version = |printer: &Printer| versions::of_encoder(&printer.name);
    let encoders = if encoders.is_empty() { &[None] } else { encoders };
    let encoders = encoders.iter().map(|it| (it, it.as_ref().map(version).unwrap_or_default()));
    let by_sat = iproduct!(recipes, encoders.collect_vec(), solvers(solver_lists)?).map(
        |(recipe, (printer, encoder_version), options)| {
            let encoder = printer.clone().map(UserEncoder::Printer);
            Method::Sat { options: SatOptions { recipe, encoder, ..options }, encoder_version }
        },
    );
    Ok(by_sat.chain(searches.into_iter().map(Method::Search)).collect())
}

/// Each encoder that is listed, where `None` is the recipe's own formula.
pub fn encoders(lists: &[String]) -> Result<Vec<Option<Printer>>, String> {
    list("--encoders", lists)?.into_iter().map(Printer::of_command).collect()
}

/// The options of each solver that is listed, or of the default one.
pub(crate) fn solvers(lists: &[String]) -> Result<Vec<SatOptions>, String> {
    let options = |solver| SatOptions::new(None, Some(solver)).map_err(|error| error.to_string());
    match list("--solvers", lists)? {
        names if names.is_empty() => Ok(vec![SatOptions::default()]),
        names => names.into_iter().map(options).collect(),
    }
}

/// The runs in the order in which they start.
pub fn runs(
    cases: Vec<Case>,
    methods: Vec<Method>,
    repeats: u32,
    first_seed: u64,
) -> Result<Vec<Run>, String> {
    let count = cases.len() * methods.len() * repeats as usize;
    if count > MOST_RUNS {
        return Err(format!("that makes {count} runs, and the limit is {MOST_RUNS}"));
    }
    let cases = cases.into_iter().map(Arc::new).collect_vec();
    let methods = methods.into_iter().map(Arc::new).collect_vec();
    // Repeats are outermost, so that an experiment cut short has covered every instance.
    let runs = iproduct!(1..=repeats, cases, methods).map(|(repeat, case, method)| Run {
        case,
        method,
        repeat,
        seed: first_seed.wrapping_add(u64::from(repeat - 1)),
    });
    Ok(runs.collect())
}

/// Fails if a run cannot be done, or cannot be held to `limits`.
pub fn check(runs: &[Run], limits: RunLimits, puzzles: &Puzzles) -> Result<(), String> {
    if limits.cpu_timeout.is_some() && consumption::processor_time().is_none() {
        return Err("this system does not tell processor time; use --timeout".into());
    }
    runs.iter().take_while(|run| run.repeat == runs[0].repeat).try_for_each(|run| match &*run.method {
        Method::Search(engine) if limits.max_conflicts.is_some() => Err(format!(
            "the engine {} has no conflicts to limit; use --cpu-timeout",
            quoted(engine)
        )),
        Method::Search(engine) => puzzles.search(&run.case, engine, 0).map(drop),
        Method::Sat { options, .. } if limits.max_conflicts.is_some() => match options.solver {
            SolverKind::Varisat => Err(
                "varisat does not tell its conflicts; give other --solvers, or use --cpu-timeout".into(),
            ),
            SolverKind::External(_) if limits.timeout.or(limits.cpu_timeout).is_none() => Err(format!(
                "the solver `{}` tells its conflicts only after each horizon; add --timeout or --cpu-timeout",
                options.solver
            )),
            _ => Ok(()),
        },
        Method::Sat { .. } => Ok(()),
    })
}

fn list<'a>(flag: &str, values: &'a [String]) -> Result<Vec<&'a str>, String> {
    let items = values.iter().flat_map(|value| comma_separated(value)).unique().collect_vec();
    match items.iter().find(|item| item.is_empty() || item.contains(char::is_control)) {
        Some(item) => Err(format!("{flag} holds {}, which is no name", quoted(item))),
        None => Ok(items),
    }
}
