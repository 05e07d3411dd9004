//! Export, solve, print and prove: the same steps for every puzzle.

use std::path::Path;
use std::time::{Duration, Instant};

use pegplan_base::text::counted;
use pegplan_base::{Error, Stop, storage};
use pegplan_planning::options::Options;
use pegplan_planning::{CnfFile, Domain, EngineChoice, FormulaKind};

use super::drawings::DrawingArgs;
use super::exit::{Exit, Failure, refuse_if};
use super::export::ExportArgs;
use super::session::{Session, remark};
use super::stream::time_left;

/// How long the puzzle's own engine may look for a plan that would make a refutation hopeless.
const LOOK_FOR_PLAN: Duration = Duration::from_secs(1);

/// How the command prints a puzzle's answers.
pub(crate) trait PuzzleCommand: Domain {
    /// How its answers are to be shown.
    type Style;

    /// The style that the flags of `plan decode` ask for.
    fn style(drawings: &DrawingArgs) -> Result<Self::Style, Failure>;

    fn print(
        &self,
        answer: &Self::Answer,
        style: &Self::Style,
        session: &mut Session,
    ) -> Result<(), Failure>;
}

/// Writes the files that `export` asks for. Unless that is all, it solves, prints and proves.
pub(crate) fn drive<P: PuzzleCommand>(
    puzzle: P,
    options: Options<P::Engine>,
    export: &ExportArgs,
    style: &P::Style,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let started = Instant::now();
    let is_task_alone = export.writes_task() && export.dimacs.is_none() && export.proof.is_none();
    let flag = if export.pddl.is_some() { "--pddl" } else { "--task" };
    let fault = format!("{flag} has no horizon; --steps needs --dimacs here");
    refuse_if(is_task_alone && export.steps.is_some(), fault)?;
    let fault = "--encoder is for solving, and does not go with --dimacs, --task, --pddl, --explain \
                 or --proof; for its formula, give it what --dimacs --annotate writes";
    let has_encoder = options.sat_options().encoder.is_some();
    refuse_if(has_encoder && (export.is_asked() || export.proof.is_some()), fault)?;
    let fault = "--wcnf-2022 is for a MaxSAT formula, so end the name of --dimacs in .wcnf";
    refuse_if(export.wcnf_2022 && export.kind() != FormulaKind::Weighted, fault)?;
    let options = export.steps.into_iter().try_fold(options, Options::within_steps)?;
    let timeout = session.timeout_or(P::usual_timeout(&options));
    let time = || time_left(timeout, started.elapsed());
    let solve = |puzzle: &P, session: &Session| {
        session.search_for(time(), |limits| puzzle.answer(&options.clone().limits(limits)))
    };
    let (mut puzzle, mut solved) = (puzzle, None);
    let fault = "--proof is for one plain formula, so end the name of --dimacs in .cnf";
    refuse_if(export.proof.is_some() && export.kind() != FormulaKind::Plain, fault)?;
    let fault = "only a MaxSAT formula can ask for the least cost; end its name in .wcnf";
    refuse_if(
        options.least_cost && export.dimacs.is_some() && export.kind() != FormulaKind::Weighted,
        fault,
    )?;
    // A weighted formula asks for the least itself, and needs no bound.
    let is_written = export.dimacs.is_some() || export.task.is_some();
    if export.explain || is_written && export.kind() != FormulaKind::Weighted {
        // The formula that a proof is for may depend on the answer.
        if export.proof.is_some() && puzzle.is_open_ended() {
            solved = Some(solve(&puzzle, session)?);
        }
        puzzle = puzzle.bounded(solved.as_ref(), remark);
    }
    if let Some(exit) = export.explain(&puzzle, &options.sat_options().recipe, session)? {
        return Ok(exit);
    }
    if !export.explain && (export.is_asked() || export.proof.is_some()) {
        export.write(&puzzle, &options.sat_options().recipe, session)?;
        if export.proof.is_none() {
            return Ok(Exit::Answered);
        }
    }
    let mut unwritten_proof = export.proof.as_deref();
    if let (Some(path), None) = (unwritten_proof, &solved) {
        solved = session.search_for(time(), |limits| {
            answer_by_refuting(&puzzle, options.clone().limits(limits), export, path, session)
        })?;
        unwritten_proof.take_if(|_| solved.is_some());
    }
    let answer = solved.map_or_else(|| solve(&puzzle, session), Ok)?;
    P::warnings_of(&answer).into_iter().for_each(|doubt| session.warn(doubt));
    if !export.takes_standard_output() {
        puzzle.print(&answer, style, session)?;
    }
    let too_few = export.steps.filter(|_| P::ending(&answer).stop() == Some(Stop::Incomplete));
    if let Some(steps) = too_few {
        let steps = counted(steps as u64, "step");
        remark(format!(
            "note: SAT found no answer within {steps}, which proves nothing about more"
        ));
    }
    if let Some(path) = unwritten_proof {
        let refuted = puzzle.refuted_by(&answer, remark).or(too_few.map(|_| puzzle.clone()));
        let refuted = refuted.as_ref().map(|refuted| refuted as _);
        export.prove(path, refuted, &options.sat_options().recipe, time(), session)?;
    }
    Ok(Exit::of(P::ending(&answer)))
}

/// Where SAT would have to refute the very formula that the proof is for, writes the proof and
/// takes the answer from it. `None` if the formula is not refuted, or the answer comes otherwise.
fn answer_by_refuting<P: Domain>(
    puzzle: &P,
    options: Options<P::Engine>,
    export: &ExportArgs,
    path: &Path,
    session: &Session,
) -> Result<Option<P::Answer>, Failure> {
    let (sat, budget) = (options.sat_options(), options.limits.start());
    let is_by_own_solver = options.engine == P::Engine::SAT && sat.solver.is_built_in();
    // A stream could not take back the lemmas of a formula that turns out to have a model.
    let is_stream = storage::is_standard_stream(path) || storage::is_written_in_place(path);
    if !is_by_own_solver || is_stream || puzzle.is_open_ended() {
        return Ok(None);
    }
    // A no that needs no formula must not wait on the proof, and a plan is far easier to find at
    // short horizons than at the complete one.
    let without_formula = puzzle.answer(&options.clone().within_steps(0)?)?;
    let has_plan = || puzzle.can_beat(None, &budget.for_at_most(LOOK_FOR_PLAN)) == Ok(true);
    if P::ending(&without_formula).stop().is_none() || export.steps.is_none() && has_plan() {
        return Ok(None);
    }
    let answer = export.refute(path, puzzle, &sat.recipe, session, &budget, |formula, found| {
        let mut text = Vec::new();
        formula.write(puzzle, &mut text).map_err(Error::solver)?;
        let text = String::from_utf8_lossy(&text);
        puzzle.decoded(found, &CnfFile::read(&text).map_err(Error::solver)?, &budget)
    });
    Ok(answer.ok().transpose()?)
}
