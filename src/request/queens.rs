//! Requests about N-queens.

use std::ops::ControlFlow;

use pegplan_base::Error;
use pegplan_base::limits::NO_TIMEOUT;
use pegplan_planning::Domain;
use pegplan_queens::candidate::Candidate;
use pegplan_queens::records::{PlacementCountRecord, PlacementList, PlacementRecord, check_record};
use pegplan_queens::stated::StatedBoard;
use pegplan_queens::{Placement, Problem};
use serde::Deserialize;

use super::{Ask, Job, Keys, Request, Requested, files, json, text_of};

impl Requested for Problem {
    const ASKS: &[Ask] = &[("solve", solve), ("count", count)];
    /// The board, and the diagonals that are excluded besides.
    type Stated = (StatedBoard, Vec<[u32; 2]>);

    fn take(keys: &mut Keys) -> Result<Self::Stated, String> {
        #[derive(Deserialize)]
        #[serde(
            untagged,
            expecting = "give a list such as [[3, 0]], or with a file how many of its own"
        )]
        enum Diagonals {
            OfFile(usize),
            Listed(Vec<[u32; 2]>),
        }
        let mut board = StatedBoard {
            size: keys.take("n")?,
            place: keys.typed("place")?.unwrap_or_default(),
            block: keys.typed("block")?.unwrap_or_default(),
            file: files::take(keys, "file")?,
            diagonals: None,
        };
        match keys.take("diagonals")? {
            Some(Diagonals::Listed(listed)) => return Ok((board, listed)),
            Some(Diagonals::OfFile(_)) if board.file.is_none() => {
                return Err("diagonals: a number of them needs a file that lists them".into());
            }
            Some(Diagonals::OfFile(count)) => board.diagonals = Some(count),
            None => {}
        }
        Ok((board, Vec::new()))
    }

    fn resolve((board, diagonals): Self::Stated, job: &Job) -> Result<Self, Error> {
        let problem = board.read("", job.warn)?.ok_or("give the board's size as n, or a file")?;
        Ok(problem.exclude_all(&diagonals).map_err(|error| error.within("diagonals"))?)
    }
}

fn solve(mut request: Request) -> Result<String, Error> {
    if request.keys.flag("count")? {
        return count(Request { ask: "count", ..request });
    } else if request.keys.flag("all")? {
        return list(Request { ask: "all", ..request });
    } else if let Some(queens) = request.keys.typed("check")? {
        return check(&queens, Request { ask: "check", ..request });
    }
    let (board, options) = (Problem::take(&mut request.keys)?, request.options::<Problem>()?);
    if request.keys.flag("distinct")? {
        return Err("distinct needs all or count".into());
    }
    let job = request.start(Problem::usual_timeout(&options))?;
    let problem = Problem::resolve(board, &job)?;
    Ok(json(&PlacementRecord::new(&problem, &problem.solve(&job.bind(options))?)))
}

/// A horizon bounds the search for one placement, and would make a list or a count wrong.
fn options_for_all(request: &mut Request) -> Result<pegplan_queens::Options, String> {
    let options = request.options::<Problem>()?;
    if options.sat.as_ref().is_some_and(|sat| sat.steps.is_some()) {
        return Err("steps does not go with all or count".into());
    }
    Ok(options)
}

fn count(mut request: Request) -> Result<String, Error> {
    let (board, options) = (Problem::take(&mut request.keys)?, options_for_all(&mut request)?);
    let count =
        if request.keys.flag("distinct")? { Problem::count_distinct } else { Problem::count };
    let job = request.start(NO_TIMEOUT)?;
    let problem = Problem::resolve(board, &job)?;
    Ok(json(&PlacementCountRecord::of_count(&problem, &count(&problem, &job.bind(options))?)))
}

fn list(mut request: Request) -> Result<String, Error> {
    let (board, options) = (Problem::take(&mut request.keys)?, options_for_all(&mut request)?);
    let distinct = request.keys.flag("distinct")?;
    let job = request.start(NO_TIMEOUT)?;
    let problem = Problem::resolve(board, &job)?;
    let (mut list, mut text, mut room) = (PlacementList::default(), Vec::new(), Ok(()));
    let for_each = if distinct { Problem::for_each_distinct } else { Problem::for_each };
    let counts = for_each(&problem, &job.bind(options), |placement: &Placement| {
        list.write(placement, &mut text).expect("memory takes every write");
        room = job.can_hold(text.len());
        if room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    room?;
    Ok(text_of(text, |text| list.close(&problem, &counts, text)))
}

fn check(queens: &str, mut request: Request) -> Result<String, Error> {
    let (mut board, diagonals) = Problem::take(&mut request.keys)?;
    let job = request.start(NO_TIMEOUT)?;
    let candidate = Candidate::stated(queens, "check", job.warn)?;
    board.size = board.size.or(Some(candidate.size()));
    let problem = Problem::resolve((board, diagonals), &job)?;
    Ok(json(&check_record(&problem, candidate.check(&problem)?.1)))
}
