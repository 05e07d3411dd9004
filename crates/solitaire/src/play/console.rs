//! The full-screen game as a state that keys change.

use std::cmp::Ordering;

use super::{AdviceRequest, Command, Game, Play};
use crate::rules::ends;
use crate::{Hole, Jump};

const LONGEST_ENTRY: usize = 400;
const WELCOME: &str = "Pick a peg with the arrow keys and Enter, or type a jump.";
const TYPING: &str = "Finish the word and press Enter; Esc cancels.";
const QUIT: char = 'q';
/// How many calls of [`Console::animate`] `q` waits, so that no shell gets the rest of `quit`.
const QUIT_TICKS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Up,
    Down,
    Left,
    Right,
    Enter,
    Escape,
    Backspace,
    Character(char),
}

/// A key acts at once, but may turn out to be the first letter of a word. This is the way back.
struct LastKey {
    letter: char,
    game: Game,
    cursor: Hole,
    ticks: usize,
}

pub struct Console {
    pub play: Play,
    pub(super) cursor: Hole,
    /// The peg that has been picked up.
    pub(super) held: Option<Hole>,
    pub(super) typed: String,
    pub(super) message: String,
    /// Not yet answered in full.
    pub(super) question: Option<AdviceRequest>,
    /// The jumps of the adviser's finish that are still to be shown.
    finishing: usize,
    last_key: Option<LastKey>,
    has_quit: bool,
}

