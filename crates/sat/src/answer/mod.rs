//! Reads what a solver printed, and checks a model against its formula.

pub mod incremental;
pub mod weighted;

use itertools::Itertools;

use super::{Counts, Formula, Lit, Model};

/// What solvers print when they are told to stop, and when they crash.
const STOP_SIGNS: [&str; 5] = ["SIGINT", "SIGTERM", "SIGALRM", "SIGXCPU", "*** INTERRUPTED ***"];
const CRASH_SIGNS: [&str; 5] = ["SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGFPE"];

/// A solver's verdict. A model in it has been checked.
#[derive(Debug, PartialEq, Eq)]
pub enum SolverOutput {
    Satisfiable(Model),
    Unsatisfiable,
    Unknown,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum AnswerError {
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
    #[error("the model meets none of the assumptions, so it reaches the goal at no horizon")]
    NoAssumption,
    #[error("it gives a verdict but no model on a `v` line (rc2.py needs -vv)")]
    NoOptimalModel,
    #[error("line {line} gives {claimed:?} as the least cost, but the model costs {cost}")]
    WrongCost { line: usize, claimed: String, cost: u128 },
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Satisfiable,
    Unsatisfiable,
    Unknown,
}

/// A line's number from 1, and its literals.
type ModelLine<'a> = (usize, &'a str);

/// Reads the competition format (`s` and `v` lines) or a result file of minisat or glucose, alone
/// or amid the solver's log, as an answer to `formula` and the unit clause `assumed`. Of several
/// models the first is taken.
pub fn read(
    text: &str,
    formula: &Formula,
    assumed: Option<Lit>,
) -> Result<SolverOutput, AnswerError> {
    check_echoed_header(text, formula.variables())?;
    read_output(text, formula, assumed, false)
}

/// The same for a solver that has just been given `formula`, and so answers no other. It may have
/// added variables, as a preprocessor does.
pub(super) fn read_fresh(
    text: &str,
    formula: &Formula,
    assumed: Option<Lit>,
) -> Result<SolverOutput, AnswerError> {
    read_output(text, formula, assumed, true)
}

fn read_output(
    text: &str,
    formula: &Formula,
    assumed: Option<Lit>,
    may_add: bool,
) -> Result<SolverOutput, AnswerError> {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_comment = |line: &str| tagged(line, 'c').is_some();
    let verdicts: Vec<Verdict> = lines().filter_map(verdict_of).collect();
    // A result file has its literals on bare lines, and glucose's has nothing else.
    let is_bare = !lines().any(|line| tagged(line, 'v').is_some())
        && (verdicts.contains(&Verdict::Satisfiable)
            || lines().all(|line| is_numbers(line) || is_comment(line)));
    let model = first_model_lines(text, is_bare);

    // A list of models ends with what the solver found when it looked for one more.
    let is_list = verdicts.starts_with(&[Verdict::Satisfiable; 2])
        || verdicts.first() == Some(&Verdict::Satisfiable) && text.contains("solutions found");
    if !is_list && !verdicts.iter().all_equal() {
        return Err(AnswerError::TwoVerdicts);
    }
    match (verdicts.first(), model.is_empty()) {
        (Some(Verdict::Unsatisfiable), true) => Ok(SolverOutput::Unsatisfiable),
        (Some(Verdict::Unsatisfiable), false) => Err(AnswerError::TwoVerdicts),
        (Some(Verdict::Unknown), _) => Ok(SolverOutput::Unknown),
        (Some(Verdict::Satisfiable), true) => Err(AnswerError::NoModel),
        (Some(Verdict::Satisfiable) | None, false) => {
            read_model(&model, formula, assumed, may_add).map(SolverOutput::Satisfiable)
        }
        (None, true) => {
            let first = lines().next().ok_or(AnswerError::Empty)?;
            let mentions = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
            // A solver that is stopped leaves a log that never comes to a verdict.
            if (lines().all(is_comment) || mentions(&STOP_SIGNS)) && !mentions(&CRASH_SIGNS) {
                return Ok(SolverOutput::Unknown);
            }
            Err(AnswerError::Garbage(excerpt(first)))
        }
    }
}

