//! The flags for solving by SAT.

use clap::Args;

#[derive(Args, Clone)]
#[command(next_help_heading = "SAT")]
pub(super) struct SatArgs {
    /// The encoding recipe; implies --engine sat [default: chained]
    #[arg(long, value_name = "NAME|FILE")]
    pub(super) encoding: Option<String>,
    /// The solver; implies --engine sat [default: varisat]
    #[arg(long, value_name = "NAME|COMMAND")]
    pub(super) solver: Option<String>,
}
