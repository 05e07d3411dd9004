//! The questions that ask for the most of something.

use pegplan_planning::EngineChoice;

use super::{Engine, Options, Problem};

/// What [`Problem::maximize`] is to make greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Maximize {
    /// Fool's solitaire: the pegs that are left when no jump is. The problem must have no goal.
    Pegs,
    /// The jumps of a solution's last move. With no goal, that is among the lines to the fewest pegs.
    Sweep,
}

impl Maximize {
    pub(crate) const ALL: [Self; 2] = [Self::Pegs, Self::Sweep];

    /// Why it does not go with any `minimize`.
    pub(crate) const ONE_MEASURE: &str =
        "a line is chosen by one measure: maximize or minimize, not both";

    /// Its name in flags and JSON.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Pegs => "pegs",
            Self::Sweep => "sweep",
        }
    }

    /// The one of this name, or the mend.
    pub(crate) fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| "use pegs or sweep".into())
    }

    pub(super) fn check(self, problem: &Problem, options: &Options) -> Result<(), String> {
        problem.check_plain("--maximize")?;
        if options.least_cost {
            return Err(Self::ONE_MEASURE.into());
        }
        if !matches!(options.engine, Engine::Auto | Engine::Exact) {
            let engine = options.engine.name();
            return Err(format!("the {engine} engine cannot maximize; use auto or exact"));
        }
        if self == Self::Pegs && problem.goal.is_some() {
            return Err("a goal fixes the pegs left, so leave it out to maximize them".into());
        }
        Ok(())
    }
}
