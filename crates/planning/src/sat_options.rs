//! The choice of an encoding and a solver.

use std::fmt::Display;
use std::sync::Arc;

use pegplan_base::{Error, SolverError};
use pegplan_sat::SolverKind;

use super::recipe::{Recipe, Steps};
use super::{Printer, StepEncoding, Task, UserEncoder};

/// How to plan by SAT. The default is the `chained` encoding on varisat.
///
/// ```
/// # mod pegplan { pub use pegplan_base::*; pub use pegplan_planning::sat_options::*; }
/// let options = pegplan::SatOptions::new(Some("parallel"), Some("batsat"))?;
/// assert!(pegplan::SatOptions::new(Some("paralel"), None).is_err());
/// # Ok::<(), pegplan::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SatOptions {
    #[doc(hidden)]
    pub recipe: Recipe,
    #[doc(hidden)]
    pub solver: SolverKind,
    /// The seed with which formulas are shuffled on their way to the solver.
    #[doc(hidden)]
    pub shuffle: Option<u64>,
    /// Give up, as incomplete, after about this many conflicts. External solvers stop only
    /// between horizons.
    #[doc(hidden)]
    pub effort: Option<u64>,
    /// Try no longer horizon.
    #[doc(hidden)]
    pub steps: Option<usize>,
    #[doc(hidden)]
    pub trusts_solver: bool,
    #[doc(hidden)]
    pub encoder: Option<UserEncoder>,
}

/// A built-in recipe for turning a task into a formula. `encodings/README.md` defines them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// A step is one pass over all the actions, each of which sees the effects of those before it.
    #[default]
    Chained,
    /// A step holds any actions that do not interfere.
    Parallel,
    /// A step holds one action, so the first plan found is a shortest.
    Sequential,
    /// As `Sequential`, with a frame axiom for each action and fact.
    Classical,
    /// A step holds any actions that work in one fixed order, and several horizons run at once.
    Exists,
}

/// A SAT solver that runs inside the process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SatSolver {
    /// [varisat](https://docs.rs/varisat).
    #[default]
    Varisat,
    /// [batsat](https://docs.rs/batsat).
    Batsat,
    /// The planner's own, whose decisions work back from the goal. It suits large tasks.
    Guided,
}

impl SatOptions {
    /// Chooses among what is built in. It reads no file and runs no command.
    ///
    /// ```
    /// # mod pegplan { pub use pegplan_base::*; pub use pegplan_planning::sat_options::*; }
    /// use pegplan::{Encoding, SatOptions, SatSolver};
    ///
    /// let typed = SatOptions::built_in(Encoding::Parallel, SatSolver::Batsat);
    /// assert_eq!(Ok(typed), SatOptions::new(Some("parallel"), Some("batsat")));
    /// ```
    pub fn built_in(encoding: Encoding, solver: SatSolver) -> Self {
        let steps = match encoding {
            Encoding::Chained => Steps::Chained,
            Encoding::Parallel => Steps::Parallel,
            Encoding::Sequential => Steps::Sequential,
            Encoding::Classical => Steps::Classical,
            Encoding::Exists => Steps::Exists,
        };
        let solver = match solver {
            SatSolver::Varisat => SolverKind::Varisat,
            SatSolver::Batsat => SolverKind::Batsat,
            SatSolver::Guided => SolverKind::Guided,
        };
        Self { recipe: Recipe::of(steps).clone(), solver, ..Self::default() }
    }

    /// Chooses an encoding and a solver; `None` keeps the default.
    ///
    /// `encoding` is a built-in name or the path of a recipe, followed by any number of changes
    /// such as `+at-most-one=ladder`. `solver` is `varisat`, `batsat`, `guided`, or **a command
    /// that will be run**, so never take it from input that you do not trust.
    pub fn new(encoding: Option<&str>, solver: Option<&str>) -> Result<Self, Error> {
        let recipe = encoding.map(Recipe::load).transpose()?;
        let solver = solver.map(SolverKind::parse).transpose()?;
        let (recipe, solver) = (recipe.unwrap_or_default(), solver.unwrap_or_default());
        Ok(Self { recipe, solver, ..Self::default() })
    }

    /// Accepts an outside solver's "unsatisfiable" even where the planner's own search cannot
    /// confirm it. Otherwise such an answer is unknown, with [`Stop::Unconfirmed`](pegplan_base::Stop).
    #[must_use]
    pub fn trust_solver(self, trusts_solver: bool) -> Self {
        Self { trusts_solver, ..self }
    }

    /// Encodes each step by `steps`, in place of the recipe's. Its other choices hold, but for `earliest`.
    ///
    /// A faulty encoding cannot give a wrong answer. A model that is no plan is an error, and so is
    /// "unsatisfiable" where the planner's own search finds a plan. If that search decides nothing,
    /// the answer is unknown.
    #[must_use]
    pub fn step_encoding(self, steps: impl StepEncoding + 'static) -> Self {
        Self { encoder: Some(UserEncoder::Steps(Arc::new(steps))), ..self }
    }

    /// The encoder, if it prints whole formulas.
    #[doc(hidden)]
    pub fn printer(&self) -> Option<&Printer> {
        if let Some(UserEncoder::Printer(printer)) = &self.encoder { Some(printer) } else { None }
    }

    /// Whether the formula and the solver are both our own, so that UNSAT is a proof.
    #[doc(hidden)]
    pub fn is_built_in(&self) -> bool {
        self.solver.is_built_in() && self.encoder.is_none()
    }

    /// Whether UNSAT stands where it cannot be confirmed. Trust in a solver is none in an encoder.
    #[doc(hidden)]
    pub fn accepts_unconfirmed(&self) -> bool {
        self.trusts_solver && self.encoder.is_none()
    }

    /// The error for an answer of the solver that a later check has shown to be false.
    #[doc(hidden)]
    pub fn lied(&self, how: impl Display) -> SolverError {
        let lie = self.solver.lied(how);
        let Some(encoder) = &self.encoder else { return lie };
        let other = if self.solver.is_built_in() { "" } else { " or its solver" };
        SolverError::new(format!("{encoder:?}{other} is wrong: {lie}"), None)
    }

    /// The horizon that covers every plan. A user's step may hold as little as one action.
    pub(crate) fn complete_horizon(&self, task: &Task) -> Option<usize> {
        let steps = if self.encoder.is_some() { Steps::Sequential } else { self.recipe.steps };
        steps.complete_horizon(task)
    }
}
