//! Requests about peg solitaire.

use super::{Ask, Job, Keys, Request, Requested, Unanswered, files, json};
use crate::limits::{NO_TIMEOUT, PLAN_TIMEOUT};
use crate::planning::Domain;
use crate::solitaire::applied::Applied;
use crate::solitaire::json::{AnswerRecord, CountRecord, JumpsRecord, ProblemKeys, ProblemRecord};
use crate::solitaire::notation::Notation;
use crate::solitaire::search::winning_jumps;
use crate::solitaire::setup::{Setup, Start};
use crate::solitaire::task::Question;
use crate::solitaire::{Board, Problem};

impl Requested for Question {
    const ASKS: &[Ask] =
        &[("solve", solve), ("jumps", jumps), ("count", count), ("apply", apply), ("show", show)];
    const MINIMIZES: &[&str] = &["moves", "pegs"];
    type Stated = PositionKeys;

    fn take(keys: &mut Keys) -> Result<PositionKeys, String> {
        Ok(PositionKeys {
            problem: keys.take_fields()?,
            notation: keys.parsed("notation", notation)?,
        })
    }

    fn resolve(stated: PositionKeys, job: &Job) -> Result<Self, Unanswered> {
        Ok(Self { problem: stated.setup("", job)?.resolve()?.problem, pegs: None })
    }
}

/// The keys that state a problem, and how its holes are named.
pub(super) struct PositionKeys {
    problem: ProblemKeys,
    notation: Option<Notation>,
}

impl PositionKeys {
    /// `holes` were given under another key, and have a say in the notation.
    fn setup(self, holes: &str, job: &Job) -> Result<Setup, Unanswered> {
        let mut setup =
            self.problem.setup(|name, lattice| files::board(name, lattice, job.warn))?;
        let (start, puzzle) = match &setup.start {
            Some(Start::Pegs(start) | Start::Vacant(start)) => (start.text.as_str(), None),
            Some(Start::Puzzle(name)) => ("", Some(name)),
            None => ("", None),
        };
        let goal = setup.goal.as_ref().map_or("", |goal| &goal.text);
        let typed = || Notation::typed_in(&[start, goal, holes].join(" "));
        let notation = self.notation.unwrap_or_else(typed);
        if notation != Notation::default() {
            // The notation needs a board to carry it, even where none was named.
            let board = match (setup.board, puzzle) {
                (Some(board), _) => board,
                (None, Some(name)) => Problem::named(name)?.board().clone(),
                (None, None) => Board::french(),
            };
            setup.board = Some(board.in_notation(notation));
        }
        Ok(setup)
    }
}

fn notation(name: &str) -> Result<Notation, String> {
    let found = Notation::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| format!("use one of {}", Notation::ALL.map(Notation::name).join(", ")))
}

fn solve(mut request: Request) -> Result<String, Unanswered> {
    let position = Question::take(&mut request.keys)?;
    let options = request.options::<Question>()?;
    let job = request.start(Question::usual_timeout(&options))?;
    let stated = position.setup("", &job)?.resolve()?;
    let answer = stated.problem.solve(&job.bind(options))?;
    Ok(json(&AnswerRecord::new(&answer, stated.note)))
}

fn jumps(mut request: Request) -> Result<String, Unanswered> {
    let position = Question::take(&mut request.keys)?;
    let only_winning = request.keys.flag("winning")?;
    let job = request.start(PLAN_TIMEOUT)?;
    let problem = Question::resolve(position, &job)?.problem;
    Ok(json(&if only_winning {
        JumpsRecord::of_hints(&winning_jumps(&problem, &job.budget))
    } else {
        JumpsRecord::new(&problem.board().legal_jumps(problem.start()))
    }))
}

fn count(mut request: Request) -> Result<String, Unanswered> {
    let position = Question::take(&mut request.keys)?;
    let with_solutions = request.keys.flag("solutions")?;
    let job = request.start(NO_TIMEOUT)?;
    let problem = Question::resolve(position, &job)?.problem;
    let counts = problem.count_with(with_solutions || problem.goal().is_some(), &job.budget);
    Ok(json(&CountRecord::new(&problem, &counts, job.budget.elapsed())))
}

fn apply(mut request: Request) -> Result<String, Unanswered> {
    let position = Question::take(&mut request.keys)?;
    let (jumps, reverse) = (request.keys.typed("jumps")?, request.keys.flag("reverse")?);
    let job = request.start(PLAN_TIMEOUT)?;
    let jumps = jumps.ok_or("apply needs the key jumps, such as [[45,65],[43,45]]")?;
    let setup = position.setup(&jumps, &job)?;
    // A puzzle's own goal lies ahead of its start, so going back cannot be meant to reach it.
    let heeds_goal = setup.goal.is_some() || !reverse;
    let problem = setup.resolve()?.problem;
    let pairs = problem.board().parse_jumps(&jumps).map_err(|error| error.within("jumps"))?;
    let judged =
        Problem::new(problem.board(), problem.start(), problem.goal().filter(|_| heeds_goal))?;
    Ok(json(&Applied::new(&judged, &pairs, reverse)))
}

fn show(mut request: Request) -> Result<String, Unanswered> {
    let position = Question::take(&mut request.keys)?;
    let job = request.start(NO_TIMEOUT)?;
    Ok(json(&ProblemRecord::new(&Question::resolve(position, &job)?.problem)))
}
