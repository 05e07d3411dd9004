//! The flags of `plan compare`, and the experiment that they ask for.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, value_parser};
use pegplan_base::storage::{Format, is_standard_output};
use pegplan_base::text::quoted;
use pegplan_base::units;
use pegplan_lab::listing::RowFormat;
use pegplan_lab::table::TableFormat;
use pegplan_lab::{Case, Figure, Grouping, Resources, Run, RunLimits, design, job, suite};
use pegplan_solitaire::question::StatedProblem;
use pegplan_solitaire::setup::Start;
use pegplan_solitaire::task::Question;

use crate::cli::shared::exit::{Failure, refuse_if};
use crate::cli::shared::files::{Output, is_standard_stream};
use crate::cli::shared::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session};
use crate::experiments::PUZZLES;

#[derive(Args)]
#[command(after_help = "\
Suites, with the seconds that each run gets unless a limit is given:
  quick (2), one-vacancy (5), impossible (10), queens (5), hanoi (5), hard (60)
Any other gets 30. A file has one JSON object a line, with id, tag, expect and the problem keys of
`plan batch`. --timeout, --memory and --threads (here 1 by default) are for each run.

Examples:
  plan compare
  plan compare one-vacancy --encodings 'chained+pagoda=*' --solvers varisat,cadical \\
      --repeats 3 --jobs 2 --csv runs.csv --plot cactus.svg
  plan compare --merge runs.csv --by domain --format latex > table.tex
  plan compare hard --commands | parallel > runs.jsonl; plan compare --merge runs.jsonl")]
pub(crate) struct CompareArgs {
    /// Built-in suites, JSON Lines files, PDDL problems or folders of them; the problem flags name one instance instead [default: quick]
    #[arg(value_name = "SUITE|FILE")]
    suite: Vec<String>,
    /// Recipes, separated by commas; +KEY=* or +KEY=A|B makes a grid [default: all the built-in ones]
    #[arg(long, alias = "encoding", value_name = "NAME|FILE,...")]
    encodings: Vec<String>,
    /// Commands as --encoder takes them, separated by commas; none is the recipe's own formula [default: none]
    #[arg(long, alias = "encoder", value_name = "COMMAND,...", conflicts_with_all = ["export", "merge"])]
    encoders: Vec<String>,
    /// Solvers, separated by commas [default: varisat]
    #[arg(long, alias = "solver", value_name = "NAME|COMMAND,...")]
    solvers: Vec<String>,
    /// Search engines, such as greedy,exact, each a line beside any --encodings
    #[arg(long, alias = "engine", value_name = "NAME,...")]
    engines: Vec<String>,
    /// Heuristics, such as lm-cut,abstractions, each a line that proves the cheapest plan with it alone
    #[arg(long, alias = "heuristic", value_name = "NAME,...")]
    heuristics: Vec<String>,
    /// Run each so many times, shuffling the formula by --seed, the seed after it and so on; seed 0 does not shuffle
    #[arg(long, alias = "repeat", value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1000))]
    repeats: u32,
    /// Limit each run's processor time, its solver's included, and rank by that
    #[arg(long, value_name = "SECONDS", value_parser = units::seconds, allow_negative_numbers = true)]
    cpu_timeout: Option<Duration>,
    /// Limit each run's conflicts, and rank by them
    #[arg(long, alias = "conflicts", value_name = "N", value_parser = value_parser!(u64).range(1..1 << 53))]
    max_conflicts: Option<u64>,
    /// Run so many at once, sharing out the memory; 0 for one a core [default: 1, and 0 with --commands]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(..=1024))]
    jobs: Option<u16>,
    /// Add each run to this table as it ends, and skip the runs that it already holds
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Runs))]
    pub(super) csv: Option<Output>,
    /// Write a table of the figures of every horizon
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Horizons))]
    pub(super) horizons: Option<Output>,
    /// Split the summary
    #[arg(long, value_name = "WHAT,...", value_delimiter = ',', ignore_case = true)]
    by: Vec<Grouping>,
    /// Also show these means in the summary
    #[arg(long, value_name = "WHAT,...", value_delimiter = ',', ignore_case = true)]
    pub(super) columns: Vec<Figure>,
    /// Sum up with a row for each instance, or each group of --by, and a column for each line; a cell is the median, or the --columns
    #[arg(long)]
    pub(super) matrix: bool,
    /// Print only the summary, in this form
    #[arg(long, ignore_case = true)]
    pub(super) format: Option<TableFormat>,
    /// Draw a cactus plot
    #[arg(long, value_name = "FILE.svg", value_parser = Output::of(Format::Plot))]
    pub(super) plot: Option<Output>,
    /// Draw a scatter plot of two lines
    #[arg(long, value_name = "FILE.svg", value_parser = Output::of(Format::Plot))]
    pub(super) scatter: Option<Output>,
    /// Its two lines, by label or by number [default: 1 2]
    #[arg(long, value_name = "LINE", num_args = 2, action = clap::ArgAction::Set, requires = "scatter", allow_hyphen_values = true)]
    pub(super) versus: Vec<String>,
    /// Write each instance and encoding at its last unsatisfiable and first satisfiable horizon, with a manifest.csv
    #[arg(long, value_name = "DIR", value_parser = Output::of(Format::FormulaFolder))]
    pub(super) export: Option<Output>,
    /// Run nothing, and print one self-contained command for each run
    #[arg(long, conflicts_with_all = ["csv", "horizons", "by", "columns", "matrix", "format", "plot", "scatter", "export"])]
    pub(super) commands: bool,
    /// Run nothing, and report the results in these files: CSV, or the output of the commands
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["suite", "encodings", "solvers", "engines", "heuristics", "repeats", "cpu_timeout", "max_conflicts", "export", "commands", "job", "StatedProblem"])]
    pub(super) merge: Vec<PathBuf>,
    /// One run, as --commands writes it
    #[arg(long, value_name = "JSON", conflicts_with_all = ["suite", "encodings", "engines", "heuristics", "repeats", "StatedProblem"])]
    job: Option<String>,
    /// Do the job on standard input in this process, and print its row
    #[arg(long, hide = true)]
    pub(super) worker: bool,
    #[arg(from_global)]
    pub(super) force: bool,
    #[arg(from_global)]
    memory: Option<u64>,
    #[arg(from_global)]
    threads: Option<usize>,
    #[arg(from_global)]
    pub(super) verbose: u8,
    #[command(flatten)]
    position: StatedProblem,
}

