//! Heuristics: estimates of the cost from a state to the goal.

pub(super) mod abstractions;
mod bucket_queue;
pub(super) mod ff;
pub(super) mod goal_costs;
pub(super) mod goal_gaps;
mod labels;
pub(super) mod landmark_count;
pub(super) mod landmarks;
pub(super) mod lm_cut;
pub(super) mod novelty;
pub(super) mod numeric_ff;
pub(super) mod relaxation;
mod repeats;

use std::marker::PhantomData;

use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;
use relaxation::{Operator, Relaxation};

use super::space::atoms::Atom;
use crate::task::ActionId;

/// The cost of what cannot be reached. As an estimate, it is a proof that a state is a dead end.
pub(crate) const INFINITE: u64 = u64::MAX;

/// An estimate for the states of some search space. Each search has its own.
pub(crate) trait Heuristic<State>: Send {
    /// If not, a search spares itself deriving a successor's atoms.
    const READS_DERIVED_ATOMS: bool = true;
    /// Whether its estimates rise as it is used, so that a state is worth queueing again.
    const IMPROVES: bool = false;

    /// The estimate for `state`. It may stop counting at `enough`.
    fn evaluate(&mut self, state: &State, enough: u64, meter: &mut Meter) -> Result<u64, Stop>;

    /// The same for the successor by `action` of the state that `evaluate` had last. An
    /// incremental heuristic starts from what it found there.
    fn evaluate_successor(
        &mut self,
        state: &State,
        _action: ActionId,
        enough: u64,
        meter: &mut Meter,
    ) -> Result<u64, Stop> {
        self.evaluate(state, enough, meter)
    }

    /// Whether `action` is a preferred operator in `state`, which `evaluate` had last.
    fn is_preferred(&self, _state: &State, _action: ActionId) -> bool {
        false
    }
}

/// A heuristic that never exceeds the cost of a state's cheapest plan. Proofs rest on that.
pub(crate) trait Admissible<State>: Heuristic<State> {}

/// A heuristic that finds a relaxed plan for each state that it evaluates.
pub(crate) trait RelaxedPlanning<State>: Heuristic<State> {
    fn relaxation(&self) -> &Relaxation;

    /// Fills `plan` with its operators, earliest first, each with an atom that it is there for.
    fn relaxed_plan(&self, plan: &mut Vec<(Operator, Atom)>);

    /// The actions of the relaxed plan, each once.
    fn actions(&self) -> &[ActionId];

    /// How often the relaxed plan takes one of those.
    fn uses(&self, _action: ActionId) -> u64 {
        1
    }

    /// The atoms that the relaxed plan needs, whether they hold or not.
    fn subgoals(&self) -> &[Atom];
}

/// The heuristic that knows nothing.
pub(crate) struct Blind;

impl<State> Heuristic<State> for Blind {
    const READS_DERIVED_ATOMS: bool = false;

    fn evaluate(&mut self, _: &State, _: u64, _: &mut Meter) -> Result<u64, Stop> {
        Ok(0)
    }
}

impl<State> Admissible<State> for Blind {}

/// A heuristic for states of the type `Part`, in a space whose states have one of those and more.
/// It knows less, so one that is admissible stays so.
pub(crate) struct OnPart<H, Part>(H, PhantomData<fn(&Part)>);

impl<H, Part> OnPart<H, Part> {
    pub(crate) fn new(heuristic: H) -> Self {
        Self(heuristic, PhantomData)
    }
}

impl<State: AsRef<Part>, Part, H: Heuristic<Part>> Heuristic<State> for OnPart<H, Part> {
    const READS_DERIVED_ATOMS: bool = H::READS_DERIVED_ATOMS;

    fn evaluate(&mut self, state: &State, enough: u64, meter: &mut Meter) -> Result<u64, Stop> {
        self.0.evaluate(state.as_ref(), enough, meter)
    }

    fn evaluate_successor(
        &mut self,
        state: &State,
        action: ActionId,
        enough: u64,
        meter: &mut Meter,
    ) -> Result<u64, Stop> {
        self.0.evaluate_successor(state.as_ref(), action, enough, meter)
    }

    fn is_preferred(&self, state: &State, action: ActionId) -> bool {
        self.0.is_preferred(state.as_ref(), action)
    }
}

impl<State: AsRef<Part>, Part, H: Admissible<Part>> Admissible<State> for OnPart<H, Part> {}

impl<State: AsRef<Part>, Part, H: RelaxedPlanning<Part>> RelaxedPlanning<State>
    for OnPart<H, Part>
{
    fn relaxation(&self) -> &Relaxation {
        self.0.relaxation()
    }

    fn relaxed_plan(&self, plan: &mut Vec<(Operator, Atom)>) {
        self.0.relaxed_plan(plan);
    }

    fn actions(&self) -> &[ActionId] {
        self.0.actions()
    }

    fn uses(&self, action: ActionId) -> u64 {
        self.0.uses(action)
    }

    fn subgoals(&self) -> &[Atom] {
        self.0.subgoals()
    }
}
