//! The flags that draw a line of play.

use std::io::{self, IsTerminal, Write};

use clap::Args;

use crate::render::text;
use crate::solitaire::drawing::Glyphs;
use crate::solitaire::{Answer, Board, Jump, Position};

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub(in crate::cli) struct DrawingArgs {
    /// Print the board after each jump
    #[arg(long)]
    pub(in crate::cli) show: bool,
    /// Draw boards in circles, not letters
    #[arg(long)]
    pub(in crate::cli) unicode: bool,
}

impl DrawingArgs {
    /// Prints the boards that `--show` asks for, below an answer.
    pub(super) fn print_boards(&self, answer: &Answer, out: &mut impl Write) -> io::Result<()> {
        if !self.show {
            return Ok(());
        }
        writeln!(out)?;
        self.print_played(answer.problem().board(), answer.problem().start(), answer.jumps(), out)
    }

    /// Prints the board after the jumps, each played or taken back; with `--show`, after each.
    pub(super) fn print_played(
        &self,
        board: &Board,
        start: Position,
        jumps: &[Jump],
        out: &mut impl Write,
    ) -> io::Result<()> {
        let glyphs = Glyphs::new(self.unicode);
        if !self.show {
            let end = jumps.iter().copied().fold(start, Position::toggled);
            return write!(out, "{}", bare(board, end, glyphs));
        }
        write!(out, "Start\n{}", text::numbered(board, start, None, glyphs))?;
        let mut position = start;
        for (number, &jump) in (1..).zip(jumps) {
            let verb = if jump.is_legal_in(position) { "" } else { "undo " };
            let key = if number == 1 { format!("    {}", text::KEY) } else { String::new() };
            position = position.toggled(jump);
            write!(
                out,
                "\n{number}. {verb}{jump}{key}\n{}",
                text::numbered(board, position, Some(jump), glyphs)
            )?;
        }
        Ok(())
    }
}

/// The picture alone. Circles take two columns on a terminal, and there the rows are spaced to suit.
pub(super) fn bare(board: &Board, position: Position, glyphs: Glyphs) -> String {
    if io::stdout().is_terminal() {
        board.draw_for_terminal(position, glyphs)
    } else {
        board.draw_in(position, glyphs)
    }
}
