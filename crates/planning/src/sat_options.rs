//! The choice of an encoding and a solver.

use pegplan_base::Error;
use pegplan_sat::SolverKind;

use super::recipe::{Recipe, Steps};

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
}
