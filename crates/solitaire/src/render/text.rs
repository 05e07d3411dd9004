//! Boards for a terminal, with the hole numbers beside them and the last jump marked.

use itertools::Itertools;
use pegplan_base::text::columns;

use crate::drawing::Glyphs;
use crate::{Board, Hole, Jump, Position};

/// What the marks of [`numbered`] mean.
const KEY: &str = "( ) is where the peg was, [ ] where it is now";

/// The board and its numbers. `last` is the jump that led here, played or taken back.
pub fn numbered(board: &Board, position: Position, last: Option<Jump>, glyphs: Glyphs) -> String {
    let picture = board.draw_for_terminal(position, glyphs);
    // The margin and the space after each hole are where the marks go.
    let mut rows: Vec<Vec<char>> =
        picture.lines().map(|row| format!(" {row}").chars().collect()).collect();
    let width = rows.iter().map(|row| columns(row.iter().copied())).max().unwrap_or(0);
    for hole in last.into_iter().flat_map(|jump| [jump.from, jump.to]) {
        let row = &mut rows[usize::from(hole.row)];
        let is_before = |other: &&Hole| other.row == hole.row && other.column < hole.column;
        let mut places = row.iter().positions(|&glyph| glyph == glyphs.peg || glyph == glyphs.hole);
        if let Some(place) = places.nth(board.holes().iter().filter(is_before).count()) {
            (row[place - 1], row[place + 1]) =
                if position.contains(hole) { ('[', ']') } else { ('(', ')') };
        }
    }
    let line = |(row, numbers): (&Vec<char>, &str)| {
        let padding = " ".repeat(width - columns(row.iter().copied()));
        format!("{}{padding}  |  {numbers}", String::from_iter(row)).trim_end().to_owned() + "\n"
    };
    rows.iter().zip(board.draw_numbers().lines()).map(line).collect()
}

/// The start, and the board after each of the jumps, which are played or taken back.
pub fn step_by_step(board: &Board, start: Position, jumps: &[Jump], glyphs: Glyphs) -> String {
    let mut text = format!("Start\n{}", numbered(board, start, None, glyphs));
    let mut position = start;
    for (number, &jump) in (1..).zip(jumps) {
        let verb = if jump.is_legal_in(position) { "" } else { "undo " };
        let key = if number == 1 { format!("    {KEY}") } else { String::new() };
        position = position.toggled(jump);
        let picture = numbered(board, position, Some(jump), glyphs);
        text += &format!("\n{number}. {verb}{jump}{key}\n{picture}");
    }
    text
}
