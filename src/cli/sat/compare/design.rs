//! From the flags to the list of runs, and from that to one command a run.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use itertools::{Itertools, iproduct};

use super::CompareArgs;
use crate::cli::exit::{Exit, Failure};
use crate::cli::files;
use crate::cli::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session};
use crate::experiment::suite::{self, SUITES};
use crate::experiment::{Case, Instance, Job, Run};
use crate::planning::{Recipe, SatOptions};
use crate::text::quoted;

const LARGEST_SUITE: u64 = 64 << 20;
const MOST_RUNS: usize = 1_000_000;

/// The runs in the order in which they happen, and the timeout of each.
pub(super) fn runs(args: &CompareArgs, session: &Session) -> Result<(Vec<Run>, Duration), Failure> {
    let solvers = list("--solvers", &args.solvers, ["varisat"])?;
    let options = |encoding: Option<&str>, solver: &str| {
        SatOptions::new(encoding, Some(solver)).map_err(Failure::bad_input)
    };
    if let Some(job) = &args.job {
        let run = |solver: &String| {
            let (options, job) = (options(None, solver)?, serde_json::from_str::<Job>(job));
            let run = job.map_err(|error| error.to_string()).and_then(|job| job.run_on(options));
            run.map_err(|fault| Failure::bad_input(format!("--job: {fault}")))
        };
        return Ok((solvers.iter().map(run).try_collect()?, session.timeout_or(PLAN_TIMEOUT)));
    }
    let built_in = Recipe::built_in().iter().map(|recipe| recipe.name.as_str());
    let encodings = list("--encodings", &args.encodings, built_in)?;
    let methods: Vec<SatOptions> = iproduct!(&encodings, &solvers)
        .map(|(encoding, solver)| options(Some(encoding), solver))
        .try_collect()?;
    let (cases, timeout) = cases(args)?;
    let count = cases.len() * methods.len() * args.repeats as usize;
    if count > MOST_RUNS {
        return Err(Failure::bad_input(format!(
            "that makes {count} runs, and the limit is {MOST_RUNS}"
        )));
    }
    // Repeats are outermost, so that an experiment cut short has covered every instance.
    let runs = iproduct!(1..=args.repeats, &cases, &methods).map(|(repeat, case, method)| {
        let seed = session.seed.wrapping_add(u64::from(repeat - 1));
        let options = SatOptions { shuffle: (seed != 0).then_some(seed), ..method.clone() };
        Run { case: case.clone(), options, repeat }
    });
    Ok((runs.collect(), session.timeout_or(timeout)))
}

/// Splits a flag's values at the commas outside quotes, so that a solver's options may hold one.
fn list<'a>(
    flag: &str,
    values: &[String],
    default: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<String>, Failure> {
    if values.is_empty() {
        return Ok(default.into_iter().map(str::to_owned).collect());
    }
    let mut items = Vec::new();
    for value in values {
        let mut open_quote = None;
        let parts = value.split(|character| {
            match character {
                _ if open_quote == Some(character) => open_quote = None,
                '"' | '\'' => open_quote = open_quote.or(Some(character)),
                _ => {}
            }
            character == ',' && open_quote.is_none()
        });
        items.extend(parts.map(|part| part.trim().to_owned()));
    }
    match items.iter().find(|item| item.is_empty() || item.contains(char::is_control)) {
        Some(item) => {
            Err(Failure::bad_input(format!("{flag} holds {}, which is no name", quoted(item))))
        }
        None => Ok(items.into_iter().unique().collect()),
    }
}

fn cases(args: &CompareArgs) -> Result<(Vec<Case>, Duration), Failure> {
    let setup = args.position.setup()?;
    if setup.board.is_some() || setup.start.is_some() || setup.goal.is_some() {
        if let Some(suite) = &args.suite {
            return Err(Failure::bad_input(format!(
                "give the suite {} or the flags of one problem, not both",
                quoted(suite)
            )));
        }
        let problem = setup.resolve()?.problem;
        let id = problem.board().name().to_owned();
        let case =
            Case { id, instance: Instance::Solitaire { problem, pegs: None }, expected: None };
        return Ok((vec![case], PLAN_TIMEOUT));
    }
    let name = args.suite.as_deref().unwrap_or(SUITES[0].name);
    let path = Path::new(name);
    let (text, timeout) = match SUITES.iter().find(|suite| suite.name.eq_ignore_ascii_case(name)) {
        Some(suite) => (suite.lines.to_owned(), Duration::from_secs(suite.seconds)),
        None if path.exists() || files::is_standard_stream(path) => {
            (files::read_text(path, LARGEST_SUITE)?, PLAN_TIMEOUT)
        }
        None => {
            let names = SUITES.iter().map(|suite| suite.name).join(", ");
            return Err(Failure::bad_input(format!(
                "there is no suite or file named {}; the suites are {names}",
                quoted(name)
            )));
        }
    };
    Ok((suite::parse(&text).map_err(|fault| files::unreadable(path, fault))?, timeout))
}

/// Each line is one command for a POSIX shell, and prints one line of JSON for `--merge`.
pub(super) fn print_commands(
    runs: &[Run],
    timeout: Duration,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let program =
        std::env::current_exe().map_or("plan".into(), |path| path.to_string_lossy().into_owned());
    let mut shared = vec!["--json".to_owned(), format!("--timeout={}", timeout.as_secs_f64())];
    // Without --memory, each machine should take its own default.
    let memory = session.limits(NO_TIMEOUT).start().memory();
    if memory != crate::Limits::default().start().memory() {
        shared.push(format!("--memory={memory}"));
    }
    let command = |run: &Run| {
        let job = serde_json::to_string(&run.job()).expect("a job is plain data");
        let own = [format!("--solvers={}", run.options.solver), format!("--job={job}")];
        let words =
            [&program, "compare"].into_iter().chain(shared.iter().chain(&own).map(String::as_str));
        words.map(shell_word).join(" ")
    };
    if session.json {
        let commands: Vec<String> = runs.iter().map(command).collect();
        session.print_json(&serde_json::json!({ "commands": commands }))?;
    } else {
        runs.iter().try_for_each(|run| writeln!(session.out, "{}", command(run)))?;
    }
    Ok(Exit::Answered)
}

/// Single quotes throughout, which leave JSON readable where `shlex` would escape every key.
fn shell_word(word: &str) -> String {
    let plain = |character: char| character.is_ascii_alphanumeric() || "-_=./".contains(character);
    if word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
