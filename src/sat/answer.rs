//! Reads what a solver printed, and checks a model against its formula.

use super::{Formula, Lit, Model};

/// A solver's verdict. A model in it has been checked.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Satisfiable(Model),
    Unsatisfiable,
    Unknown,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum AnswerError {
    #[error("it is empty, where `s SATISFIABLE` or `s UNSATISFIABLE` was expected")]
    Empty,
    #[error("it is not a SAT solver's output: no line is a verdict, and it begins {0:?}")]
    Garbage(String),
    #[error("it holds two different verdicts")]
    TwoVerdicts,
    #[error("line {line} has {word:?} where a literal was expected")]
    NotALiteral { line: usize, word: String },
    #[error(
        "it says satisfiable but gives no model (minisat writes the model to a result file, and \
         glucose needs -model)"
    )]
    NoModel,
    #[error("the model is truncated: it ends after {0} literals, without the closing 0")]
    Truncated(usize),
    #[error("the model makes variable {0} both true and false")]
    Contradictory(usize),
    #[error("it answers another formula: {0}")]
    OtherFormula(String),
    #[error(
        "the model falsifies the formula at clause {0}: it is wrong, or was made for another \
         formula of this size"
    )]
    Falsified(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Satisfiable,
    Unsatisfiable,
    Unknown,
}

/// Reads the competition format (`s` and `v` lines) or a result file of minisat or glucose, as an
/// answer to `formula` and the unit clause `assumed`.
pub(crate) fn read(
    text: &str,
    formula: &Formula,
    assumed: Option<Lit>,
) -> Result<Answer, AnswerError> {
    check_echoed_header(text, formula.variables())?;
    let is_numbers = |line: &str| line.split_whitespace().all(|word| word.parse::<i64>().is_ok());
    let mut verdict = None;
    // A result file has its literals on bare lines, and glucose's has nothing else.
    let mut bare_model = text.lines().all(is_numbers);
    let mut model_lines = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(said) = verdict_of(line) {
            if verdict.replace(said).is_some_and(|before| before != said) {
                return Err(AnswerError::TwoVerdicts);
            }
            bare_model |= line.eq_ignore_ascii_case("SAT");
        } else if let Some(lits) = tagged(line, 'v') {
            model_lines.push((number, lits));
        } else if bare_model && !line.is_empty() && tagged(line, 'c').is_none() {
            model_lines.push((number, line));
        }
    }
    match verdict {
        Some(Verdict::Unsatisfiable) if model_lines.is_empty() => Ok(Answer::Unsatisfiable),
        Some(Verdict::Unsatisfiable) => Err(AnswerError::TwoVerdicts),
        Some(Verdict::Unknown) => Ok(Answer::Unknown),
        Some(Verdict::Satisfiable) if model_lines.is_empty() => Err(AnswerError::NoModel),
        None if model_lines.is_empty() => {
            let first = text.lines().map(str::trim).find(|line| !line.is_empty());
            Err(first.map_or(AnswerError::Empty, |line| AnswerError::Garbage(excerpt(line))))
        }
        Some(Verdict::Satisfiable) | None => {
            let values = read_model(&model_lines, formula.variables())?;
            check_model(&values, formula, assumed).map(Answer::Satisfiable)
        }
    }
}

/// The conflicts that cadical, kissat, minisat, glucose, picosat -v or cryptominisat reported.
pub(super) fn conflicts(output: &str) -> Option<u64> {
    output.lines().rev().find_map(|line| {
        let line = tagged(line, 'c').unwrap_or(line);
        let count = match line.strip_prefix("conflicts") {
            Some(rest) => rest.trim_start().strip_prefix(':')?.split_whitespace().next()?,
            None => line.strip_suffix(" conflicts")?,
        };
        count.parse().ok()
    })
}

/// The start of a piece of input, short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(60).collect()
}

/// The rest of a line whose first word is the letter `tag`.
pub(super) fn tagged(line: &str, tag: char) -> Option<&str> {
    let rest = line.strip_prefix([tag, tag.to_ascii_uppercase()])?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim())
}

fn verdict_of(line: &str) -> Option<Verdict> {
    if line.len() > 40 {
        return None;
    }
    match tagged(line, 's').unwrap_or(line).to_ascii_uppercase().as_str() {
        "SATISFIABLE" | "SAT" => Some(Verdict::Satisfiable),
        "UNSATISFIABLE" | "UNSAT" => Some(Verdict::Unsatisfiable),
        "UNKNOWN" | "INDETERMINATE" | "INDET" | "C UNKNOWN" => Some(Verdict::Unknown),
        _ => None,
    }
}

/// Most solvers echo the header they read, which is all that ties an UNSAT to its formula.
fn check_echoed_header(text: &str, variables: usize) -> Result<(), AnswerError> {
    let echoed = text.lines().find_map(|line| {
        let (_, rest) =
            line.split_once("'p cnf ").or_else(|| line.split_once("header says num vars:"))?;
        rest.split_whitespace().next()?.parse::<usize>().ok()
    });
    match echoed {
        Some(echoed) if echoed != variables => Err(AnswerError::OtherFormula(format!(
            "the solver read {echoed} variables, and this formula has {variables}"
        ))),
        _ => Ok(()),
    }
}

fn read_model(lines: &[(usize, &str)], variables: usize) -> Result<Vec<Option<bool>>, AnswerError> {
    let mut values = vec![None; variables + 1];
    let (mut count, mut closed) = (0, false);
    let mut words = lines
        .iter()
        .flat_map(|&(line, text)| text.split_whitespace().map(move |word| (line, word)))
        .peekable();
    while let Some((line, word)) = words.next() {
        let last = words.peek().is_none();
        closed = word == "0";
        if closed || last {
            // Without the closing 0, the last word may be half a literal.
            continue;
        }
        let number = word.parse::<i64>().ok().filter(|&number| number != 0);
        let number = number.ok_or(AnswerError::NotALiteral { line, word: excerpt(word) })?;
        let variable = usize::try_from(number.unsigned_abs()).unwrap_or(usize::MAX);
        let value = values.get_mut(variable).ok_or_else(|| {
            AnswerError::OtherFormula(format!(
                "it sets variable {variable}, and this formula has only {variables}"
            ))
        })?;
        if value.replace(number > 0) == Some(number < 0) {
            return Err(AnswerError::Contradictory(variable));
        }
        count += 1;
    }
    if closed { Ok(values) } else { Err(AnswerError::Truncated(count)) }
}

/// A model may leave out variables, as minisat's does, if every clause holds without them.
fn check_model(
    values: &[Option<bool>],
    formula: &Formula,
    assumed: Option<Lit>,
) -> Result<Model, AnswerError> {
    let clauses = || formula.clauses().chain(assumed.as_ref().map(std::slice::from_ref));
    let holds = |lit: &Lit| values[lit.variable()] == Some(lit.is_positive());
    let Some(falsified) = clauses().position(|clause| !clause.iter().any(holds)) else {
        let lits = (1..values.len()).map(|variable| Lit::new(variable, true));
        return Ok(Model::new(formula.variables(), lits.filter(holds)));
    };
    if clauses().flatten().any(|lit| values[lit.variable()].is_none()) {
        return Err(AnswerError::OtherFormula(format!(
            "it sets only {} of this formula's {} variables (or the model was truncated)",
            values.iter().flatten().count(),
            formula.variables()
        )));
    }
    Err(AnswerError::Falsified(falsified + 1))
}
