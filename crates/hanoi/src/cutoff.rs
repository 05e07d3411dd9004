//! Cuts a long answer short at a limit, and says so at the end of its JSON object.

use std::cell::Cell;

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use serde::{Serialize, Serializer};

/// The clock is read once for about so many letters of positions.
const LETTERS_PER_CHECK: usize = 1 << 14;

/// Lets items be written until the budget runs out, and remembers why it did.
pub(super) struct Cutoff<'a> {
    budget: &'a Budget,
    items_a_check: usize,
    stop: Cell<Option<Stop>>,
}

impl<'a> Cutoff<'a> {
    pub(super) fn new(budget: &'a Budget, disks: usize) -> Self {
        Self { budget, items_a_check: 1 + LETTERS_PER_CHECK / disks, stop: Cell::new(None) }
    }

    /// Whether to write the item with this index. A short list is never cut.
    pub(super) fn allows(&self, index: usize) -> bool {
        if index > 0 && index.is_multiple_of(self.items_a_check) {
            self.stop.set(self.budget.check().err());
        }
        self.stop().is_none()
    }

    pub(super) fn cut<I: Iterator>(&self, items: I) -> impl Iterator<Item = I::Item> {
        items.enumerate().map_while(|(index, item)| self.allows(index).then_some(item))
    }

    pub(super) fn stop(&self) -> Option<Stop> {
        self.stop.get()
    }
}

/// The last keys of an answer.
#[derive(Serialize)]
pub(super) struct ClosingKeys {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
}

impl ClosingKeys {
    pub(super) fn after(stopped: Option<Stop>) -> Self {
        Self { status: if stopped.is_some() { "unknown" } else { "solved" }, stopped }
    }
}

/// A value that is worked out only when all before it has been written.
pub(super) struct Deferred<'a, T>(pub(super) &'a dyn Fn() -> T);

impl<T: Serialize> Serialize for Deferred<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0().serialize(serializer)
    }
}
