//! The choice of an encoding and a solver.

use super::recipe::Recipe;
use crate::sat::SolverKind;

/// How to plan by SAT. The default is the `chained` encoding on varisat.
///
/// ```
/// let options = pegplan::SatOptions::new(Some("parallel"), Some("batsat"))?;
/// assert!(pegplan::SatOptions::new(Some("paralel"), None).is_err());
/// # Ok::<(), pegplan::OptionsError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SatOptions {
    pub(crate) recipe: Recipe,
    pub(crate) solver: SolverKind,
    /// The seed with which formulas are shuffled on their way to the solver.
    pub(crate) shuffle: Option<u64>,
    /// Give up, as incomplete, after about this many conflicts. External solvers ignore it.
    pub(crate) effort: Option<u64>,
    /// Take an external solver's UNSAT at its word, and spend no time on trying to catch it out.
    pub(crate) trusting: bool,
}

/// An encoding or a solver command that cannot be read. The message names the fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OptionsError(pub(crate) String);

impl SatOptions {
    /// Chooses an encoding and a solver; `None` keeps the default.
    ///
    /// `encoding` is a built-in name or the path of a recipe, followed by any number of changes
    /// such as `+at-most-one=ladder`. `solver` is `varisat`, `batsat`, or **a command that will be
    /// run**, so never take it from input that you do not trust.
    pub fn new(encoding: Option<&str>, solver: Option<&str>) -> Result<Self, OptionsError> {
        let recipe = encoding.map(Recipe::load).transpose().map_err(OptionsError)?;
        let solver = solver.map(SolverKind::parse).transpose().map_err(OptionsError)?;
        let (recipe, solver) = (recipe.unwrap_or_default(), solver.unwrap_or_default());
        Ok(Self { recipe, solver, ..Self::default() })
    }
}
