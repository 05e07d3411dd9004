//! Plain `plan`: finds the jumps.

use std::io::Write;

use clap::Args;
use pegplan_planning::{Domain, FormulaKind};
use pegplan_solitaire::json::AnswerRecord;
use pegplan_solitaire::render::{Story, prose};
use pegplan_solitaire::setup::Stated;
use pegplan_solitaire::task::Question;
use pegplan_solitaire::{Answer, Maximize};

use super::all::{self, AllArgs};
use super::method::MethodArgs;
use crate::cli::shared::drawings::DrawingArgs;
use crate::cli::shared::driver::{PuzzleCommand, drive};
use crate::cli::shared::exit::{Exit, Failure, stop_advice};
use crate::cli::shared::export::ExportArgs;
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::sat::one_of;
use crate::cli::shared::session::{PLAN_TIMEOUT, Session, remark};

#[derive(Args)]
pub(crate) struct SolveArgs {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    method: MethodArgs,
    /// pegs: strand the most pegs with no jump left. sweep: end on the longest move
    #[arg(long, value_name = "WHAT", ignore_case = true, help_heading = "Method", value_parser = one_of(&Maximize::ALL, Maximize::name))]
    maximize: Option<Maximize>,
    #[command(flatten)]
    all: AllArgs,
    #[command(flatten)]
    drawings: DrawingArgs,
    #[command(flatten)]
    export: ExportArgs,
    /// With no goal, the most pegs that the formula may leave [default: the fewest that the class allows]
    #[arg(long, value_name = "K", requires = "one_formula", allow_negative_numbers = true)]
    #[arg(help_heading = "SAT")]
    pegs: Option<usize>,
}

fn list(args: &SolveArgs, session: &Session) -> Result<Exit, Failure> {
    args.export.refuse("all the solutions are listed by exact search, so --all")?;
    pegplan_solitaire::options::check_for_listing(&args.method.options(false)?, args.maximize)?;
    let when = "for a list of solutions; give one of its lines to `plan apply --jumps`";
    args.drawings.refuse(&["--show", "--svg", "--html"], when)?;
    all::run(&args.all, &args.position.resolve()?, session)
}

fn maximize(what: Maximize, args: &SolveArgs, session: &mut Session) -> Result<Exit, Failure> {
    args.export.refuse("no formula or PDDL asks for a maximum, so --maximize")?;
    if args.method.minimize.is_some() {
        return Err(Failure::bad_input(Maximize::ONE_MEASURE));
    }
    let Stated { problem, note } = what.stated(args.position.setup()?)?;
    args.drawings.takes_standard_output(session)?;
    let options = args.method.options(false)?;
    let answer =
        session.search(PLAN_TIMEOUT, |limits| problem.maximize(what, &options.limits(limits)))?;
    Question { problem, pegs: None }.print(&answer, &(args.drawings.clone(), note), session)?;
    Ok(Exit::of(Question::ending(&answer)))
}

impl PuzzleCommand for Question {
    type Args = SolveArgs;
    /// The drawings, and a note on the defaults that were taken.
    type Style = (DrawingArgs, Option<String>);

    fn run(args: &SolveArgs, session: &mut Session) -> Result<Exit, Failure> {
        if args.all.all {
            return list(args, session);
        }
        if let Some(what) = args.maximize {
            return maximize(what, args, session);
        }
        let SolveArgs { drawings, export, pegs, .. } = args;
        let Stated { problem, note } = args.position.resolve()?;
        // A clash between outputs is refused before the search, not after it.
        drawings.takes_standard_output(session)?;
        let options = args.method.options(export.is_asked())?;
        if problem.goal().is_none() && export.pddl.is_some() {
            let fault = "--pddl needs a --goal: PDDL cannot ask for the fewest pegs";
            return Err(Failure::bad_input(fault));
        }
        if problem.goal().is_some() && pegs.is_some() {
            let fault = "--pegs bounds the fewest pegs, so it does not go with a goal";
            return Err(Failure::bad_input(fault));
        }
        if export.kind() == FormulaKind::Weighted && pegs.is_some() {
            let fault =
                "a .wcnf asks for the fewest pegs itself; leave out --pegs, or write a .cnf";
            return Err(Failure::bad_input(fault));
        }
        if export.is_asked() && export.proof.is_none() && !export.explain {
            let when = "when a formula is written and not solved; give it to `plan decode`";
            drawings.refuse(&["--show", "--svg", "--html"], when)?;
            note.iter().for_each(remark);
        }
        drive(Self { problem, pegs: *pegs }, options, export, &(drawings.clone(), note), session)
    }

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
            }
        }
        drawings.draw(Story::answered(answer, prose::summary(answer)), session)
    }
}
