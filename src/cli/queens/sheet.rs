//! `--svg`: the board as a printable sheet.

use clap::Args;

use crate::cli::exit::Failure;
use crate::cli::files::{self, Output};
use crate::cli::session::Session;
use crate::queens::{Placement, Problem};
use crate::render::queens::{MOST_ROWS, sheet};
use crate::storage::Format;

#[derive(Args, Default)]
pub(in crate::cli) struct SheetArgs {
    /// Draw the board as a printable sheet, if it has at most 1000 rows
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Svg), conflicts_with_all = ["all", "count", "dimacs", "pddl"])]
    pub(in crate::cli) svg: Option<Output>,
}

impl SheetArgs {
    /// Refuses a sheet that cannot be drawn.
    pub(super) fn check(&self, problem: &Problem, session: &Session) -> Result<(), Failure> {
        if self.svg.is_some() && problem.size() > MOST_ROWS {
            return Err(Failure::bad_input(format!(
                "--svg draws boards of up to {MOST_ROWS} rows, not {}",
                problem.size()
            )));
        }
        if self.takes_standard_output() && session.json {
            return Err(Failure::bad_input(
                "only one of --svg and --json can go to standard output; name a file",
            ));
        }
        Ok(())
    }

    /// If so, nothing else may be printed.
    pub(super) fn takes_standard_output(&self) -> bool {
        self.svg.as_deref().is_some_and(files::is_standard_stream)
    }

    pub(super) fn write(
        &self,
        problem: &Problem,
        placement: Option<&Placement>,
        summary: &str,
        session: &mut Session,
    ) -> Result<(), Failure> {
        let Some(path) = &self.svg else { return Ok(()) };
        self.check(problem, session)?;
        files::write(path, &mut session.out, |file| {
            file.write_all(sheet(problem, placement, summary).as_bytes())
        })
    }
}
