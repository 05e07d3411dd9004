//! What a MaxSAT solver printed: ever cheaper models, their costs, and a verdict on the last.

use itertools::Itertools;

use super::{
    AnswerError, ModelLine, SolverOutput, Verdict, check_model, excerpt, read_model, tagged,
    verdict_of,
};
use crate::{Formula, Lit, Model};

/// The digits of a number longer than this are no literal.
const LONGEST_LITERAL: usize = 9;

/// Reads the format of the MaxSAT Evaluations, with models as literals or as bits. With a model
/// comes its cost, if the solver calls that the least.
pub fn read(
    text: &str,
    formula: &Formula,
    costs: &[(Lit, u64)],
) -> Result<(SolverOutput, Option<u128>), AnswerError> {
    let lines = || (1..).zip(text.lines().map(str::trim));
    let says = |wanted| lines().any(|(_, line)| verdict_of(line) == Some(wanted));
    let is_optimum = lines().any(|(_, line)| {
        tagged(line, 's').is_some_and(|verdict| verdict.to_ascii_uppercase().starts_with("OPTIM"))
    });
    let model = last_model_lines(text);
    let last_cost = lines().filter_map(|(number, line)| Some((number, tagged(line, 'o')?))).last();
    if says(Verdict::Unsatisfiable) && (is_optimum || !model.is_empty()) {
        return Err(AnswerError::TwoVerdicts);
    }
    if model.is_empty() {
        return match (is_optimum || says(Verdict::Satisfiable), last_cost) {
            (true, _) => Err(AnswerError::NoOptimalModel),
            // Most solvers print costs as they go, and a model only at the end.
            (false, Some(_)) => Ok((SolverOutput::Unknown, None)),
            (false, None) => Ok((super::read(text, formula, None)?, None)),
        };
    }
    let model = read_bits(&model, formula).unwrap_or_else(|| read_model(&model, formula, None))?;
    let paid = costs.iter().filter(|&&(lit, _)| model.holds(lit));
    let cost: u128 = paid.map(|&(_, cost)| u128::from(cost)).sum();
    if let Some((line, claimed)) = last_cost.filter(|_| is_optimum)
        && claimed.parse() != Ok(cost)
    {
        return Err(AnswerError::WrongCost { line, claimed: excerpt(claimed), cost });
    }
    Ok((SolverOutput::Satisfiable(model), is_optimum.then_some(cost)))
}

/// A model ends with its closing 0, or else at the next cost.
fn last_model_lines(text: &str) -> Vec<ModelLine<'_>> {
    let (mut model, mut has_ended) = (Vec::new(), false);
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(values) = tagged(line, 'v').filter(|values| !values.is_empty()) {
            if has_ended {
                model.clear();
            }
            model.push((number, values));
            has_ended = values.split_whitespace().next_back() == Some("0");
        }
        has_ended |= tagged(line, 'o').is_some();
    }
    model
}

/// The model of a 0 or a 1 for each variable, or `None` if the lines hold literals.
fn read_bits(lines: &[ModelLine], formula: &Formula) -> Option<Result<Model, AnswerError>> {
    let (bits, variables) = (lines.iter().map(|line| line.1).join(""), formula.variables());
    if bits.contains(|digit| digit != '0' && digit != '1')
        || bits.len() != variables && bits.len() <= LONGEST_LITERAL
    {
        return None;
    }
    if bits.len() > variables {
        let fault = format!("it sets {} variables, and this formula has {variables}", bits.len());
        return Some(Err(AnswerError::OtherFormula(fault)));
    }
    let mut values = vec![None];
    values.extend(bits.bytes().map(|bit| Some(bit == b'1')));
    values.resize(variables + 1, None);
    Some(check_model(&values, formula, None))
}
