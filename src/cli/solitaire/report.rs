//! An answer, for people or as JSON.

use std::io::{self, Write};

use clap::Args;

use super::drawings::DrawingArgs;
use crate::cli::exit::{Exit, Failure, stop_advice};
use crate::cli::session::Session;
use crate::solitaire::json::AnswerRecord;
use crate::solitaire::notation::written_moves;
use crate::solitaire::{Answer, Board, Engine, Jump, Position, Problem, Status};
use crate::text::counted;

const JUMPS_A_LINE: usize = 12;

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub(in crate::cli) struct ReportArgs {
    #[command(flatten)]
    pub(in crate::cli) drawings: DrawingArgs,
}

/// Prints `answer`, after a `note` on the defaults taken, and returns its exit code.
pub(in crate::cli) fn print(
    answer: &Answer,
    note: Option<String>,
    args: &ReportArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let is_drawing_only = args.drawings.takes_standard_output(session)?;
    if session.json {
        session.print_json(&AnswerRecord::new(answer, note))?;
    } else if !is_drawing_only {
        note.iter().try_for_each(|note| writeln!(session.out, "{note}"))?;
        print_text(answer, args, &mut session.out)?;
    }
    args.drawings.draw_answer(answer, session)?;
    Ok(exit_code(answer))
}

pub(super) fn exit_code(answer: &Answer) -> Exit {
    match answer.stop() {
        Some(stop) => stop.into(),
        None if answer.status() == Status::Impossible => Exit::ProvenNo,
        None => Exit::Answered,
    }
}

/// What `--minimize moves` proves least, to follow "the fewest".
pub(super) fn minimized(problem: &Problem) -> &'static str {
    if problem.goal().is_some() { "moves" } else { "pegs, and the fewest moves to so few" }
}

fn print_text(answer: &Answer, args: &ReportArgs, out: &mut impl Write) -> io::Result<()> {
    let problem = answer.problem();
    let (board, jumps) = (problem.board(), answer.jumps());
    let length = format!(
        "{} ({})",
        counted(jumps.len() as u64, "jump"),
        counted(answer.moves() as u64, "move")
    );
    let end = pegs_on(board, answer.final_position());
    match answer.status() {
        Status::Impossible => {
            writeln!(out, "Impossible. {}", answer.explanation().unwrap_or_default())?
        }
        Status::Solved if answer.least_moves().is_some() => {
            let fewest = minimized(problem);
            writeln!(out, "Solved in {length}, leaving {end}: the fewest {fewest}, proved.")?;
        }
        Status::Solved if problem.goal().is_some() => {
            writeln!(out, "Solved in {length}, leaving {end}.")?
        }
        Status::Solved => {
            writeln!(out, "Solved in {length}, leaving {end}: the fewest possible, proved.")?
        }
        Status::Unknown => {
            writeln!(out, "Unknown: {}.", answer.stop().map(stop_advice).unwrap_or_default())?;
            if answer.engine() == Engine::Greedy {
                writeln!(
                    out,
                    "The greedy search is incomplete: that it found nothing better proves nothing."
                )?;
            }
            if !jumps.is_empty() {
                writeln!(out, "The best line so far has {length}, leaving {end}.")?;
            }
            if let Some(least @ 1..) = answer.least_moves() {
                writeln!(
                    out,
                    "Every solution is proved to take at least {}.",
                    counted(least as u64, "move")
                )?;
            }
        }
    }
    let words: Vec<String> = match answer.least_moves() {
        Some(_) => written_moves(jumps).collect(),
        None => jumps.iter().map(Jump::to_string).collect(),
    };
    words.chunks(JUMPS_A_LINE).try_for_each(|line| writeln!(out, "{}", line.join(" ")))?;
    if let (Status::Solved, Some(explanation)) = (answer.status(), answer.explanation()) {
        writeln!(out, "{explanation}")?;
    }
    if let Some(picture) = answer.reason().and_then(|reason| reason.picture(problem)) {
        write!(out, "\n{picture}")?;
    }
    args.drawings.print_boards(answer, out)
}

/// `2 pegs on 46 45`.
pub(super) fn pegs_on(board: &Board, position: Position) -> String {
    match position.len() {
        0 => "no pegs".into(),
        pegs => format!("{} on {}", counted(pegs as u64, "peg"), board.list(position)),
    }
}
