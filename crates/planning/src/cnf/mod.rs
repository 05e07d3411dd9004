//! A task's formula as a file whose comments are all that decoding an answer needs.

mod decode;
mod explain;
mod export;
mod file;
mod printed;
mod summary;

use std::borrow::Cow;

pub use decode::DecodeError;
pub use explain::Explanation;
pub use export::{Export, ExportOptions};
pub use file::CnfFile;
use pegplan_sat::dimacs::Demand;
use pegplan_sat::{Formula, Lit};
pub(crate) use printed::{ActionNames, Printed};
pub use summary::FormulaSummary;

use super::recipe::Steps;

const FORMAT: &str = "pegplan-cnf";
const VERSION: &str = "1";

/// The kind of solver that a file is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FormulaKind {
    /// CNF: one horizon.
    #[default]
    Plain,
    /// iCNF: each horizon of the schedule in turn.
    Incremental,
    /// WCNF: the best plan of one horizon.
    Weighted,
}

impl FormulaKind {
    pub fn of_ending(ending: &str) -> Self {
        match ending {
            "icnf" => Self::Incremental,
            "wcnf" => Self::Weighted,
            _ => Self::Plain,
        }
    }
}

/// `text` as a comment may hold it. drat-trim takes any word `cnf` before a number for the header,
/// so there the `f` is escaped, in the way that JSON reads back.
fn unlike_header(text: &str) -> Cow<'_, str> {
    let is_header = |&at: &usize| {
        let rest = text[at + "cnf".len()..].trim_start().trim_start_matches(['+', '-']);
        text[..at].chars().next_back().is_none_or(char::is_whitespace)
            && rest.starts_with(|next: char| next.is_ascii_digit())
    };
    let (mut escaped, mut done) = (String::new(), 0);
    for at in text.match_indices("cnf").map(|(at, _)| at).filter(is_header) {
        escaped.extend([&text[done..at], r"cn\u0066"]);
        done = at + "cnf".len();
    }
    if done == 0 { text.into() } else { (escaped + &text[done..]).into() }
}

/// FNV-1a over all that an UNSAT or an optimum depends on, blind to the order of clauses and of
/// their literals.
fn digest(
    problem: &str,
    steps: Steps,
    horizon: usize,
    formula: &Formula,
    demand: &Demand,
) -> String {
    let hash = |bytes: &[u8]| pegplan_base::storage::checksum(bytes.iter().copied());
    let problem: String = problem.split_whitespace().collect();
    let heading = hash(format!("{problem} {} {horizon}", steps.hold_one_action()).as_bytes());
    let clauses = formula.clauses().map(|clause| {
        let lits = clause.iter().map(|lit| hash(&lit.to_dimacs().to_le_bytes()));
        hash(&lits.fold(0, u64::wrapping_add).to_le_bytes())
    });
    let line = |lead: &dyn std::fmt::Display, lit: &Lit| {
        hash(format!("{lead} {}", lit.to_dimacs()).as_bytes())
    };
    let asked = match demand {
        Demand::Any => Vec::new(),
        Demand::Assuming(lits) => lits.iter().map(|lit| line(&'a', lit)).collect(),
        Demand::Cheapest(costs) => costs.iter().map(|(lit, cost)| line(cost, lit)).collect(),
    };
    format!("{:016x}", clauses.chain(asked).fold(heading, u64::wrapping_add))
}
