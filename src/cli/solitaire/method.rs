//! The flags that say how to solve.

use clap::{Args, ValueEnum};
use pegplan_solitaire::{Engine, Options};

use crate::cli::shared::exit::Failure;
use crate::cli::shared::sat::{SatArgs, engines};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Minimize {
    Moves,
    // What happens anyway without a goal.
    #[value(hide = true)]
    Pegs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Method")]
pub(crate) struct MethodArgs {
    /// auto takes the cheapest proof; greedy is fast but incomplete [default: auto]
    #[arg(long, ignore_case = true, value_parser = engines::<Engine>())]
    pub(super) engine: Option<Engine>,
    /// Find the solution with the fewest moves, a move being a run of jumps by one peg
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    pub(super) minimize: Option<Minimize>,
    #[command(flatten)]
    pub(super) sat: SatArgs,
}

impl MethodArgs {
    pub(super) fn options(&self, exports: bool) -> Result<Options, Failure> {
        let options = self.sat.options(self.engine, exports)?;
        let options = options.fewest_moves(self.minimize == Some(Minimize::Moves));
        pegplan_solitaire::options::check(&options)?;
        Ok(options)
    }
}
