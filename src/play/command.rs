//! What a player can type.

use itertools::Itertools;

use crate::solitaire::{Board, Hole, InputError};
use crate::text::quoted;

/// The commands, for a player who asks.
pub(crate) const COMMANDS: &str = "Type jumps, such as 46-44 or d2-d4-f4, or one of: undo, redo, restart, hint, win, finish, jumps, show, help, quit.";

/// What the adviser can be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Hint,
    CanWin,
    Finish,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Jumps(Vec<(Hole, Hole)>),
    Undo,
    Redo,
    Restart,
    Ask(Question),
    Legal,
    Show,
    Help,
    Quit,
}

impl Command {
    pub(crate) fn parse(text: &str, board: &Board) -> Result<Self, InputError> {
        if let Some(command) = Self::named(&text.to_lowercase().split_whitespace().join(" ")) {
            return Ok(command);
        }
        if !text.contains(|character: char| character.is_ascii_digit()) {
            return Err(InputError::new(format!(
                "{} is not a command. {COMMANDS}",
                quoted(text.trim())
            )));
        }
        // Two holes need no dash between them.
        let ends = text
            .split([' ', '\t', ','])
            .filter(|word| !word.is_empty())
            .map(|word| board.hole(word));
        match ends.collect_tuple() {
            Some((Ok(from), Ok(to))) => Ok(Self::Jumps(vec![(from, to)])),
            _ => board.parse_jumps(text).map(Self::Jumps),
        }
    }

    /// A command by its name, or by its key in the full-screen game.
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "u" | "undo" => Self::Undo,
            "r" | "redo" => Self::Redo,
            "n" | "new" | "restart" => Self::Restart,
            "?" | "h" | "hint" => Self::Ask(Question::Hint),
            "w" | "win" | "win?" | "can i still win" | "can i still win?" => {
                Self::Ask(Question::CanWin)
            }
            "s" | "f" | "solve" | "finish" => Self::Ask(Question::Finish),
            "jumps" => Self::Legal,
            "show" => Self::Show,
            "help" => Self::Help,
            "q" | "quit" | "exit" => Self::Quit,
            _ => return None,
        })
    }
}
