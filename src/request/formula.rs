//! The formula of a request's problem, for a solver of the caller's own, and the reply that the
//! solver's output comes to. They are `--dimacs` and `plan decode` without the files.

use pegplan_base::limits::{NO_TIMEOUT, PLAN_TIMEOUT};
use pegplan_base::{Error, Stop};
use pegplan_pddl as pddl;
use pegplan_planning::{
    CnfFile, DecodeError, Domain, EngineChoice, Export, ExportOptions, FormulaSummary,
};
use pegplan_queens as queens;
use pegplan_queens::records::PlacementRecord;
use pegplan_solitaire::json::AnswerRecord;
use pegplan_solitaire::task::Question;

use super::posed::PosedTask;
use super::{Caller, Job, Keys, Request, Requested, files, hanoi, json};
use crate::domains;
use crate::domains::with_domains;

/// A formula as `--dimacs` writes it.
pub(crate) struct WrittenFormula {
    pub(crate) dimacs: String,
    pub(crate) summary: FormulaSummary,
}

/// A puzzle whose decoded answers can be replies.
trait Decodable: Requested<Error: Into<Error>> {
    fn reply(&self, answer: &Self::Answer, job: &Job) -> Result<String, Error>;
}

impl Decodable for Question {
    fn reply(&self, answer: &Self::Answer, _: &Job) -> Result<String, Error> {
        Ok(json(&AnswerRecord::new(answer, None)))
    }
}

impl Decodable for queens::Problem {
    fn reply(&self, answer: &Self::Answer, _: &Job) -> Result<String, Error> {
        Ok(json(&PlacementRecord::new(self, answer)))
    }
}

impl Decodable for pegplan_hanoi::solve::Problem {
    fn reply(&self, answer: &Self::Answer, job: &Job) -> Result<String, Error> {
        hanoi::reply(answer, true, job)
    }
}

impl Decodable for pddl::Problem {
    fn reply(&self, answer: &Self::Answer, job: &Job) -> Result<String, Error> {
        answer.warnings().iter().for_each(|doubt| (job.warn)(format!("warning: {doubt}")));
        Ok(json(&answer.record()))
    }
}

impl Decodable for PosedTask {
    fn reply(&self, answer: &Self::Answer, job: &Job) -> Result<String, Error> {
        Ok(PosedTask::reply(self, answer, job))
    }
}

impl Caller<'_> {
    /// The formula of the problem in `request`, which `is_posed` if it holds a task of its own.
    pub(crate) fn formula(&self, request: &str, is_posed: bool) -> Result<WrittenFormula, Error> {
        type Write = fn(&Caller, Keys) -> Result<WrittenFormula, Error>;
        macro_rules! table {
            ($default:ty; $($command:ident: $domain:ty,)*) => {
                &[(<$default>::NAME, write::<$default>), $((<$domain>::NAME, write::<$domain>)),*]
            };
        }
        const WRITERS: &[(&str, Write)] = with_domains!(table);
        let mut keys = Keys::parse(request)?;
        let write = if is_posed { write::<PosedTask> } else { keys.take_domain(WRITERS)? };
        write(self, keys)
    }

    /// The reply that a solver's `output` for `dimacs` comes to, within the limits in `request`.
    /// Where that falls short of a proof, the caller is warned why.
    pub(crate) fn decode(
        &self,
        dimacs: &str,
        output: &str,
        request: &str,
    ) -> Result<String, Error> {
        type Decode = fn(&CnfFile, domains::Keys, &str, &Job) -> Result<String, Error>;
        macro_rules! table {
            ($default:ty; $($command:ident: $domain:ty,)*) => {
                &[
                    (<$default>::NAME, decode::<$default>),
                    $((<$domain>::NAME, decode::<$domain>),)*
                    (PosedTask::NAME, decode::<PosedTask>),
                ]
            };
        }
        const DECODERS: &[(&str, Decode)] = with_domains!(table);
        let keys = Keys::parse(request)?;
        let job = Request { keys, caller: self, domain: "a formula", ask: "decode" }
            .start(PLAN_TIMEOUT)?;
        let file = CnfFile::read(dimacs)?;
        let mut problem = serde_json::from_str(file.problem).map_err(|error| error.to_string())?;
        domains::look_up(&mut problem, DECODERS)?(&file, problem, output, &job)
    }
}

fn write<D: Requested>(caller: &Caller, mut keys: Keys) -> Result<WrittenFormula, Error> {
    let stated = D::take(&mut keys)?;
    let encoding = keys.take("encoding")?.map(files::recipe).transpose()?;
    let (steps, annotate) = (keys.take::<usize>("steps")?, keys.flag("annotate")?);
    let job = Request { keys, caller, domain: D::NAME, ask: "formula" }.start(NO_TIMEOUT)?;
    let recipe = D::Engine::sat_options(encoding.as_deref(), None)?.recipe;
    let instance = D::resolve(stated, &job)?.bounded(None, drop);
    let task = instance.task(&job.budget)?;
    let horizon = steps.or(recipe.steps.complete_horizon(&task));
    let horizon =
        horizon.ok_or("no horizon is known to cover every plan here; give one as steps")?;
    let shuffle = (job.seed != 0).then_some(job.seed);
    let options = ExportOptions { annotate, shuffle, ..ExportOptions::default() };
    let export = match Export::with(options, &task, &recipe, horizon, &job.budget) {
        Err(Stop::Incomplete) => Err("no encoding can state derived facts that are recursive")?,
        built => built?,
    };
    let mut text = Vec::new();
    export.write(&instance, &mut text).expect("memory takes every write");
    job.can_hold(text.len())?;
    let dimacs = String::from_utf8(text).expect("only text was written");
    Ok(WrittenFormula { dimacs, summary: export.summary() })
}

fn decode<D: Decodable>(
    file: &CnfFile,
    problem: domains::Keys,
    output: &str,
    job: &Job,
) -> Result<String, Error> {
    let puzzle = D::from_json(problem)?;
    let found =
        file.decode(&puzzle, output, job.warn, &job.budget).map_err(|fault| match fault {
            DecodeError::Formula(fault) => format!("the formula is damaged: {fault}").into(),
            _ => Error::solver(format!("the solver's answer is refused: {fault}")),
        })?;
    puzzle.reply(&puzzle.decoded(found, file, &job.budget).map_err(Into::into)?, job)
}
