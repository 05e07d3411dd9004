//! The heuristics that can be asked for by name.

/// An estimate with which A* proves a plan cheapest. None of them ever overestimates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heuristic {
    /// Zero in every state.
    Blind,
    /// A fixed cost for each goal that is false.
    GoalCosts,
    /// LM-cut: landmarks of the task without its deletions.
    LmCut,
    /// Projections onto a few variables each, added up under saturated cost partitions.
    Abstractions,
}

impl Heuristic {
    /// All of them.
    pub const ALL: &[Self] = &[Self::Blind, Self::GoalCosts, Self::LmCut, Self::Abstractions];

    /// Its name in flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blind => "blind",
            Self::GoalCosts => "goal-costs",
            Self::LmCut => "lm-cut",
            Self::Abstractions => "abstractions",
        }
    }
}
