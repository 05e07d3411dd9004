//! `plan hanoi`: shortest routes, legal moves, the graph of positions, and a game to play.

mod args;
mod play;
mod report;

use args::{HanoiArgs, Mode};
use pegplan_hanoi::solve::{Problem, RouteAnswer};
use pegplan_hanoi::writing;
use report::Detail;

use super::shared::drawings::DrawingArgs;
use super::shared::driver::{PuzzleCommand, drive};
use super::shared::exit::{Exit, Failure};
use super::shared::session::Session;

impl PuzzleCommand for Problem {
    type Args = HanoiArgs;
    type Style = Detail;

    fn run(args: &HanoiArgs, session: &mut Session) -> Result<Exit, Failure> {
        let problem = args.problem()?;
        match args.mode() {
            Mode::Route(detail) => {
                let options = args.sat.options(args.engine, args.export.is_asked())?;
                drive(problem, options, &args.export, &detail, session)
            }
            Mode::LegalMoves => {
                writing::write_legal_moves(&problem.start, session.json, &mut session.out)?;
                Ok(Exit::Answered)
            }
            Mode::Graph { weights } => report::print_graph(&problem.start, weights, session),
            Mode::Play => play::run(problem.start, session),
        }
    }

    fn style(drawings: &DrawingArgs) -> Result<Detail, Failure> {
        drawings.refuse(&["--svg", "--html"], "for Hanoi")?;
        Ok(if drawings.show { Detail::Positions } else { Detail::Moves })
    }

    fn print(
        &self,
        answer: &RouteAnswer,
        detail: &Detail,
        session: &mut Session,
    ) -> Result<(), Failure> {
        report::print(answer, *detail, session)
    }
}
