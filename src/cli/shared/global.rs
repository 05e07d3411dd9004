//! The flags that every command takes.

use clap::{ArgAction, Args};
use pegplan_question::StatedLimits;

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub(crate) struct GlobalArgs {
    /// Print one JSON object on one line
    #[arg(long, global = true)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) limits: StatedLimits,
    /// Let an output replace a file that is neither empty nor of the kind that it writes
    #[arg(long, global = true)]
    pub(crate) force: bool,
    /// Log to standard error; -vv logs more, and RUST_LOG overrides both
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub(crate) verbose: u8,
}
