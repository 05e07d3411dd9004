//! Requests about the Tower of Hanoi.

use pegplan_base::Error;
use pegplan_base::limits::NO_TIMEOUT;
use pegplan_hanoi::graph::Graph;
use pegplan_hanoi::json::ProblemKeys;
use pegplan_hanoi::solve::{Problem, RouteAnswer};
use pegplan_hanoi::writing;
use pegplan_planning::Domain;

use super::{Ask, Job, Keys, Request, Requested, text_of};

impl Requested for Problem {
    const ASKS: &[Ask] = &[("solve", solve)];
    type Stated = ProblemKeys;

    fn take(keys: &mut Keys) -> Result<ProblemKeys, String> {
        keys.take_fields()
    }

    fn resolve(stated: ProblemKeys, _: &Job) -> Result<Self, Error> {
        Ok(stated.resolve()?)
    }
}

fn solve(mut request: Request) -> Result<String, Error> {
    if request.keys.flag("moves")? {
        return legal_moves(Request { ask: "moves", ..request });
    } else if request.keys.flag("graph")? {
        return graph(Request { ask: "graph", ..request });
    }
    let (stated, options) = (Problem::take(&mut request.keys)?, request.options::<Problem>()?);
    let is_whole = !request.keys.flag("distance")?;
    let job = request.start(Problem::usual_timeout(&options))?;
    let answer = stated.resolve()?.answer(&job.bind(options))?;
    reply(&answer, is_whole, &job)
}

/// The route, with its positions and moves if it `is_whole`.
pub(super) fn reply(answer: &RouteAnswer, is_whole: bool, job: &Job) -> Result<String, Error> {
    if let Some(route) = answer.outcome.plan().filter(|_| is_whole) {
        let mend = |error| format!("{error}. Add \"distance\": true for its length");
        job.can_hold(route.text_size().map_err(mend)?)?;
    }
    Ok(text_of(Vec::new(), |text| writing::write_json(answer, is_whole, &job.budget, text)))
}

/// The keys of a question about the start alone.
fn start_keys(keys: &mut Keys) -> Result<ProblemKeys, String> {
    let stated = Problem::take(keys)?;
    if stated.to.is_some() { Err("to does not go with moves or graph".into()) } else { Ok(stated) }
}

fn legal_moves(mut request: Request) -> Result<String, Error> {
    let stated = start_keys(&mut request.keys)?;
    request.start(NO_TIMEOUT)?;
    let start = stated.resolve()?.start;
    Ok(text_of(Vec::new(), |text| writing::write_legal_moves(&start, true, text)))
}

fn graph(mut request: Request) -> Result<String, Error> {
    let (stated, weights) = (start_keys(&mut request.keys)?, request.keys.flag("weights")?);
    let job = request.start(NO_TIMEOUT)?;
    let start = stated.resolve()?.start;
    let graph = Graph::new(&start, weights, &job.budget)?;
    Ok(text_of(Vec::new(), |text| writing::write_graph(Ok(graph), true, &job.budget, text)))
}
