//! `plan hanoi`: shortest routes, legal moves, the graph of positions, and a game to play.

mod args;
mod play;
mod report;

use std::io::Write;

use serde_json::json;

pub(super) use args::HanoiArgs;
use args::Method;
use report::Found;

use super::exit::{Exit, Failure};
use super::session::{PLAN_TIMEOUT, Session};
use crate::hanoi::graph::Graph;
use crate::hanoi::solve::Problem;
use crate::hanoi::{HanoiError, Position, task};
use crate::limits::Budget;

pub(super) fn run(args: &HanoiArgs, session: &mut Session) -> Result<Exit, Failure> {
    let problem = args.problem()?;
    if args.play {
        play::run(problem.start, session)
    } else if args.moves {
        list_moves(&problem.start, session)
    } else if args.graph {
        print_graph(&Graph::new(&problem.start, args.weights)?, session)
    } else {
        let method = args.method()?;
        let found =
            session.search(PLAN_TIMEOUT, |limits| find(problem, &method, &limits.start()))?;
        report::print(&found, args.detail(), session)
    }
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

fn print_graph(graph: &Graph, session: &mut Session) -> Result<Exit, Failure> {
    #[derive(serde::Serialize)]
    struct Record<'a> {
        status: &'static str,
        nodes: usize,
        edges: usize,
        graph: std::fmt::Arguments<'a>,
    }
    if session.json {
        let (nodes, edges) = (graph.nodes(), graph.edges());
        let graph = format_args!("{graph}");
        session.print_json(&Record { status: "solved", nodes, edges, graph })?;
    } else {
        writeln!(session.out, "{graph}")?;
    }
    Ok(Exit::Answered)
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