impl CompareArgs {
    /// What standard output shows of each run.
    pub(super) fn row_format(&self, json: bool) -> Result<RowFormat, Failure> {
        let fault = "--export writes many files, so it needs a folder and not -";
        refuse_if(self.export.as_deref().is_some_and(is_standard_stream), fault)?;
        let printed = |path: &Option<Output>| path.as_deref().is_some_and(is_standard_output);
        let uses = [
            ("--csv", printed(&self.csv)),
            ("--horizons", printed(&self.horizons)),
            ("--plot", printed(&self.plot)),
            ("--scatter", printed(&self.scatter)),
            ("--format", self.format.is_some()),
            ("--json", json),
        ];
        match uses.into_iter().filter(|used| used.1).map(|used| used.0).collect::<Vec<_>>()[..] {
            [] => Ok(RowFormat::Aligned),
            ["--csv"] => Ok(RowFormat::Csv),
            [_] => Ok(RowFormat::Nothing),
            [one, other, ..] => {
                Err(format!("{one} and {other} each need a destination of their own"))?
            }
        }
    }

    pub(super) fn groupings(&self) -> &[Grouping] {
        if self.matrix && self.by.is_empty() { &[Grouping::Instance] } else { &self.by }
    }

    pub(super) fn runs_of_job(&self, text: &str) -> Result<Vec<Run>, String> {
        job::runs(text, &design::encoders(&self.encoders)?, &self.solvers, PUZZLES)
    }

    /// Another limit takes the place of the `usual` timeout.
    pub(super) fn limits(&self, usual: Duration, session: &Session) -> RunLimits {
        let has_other = self.cpu_timeout.is_some() || self.max_conflicts.is_some();
        let timeout = session.timeout_or(if has_other { NO_TIMEOUT } else { usual });
        RunLimits::new(timeout, self.cpu_timeout.unwrap_or(NO_TIMEOUT), self.max_conflicts)
    }

    pub(super) fn resources(&self) -> Resources {
        let jobs = self.jobs.unwrap_or(if self.commands { 0 } else { 1 }).into();
        Resources { jobs, memory: self.memory, threads: self.threads.unwrap_or(1) }
    }

    /// The runs, and the limits of each.
    pub(super) fn runs(&self, session: &Session) -> Result<(Vec<Run>, RunLimits), Failure> {
        let (runs, timeout) = match &self.job {
            Some(text) => (self.runs_of_job(text), PLAN_TIMEOUT),
            None => {
                let encoders = design::encoders(&self.encoders)?;
                let Self { encodings, solvers, engines, heuristics, .. } = self;
                let methods = design::methods(encodings, &encoders, solvers, engines, heuristics)?;
                let (cases, timeout) = self.cases()?;
                (design::runs(cases, methods, self.repeats, session.seed), timeout)
            }
        };
        let (runs, limits) = (runs?, self.limits(timeout, session));
        design::check(&runs, limits, PUZZLES)?;
        Ok((runs, limits))
    }

    /// Whether all that the runs are read from is there at once, and cannot stall as a pipe can.
    pub(super) fn has_plain_suites(&self) -> bool {
        let is_plain = |path: &Path| path.is_file() || path.is_dir();
        self.job.is_some()
            || !self.suite.is_empty() && self.suite.iter().map(Path::new).all(is_plain)
    }

    fn cases(&self) -> Result<(Vec<Case>, Duration), Failure> {
        let setup = self.position.setup("", &crate::cli::shared::session::remark)?;
        if setup.board.is_none() && setup.start.is_none() && setup.goal.is_none() {
            return Ok(suite::load(&self.suite, PLAN_TIMEOUT, PUZZLES)?);
        }
        if let Some(suite) = self.suite.first() {
            let suite = quoted(suite);
            Err(format!("give the suite {suite} or the flags of one problem, not both"))?;
        }
        let puzzle = match &setup.start {
            Some(Start::Puzzle(name)) => Some(name.trim().to_lowercase()),
            _ => None,
        };
        let problem = setup.resolve()?.problem;
        let board = problem.board().name().to_owned();
        let id = puzzle.unwrap_or_else(|| board.clone());
        let case = Case::new(id, Arc::new(Question { problem }));
        Ok((vec![case.formerly(board)], PLAN_TIMEOUT))
    }
}
