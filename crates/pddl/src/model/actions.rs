//! Actions, axioms and constraints.

use pegplan_planning::{Number, Relation};

use super::{Atom, Expression, Formula, Variable};

/// An action with parameters, or the timed facts of one time. If it is durative, the precondition
/// and the effects are those of its start.
#[derive(Clone, Debug)]
pub(crate) struct Schema {
    pub(crate) name: String,
    /// The first `arity` are the parameters.
    pub(crate) variables: Vec<Variable>,
    pub(crate) arity: usize,
    pub(crate) precondition: Formula,
    /// The first has no variables and no condition.
    pub(crate) effects: Vec<Effect>,
    pub(crate) durative: Option<Box<Durative>>,
    /// When it happens, if it is timed facts.
    pub(crate) time: Option<Number>,
}

#[derive(Clone, Debug)]
pub(crate) struct Durative {
    /// How `?duration` compares with each of these, as of the start.
    pub(crate) bounds: Vec<(Relation, Expression)>,
    pub(crate) invariant: Formula,
    pub(crate) end_condition: Formula,
    pub(crate) end_effects: Vec<Effect>,
    /// A function in which the grounder can keep the duration, if a condition or an effect reads it.
    pub(crate) kept_in: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Start,
    During,
    End,
}

/// What must be so of the states of a plan, for all values of the `bound` variables.
#[derive(Clone, Debug)]
pub(crate) struct Constraint {
    pub(crate) modality: Modality,
    pub(crate) times: Vec<Number>,
    pub(crate) formulas: Vec<Formula>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) bound: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Modality {
    AtEnd,
    Always,
    Sometime,
    Within,
    AtMostOnce,
    SometimeAfter,
    SometimeBefore,
    AlwaysWithin,
    HoldDuring,
    HoldAfter,
}

impl Modality {
    /// Each with its keyword, and how many times and formulas it takes.
    pub(crate) const ALL: [(Self, &str, usize, usize); 10] = [
        (Self::AtEnd, "at end", 0, 1),
        (Self::Always, "always", 0, 1),
        (Self::Sometime, "sometime", 0, 1),
        (Self::Within, "within", 1, 1),
        (Self::AtMostOnce, "at-most-once", 0, 1),
        (Self::SometimeAfter, "sometime-after", 0, 2),
        (Self::SometimeBefore, "sometime-before", 0, 2),
        (Self::AlwaysWithin, "always-within", 1, 2),
        (Self::HoldDuring, "hold-during", 2, 1),
        (Self::HoldAfter, "hold-after", 1, 1),
    ];

    pub(crate) fn keyword(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

impl Schema {
    /// One that takes no time, and that is not the user's. Its name has a `#`.
    pub(crate) fn hidden(
        name: String,
        variables: Vec<Variable>,
        precondition: Formula,
        effects: Vec<Effect>,
    ) -> Self {
        Self {
            name,
            arity: variables.len(),
            variables,
            precondition,
            effects,
            durative: None,
            time: None,
        }
    }

    /// Its precondition, and then its invariant and the condition at its end.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Formula> + Clone {
        let later = self.durative.iter().flat_map(|it| [&it.invariant, &it.end_condition]);
        [&self.precondition].into_iter().chain(later)
    }

    /// Its effects, and then those at its end.
    pub(crate) fn all_effects(&self) -> impl Iterator<Item = &Effect> + Clone {
        self.effects.iter().chain(self.durative.iter().flat_map(|it| &it.end_effects))
    }

    /// Those of them that it always has.
    pub(crate) fn sure_effects(&self) -> impl Iterator<Item = &Effect> + Clone {
        [&self.effects[0]].into_iter().chain(self.durative.iter().map(|it| &it.end_effects[0]))
    }
}

impl Effect {
    pub(crate) const NONE: Self = Self {
        variables: Vec::new(),
        condition: Formula::And(Vec::new()),
        changes: Vec::new(),
        updates: Vec::new(),
    };
}

/// For all values of `variables` that meet `condition`, each atom gets its value, and the
/// updates are made.
#[derive(Clone, Debug, Default)]
pub(crate) struct Effect {
    pub(crate) variables: Vec<usize>,
    pub(crate) condition: Formula,
    pub(crate) changes: Vec<(Atom, bool)>,
    pub(crate) updates: Vec<Update>,
}

/// A numeric effect.
#[derive(Clone, Debug)]
pub(crate) struct Update {
    pub(crate) change: Change,
    pub(crate) function: Atom,
    pub(crate) amount: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Assign,
    Increase,
    Decrease,
    ScaleUp,
    ScaleDown,
}

/// A rule for a derived predicate.
#[derive(Clone, Debug)]
pub(crate) struct Axiom {
    /// Its terms are the first variables, in order.
    pub(crate) head: Atom,
    pub(crate) variables: Vec<Variable>,
    pub(crate) body: Formula,
}

impl Change {
    pub(crate) fn named(word: &str) -> Option<Self> {
        Some(match word {
            "assign" => Self::Assign,
            "increase" => Self::Increase,
            "decrease" => Self::Decrease,
            "scale-up" => Self::ScaleUp,
            "scale-down" => Self::ScaleDown,
            _ => return None,
        })
    }
}
