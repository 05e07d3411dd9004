//! The game as a dialogue, in which each command gets its whole answer before the next is read.

use super::{AdviceRequest, Command, Play, commands};
use crate::drawing::Glyphs;
use crate::render::text;
use crate::rules::ends;

impl Play {
    pub fn greeting(&self, glyphs: Glyphs) -> String {
        let (problem, picture) = (&self.game.problem, self.picture(glyphs));
        let commands = commands(problem.board());
        format!("{} The aim is {}.\n{commands}\n{picture}", problem.heading(), problem.aim())
    }

    /// The response to `command` or why it is refused; `None` while the adviser is still at work.
    pub fn respond(&mut self, command: &Command, glyphs: Glyphs) -> Option<Result<String, String>> {
        let before = self.game.position();
        let words = match *command {
            Command::Ask(question) => match self.ask_patiently(question)? {
                reply if question == AdviceRequest::Finish && !reply.line.is_empty() => {
                    let played = self.obey(&Command::Jumps(ends(&reply.line)));
                    played.map(|played| format!("{} {played}", reply.text))
                }
                reply => Ok(reply.text),
            },
            _ => self.obey(command),
        };
        if *command == Command::Show || self.game.position() != before {
            return Some(words.map(|words| format!("{words}\n{}", self.picture(glyphs))));
        }
        Some(words)
    }

    fn picture(&self, glyphs: Glyphs) -> String {
        let game = &self.game;
        text::numbered(game.board(), game.position(), game.jumps().last().copied(), glyphs)
    }
}
