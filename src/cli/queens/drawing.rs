//! `--show` and `--svg`.

use clap::Args;
use pegplan_base::storage::Format;
use pegplan_queens::render::board::{MOST_ROWS, MOST_TEXT_ROWS, sheet, write_text};
use pegplan_queens::{Placement, Problem};

use crate::cli::shared::exit::{Failure, refuse_if};
use crate::cli::shared::files::{self, Output};
use crate::cli::shared::session::{Session, remark};

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub(crate) struct ChessboardArgs {
    /// Draw the board, if it has at most 100 rows
    #[arg(long, conflicts_with = "count")]
    pub(crate) show: bool,
    /// Draw in chess signs, not letters
    #[arg(long)]
    pub(crate) unicode: bool,
    /// Draw the board as a printable sheet, if it has at most 1000 rows
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Svg), conflicts_with_all = ["all", "count", "dimacs", "pddl"])]
    pub(crate) svg: Option<Output>,
}

impl ChessboardArgs {
    /// Refuses a sheet that cannot be drawn.
    pub(super) fn check(&self, problem: &Problem, session: &Session) -> Result<(), Failure> {
        let size = problem.size();
        let too_large = format!("--svg draws boards of up to {MOST_ROWS} rows, not {size}");
        refuse_if(self.svg.is_some() && size > MOST_ROWS, too_large)?;
        let clash = "only one of --svg and --json can go to standard output; name a file";
        refuse_if(self.takes_standard_output() && session.json, clash)
    }

    /// If so, nothing else may be printed.
    pub(super) fn takes_standard_output(&self) -> bool {
        self.svg.as_deref().is_some_and(files::is_standard_stream)
    }

    /// Whether boards are to be drawn as text. Remarks on one that is too large.
    pub(super) fn shows(&self, problem: &Problem, session: &Session) -> bool {
        let is_asked = self.show && !session.json && !self.takes_standard_output();
        if is_asked && problem.size() > MOST_TEXT_ROWS {
            remark(format!("note: --show draws boards of up to {MOST_TEXT_ROWS} rows"));
        }
        is_asked && problem.size() <= MOST_TEXT_ROWS
    }

    /// Draws a single answer in each way that was asked for.
    pub(super) fn draw(
        &self,
        problem: &Problem,
        placement: Option<&Placement>,
        summary: &str,
        session: &mut Session,
    ) -> Result<(), Failure> {
        if let Some(placement) = placement.filter(|_| self.shows(problem, session)) {
            write_text(problem, placement, self.unicode, &mut session.out)?;
        }
        let Some(path) = &self.svg else { return Ok(()) };
        self.check(problem, session)?;
        files::write(path, &mut session.out, |file| {
            file.write_all(sheet(problem, placement, summary).as_bytes())
        })
    }
}