fn is_numbers(line: &str) -> bool {
    line.split_whitespace().all(|word| word.parse::<i64>().is_ok())
}

/// The lines of literals, up to the first verdict that follows them.
fn first_model_lines(text: &str, is_bare: bool) -> Vec<ModelLine<'_>> {
    let mut model = Vec::new();
    // Where literals are due, a line that begins with one is theirs even if it is damaged.
    let mut are_due = false;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let Some(first_word) = line.split_whitespace().next() else { continue };
        if verdict_of(line).is_some() {
            if !model.is_empty() {
                break;
            }
            are_due = true;
        } else if let Some(lits) = tagged(line, 'v') {
            model.push((number, lits));
        } else if is_bare && is_numbers(if are_due { first_word } else { line }) {
            model.push((number, line));
            are_due = line.split_whitespace().next_back() != Some("0");
        }
    }
    model
}

/// What cadical, kissat, minisat, glucose, picosat -v or cryptominisat reported of its work.
pub(super) fn counts(output: &str) -> Counts {
    let [conflicts, decisions, propagations] =
        ["conflicts", "decisions", "propagations"].map(|name| count(output, name));
    Counts { conflicts, decisions, propagations, is_partial: false }
}

fn count(output: &str, name: &str) -> Option<u64> {
    output.lines().rev().find_map(|line| {
        let line = tagged(line, 'c').unwrap_or(line);
        let count = match line.strip_prefix(name) {
            Some(rest) => rest.trim_start().strip_prefix(':')?.split_whitespace().next()?,
            None => line.strip_suffix(name)?.strip_suffix(' ')?,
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
        "UNKNOWN" | "INDETERMINATE" | "INDET" | "TIMEOUT" | "C UNKNOWN" => Some(Verdict::Unknown),
        _ => None,
    }
}

/// Most solvers echo the header they read, which is all that ties an UNSAT to its formula.
fn check_echoed_header(text: &str, variables: usize) -> Result<(), AnswerError> {
    let echoed = text.lines().find_map(|line| {
        // Some echo the comments too, and the JSON of the problem may hold any text.
        let line = line.split('"').next()?;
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

/// z3 prints no closing 0. A model without it stands if every clause holds, which no cut can fake.
fn read_model(
    lines: &[ModelLine],
    formula: &Formula,
    assumed: Option<Lit>,
    may_add: bool,
) -> Result<Model, AnswerError> {
    let variables = formula.variables();
    let mut values = vec![None; variables + 1];
    let (mut count, mut closed) = (0, false);
    let mut words = lines
        .iter()
        .flat_map(|&(line, text)| text.split_whitespace().map(move |word| (line, word)))
        .peekable();
    while let Some((line, word)) = words.next() {
        if word == "0" {
            closed = true;
            continue;
        }
        let is_last = words.peek().is_none();
        let lit = match literal(line, word, variables) {
            Err(AnswerError::OtherFormula(_)) if may_add => continue,
            // The last word may be half a literal.
            Err(_) if is_last => break,
            lit => lit?,
        };
        match values[lit.variable()] {
            // After a 0, a variable that comes again begins the next model.
            Some(_) if closed || is_last => break,
            Some(value) if value != lit.is_positive() => {
                return Err(AnswerError::Contradictory(lit.variable()));
            }
            _ => values[lit.variable()] = Some(lit.is_positive()),
        }
        (count, closed) = (count + 1, false);
    }
    match check_model(&values, formula, assumed) {
        Err(AnswerError::OtherFormula(_)) if !closed => Err(AnswerError::Truncated(count)),
        checked => checked,
    }
}

fn literal(line: usize, word: &str, variables: usize) -> Result<Lit, AnswerError> {
    let number = word.parse::<i64>().ok().filter(|&number| number != 0);
    let number = number.ok_or_else(|| AnswerError::NotALiteral { line, word: excerpt(word) })?;
    match usize::try_from(number.unsigned_abs()) {
        Ok(variable) if variable <= variables => Ok(Lit::new(variable, number > 0)),
        _ => Err(AnswerError::OtherFormula(format!(
            "it sets variable {}, and this formula has only {variables}",
            number.unsigned_abs()
        ))),
    }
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
