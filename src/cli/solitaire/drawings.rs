//! The flags that draw a line of play.

use std::io::{self, IsTerminal, Write};

use clap::Args;

use super::report::{minimized, pegs_on};
use crate::cli::exit::Failure;
use crate::cli::files::{self, Output};
use crate::cli::session::Session;
use crate::render::{self, Story, text};
use crate::solitaire::drawing::Glyphs;
use crate::solitaire::position::moves;
use crate::solitaire::{Answer, Board, Jump, Position, Problem, Status};
use crate::storage::Format;
use crate::text::counted;

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub(in crate::cli) struct DrawingArgs {
    /// Print the board after each jump
    #[arg(long)]
    pub(in crate::cli) show: bool,
    /// Draw boards in circles, not letters
    #[arg(long)]
    pub(in crate::cli) unicode: bool,
    /// Draw a printable sheet with one board a move, or with the proof that there is no solution
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Svg))]
    pub(in crate::cli) svg: Option<Output>,
    /// Write a web page that replays the jumps
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Html))]
    html: Option<Output>,
    /// The heading of the sheet and the page [default: the puzzle and the board]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

impl DrawingArgs {
    /// Whether a drawing goes to standard output, where nothing else may then be printed.
    pub(super) fn takes_standard_output(&self, session: &Session) -> Result<bool, Failure> {
        let streams = self
            .svg
            .iter()
            .chain(&self.html)
            .filter(|path| files::is_standard_stream(path))
            .count();
        if streams + usize::from(session.json) > 1 {
            return Err(Failure::bad_input(
                "only one of --svg, --html and --json can go to standard output; name a file",
            ));
        }
        Ok(streams > 0)
    }

    /// Fails if one of `flags` was given, since they draw nothing `when` this is so.
    pub(in crate::cli) fn refuse(&self, flags: &[&str], when: &str) -> Result<(), Failure> {
        let given =
            [("--show", self.show), ("--svg", self.svg.is_some()), ("--html", self.html.is_some())];
        match given.iter().find(|(flag, is_given)| *is_given && flags.contains(flag)) {
            Some((flag, _)) => {
                Err(Failure::bad_input(format!("{flag} has nothing to draw {when}")))
            }
            None => Ok(()),
        }
    }

    /// Writes the files that were asked for.
    pub(super) fn draw_answer(
        &self,
        answer: &Answer,
        session: &mut Session,
    ) -> Result<(), Failure> {
        let (problem, jumps) = (answer.problem(), answer.jumps());
        let explanation = answer.explanation().unwrap_or_default();
        let summary = match (answer.status(), answer.stop()) {
            (Status::Impossible, _) => format!("Impossible. {explanation}"),
            (_, Some(stop)) if jumps.is_empty() => format!("Unknown: {stop}."),
            (_, Some(stop)) => {
                format!("Unknown: {stop}. The best line so far has {}.", course(problem, jumps))
            }
            _ if answer.least_moves().is_some() => {
                let fewest = minimized(problem);
                format!("Solved in {}: the fewest {fewest}.", course(problem, jumps))
            }
            _ if problem.goal().is_some() => format!("Solved in {}.", course(problem, jumps)),
            _ => {
                format!("Solved in {}: the fewest possible. {explanation}", course(problem, jumps))
            }
        };
        self.draw_summed_up(answer, summary, session)
    }

    /// The same for legal jumps from the start of `problem`, wherever they lead.
    pub(super) fn draw_played(
        &self,
        problem: &Problem,
        jumps: &[Jump],
        session: &mut Session,
    ) -> Result<(), Failure> {
        let summary = format!("A game of {}.", course(problem, jumps));
        self.draw(
            &Story { title: self.title(problem), summary, problem, jumps, refutation: None },
            session,
        )
    }

    /// The same for an answer that the caller sums up itself.
    pub(super) fn draw_summed_up(
        &self,
        answer: &Answer,
        summary: String,
        session: &mut Session,
    ) -> Result<(), Failure> {
        let problem = answer.problem();
        let refutation = answer.reason().filter(|_| answer.status() == Status::Impossible);
        self.draw(
            &Story {
                title: self.title(problem),
                summary,
                problem,
                jumps: answer.jumps(),
                refutation,
            },
            session,
        )
    }

    fn draw(&self, story: &Story, session: &mut Session) -> Result<(), Failure> {
        let mut write = |path: &Option<Output>, render: fn(&Story) -> String| {
            path.iter().try_for_each(|path| {
                files::write(path, &mut session.out, |file| {
                    file.write_all(render(story).as_bytes())
                })
            })
        };
        write(&self.svg, render::sheet).and(write(&self.html, render::page))
    }

    fn title(&self, problem: &Problem) -> String {
        self.title.clone().unwrap_or_else(|| problem.title())
    }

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

/// `3 jumps (2 moves), from 4 pegs to 1 peg on 23`.
fn course(problem: &Problem, jumps: &[Jump]) -> String {
    format!(
        "{} ({}), from {} to {}",
        counted(jumps.len() as u64, "jump"),
        counted(moves(jumps).count() as u64, "move"),
        counted(problem.start().len() as u64, "peg"),
        pegs_on(problem.board(), jumps.iter().copied().fold(problem.start(), Position::toggled))
    )
}

/// The picture alone. Circles take two columns on a terminal, and there the rows are spaced to suit.
pub(super) fn bare(board: &Board, position: Position, glyphs: Glyphs) -> String {
    if io::stdout().is_terminal() {
        board.draw_for_terminal(position, glyphs)
    } else {
        board.draw_in(position, glyphs)
    }
}
