//! The command as an asker of questions.

use std::io::Write;

use pegplan_base::Limits;
use pegplan_planning::EngineChoice;
use pegplan_planning::options::Options;
use pegplan_question::{Asker, Question, Reply};

use super::exit::Failure;
use super::export::ExportArgs;
use super::session::{NO_TIMEOUT, Session};

impl Session {
    /// The reply to `question`, found with a progress bar, and with Ctrl-C cancelling the search.
    pub(crate) fn ask<Q: Question>(&self, question: &Q) -> Result<Q::Reply, Failure> {
        Ok(self.asking(|asker| question.answer(asker))?)
    }

    pub(crate) fn asking<R>(&self, work: impl FnOnce(&Asker) -> R) -> R {
        self.search(NO_TIMEOUT, |limits| self.asking_within(limits, work))
    }

    /// For the reading of a reply that is a list, which is printed as it comes.
    pub(crate) fn listing<R>(&self, work: impl FnOnce(&Asker) -> R) -> R {
        self.list(NO_TIMEOUT, |limits| self.asking_within(limits, work))
    }

    fn asking_within<R>(&self, limits: Limits, work: impl FnOnce(&Asker) -> R) -> R {
        let warn = |warning| self.warn(warning);
        work(&Asker { timeout: self.timeout, seed: self.seed, ..Asker::new(limits, &warn) })
    }

    /// Prints the reply that a request would get.
    pub(crate) fn print_reply(&mut self, reply: &impl Reply) -> Result<(), Failure> {
        let text = self.asking_within(self.limits(NO_TIMEOUT), |asker| reply.to_json(asker))?;
        Ok(writeln!(self.out, "{text}")?)
    }
}

/// `options` with the SAT engine, if `export` writes or explains a formula.
pub(crate) fn for_export<E: EngineChoice>(
    options: Options<E>,
    export: &ExportArgs,
) -> Result<Options<E>, Failure> {
    if !export.is_asked() {
        Ok(options)
    } else if options.engine.allows_sat() {
        let sat = options.sat_options().into_owned();
        Ok(options.sat(sat))
    } else {
        let fault = "--dimacs, --task, --pddl and --explain need the sat engine";
        Err(Failure::bad_input(format!("{fault}, not {}", options.engine.name())))
    }
}
