//! The flags that say how to solve.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::sat::SatArgs;
use crate::solitaire::{Engine, InputError, Options};

#[derive(Args, Clone)]
#[command(next_help_heading = "Method")]
pub(in crate::cli) struct MethodArgs {
    /// auto takes the cheapest proof; greedy is fast but incomplete [default: auto]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Engine::ALL.map(Engine::name)).try_map(|name| Engine::named(&name)))]
    pub(super) engine: Option<Engine>,
    #[command(flatten)]
    pub(super) sat: SatArgs,
}

impl MethodArgs {
    pub(super) fn options(&self) -> Result<Options, InputError> {
        let SatArgs { encoding, solver } = &self.sat;
        match self.engine.unwrap_or_default() {
            engine if encoding.is_none() && solver.is_none() => {
                Ok(Options::default().engine(engine))
            }
            Engine::Auto | Engine::Sat => {
                Options::default().sat(encoding.as_deref(), solver.as_deref())
            }
            engine => Err(InputError::new(format!(
                "an encoding or a solver needs the sat engine, not {engine}"
            ))),
        }
    }
}
