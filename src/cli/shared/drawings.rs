//! The flags that draw a line of play.

use std::io::{self, IsTerminal};

use clap::Args;
use pegplan_base::storage::Format;
use pegplan_solitaire::drawing::Glyphs;
use pegplan_solitaire::render::{Story, text};
use pegplan_solitaire::{Board, Jump, Position, Problem, render};

use super::exit::{Failure, refuse_if};
use super::files::{self, Output};
use super::session::Session;

#[derive(Args, Clone)]
#[command(next_help_heading = "Output")]
pub(crate) struct DrawingArgs {
    /// Print the board after each jump
    #[arg(long)]
    pub(crate) show: bool,
    /// Draw boards in circles, not letters
    #[arg(long)]
    pub(crate) unicode: bool,
    /// Draw a printable sheet with one board a move, or with the proof that there is no solution
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Svg))]
    pub(crate) svg: Option<Output>,
    /// Write a web page that replays the jumps
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Html))]
    html: Option<Output>,
    /// The heading of the sheet and the page [default: the puzzle and the board]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

impl DrawingArgs {
    /// Whether a drawing goes to standard output, where nothing else may then be printed.
    pub(crate) fn takes_standard_output(&self, session: &Session) -> Result<bool, Failure> {
        let drawings = self.svg.iter().chain(&self.html);
        let streams = drawings.filter(|path| files::is_standard_stream(path)).count();
        let fault = "only one of --svg, --html and --json can go to standard output; name a file";
        refuse_if(streams + usize::from(session.json) > 1, fault)?;
        Ok(streams > 0)
    }

    /// Fails if one of `flags` was given, since they draw nothing `when` this is so.
    pub(crate) fn refuse(&self, flags: &[&str], when: &str) -> Result<(), Failure> {
        let given =
            [("--show", self.show), ("--svg", self.svg.is_some()), ("--html", self.html.is_some())];
        given.iter().filter(|(flag, _)| flags.contains(flag)).try_for_each(|&(flag, is_given)| {
            refuse_if(is_given, format_args!("{flag} has nothing to draw {when}"))
        })
    }

    /// Writes the files that were asked for.
    pub(crate) fn draw(&self, story: Story, session: &mut Session) -> Result<(), Failure> {
        let story = &Story { title: self.title.clone().unwrap_or(story.title), ..story };
        let mut write = |path: &Option<Output>, render: fn(&Story) -> String| {
            let Some(path) = path else { return Ok(()) };
            files::write(path, &mut session.out, |file| file.write_all(render(story).as_bytes()))
        };
        write(&self.svg, render::sheet).and(write(&self.html, render::page))
    }

    /// The board after the jumps, each played or taken back; with `--show`, after each.
    pub(crate) fn boards(&self, problem: &Problem, jumps: &[Jump]) -> String {
        let (board, start, glyphs) = (problem.board(), problem.start(), Glyphs::new(self.unicode));
        if self.show {
            text::step_by_step(board, start, jumps, glyphs)
        } else {
            bare(board, jumps.iter().copied().fold(start, Position::toggled), glyphs)
        }
    }
}

/// The picture alone. Circles take two columns on a terminal, and there the rows are spaced to suit.
pub(crate) fn bare(board: &Board, position: Position, glyphs: Glyphs) -> String {
    if io::stdout().is_terminal() {
        board.draw_for_terminal(position, glyphs)
    } else {
        board.draw_in(position, glyphs)
    }
}
