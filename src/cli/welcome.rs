//! `plan welcome`: `true` or `false` for each move or state, or the moves that there are.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use pegplan_base::limits::Budget;
use pegplan_welcome::Variant;
use pegplan_welcome::json::split::Splitter;
use pegplan_welcome::json::{ParsedJson, StateKind};
use pegplan_welcome::question::{LegalityQuestion, PlayerToMove};
use pegplan_welcome::writing::{MoveWriter, Wording};

use crate::cli::shared::exit::{Exit, Failure};
use crate::cli::shared::session::{NO_TIMEOUT, Session, remark};
use crate::cli::shared::{files, stream};

#[derive(Args)]
#[command(after_help = "\
The input is the JSON array [game, before, after]; several in a row give one line each. JSON that is
not valid states gives false, with the cause on standard error. The exit code is 0 for true and for
false, and 2 for broken JSON.

Examples:
  plan welcome < move.json            true or false
  plan welcome --explain move.json    Also the move that was made, or the rule that was broken
  plan welcome --state sheet.json     Whether one game or player state is valid
  plan welcome --moves position.json  Every legal next state of [game, player], one a line")]
pub(super) struct WelcomeArgs {
    /// One or more JSON values
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Play the advanced variant, with roundabouts
    #[arg(long)]
    advanced: bool,
    /// After each answer and a tab, name the move or the broken rule
    #[arg(long)]
    explain: bool,
    /// Validate single states; their keys tell the kind unless it is given, as in --state=player
    #[arg(long, value_name = "KIND", num_args = 0..=1, require_equals = true, default_missing_value = "any", ignore_case = true)]
    state: Option<StateFlag>,
    /// List every legal next state of [game, player]
    #[arg(long, conflicts_with = "state")]
    moves: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum StateFlag {
    Any,
    Game,
    Player,
}

#[derive(Clone, Copy)]
enum Mode {
    Judge(LegalityQuestion),
    ListMoves,
}

impl WelcomeArgs {
    fn mode(&self) -> Result<Mode, Failure> {
        let kind = match self.state {
            None if self.moves => return Ok(Mode::ListMoves),
            None => return Ok(Mode::Judge(LegalityQuestion::Move)),
            Some(StateFlag::Any) => None,
            Some(StateFlag::Game) => Some(StateKind::Game),
            Some(StateFlag::Player) => Some(StateKind::Player),
        };
        let word = self.file.to_string_lossy();
        if kind.is_none() && StateFlag::from_str(&word, true).is_ok() && !self.file.exists() {
            let cause =
                format!("there is no such file; for the kind of state, write --state={word}");
            return Err(files::unreadable(&self.file, cause));
        }
        Ok(Mode::Judge(LegalityQuestion::State(kind)))
    }
}

pub(super) fn run(args: &WelcomeArgs, session: &mut Session) -> Result<Exit, Failure> {
    let mode = args.mode()?;
    stream::timed(session, NO_TIMEOUT, Duration::ZERO, |budget, session| {
        answer_all(args, mode, budget, session)
    })
}

fn answer_all(
    args: &WelcomeArgs,
    mode: Mode,
    budget: &Budget,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let variant = if args.advanced { Variant::Advanced } else { Variant::Basic };
    let name = files::source_name(&args.file);
    let wording = Wording { json: session.json, explain: args.explain };
    let mut is_first = true;
    let mut answer = |(line, json): (u64, ParsedJson), session: &mut Session| {
        let out = &mut session.out;
        if !std::mem::take(&mut is_first) && matches!(mode, Mode::ListMoves) && !wording.json {
            writeln!(out)?;
        }
        let answered = match mode {
            Mode::Judge(question) => question
                .ask(&json, variant, |legal, why| Ok(wording.write_verdict(legal, why, out)?)),
            Mode::ListMoves => PlayerToMove::read(&json, variant)
                .map(|player| print_moves(&player, wording, budget, out)),
        };
        answered.unwrap_or_else(|cause| {
            wording.write_verdict(false, &cause, out)?;
            // On a terminal, the cause should come next to its answer.
            out.flush()?;
            remark(format!("{name}, value at line {line}: {cause}"));
            Ok(())
        })
    };
    let unreadable = |error| Failure::bad_input(format!("{name}, {error}"));
    let mut splitter = Splitter::default();
    stream::answer_pieces(&args.file, budget, session, |piece, session| {
        splitter.feed(piece);
        while let Some(value) = splitter.next_value().map_err(unreadable)? {
            answer(value, session)?;
        }
        Ok(())
    })?;
    if is_first {
        let wanted = match mode {
            Mode::Judge(LegalityQuestion::Move) => "[game, before, after]",
            Mode::Judge(LegalityQuestion::State(_)) => "a game state or a player state",
            Mode::ListMoves => "[game, player]",
        };
        let message =
            format!("{name}, line 1, column 1: the input is empty; give {wanted} as JSON");
        return Err(Failure::bad_input(message));
    }
    Ok(Exit::Answered)
}

fn print_moves(
    player: &PlayerToMove,
    wording: Wording,
    budget: &Budget,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let mut list = MoveWriter::open(wording, out)?;
    let listed = player.moves().try_for_each(|checked| {
        stream::check(budget)?;
        let (after, turn) = checked.map_err(|violation| {
            Failure::new(Exit::Broken, format!("a listed move failed its check: {violation}"))
        })?;
        Ok(list.write(&after, &turn)?)
    });
    if list.close(listed.is_ok())? == 0 && listed.is_ok() && !wording.json {
        remark("note: there is no legal move: no offered number fits, and no refusal is left");
    }
    listed
}
