//! `plan boards` and `plan puzzles`: what is built in.

use std::io::{self, Write};

use clap::Args;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::pictures;
use super::report::pegs_on;
use crate::cli::exit::{Exit, Failure};
use crate::cli::session::Session;
use crate::render::text;
use crate::solitaire::board::MAX_CELLS;
use crate::solitaire::catalog::{BOARDS, PUZZLES, TRIANGLE_SIDES};
use crate::solitaire::drawing::Glyphs;
use crate::solitaire::json::{ProblemRecord, labels};
use crate::solitaire::picture::Reader;
use crate::solitaire::position::Label;
use crate::solitaire::{Board, Hole, Position, Problem};
use crate::text::counted;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  plan boards\n  plan boards rect6x5\n  plan boards my-board.txt"
)]
pub(in crate::cli) struct BoardsArgs {
    /// Only this board, built in or in a picture file, and with its algebraic names too
    #[arg(value_name = "NAME|FILE")]
    name: Option<String>,
}

#[derive(Args)]
#[command(
    after_help = "Examples:\n  plan puzzles\n  plan --puzzle cross --show\n  plan play --puzzle pyramid"
)]
pub(in crate::cli) struct PuzzlesArgs {
    /// Only this puzzle
    name: Option<String>,
}

#[derive(Serialize)]
struct BoardRecord {
    name: String,
    holes: Vec<Label>,
    /// The customary vacancy.
    vacant: Option<Vec<Label>>,
    picture: String,
}

#[derive(Serialize)]
struct PuzzleRecord {
    name: &'static str,
    #[serde(flatten)]
    problem: ProblemRecord,
}

pub(in crate::cli) fn boards(args: &BoardsArgs, session: &mut Session) -> Result<Exit, Failure> {
    let boards: Vec<Board> = match &args.name {
        Some(name) => vec![pictures::board(name, Reader::default())?],
        None => {
            let triangles = TRIANGLE_SIDES.map(|side| format!("triangle{side}"));
            let names = BOARDS.iter().map(|board| board.name.to_owned()).chain(triangles);
            names.chain(["rect6x6".into()]).map(|name| Board::named(&name)).try_collect()?
        }
    };
    if session.json {
        session.print_json(&json!({ "boards": boards.iter().map(record).collect_vec() }))?;
        return Ok(Exit::Answered);
    }
    for board in &boards {
        print_board(board, &mut session.out)?;
    }
    match &boards[..] {
        [board] if board.holes()[0].number().is_some() => {
            write!(
                session.out,
                "The same holes by their algebraic names\n{}",
                board.draw_labels(Hole::algebraic)
            )?;
        }
        [_] => writeln!(session.out, "Boards past 9x9 have algebraic names only.")?,
        _ => writeln!(
            session.out,
            "Any rectCOLUMNSxROWS of up to {MAX_CELLS} holes is built in, and --board FILE reads a picture of your own.\n\
             `plan boards NAME` draws any of them, with the algebraic names too."
        )?,
    }
    Ok(Exit::Answered)
}

fn vacancy(board: &Board) -> Option<Position> {
    board.customary_start().map(|start| board.complement(start))
}

fn record(board: &Board) -> BoardRecord {
    BoardRecord {
        name: board.name().to_owned(),
        holes: board.holes().iter().copied().map(Label).collect(),
        vacant: vacancy(board).map(|vacant| labels(board, vacant)),
        picture: board.draw(Position::default()),
    }
}

fn print_board(board: &Board, out: &mut impl Write) -> io::Result<()> {
    write!(out, "{}: {}", board.name(), counted(board.holes().len() as u64, "hole"))?;
    if let Some(vacant) = vacancy(board) {
        write!(out, ", customary vacancy {}", board.list(vacant))?;
    }
    if let Some(named) = BOARDS.iter().find(|named| named.name == board.name()) {
        write!(out, ". {}", named.about)?;
    }
    writeln!(out, ".\n{}", board.draw_numbers())
}

pub(in crate::cli) fn puzzles(args: &PuzzlesArgs, session: &mut Session) -> Result<Exit, Failure> {
    let only = args.name.as_deref().map(Problem::named).transpose()?;
    let mut puzzles: Vec<(&str, Problem)> = PUZZLES
        .iter()
        .map(|puzzle| puzzle.problem().map(|problem| (puzzle.name, problem)))
        .try_collect()?;
    puzzles.retain(|(_, problem)| only.as_ref().is_none_or(|only| only == problem));
    if session.json {
        let records = puzzles
            .iter()
            .map(|(name, problem)| PuzzleRecord { name, problem: ProblemRecord::new(problem) });
        session.print_json(&json!({ "puzzles": records.collect_vec() }))?;
        return Ok(Exit::Answered);
    }
    let entry = |(name, problem): &(&str, Problem)| {
        let (board, start) = (problem.board(), problem.start());
        format!(
            "{name}: {} on the {} board, to {}.\n{}",
            counted(start.len() as u64, "peg"),
            board.name(),
            problem.goal().map_or("as few as possible".into(), |goal| pegs_on(board, goal)),
            text::numbered(board, start, None, Glyphs::LETTERS)
        )
    };
    write!(session.out, "{}", puzzles.iter().map(entry).join("\n"))?;
    Ok(Exit::Answered)
}
