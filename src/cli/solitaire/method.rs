//! The flags that say how to solve.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use crate::cli::exit::Failure;
use crate::cli::sat::SatArgs;
use crate::cli::session::{NO_TIMEOUT, PLAN_TIMEOUT};
use crate::solitaire::{Engine, Options};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Minimize {
    Moves,
    // What happens anyway without a goal.
    #[value(hide = true)]
    Pegs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Method")]
pub(in crate::cli) struct MethodArgs {
    /// auto takes the cheapest proof; greedy is fast but incomplete [default: auto]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Engine::ALL.map(Engine::name)).try_map(|name| Engine::named(&name)))]
    pub(super) engine: Option<Engine>,
    /// Find the solution with the fewest moves, a move being a run of jumps by one peg
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    pub(super) minimize: Option<Minimize>,
    #[command(flatten)]
    pub(super) sat: SatArgs,
}

impl MethodArgs {
    pub(super) fn default_timeout(&self) -> Duration {
        if self.minimize == Some(Minimize::Moves) { NO_TIMEOUT } else { PLAN_TIMEOUT }
    }

    pub(super) fn options(&self) -> Result<Options, Failure> {
        let options = self.engine_options()?.fewest_moves(self.minimize == Some(Minimize::Moves));
        options.check()?;
        Ok(options)
    }

    fn engine_options(&self) -> Result<Options, Failure> {
        match self.engine.unwrap_or_default() {
            engine if !self.sat.is_asked() => Ok(Options::default().engine(engine)),
            Engine::Auto | Engine::Sat => Ok(Options::default().sat(self.sat.options()?)),
            engine => Err(Failure::bad_input(format!(
                "an encoding or a solver needs the sat engine, not {engine}"
            ))),
        }
    }
}
