//! `plan compare`: instances by encodings by encoders by solvers, and search engines beside them.

mod args;
#[cfg(test)]
mod tests;

use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use pegplan_base::storage::{self, is_standard_output, unless_reader_left};
use pegplan_base::text::{counted, printable, shown};
use pegplan_lab::listing::{Listing, RowFormat};
use pegplan_lab::table::TableFormat;
use pegplan_lab::{
    Findings, Journal, JournalError, Lines, Pool, Row, Run, RunLimits, family, horizons, job, plot,
    results, table,
};

pub(crate) use self::args::CompareArgs;
use crate::cli::shared::exit::{Exit, Failure, refuse_if, unless_closed};
use crate::cli::shared::session::{NO_TIMEOUT, Session, remark};
use crate::cli::shared::{files, interrupt};
use crate::experiments::PUZZLES;

impl From<JournalError> for Failure {
    fn from(error: JournalError) -> Self {
        let is_foreign = matches!(error, JournalError::Foreign { .. });
        Self::new(if is_foreign { Exit::BadInput } else { Exit::Broken }, error)
    }
}

pub(crate) fn run(args: &CompareArgs, session: &mut Session) -> Result<Exit, Failure> {
    // The limits are those of each run, and a large suite may take longer than that to read.
    if args.worker || args.has_plain_suites() {
        session.limit_each_search();
    }
    if args.worker {
        return work(args, session);
    }
    let format = args.row_format(session.json)?;
    if !args.merge.is_empty() {
        let findings = merge(args, format, session)?;
        return report(&findings, args, format, session);
    }
    let (mut runs, limits) = args.runs(session)?;
    session.limit_each_search();
    if args.commands {
        return print_commands(&runs, limits, args, session);
    }
    let journal = journal(args)?;
    journal.keep_names(&mut runs);
    let (rows, superseded) = execute(&runs, limits, &journal, args, format, session)?;
    let done = runs.iter().zip(&rows).filter(|run| run.1.is_some()).map(|run| run.0).collect_vec();
    let findings =
        Findings::new(rows.into_iter().flatten().collect(), &superseded, args.groupings());
    let exit = report(&findings, args, format, session)?;
    match &args.export {
        _ if done.len() < runs.len() && exit == Exit::Answered => Ok(Exit::GaveUp),
        Some(folder) if done.len() == runs.len() => {
            let results = done.into_iter().zip(&findings.runs).collect();
            Ok(export(folder, results, limits, args, session)?.unwrap_or(exit))
        }
        _ => Ok(exit),
    }
}

fn journal(args: &CompareArgs) -> Result<Journal, JournalError> {
    let file = args.csv.as_deref().filter(|path| !is_standard_output(path));
    file.map_or(Ok(Journal::default()), |path| Journal::open(path, args.force))
}

fn program() -> PathBuf {
    std::env::current_exe().unwrap_or("plan".into())
}

/// Runs all that the journal does not hold yet, until Ctrl-C or until the reader leaves. It gives
/// each run's row, and the journal's earlier results.
fn execute(
    runs: &[Run],
    limits: RunLimits,
    journal: &Journal,
    args: &CompareArgs,
    format: RowFormat,
    session: &mut Session,
) -> Result<(Vec<Option<Row>>, Vec<Row>), Failure> {
    let blanks = runs.iter().map(|run| run.blank_row(limits)).collect_vec();
    scattered_lines(&blanks, args)?;
    if let Some(folder) = &args.export {
        family::prepare(folder).map_err(|fault| Failure::new(Exit::Broken, fault))?;
    }
    let earlier = journal.earlier(&blanks).collect_vec();
    let recalled =
        blanks.iter().zip(&earlier).map(|(blank, rows)| Journal::recall(blank, rows.last()?));
    let mut rows = recalled.collect_vec();
    if let resumed @ 1.. = rows.iter().flatten().count() {
        let all = counted(runs.len() as u64, "run");
        remark(format!("note: resuming, with {resumed} of {all} done"));
    }
    let listing = Listing::new(format, &blanks);
    let mut is_read = unless_reader_left(&mut session.out, |out| {
        listing.write_heading(out)?;
        listing.write(rows.iter().flatten(), out)
    })?;
    let mut waiting = rows.iter().positions(Option::is_none).collect_vec().into_iter();
    // Between runs too, Ctrl-C must leave time to sum up.
    interrupt::deferred(|flag| -> Result<(), Failure> {
        let budget = session.limits(NO_TIMEOUT).cancel_on(flag).start();
        let mut pool = Pool::new(program(), runs, limits, args.resources(), args.verbose);
        loop {
            while is_read
                && !interrupt::was_requested()
                && pool.has_room()
                && let Some(place) = waiting.next()
            {
                pool.start(place);
            }
            let Some((place, row)) = pool.next_row(&budget) else { return Ok(()) };
            journal.add(&row)?;
            is_read &= unless_reader_left(&mut session.out, |out| listing.write([&row], out))?;
            rows[place] = Some(row);
        }
    })?;
    journal.close(&blanks)?;
    Ok((rows, earlier.concat()))
}

