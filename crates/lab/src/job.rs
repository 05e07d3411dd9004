//! A run as text, for the process or the machine that is to do it.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use pegplan_planning::{Printer, Recipe, SatOptions, UserEncoder};
use serde::{Deserialize, Serialize};

use crate::row::{SAT, check_format, sat_engine};
use crate::{Case, Keys, Method, Puzzles, Resources, Row, Run, RunLimits, RunStatus, design};

/// All of a run but its solver and its encoder, which only a command line may name.
#[derive(Serialize, Deserialize)]
struct Job {
    format: u32,
    instance: String,
    problem: Keys,
    expected: Option<RunStatus>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    tag: String,
    #[serde(default = "sat_engine")]
    engine: String,
    encoding: String,
    recipe: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    encoder_version: String,
    repeat: u32,
    seed: u64,
}

/// The value of `--job`, on one line.
pub(crate) fn text(run: &Run) -> String {
    let Row { format, instance, expected, tag, engine, encoding, recipe, encoder_version, .. } =
        run.blank_row(RunLimits::default());
    let (problem, repeat, seed) = (run.case.keys(), run.repeat, run.seed);
    let job = Job {
        format,
        instance,
        problem,
        expected,
        tag,
        engine,
        encoding,
        recipe,
        encoder_version,
        repeat,
        seed,
    };
    serde_json::to_string(&job).expect("a job is plain data")
}

/// The run that [`text`] wrote, through each encoder on each solver.
pub fn runs(
    text: &str,
    encoders: &[Option<Printer>],
    solvers: &[String],
    puzzles: &Puzzles,
) -> Result<Vec<Run>, String> {
    let encoders = if encoders.is_empty() { &[None] } else { encoders };
    let options = iproduct!(encoders, design::solvers(solvers)?).map(|(printer, options)| {
        SatOptions { encoder: printer.clone().map(UserEncoder::Printer), ..options }
    });
    read(text, &options.collect_vec(), puzzles).map_err(|fault| format!("--job: {fault}"))
}

fn read(text: &str, solvers: &[SatOptions], puzzles: &Puzzles) -> Result<Vec<Run>, String> {
    let job: Job = serde_json::from_str(text).map_err(|error| error.to_string())?;
    check_format(job.format)?;
    let mut case = Case::new(job.instance, (puzzles.read)(job.problem)?);
    (case.row.expected, case.row.tag) = (job.expected, job.tag);
    let case = Arc::new(case);
    let methods = if job.engine == SAT {
        let mut recipe = Recipe::load(&job.recipe)?;
        recipe.name = job.encoding;
        let method = |options: &SatOptions| Method::Sat {
            options: SatOptions { recipe: recipe.clone(), ..options.clone() },
            encoder_version: job.encoder_version.clone(),
        };
        solvers.iter().map(method).collect()
    } else {
        vec![Method::Search(job.engine)]
    };
    let (repeat, seed) = (job.repeat, job.seed);
    let run = |method| Run { case: case.clone(), method: Arc::new(method), repeat, seed };
    Ok(methods.into_iter().map(run).collect())
}

/// The flags of `plan compare` that go with the job of `run`.
pub(crate) fn flags(run: &Run, limits: RunLimits, resources: Resources) -> Vec<String> {
    let flags = [
        Some(format!("--timeout={}", limits.timeout.unwrap_or(0.0))),
        limits.cpu_timeout.map(|seconds| format!("--cpu-timeout={seconds}")),
        limits.max_conflicts.map(|conflicts| format!("--max-conflicts={conflicts}")),
        // Without a size, each machine shares out what it has.
        Some(match resources.memory {
            Some(bytes) => format!("--memory={bytes}"),
            None => format!("--jobs={}", resources.jobs),
        }),
        Some(format!("--threads={}", resources.threads)),
        run.sat_options().map(|options| format!("--solvers={}", options.solver)),
        run.sat_options().and_then(SatOptions::printer).map(|it| format!("--encoders={}", it.name)),
    ];
    flags.into_iter().flatten().collect()
}

/// One command for a POSIX shell, which does `run` and prints one line of JSON for `--merge`.
pub fn command(program: &str, run: &Run, limits: RunLimits, resources: Resources) -> String {
    let words = [program, "compare", "--json"].map(String::from).into_iter();
    let words = words.chain(flags(run, limits, resources)).chain([format!("--job={}", text(run))]);
    words.map(shell_word).join(" ")
}

/// Single quotes throughout, which leave JSON readable where `shlex` would escape every key.
fn shell_word(word: String) -> String {
    let plain = |character: char| character.is_ascii_alphanumeric() || "-_=./".contains(character);
    if word.chars().all(plain) { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
