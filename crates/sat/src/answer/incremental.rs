//! What a solver printed for an iCNF: one verdict for all the assumptions, or one for each.

use itertools::Itertools;

use super::{AnswerError, SolverOutput, Verdict, tagged, verdict_of};
use crate::Formula;

/// Reads the output, of which a model for any assumption is the answer.
pub fn read(text: &str, formula: &Formula) -> Result<SolverOutput, AnswerError> {
    let verdict = |line: &str| verdict_of(line.trim());
    let says = |wanted| text.lines().any(|line| verdict(line) == Some(wanted));
    let Some(decisive) = [Verdict::Satisfiable, Verdict::Unknown].into_iter().find(|&v| says(v))
    else {
        return super::read(text, formula, None);
    };
    // Lines are blanked and not dropped, so that messages count them rightly.
    let is_kept = |line: &str| verdict(line).is_none_or(|verdict| verdict == decisive);
    let kept = text.lines().map(|line| if is_kept(line) { line } else { "" }).join("\n");
    super::read(&kept, formula, None)
}

/// How many assumptions an unsatisfiable output refutes. `None` for a lone verdict, which may be
/// for all of them, or for the first by a solver that was then stopped.
pub fn refuted_assumptions(text: &str) -> Option<usize> {
    let lines = || text.lines().map(str::trim);
    let by_cadical = lines().find_map(|line| {
        tagged(line, 'c')?.split_once(" cubes unsatisfiable")?.0.parse::<usize>().ok()
    });
    let verdicts = lines().filter(|line| verdict_of(line) == Some(Verdict::Unsatisfiable)).count();
    by_cadical.or((verdicts > 1).then_some(verdicts))
}
