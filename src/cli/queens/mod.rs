//! `plan queens`: places, lists, counts, completes and checks.

mod args;
mod drawing;
mod listing;
mod report;

use std::time::Duration;

use args::Mode;
pub(super) use args::QueensArgs;
pub(super) use drawing::ChessboardArgs;

use super::exit::{Exit, Failure};
use super::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session};
use crate::experiment::Instance;
use crate::planning::Verdict;
use crate::queens::{Error, Options, Outcome, Problem, task};

pub(super) fn run(args: &QueensArgs, session: &mut Session) -> Result<Exit, Failure> {
    let mode = args.mode()?;
    let problem = args.problem(&mode)?;
    args.drawing.check(&problem, session)?;
    let options = args.options()?.seed(session.seed);
    match mode {
        Mode::Place => place(problem, options, args, session),
        Mode::List { distinct } => {
            listing::list(&problem, options, distinct, &args.drawing, session)
        }
        Mode::Count { distinct } => listing::count(&problem, options, distinct, session),
        Mode::Check(candidate) => report::print_check(&problem, &candidate, &args.drawing, session),
    }
}

fn place(
    problem: Problem,
    options: Options,
    args: &QueensArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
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
        report::print(&problem, &answer, &args.drawing, session)?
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
    args: &ChessboardArgs,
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
