//! `plan compare`: instances by encodings by solvers.

mod table;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use itertools::Itertools;

use crate::cli::shared::exit::{Exit, Failure, unless_closed};
use crate::cli::shared::files::{self, Output};
use crate::cli::shared::interrupt;
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session, remark};
use crate::experiment::suite::{self, SUITES};
use crate::experiment::{self, Case, Findings, Journal, JournalError, Row, Run, design, results};
use crate::solitaire::task::Question;
use crate::storage::{Format, is_standard_output};
use crate::text::{counted, printable, quoted};
use table::{Listing, RowFormat};

const LARGEST_SUITE: u64 = 64 << 20;

#[derive(Args)]
#[command(after_help = "\
Suites, with the seconds that each run gets unless --timeout says otherwise:
  quick (2), one-vacancy (5), impossible (10), queens (5), hanoi (5), hard (60)
A file or a single instance gets 30. A file has one JSON object a line, with id, expect and the
problem keys of `plan batch`.

Examples:
  plan compare
  plan compare one-vacancy --encodings chained,chained+pagoda=false --solvers varisat,cadical \\
      --repeats 3 --csv runs.csv --plot cactus.svg
  plan compare hard --commands | parallel > runs.jsonl; plan compare --merge runs.jsonl")]
pub(crate) struct CompareArgs {
    /// A built-in suite or a JSON Lines file; the problem flags name one instance instead [default: quick]
    #[arg(value_name = "SUITE|FILE")]
    suite: Option<String>,
    /// Recipes, separated by commas [default: all the built-in ones]
    #[arg(long, alias = "encoding", value_name = "NAME|FILE,...")]
    encodings: Vec<String>,
    /// Solvers, separated by commas [default: varisat]
    #[arg(long, alias = "solver", value_name = "NAME|COMMAND,...")]
    solvers: Vec<String>,
    /// Run each so many times, shuffling the formula by --seed, the seed after it and so on; seed 0 does not shuffle
    #[arg(long, alias = "repeat", value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,
    /// Add each run to this table as it ends, and skip the runs that it already holds
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Csv))]
    csv: Option<Output>,
    /// Draw a cactus plot
    #[arg(long, value_name = "FILE.svg", value_parser = Output::of(Format::Svg))]
    plot: Option<Output>,
    /// Run nothing, and print one self-contained command for each run
    #[arg(long, conflicts_with_all = ["csv", "plot"])]
    commands: bool,
    /// Run nothing, and report the results in these files: CSV, or the output of the commands
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["suite", "encodings", "solvers", "repeats", "commands", "job", "PositionArgs"])]
    merge: Vec<PathBuf>,
    /// One run, as --commands writes it
    #[arg(long, value_name = "JSON", conflicts_with_all = ["suite", "encodings", "repeats", "PositionArgs"])]
    job: Option<String>,
    #[command(flatten)]
    position: PositionArgs,
}

impl CompareArgs {
    /// What standard output shows of each run.
    fn layout(&self, json: bool) -> Result<RowFormat, Failure> {
        let printed = |path: &Option<Output>| path.as_deref().is_some_and(is_standard_output);
        match (printed(&self.csv), printed(&self.plot), json) {
            (false, false, false) => Ok(RowFormat::Table),
            (true, false, false) => Ok(RowFormat::Csv),
            (false, true, false) | (false, false, true) => Ok(RowFormat::Nothing),
            _ => Err(Failure::bad_input(
                "--csv, --plot and --json each need a destination of their own",
            )),
        }
    }

    fn journal(&self) -> Result<Journal, JournalError> {
        let file = self.csv.as_deref().filter(|path| !is_standard_output(path));
        file.map_or(Ok(Journal::default()), Journal::open)
    }

    /// The runs, and the timeout of each.
    fn runs(&self, session: &Session) -> Result<(Vec<Run>, Duration), Failure> {
        let (runs, timeout) = match &self.job {
            Some(job) => (design::runs_of_job(job, &self.solvers), PLAN_TIMEOUT),
            None => {
                let methods =
                    design::methods(&self.encodings, &self.solvers).map_err(Failure::bad_input)?;
                let (cases, timeout) = self.cases()?;
                (design::runs(&cases, &methods, self.repeats, session.seed), timeout)
            }
        };
        Ok((runs.map_err(Failure::bad_input)?, session.timeout_or(timeout)))
    }

