//! Plain `plan`: finds the jumps.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use clap::Args;
use pegplan_base::Status;
use pegplan_planning::{Domain, FormulaKind};
use pegplan_solitaire::Answer;
use pegplan_solitaire::drawing::Glyphs;
use pegplan_solitaire::json::AnswerRecord;
use pegplan_solitaire::question::{Answered, Solve, SolveReply};
use pegplan_solitaire::render::{Story, prose, terminal};
use pegplan_solitaire::setup::Stated;
use pegplan_solitaire::task::Question;

use super::all;
use crate::cli::shared::ask::for_export;
use crate::cli::shared::drawings::DrawingArgs;
use crate::cli::shared::driver::{PuzzleCommand, drive};
use crate::cli::shared::exit::{Exit, Failure, refuse_if, stop_advice};
use crate::cli::shared::export::ExportArgs;
use crate::cli::shared::session::{Session, remark};

#[derive(Args)]
pub(crate) struct SolveArgs {
    #[command(flatten)]
    question: Solve,
    #[command(flatten)]
    drawings: DrawingArgs,
    #[command(flatten)]
    export: ExportArgs,
}

/// Writes, explains or proves a formula, or solves within a horizon.
fn export(args: &SolveArgs, session: &mut Session) -> Result<Exit, Failure> {
    let SolveArgs { question, drawings, export } = args;
    let clash =
        |other| format!("{other} does not go with --dimacs, --task, --pddl, --proof or --steps");
    refuse_if(question.all, clash("all the solutions are listed by exact search, so --all"))?;
    let maximum = "no formula or PDDL asks for a maximum, so --maximize";
    refuse_if(question.maximize.is_some(), clash(maximum))?;
    let Stated { problem, note } =
        session.asking(|asker| question.position.under(&question.rules, asker))?;
    let options = for_export(session.asking(|asker| question.options(asker))?, export)?;
    pegplan_solitaire::options::check(&options)?;
    let fault = "--pddl needs a --goal: PDDL cannot ask for the fewest pegs";
    refuse_if(problem.goal().is_none() && export.pddl.is_some(), fault)?;
    let (rules, is_weighted) = (problem.rules(), export.kind() == FormulaKind::Weighted);
    let fault = "a .wcnf asks for the fewest pegs itself; leave out --pegs, or write a .cnf";
    refuse_if(is_weighted && rules.pegs.is_some(), fault)?;
    let fault =
        "with no goal, a .wcnf cannot hold --finalist or --sweep; write a .cnf, with --pegs";
    refuse_if(is_weighted && problem.seeks_fewest() && rules.last_jumps() > 0, fault)?;
    if export.is_asked() && export.proof.is_none() && !export.explain {
        let when = "when a formula is written and not solved; give it to `plan decode`";
        drawings.refuse(&["--show", "--svg", "--html"], when)?;
        note.iter().for_each(remark);
    }
    drive(Question { problem }, options, export, &(drawings.clone(), note), session)
}

/// How long a person may be kept waiting for a hint that they did not ask for.
const HINT_TIME: Duration = Duration::from_secs(1);

/// Shows what the holes' numbers mean, and where a goal is impossible, what is not.
fn illustrate(answer: &Answer, glyphs: Glyphs, session: &mut Session) -> io::Result<()> {
    write!(session.out, "{}", terminal::start_and_finish(answer, glyphs))?;
    // The answer stands whatever comes next, and a `--timeout` would end the command as unknown.
    if answer.status() != Status::Impossible || session.timeout.is_some() {
        return Ok(());
    }
    session.out.flush()?;
    let hint = session
        .list(HINT_TIME, |limits| terminal::single_finishes(answer.problem(), &limits.start()));
    hint.map_or(Ok(()), |hint| writeln!(session.out, "\n{hint}"))
}

pub(crate) fn run(args: &SolveArgs, session: &mut Session) -> Result<Exit, Failure> {
    // A clash between outputs is refused before the search, not after it.
    args.drawings.takes_standard_output(session)?;
    if args.export.is_given() {
        return export(args, session);
    } else if args.question.all {
        let when = "for a list of solutions; give one of its lines to `plan apply --jumps`";
        args.drawings.refuse(&["--show", "--svg", "--html"], when)?;
    }
    match session.ask(&args.question)? {
        SolveReply::All(listing) => all::run(&listing, session),
        SolveReply::One(Answered { answer, note }) => {
            let puzzle = Question { problem: answer.problem().clone() };
            puzzle.print(&answer, &(args.drawings.clone(), note), session)?;
            Ok(Exit::of(Question::ending(&answer)))
        }
    }
}

impl PuzzleCommand for Question {
    /// The drawings, and a note on the defaults that were taken.
    type Style = (DrawingArgs, Option<String>);

    fn style(drawings: &DrawingArgs) -> Result<Self::Style, Failure> {
        Ok((drawings.clone(), None))
    }

    fn print(
        &self,
        answer: &Answer,
        (drawings, note): &Self::Style,
        session: &mut Session,
    ) -> Result<(), Failure> {
        let is_drawing_only = drawings.takes_standard_output(session)?;
        if session.json {
            session.print_json(&AnswerRecord::new(answer, note.clone()))?;
        } else if !is_drawing_only {
            note.iter().try_for_each(|note| writeln!(session.out, "{note}"))?;
            prose::write_answer(answer, stop_advice, &mut session.out)?;
            if drawings.show {
                write!(session.out, "\n{}", drawings.boards(answer.problem(), answer.jumps()))?;
            } else if io::stdout().is_terminal() {
                illustrate(answer, Glyphs::new(drawings.unicode), session)?;
            }
        }
        drawings.draw(Story::answered(answer, prose::summary(answer)), session)
    }
}
