//! The table of the puzzles that plan.

use std::sync::Arc;

use itertools::Itertools;
use pegplan_base::text::quoted;
use pegplan_base::verify;
use pegplan_base::verify::{AnswerReader, NumberedAnswer};
use pegplan_planning::{Domain, Instance};
use serde_json::{Map, Value};

/// Gives the table to the macro `$user`: the default puzzle, and each other with its command. A
/// line here gives a puzzle its command, `plan decode`, `plan verify`, and its place in suites
/// and requests.
macro_rules! with_domains {
    ($user:ident) => {
        $user! {
            pegplan_solitaire::task::Question;
            Queens: pegplan_queens::Problem,
            Hanoi: pegplan_hanoi::solve::Problem,
            Pddl: pegplan_pddl::Problem,
        }
    };
}
pub(crate) use with_domains;

pub(crate) type Keys = Map<String, Value>;

/// Takes out the key that names the puzzle, and gives that puzzle's entry of `table`. With no such
/// key, it is the first.
pub(crate) fn look_up<T: Copy>(keys: &mut Keys, table: &[(&str, T)]) -> Result<T, String> {
    let Some(domain) = keys.remove("domain") else { return Ok(table[0].1) };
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
    fn entry<D: Domain>() -> (&'static str, Read) {
        (D::NAME, |keys| Ok(Arc::new(D::from_json(keys)?)))
    }
    macro_rules! table {
        ($default:ty; $($command:ident: $domain:ty,)*) => {
            [entry::<$default>(), $(entry::<$domain>()),*]
        };
    }
    look_up(&mut keys, &with_domains!(table))?(keys)
}

/// Every answer in a file that `--json` or a batch has printed.
pub(crate) fn saved_answers(text: &str) -> Result<Vec<NumberedAnswer>, String> {
    macro_rules! table {
        ($default:ty; $($command:ident: $domain:ty,)*) => {
            [AnswerReader::of::<$default>(), $(AnswerReader::of::<$domain>()),*]
        };
    }
    verify::read_all(text, &with_domains!(table))
}
