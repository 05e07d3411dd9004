//! A request's problem as a ground task or a formula, and the reply that a solver's output for
//! that comes to. They are `--task`, `--dimacs` and `plan decode` without the files.

use pegplan_base::limits::{NO_TIMEOUT, PLAN_TIMEOUT};
use pegplan_base::{Error, Stop};
use pegplan_planning::{CnfFile, DecodeError, Domain, Export, ExportOptions, FormulaSummary};
use pegplan_question::{Asker, Keys, Method, Puzzle, excludes};
use serde::Deserialize;

use super::posed::PosedTask;
use super::settled;
use crate::domains::{self, each_puzzle, look_up};

/// A formula as `--dimacs` writes it, its steps and variables, and whether it is complete.
pub(crate) type Written = (String, usize, usize, bool);

#[derive(Deserialize)]
#[serde(bound = "")]
struct Formula<P: Puzzle> {
    statement: P::Statement,
    method: Method<P::Engine>,
    annotate: bool,
}

#[derive(Deserialize)]
#[serde(bound = "")]
struct Ground<P: Puzzle> {
    statement: P::Statement,
}

#[derive(Deserialize)]
struct Decode {
    trust_solver: bool,
}

/// The formula of the problem in `request`, which `is_posed` if it holds a task of its own.
pub(crate) fn formula(asker: &Asker, request: &str, is_posed: bool) -> Result<Written, Error> {
    type Write = fn(Keys, &Asker) -> Result<Written, Error>;
    let mut keys = Keys::parse(request)?;
    let write: Write = if is_posed {
        write::<PosedTask>
    } else {
        look_up::<Write>(keys.take("domain"), &each_puzzle!(write))?
    };
    write(keys, asker)
}

/// What `--task` writes for the problem in `request`.
pub(crate) fn ground(asker: &Asker, request: &str, is_posed: bool) -> Result<String, Error> {
    type Write = fn(Keys, &Asker) -> Result<String, Error>;
    fn write<P: Puzzle>(mut keys: Keys, asker: &Asker) -> Result<String, Error> {
        keys.subject = format!("ground for {}", P::NAME);
        asker.with_keys(keys, |Ground::<P> { statement }, asker| {
            let instance = P::stated(&statement, asker)?.bounded(None, drop);
            let task = instance.exported_task(&asker.budget(NO_TIMEOUT), asker.warn)?;
            let text = task.obstacle_to_facts().map_or_else(|| Ok(task.to_json()), Err)?;
            Ok(asker.can_hold(text.len()).map(|()| text)?)
        })
    }
    let mut keys = Keys::parse(request)?;
    if is_posed {
        return write::<PosedTask>(keys, asker);
    }
    look_up::<Write>(keys.take("domain"), &each_puzzle!(write))?(keys, asker)
}

fn write<P: Puzzle>(mut keys: Keys, asker: &Asker) -> Result<Written, Error> {
    keys.subject = format!("formula for {}", P::NAME);
    asker.with_keys(keys, |Formula::<P> { statement, method, annotate }, asker| {
        let [engine, _, solver, ..] = method.flags();
        excludes(("a formula, which is not solved here", true), &[engine, solver])?;
        let (options, budget) = (method.options(asker)?, asker.budget(NO_TIMEOUT));
        let recipe = &options.sat_options().recipe;
        let instance = P::stated(&statement, asker)?.bounded(None, drop);
        let task = instance.exported_task(&budget, asker.warn)?;
        task.obstacle_to_sat().map_or(Ok(()), Err)?;
        let horizon = method.steps.or(recipe.steps.complete_horizon(&task));
        let horizon =
            horizon.ok_or("no horizon is known to cover every plan here; give one as steps")?;
        let shuffle = (asker.seed != 0).then_some(asker.seed);
        let options = ExportOptions { annotate, shuffle, ..ExportOptions::default() };
        let export = Export::with(options, &task, recipe, horizon, &budget)?;
        let mut text = Vec::new();
        export.write(&instance, &mut text).expect("memory takes every write");
        asker.can_hold(text.len())?;
        let dimacs = String::from_utf8(text).expect("only text was written");
        let FormulaSummary { horizon, variables, complete, .. } = export.summary();
        Ok((dimacs, horizon, variables, complete))
    })
}

/// The reply that a solver's `output` for `dimacs` comes to, within the limits in `request`.
/// Where that falls short of a proof, the asker is warned why.
pub(crate) fn decode(
    asker: &Asker,
    dimacs: &str,
    output: &str,
    request: &str,
) -> Result<String, Error> {
    type Decoder = fn(&CnfFile, domains::Keys, &str, Decode, &Asker) -> Result<String, Error>;
    let mut keys = Keys::parse(request)?;
    keys.subject = "decode for a formula".into();
    settled(asker, |asker| {
        asker.with_keys(keys, |question, asker| {
            let file = CnfFile::read(dimacs)?;
            let mut problem: domains::Keys =
                serde_json::from_str(file.problem).map_err(|error| error.to_string())?;
            let decoder: Decoder = match problem.remove("domain") {
                Some(domain) if domain == PosedTask::NAME => decoded::<PosedTask>,
                domain => look_up::<Decoder>(domain, &each_puzzle!(decoded))?,
            };
            decoder(&file, problem, output, question, asker)
        })
    })
}

fn decoded<P: Puzzle>(
    file: &CnfFile,
    problem: domains::Keys,
    output: &str,
    question: Decode,
    asker: &Asker,
) -> Result<String, Error> {
    let (puzzle, budget) = (P::from_json(problem)?, asker.budget(PLAN_TIMEOUT));
    let found = file.decode(&puzzle, output, asker.warn, &budget).map_err(|fault| match fault {
        DecodeError::Formula(fault) => format!("the formula is damaged: {fault}").into(),
        _ => Error::solver(format!("the solver's answer is refused: {fault}")),
    })?;
    let answer = puzzle.decoded(found.confirmed_unless(question.trust_solver), file, &budget)?;
    P::warnings_of(&answer).into_iter().for_each(asker.warn);
    puzzle.answer_to_json(answer, asker)
}
