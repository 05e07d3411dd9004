//! Why a goal is out of reach, as a reason and in words.

use std::fmt;

use pegplan_planning::Reason;

/// The goal cannot be reached even if nothing is ever deleted.
pub(crate) struct Unreachable {
    /// The part of the goal that is out of reach, unless only a larger formula is.
    pub(super) fact: Option<String>,
    /// What would bring that about and lacks a fact, then the same for that fact, and so on.
    pub(super) blocked_by: Vec<Blocker>,
    /// Nothing at all brings the last fact about.
    pub(super) is_traced: bool,
}

pub(super) struct Blocker {
    /// `None` for the rule of a derived predicate.
    pub(super) action: Option<String>,
    pub(super) needs: String,
}

impl Unreachable {
    pub(crate) fn goal(&self) -> &str {
        self.fact.as_deref().unwrap_or("(goal)")
    }

    pub(crate) fn reason(&self) -> Reason {
        let missing = self.blocked_by.last().map(|blocker| blocker.needs.clone());
        Reason::unreachable(self.goal().to_owned(), missing)
    }
}

impl fmt::Display for Unreachable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(mut fact) = self.fact.as_ref() else {
            return f.write_str(
                "The goal can never hold: it contradicts itself, or asks for \
                what cannot be reached even if nothing is ever deleted.",
            );
        };
        write!(
            f,
            "The goal needs {fact}, which cannot be reached even if nothing is ever deleted."
        )?;
        for Blocker { action, needs } in &self.blocked_by {
            let achiever = action.as_deref().unwrap_or("A rule");
            write!(f, " {achiever} would give {fact}, but needs {needs}.")?;
            fact = needs;
        }
        if self.is_traced {
            write!(f, " {fact} does not hold at the start, and no action gives it.")?;
        }
        Ok(())
    }
}
