//! The game at a prompt. Its greeting, prompts and replies to moves, SIT and SOL are those of the
//! player that comes with hanoi-python-solver, which scripts may rely on.

use itertools::Itertools;
use pegplan_base::{Error, Limits, Stop};

use super::notation::read_move;
use super::{Hanoi, Move, Position, Route};

const HELP: &str = "\
1,3 or A C    Move the top disk of the first rod to the third
undo, undo 3  Take moves back
restart       Take all moves back
SIT           Each disk's rod, largest disk first
show          The disks on each rod, from the bottom up
SOL, SOL CCC  A shortest route to a position
END or quit   Stop";

const BAD_MOVE: &str = "Bad move ... try 1,2";

pub enum Response {
    Say(String),
    Refuse {
        line: &'static str,
        why: String,
    },
    GiveUp(Stop),
    /// The next prompt says all that there is to say.
    AskAgain,
    End,
}

pub struct Dialogue {
    game: Hanoi,
    played: Vec<Move>,
    awaits_target: bool,
}

impl Dialogue {
    pub fn new(start: Position, limits: Limits) -> Self {
        Self { game: Hanoi::at(start).limits(limits), played: Vec::new(), awaits_target: false }
    }

    pub fn greeting(&self) -> String {
        let (start, disks) = (self.game.position(), self.game.position().disks());
        let place = match start.rod_of_each().all(|rod| rod == 0) {
            true => "all placed on 1st rod".into(),
            false => format!("placed as {start}"),
        };
        format!("You are playing with Tower of Hanoi game and {disks} disks {place} ! Enjoy ...")
    }

    pub fn prompt(&self) -> String {
        match self.awaits_target {
            true => format!(" ==> position to reach ({} letters) : ", self.game.position().disks()),
            false => "a move or SIT or SOL or END : ".into(),
        }
    }

    pub fn respond(&mut self, line: &str) -> Response {
        let is_target = std::mem::take(&mut self.awaits_target);
        let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        match (word.to_ascii_lowercase().as_str(), rest.trim()) {
            ("end" | "quit" | "exit" | "q", "") => Response::End,
            ("help" | "h" | "?", _) => Response::Say(HELP.into()),
            _ if is_target => self.solve(line),
            ("sit", "") => Response::Say(self.game.position().to_string()),
            ("show", "") => Response::Say(self.game.to_string()),
            ("sol", "") => {
                self.awaits_target = true;
                Response::AskAgain
            }
            ("sol", target) => self.solve(target),
            ("restart", "") => self.undo(usize::MAX),
            ("undo" | "u", "") => self.undo(1),
            ("undo" | "u", count) => match count.parse() {
                Ok(count) => self.undo(count),
                Err(_) => Response::Refuse {
                    line: BAD_MOVE,
                    why: "Give undo a number of moves, as in: undo 3".into(),
                },
            },
            _ => self.play(line),
        }
    }

    fn play(&mut self, line: &str) -> Response {
        let step = match read_move(line, self.game.position().rods()) {
            Ok(step) => step,
            Err(why) => return Response::Refuse { line: BAD_MOVE, why },
        };
        if !self.game.play(step) {
            return Response::Refuse { line: "Move not done !", why: self.why_illegal(step) };
        }
        self.played.push(step);
        // Numbers around a comma are echoed as they were typed.
        let is_numeric = line.split(',').all(|field| field.trim().parse::<u8>().is_ok());
        let echo = if is_numeric && line.contains(',') { line.into() } else { step.to_string() };
        Response::Say(format!("after move ({echo}) : {}", self.game.position()))
    }

    fn why_illegal(&self, Move { from, to }: Move) -> String {
        let stacks = self.game.position().stacks();
        let top = |rod: u8| stacks[usize::from(rod - 1)].last();
        let name = |rod: u8| format!("{rod} ({})", char::from(b'A' + rod - 1));
        match (top(from), top(to)) {
            _ if from == to => {
                format!("A disk must go to another rod, not the same rod {}.", name(to))
            }
            (Some(disk), Some(smaller)) => {
                format!(
                    "Disk {disk} is larger than disk {smaller}, and cannot go on that smaller disk on rod {}.",
                    name(to)
                )
            }
            _ => format!("Rod {} is empty.", name(from)),
        }
    }

    fn undo(&mut self, count: usize) -> Response {
        if self.played.is_empty() {
            return Response::Say("Nothing to undo !".into());
        }
        for step in self.played.drain(self.played.len().saturating_sub(count)..).rev() {
            self.game.play((step.to, step.from));
        }
        Response::Say(format!("after undo : {}", self.game.position()))
    }

    fn solve(&self, target: &str) -> Response {
        let position = self.game.position();
        let read = Position::read(target, position.rods());
        if let Err(error) = read.and_then(|target| position.check_same_puzzle(&target)) {
            return Response::Say(format!("Bad position ... {error}"));
        }
        Response::Say(match self.game.route_to(target) {
            Ok(route) => match route.text_size() {
                Ok(_) => route_lines(&route),
                Err(error) => format!("Route too long ... {error}"),
            },
            Err(Error::Stopped(stop)) => return Response::GiveUp(stop),
            Err(error) => format!("Gave up ... {error}"),
        })
    }
}

fn route_lines(route: &Route) -> String {
    let path = route.path().enumerate();
    let path = path.format_with(" - ", |(step, at), f| f(&format_args!("{at}({step}.0)")));
    let moves = route.moves().map(|step| (step.from, step.to)).format(", ");
    format!("path = {path}\nmoves = [{moves:?}]")
}
