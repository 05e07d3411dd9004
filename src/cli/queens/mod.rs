//! `plan queens`: places, lists, counts, completes and checks.

mod drawing;
mod listing;
mod report;

use clap::{ArgGroup, Args};
use drawing::ChessboardArgs;
use pegplan_planning::Domain;
use pegplan_queens::Problem;
use pegplan_queens::question::{Found, Solve, SolveReply};

use super::shared::ask::for_export;
use super::shared::driver::{PuzzleCommand, drive};
use super::shared::exit::{Exit, Failure};
use super::shared::export::ExportArgs;
use super::shared::session::Session;

const EXAMPLES: &str = "\
A placement is each row's column, and a square is row,column; all count from 1 at the top left.
A list that holds a 0 counts from 0. Chess names are read too, with a1 at the bottom left.

Examples:
  plan queens 8 --show                    One placement, drawn
  plan queens 1000000 --seed 7            Another seed gives another placement
  plan queens 6 --all                     Every placement, one a line
  plan queens 8 --all --distinct          One for each set of rotations and reflections
  plan queens 16 --count                  How many, and how many up to symmetry
  plan queens --check '1 3 2 4'           Names two queens that attack each other
  plan queens 8 --place 4,4 --block 1,5   Completes a board, or proves that it cannot be done
  plan queens 8 --engine shuffle          Shuffles until a permutation is legal
  plan queens 50 --encoding chained+at-most-one=commander";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("no_formula").args(["all", "count", "check"]).multiple(true).conflicts_with("ExportArgs"))]
#[command(mut_arg("engine", |flag| flag.help("auto tries repair, a local search, and then search, which is exhaustive [default: auto]")))]
pub(crate) struct QueensArgs {
    #[command(flatten)]
    question: Solve,
    #[command(flatten)]
    drawing: ChessboardArgs,
    #[command(flatten)]
    export: ExportArgs,
}

pub(crate) fn run(args: &QueensArgs, session: &mut Session) -> Result<Exit, Failure> {
    let QueensArgs { question, drawing, export } = args;
    let posed = session.asking(|asker| question.pose(asker))?;
    drawing.check(&posed.0, session)?;
    if export.is_given() {
        return drive(posed.0, for_export(posed.1, export)?, export, drawing, session);
    }
    let reply @ SolveReply { problem, found } =
        &session.asking(|asker| question.answer_posed(posed, asker))?;
    match found {
        Found::One(answer) => {
            problem.print(answer, drawing, session)?;
            Ok(Exit::of(Problem::ending(answer)))
        }
        Found::All(listing) => listing::list(problem, listing, drawing, session),
        Found::Count(counts) => listing::count(reply, counts, session),
        Found::Checked(checked) => report::print_check(reply, checked, drawing, session),
    }
}
