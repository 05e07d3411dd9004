//! `plan welcome`: `true` or `false` for each move or state, or the moves that there are.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::exit::{Exit, Failure};
use super::session::{NO_TIMEOUT, Session, remark};
use super::{files, stream};
use crate::limits::Budget;
use crate::welcome::json::split::Splitter;
use crate::welcome::json::{Kind, Tree, read_move, read_position, read_state};
use crate::welcome::{GameState, InputError, PlayerState, Variant, check, next_states};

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
    state: Option<StateKind>,
    /// List every legal next state of [game, player]
    #[arg(long, conflicts_with = "state")]
    moves: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum StateKind {
    Any,
    Game,
    Player,
}

#[expect(clippy::large_enum_variant, reason = "only one exists at a time")]
enum Input {
    Move(GameState, PlayerState, PlayerState),
    Position(GameState, PlayerState),
    State(Kind),
}

#[derive(Serialize)]
struct Verdict {
    legal: bool,
    why: String,
}

pub(super) fn run(args: &WelcomeArgs, session: &mut Session) -> Result<Exit, Failure> {
    if let (Some(StateKind::Any), Some(word)) = (args.state, args.file.to_str())
        && StateKind::from_str(word, true).is_ok()
        && !args.file.exists()
    {
        let cause = format!("there is no such file; for the kind of state, write --state={word}");
        return Err(files::unreadable(&args.file, cause));
    }
    stream::timed(session, NO_TIMEOUT, Duration::ZERO, |budget, session| {
        answer(args, budget, session)
    })
}

fn answer(args: &WelcomeArgs, budget: &Budget, session: &mut Session) -> Result<Exit, Failure> {
    let variant = if args.advanced { Variant::Advanced } else { Variant::Basic };
    let name = files::source_name(&args.file);
    let mut judge = Judge { args, variant, name: &name, budget, inputs: 0 };
    let unreadable = |error| Failure::bad_input(format!("{name}, {error}"));
    let mut splitter = Splitter::new();
    stream::answer_pieces(&args.file, budget, session, |piece, session| {
        if let Some(mut text) = piece {
            while let Some((line, tree)) = splitter.next(&mut text).map_err(unreadable)? {
                judge.answer(line, &tree, session)?;
            }
        } else if let Some((line, tree)) = splitter.finish().map_err(unreadable)? {
            judge.answer(line, &tree, session)?;
        }
        Ok(())
    })?;
    if judge.inputs == 0 {
        let wanted = match args.state {
            Some(_) => "a game state or a player state",
            None if args.moves => "[game, player]",
            None => "[game, before, after]",
        };
        let message =
            format!("{name}, line 1, column 1: the input is empty; give {wanted} as JSON");
        return Err(Failure::bad_input(message));
    }
    Ok(Exit::Answered)
}

struct Judge<'a> {
    args: &'a WelcomeArgs,
    variant: Variant,
    /// The file, as messages call it.
    name: &'a str,
    budget: &'a Budget,
    inputs: u64,
}

impl Judge<'_> {
    fn answer(&mut self, line: u64, tree: &Tree, session: &mut Session) -> Result<(), Failure> {
        self.inputs += 1;
        if self.args.moves && !session.json && self.inputs > 1 {
            writeln!(session.out)?;
        }
        match self.read(tree) {
            Ok(Input::Move(game, before, after)) => match check(&game, &before, &after) {
                Ok(turn) => self.print(true, &turn, session),
                Err(violation) => self.print(false, &violation, session),
            },
            Ok(Input::Position(game, before)) => self.list_moves(&game, &before, session),
            Ok(Input::State(Kind::Game)) => self.print(true, &"a valid game state", session),
            Ok(Input::State(Kind::Player)) => self.print(true, &"a valid player state", session),
            Err(cause) => {
                self.print(false, &cause, session)?;
                // On a terminal, the cause should come next to its answer.
                session.out.flush()?;
                remark(format!("{}, value at line {line}: {cause}", self.name));
                Ok(())
            }
        }
    }

    fn read(&self, tree: &Tree) -> Result<Input, InputError> {
        let state = |kind| read_state(tree, kind, self.variant).map(Input::State);
        match self.args.state {
            Some(StateKind::Any) => state(None),
            Some(StateKind::Game) => state(Some(Kind::Game)),
            Some(StateKind::Player) => state(Some(Kind::Player)),
            None if self.args.moves => {
                read_position(tree, self.variant).map(|(game, sheet)| Input::Position(game, sheet))
            }
            None => read_move(tree, self.variant)
                .map(|(game, before, after)| Input::Move(game, before, after)),
        }
    }

    fn print(&self, legal: bool, why: &dyn Display, session: &mut Session) -> Result<(), Failure> {
        if session.json {
            session.print_json(&Verdict { legal, why: why.to_string() })?;
        } else if self.args.explain {
            writeln!(session.out, "{legal}\t{why}")?;
        } else {
            writeln!(session.out, "{legal}")?;
        }
        Ok(())
    }

    /// There can be millions of moves, so even the JSON object is printed as they are found.
    fn list_moves(
        &self,
        game: &GameState,
        before: &PlayerState,
        session: &mut Session,
    ) -> Result<(), Failure> {
        if session.json {
            write!(session.out, r#"{{"moves":["#)?;
        }
        let mut count = 0u64;
        let listed = next_states(game, before, self.variant).try_for_each(|after| {
            stream::check(self.budget)?;
            let turn = check(game, before, &after).map_err(|violation| {
                Failure::new(Exit::Broken, format!("a listed move failed its check: {violation}"))
            })?;
            let why = self.args.explain.then(|| turn.to_string());
            print_move(&after.to_json(), why, count == 0, session)?;
            count += 1;
            Ok(())
        });
        if session.json {
            writeln!(session.out, r#"],"count":{count},"complete":{}}}"#, listed.is_ok())?;
        } else if count == 0 && listed.is_ok() {
            remark("note: there is no legal move: no offered number fits, and no refusal is left");
        }
        listed
    }
}

fn print_move(
    state: &str,
    why: Option<String>,
    is_first: bool,
    session: &mut Session,
) -> io::Result<()> {
    let (out, comma) = (&mut session.out, if is_first { "" } else { "," });
    match (session.json, why) {
        (false, None) => writeln!(out, "{state}"),
        (false, Some(why)) => writeln!(out, "{state}\t{why}"),
        (true, None) => write!(out, "{comma}{state}"),
        (true, Some(why)) => {
            write!(out, r#"{comma}{{"state":{state},"why":{}}}"#, serde_json::Value::from(why))
        }
    }
}
