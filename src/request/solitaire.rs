//! Requests about peg solitaire.

use pegplan_base::Error;
use pegplan_base::limits::{NO_TIMEOUT, PLAN_TIMEOUT};
use pegplan_planning::Domain;
use pegplan_solitaire::applied::{Applied, NO_REVIEW_IN_REVERSE};
use pegplan_solitaire::json::{AnswerRecord, CountRecord, JumpsRecord, ProblemRecord, TableRecord};
use pegplan_solitaire::search::winning_jumps;
use pegplan_solitaire::table::Table;
use pegplan_solitaire::tally::{Tally, Wanted};
use pegplan_solitaire::task::Question;
use pegplan_solitaire::{Maximize, Options, Problem};

use super::all::AllKeys;
use super::generate::generate;
use super::position::PositionKeys;
use super::{Ask, Job, Keys, Request, Requested, json};

impl Requested for Question {
    const ASKS: &[Ask] = &[
        ("solve", solve),
        ("jumps", jumps),
        ("count", count),
        ("apply", apply),
        ("generate", generate),
        ("show", show),
        ("table", table),
    ];
    const MINIMIZES: &[&str] = &["moves", "pegs"];
    /// With no goal, the most pegs that a formula may leave.
    type Stated = (PositionKeys, Option<usize>);

    fn take(keys: &mut Keys) -> Result<Self::Stated, String> {
        Ok((PositionKeys::take(keys)?, keys.take("pegs")?))
    }

    fn resolve((position, pegs): Self::Stated, job: &Job) -> Result<Self, Error> {
        Ok(Self::new(position.resolve(job)?, pegs)?)
    }
}

fn solve(mut request: Request) -> Result<String, Error> {
    let position = PositionKeys::take(&mut request.keys)?;
    let maximize = request.keys.parsed("maximize", Maximize::named)?;
    if maximize.is_some() && request.keys.typed("minimize")?.is_some() {
        return Err(Maximize::ONE_MEASURE.into());
    }
    let options = request.options::<Question>()?;
    // A line's own measure overrides the one that is a batch's default.
    let options = Options { least_cost: options.least_cost && maximize.is_none(), ..options };
    if let Some(all) = AllKeys::take(&mut request.keys)? {
        pegplan_solitaire::options::check_for_listing(&options, maximize)?;
        let job = request.start(NO_TIMEOUT)?;
        return all.reply(position.setup("", &job)?.resolve()?, &job);
    }
    let job = request.start(Question::usual_timeout(&options))?;
    let (setup, options) = (position.setup("", &job)?, job.bind(options));
    let stated = match maximize {
        Some(what) => what.stated(setup)?,
        None => setup.resolve()?,
    };
    let answer = match maximize {
        Some(what) => stated.problem.maximize(what, &options)?,
        None => stated.problem.solve(&options)?,
    };
    Ok(json(&AnswerRecord::new(&answer, stated.note)))
}

fn jumps(mut request: Request) -> Result<String, Error> {
    let position = PositionKeys::take(&mut request.keys)?;
    let only_winning = request.keys.flag("winning")?;
    let job = request.start(PLAN_TIMEOUT)?;
    let problem = position.resolve(&job)?;
    Ok(json(&if only_winning {
        JumpsRecord::of_hints(&winning_jumps(&problem, &job.budget))
    } else {
        JumpsRecord::new(&problem.board().legal_jumps(problem.start()))
    }))
}

fn count(mut request: Request) -> Result<String, Error> {
    let position = PositionKeys::take(&mut request.keys)?;
    let keys = &mut request.keys;
    let wanted = Wanted {
        solutions: keys.flag("solutions")?,
        distinct: keys.flag("distinct")?,
        chance: keys.flag("chance")?,
    };
    let job = request.start(NO_TIMEOUT)?;
    let problem = position.resolve(&job)?;
    Ok(json(&CountRecord::new(&problem, &Tally::of(&problem, wanted, &job.budget))))
}

fn apply(mut request: Request) -> Result<String, Error> {
    let position = PositionKeys::take(&mut request.keys)?;
    let (jumps, reverse) = (request.keys.typed("jumps")?, request.keys.flag("reverse")?);
    let review = request.keys.flag("review")?;
    let job = request.start(PLAN_TIMEOUT)?;
    if review && reverse {
        return Err(NO_REVIEW_IN_REVERSE.into());
    }
    let jumps = jumps.ok_or("apply needs the key jumps, such as [[45,65],[43,45]]")?;
    let setup = position.setup(&jumps, &job)?;
    // A puzzle's own goal lies ahead of its start, so going back cannot be meant to reach it.
    let heeds_goal = setup.goal.is_some() || !reverse;
    let problem = setup.resolve()?.problem;
    let pairs = problem.board().parse_jumps(&jumps).map_err(|error| error.within("jumps"))?;
    let judged =
        Problem::new(problem.board(), problem.start(), problem.goal().filter(|_| heeds_goal))?;
    let applied = Applied::new(&judged, &pairs, reverse);
    Ok(json(&if review { applied.reviewed(&problem, &job.budget) } else { applied }))
}

fn show(mut request: Request) -> Result<String, Error> {
    let position = PositionKeys::take(&mut request.keys)?;
    let job = request.start(NO_TIMEOUT)?;
    Ok(json(&ProblemRecord::new(&position.resolve(&job)?)))
}

fn table(mut request: Request) -> Result<String, Error> {
    let position = PositionKeys::take(&mut request.keys)?;
    let fewest_moves = request.caller.method.asks_least_cost::<Question>(&mut request.keys)?;
    let job = request.start(Table::usual_timeout(fewest_moves))?;
    let board = Table::board_of(position.setup("", &job)?)?;
    Ok(json(&TableRecord::new(&Table::new(&board, fewest_moves, &job.budget)?)))
}
