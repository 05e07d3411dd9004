//! Export, solve, print and prove: the same steps for every puzzle.

use std::time::Instant;

use clap::Args;
use pegplan_base::Stop;
use pegplan_base::text::counted;
use pegplan_planning::options::Options;
use pegplan_planning::{Domain, FormulaKind};

use super::drawings::DrawingArgs;
use super::exit::{Exit, Failure};
use super::export::ExportArgs;
use super::session::{Session, remark};

/// A puzzle's side of the command line.
pub(crate) trait PuzzleCommand: Domain {
    /// The flags of its command.
    type Args: Args;
    /// How its answers are to be shown.
    type Style;

    /// Its command, which hands the search for one plan to [`drive`].
    fn run(args: &Self::Args, session: &mut Session) -> Result<Exit, Failure>;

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
    let options = match export.steps {
        Some(_) if export.pddl.is_some() && export.dimacs.is_none() && export.proof.is_none() => {
            return Err(Failure::bad_input("--pddl has no horizon; --steps needs --dimacs here"));
        }
        Some(steps) => options.within_steps(steps).map_err(Failure::bad_input)?,
        None => options,
    };
    let timeout = P::usual_timeout(&options);
    let solve = |puzzle: &P, session: &Session| {
        session.search(timeout, |limits| puzzle.answer(&options.clone().limits(limits)))
    };
    let (mut puzzle, mut solved) = (puzzle, None);
    if export.proof.is_some() && export.kind() != FormulaKind::Plain {
        let fault = "--proof is for one plain formula, so end the name of --dimacs in .cnf";
        return Err(Failure::bad_input(fault));
    }
    if options.least_cost && export.dimacs.is_some() && export.kind() != FormulaKind::Weighted {
        let fault = "only a MaxSAT formula can ask for the least cost; end its name in .wcnf";
        return Err(Failure::bad_input(fault));
    }
    // A weighted formula asks for the least itself, and needs no bound.
    if export.explain || export.dimacs.is_some() && export.kind() != FormulaKind::Weighted {
        // The formula that a proof is for may depend on the answer.
        if export.proof.is_some() && puzzle.is_open_ended() {
            solved = Some(solve(&puzzle, session)?);
        }
        puzzle = puzzle.bounded(solved.as_ref(), remark);
    }
    if let Some(exit) = export.explain(&puzzle, &options.sat_options().recipe, session)? {
        return Ok(exit);
    }
    if export.is_asked() && !export.explain {
        export.write(&puzzle, &options.sat_options().recipe, session)?;
        if export.proof.is_none() {
            return Ok(Exit::Answered);
        }
    }
    let answer = solved.map_or_else(|| solve(&puzzle, session), Ok)?;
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
    if let Some(path) = &export.proof {
        let refuted = puzzle.refuted_by(&answer, remark).or(too_few.map(|_| puzzle.clone()));
        let refuted = refuted.as_ref().map(|refuted| refuted as _);
        export.prove(path, refuted, &options.sat_options().recipe, started.elapsed(), session)?;
    }
    Ok(Exit::of(P::ending(&answer)))
}
