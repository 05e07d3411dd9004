//! `plan apply`: plays jumps, or takes them back.

use std::io::Write;
use std::path::Path;

use clap::Args;
use pegplan_solitaire::Problem;
use pegplan_solitaire::applied::{Applied, NO_REVIEW_IN_REVERSE};
use pegplan_solitaire::notation::pegs_on;
use pegplan_solitaire::render::Story;

use crate::cli::shared::drawings::DrawingArgs;
use crate::cli::shared::exit::{Exit, Failure, stop_advice};
use crate::cli::shared::files;
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::session::{PLAN_TIMEOUT, Session, remark};

const MAX_JUMPS_BYTES: u64 = 1 << 16;

#[derive(Args)]
#[command(after_help = "Examples:
  plan apply --jumps '35-33 45-43-23' --goal 23
  plan apply --vacant 44 --jumps 'd2-d4 b3-d3' --show
  plan apply --board triangle5 --jumps '1. 4 to 1, 2. (6,5,4)'
  plan apply --puzzle cross --jumps '45-25 43-45 55-35 25-45 45-47' --review
  plan apply --start 23 --jumps '[[35,33],[45,43],[43,23]]' --reverse")]
pub(crate) struct ApplyArgs {
    /// 45-65 43-45, d2-d4-f4, 46*44, [[45,65],[43,45]], or a list as it was published; - reads them from standard input
    #[arg(long, value_name = "TEXT", num_args = 1.., required = true)]
    jumps: Vec<String>,
    /// Take the jumps back, last first: the start is then the position after them
    #[arg(long)]
    reverse: bool,
    /// Also name the first jump that put the goal, or the fewest pegs, out of reach, and a better one
    #[arg(long)]
    review: bool,
    #[command(flatten)]
    drawings: DrawingArgs,
    #[command(flatten)]
    position: PositionArgs,
}

pub(crate) fn run(args: &ApplyArgs, session: &mut Session) -> Result<Exit, Failure> {
    if args.review && args.reverse {
        return Err(Failure::bad_input(format!("{NO_REVIEW_IN_REVERSE}; leave out --reverse")));
    }
    if args.jumps == ["-"] && args.position.standard_input_uses() > 0 {
        return Err(Failure::bad_input(
            "the jumps and a picture cannot both come from standard input",
        ));
    }
    let text = if args.jumps == ["-"] {
        files::read_text(Path::new("-"), MAX_JUMPS_BYTES)?
    } else {
        args.jumps.join(" ")
    };
    let setup = args.position.setup_beside(&text)?;
    // A puzzle's own goal lies ahead of its start, so going back cannot be meant to reach it.
    let heeds_goal = setup.goal.is_some() || !args.reverse;
    let stated = setup.resolve()?;
    stated.note.iter().for_each(remark);
    let (problem, board) = (&stated.problem, stated.problem.board());
    let pairs = board.parse_jumps(&text).map_err(|error| error.within("--jumps"))?;
    let judged = Problem::new(board, problem.start(), problem.goal().filter(|_| heeds_goal))?;
    let is_drawing_only = args.drawings.takes_standard_output(session)?;
    let mut applied = Applied::new(&judged, &pairs, args.reverse);
    if args.review {
        applied = session.search(PLAN_TIMEOUT, |limits| applied.reviewed(problem, &limits.start()));
    }
    let unknown = |stop| format!("Whether a jump was a mistake is unknown: {}.", stop_advice(stop));
    let verdict = applied.verdict().map(str::to_owned).or(applied.stopped.map(unknown));
    let mut findings = applied.fault.iter().chain(&verdict);
    if is_drawing_only {
        findings.for_each(remark);
    } else if session.json {
        session.print_json(&applied)?;
    } else {
        writeln!(session.out, "{}", problem.heading())?;
        if let Some(jumps) = &applied.jumps {
            let boards = args.drawings.boards(problem, jumps);
            writeln!(session.out, "{boards}\nThis leaves {}.", pegs_on(board, applied.end))?;
        }
        findings.try_for_each(|finding| writeln!(session.out, "{finding}"))?;
    }
    if let Some(mut jumps) = applied.jumps {
        // Jumps that were taken back are drawn as they had been played.
        if args.reverse {
            jumps.reverse();
        }
        let played = problem.starting_at(if args.reverse { applied.end } else { problem.start() });
        let mut story = Story::played(&played, &jumps);
        story.summary.extend(verdict.map(|verdict| format!(" {verdict}")));
        args.drawings.draw(story, session)?;
    }
    let exit = if applied.fault.is_some() { Exit::ProvenNo } else { Exit::Answered };
    Ok(applied.stopped.map_or(exit, Exit::from))
}
