//! `plan play`: a game on the whole screen, or one command a line.

mod lines;
mod terminal;

use std::io::Write;

use clap::Args;
use itertools::Itertools;
use pegplan_solitaire::catalog::FRENCH_VACANCY;
use pegplan_solitaire::json::GameRecord;
use pegplan_solitaire::play::{Console, Play};
use pegplan_solitaire::question::StatedProblem;
use pegplan_solitaire::setup::{Holes, Start};

use crate::cli::shared::exit::{Exit, Failure, refuse_if};
use crate::cli::shared::interrupt;
use crate::cli::shared::session::{PLAN_TIMEOUT, Session, remark};

#[derive(Args)]
#[command(after_help = "\
Keys: arrows and Enter move a peg, or type a jump; u undo, r redo, n restart, ? hint,
w can I still win?, s solve the rest, q quit. Quitting prints the jumps on the last line, as `plan apply` reads them.
Words can be typed too, or sent one a line: undo, undo 3, redo, restart, hint, win, finish, jumps, show, quit.

Examples:
  plan play
  plan play --puzzle central > game.txt
  printf '4-1\\nwin\\nfinish\\n' | plan play --board triangle5")]
pub(crate) struct PlayArgs {
    /// Draw circles, not letters
    #[arg(long)]
    unicode: bool,
    /// Read one command a line even on a terminal, as suits a screen reader
    #[arg(long)]
    lines: bool,
    #[command(flatten)]
    position: StatedProblem,
}

pub(crate) fn run(args: &PlayArgs, session: &mut Session) -> Result<Exit, Failure> {
    let fault = "standard input carries the player's commands; save the picture to a file";
    refuse_if(args.position.standard_input_uses() > 0, fault)?;
    let mut setup = args.position.setup("", &|doubt| session.warn(doubt))?;
    let is_french_default =
        setup.start.is_none() && setup.board.as_ref().is_none_or(|board| board.name() == "french");
    if is_french_default {
        setup.start = Some(Start::Vacant(Holes { place: "--vacant", text: FRENCH_VACANCY.into() }));
    }
    let problem = setup.resolve()?.problem;
    session.limit_each_search();
    let mut play = Play::new(&problem, session.limits(session.timeout_or(PLAN_TIMEOUT)));
    let exit = match terminal::find().filter(|_| !args.lines) {
        Some(stream) => {
            let mut console = Console::new(play);
            let exit = interrupt::deferred(|_| terminal::run(&mut console, stream, args.unicode));
            play = console.play;
            exit
        }
        None => interrupt::deferred(|_| lines::run(&mut play, args.unicode, session)),
    };
    // However the game ended, its jumps are not lost.
    let (jumps, end) = (play.game.jumps(), play.game.position());
    if session.json {
        session.print_json(&GameRecord::new(&problem, jumps, end))?;
    } else {
        if is_french_default && !jumps.is_empty() {
            session.out.flush()?;
            let vacancy = problem.board().hole(FRENCH_VACANCY)?;
            remark(format!("For `plan apply`, these jumps start from --vacant {vacancy}:"));
        }
        writeln!(session.out, "{}", jumps.iter().join(" "))?;
    }
    exit
}
