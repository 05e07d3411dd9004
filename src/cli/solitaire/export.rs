//! Solitaire's side of `--dimacs`, `--pddl`, `--proof` and `plan decode`.

use std::io::Write;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::method::MethodArgs;
use super::report::{self, ReportArgs};
use crate::Stop;
use crate::cli::exit::{Exit, Failure};
use crate::cli::sat::ExportArgs;
use crate::cli::session::{PLAN_TIMEOUT, Session, remark};
use crate::experiment::Instance;
use crate::planning::Verdict;
use crate::render::prose;
use crate::solitaire::json::AnswerRecord;
use crate::solitaire::notation::pegs_on;
use crate::solitaire::setup::Stated;
use crate::solitaire::{Answer, Engine, Outcome, Problem, Reason, Status, task};
use crate::text::counted;

#[derive(Args)]
pub(in crate::cli) struct SolitaireExportArgs {
    #[command(flatten)]
    export: ExportArgs,
    /// With no goal, the most pegs that the formula may leave [default: the fewest that the class allows]
    #[arg(
        long,
        value_name = "K",
        requires = "dimacs",
        allow_negative_numbers = true,
        help_heading = "SAT"
    )]
    pegs: Option<usize>,
}

impl SolitaireExportArgs {
    pub(super) fn is_asked(&self) -> bool {
        self.export.is_asked()
    }

    /// Stands in for plain `plan` when a file is asked for.
    pub(super) fn run(
        &self,
        stated: Stated,
        method: &MethodArgs,
        report: &ReportArgs,
        session: &mut Session,
    ) -> Result<Exit, Failure> {
        let Stated { problem, note } = stated;
        if let Some(engine) =
            method.engine.filter(|engine| ![Engine::Auto, Engine::Sat].contains(engine))
        {
            return Err(Failure::bad_input(format!(
                "--dimacs, --pddl and --proof need the sat engine, not {engine}"
            )));
        }
        let solving = MethodArgs { engine: Some(Engine::Sat), ..method.clone() }.options()?;
        let (options, fewest) = (method.sat.options()?, problem.goal().is_none());
        if fewest && self.export.pddl.is_some() {
            return Err(Failure::bad_input(
                "--pddl needs a --goal: PDDL cannot ask for the fewest pegs",
            ));
        }
        if !fewest && self.pegs.is_some() {
            return Err(Failure::bad_input(
                "--pegs bounds the fewest pegs, so it does not go with a goal",
            ));
        }
        if self.export.proof.is_none() {
            report.drawings.refuse(
                &["--show", "--svg", "--html"],
                "when a formula is written and not solved; give it to `plan decode`",
            )?;
        }
        let solve = |session: &Session| {
            session.search(PLAN_TIMEOUT, |limits| problem.solve(&solving.clone().limits(limits)))
        };
        let (mut pegs, mut solved) = (self.pegs, None);
        if fewest && self.export.dimacs.is_some() && pegs.is_none() {
            let mut bound = problem.class_bound();
            // The formula that a proof is for asks for one peg fewer than the answer leaves.
            if self.export.proof.is_some() {
                let answer = solved.insert(solve(session)?);
                if answer.reason().is_some() {
                    bound = answer.final_position().len() - 1;
                }
            }
            remark(format!(
                "note: the formula asks for at most {}; --pegs changes that",
                counted(*pegs.insert(bound) as u64, "peg")
            ));
        }
        let instance = |pegs| Instance::Solitaire { problem: problem.clone(), pegs };
        if let Some(exit) = self.export.write(&instance(pegs), &options, session)? {
            note.iter().for_each(remark);
            return Ok(exit);
        }

        let answer = solved.map_or_else(|| solve(session), Ok)?;
        let exit = if self.export.takes_standard_output() {
            report::exit_code(&answer)
        } else {
            report::print(&answer, note, report, session)?
        };
        let left = answer.final_position().len();
        let impossible = match answer.status() {
            Status::Impossible => Some(instance(None)),
            // That so many pegs are the fewest is the claim that one fewer is impossible.
            Status::Solved if fewest => {
                let bound = pegs.or((left > 1).then(|| left - 1)).filter(|&bound| bound < left);
                bound
                    .inspect(|bound| {
                        remark(format!("note: the proof is for the formula with --pegs {bound}"))
                    })
                    .map(|bound| instance(Some(bound)))
            }
            _ => None,
        };
        self.export.prove(impossible.as_ref(), &options, answer.elapsed(), session)?;
        Ok(exit)
    }
}

/// Prints what a solver's answer says of `problem`, or of reaching at most `pegs` pegs.
pub(in crate::cli) fn print_decoded(
    problem: &Problem,
    pegs: Option<usize>,
    verdict: Verdict,
    horizon: usize,
    elapsed: Duration,
    args: &ReportArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let answer = |outcome| Answer::new(problem, outcome, Engine::Sat, elapsed);
    let (start, bound) = (problem.start().len(), pegs.unwrap_or_else(|| problem.class_bound()));
    // A bound on the pegs is a question of its own, which the two cases below answer without
    // settling what the fewest are.
    let (answer, sentence, exit) = match verdict {
        Verdict::Solved { plan, .. }
            if problem.goal().is_none() && start - plan.len() > problem.class_bound() =>
        {
            let answer = answer(Outcome::Unknown {
                best: task::jumps(problem, &plan),
                stop: Stop::Incomplete,
            })?;
            let sentence = format!(
                "Solved in {}, leaving {}. Fewer may be possible.",
                counted(plan.len() as u64, "jump"),
                pegs_on(problem.board(), answer.final_position()),
            );
            (answer, sentence, Exit::Answered)
        }
        Verdict::Impossible if problem.goal().is_none() => {
            let answer = answer(Outcome::Impossible(Reason::Unsat { horizon }))?;
            let sentence = format!(
                "Impossible. The formula is unsatisfiable, so no line ends on at most {}.",
                counted(bound as u64, "peg")
            );
            (answer, sentence, Exit::ProvenNo)
        }
        Verdict::Impossible => {
            return report::print(
                &answer(Outcome::Impossible(Reason::Unsat { horizon }))?,
                None,
                args,
                session,
            );
        }
        verdict => {
            return report::print(&answer(task::outcome(problem, verdict))?, None, args, session);
        }
    };
    let is_drawing_only = args.drawings.takes_standard_output(session)?;
    if session.json {
        let mut record = json!(AnswerRecord::new(&answer, None));
        record["most_pegs"] = json!(bound);
        if record.as_object_mut().and_then(|keys| keys.remove("stopped")).is_some() {
            record["status"] = json!("solved");
        }
        session.print_json(&record)?;
    } else if !is_drawing_only {
        writeln!(session.out, "{}\n{sentence}", problem.heading())?;
        prose::write_moves(answer.jumps(), &mut session.out)?;
        args.drawings.print_boards(&answer, &mut session.out)?;
    }
    args.drawings.draw_summed_up(&answer, sentence, session)?;
    Ok(exit)
}
