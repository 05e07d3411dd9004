//! Reads a plan as planners write it.

use std::fmt;

use pegplan_base::Error;
use pegplan_base::limits::Budget;
use pegplan_base::text::printable;

use crate::error::Source;
use crate::syntax::{Node, Tree};

/// An action with its arguments, by name.
pub(crate) struct Step {
    pub(super) name: String,
    pub(super) arguments: Vec<String>,
}

impl Step {
    /// From the name of a ground action: `(stack b a)`.
    pub(crate) fn named(name: &str) -> Self {
        let mut words = name.trim_matches(['(', ')']).split(' ').map(str::to_owned);
        Self { name: words.next().unwrap_or_default(), arguments: words.collect() }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}", printable(&self.name))?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {}", printable(argument)))?;
        f.write_str(")")
    }
}

/// Each step is `(name argument ...)`, perhaps with a time `3:` before it and a length `[1]` after.
/// Steps are taken in the order of their times, and those with equal times as they are written.
pub(crate) fn read_steps(source: &Source, budget: &Budget) -> Result<Vec<Step>, Error> {
    let tree = Tree::new(source, budget)?;
    let (mut steps, mut time) = (Vec::new(), 0.0);
    for node in tree.top() {
        let Some(word) = node.word() else {
            steps.push((time, step(node)?));
            continue;
        };
        let is_length = word.starts_with('[') || word.ends_with(']');
        match word.strip_suffix(':').unwrap_or(word).parse::<f64>() {
            Ok(stated) if stated.is_finite() => time = stated,
            _ if is_length || matches!(word, ":" | "step") => {}
            _ => return Err(node.fault("expected a step in brackets, such as (move a b)")),
        }
    }
    steps.sort_by(|one, other| f64::total_cmp(&one.0, &other.0));
    Ok(steps.into_iter().map(|timed| timed.1).collect())
}

fn step(node: Node) -> Result<Step, Error> {
    let mut items = node.items();
    let name = items.expect("an action")?.expect_word("an action")?.to_owned();
    let arguments = items.map(|item| item.expect_word("an object").map(str::to_owned));
    Ok(Step { name, arguments: arguments.collect::<Result<_, _>>()? })
}
