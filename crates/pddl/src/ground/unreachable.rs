//! Why a goal is out of reach, as a reason and in words.

use std::fmt;

use pegplan_planning::Reason;

/// The goal cannot be reached even if nothing is ever deleted.
pub(crate) struct Unreachable {
    /// The part of the goal that is out of reach.
    pub(super) goal: String,
    /// What would bring that about and lacks a fact, then the same for that fact, and so on.
    pub(super) blocked_by: Vec<Blocker>,
    /// The sentence that says what is wrong with the last of them.
    pub(super) cause: String,
}

pub(super) struct Blocker {
    /// `None` for the rule of a derived predicate.
    pub(super) action: Option<String>,
    pub(super) needs: String,
}

impl Unreachable {
    pub(crate) fn goal(&self) -> &str {
        &self.goal
    }

    pub(crate) fn reason(&self) -> Reason {
        let missing = self.blocked_by.last().map(|blocker| blocker.needs.clone());
        Reason::unreachable(self.goal().to_owned(), missing)
    }
}

impl fmt::Display for Unreachable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fact = &self.goal;
        write!(
            f,
            "The goal needs {fact}, which cannot be reached even if nothing is ever deleted."
        )?;
        for Blocker { action, needs } in &self.blocked_by {
            let achiever = action.as_deref().unwrap_or("A rule");
            write!(f, " {achiever} would give {fact}, but needs {needs}.")?;
            fact = needs;
        }
        write!(f, " {}", self.cause)
    }
}
