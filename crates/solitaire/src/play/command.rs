//! What a player can type.

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::text::quoted;

use crate::{Board, Hole};

/// The commands, for a player who asks.
pub(super) fn commands(board: &Board) -> String {
    format!(
        "Type jumps, such as {}, or one of: undo, undo 3, redo, restart, hint, win, finish, jumps, show, help, quit.",
        board.sample_jump()
    )
}

/// Each command, with its names and its key in the full-screen game.
const NAMES: [(&[&str], Command); 10] = [
    (&["u", "undo"], Command::Undo(1)),
    (&["r", "redo"], Command::Redo(1)),
    (&["n", "new", "restart", "reset"], Command::Restart),
    (&["?", "h", "hint"], Command::Ask(AdviceRequest::Hint)),
    (
        &["w", "win", "win?", "can i still win", "can i still win?"],
        Command::Ask(AdviceRequest::CanWin),
    ),
    (&["s", "f", "solve", "finish"], Command::Ask(AdviceRequest::Finish)),
    (&["jumps"], Command::Legal),
    (&["show"], Command::Show),
    (&["help"], Command::Help),
    (&["q", "quit", "exit"], Command::Quit),
];

/// What the adviser can be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AdviceRequest {
    Hint,
    CanWin,
    Finish,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Jumps(Vec<(Hole, Hole)>),
    /// So many jumps, or as many as there are.
    Undo(usize),
    Redo(usize),
    Restart,
    Ask(AdviceRequest),
    Legal,
    Show,
    Help,
    Quit,
}

impl Command {
    pub fn parse(text: &str, board: &Board) -> Result<Self, Error> {
        let words = text.to_lowercase().split_whitespace().join(" ");
        let name = words.trim_end_matches(|digit: char| digit.is_ascii_digit());
        let count = words[name.len()..].parse().ok().filter(|&count| count > 0);
        // `r3` is a hole of a wide board, and no command.
        let counted = Self::named(name.trim_end()).filter(|_| name.len() > 1);
        match (Self::named(&words), counted, count) {
            (Some(command), ..) => Ok(command),
            (_, Some(Self::Undo(_)), Some(count)) => Ok(Self::Undo(count)),
            (_, Some(Self::Redo(_)), Some(count)) => Ok(Self::Redo(count)),
            (_, None, _) if text.contains(|digit: char| digit.is_ascii_digit()) => {
                board.parse_jumps(text).map(Self::Jumps)
            }
            _ => Err(Error::input(format!(
                "{} is not a command. {}",
                quoted(text.trim()),
                commands(board)
            ))),
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        NAMES.into_iter().find(|(names, _)| names.contains(&name)).map(|(_, command)| command)
    }

    /// Whether some command's name begins with `letters`.
    pub(super) fn begins_with(letters: &str) -> bool {
        NAMES.iter().flat_map(|(names, _)| *names).any(|name| name.starts_with(letters))
    }
}
