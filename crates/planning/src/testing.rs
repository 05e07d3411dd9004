//! What the tests of every puzzle share.

use pegplan_base::testing::is_never_wrong;
use pegplan_base::{Limits, Status};

use crate::{CnfFile, DecodeError, Engine, Export, Instance, Options, Recipe};

/// What decoding makes of an outside solver that says UNSAT whatever it is given, wherever a limit
/// stops the check: a status, or `None` where it catches the lie.
#[track_caller]
pub fn decoded_denial(instance: &impl Instance) -> Option<Status> {
    let (unlimited, recipe, mut text) = (Limits::default().start(), Recipe::default(), Vec::new());
    let task = instance.task(&unlimited).unwrap();
    let horizon = recipe.steps.complete_horizon(&task).unwrap();
    Export::new(&task, &recipe, horizon, &unlimited).unwrap().write(instance, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    is_never_wrong(|limits| {
        let file = CnfFile::read(&text).unwrap();
        match file.decode(instance, "s UNSATISFIABLE\n", drop, &limits.start()) {
            Ok(answer) => answer.outcome.stop().is_none().then_some(Some(answer.outcome.status())),
            Err(DecodeError::FalseRefutation(_)) => Some(None),
            Err(other) => panic!("{other}"),
        }
    })
}

/// Wherever a limit stops them, the searches agree that the cheapest plan costs `least`.
#[track_caller]
pub fn searches_agree_on(instance: &impl Instance, least: Option<u64>) {
    let task = instance.task(&Limits::default().start()).unwrap();
    for engine in [Engine::Auto, Engine::Greedy, Engine::Exact] {
        let status = is_never_wrong(|limits| {
            let answer = task.solve(&Options::default().engine(engine).limits(limits)).unwrap();
            let proved = answer.outcome().plan().filter(|plan| plan.is_optimal());
            assert!(proved.is_none_or(|plan| Some(plan.cost()) == least), "{answer:?}");
            assert!(least.is_none() || answer.lower_bound() <= least, "{answer:?}");
            Some(answer.outcome().status()).filter(|&status| status != Status::Unknown)
        });
        assert_eq!(status == Status::Solved, least.is_some());
    }
}