/// The pool's other end.
fn work(args: &CompareArgs, session: &mut Session) -> Result<Exit, Failure> {
    let mut text = String::new();
    io::stdin().lock().read_line(&mut text).map_err(Failure::bad_input)?;
    Pool::stop_at_end_of(io::stdin());
    let runs = args.runs_of_job(&text)?;
    let limits = args.limits(NO_TIMEOUT, session);
    let row = interrupt::deferred(|flag| {
        runs[0].execute(limits, session.limits(NO_TIMEOUT).cancel_on(flag), true, PUZZLES)
    });
    let Some(row) = row else { return Ok(Exit::Interrupted) };
    session.print_json(&row)?;
    Ok(Exit::Answered)
}

fn merge(
    args: &CompareArgs,
    format: RowFormat,
    session: &mut Session,
) -> Result<Findings, Failure> {
    let mut all = Vec::new();
    for path in &args.merge {
        let text = storage::read_text(path, results::LARGEST_FILE)?;
        let rows = results::read(&text).map_err(|fault| files::unreadable(path, fault))?;
        if rows.is_empty() {
            remark(format!("warning: {} holds no run", files::source_name(path)));
        }
        all.extend(rows);
    }
    refuse_if(all.is_empty(), "there is nothing to merge")?;
    scattered_lines(&all, args)?;
    let (rows, superseded) = journal(args)?.merge(all)?;
    let listing = Listing::new(format, &rows);
    unless_reader_left(&mut session.out, |out| {
        listing.write_heading(out).and_then(|()| listing.write(&rows, out))
    })?;
    Ok(Findings::new(rows, &superseded, args.groupings()))
}

/// The two lines of the scatter plot, if one is asked for.
fn scattered_lines(rows: &[Row], args: &CompareArgs) -> Result<Option<[usize; 2]>, Failure> {
    let pair = args.scatter.as_ref().map(|_| Lines::of(rows).pair(&args.versus));
    Ok(pair.transpose()?)
}

fn report(
    findings: &Findings,
    args: &CompareArgs,
    format: RowFormat,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let is_listed = format == RowFormat::Aligned;
    let table = args.format.or(is_listed.then_some(TableFormat::Text));
    let printed = match table {
        Some(table) => {
            write!(session.out, "{}", if is_listed { "\n" } else { "" }).and_then(|()| {
                table::write(findings, table, &args.columns, args.matrix, &mut session.out)
            })
        }
        None if session.json => session.print_json(findings),
        None => Ok(()),
    };
    unless_closed(printed.and_then(|()| session.out.flush()))?;
    for warning in findings.warnings.iter().filter(|_| table != Some(TableFormat::Text)) {
        remark(format!("warning: {warning}"));
    }
    let faults = findings.faults();
    faults.iter().for_each(|fault| remark(format!("error: {}", printable(fault))));

    if let Some(path) = &args.horizons {
        if let lacking @ 1.. = horizons::lacking(&findings.runs) {
            let runs = counted(lacking as u64, "run");
            remark(format!("warning: the horizons of {runs} in format 1 were not recorded"));
        }
        files::write(path, &mut session.out, |out| horizons::write(&findings.runs, out))?;
    }
    if let Some(path) = args.plot.as_ref().filter(|_| !findings.runs.is_empty()) {
        files::write(path, &mut session.out, |out| {
            out.write_all(plot::cactus(findings)?.as_bytes())
        })?;
    }
    // An experiment that was cut short may lack one of the lines.
    if let (Some(path), Ok(Some(pair))) = (&args.scatter, scattered_lines(&findings.runs, args)) {
        let draw = |out: &mut dyn Write| out.write_all(plot::scatter(findings, pair)?.as_bytes());
        files::write(path, &mut session.out, draw)?;
    }
    Ok(match faults.len() {
        _ if interrupt::was_requested() => Exit::Interrupted,
        0 => Exit::Answered,
        _ => Exit::Broken,
    })
}

/// Writes the benchmark family, and gives an exit code if it is not whole.
fn export(
    folder: &Path,
    results: Vec<(&Run, &Row)>,
    limits: RunLimits,
    args: &CompareArgs,
    session: &Session,
) -> Result<Option<Exit>, Failure> {
    let written = session.search_for(NO_TIMEOUT, |machine| {
        family::write(folder, results, limits, args.resources(), machine, PUZZLES)
    });
    let family = written.map_err(|stop| {
        Failure::new(stop.into(), format!("the manifest was not written: {stop}"))
    })?;
    family.gaps.iter().for_each(|gap| remark(format!("warning: {gap}")));
    family.faults.iter().for_each(|fault| remark(format!("error: {fault}")));
    remark(format!("Wrote {} into {}.", counted(family.formulas as u64, "formula"), shown(folder)));
    Ok((!family.faults.is_empty()).then_some(Exit::Broken))
}

fn print_commands(
    runs: &[Run],
    limits: RunLimits,
    args: &CompareArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let program = program();
    let mut commands = runs
        .iter()
        .map(|run| job::command(&program.to_string_lossy(), run, limits, args.resources()));
    if session.json {
        session.print_json(&serde_json::json!({ "commands": commands.collect_vec() }))?;
    } else {
        commands.try_for_each(|command| writeln!(session.out, "{command}"))?;
    }
    Ok(Exit::Answered)
}
