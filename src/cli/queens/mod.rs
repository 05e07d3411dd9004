//! `plan queens`: places, lists, counts, completes and checks.

mod args;
mod drawing;
mod report;
mod sheet;
mod tally;

use std::time::Duration;

pub(super) use args::QueensArgs;
pub(super) use report::ReportArgs;
pub(super) use sheet::SheetArgs;

use super::exit::{Exit, Failure};
use super::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session};
use crate::experiment::Instance;
use crate::planning::Verdict;
use crate::queens::{Error, Outcome, Problem, task};

pub(super) fn run(args: &QueensArgs, session: &mut Session) -> Result<Exit, Failure> {
    let checked = args.placement()?;
    let problem = args.problem(checked.as_ref())?;
    args.report.sheet.check(&problem, session)?;
    if let Some(placement) = checked {
        return report::print_check(&problem, &placement, &args.report, session);
    }
    let options = args.options()?.seed(session.seed);
    if args.all {
        return tally::list(&problem, options, &args.report, session);
    }
    if args.count {
        let tally = session.search(NO_TIMEOUT, |limits| problem.count(&options.limits(limits)))?;
        return tally::print_count(&problem, &tally, session);
    }

    let exported = options.sat.clone().map(|sat| (Instance::Queens(problem.clone()), sat));
    if let Some((instance, sat)) = &exported
        && let Some(exit) = args.export.write(instance, sat, session)?
    {
        return Ok(exit);
    }
    let answer = session.search(PLAN_TIMEOUT, |limits| problem.solve(&options.limits(limits)))?;
    let exit = if args.export.takes_standard_output() {
        report::exit_code(&answer)
    } else {
        report::print(&problem, &answer, &args.report, session)?
    };
    if let Some((instance, sat)) = &exported {
        let impossible = matches!(answer.outcome(), Outcome::Impossible(_)).then_some(instance);
        args.export.prove(impossible, sat, answer.elapsed(), session)?;
    }
    Ok(exit)
}

/// Prints what a solver's answer to an exported formula says of `problem`.
pub(super) fn print_decoded(
    problem: &Problem,
    verdict: Verdict,
    elapsed: Duration,
    args: &ReportArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let answer = task::answer(problem, verdict, elapsed, &session.limits(NO_TIMEOUT).start())?;
    report::print(problem, &answer, args, session)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let exit = if matches!(error, Error::Input(_)) { Exit::BadInput } else { Exit::Broken };
        Self::new(exit, error)
    }
}
