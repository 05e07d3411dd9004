//! `plan hanoi`: shortest routes, legal moves, the graph of positions, and a game to play.

mod play;
mod report;

use clap::{ArgGroup, Args};
use pegplan_hanoi::question::{Solve, SolveReply};
use pegplan_hanoi::solve::{Problem, RouteAnswer};
use pegplan_hanoi::writing;
use pegplan_planning::Domain;
use report::Detail;

use super::shared::ask::for_export;
use super::shared::drawings::DrawingArgs;
use super::shared::driver::{PuzzleCommand, drive};
use super::shared::exit::{Exit, Failure};
use super::shared::export::ExportArgs;
use super::shared::session::Session;

const EXAMPLES: &str = "\
A position gives each disk's rod as a letter, largest disk first: AABCB has disks 5 and 4 on rod 1,
3 and 1 on rod 2, and 2 on rod 3. So do the digits 11232 and the stacks '[5, 4]-[3, 1]-[2]'.
The move 1,3 takes the top disk of rod 1 to rod 3.

Examples:
  plan hanoi 3                            The seven moves from AAA to CCC
  plan hanoi --from ABB --to BAA --show   A route on which the largest disk moves twice
  plan hanoi 1000 --distance              Only the number of moves
  plan hanoi --rods 4 --from ABCDABCDABCD --to DDCCBBAADDCC
  plan hanoi 4 --engine sat
  plan hanoi 3 --graph | neato -Tsvg > hanoi.svg
  plan hanoi --play";

/// The disks of `--play`, where nothing says how many.
const DISKS_TO_PLAY: usize = 3;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("no_route").args(["moves", "graph", "play"]).multiple(true).conflicts_with_all(["show", "ExportArgs"]))]
#[command(mut_arg("engine", |flag| flag.help("auto takes a formula where there is one, else the exact search [default: auto]")))]
pub(crate) struct HanoiArgs {
    #[command(flatten)]
    question: Solve,
    /// Print the position after each move
    #[arg(long, help_heading = "Output", conflicts_with = "distance")]
    show: bool,
    /// Play at a prompt: a move such as 1,3 or A C, undo, help or quit
    #[arg(long, help_heading = "Output", conflicts_with_all = ["to", "distance", "moves", "graph", "weights", "Method"])]
    play: bool,
    #[command(flatten)]
    export: ExportArgs,
}

pub(crate) fn run(args: &HanoiArgs, session: &mut Session) -> Result<Exit, Failure> {
    let HanoiArgs { question, export, .. } = args;
    let detail = match (question.distance, args.show) {
        (true, _) => Detail::Length,
        (_, true) => Detail::Positions,
        _ => Detail::Moves,
    };
    if args.play {
        return play::run(question.statement.problem(Some(DISKS_TO_PLAY))?.start, session);
    } else if export.is_given() {
        let options = for_export(session.asking(|asker| question.method.options(asker))?, export)?;
        return drive(question.problem()?, options, export, &detail, session);
    }
    match session.ask(question)? {
        SolveReply::Route { answer, .. } => {
            report::print(&answer, detail, session)?;
            Ok(Exit::of(Problem::ending(&answer)))
        }
        SolveReply::LegalMoves(start) => {
            writing::write_legal_moves(&start, session.json, &mut session.out)?;
            Ok(Exit::Answered)
        }
        SolveReply::Graph { start, weights } => report::print_graph(&start, weights, session),
    }
}

impl PuzzleCommand for Problem {
    type Style = Detail;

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
