//! The flags that choose an engine, an encoding and a solver.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::exit::Failure;
use crate::Options;
use crate::planning::EngineChoice;

/// The `value_parser` of `--engine`.
pub(crate) fn engines<E: EngineChoice>() -> impl TypedValueParser<Value = E> {
    PossibleValuesParser::new(E::NAMED.iter().map(|named| named.1)).try_map(|name| E::named(&name))
}

#[derive(Args, Clone)]
#[command(next_help_heading = "SAT")]
pub(crate) struct SatArgs {
    /// A recipe that `plan encodings` lists or a file, then any changes such as +at-most-one=ladder; implies --engine sat [default: chained; sequential for Hanoi, exists for PDDL]
    #[arg(long, value_name = "NAME|FILE")]
    pub(crate) encoding: Option<String>,
    /// varisat, batsat, guided, or a command such as cadical; implies --engine sat [default: varisat; guided for PDDL]
    #[arg(long, value_name = "NAME|COMMAND")]
    pub(crate) solver: Option<String>,
}

impl SatArgs {
    /// The options of `engine`, or of SAT if these flags or an export ask for it.
    pub(crate) fn options<E: EngineChoice>(
        &self,
        engine: Option<E>,
        exports: bool,
    ) -> Result<Options<E>, Failure> {
        let (encoding, solver) = (self.encoding.as_deref(), self.solver.as_deref());
        if let Some(other) = engine.filter(|&engine| exports && !engine.allows_sat()) {
            let fault = "--dimacs, --pddl and --proof need the sat engine";
            return Err(Failure::bad_input(format!("{fault}, not {}", other.name())));
        }
        Options::named(engine, encoding, solver, exports).map_err(Failure::bad_input)
    }
}
