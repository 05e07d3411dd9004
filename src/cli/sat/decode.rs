//! `plan decode`: a solver's output for an exported formula, as the usual answer.

use std::path::PathBuf;

use clap::Args;

use crate::Stop;
use crate::cli::exit::{Exit, Failure, stop_advice};
use crate::cli::session::{PLAN_TIMEOUT, Session, remark};
use crate::cli::solitaire::report::ReportArgs;
use crate::cli::{files, hanoi, queens, solitaire};
use crate::experiment::Instance;
use crate::planning::{CnfFile, DecodeError, Decoded, Verdict};

#[derive(Args)]
#[command(after_help = "Example:
  plan --vacant 37 --goal 57 --dimacs game.cnf --steps 6
  cadical game.cnf | plan decode game.cnf -")]
pub(in crate::cli) struct DecodeArgs {
    /// A formula written by --dimacs
    #[arg(value_name = "FILE.cnf")]
    formula: PathBuf,
    /// What the solver printed, or minisat's result file
    answer: PathBuf,
    #[command(flatten)]
    report: ReportArgs,
}

pub(in crate::cli) fn run(args: &DecodeArgs, session: &mut Session) -> Result<Exit, Failure> {
    if files::is_standard_stream(&args.formula) && files::is_standard_stream(&args.answer) {
        return Err(Failure::bad_input("only one of the two files can be standard input"));
    }
    let limits = session.limits(session.timeout_or(PLAN_TIMEOUT));
    // The text and the formula read from it are held together.
    let largest = limits.start().memory() / 4;
    let bad_formula = |fault| files::unreadable(&args.formula, fault);
    let text = files::read_text(&args.formula, largest)?;
    let file = CnfFile::read(&text).map_err(bad_formula)?;
    let instance = serde_json::from_str(file.problem)
        .map_err(|error| error.to_string())
        .and_then(Instance::from_json)
        .map_err(|fault| bad_formula(format!("its problem: {fault}")))?;
    match instance {
        Instance::Solitaire { .. } => {}
        Instance::Hanoi(_) => args.report.drawings.refuse(&["--svg", "--html"], "for Hanoi")?,
        Instance::Queens(_) => args.report.drawings.refuse(&["--html"], "for queens; use --svg")?,
    }
    let answer = files::read_text(&args.answer, largest)?;

    // The solver at the other end of a pipe may have taken any time, so the default starts here.
    let budget = limits.start();
    let task =
        instance.task(&budget).map_err(|stop| Failure::new(stop.into(), stop_advice(stop)))?;
    let verdict = match file.decode(&task, &answer, &budget) {
        Ok(Decoded::Plan(plan)) => {
            Verdict::Solved { shortest: plan.len() <= task.knowledge.least_actions, plan }
        }
        Ok(Decoded::Impossible) => Verdict::Impossible,
        Ok(Decoded::Undecided(why)) => {
            remark(why);
            Verdict::Unknown { stop: Stop::Incomplete, best: None }
        }
        Err(DecodeError::Formula(fault)) => return Err(bad_formula(fault)),
        Err(fault) => {
            let source = files::source_name(&args.answer);
            return Err(Failure::new(Exit::Broken, format!("bad answer in {source}: {fault}")));
        }
    };
    // Each puzzle prints a verdict in its own way.
    match instance {
        Instance::Solitaire { problem, pegs } => solitaire::export::print_decoded(
            &problem,
            pegs,
            verdict,
            file.horizon,
            budget.elapsed(),
            &args.report,
            session,
        ),
        Instance::Hanoi(problem) => hanoi::print_decoded(
            problem,
            verdict,
            &file,
            &budget,
            args.report.drawings.show,
            session,
        ),
        Instance::Queens(problem) => {
            let (show, unicode) = (args.report.drawings.show, args.report.drawings.unicode);
            let svg = args.report.drawings.svg.clone();
            let report = queens::ChessboardArgs { show, unicode, svg };
            queens::print_decoded(&problem, verdict, budget.elapsed(), &report, session)
        }
    }
}
