//! The flags that choose an engine, an encoding and a solver.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pegplan_planning::EngineChoice;
use pegplan_planning::options::Options;

use super::exit::Failure;

/// The `value_parser` of `--engine`.
pub(crate) fn engines<E: EngineChoice>() -> impl TypedValueParser<Value = E> {
    PossibleValuesParser::new(E::NAMED.iter().map(|named| named.1)).try_map(|name| E::named(&name))
}

/// The `value_parser` of a flag that takes one of `values` by its `name`.
pub(crate) fn one_of<T: Copy + Send + Sync>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).map(move |typed| {
        let is_typed = |value: &&T| name(**value).eq_ignore_ascii_case(&typed);
        *values.iter().find(is_typed).expect("the parser lets no other name through")
    })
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
