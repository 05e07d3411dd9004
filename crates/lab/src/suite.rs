//! Suites: named instances, one JSON object a line.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use pegplan_base::storage;
use pegplan_base::text::quoted;
use serde_json::Value;

use crate::{Case, Puzzles, RunStatus, pddl_files, pddl_suite};

const LARGEST_FILE: u64 = 64 << 20;

/// A suite that is built in.
pub struct Suite {
    pub name: &'static str,
    /// The default timeout of each run.
    pub seconds: u64,
    pub lines: &'static str,
}

/// The first is the default. A puzzle joins by adding lines to these files.
pub const SUITES: &[Suite] = &[
    Suite { name: "quick", seconds: 2, lines: include_str!("suites/quick.jsonl") },
    Suite { name: "one-vacancy", seconds: 5, lines: include_str!("suites/one-vacancy.jsonl") },
    Suite { name: "impossible", seconds: 10, lines: include_str!("suites/impossible.jsonl") },
    Suite { name: "queens", seconds: 5, lines: include_str!("suites/queens.jsonl") },
    Suite { name: "hanoi", seconds: 5, lines: include_str!("suites/hanoi.jsonl") },
    Suite { name: "hard", seconds: 60, lines: include_str!("suites/hard.jsonl") },
];

/// The instances of all the suites that are named, or of the default one, and the longest of their
/// timeouts. A suite that is not built in has the `usual` one.
pub fn load(
    names: &[String],
    usual: Duration,
    puzzles: &Puzzles,
) -> Result<(Vec<Case>, Duration), String> {
    let default = [SUITES[0].name.to_owned()];
    let names = if names.is_empty() { &default } else { names };
    let built_in = |name: &str| SUITES.iter().find(|suite| suite.name.eq_ignore_ascii_case(name));
    let timeout =
        |name: &String| built_in(name).map_or(usual, |it| Duration::from_secs(it.seconds));
    let (pddl, listed): (Vec<&String>, Vec<_>) = names
        .iter()
        .partition(|name| built_in(name).is_none() && pddl_suite::is_pddl(Path::new(name)));
    let mut cases = pddl_suite::read(&pddl.into_iter().map(Path::new).collect_vec(), puzzles)?;
    for name in listed {
        let mut own = match built_in(name) {
            Some(suite) => parse(suite.lines, puzzles)?,
            None => read(Path::new(name), puzzles)?,
        };
        // Among several suites, the one that an instance came from is worth telling.
        for case in own.iter_mut().filter(|case| names.len() > 1 && case.row.tag.is_empty()) {
            case.row.tag.clone_from(name);
        }
        cases.extend(own);
    }
    let identity = |Case { row, .. }: &Case| (row.instance.clone(), row.subject().to_owned());
    let cases = cases.into_iter().unique_by(identity);
    Ok((cases.collect(), names.iter().map(timeout).max().unwrap_or(usual)))
}

fn read(path: &Path, puzzles: &Puzzles) -> Result<Vec<Case>, String> {
    if !path.exists() && !storage::is_standard_stream(path) {
        let names = SUITES.iter().map(|suite| suite.name).join(", ");
        let name = quoted(&path.to_string_lossy());
        return Err(format!("there is no suite or file named {name}; the suites are {names}"));
    }
    parse(&storage::read_text(path, LARGEST_FILE)?, puzzles)
        .map_err(|fault| storage::unreadable(path, fault))
}

/// Reads a suite. Each line has an instance's keys and may have `id`, `expect` and a free `tag`.
pub fn parse(text: &str, puzzles: &Puzzles) -> Result<Vec<Case>, String> {
    let (mut cases, mut ids) = (Vec::new(), HashSet::new());
    for (number, line) in (1..).zip(text.lines()) {
        // Files joined end to end have byte order marks in the middle.
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        let case =
            parse_line(line, number, puzzles).map_err(|fault| format!("line {number}: {fault}"))?;
        if !ids.insert(case.row.instance.clone()) {
            return Err(format!(
                "line {number}: the id {} is used twice",
                quoted(&case.row.instance)
            ));
        }
        cases.push(case);
    }
    if cases.is_empty() { Err("it holds no instance".into()) } else { Ok(cases) }
}

fn parse_line(line: &str, number: usize, puzzles: &Puzzles) -> Result<Case, String> {
    let refusal = |fault: String| {
        format!(r#"{fault}; a line is one JSON object, such as {{"vacant":[37],"goal":[57]}}"#)
    };
    // As any value, since the error for a wrong type would quote a file that may be no suite.
    let value = serde_json::from_str(line)
        .map_err(|error| refusal(error.to_string().replace(" at line 1 column ", " at column ")))?;
    let Value::Object(mut keys) = value else { return Err(refusal("it has no keys".into())) };
    let id = keys.remove("id").and_then(name).unwrap_or_else(|| format!("line-{number}"));
    let tag = keys.remove("tag").and_then(name).unwrap_or_default();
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
    for flag in ["encodings", "encoders", "solvers", "engines", "heuristics", "timeout"] {
        let key = flag.trim_end_matches('s');
        if keys.contains_key(key) {
            return Err(format!("a suite holds only instances; give the {key} with --{flag}"));
        }
    }
    let mut case = Case::new(id, (puzzles.read)(pddl_files::with_full_paths(keys))?);
    (case.row.tag, case.row.expected) = (tag, expected.transpose()?);
    Ok(case)
}

fn name(value: Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.trim().to_owned()),
        other => Some(other.to_string()),
    }
}
