//! The DIMACS CNF format.

use std::io::{self, Write};

use super::answer::{excerpt, tagged};
use super::{Formula, Lit};

/// Reads a formula, and hands each comment, without its `c`, to `comment`.
pub(crate) fn read<'a>(
    text: &'a str,
    mut comment: impl FnMut(&'a str) -> Result<(), String>,
) -> Result<Formula, String> {
    let (mut formula, mut clause) = (Formula::default(), Vec::new());
    let (mut header, mut clauses) = (None, 0);
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let here = |fault: String| format!("line {number}: {fault}");
        if let Some(text) = tagged(line, 'c') {
            comment(text).map_err(here)?;
        } else if let (Some(counts), None) = (tagged(line, 'p'), header) {
            header = Some(read_header(counts, text.len()).ok_or_else(|| {
                here(
                    "the header is not `p cnf VARIABLES CLAUSES` with counts that fit the file"
                        .into(),
                )
            })?);
            formula.declare(header.map_or(0, |(variables, _)| variables));
        } else if line == "%" {
            break;
        } else if !line.is_empty() {
            let (variables, _) = header.ok_or_else(|| {
                here(format!("{:?} stands where the header `p cnf` was expected", excerpt(line)))
            })?;
            for word in line.split_whitespace() {
                match word.parse::<isize>() {
                    Ok(0) => {
                        formula.add(clause.drain(..));
                        clauses += 1;
                    }
                    Ok(lit) if lit.unsigned_abs() <= variables => {
                        clause.push(Lit::new(lit.unsigned_abs(), lit > 0))
                    }
                    _ => {
                        return Err(here(format!(
                            "{:?} is not a literal of the {variables} variables",
                            excerpt(word)
                        )));
                    }
                }
            }
        }
    }
    match header {
        None => Err("it has no header `p cnf`".into()),
        Some((_, promised)) if promised == clauses && clause.is_empty() => Ok(formula),
        Some((_, promised)) => Err(format!(
            "its header promises {promised} clauses, but it holds {clauses}{}",
            if clause.is_empty() { "" } else { " and an unfinished one" }
        )),
    }
}

/// A count of variables above the file's length is damage, and a model for it would fill memory.
fn read_header(counts: &str, file_bytes: usize) -> Option<(usize, usize)> {
    let [format, variables, clauses] = counts.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let variables =
        variables.parse().ok().filter(|&count| count <= file_bytes.min(Lit::MAX_VARIABLES))?;
    format.eq_ignore_ascii_case("cnf").then_some((variables, clauses.parse().ok()?))
}

/// Writes the header and the clauses of `formula`, then `unit` as a clause of its own.
pub(crate) fn write(formula: &Formula, unit: Option<Lit>, out: &mut dyn Write) -> io::Result<()> {
    let clauses = formula.clause_count() + usize::from(unit.is_some());
    let mut text = format!("p cnf {} {clauses}\n", formula.variables()).into_bytes();
    for clause in formula.clauses().chain(unit.as_ref().map(std::slice::from_ref)) {
        for lit in clause {
            write!(text, "{} ", lit.to_dimacs())?;
        }
        text.extend(b"0\n");
        if text.len() > 1 << 16 {
            out.write_all(&text)?;
            text.clear();
        }
    }
    out.write_all(&text)
}
