//! How a problem is to be solved: one builder for every puzzle.

use std::borrow::Cow;

use itertools::Itertools;
use pegplan_base::Limits;
use pegplan_base::text::quoted;

use super::{Heuristic, SatOptions};

/// A puzzle's list of engines, of which the default one chooses among the others.
pub trait EngineChoice: Copy + Default + PartialEq + Send + Sync + 'static {
    /// Every engine, with its name in flags and JSON.
    const NAMED: &[(Self, &str)];
    /// The engine that plans by SAT.
    const SAT: Self;
    /// The recipe where none is named, if it is not the usual one.
    const ENCODING: Option<&str> = None;
    /// The same for the solver.
    const SOLVER: Option<&str> = None;

    /// The encoding and the solver of these names, or else this puzzle's own.
    fn sat_options(encoding: Option<&str>, solver: Option<&str>) -> Result<SatOptions, String> {
        SatOptions::new(encoding.or(Self::ENCODING), solver.or(Self::SOLVER))
            .map_err(|fault| fault.to_string())
    }

    /// The engine's name in flags and JSON.
    fn name(self) -> &'static str {
        Self::NAMED.iter().find(|named| named.0 == self).expect("every engine is listed").1
    }

    /// Whether asking for this engine leaves room for SAT.
    fn allows_sat(self) -> bool {
        self == Self::default() || self == Self::SAT
    }

    /// The engine of this name, or a message that lists the names.
    fn named(name: &str) -> Result<Self, String> {
        let found = Self::NAMED.iter().find(|named| named.1.eq_ignore_ascii_case(name.trim()));
        found.map(|named| named.0).ok_or_else(|| {
            let ((_, last), others) = Self::NAMED.split_last().expect("there are engines");
            let others = others.iter().map(|named| named.1).join(", ");
            format!("there is no engine named {}; use {others} or {last}", quoted(name))
        })
    }
}

/// The engines of a puzzle whose cost is its moves, each a run of actions by one piece.
pub trait CountsMoves: EngineChoice {}

/// The engine `E`, the seed and the limits with which to solve. Each puzzle names its own kind, as
/// `solitaire::Options` does.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options<E> {
    #[doc(hidden)]
    pub engine: E,
    /// `None` is the default recipe and solver, which the other engines need not pay to load.
    #[doc(hidden)]
    pub sat: Option<SatOptions>,
    /// Prove the plan cheapest, by what the puzzle counts as cost.
    #[doc(hidden)]
    pub least_cost: bool,
    /// The only one with which the planner is to prove that.
    #[doc(hidden)]
    pub heuristic: Option<Heuristic>,
    #[doc(hidden)]
    pub seed: u64,
    #[doc(hidden)]
    pub limits: Limits,
}

impl<E: CountsMoves> Options<E> {
    /// Asks for the solution with the fewest moves, a move being a run of jumps by one peg. With
    /// no goal, that is among the lines to the fewest pegs. The SAT engine cannot do this.
    pub fn fewest_moves(self, fewest_moves: bool) -> Self {
        Self { least_cost: fewest_moves, ..self }
    }
}

impl<E: EngineChoice> Options<E> {
    /// Solves with this engine.
    pub fn engine(self, engine: E) -> Self {
        Self { engine, ..self }
    }

    /// Solves by SAT, with this encoding and solver.
    pub fn sat(self, sat: SatOptions) -> Self {
        Self { engine: E::SAT, sat: Some(sat), ..self }
    }

    /// Starts an engine's random choices, if it makes any, from this number and not from 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Solves within these limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The options of an engine, if one was named, and of SAT, if anything asks for that.
    pub(crate) fn chosen(engine: Option<E>, sat: Option<SatOptions>) -> Result<Self, String> {
        let engine = engine.unwrap_or_default();
        match sat {
            None => Ok(Self::default().engine(engine)),
            Some(sat) if engine.allows_sat() => Ok(Self::default().sat(sat)),
            Some(_) => {
                Err(format!("an encoding or a solver needs the sat engine, not {}", engine.name()))
            }
        }
    }

    /// The same by the names that users give. SAT `is_needed` for an export, whatever they name.
    #[doc(hidden)]
    pub fn named(
        engine: Option<E>,
        encoding: Option<&str>,
        solver: Option<&str>,
        is_needed: bool,
    ) -> Result<Self, String> {
        let is_asked = is_needed || encoding.or(solver).is_some() || engine == Some(E::SAT);
        Self::chosen(engine, is_asked.then(|| E::sat_options(encoding, solver)).transpose()?)
    }

    /// Solves by SAT, and tries no horizon above `steps`.
    #[doc(hidden)]
    pub fn within_steps(self, steps: usize) -> Result<Self, String> {
        if !self.engine.allows_sat() {
            return Err(format!("--steps needs the sat engine, not {}", self.engine.name()));
        }
        let sat = SatOptions { steps: Some(steps), ..self.sat_options().into_owned() };
        Ok(self.sat(sat))
    }

    #[doc(hidden)]
    pub fn sat_options(&self) -> Cow<'_, SatOptions> {
        let usual = || Cow::Owned(E::sat_options(None, None).expect("they are built in"));
        self.sat.as_ref().map_or_else(usual, Cow::Borrowed)
    }
}
