//! `plan jewels`: one tip for each board.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::exit::{Exit, Failure};
use super::session::{NO_TIMEOUT, Session, remark};
use super::{files, stream};
use crate::jewels::Board;
use crate::jewels::drawing::draw;
use crate::jewels::notation::{GAME_OVER, spelled};
use crate::jewels::reader::Reader;
use crate::limits::Budget;

#[derive(Args)]
#[command(after_help = "\
A board is 8 rows of 8 of the letters R O Y G B P W. A tip such as 'Norm: B.DN@0,0' moves the blue
jewel in row 0, column 0 down. The weakest swap is preferred: Norm, then Good, then Excl.

Examples:
  plan jewels boards.txt           One tip for each board, or 'Game Over'
  plan jewels --all boards.txt     Every tip, best first
  plan jewels --show < boards.txt  Each board with its swap marked")]
pub(super) struct JewelsArgs {
    /// Any number of boards
    #[arg(default_value = "-")]
    file: PathBuf,
    /// List every tip of each board, best first
    #[arg(long)]
    all: bool,
    /// Draw the board under each tip, with the jewel as [R] and the one it swaps with as (G)
    #[arg(long)]
    show: bool,
}

pub(super) fn run(args: &JewelsArgs, session: &mut Session) -> Result<Exit, Failure> {
    if args.show && session.json {
        return Err(Failure::bad_input("--show draws text, so it cannot go with --json; drop one"));
    }
    stream::timed(session, NO_TIMEOUT, Duration::ZERO, |budget, session| {
        answer(args, budget, session)
    })
}

fn answer(args: &JewelsArgs, budget: &Budget, session: &mut Session) -> Result<Exit, Failure> {
    let (mut reader, mut boards, mut printed) = (Reader::new(), Vec::new(), 0u64);
    let result = stream::answer_pieces(&args.file, budget, session, |piece, session| {
        let read = match piece {
            Some(text) => reader.feed(text, &mut boards),
            None => reader.finish(&mut boards),
        };
        for board in boards.drain(..) {
            let print = if session.json { print_json } else { print_text };
            print(&board, printed == 0, args, &mut session.out)?;
            printed += 1;
        }
        let name = || files::source_name(&args.file);
        read.map_err(|error| Failure::bad_input(format!("{}, {error}", name())))
    });
    // The object is closed after a failure too, so that the tips before it can be read.
    if session.json && printed > 0 {
        writeln!(session.out, "]}}")?;
    } else if session.json && !matches!(result, Err(Failure { exit: Exit::BadInput, .. })) {
        writeln!(session.out, r#"{{"tips":[]}}"#)?;
    }
    result?;
    if printed == 0 {
        remark(format!("note: {} holds no board", files::source_name(&args.file)));
    }
    Ok(Exit::Answered)
}

fn print_text(
    board: &Board,
    is_first: bool,
    args: &JewelsArgs,
    out: &mut impl Write,
) -> io::Result<()> {
    if (args.all || args.show) && !is_first {
        writeln!(out)?;
    }
    let best = board.best_tip();
    let others = if args.all { board.tips() } else { Vec::new() };
    for tip in std::iter::once(best.as_ref()).chain(others.iter().skip(1).map(Some)) {
        match tip {
            Some(tip) => out.write_all(&spelled(tip))?,
            None => out.write_all(GAME_OVER.as_bytes())?,
        }
        out.write_all(b"\n")?;
        if args.show {
            out.write_all(draw(board, tip).as_bytes())?;
        }
    }
    Ok(())
}

/// Prints one more element of `tips`, so that the object is never held whole.
fn print_json(
    board: &Board,
    is_first: bool,
    args: &JewelsArgs,
    out: &mut impl Write,
) -> io::Result<()> {
    out.write_all(if is_first { br#"{"tips":["# } else { b"," })?;
    if args.all {
        let tips: Vec<String> = board.tips().iter().map(ToString::to_string).collect();
        Ok(serde_json::to_writer(out, &tips)?)
    } else if let Some(tip) = board.best_tip() {
        write!(out, "\"{tip}\"")
    } else {
        write!(out, "\"{GAME_OVER}\"")
    }
}
