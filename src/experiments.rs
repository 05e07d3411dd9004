//! The puzzles, as experiments are handed them.

use pegplan_base::Outcome;
use pegplan_hanoi as hanoi;
use pegplan_lab::{Keys, PlanSize, Puzzles, Search};
use pegplan_planning::options::Options;
use pegplan_planning::{Domain, EngineChoice};
use pegplan_queens as queens;
use pegplan_solitaire::task::Question;

use crate::domains;

pub(crate) const PUZZLES: &Puzzles =
    &Puzzles { read: domains::read, own_search, bounded: with_pegs_left };

fn own_search(mut keys: Keys, engine: &str, seed: u64) -> Option<Result<Search, String>> {
    Some(match keys.remove("domain")?.as_str()? {
        Question::NAME => own(keys, engine, seed, of_solitaire),
        queens::Problem::NAME => own::<queens::Problem>(keys, engine, seed, |_, answer| {
            queens::Problem::ending(&answer).map(|()| PlanSize::default(), drop)
        }),
        hanoi::solve::Problem::NAME => {
            own::<hanoi::solve::Problem>(keys, engine, seed, |_, answer| {
                let size = |route: hanoi::Route| {
                    let length = route.length().to_u64().and_then(|length| length.try_into().ok());
                    length.map(|length| PlanSize::of_length(length, route.is_optimal()))
                };
                answer.outcome.map(|route| size(route).unwrap_or_default(), drop)
            })
        }
        _ => return None,
    })
}

fn own<D: Domain>(
    keys: Keys,
    engine: &str,
    seed: u64,
    size: fn(&D, D::Answer) -> Outcome<PlanSize, ()>,
) -> Result<Search, String> {
    let options = Options::default().engine(D::Engine::named(engine)?).seed(seed);
    let instance = D::from_json(keys)?;
    Ok(Box::new(move |limits| {
        let answer = instance.answer(&options.limits(limits)).map_err(|error| error.to_string())?;
        Ok(size(&instance, answer))
    }))
}

fn of_solitaire(
    question: &Question,
    answer: <Question as Domain>::Answer,
) -> Outcome<PlanSize, ()> {
    let size = PlanSize::of_length(answer.jumps().len(), question.problem.rules().pegs.is_none());
    match Question::ending(&answer) {
        Outcome::Unknown { stop, .. } => stop.into(),
        ending => ending.map(|()| size, drop),
    }
}

fn with_pegs_left(mut keys: Keys, jumps: usize) -> Option<Keys> {
    let has = |key| keys.get(key).is_some_and(|value| !value.is_null());
    if keys.get("domain")? != Question::NAME || has("goal") || has("pegs") {
        return None;
    }
    let pegs = keys.get("start")?.as_array()?.len().checked_sub(jumps)?;
    keys.insert("pegs".into(), pegs.into());
    Some(keys)
}
