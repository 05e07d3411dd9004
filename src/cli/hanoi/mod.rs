//! `plan hanoi`: shortest routes, legal moves, the graph of positions, and a game to play.

mod args;
mod play;
mod report;

pub(super) use args::HanoiArgs;
use args::{Method, Mode};
use report::Detail;

use super::exit::{Exit, Failure};
use super::session::{PLAN_TIMEOUT, Session};
use crate::experiment::Instance;
use crate::hanoi::solve::Problem;
use crate::hanoi::writing::{self, RouteAnswer};
use crate::hanoi::{HanoiError, task};
use crate::limits::Budget;
use crate::planning::{CnfFile, Verdict};

pub(super) fn run(args: &HanoiArgs, session: &mut Session) -> Result<Exit, Failure> {
    let problem = args.problem()?;
    match args.mode() {
        Mode::Route(detail) => print_route(problem, detail, args, session),
        Mode::LegalMoves => {
            writing::write_legal_moves(&problem.start, session.json, &mut session.out)?;
            Ok(Exit::Answered)
        }
        Mode::Graph { weights } => report::print_graph(&problem.start, weights, session),
        Mode::Play => play::run(problem.start, session),
    }
}

fn print_route(
    problem: Problem,
    detail: Detail,
    args: &HanoiArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let method = args.method()?;
    if let Method::Sat(options) = &method
        && let Some(exit) =
            args.export.write(&Instance::Hanoi(problem.clone()), options, session)?
    {
        return Ok(exit);
    }
    let found = session.search(PLAN_TIMEOUT, |limits| find(problem, &method, &limits.start()))?;
    let exit = report::print(&found, detail, session)?;
    if let Method::Sat(options) = &method {
        args.export.prove(None, options, found.elapsed, session)?;
    }
    Ok(exit)
}

/// Prints what a solver's answer to `file` says.
pub(super) fn print_decoded(
    problem: Problem,
    verdict: Verdict,
    file: &CnfFile,
    budget: &Budget,
    show: bool,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let route = match verdict {
        Verdict::Solved { plan, .. } => {
            // One formula refutes no shorter horizon, so the direct methods vouch for the length.
            let distance = || problem.shortest(budget).ok()?.length().to_u64();
            let optimal = file.steps.hold_one_action() && distance() == Some(plan.len() as u64);
            Ok(task::route(&problem, &plan, optimal))
        }
        Verdict::Impossible => {
            let fault = "the answer says unsatisfiable, but a route of that many steps exists";
            return Err(Failure::new(Exit::Broken, fault));
        }
        Verdict::Unknown { stop, .. } => Err(stop),
    };
    let found = RouteAnswer { problem, route, engine: "sat", elapsed: budget.elapsed() };
    report::print(&found, if show { Detail::Positions } else { Detail::Moves }, session)
}

fn find(problem: Problem, method: &Method, budget: &Budget) -> Result<RouteAnswer, HanoiError> {
    let known = matches!(method, Method::Auto).then(|| problem.by_formula()).flatten();
    let (engine, route) = match (known, method) {
        (Some(route), _) => ("formula", Ok(route)),
        (None, Method::Sat(options)) => ("sat", task::solve(&problem, options, budget)),
        (None, _) => ("exact", problem.by_search(budget)),
    };
    let route = match route {
        Err(HanoiError::Stopped(stop)) => Err(stop),
        other => Ok(other?),
    };
    Ok(RouteAnswer { problem, route, engine, elapsed: budget.elapsed() })
}

impl From<HanoiError> for Failure {
    fn from(error: HanoiError) -> Self {
        let exit = match error {
            HanoiError::Input(_) => Exit::BadInput,
            HanoiError::Stopped(stop) => stop.into(),
            HanoiError::Solver(_) => Exit::Broken,
        };
        Self::new(exit, error)
    }
}