    fn cases(&self) -> Result<(Vec<Case>, Duration), Failure> {
        let setup = self.position.setup()?;
        if setup.board.is_some() || setup.start.is_some() || setup.goal.is_some() {
            if let Some(suite) = &self.suite {
                return Err(Failure::bad_input(format!(
                    "give the suite {} or the flags of one problem, not both",
                    quoted(suite)
                )));
            }
            let problem = setup.resolve()?.problem;
            let id = problem.board().name().to_owned();
            let instance = Arc::new(Question { problem, pegs: None });
            return Ok((vec![Case { id, instance, expected: None }], PLAN_TIMEOUT));
        }
        let name = self.suite.as_deref().unwrap_or(SUITES[0].name);
        let path = Path::new(name);
        let (text, timeout) =
            match SUITES.iter().find(|suite| suite.name.eq_ignore_ascii_case(name)) {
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
}

impl From<JournalError> for Failure {
    fn from(error: JournalError) -> Self {
        let is_foreign = matches!(error, JournalError::Foreign { .. });
        Self::new(if is_foreign { Exit::BadInput } else { Exit::Broken }, error)
    }
}

pub(crate) fn run(args: &CompareArgs, session: &mut Session) -> Result<Exit, Failure> {
    let layout = args.layout(session.json)?;
    let (findings, cut_short) = if args.merge.is_empty() {
        let (runs, timeout) = args.runs(session)?;
        if args.commands {
            return print_commands(&runs, timeout, session);
        }
        let findings = execute(&runs, timeout, &args.journal()?, layout, session)?;
        let cut_short = findings.runs.len() < runs.len();
        (findings, cut_short)
    } else {
        (merge(args, layout, session)?, false)
    };
    let printed = match layout {
        RowFormat::Table => table::print_summary(&findings.summary, &mut session.out),
        _ if session.json => session.print_json(&findings),
        _ => Ok(()),
    };
    unless_closed(printed.and_then(|()| session.out.flush()))?;
    let faults = findings.faults();
    faults.iter().for_each(|fault| remark(format!("error: {}", printable(fault))));
    if let Some(path) = args.plot.as_ref().filter(|_| !findings.runs.is_empty()) {
        files::write(path, &mut session.out, |out| {
            out.write_all(experiment::cactus_plot(&findings.summary)?.as_bytes())
        })?;
    }
    Ok(match faults.len() {
        _ if interrupt::was_requested() => Exit::Interrupted,
        0 if cut_short => Exit::GaveUp,
        0 => Exit::Answered,
        _ => Exit::Broken,
    })
}

/// Runs all that the journal does not hold yet, until Ctrl-C or until the reader leaves.
fn execute(
    runs: &[Run],
    timeout: Duration,
    journal: &Journal,
    layout: RowFormat,
    session: &mut Session,
) -> Result<Findings, Failure> {
    session.limit_each_search();
    let blanks: Vec<Row> = runs.iter().map(|run| run.blank_row(timeout)).collect();
    let resumed = blanks.iter().filter_map(|blank| journal.recall(blank, timeout)).count();
    if resumed > 0 {
        let all = counted(runs.len() as u64, "run");
        remark(format!("note: resuming, with {resumed} of {all} done"));
    }
    let mut listing = Listing::start(layout, &blanks, &mut session.out)?;
    let mut rows = Vec::new();
    // Between runs too, Ctrl-C must leave time to sum up.
    interrupt::deferred(|_| -> Result<(), Failure> {
        for (run, blank) in runs.iter().zip(&blanks) {
            let row = match journal.recall(blank, timeout) {
                Some(row) => row,
                None if listing.reader_left => break,
                None => {
                    let row = session.search_for(timeout, |limits| run.execute(timeout, &limits));
                    let Some(row) = row else { break };
                    journal.add(&row)?;
                    row
                }
            };
            listing.print(&row, &mut session.out)?;
            rows.push(row);
        }
        Ok(())
    })?;
    journal.close()?;
    Ok(Findings::new(rows, blanks.iter().flat_map(|blank| journal.earlier(blank))))
}

fn merge(
    args: &CompareArgs,
    layout: RowFormat,
    session: &mut Session,
) -> Result<Findings, Failure> {
    let mut all = Vec::new();
    for path in &args.merge {
        let text = files::read_text(path, results::LARGEST_FILE)?;
        let rows = results::read(&text).map_err(|fault| files::unreadable(path, fault))?;
        if rows.is_empty() {
            remark(format!("warning: {} holds no run", files::source_name(path)));
        }
        all.extend(rows);
    }
    if all.is_empty() {
        return Err(Failure::bad_input("there is nothing to merge"));
    }
    let findings = args.journal()?.merge(all)?;
    let mut listing = Listing::start(layout, &findings.runs, &mut session.out)?;
    findings.runs.iter().try_for_each(|row| listing.print(row, &mut session.out))?;
    Ok(findings)
}

fn print_commands(runs: &[Run], timeout: Duration, session: &mut Session) -> Result<Exit, Failure> {
    let program = std::env::current_exe().unwrap_or("plan".into());
    // Without --memory, each machine should take its own default.
    let memory = Some(session.limits(NO_TIMEOUT).start().memory())
        .filter(|&memory| memory != crate::Limits::default().start().memory());
    let mut commands =
        runs.iter().map(|run| design::command(&program.to_string_lossy(), run, timeout, memory));
    if session.json {
        session.print_json(&serde_json::json!({ "commands": commands.collect_vec() }))?;
    } else {
        commands.try_for_each(|command| writeln!(session.out, "{command}"))?;
    }
    Ok(Exit::Answered)
}
