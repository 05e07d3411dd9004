//! What a solver tells of its work.

/// Each count is `None` if the solver does not tell it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub conflicts: Option<u64>,
    pub decisions: Option<u64>,
    pub propagations: Option<u64>,
    /// They lack a call at which an external solver was killed.
    pub is_partial: bool,
}

impl Counts {
    pub(super) fn new(conflicts: u64, decisions: u64, propagations: u64) -> Self {
        let [conflicts, decisions, propagations] = [conflicts, decisions, propagations].map(Some);
        Self { conflicts, decisions, propagations, is_partial: false }
    }

    pub fn add(&mut self, more: Self) {
        let sum = |own: Option<u64>, more: Option<u64>| {
            own.into_iter().chain(more).reduce(u64::saturating_add)
        };
        self.conflicts = sum(self.conflicts, more.conflicts);
        self.decisions = sum(self.decisions, more.decisions);
        self.propagations = sum(self.propagations, more.propagations);
        self.is_partial |= more.is_partial;
    }

    /// The work since the same solver told `before`.
    pub fn since(self, before: Self) -> Self {
        let gain = |now: Option<u64>, before: Option<u64>| {
            now.filter(|_| !self.is_partial).map(|now| now - before.unwrap_or(0))
        };
        Self {
            conflicts: gain(self.conflicts, before.conflicts),
            decisions: gain(self.decisions, before.decisions),
            propagations: gain(self.propagations, before.propagations),
            ..self
        }
    }
}
