//! `plan boards` and `plan puzzles`: what is built in.

use std::io::Write;

use clap::Args;
use itertools::Itertools;
use pegplan_question::values::Choice;
use pegplan_solitaire::Lattice;
use pegplan_solitaire::notation::Notation;
use pegplan_solitaire::render::listings;
use pegplan_solitaire::render::listings::BoardRecord;
use pegplan_solitaire::setup_files::find_board;
use serde_json::json;

use crate::cli::shared::exit::{Exit, Failure};
use crate::cli::shared::session::Session;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  plan boards\n  plan boards rect6x5\n  plan boards my-board.txt"
)]
pub(crate) struct BoardsArgs {
    /// Only this board, built in or in a picture file, and with its algebraic names too
    #[arg(value_name = "NAME|FILE")]
    name: Option<String>,
    /// Put that board on this lattice
    #[arg(long, ignore_case = true, requires = "name")]
    lattice: Option<Lattice>,
    /// The names to draw on the holes
    #[arg(long, ignore_case = true, default_value = "digits", value_parser = Notation::flag())]
    notation: Notation,
}

#[derive(Args)]
#[command(
    after_help = "Examples:\n  plan puzzles\n  plan --puzzle cross --show\n  plan play --puzzle pyramid"
)]
pub(crate) struct PuzzlesArgs {
    /// Only this puzzle
    name: Option<String>,
}

pub(crate) fn boards(args: &BoardsArgs, session: &mut Session) -> Result<Exit, Failure> {
    let boards = match &args.name {
        Some(name) => vec![find_board(name, args.lattice, &|doubt| session.warn(doubt))?],
        None => listings::built_in_boards()?,
    };
    if session.json {
        session
            .print_json(&json!({ "boards": boards.iter().map(BoardRecord::new).collect_vec() }))?;
    } else {
        let boards = boards.iter().map(|board| board.in_notation(args.notation)).collect_vec();
        write!(session.out, "{}", listings::boards(&boards))?;
    }
    Ok(Exit::Answered)
}

pub(crate) fn puzzles(args: &PuzzlesArgs, session: &mut Session) -> Result<Exit, Failure> {
    let puzzles = listings::puzzles(args.name.as_deref())?;
    if session.json {
        session.print_json(&json!({ "puzzles": puzzles }))?;
    } else {
        write!(session.out, "{}", puzzles.iter().map(|puzzle| &puzzle.text).join("\n"))?;
    }
    Ok(Exit::Answered)
}
