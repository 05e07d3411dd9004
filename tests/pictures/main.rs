//! Pictures of boards, as `plan show` prints them and as people type and save them.

mod flags;
mod lattices;
mod layouts;
mod properties;
mod refusals;
#[path = "../support/mod.rs"]
mod support;
mod symbols;

use itertools::Itertools;
use pegplan::solitaire::{Board, Position};
use support::{Run, plan};

fn in_glyphs(picture: &str, (peg, hole): (char, char)) -> String {
    let glyph = |letter| match letter {
        'X' => peg,
        'O' => hole,
        other => other,
    };
    picture.chars().map(glyph).collect()
}

/// A board with pegs on two holes of every three, which no mirror leaves alike.
fn sample(name: &str) -> (Board, Position) {
    let board = Board::named(name).unwrap();
    let pegs = board.holes().iter().enumerate().filter(|(index, _)| index % 3 != 1);
    let pegs = pegs.map(|(_, &hole)| hole).collect();
    (board, pegs)
}

/// The English board with its centre vacant, in symbols for a peg, a hole and a cell off the board.
fn english([peg, hole, off]: [&str; 3], separator: &str) -> String {
    let cell = |row: i32, column: i32| match (row, column) {
        (0, 0) => hole,
        _ if row.abs().min(column.abs()) <= 1 => peg,
        _ => off,
    };
    (-3..=3).map(|row| (-3..=3).map(|column| cell(row, column)).join(separator)).join("\n")
}

/// Runs `plan`, with `{0}`, `{1}`... standing for files that hold the `pictures`.
fn plan_with_files(arguments: &str, pictures: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let mut arguments = arguments.to_owned();
    for (index, picture) in pictures.iter().enumerate() {
        let path = folder.path().join(format!("picture{index}.txt"));
        std::fs::write(&path, picture).unwrap();
        arguments = arguments
            .replace(&format!("{{{index}}}"), &shlex::try_quote(path.to_str().unwrap()).unwrap());
    }
    plan(&arguments)
}
