//! From instances, encodings and solvers to the list of runs, and from a run to its own command.

use std::time::Duration;

use itertools::{Itertools, iproduct};

use super::suite::SUITES;
use super::{Case, Job, Run};
use crate::planning::{Recipe, SatOptions};
use crate::solitaire::Board;
use crate::text::{comma_separated, quoted};

const MOST_RUNS: usize = 1_000_000;

/// Whether `name` is a board, a recipe or a suite, any of which hides a file of that name.
pub(crate) fn is_built_in_name(name: &str) -> bool {
    let recipes = Recipe::built_in().iter().map(|recipe| recipe.name.as_str());
    let mut names = recipes.chain(SUITES.iter().map(|suite| suite.name));
    names.any(|known| known.eq_ignore_ascii_case(name)) || Board::built_in(name).is_some()
}

/// Each encoding on each solver. The values are lists, and none means the default.
pub(crate) fn methods(encodings: &[String], solvers: &[String]) -> Result<Vec<SatOptions>, String> {
    let built_in = Recipe::built_in().iter().map(|recipe| recipe.name.as_str());
    iproduct!(list("--encodings", encodings, built_in)?, solver_list(solvers)?)
        .map(|(encoding, solver)| options(Some(encoding), solver))
        .collect()
}

/// The runs in the order in which they happen.
pub(crate) fn runs(
    cases: &[Case],
    methods: &[SatOptions],
    repeats: u32,
    first_seed: u64,
) -> Result<Vec<Run>, String> {
    let count = cases.len() * methods.len() * repeats as usize;
    if count > MOST_RUNS {
        return Err(format!("that makes {count} runs, and the limit is {MOST_RUNS}"));
    }
    // Repeats are outermost, so that an experiment cut short has covered every instance.
    let runs = iproduct!(1..=repeats, cases, methods).map(|(repeat, case, method)| {
        let seed = first_seed.wrapping_add(u64::from(repeat - 1));
        let options = SatOptions { shuffle: (seed != 0).then_some(seed), ..method.clone() };
        Run { case: case.clone(), options, repeat }
    });
    Ok(runs.collect())
}

/// The run that [`command`] wrote as `job`, on each solver.
pub(crate) fn runs_of_job(job: &str, solvers: &[String]) -> Result<Vec<Run>, String> {
    let run = |solver| {
        let options = options(None, solver)?;
        let job = serde_json::from_str::<Job>(job).map_err(|error| error.to_string());
        job.and_then(|job| job.run_on(options)).map_err(|fault| format!("--job: {fault}"))
    };
    solver_list(solvers)?.into_iter().map(run).collect()
}

/// One command for a POSIX shell, which does `run` and prints one line of JSON for `--merge`.
pub(crate) fn command(program: &str, run: &Run, timeout: Duration, memory: Option<u64>) -> String {
    let job = serde_json::to_string(&run.job()).expect("a job is plain data");
    let flags = [format!("--timeout={}", timeout.as_secs_f64())]
        .into_iter()
        .chain(memory.map(|bytes| format!("--memory={bytes}")))
        .chain([format!("--solvers={}", run.options.solver), format!("--job={job}")]);
    let words = [program, "compare", "--json"].map(String::from).into_iter().chain(flags);
    words.map(shell_word).join(" ")
}

/// Single quotes throughout, which leave JSON readable where `shlex` would escape every key.
fn shell_word(word: String) -> String {
    let plain = |character: char| character.is_ascii_alphanumeric() || "-_=./".contains(character);
    if word.chars().all(plain) { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn options(encoding: Option<&str>, solver: &str) -> Result<SatOptions, String> {
    SatOptions::new(encoding, Some(solver)).map_err(|error| error.to_string())
}

fn solver_list(solvers: &[String]) -> Result<Vec<&str>, String> {
    list("--solvers", solvers, ["varisat"])
}

fn list<'a>(
    flag: &str,
    values: &'a [String],
    default: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<&'a str>, String> {
    if values.is_empty() {
        return Ok(default.into_iter().collect());
    }
    let items = values.iter().flat_map(|value| comma_separated(value)).unique().collect_vec();
    match items.iter().find(|item| item.is_empty() || item.contains(char::is_control)) {
        Some(item) => Err(format!("{flag} holds {}, which is no name", quoted(item))),
        None => Ok(items),
    }
}
