//! The table of the puzzles that plan.

use std::sync::Arc;

use itertools::Itertools;
use pegplan_base::text::quoted;
use pegplan_base::verify::{self, AnswerReader, NumberedAnswer, Verifiable};
use pegplan_planning::{Domain, Instance};
use serde_json::{Map, Value};

/// Each puzzle's name, with the generic function `$of` for that puzzle. The first is the default.
/// A line here gives a puzzle its requests, `plan decode`, `plan verify` and its place in suites.
macro_rules! each_puzzle {
    ($of:ident) => {
        each_puzzle!($of:
            pegplan_solitaire::task::Question,
            pegplan_queens::Problem,
            pegplan_hanoi::solve::Problem,
            pegplan_pddl::Problem
        )
    };
    ($of:ident: $($puzzle:ty),*) => {
        [$((<$puzzle as pegplan_planning::Domain>::NAME, $of::<$puzzle> as _)),*]
    };
}
pub(crate) use each_puzzle;

pub(crate) type Keys = Map<String, Value>;

/// The entry of `table` for the value of the key `domain`. With no such key, it is the first.
pub(crate) fn look_up<T: Copy>(domain: Option<Value>, table: &[(&str, T)]) -> Result<T, String> {
    let Some(domain) = domain else { return Ok(table[0].1) };
    let is_named = |name: &str| domain.as_str().is_some_and(|text| text.eq_ignore_ascii_case(name));
    let entry = table.iter().find(|entry| is_named(entry.0)).map(|entry| entry.1);
    entry.ok_or_else(|| {
        let names = table.iter().map(|entry| entry.0).join(", ");
        format!("there is no domain {}; the domains are {names}", quoted(&domain.to_string()))
    })
}

/// Reads the keys of a suite's line or a formula's comment, and refuses any that it does not know.
pub(crate) fn read(mut keys: Keys) -> Result<Arc<dyn Instance>, String> {
    type Read = fn(Keys) -> Result<Arc<dyn Instance>, String>;
    fn read<D: Domain>(keys: Keys) -> Result<Arc<dyn Instance>, String> {
        Ok(Arc::new(D::from_json(keys)?))
    }
    look_up::<Read>(keys.remove("domain"), &each_puzzle!(read))?(keys)
}

/// Every answer in a file that `--json` or a batch has printed.
pub(crate) fn saved_answers(text: &str) -> Result<Vec<NumberedAnswer>, String> {
    fn reader<V: Verifiable>() -> AnswerReader {
        AnswerReader::of::<V>()
    }
    type Reader = fn() -> AnswerReader;
    let readers: &[(&str, Reader)] = &each_puzzle!(reader);
    verify::read_all(text, &readers.iter().map(|(_, reader)| reader()).collect_vec())
}
