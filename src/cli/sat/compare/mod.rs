//! `plan compare`: instances by encodings by solvers.

mod design;
mod journal;
mod table;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use crate::cli::exit::{Exit, Failure};
use crate::cli::session::{Session, remark};
use crate::cli::solitaire::position::PositionArgs;
use crate::cli::{files, interrupt};
use crate::experiment::{self, Disagreement, Row, Run, Status, Summary, results};
use crate::text::{counted, printable};
use journal::Journal;
use table::RunTable;

const LARGEST_FILE: u64 = 1 << 30;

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
pub(in crate::cli) struct CompareArgs {
    /// A built-in suite or a JSON Lines file; the problem flags name one instance instead [default: quick]
    suite: Option<String>,
    /// Recipes, separated by commas [default: all the built-in ones]
    #[arg(long, alias = "encoding", value_name = "A,B")]
    encodings: Vec<String>,
    /// Solvers, separated by commas [default: varisat]
    #[arg(long, alias = "solver", value_name = "X,Y")]
    solvers: Vec<String>,
    /// Run each so many times, shuffling the formula by --seed, the seed after it and so on; seed 0 does not shuffle
    #[arg(long, alias = "repeat", value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,
    /// Add each run to this table as it ends, and skip the runs that it already holds
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw a cactus plot
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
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

#[derive(Serialize)]
struct Printed<'a> {
    runs: &'a [Row],
    summary: &'a [Summary],
    disagreements: &'a [Disagreement],
}

pub(in crate::cli) fn run(args: &CompareArgs, session: &mut Session) -> Result<Exit, Failure> {
    let streams = [&args.csv, &args.plot].into_iter().flatten();
    let streams = streams.filter(|path| files::is_standard_stream(path)).count();
    if streams + usize::from(session.json) > 1 || args.csv.is_some() && args.csv == args.plot {
        return Err(Failure::bad_input(
            "--csv, --plot and --json each need a destination of their own",
        ));
    }
    let prints_text = streams == 0 && !session.json;
    let (rows, every_result) = if args.merge.is_empty() {
        let (runs, timeout) = design::runs(args, session)?;
        if args.commands {
            return design::print_commands(&runs, timeout, session);
        }
        let rows = execute(&runs, timeout, args, prints_text, session)?;
        (rows.clone(), rows)
    } else {
        merge(args, prints_text, session)?
    };

    let (summary, disagreements) =
        (experiment::summarise(&rows), experiment::disagreements(&every_result));
    if session.json {
        session.print_json(&Printed {
            runs: &rows,
            summary: &summary,
            disagreements: &disagreements,
        })?;
    } else if prints_text {
        table::print_summary(&summary, &mut session.out)?;
    }
    session.out.flush()?;
    if let Some(path) = &args.plot {
        files::write(path, &mut session.out, |out| {
            out.write_all(experiment::cactus_plot(&summary)?.as_bytes())
        })?;
    }
    let failures =
        rows.iter().filter(|row| row.status == Status::Error).flat_map(|row| row.cause.clone());
    let faults: Vec<String> =
        disagreements.iter().map(Disagreement::to_string).chain(failures.unique()).collect();
    session.out.flush()?;
    faults.iter().for_each(|fault| remark(format!("error: {}", printable(fault))));
    Ok(match faults.len() {
        _ if interrupt::was_requested() => Exit::Interrupted,
        0 => Exit::Answered,
        _ => Exit::Broken,
    })
}

/// Runs all that the journal does not hold yet, until Ctrl-C.
fn execute(
    runs: &[Run],
    timeout: Duration,
    args: &CompareArgs,
    prints_text: bool,
    session: &mut Session,
) -> Result<Vec<Row>, Failure> {
    let mut journal = Journal::open(args.csv.as_deref(), &mut session.out)?;
    let standing = journal.rows().iter().filter(|row| row.stands_for(timeout));
    let done: HashMap<_, _> = standing.map(|row| (row.identity(), row.clone())).collect();
    let blanks: Vec<Row> = runs.iter().map(|run| run.blank_row(timeout)).collect();
    let resumed = blanks.iter().filter(|blank| done.contains_key(&blank.identity())).count();
    if resumed > 0 {
        remark(format!(
            "note: resuming, with {resumed} of {} done",
            counted(runs.len() as u64, "run")
        ));
    }
    let table = prints_text.then(|| RunTable::start(&blanks, &mut session.out)).transpose()?;
    let mut rows = Vec::new();
    // Between runs too, Ctrl-C must leave time to sum up.
    interrupt::deferred(|_| -> Result<(), Failure> {
        for (run, blank) in runs.iter().zip(&blanks) {
            session.out.flush()?;
            let row = match done.get(&blank.identity()) {
                Some(row) => Row { expected: blank.expected, ..row.clone() },
                None => {
                    let row = session.search_for(timeout, |limits| run.execute(timeout, &limits));
                    let Some(row) = row else { break };
                    journal.add(&row, &mut session.out)?;
                    row
                }
            };
            table.iter().try_for_each(|table| table.print(&row, &mut session.out))?;
            rows.push(row);
        }
        Ok(())
    })?;
    journal.close()?;
    Ok(rows)
}

/// The last result of each run, and all results: one that was superseded can still disagree.
fn merge(
    args: &CompareArgs,
    prints_text: bool,
    session: &mut Session,
) -> Result<(Vec<Row>, Vec<Row>), Failure> {
    let mut all = Vec::new();
    for path in &args.merge {
        let text = files::read_text(path, LARGEST_FILE)?;
        let rows = results::read(&text).map_err(|fault| files::unreadable(path, fault))?;
        if rows.is_empty() {
            remark(format!("warning: {} holds no run", files::source_name(path)));
        }
        all.extend(rows);
    }
    if all.is_empty() {
        return Err(Failure::bad_input("there is nothing to merge"));
    }
    let rows = results::latest(all.clone());
    let mut journal = Journal::open(args.csv.as_deref(), &mut session.out)?;
    rows.iter().try_for_each(|row| journal.add(row, &mut session.out))?;
    journal.close()?;
    if prints_text {
        let table = RunTable::start(&rows, &mut session.out)?;
        rows.iter().try_for_each(|row| -> io::Result<()> { table.print(row, &mut session.out) })?;
    }
    Ok((rows, all))
}
