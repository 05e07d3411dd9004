//! The keys that say how to solve.

use pegplan_base::text::quoted;
use pegplan_planning::EngineChoice;
use pegplan_planning::options::Options;
use pegplan_sat::SolverKind;

use super::{Keys, Requested, files};

/// The flags of these names, as defaults. A puzzle that has no such engine or cost passes it over.
#[derive(Clone, Default)]
pub(crate) struct Method {
    pub(crate) engine: Option<&'static str>,
    pub(crate) minimize: Option<&'static str>,
    pub(crate) encoding: Option<String>,
    pub(crate) solver: Option<String>,
}

impl Method {
    /// The options that `keys` ask for, with this for what they leave out.
    pub(super) fn overridden<D: Requested>(
        &self,
        keys: &mut Keys,
    ) -> Result<Options<D::Engine>, String> {
        let engine =
            keys.take::<String>("engine")?.map(|name| D::Engine::named(&name)).transpose()?;
        let encoding = keys.take::<String>("encoding")?.map(files::recipe).transpose()?;
        let solver = keys.take::<String>("solver")?.map(built_in).transpose()?;
        let steps: Option<usize> = keys.take("steps")?;

        let keeps_sat = engine.is_none_or(|engine| engine == D::Engine::SAT);
        let implied =
            (encoding.is_some() || solver.is_some() || steps.is_some()).then_some(D::Engine::SAT);
        let engine = engine.or(implied).or_else(|| D::Engine::named(self.engine?).ok());
        let encoding = encoding.as_deref().or(self.encoding.as_deref().filter(|_| keeps_sat));
        let solver = solver.as_deref().or(self.solver.as_deref().filter(|_| keeps_sat));
        let options = Options::named(engine, encoding, solver, false)?;
        let options = steps.into_iter().try_fold(options, Options::within_steps)?;
        Ok(Options { least_cost: self.asks_least_cost::<D>(keys)?, ..options })
    }

    pub(super) fn asks_least_cost<D: Requested>(&self, keys: &mut Keys) -> Result<bool, String> {
        let Some(&cost) = D::MINIMIZES.first() else { return Ok(false) };
        let Some(what) = keys.take::<String>("minimize")? else {
            return Ok(self.minimize == Some(cost));
        };
        let found = D::MINIMIZES.iter().find(|name| name.eq_ignore_ascii_case(what.trim()));
        let refusal = || format!("minimize: {} cannot be minimized; use \"{cost}\"", quoted(&what));
        found.map(|&name| name == cost).ok_or_else(refusal)
    }
}

/// Requests come from files and from other people, so none may name a command. Nor can its recipe,
/// which has no key for a solver.
fn built_in(solver: String) -> Result<String, String> {
    if SolverKind::parse(&solver).is_ok_and(|kind| kind.is_built_in()) {
        return Ok(solver);
    }
    Err(format!(
        "solver: {} is not built in, and a request cannot name a command; use varisat, batsat or guided",
        quoted(&solver)
    ))
}
