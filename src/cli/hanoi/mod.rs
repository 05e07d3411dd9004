//! `plan hanoi`: shortest routes, legal moves, the graph of positions, and a game to play.

mod args;
mod play;
mod report;
mod watch;

use std::io::Write;
use std::time::Duration;

use serde_json::json;

pub(super) use args::HanoiArgs;
use args::Method;
use report::{Detail, Found};
use watch::{Late, Status, Watch, cut_short};

use super::exit::{Exit, Failure};
use super::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session};
use super::stream;
use crate::experiment::Instance;
use crate::hanoi::graph::Graph;
use crate::hanoi::solve::Problem;
use crate::hanoi::{HanoiError, Position, task};
use crate::limits::Budget;
use crate::planning::{CnfFile, Verdict};

pub(super) fn run(args: &HanoiArgs, session: &mut Session) -> Result<Exit, Failure> {
    let problem = args.problem()?;
    if args.play {
        play::run(problem.start, session)
    } else if args.moves {
        list_moves(&problem.start, session)
    } else if args.graph {
        stream::timed(session, NO_TIMEOUT, Duration::ZERO, |budget, session| {
            print_graph(&problem.start, args.weights, budget, session)
        })
    } else {
        print_route(problem, args, session)
    }
}

fn print_route(problem: Problem, args: &HanoiArgs, session: &mut Session) -> Result<Exit, Failure> {
    let method = args.method()?;
    if let Method::Sat(options) = &method
        && let Some(exit) =
            args.export.write(&Instance::Hanoi(problem.clone()), options, session)?
    {
        return Ok(exit);
    }
    let found = session.search(PLAN_TIMEOUT, |limits| find(problem, &method, &limits.start()))?;
    let exit = report::print(&found, args.detail(), session)?;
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
    let found = Found { problem, route, engine: "sat", elapsed: budget.elapsed() };
    report::print(&found, if show { Detail::Positions } else { Detail::Moves }, session)
}

fn find(problem: Problem, method: &Method, budget: &Budget) -> Result<Found, HanoiError> {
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
    Ok(Found { problem, route, engine, elapsed: budget.elapsed() })
}

fn list_moves(position: &Position, session: &mut Session) -> Result<Exit, Failure> {
    if session.json {
        let moves: Vec<_> = position.legal_moves().map(|step| [step.from, step.to]).collect();
        let from = position.as_str();
        session.print_json(&json!({ "status": "solved", "from": from, "moves": moves }))?;
    } else {
        position.legal_moves().try_for_each(|step| writeln!(session.out, "{step}"))?;
    }
    Ok(Exit::Answered)
}

fn print_graph(
    start: &Position,
    weights: bool,
    budget: &Budget,
    session: &mut Session,
) -> Result<Exit, Failure> {
    #[derive(serde::Serialize)]
    struct Record<'a> {
        nodes: usize,
        edges: usize,
        graph: std::fmt::Arguments<'a>,
        #[serde(flatten)]
        status: Late<'a, Status>,
    }
    let graph = match Graph::new(start, weights, budget) {
        Err(HanoiError::Stopped(stop)) => {
            if session.json {
                session.print_json(&Status::after(Some(stop)))?;
            }
            return Err(cut_short("graph", stop));
        }
        other => other?,
    };
    let watch = Watch::new(budget, start.disks());
    let dot = graph.dot(|number| watch.allows(number));
    if session.json {
        session.print_json(&Record {
            nodes: graph.nodes(),
            edges: graph.edges(),
            graph: format_args!("{dot}"),
            status: Late(&|| Status::after(watch.stop())),
        })?;
    } else {
        writeln!(session.out, "{dot}")?;
    }
    watch.finish("graph").map(|()| Exit::Answered)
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
