//! The fields that choose an engine, an encoding, an encoder and a solver.

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::text::quoted;
use pegplan_planning::options::Options;
use pegplan_planning::{EngineChoice, Printer, Recipe, SatOptions, UserEncoder};
use pegplan_sat::SolverKind;
use serde::{Deserialize, Deserializer};

use crate::values::{self, HAS_FILES, Read};
use crate::{Asker, Defaults, Flag};

#[derive(Deserialize)]
#[serde(bound = "")]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Method<E: EngineChoice> {
    /// How to search [default: auto]
    #[cfg_attr(feature = "cli", arg(long, ignore_case = true, value_parser = engines::<E>(), help_heading = "Method"))]
    #[serde(deserialize_with = "engine")]
    pub engine: Option<E>,
    /// A recipe that `plan encodings` lists or a file, then any changes such as +at-most-one=ladder; implies --engine sat
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME|FILE", help_heading = "SAT"))]
    #[serde(deserialize_with = "recipe")]
    pub encoding: Option<String>,
    /// varisat, batsat, guided, or a command such as cadical; implies --engine sat
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME|COMMAND", help_heading = "SAT"))]
    #[serde(deserialize_with = "built_in_solver")]
    solver: Option<String>,
    /// Your own encoding: a command that reads each horizon's formula, and prints the one to solve; implies --engine sat
    #[cfg_attr(feature = "cli", arg(long, value_name = "COMMAND", help_heading = "SAT"))]
    #[serde(skip)]
    encoder: Option<String>,
    /// Accept an outside solver's "unsatisfiable" even where our own search cannot confirm it
    #[cfg_attr(feature = "cli", arg(long, help_heading = "SAT"))]
    trust_solver: bool,
    /// The longest horizon to try. The command has this flag among those that write formulas.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub steps: Option<usize>,
}

impl<E: EngineChoice> Method<E> {
    /// The options that these fields ask for, with the asker's seed and without limits.
    pub fn options(&self, asker: &Asker) -> Result<Options<E>, Error> {
        let defaults = asker.defaults;
        let keeps_sat = self.engine.is_none_or(|engine| engine == E::SAT);
        let implied = self.flags()[1..].iter().any(|flag| flag.1).then_some(E::SAT);
        let engine = self.engine.or(implied).or_else(|| E::named(defaults.engine?).ok());
        let [encoding, solver] =
            [(&self.encoding, &defaults.encoding), (&self.solver, &defaults.solver)]
                .map(|(own, default)| own.as_deref().or(default.as_deref().filter(|_| keeps_sat)));
        let encoder = self.printer()?.or(defaults.encoder.clone().filter(|_| keeps_sat));
        let is_needed = encoder.is_some() || self.encoder.is_some();
        let options = Options::named(engine, encoding, solver, is_needed)?;
        let mut options = self.steps.into_iter().try_fold(options, Options::within_steps)?;
        options.sat = options.sat.map(|sat| SatOptions {
            encoder: encoder.map(UserEncoder::Printer),
            ..sat.trust_solver(self.trust_solver || defaults.trust_solver)
        });
        Ok(options.seed(asker.seed))
    }

    fn printer(&self) -> Result<Option<Printer>, String> {
        self.encoder.as_deref().map_or(Ok(None), Printer::of_command)
    }

    /// Its flags, for a question that takes none. All but the first imply SAT.
    pub fn flags(&self) -> [Flag; 5] {
        [
            ("--engine", self.engine.is_some()),
            ("--encoding", self.encoding.is_some()),
            ("--solver", self.solver.is_some()),
            ("--steps", self.steps.is_some()),
            ("--encoder", self.encoder.is_some()),
        ]
    }

    /// For flags that [`Self::options`] has accepted.
    pub fn to_defaults(&self, fewest_moves: bool) -> Defaults {
        Defaults {
            engine: self.engine.map(E::name),
            encoding: self.encoding.clone(),
            solver: self.solver.clone(),
            encoder: self.printer().unwrap_or_default(),
            trust_solver: self.trust_solver,
            fewest_moves,
        }
    }
}

#[cfg(feature = "cli")]
fn engines<E: EngineChoice>() -> impl clap::builder::TypedValueParser<Value = E> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(E::NAMED.iter().map(|named| named.1)).try_map(|name| E::named(&name))
}

fn engine<'de, D: Deserializer<'de>, E: EngineChoice>(key: D) -> Read<'de, E, D> {
    values::checked(key, |name: String| E::named(&name))
}

/// An encoding begins with a built-in name or that of a file.
fn recipe<'de, D: Deserializer<'de>>(key: D) -> Read<'de, String, D> {
    values::checked(key, |encoding: String| {
        let base = encoding.split('+').next().unwrap_or_default().trim();
        let names = || Recipe::built_in().iter().map(|recipe| recipe.name.as_str());
        if HAS_FILES || names().any(|name| name.eq_ignore_ascii_case(base)) {
            return Ok(encoding);
        }
        let names = names().join(", ");
        Err(format!("{} is none of {names}, and there are no files here", quoted(base)))
    })
}

/// Requests come from files and from other people, so none may name a command. Nor can its recipe,
/// which has no key for a solver.
fn built_in_solver<'de, D: Deserializer<'de>>(key: D) -> Read<'de, String, D> {
    values::checked(key, |solver: String| {
        if SolverKind::parse(&solver).is_ok_and(|kind| kind.is_built_in()) {
            return Ok(solver);
        }
        let mend = "a request cannot name a command; use varisat, batsat or guided";
        Err(format!("{} is not built in, and {mend}", quoted(&solver)))
    })
}
