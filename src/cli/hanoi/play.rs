//! The game at a prompt. Its words are those of the player that comes with hanoi-python-solver.

use std::io::{self, BufRead, Write};
use std::path::Path;

use itertools::Itertools;

use crate::cli::exit::{Exit, Failure, stop_advice};
use crate::cli::files;
use crate::cli::session::{PLAN_TIMEOUT, Session};
use crate::hanoi::{Hanoi, HanoiError, Move, Position, Route};
use crate::input::Lines;

/// Room for the longest position.
const LONGEST_LINE: usize = 1 << 20;

pub(super) fn run(start: Position, session: &mut Session) -> Result<Exit, Failure> {
    if session.json {
        return Err(Failure::bad_input("--play is a dialogue and has no JSON; leave out --json"));
    }
    session.limit_each_search();
    let mut lines = Lines::new(files::open(Path::new("-"))?, LONGEST_LINE);
    let disks = start.disks();
    let place = match start.as_str().bytes().all(|letter| letter == b'A') {
        true => "all placed on 1st rod".into(),
        false => format!("placed as {start}"),
    };
    writeln!(
        session.out,
        "You are playing with Tower of Hanoi game and {disks} disks {place} ! Enjoy ...\n"
    )?;
    let limits = session.limits(session.timeout_or(PLAN_TIMEOUT));
    let (mut game, out) = (Hanoi::at(start).limits(limits), &mut session.out);
    while let Some(line) = ask("a move or SIT or SOL or END : ", &mut lines, out)? {
        match line.trim().to_ascii_uppercase().as_str() {
            "END" => break,
            "SIT" => writeln!(out, "{}", game.position())?,
            "SOL" => {
                let prompt = format!(" ==> position to reach ({disks} letters) : ");
                let Some(target) = ask(&prompt, &mut lines, out)? else { break };
                match game.route_to(&target) {
                    Ok(route) => match route.check_size() {
                        Ok(()) => print_route(&route, out)?,
                        Err(error) => writeln!(out, "Route too long ... {error}")?,
                    },
                    Err(HanoiError::Stopped(stop)) => {
                        writeln!(out, "Gave up ... {}", stop_advice(stop))?;
                    }
                    Err(error) if is_position(&target, game.position()) => {
                        writeln!(out, "Gave up ... {error}")?;
                    }
                    Err(error) => writeln!(out, "Bad position ... {error}")?,
                }
            }
            _ => match read_move(&line, game.position()) {
                Some(step) if game.play(step) => {
                    writeln!(out, "after move ({line}) : {}", game.position())?;
                }
                Some(_) => writeln!(out, "Move not done !")?,
                None => writeln!(out, "Bad move ... try 1,2")?,
            },
        }
    }
    Ok(Exit::Answered)
}

/// `None` at the end of the input. A line that is no text counts as an empty one, which is refused.
fn ask(
    prompt: &str,
    lines: &mut Lines<impl BufRead>,
    out: &mut impl Write,
) -> Result<Option<String>, Failure> {
    write!(out, "{prompt}")?;
    out.flush()?;
    let line =
        lines.next().transpose().map_err(|error| files::unreadable(Path::new("-"), error))?;
    if line.is_none() {
        writeln!(out)?;
    }
    Ok(line.map(|(_, text)| text.unwrap_or_default()))
}

/// Whether `text` is a position of the same puzzle as `other`.
fn is_position(text: &str, other: &Position) -> bool {
    Position::parse(text, other.rods()).is_ok_and(|position| position.disks() == other.disks())
}

/// Two rods that exist, around a comma.
fn read_move(line: &str, position: &Position) -> Option<Move> {
    let exists = |rod: &u8| (1..=position.rods().count()).contains(rod);
    let rod = |field: &str| field.trim().parse().ok().filter(exists);
    let (from, to) = line.split_once(',')?;
    Some(Move { from: rod(from)?, to: rod(to)? })
}

fn print_route(route: &Route, out: &mut impl Write) -> io::Result<()> {
    let path = route.path().enumerate();
    let path = path.format_with(" - ", |(step, at), f| f(&format_args!("{at}({step}.0)")));
    writeln!(out, "path = {path}")?;
    writeln!(out, "moves = [{:?}]", route.moves().map(|step| (step.from, step.to)).format(", "))
}
