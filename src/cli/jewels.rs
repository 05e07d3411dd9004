//! `plan jewels`: one tip for each board.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use pegplan_base::limits::Budget;
use pegplan_jewels::listing;
use pegplan_jewels::reader::BoardReader;

use crate::cli::shared::exit::{Exit, Failure};
use crate::cli::shared::session::{NO_TIMEOUT, Session, remark};
use crate::cli::shared::{files, stream};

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

#[derive(Clone, Copy)]
enum Mode {
    Text { show: bool },
    Json,
}

impl JewelsArgs {
    fn mode(&self, json: bool) -> Result<Mode, Failure> {
        if json && self.show {
            return Err(Failure::bad_input(
                "--show draws text, so it cannot go with --json; drop one",
            ));
        }
        Ok(if json { Mode::Json } else { Mode::Text { show: self.show } })
    }
}

pub(super) fn run(args: &JewelsArgs, session: &mut Session) -> Result<Exit, Failure> {
    let mode = args.mode(session.json)?;
    stream::timed(session, NO_TIMEOUT, Duration::ZERO, |budget, session| {
        answer(args, mode, budget, session)
    })
}

fn answer(
    args: &JewelsArgs,
    mode: Mode,
    budget: &Budget,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let (mut reader, mut boards, mut printed) = (BoardReader::default(), Vec::new(), 0u64);
    let result = stream::answer_pieces(&args.file, budget, session, |piece, session| {
        let read = match piece {
            Some(text) => reader.feed(text, &mut boards),
            None => reader.finish(&mut boards),
        };
        for board in boards.drain(..) {
            let (is_first, out) = (printed == 0, &mut session.out);
            match mode {
                Mode::Text { show } => listing::write_text(&board, args.all, show, is_first, out),
                Mode::Json => listing::write_json(&board, args.all, is_first, out),
            }?;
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
