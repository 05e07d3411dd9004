//! The flags and commands for planning by SAT, which every puzzle with a task shares.
//!
//! A puzzle's command flattens [`SatArgs`] and [`ExportArgs`], and then runs:
//!
//! ```text
//! let options = args.sat.options()?;
//! if let Some(exit) = args.export.write(&instance, &options, session)? {
//!     return Ok(exit);
//! }
//! // Solve, by SAT if `args.sat.is_asked() || args.export.is_asked()`, and print the answer.
//! args.export.prove(is_impossible.then_some(&instance), &options, elapsed, session)?;
//! ```

pub(super) mod compare;
pub(super) mod decode;
pub(super) mod encodings;
mod export;

use clap::Args;

use super::exit::{Exit, Failure};
use crate::planning::{SatOptions, SolverError};
pub(super) use export::ExportArgs;

#[derive(Args, Clone)]
#[command(next_help_heading = "SAT")]
pub(super) struct SatArgs {
    /// A recipe that `plan encodings` lists or a file, then any changes such as +at-most-one=ladder; implies --engine sat [default: chained]
    #[arg(long, value_name = "NAME|FILE")]
    pub(super) encoding: Option<String>,
    /// varisat, batsat, or a command such as cadical; implies --engine sat [default: varisat]
    #[arg(long, value_name = "NAME|COMMAND")]
    pub(super) solver: Option<String>,
}

impl SatArgs {
    pub(super) fn is_asked(&self) -> bool {
        self.encoding.is_some() || self.solver.is_some()
    }

    pub(super) fn options(&self) -> Result<SatOptions, Failure> {
        SatOptions::new(self.encoding.as_deref(), self.solver.as_deref())
            .map_err(Failure::bad_input)
    }
}

impl From<SolverError> for Failure {
    fn from(error: SolverError) -> Self {
        Self::new(Exit::Broken, error)
    }
}
