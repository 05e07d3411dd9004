//! The DIMACS CNF format.

use std::io::{self, Write};

use super::{Formula, Lit};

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
