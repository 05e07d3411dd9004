//! The engines that search positions directly.

mod beam;
mod bitboard;
mod greedy;

use greedy::Greedy;

use super::{Engine, Outcome, Problem};
use crate::Stop;
use crate::limits::Budget;

/// Decides a problem that has passed the peg count and class checks, and names the engine that did.
pub(crate) fn search(problem: &Problem, _engine: Engine, budget: &Budget) -> (Outcome, Engine) {
    let mut greedy = Greedy::new(problem);
    let outcome =
        greedy.widen_to(usize::MAX, budget).and_then(|outcome| outcome.ok_or(Stop::Incomplete));
    (outcome.unwrap_or_else(|stop| Outcome::Unknown { best: greedy.best(), stop }), Engine::Greedy)
}
