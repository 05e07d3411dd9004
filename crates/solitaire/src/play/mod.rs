//! Peg solitaire to play, with an adviser. Nothing here touches a terminal or waits: commands and
//! keys go in, and words and screens come out.

mod advice;
mod analyst;
mod command;
mod console;
mod dialogue;
mod game;
mod job;
mod screen;
#[cfg(test)]
mod tests;

use analyst::Analyst;
pub(crate) use command::AdviceRequest;
pub use command::Command;
use command::commands;
pub use console::{Console, Key};
pub use game::Game;
use itertools::Itertools;
use pegplan_base::Limits;
use pegplan_base::text::counted;
pub use screen::{Screen, Style};

use crate::{IllegalJump, Jump, Problem};

/// A game and its adviser.
pub struct Play {
    pub game: Game,
    analyst: Analyst,
}

/// The adviser's words.
pub(crate) struct Reply {
    pub(crate) text: String,
    /// More is to be said once the analysis is done.
    is_partial: bool,
    /// The jumps that the words recommend.
    pub(crate) line: Vec<Jump>,
}

impl Play {
    /// `limits` hold for each analysis. None is started before the first question.
    pub fn new(problem: &Problem, limits: Limits) -> Self {
        Self { game: Game::new(problem), analyst: Analyst::new(problem, limits) }
    }

    /// Carries out a command that needs no analysis, and says what came of it or why it is refused.
    pub(crate) fn obey(&mut self, command: &Command) -> Result<String, String> {
        let game = &mut self.game;
        let done = match command {
            Command::Jumps(pairs) => {
                let refusal = |illegal: IllegalJump| {
                    let (from, to) = pairs[illegal.index()];
                    format!(
                        "Nothing was played, because {from}-{to} is illegal: {}.",
                        illegal.cause
                    )
                };
                format!("Played {}.", game.play(pairs).map_err(refusal)?.iter().join(" "))
            }
            &Command::Undo(count) => match game.undo(count) {
                [] => "There is no jump to undo.".into(),
                jumps => format!("Took back {}.", jumps.iter().rev().join(" ")),
            },
            &Command::Redo(count) => match game.redo(count) {
                [] => "There is no jump to redo.".into(),
                jumps => format!("Played {}.", jumps.iter().join(" ")),
            },
            Command::Help => return Ok(commands(game.board())),
            Command::Restart => format!(
                "Back at the start; {} can be redone.",
                counted(game.restart() as u64, "jump")
            ),
            Command::Legal if !game.legal_jumps().is_empty() => {
                format!("The legal jumps are {}.", game.legal_jumps().iter().join(" "))
            }
            _ => String::new(),
        };
        Ok([done].into_iter().chain(game.ending()).join(" ").trim().into())
    }

    /// As [`Play::ask`], but only the whole answer, and never one that depends on which of two
    /// analyses was quicker.
    pub(crate) fn ask_patiently(&mut self, question: AdviceRequest) -> Option<Reply> {
        self.analyst.is_repeatable = true;
        self.ask(question).filter(|reply| !reply.is_partial)
    }
}
