//! Routes and graphs as text or JSON. They may be too long to hold, so they are made as they are
//! written, and their writers return the limit that cut them short, if one did.

use std::fmt;
use std::io::{self, Write};

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::text::seconds;
use pegplan_planning::FormulaSize;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::cutoff::{ClosingKeys, Cutoff, Deferred};
use super::graph::Graph;
use super::json::ProblemRecord;
use super::solve::RouteAnswer;
use super::{Hanoi, Position, Route};

/// Moves are written, and the clock is read, so many at a time.
const BATCH: usize = 1 << 14;

/// The length of a route, and whether it is the least, as a sentence.
pub fn summary(route: &Route) -> String {
    format!(
        "{} move{}, {}.",
        route.length().abridged(),
        if route.length().to_u64() == Some(1) { "" } else { "s" },
        if route.is_optimal() { "the fewest possible" } else { "not proved to be the fewest" }
    )
}

pub fn write_legal_moves(position: &Position, json: bool, out: &mut impl Write) -> io::Result<()> {
    if json {
        let moves: Vec<_> = position.legal_moves().map(|step| [step.from, step.to]).collect();
        write_object(&json!({ "status": "solved", "from": position.as_str(), "moves": moves }), out)
    } else {
        position.legal_moves().try_for_each(|step| writeln!(out, "{step}"))
    }
}

/// One move a line.
pub fn write_moves(
    route: &Route,
    budget: &Budget,
    out: &mut impl Write,
) -> io::Result<Option<Stop>> {
    let (mut moves, mut lines) = (route.moves().peekable(), Vec::with_capacity(BATCH));
    loop {
        lines.clear();
        let batch = moves.by_ref().take(BATCH);
        lines.extend(batch.map(|step| [b'0' + step.from, b',', b'0' + step.to, b'\n']));
        out.write_all(lines.as_flattened())?;
        if moves.peek().is_none() {
            return Ok(None);
        }
        if let Err(stop) = budget.check() {
            return Ok(Some(stop));
        }
    }
}

/// Each move with the position after it, in letters and as stacks.
pub fn write_positions(
    route: &Route,
    budget: &Budget,
    out: &mut impl Write,
) -> io::Result<Option<Stop>> {
    let mut game = Hanoi::at(route.start.clone());
    writeln!(out, "     {}  {game}", game.position())?;
    for step in route.moves() {
        if let Err(stop) = budget.check() {
            return Ok(Some(stop));
        }
        game.play(step);
        writeln!(out, "{step}  {}  {game}", game.position())?;
    }
    Ok(None)
}

#[derive(Serialize)]
struct RouteRecord<'a, Path, Moves> {
    #[serde(flatten)]
    problem: ProblemRecord<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Path>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Moves>,
    length: Option<String>,
    optimal: Deferred<'a, bool>,
    engine: &'static str,
    #[serde(flatten)]
    formula: Option<FormulaSize>,
    seconds: f64,
    #[serde(flatten)]
    status: Deferred<'a, ClosingKeys>,
}

/// A list whose items are made as they are written.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// The answer as one JSON object, which has the positions and moves only if it is to be `whole`.
pub fn write_json(
    answer: &RouteAnswer,
    whole: bool,
    budget: &Budget,
    out: &mut impl Write,
) -> io::Result<Option<Stop>> {
    let route = answer.outcome.plan();
    let cutoff = Cutoff::new(budget, answer.problem.start.disks());
    let path =
        || cutoff.cut(route.into_iter().flat_map(Route::path)).map(|at| at.as_str().to_owned());
    let moves =
        || cutoff.cut(route.into_iter().flat_map(Route::moves)).map(|step| [step.from, step.to]);
    let stopped = || answer.outcome.stop().or(cutoff.stop());
    let record = RouteRecord {
        problem: ProblemRecord::new(&answer.problem),
        path: whole.then_some(Streamed(path)),
        moves: whole.then_some(Streamed(moves)),
        length: route.map(|route| route.length().to_string()),
        optimal: Deferred(&|| route.is_some_and(Route::is_optimal) && stopped().is_none()),
        engine: answer.engine,
        formula: answer.formula,
        seconds: seconds(answer.elapsed),
        status: Deferred(&|| ClosingKeys::after(stopped())),
    };
    write_object(&record, out).map(|()| cutoff.stop())
}

#[derive(Serialize)]
struct GraphRecord<'a> {
    nodes: usize,
    edges: usize,
    graph: fmt::Arguments<'a>,
    #[serde(flatten)]
    status: Deferred<'a, ClosingKeys>,
}

/// The graph in DOT, alone or in a JSON object. A limit may have kept it from being made at all.
pub fn write_graph(
    graph: Result<Graph, Stop>,
    json: bool,
    budget: &Budget,
    out: &mut impl Write,
) -> io::Result<Option<Stop>> {
    let graph = match graph {
        Ok(graph) => graph,
        Err(stop) if json => {
            return write_object(&ClosingKeys::after(Some(stop)), out).map(|()| Some(stop));
        }
        Err(stop) => return Ok(Some(stop)),
    };
    let cutoff = Cutoff::new(budget, graph.disks());
    let dot = graph.dot(|number| cutoff.allows(number));
    if json {
        let (nodes, edges) = (graph.nodes(), graph.edges());
        let status = Deferred(&|| ClosingKeys::after(cutoff.stop()));
        write_object(&GraphRecord { nodes, edges, graph: format_args!("{dot}"), status }, out)?;
    } else {
        writeln!(out, "{dot}")?;
    }
    Ok(cutoff.stop())
}

fn write_object(object: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, object)?;
    writeln!(out)
}
