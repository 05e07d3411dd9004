//! `plan queens`: places, lists, counts, completes and checks.

mod args;
mod drawing;
mod listing;
mod report;

use args::{Mode, QueensArgs};
use drawing::ChessboardArgs;
use pegplan_queens::{Answer, Problem};

use super::shared::drawings::DrawingArgs;
use super::shared::driver::{PuzzleCommand, drive};
use super::shared::exit::{Exit, Failure};
use super::shared::session::Session;

impl PuzzleCommand for Problem {
    type Args = QueensArgs;
    type Style = ChessboardArgs;

    fn run(args: &QueensArgs, session: &mut Session) -> Result<Exit, Failure> {
        let (mode, drawing) = (args.mode()?, &args.drawing);
        let problem = args.problem(&mode)?;
        drawing.check(&problem, session)?;
        let options = args.options()?.seed(session.seed);
        match mode {
            Mode::Place => drive(problem, options, &args.export, drawing, session),
            Mode::List { distinct } => listing::list(&problem, options, distinct, drawing, session),
            Mode::Count { distinct } => listing::count(&problem, options, distinct, session),
            Mode::Check(candidate) => report::print_check(&problem, &candidate, drawing, session),
        }
    }

    fn style(drawings: &DrawingArgs) -> Result<ChessboardArgs, Failure> {
        drawings.refuse(&["--html"], "for queens; use --svg")?;
        let DrawingArgs { show, unicode, svg, .. } = drawings.clone();
        Ok(ChessboardArgs { show, unicode, svg })
    }

    fn print(
        &self,
        answer: &Answer,
        style: &ChessboardArgs,
        session: &mut Session,
    ) -> Result<(), Failure> {
        report::print(self, answer, style, session)
    }
}