impl Console {
    pub fn new(play: Play) -> Self {
        let game = &play.game;
        let cursor = game.legal_jumps().first().map_or(game.board().holes()[0], |jump| jump.from);
        let message = game.ending().unwrap_or(WELCOME.into());
        Self {
            play,
            cursor,
            held: None,
            typed: String::new(),
            message,
            question: None,
            finishing: 0,
            last_key: None,
            has_quit: false,
        }
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub fn press(&mut self, key: Key) {
        if self.continues_word(key) {
            return;
        }
        if std::mem::take(&mut self.finishing) > 0 {
            self.message = "Stopped; redo plays on.".into();
        }
        match key {
            Key::Up | Key::Down | Key::Left | Key::Right => self.move_cursor(key),
            Key::Enter | Key::Character(' ') if self.typed.is_empty() => self.choose(self.cursor),
            Key::Enter => self.submit(),
            Key::Escape => {
                (self.cursor, self.question) = (self.held.take().unwrap_or(self.cursor), None);
                self.typed.clear();
                self.message.clear();
            }
            Key::Backspace => drop(self.typed.pop()),
            Key::Character(character) => self.type_in(character),
        }
        self.listen();
    }

    /// Takes up what the analysis has found since the last call.
    pub fn listen(&mut self) {
        self.play.analyst.prepare();
        let Some(question) = self.question else { return };
        let Some(reply) = self.play.ask(question) else { return };
        self.question = self.question.filter(|_| reply.is_partial);
        self.message = reply.text;
        match (question, reply.line.first()) {
            (AdviceRequest::Hint, Some(jump)) => {
                (self.held, self.cursor) = (Some(jump.from), jump.to);
                self.message += " Enter plays it.";
            }
            (AdviceRequest::Finish, Some(_)) => match self.play.game.queue(&ends(&reply.line)) {
                Ok(()) => (self.held, self.finishing) = (None, reply.line.len()),
                Err(illegal) => self.message = format!("The adviser's line is wrong: {illegal}."),
            },
            _ => {}
        }
    }

    /// Plays one more jump of the adviser's finish, if it is playing one. Time passes by this.
    pub fn animate(&mut self) {
        if let Some(last) = &mut self.last_key {
            last.ticks += 1;
            self.has_quit |= last.letter == QUIT && last.ticks >= QUIT_TICKS;
        }
        if self.finishing > 0 {
            self.finishing -= 1;
            self.obey(&Command::Redo(1));
        }
    }

    /// The jumps of the peg that is held, or else of that under the cursor.
    pub(super) fn open_jumps(&self) -> Vec<Jump> {
        let from = self.held.unwrap_or(self.cursor);
        self.play.game.legal_jumps().into_iter().filter(|jump| jump.from == from).collect()
    }

    /// Goes to the nearest hole that way; with a peg in hand, to the nearest that it can land on.
    fn move_cursor(&mut self, key: Key) {
        let board = self.play.game.board();
        let places = match self.held {
            Some(_) => self.open_jumps().iter().map(|jump| jump.to).collect(),
            None => board.holes().to_vec(),
        };
        let (row, across) = (self.cursor.row, board.half_columns(self.cursor));
        let is_that_way = |hole: &Hole| match key {
            Key::Up => hole.row < row,
            Key::Down => hole.row > row,
            _ => {
                let side = if key == Key::Left { Ordering::Less } else { Ordering::Greater };
                board.half_columns(*hole).cmp(&across) == side
                    && (self.held.is_some() || hole.row == row)
            }
        };
        // In staggered rows two holes are equally near, and taking them in turn keeps the cursor from drifting.
        let distance = |hole: &Hole| {
            let other = board.half_columns(*hole);
            (hole.row.abs_diff(row), other.abs_diff(across), (other < across) == (row % 2 == 0))
        };
        self.cursor =
            places.into_iter().filter(is_that_way).min_by_key(distance).unwrap_or(self.cursor);
    }

    /// Picks up the peg on `hole`, puts the held one back, or lands it.
    fn choose(&mut self, hole: Hole) {
        let has_peg = self.play.game.position().contains(hole);
        (self.cursor, self.question) = (hole, None);
        match self.held.take() {
            Some(from) if from == hole => self.message.clear(),
            Some(from) if !has_peg => self.obey(&Command::Jumps(vec![(from, hole)])),
            _ => match self.open_jumps()[..] {
                [] if has_peg => self.message = format!("The peg on {hole} cannot jump."),
                [] => self.message = format!("There is no peg on {hole}."),
                [only] => {
                    (self.held, self.cursor) = (Some(hole), only.to);
                    self.message = format!("Enter plays {only}; Esc puts the peg back.");
                }
                _ => {
                    self.held = Some(hole);
                    self.message =
                        "Go to a hole marked * and press Enter; Esc puts the peg back.".into();
                }
            },
        }
    }

    /// The letters up to `m` begin a hole's name, and so are not keys of their own.
    fn type_in(&mut self, character: char) {
        let is_key = self.typed.is_empty() && matches!(character, 'n'..='z' | '?');
        if let Some(command) = Command::named(&character.to_string()).filter(|_| is_key) {
            let game = self.play.game.clone();
            self.last_key =
                Some(LastKey { letter: character, game, cursor: self.cursor, ticks: 0 });
            if command != Command::Quit {
                self.obey(&command);
            }
        } else if self.typed.len() == 2
            && Command::begins_with(&self.typed)
            && self.typed.starts_with(|first| ('n'..='z').contains(&first))
            && (character.is_ascii_digit() || character == '?')
        {
            // It was no word after all: `re3` is the key `r` and then the hole `e3`.
            let typed = std::mem::take(&mut self.typed);
            typed.chars().chain([character]).for_each(|character| self.type_in(character));
        } else if matches!(character, ' '..='~') && self.typed.len() < LONGEST_ENTRY {
            self.typed.push(character);
        }
    }

    /// If `key` makes a word of the last one, as `n` does of `u`, takes back what that one did.
    fn continues_word(&mut self, key: Key) -> bool {
        let Some(last) = self.last_key.take() else { return false };
        match key {
            Key::Character(next) if Command::begins_with(&format!("{}{next}", last.letter)) => {
                self.typed = format!("{}{next}", last.letter);
                (self.play.game, self.cursor, self.held) = (last.game, last.cursor, None);
                (self.question, self.finishing, self.message) = (None, 0, TYPING.into());
                true
            }
            _ => {
                self.has_quit |= last.letter == QUIT;
                self.has_quit
            }
        }
    }

    fn submit(&mut self) {
        let typed = std::mem::take(&mut self.typed);
        let (text, board) = (typed.trim_start_matches(':'), self.play.game.board());
        match (board.hole(text), Command::parse(text, board)) {
            (Ok(hole), _) => self.choose(hole),
            (_, Ok(command)) => self.obey(&command),
            (_, Err(error)) => {
                // Further lines speak of flags, which are no help in the middle of a game.
                self.message = error.to_string().lines().take(1).collect();
                self.question = None;
            }
        }
    }

    fn obey(&mut self, command: &Command) {
        let before = self.play.game.position();
        self.question = None;
        match command {
            Command::Quit => self.has_quit = true,
            &Command::Ask(question) => {
                (self.question, self.message) =
                    (Some(question), "Thinking... You can play on.".into());
            }
            _ => {
                self.message = self.play.obey(command).unwrap_or_else(|refusal| refusal);
            }
        }
        let game = &self.play.game;
        if game.position() != before {
            self.cursor = game.jumps().last().map_or(self.cursor, |jump| jump.to);
            self.held = None;
            // A player who is stuck wants to know whether it is a win, and else what went wrong.
            if game.legal_jumps().is_empty() {
                self.question = Some(AdviceRequest::CanWin);
            }
        }
    }
}
