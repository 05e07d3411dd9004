//! Suites: named instances, one JSON object a line.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::RunStatus;
use crate::domains;
use crate::planning::Instance;
use crate::text::quoted;

/// A suite that is built in.
pub(crate) struct Suite {
    pub(crate) name: &'static str,
    /// The default timeout of each run.
    pub(crate) seconds: u64,
    pub(crate) lines: &'static str,
}

/// The first is the default. A puzzle joins by adding lines to these files.
pub(crate) const SUITES: &[Suite] = &[
    Suite { name: "quick", seconds: 2, lines: include_str!("suites/quick.jsonl") },
    Suite { name: "one-vacancy", seconds: 5, lines: include_str!("suites/one-vacancy.jsonl") },
    Suite { name: "impossible", seconds: 10, lines: include_str!("suites/impossible.jsonl") },
    Suite { name: "queens", seconds: 5, lines: include_str!("suites/queens.jsonl") },
    Suite { name: "hanoi", seconds: 5, lines: include_str!("suites/hanoi.jsonl") },
    Suite { name: "hard", seconds: 60, lines: include_str!("suites/hard.jsonl") },
];

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) id: String,
    pub(crate) instance: Arc<dyn Instance>,
    /// The answer, where the suite knows it.
    pub(crate) expected: Option<RunStatus>,
}

/// Reads a suite. Each line has an instance's keys and may have `id`, `expect` and a free `tag`.
pub(crate) fn parse(text: &str) -> Result<Vec<Case>, String> {
    let (mut cases, mut ids) = (Vec::new(), HashSet::new());
    for (number, line) in (1..).zip(text.lines()) {
        // Files joined end to end have byte order marks in the middle.
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        let case = parse_line(line, number).map_err(|fault| format!("line {number}: {fault}"))?;
        if !ids.insert(case.id.clone()) {
            return Err(format!("line {number}: the id {} is used twice", quoted(&case.id)));
        }
        cases.push(case);
    }
    if cases.is_empty() { Err("it holds no instance".into()) } else { Ok(cases) }
}

fn parse_line(line: &str, number: usize) -> Result<Case, String> {
    let mut keys: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
        let fault = error.to_string().replace(" at line 1 column ", " at column ");
        format!(r#"{fault}; a line is one JSON object, such as {{"vacant":[37],"goal":[57]}}"#)
    })?;
    let id = match keys.remove("id") {
        None | Some(Value::Null) => format!("line-{number}"),
        Some(Value::String(id)) => id.trim().to_owned(),
        Some(other) => other.to_string(),
    };
    keys.remove("tag");
    let expected = keys.remove("expect").filter(|expect| !expect.is_null()).map(|expect| {
        let status = expect.get("status").unwrap_or(&expect).as_str();
        match status.map(|status| status.trim().to_ascii_lowercase()).as_deref() {
            Some("solved") => Ok(RunStatus::Solved),
            Some("impossible") => Ok(RunStatus::Impossible),
            _ => {
                Err(format!("expect is {}, not solved or impossible", quoted(&expect.to_string())))
            }
        }
    });
    for (key, flag) in [("encoding", "encodings"), ("solver", "solvers"), ("timeout", "timeout")] {
        if keys.contains_key(key) {
            return Err(format!("a suite holds only instances; give the {key} with --{flag}"));
        }
    }
    Ok(Case { id, expected: expected.transpose()?, instance: domains::read(keys)? })
}

#[cfg(test)]
#[test]
fn the_built_in_suites_are_read() {
    for suite in SUITES {
        assert!(parse(suite.lines).unwrap().len() > 1, "{}", suite.name);
    }
}
